"""Makes models that are large in the ways in which real ones are: by their textures, vertices or morph targets."""

import io

import numpy as np
from PIL import Image

from helpers.models import UNSIGNED_INT, Glb, Track, worm, zeros

TEXTURE_COLOR = (200, 100, 50)


def textured(count: int, side: int, image_format: str) -> Glb:
    """A small model with `count` materials, each with a texture of its own in `TEXTURE_COLOR`."""
    vertices = 64
    glb = worm(vertices=vertices, joints=0, clips=1)
    primitive = glb.primitives.pop()
    primitive["attributes"]["TEXCOORD_0"] = glb.accessor(np.full((vertices, 2), 0.5))

    encoded = io.BytesIO()
    mode = "RGBA" if image_format == "PNG" else "RGB"
    Image.new(mode, (side, side), TEXTURE_COLOR).save(encoded, image_format)
    for _ in range(count):
        material = glb.textured_material({"bufferView": glb.view(encoded.getvalue())})
        glb.primitives.append(primitive | {"material": material})
    return glb


def scan(vertices: int) -> Glb:
    """One still mesh with normals, and twice as many faces as vertices: 48 bytes a vertex."""
    return worm(vertices=vertices, joints=0, clips=0)


def face(vertices: int, targets: int) -> Glb:
    """A skinned mesh whose sparse morph targets each move a twentieth of it, and a clip that plays them all."""
    glb = worm(vertices=vertices, joints=4, clips=0)
    random = np.random.default_rng(1)
    moved = vertices // 20
    glb.primitives[0]["targets"] = []
    for _ in range(targets):
        indices = np.arange(moved, dtype="uint32") + int(random.integers(vertices - moved))
        offsets = random.normal(0, 0.01, (moved, 3)).astype("float32")
        sparse = {
            "count": moved,
            "indices": {"bufferView": glb.view(indices.tobytes()), "componentType": UNSIGNED_INT},
            "values": {"bufferView": glb.view(offsets.tobytes())},
        }
        accessor = glb.add("accessors", zeros(vertices) | {"sparse": sparse})
        glb.primitives[0]["targets"].append({"POSITION": accessor})

    times = np.array([0, 0.5])
    glb.clip(times, [Track(0, "weights", random.random(len(times) * targets))])
    return glb
