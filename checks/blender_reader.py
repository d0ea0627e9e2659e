"""Runs inside Blender: reads a `vat` and a `pc2` bundle, and saves the frames that it sees, in glTF's axes."""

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


def vat_frames(folder: Path) -> NDArray[Any]:
    """As a shader looks positions up: at the second UV, one row further down for each frame."""
    bpy.ops.import_scene.gltf(filepath=str(next(folder.glob("*.glb"))))
    mesh = bpy.context.selected_objects[0].data
    image = bpy.data.images.load(str(next(folder.glob("*_vat.exr"))))
    image.colorspace_settings.name = "Non-Color"
    (width, height), remap = image.size, json.loads(next(folder.glob("*.json")).read_text())["os-remap"]
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    # Blender keeps UVs at faces' corners, and drops a face that names a vertex twice. What that leaves out is NaN.
    uvs, seen = np.zeros((len(mesh.vertices), 2)), np.full((len(mesh.vertices), 1), np.nan)
    corners = [loop.vertex_index for loop in mesh.loops]
    uvs[corners], seen[corners] = floats(mesh.uv_layers[1].data, "uv", 2), 0
    # Blender counts both V and rows from the bottom.
    column, row = (uvs * [width, height]).astype(int).T
    texels = pixels.reshape(height, width, 4)[row - np.arange(remap["Frames"])[:, None], column, :3]
    offsets = remap["Min"] + texels * np.subtract(remap["Max"], remap["Min"])
    return np.array(floats(mesh.vertices, "co", 3) + offsets + seen)


def pc2_frames(folder: Path, count: int) -> NDArray[Any]:
    bpy.ops.wm.obj_import(filepath=str(folder / "mesh.obj"))
    model = bpy.context.selected_objects[0]
    cache = model.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format, cache.time_mode, cache.filepath = "PC2", "FRAME", str(next(folder.glob("*.pc2")))
    frames = []
    for frame in range(count):
        bpy.context.scene.frame_set(frame)
        played = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
        frames.append(floats(played.data.vertices, "co", 3) @ np.array(played.matrix_world)[:3, :3].T)
    return np.array(frames)


bundles = Path(sys.argv[-1])
vat = vat_frames(bundles / "vat")
for name, seen in (("vat", vat), ("pc2", pc2_frames(bundles / "pc2", len(vat)))):
    np.save(bundles / name, seen[:, :, [0, 2, 1]] * [1, 1, -1])
