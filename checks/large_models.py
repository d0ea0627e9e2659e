"""Makes models that are large in the ways in which real ones are: by their textures, vertices or morph targets."""

import io

import numpy as np
from models import Glb, worm
from PIL import Image

TEXTURE_COLOR = (200, 100, 50)


def textured(count: int, side: int, image_format: str) -> Glb:
    """A small model with `count` materials, each with a texture of its own in `TEXTURE_COLOR`."""
    glb = worm(vertices=64, joints=0, clips=1)
    primitive = glb.json["meshes"][0]["primitives"].pop()
    primitive["attributes"]["TEXCOORD_0"] = glb.accessor(np.full((64, 2), 0.5))
    encoded = io.BytesIO()
    Image.new("RGBA" if image_format == "PNG" else "RGB", (side, side), TEXTURE_COLOR).save(encoded, image_format)
    for _ in range(count):
        texture = glb.add("textures", {"source": glb.add("images", {"bufferView": glb.view(encoded.getvalue())})})
        material = glb.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
        glb.json["meshes"][0]["primitives"].append(primitive | {"material": material})
    return glb


def scan(vertices: int) -> Glb:
    """One still mesh with normals, and twice as many faces as vertices: 48 bytes a vertex."""
    return worm(vertices=vertices, joints=0, clips=0)


def face(vertices: int, targets: int) -> Glb:
    """A skinned mesh whose sparse morph targets each move a twentieth of it, and a clip that plays them all."""
    glb = worm(vertices=vertices, joints=4, clips=0)
    random = np.random.default_rng(1)
    moved = vertices // 20
    accessors = []
    for _ in range(targets):
        indices = np.arange(moved, dtype="uint32") + int(random.integers(vertices - moved))
        deltas = random.normal(0, 0.01, (moved, 3)).astype("float32")
        sparse = {
            "count": moved,
            "indices": {"bufferView": glb.view(indices.tobytes()), "componentType": 5125},
            "values": {"bufferView": glb.view(deltas.tobytes())},
        }
        accessors.append(
            glb.add("accessors", {"count": vertices, "type": "VEC3", "componentType": 5126, "sparse": sparse})
        )
    glb.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": accessor} for accessor in accessors]
    sampler = {"input": glb.accessor(np.array([0, 0.5])), "output": glb.accessor(random.random(2 * targets))}
    glb.add(
        "animations", {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}
    )
    return glb
