"""`max_faces` beside gltfpack: how far each original vertex is from the simplified surface, as the model moves.

Run it with `-s` to see the figures of docs/simplifying.md.
"""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from helpers.documents import Array, rows
from helpers.marks import needs_corpus
from helpers.product import CORPUS, KNIGHT, ROOT, framekiln, inspect

CHARACTERS = [
    KNIGHT,
    CORPUS / "gltf/CesiumMan/CesiumMan.glb",
    CORPUS / "gltf/Godot-mannequiny/mannequiny.glb",
    CORPUS / "gltf/M2M-human/m2m-sample-rig.glb",
    CORPUS / "gltf/Quaternius-Crab/Crab.glb",
]
MAX_FACES = 2000
# The frames that are measured, evenly spaced over all clips.
SAMPLED_FRAMES = 6
# Output units to the model's height.
HEIGHT = 1_000_000

GLTFPACK = ROOT / "node_modules/.bin/gltfpack"
# No limit on the error, and as little change as it allows to anything but the faces.
GLTFPACK_FLAGS = ("-se", "1", "-noq", "-kn", "-ac", "-af", "0", "-at", "24", "-ar", "16", "-as", "24")
# Its modes: the default, and one that may cross seams and move vertices.
GLTFPACK_MODES = {"plain": (), "permissive": ("-sp", "-sv")}


@dataclass
class Animation:
    # By frame, vertex and axis, in parts of the original's height.
    frames: Array
    faces: Array


def bake_sample(model: Path, scale: float, folder: Path, *flags: object) -> Animation:
    framekiln("bake", model, "--format", "raw", "--bits", 32, "--scale", scale, "--out", folder, *flags)
    document = json.loads((folder / "model.json").read_text())
    file = document["files"]["frames"]
    frames = np.memmap(folder / file["name"], file["type"], "r", shape=tuple(file["shape"]))
    chosen = np.linspace(0, len(frames) - 1, SAMPLED_FRAMES).astype(int)
    return Animation(frames[chosen].transpose(0, 2, 1) / HEIGHT, rows(document["faces"]))


def pack(model: Path, packed: Path, ratio: float, flags: tuple[str, ...]) -> None:
    """gltfpack may leave far fewer faces than it is asked for. Then it is asked for more, so that the match is fair."""
    while True:
        subprocess.run([GLTFPACK, "-i", model, "-o", packed, "-si", str(ratio), *GLTFPACK_FLAGS, *flags], check=True)
        if inspect(packed)["faces"] >= 0.95 * MAX_FACES:
            return
        ratio *= 1.15


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", a, b))


def pair_distances(points: Array, triangles: Array) -> Array:
    """From each point to its own triangle: to the plane if it lies over the inside, and else to the nearest edge."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    lengths = np.linalg.norm(normals, axis=1)
    is_inside = lengths > 0
    to_edges = np.full(len(points), np.inf)
    for corner in range(3):
        edge = triangles[:, (corner + 1) % 3] - triangles[:, corner]
        offset = points - triangles[:, corner]
        along = np.clip(dot(offset, edge) / np.maximum(dot(edge, edge), 1e-30), 0, 1)
        to_edges = np.minimum(to_edges, np.linalg.norm(offset - edge * along[:, None], axis=1))
        is_inside &= dot(np.cross(edge, offset), normals) >= 0
    to_plane = np.abs(dot(points - triangles[:, 0], normals)) / np.maximum(lengths, 1e-30)
    return np.where(is_inside, to_plane, to_edges)


def surface_distances(points: Array, triangles: Array) -> Array:
    """Exact. The triangle with the nearest centre gives a bound, and bounding spheres then rule out most others."""
    centres = triangles.mean(axis=1)
    radii = np.linalg.norm(triangles - centres[:, None], axis=2).max(axis=1)
    by_axis = centres.T.copy()
    distances = []
    for batch in np.array_split(points, len(points) // 256 + 1):
        squares = dot(batch, batch)[:, None] - 2 * np.einsum("pa,at->pt", batch, by_axis) + dot(centres, centres)
        nearest = pair_distances(batch, triangles[squares.argmin(axis=1)])
        point, triangle = np.nonzero(squares <= (nearest[:, None] + radii) ** 2)
        np.minimum.at(nearest, point, pair_distances(batch[point], triangles[triangle]))
        distances.append(nearest)
    return np.concatenate(distances)


def percentile_99(original: Animation, simplified: Animation) -> float:
    """Over every vertex in every sampled frame. Vertices that are always in one place are measured once."""
    paths, repeats = np.unique(original.frames, axis=1, return_counts=True)
    pairs = zip(paths, simplified.frames, strict=True)
    distances = [surface_distances(points, vertices[simplified.faces]) for points, vertices in pairs]
    return float(np.percentile(np.repeat(distances, repeats, axis=1), 99))


def test_the_measure_itself() -> None:
    triangles = np.array([[[0, 0, 0], [4, 0, 0], [0, 4, 0]], [[9, 9, 9]] * 3], dtype=float)
    points = np.array([[1, 1, 2], [2, -3, 4], [-3, -4, 0], [9, 9, 8]], dtype=float)
    assert surface_distances(points, triangles) == pytest.approx([2, 5, 5, 1])


@needs_corpus
@pytest.mark.parametrize("model", CHARACTERS, ids=lambda path: path.stem)
def test_it_is_nearer_than_gltfpack(model: Path, tmp_path: Path) -> None:
    info = inspect(model)
    scale = HEIGHT / info["size"][1]
    original = bake_sample(model, scale, tmp_path / "original")
    ours = bake_sample(model, scale, tmp_path / "ours", "--max-faces", MAX_FACES)
    assert 0.9 * MAX_FACES <= len(ours.faces) <= MAX_FACES
    our_error = percentile_99(original, ours)
    print(f"\n{model.stem}, {info['faces']} faces: ours {our_error:.2%} at {len(ours.faces)}")

    for mode, flags in GLTFPACK_MODES.items():
        packed = tmp_path / f"{mode}.glb"
        pack(model, packed, MAX_FACES / info["faces"], flags)
        assert inspect(packed)["frames"] == info["frames"]
        theirs = bake_sample(packed, scale, tmp_path / mode)
        their_error = percentile_99(original, theirs)
        print(f"  gltfpack, {mode}: {their_error:.2%} at {len(theirs.faces)}")
        assert our_error * (2 if model == KNIGHT else 1) <= their_error
