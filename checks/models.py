"""Makes glTF models of any size."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

COMPONENTS = {"float32": 5126, "uint32": 5125, "uint16": 5123}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


class Glb:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}}
        self.binary = bytearray()

    def add(self, key: str, item: object) -> int:
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows: NDArray[Any], component: str = "float32") -> int:
        rows = rows.reshape(len(rows), -1).astype(component)
        accessor = {"componentType": COMPONENTS[component], "count": len(rows), "type": SHAPES[rows.shape[1]]}
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **accessor, **bounds})

    def finish(self) -> bytes:
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary


def worm(
    vertices: int = 8000, joints: int = 40, clips: int = 4, seconds: float = 5, morphs: int = 0, nodes: int = 1
) -> Glb:
    """A tube that bends along a chain of joints. Without joints, each of its `nodes` copies turns as a whole."""
    glb, random, sides = Glb(), np.random.default_rng(1), min(32, vertices // 2)
    ring, side = np.divmod(np.arange(vertices // sides * sides), sides)
    height, angle = ring / ring.max(), side * 2 * np.pi / sides
    normals = np.stack([np.cos(angle), 0 * angle, np.sin(angle)], axis=1)
    positions = normals * 0.2 + np.outer(height, [0, 1, 0])
    here, beside = np.arange(len(ring) - sides), (ring * sides + (side + 1) % sides)[:-sides]
    corners = np.stack([here, here + sides, beside, beside, here + sides, beside + sides], axis=1).ravel()
    attributes = {"POSITION": glb.accessor(positions), "NORMAL": glb.accessor(normals)}
    primitive: dict[str, Any] = {"attributes": attributes, "indices": glb.accessor(corners, "uint32")}
    if morphs:
        primitive["targets"] = [
            {"POSITION": glb.accessor(random.normal(0, 0.01, normals.shape))} for _ in range(morphs)
        ]
    glb.add("meshes", {"primitives": [primitive]})
    for node in range(nodes):
        glb.add("nodes", {"mesh": 0, "translation": [node / nodes, 0, 0], **({"skin": 0} if joints else {})})
    if joints:
        lower, share = np.divmod(height * (joints - 1.001), 1)
        attributes["JOINTS_0"] = glb.accessor(np.stack([lower, lower + 1, 0 * lower, 0 * lower], axis=1), "uint16")
        attributes["WEIGHTS_0"] = glb.accessor(np.stack([1 - share, share, 0 * share, 0 * share], axis=1))
        chain = [glb.add("nodes", {"children": [nodes + k + 1]} if k + 1 < joints else {}) for k in range(joints)]
        glb.add("skins", {"joints": chain})
    glb.add("scenes", {"nodes": list(range(nodes + bool(joints)))})

    times = np.linspace(0, seconds, 31)
    for _ in range(clips):
        tracks = [(0, "weights", random.random(len(times) * morphs))] if morphs else []
        for node in chain if joints else range(nodes):
            half = np.sin(times * 3 + random.random() * 6) * 0.5 / max(1, joints) ** 0.5
            tracks.append(
                (node, "rotation", np.stack([0.6 * np.sin(half), 0 * half, 0.8 * np.sin(half), np.cos(half)], 1))
            )
        keys = glb.accessor(times)
        channels = [{"sampler": k, "target": {"node": node, "path": path}} for k, (node, path, _) in enumerate(tracks)]
        samplers = [{"input": keys, "output": glb.accessor(values)} for _, _, values in tracks]
        glb.add("animations", {"channels": channels, "samplers": samplers})
    return glb
