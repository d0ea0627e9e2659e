"""numpy and Blender read `raw`, `vat` and `pc2`, and see the JSON's frames."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers.documents import Array, frames, largest_difference, rows
from helpers.marks import needs_corpus
from helpers.product import CORPUS, KNIGHT, ROOT, SAMPLE, bake, framekiln, inspect

REAL_MODELS = [
    CORPUS / "gltf/Godot-mannequiny/mannequiny.glb",  # skinned, and wide enough for its VAT to wrap
    CORPUS / "gltf/Flamingo/Flamingo.glb",  # morphed
    CORPUS / "gltf/RobotExpressive/RobotExpressive.glb",  # many parts
]
MODELS = [SAMPLE, *REAL_MODELS] if CORPUS.exists() else [SAMPLE]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)

# The distance between half floats from 0.5 to 1.
HALF_FLOAT_STEP = 2.0**-11


@each_model
@pytest.mark.parametrize("bits", [16, 32])
def test_numpy_reads_raw(model: Path, bits: int, tmp_path: Path) -> None:
    flags = ("--fps", 4, "--normals")
    document = bake(model, *flags)
    framekiln("bake", model, *flags, "--format", "raw", "--bits", bits, "--out", tmp_path)
    files = json.loads((tmp_path / "model.json").read_text())["files"]

    def read(key: str) -> Array:
        file = files[key]
        return np.array(np.fromfile(tmp_path / file["name"], file["type"]).reshape(file["shape"]))

    assert read("frames").tolist() == [[frame["vx"], frame["vy"], frame["vz"]] for frame in document["frames"]]
    assert read("normals").tolist() == [[frame["nx"], frame["ny"], frame["nz"]] for frame in document["frames"]]
    if "skin" in document:
        assert np.array_equal(read("jointMatrices"), np.array(document["skin"]["jointMatrices"], dtype=np.float32))
    else:
        assert "jointMatrices" not in files


def read_with_blender(bundles: Path) -> None:
    reader = ROOT / "checks/helpers/blender_reader.py"
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    # With the virtual environment on its PATH, Blender would take that Python for its own.
    subprocess.run([*blender, "--python", reader, "--", bundles], check=True, env={"PATH": "/usr/bin:/bin"})


@each_model
def test_blender_plays_vat_and_pc2(model: Path, tmp_path: Path) -> None:
    info = inspect(model)
    height = info["size"][1]
    longest_clip = max(info["clips"], key=lambda clip: clip["frames"])
    flags = ("--clip", longest_clip["pattern"], "--fps", 6)
    for name in ("vat", "pc2"):
        framekiln("bake", model, *flags, "--format", name, "--out", tmp_path / name)
    read_with_blender(tmp_path)

    document = bake(model, *flags, "--target", 1e8)
    faces = rows(document["faces"])
    used_vertices = np.unique(faces)
    expected = frames(document)[:, used_vertices] / document["qscale"]
    assert largest_difference(np.load(tmp_path / "pc2.npy"), expected) < 1e-5 * height

    # Without normals of its own, a model gets three vertices for each face.
    vat_vertices = inspect(model, "--format", "vat")["vertices"]
    is_flat = vat_vertices != info["vertices"]
    corners = np.arange(faces.size).reshape(-1, 3) if is_flat else faces
    vat = np.load(tmp_path / "vat.npy")[:, vat_vertices - 1 - corners]
    expected = frames(document)[:, faces] / document["qscale"]
    # Blender has no position for a vertex that is only in faces that name a vertex twice.
    is_drawn = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    assert is_drawn.any()

    remap = json.loads(next((tmp_path / "vat").glob("*.json")).read_text())["os-remap"]
    range_in_gltf_axes = np.subtract(remap["Max"], remap["Min"])[[0, 2, 1]]
    errors = np.abs(vat - expected)[:, is_drawn]
    assert (errors <= range_in_gltf_axes * HALF_FLOAT_STEP + 1e-6 * height).all()


@needs_corpus
def test_the_knights_clips_as_bones_are_under_2_mb(tmp_path: Path) -> None:
    framekiln("bake", KNIGHT, "--format", "bones", "--out", tmp_path)
    assert len(json.loads((tmp_path / "Knight_bones.json").read_text())["animations"]) == 76
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 2e6


def test_funzip_reads_a_bundle_from_a_pipe(tmp_path: Path) -> None:
    """It cannot seek, like Java's ZipInputStream. It gives the first file."""
    framekiln("bake", SAMPLE, "--format", "raw", "--out", tmp_path)
    bundle = framekiln("bake", SAMPLE, "--format", "raw", "--out", "-")
    first = subprocess.run("funzip", input=bundle, capture_output=True, check=True).stdout
    assert first == (tmp_path / "model.json").read_bytes()
