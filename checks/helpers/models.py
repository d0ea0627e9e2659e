"""Makes glTF models of any size."""

import json
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

FLOAT = 5126
UNSIGNED_INT = 5125
UNSIGNED_SHORT = 5123
COMPONENT_TYPES = {"float32": FLOAT, "uint32": UNSIGNED_INT, "uint16": UNSIGNED_SHORT}
ACCESSOR_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
GLB_VERSION = 2
GLB_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")

WORM_RADIUS = 0.2
WORM_SIDES = 32
KEYS_PER_CLIP = 31


@dataclass
class Track:
    """One animated property of a node, and its values at the keys."""

    node: int
    path: str
    values: NDArray[Any]


class Glb:
    """A glTF document under construction. Each method that adds something returns its index."""

    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}}
        self.binary = bytearray()

    @property
    def primitives(self) -> list[dict[str, Any]]:
        """Those of the first mesh."""
        primitives: list[dict[str, Any]] = self.json["meshes"][0]["primitives"]
        return primitives

    def add(self, key: str, item: object) -> int:
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows: NDArray[Any], component: str = "float32") -> int:
        rows = rows.reshape(len(rows), -1).astype(component)
        accessor = {
            "bufferView": self.view(rows.tobytes()),
            "componentType": COMPONENT_TYPES[component],
            "count": len(rows),
            "type": ACCESSOR_TYPES[rows.shape[1]],
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor)

    def textured_material(self, image: dict[str, object]) -> int:
        texture = self.add("textures", {"source": self.add("images", image)})
        return self.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})

    def clip(self, times: NDArray[Any], tracks: list[Track]) -> int:
        keys = self.accessor(times)
        channels = []
        samplers = []
        for index, track in enumerate(tracks):
            channels.append({"sampler": index, "target": {"node": track.node, "path": track.path}})
            samplers.append({"input": keys, "output": self.accessor(track.values)})
        return self.add("animations", {"channels": channels, "samplers": samplers})

    def finish(self) -> bytes:
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        json_chunk = CHUNK_HEADER.pack(len(text), b"JSON") + text
        binary_header = CHUNK_HEADER.pack(len(self.binary), b"BIN")
        length = GLB_HEADER.size + len(json_chunk) + len(binary_header) + len(self.binary)
        return GLB_HEADER.pack(b"glTF", GLB_VERSION, length) + json_chunk + binary_header + self.binary


def zeros(count: int, accessor_type: str = "VEC3") -> dict[str, object]:
    """An accessor without a view, which takes no space in the file."""
    return {"count": count, "type": accessor_type, "componentType": FLOAT}


def worm(
    vertices: int = 8000, joints: int = 40, clips: int = 4, seconds: float = 5, morphs: int = 0, nodes: int = 1
) -> Glb:
    """A tube that bends along a chain of joints. Without joints, each of its `nodes` copies turns as a whole."""
    glb = Glb()
    random = np.random.default_rng(1)
    heights = _add_tube(glb, vertices)
    if morphs:
        offsets = (random.normal(0, 0.01, (len(heights), 3)) for _ in range(morphs))
        glb.primitives[0]["targets"] = [{"POSITION": glb.accessor(target)} for target in offsets]

    skin = {"skin": 0} if joints else {}
    roots = [glb.add("nodes", {"mesh": 0, "translation": [copy / nodes, 0, 0], **skin}) for copy in range(nodes)]
    animated = list(roots)
    if joints:
        animated = _add_skin(glb, joints, heights)
        roots.append(animated[0])
    glb.add("scenes", {"nodes": roots})

    times = np.linspace(0, seconds, KEYS_PER_CLIP)
    for _ in range(clips):
        tracks = [Track(0, "weights", random.random(len(times) * morphs))] if morphs else []
        for node in animated:
            tracks.append(Track(node, "rotation", _swaying(times, phase=random.random() * 6, joints=joints)))
        glb.clip(times, tracks)
    return glb


def _add_tube(glb: Glb, vertices: int) -> NDArray[Any]:
    """Adds a mesh of whole rings, and returns the height of each vertex, from 0 to 1."""
    sides = min(WORM_SIDES, vertices // 2)
    count = vertices // sides * sides
    ring, side = np.divmod(np.arange(count), sides)
    heights: NDArray[Any] = ring / ring.max()
    angle = side * 2 * np.pi / sides
    normals = np.stack([np.cos(angle), np.zeros(count), np.sin(angle)], axis=1)
    positions = normals * WORM_RADIUS + np.outer(heights, [0, 1, 0])

    # Two triangles above each vertex that is not in the top ring.
    here = np.arange(count - sides)
    beside = (ring * sides + (side + 1) % sides)[:-sides]
    indices = np.stack([here, here + sides, beside, beside, here + sides, beside + sides], axis=1).ravel()

    attributes = {"POSITION": glb.accessor(positions), "NORMAL": glb.accessor(normals)}
    glb.add("meshes", {"primitives": [{"attributes": attributes, "indices": glb.accessor(indices, "uint32")}]})
    return heights


def _add_skin(glb: Glb, joints: int, heights: NDArray[Any]) -> list[int]:
    """Binds each vertex to the two joints nearest to its height, and returns the nodes of the joints."""
    # The top ring stays just below the last joint, so that it too has a joint above it.
    lower, upper_weight = np.divmod(heights * (joints - 1.001), 1)
    unused = np.zeros(len(heights))
    attributes = glb.primitives[0]["attributes"]
    attributes["JOINTS_0"] = glb.accessor(np.stack([lower, lower + 1, unused, unused], axis=1), "uint16")
    attributes["WEIGHTS_0"] = glb.accessor(np.stack([1 - upper_weight, upper_weight, unused, unused], axis=1))

    chain = [glb.add("nodes", {}) for _ in range(joints)]
    for parent in chain[:-1]:
        glb.json["nodes"][parent]["children"] = [parent + 1]
    glb.add("skins", {"joints": chain})
    return chain


def _swaying(times: NDArray[Any], phase: float, joints: int) -> NDArray[Any]:
    """Quaternions about a slanted axis. The longer the chain, the less each joint turns."""
    half_angle = np.sin(times * 3 + phase) * 0.5 / max(1, joints) ** 0.5
    sine = np.sin(half_angle)
    return np.stack([0.6 * sine, 0 * sine, 0.8 * sine, np.cos(half_angle)], axis=1)
