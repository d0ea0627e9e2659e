"""numpy and Blender read `raw`, `vat` and `pc2`, and see the JSON's frames."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from product import CORPUS, ROOT, SAMPLE, bake, framekiln, inspect
from test_shaping import columns, frames

# Skinned and wide enough to wrap; morphed; many parts.
REAL = ["Godot-mannequiny/mannequiny.glb", "Flamingo/Flamingo.glb", "RobotExpressive/RobotExpressive.glb"]
MODELS = [SAMPLE, *(CORPUS / "gltf" / name for name in REAL if CORPUS.exists())]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)


@each_model
@pytest.mark.parametrize("bits", [16, 32])
def test_numpy_reads_raw(model: Path, bits: int, tmp_path: Path) -> None:
    document = bake(model, "--fps", 4, "--normals")
    framekiln("bake", model, "--fps", 4, "--normals", "--format", "raw", "--bits", bits, "--out", tmp_path)
    files = json.loads((tmp_path / "model.json").read_text())["files"]
    read = {
        key: np.fromfile(tmp_path / file["name"], file["type"]).reshape(file["shape"]) for key, file in files.items()
    }
    for key, letter in (("frames", "v"), ("normals", "n")):
        assert read[key].tolist() == [[frame[letter + axis] for axis in "xyz"] for frame in document["frames"]]
    if "skin" in document:
        assert np.array_equal(read["jointMatrices"], np.array(document["skin"]["jointMatrices"], dtype=np.float32))


@each_model
def test_blender_plays_vat_and_pc2(model: Path, tmp_path: Path) -> None:
    info = inspect(model)
    clip, height = max(info["clips"], key=lambda clip: clip["frames"])["pattern"], info["size"][1]
    for name in ("vat", "pc2"):
        framekiln("bake", model, "--clip", clip, "--fps", 6, "--format", name, "--out", tmp_path / name)
    reader = [
        "blender",
        "-b",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "-P",
        str(ROOT / "checks/blender_reader.py"),
    ]
    subprocess.run([*reader, "--", str(tmp_path)], check=True, env={"PATH": "/usr/bin:/bin"})

    document = bake(model, "--clip", clip, "--fps", 6, "--target", 1e8)
    expected = frames(document)[:, np.unique(columns(document["faces"]))] / document["qscale"]
    assert np.abs(np.load(tmp_path / "pc2.npy") - expected).max() < 1e-5 * height
    remap = json.loads(next((tmp_path / "vat").glob("*.json")).read_text())["os-remap"]
    half_float_step = np.subtract(remap["Max"], remap["Min"])[[0, 2, 1]] * 2.0**-11
    faces = columns(document["faces"])
    drawn = np.isin(np.unique(faces), faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])
    assert (np.abs(np.load(tmp_path / "vat.npy") - expected)[:, drawn] <= half_float_step + 1e-6 * height).all()


def test_funzip_reads_a_bundle_from_a_pipe(tmp_path: Path) -> None:
    """It cannot seek, like Java's ZipInputStream. It gives the first file."""
    framekiln("bake", SAMPLE, "--format", "raw", "--out", tmp_path)
    bundle = framekiln("bake", SAMPLE, "--format", "raw", "--out", "-")
    first = subprocess.run("funzip", input=bundle, capture_output=True, check=True).stdout
    assert first == (tmp_path / "model.json").read_bytes()
