"""Runs inside Blender: reads a `vat` and a `pc2` bundle, and saves the frames that it sees, in glTF's axes.

The last argument is a folder that holds `vat/` and `pc2/`. It gets `vat.npy`, in the order of the texels, and
`pc2.npy`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

# Blender 3.4's glTF importer uses a name that numpy has dropped.
vars(np)["bool"] = bool


def floats(collection: bpy.types.bpy_prop_collection, field: str, width: int) -> NDArray[Any]:
    values = np.empty(len(collection) * width, dtype=np.float32)
    collection.foreach_get(field, values)
    return values.reshape(-1, width)


def read_texture(path: Path) -> NDArray[Any]:
    """RGB, by row from the bottom and by column."""
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.name = "Non-Color"
    width, height = image.size
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(height, width, 4)[:, :, :3]


def vat_frames(folder: Path) -> NDArray[Any]:
    """Looks positions up as a shader does: at the second UV, one row further down for each frame."""
    bpy.ops.import_scene.gltf(filepath=str(next(folder.glob("*.glb"))))
    mesh = bpy.context.selected_objects[0].data
    texture = read_texture(next(folder.glob("*_vat.exr")))
    remap = json.loads(next(folder.glob("*.json")).read_text())["os-remap"]

    # Blender keeps UVs at the corners of faces. It counts V from the bottom, like rows.
    corners = [loop.vertex_index for loop in mesh.loops]
    uvs = np.zeros((len(mesh.vertices), 2))
    uvs[corners] = floats(mesh.uv_layers[1].data, "uv", 2)
    height, width, _ = texture.shape
    columns, first_rows = (uvs * [width, height]).astype(int).T
    rows = first_rows - np.arange(remap["Frames"])[:, None]

    offsets = remap["Min"] + texture[rows, columns] * np.subtract(remap["Max"], remap["Min"])
    frames = np.array(floats(mesh.vertices, "co", 3) + offsets)

    # Blender has its own order of vertices. The texture's is the bake's, backwards. It drops a face that names a
    # vertex twice; a vertex that is then in no face has no UV, and stays NaN.
    places = (height - 1 - first_rows) // remap["Frames"] * width + columns
    by_place = np.full((len(frames), height // remap["Frames"] * width, 3), np.nan)
    by_place[:, places[corners]] = frames[:, corners]
    return by_place


def pc2_frames(folder: Path, count: int) -> NDArray[Any]:
    """Plays the cache through a Mesh Cache modifier."""
    bpy.ops.wm.obj_import(filepath=str(folder / "mesh.obj"))
    model = bpy.context.selected_objects[0]
    cache = model.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format = "PC2"
    cache.time_mode = "FRAME"
    cache.filepath = str(next(folder.glob("*.pc2")))

    frames = []
    for frame in range(count):
        bpy.context.scene.frame_set(frame)
        played = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
        rotation = np.array(played.matrix_world)[:3, :3]
        frames.append(floats(played.data.vertices, "co", 3) @ rotation.T)
    return np.array(frames)


def to_gltf_axes(frames: NDArray[Any]) -> NDArray[Any]:
    """Blender's (x, y, z) is glTF's (x, z, -y)."""
    return np.array(frames[:, :, [0, 2, 1]] * [1, 1, -1])


def main() -> None:
    bundles = Path(sys.argv[-1])
    vat = vat_frames(bundles / "vat")
    pc2 = pc2_frames(bundles / "pc2", len(vat))
    np.save(bundles / "vat.npy", to_gltf_axes(vat))
    np.save(bundles / "pc2.npy", to_gltf_axes(pc2))


main()
