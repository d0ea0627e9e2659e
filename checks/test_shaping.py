"""What the choosing and shaping options promise, on the sample and across the corpus."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from product import BINARY, CORPUS, SAMPLE, Json, bake, corpus_models, framekiln, inspect, serving

Array = NDArray[Any]
every_model = pytest.mark.parametrize("model", [SAMPLE, *corpus_models()], ids=lambda path: path.parent.name)
needs_corpus = pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus")


def frames(document: Json) -> Array:
    """By frame, vertex and axis."""
    return np.array([[frame["vx"], frame["vy"], frame["vz"]] for frame in document["frames"]]).transpose(0, 2, 1)


def columns(arrays: dict[str, list[int]]) -> Array:
    return np.array(list(arrays.values()), dtype=np.int64).T


def volume(document: Json) -> float:
    return float(np.linalg.det(frames(document)[0][columns(document["faces"])].astype(float)).sum())


def rebuilt(document: Json) -> Array:
    """The last frame, from the skin block alone."""
    skin = document["skin"]
    matrices = np.array(skin["jointMatrices"][-1]).reshape(-1, 4, 4)[np.array(skin["weights"]["joints"])]
    bind = np.pad(skin["bindPositions"], ((0, 0), (0, 1)), constant_values=1)
    return np.array(np.einsum("vs,vsij,vj->vi", skin["weights"]["weights"], matrices, bind)[:, :3] * document["qscale"])


@every_model
def test_options_keep_their_promises(model: Path) -> None:
    info = inspect(model)
    # At most about 300,000 vertices in all frames, so that the whole corpus is quick.
    fps = min(20, 20 * 3e5 / (info["frames"] * (info["vertices"] + 100)))
    usual = ("--fps", fps, "--scale", info["qscale"], "--legacy=false")
    whole = bake(model, *usual, "--bounds")
    points, clips = frames(whole), whole["animationClips"]

    for clip in clips if points.size else []:
        own = points[clip["startFrame"] : clip["endFrame"] + 1]
        assert clip["bounds"] == {"min": own.min(axis=(0, 1)).tolist(), "max": own.max(axis=(0, 1)).tolist()}
    if clips:
        chosen = bake(model, *usual, f"--clip={info['clips'][-1]['pattern']}")
        assert np.array_equal(frames(chosen), points[clips[-1]["startFrame"] :])
    if info["nodes"]:
        chosen = bake(model, *usual, f"--node={info['nodes'][-1]['pattern']}")
        parts = [part for part in whole["parts"] if part["node"] in {own["node"] for own in chosen["parts"]}]
        own = np.concatenate([part["firstVertex"] + np.arange(part["vertexCount"]) for part in parts])
        assert np.array_equal(frames(chosen), points[:, own])

    apart = bake(model, *usual, "--root-motion", "auto")
    assert np.abs(frames(apart) + columns(apart["rootMotion"])[:, None] - points).max(initial=0) <= 1

    welded = bake(model, *usual, "--weld", "--face-colors")
    assert np.array_equal(frames(welded)[:, columns(welded["faces"])], points[:, columns(whole["faces"])])

    mirrored = bake(model, *usual, "--axes", "-z,x,y")
    assert np.abs(frames(mirrored) - points[:, :, [2, 0, 1]] * [-1, 1, 1]).max(initial=0) <= 1
    assert volume(mirrored) == pytest.approx(volume(whole), rel=1e-3, abs=1e3)
    if "skin" in whole and points.size:
        assert np.abs(rebuilt(mirrored) - rebuilt(whole)[:, [2, 0, 1]] * [-1, 1, 1]).max() < 0.01


@every_model
def test_a_looped_clip_is_evenly_spaced(model: Path) -> None:
    """Its frames are those of a plain bake at the rate that divides it evenly."""
    clip = next((clip for clip in inspect(model)["clips"] if clip["durationSeconds"] > 0.01), None)
    if clip:
        flags, seconds = (f"--clip={clip['pattern']}", "--legacy=false", "--skin=false"), clip["durationSeconds"]
        looped = frames(bake(model, *flags, "--loop", "*", "--fps", 3.3 / seconds))
        assert np.abs(looped - frames(bake(model, *flags, "--fps", 3 / seconds))[:3]).max(initial=0) <= 1


@needs_corpus
def test_the_bytes_do_not_depend_on_threads_simd_or_interface() -> None:
    with serving() as server:
        for model in corpus_models():
            expected = framekiln("bake", model, "-o", "-", "--fps", 2, "--normals", "--threads", 7)
            for level in ("baseline", "sse4.2", "avx2"):
                command = [str(BINARY), "bake", str(model), "-o", "-", "--fps", "2", "--normals", "--threads", "1"]
                done = subprocess.run(command, env={**os.environ, "FRAMEKILN_SIMD": level}, capture_output=True)
                assert done.stdout == expected, (model, level)
            files = [f'-Ffile=@"{path}"' for path in model.parent.rglob("*") if path.is_file()]
            assert subprocess.check_output(["curl", "-fsS", *files, server.url("/bake?fps=2&normals=1")]) == expected


@needs_corpus
def test_the_knight_bakes_in_64_mb_at_any_frame_rate() -> None:
    for fps in ("20", "200"):
        knight = CORPUS / "gltf/KayKit-Knight/Knight.glb"
        command = [
            "time",
            "-f",
            "%M",
            str(BINARY),
            "bake",
            str(knight),
            "-o",
            os.devnull,
            "--threads",
            "2",
            "--fps",
            fps,
        ]
        peak = int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]) * 1024
        print(f"the knight at {fps} fps: {peak / 1e6:.0f} MB")
        assert peak < 64e6


@needs_corpus
def test_three_pipeline_jobs(tmp_path: Path) -> None:
    spare = [f"--exclude={name}" for name in ("1H_Sword_Offhand", "2H_Sword", "{Badge,Rectangle,Spike}_Shield")]
    looped = [f"--{flag}={clip}" for clip in ("Idle", "Walking_A", "Running_A") for flag in ("clip", "loop")]
    others = ["--clip=1H_Melee_Attack_Chop", "--clip=Dodge_Left", "--root-motion=auto"]
    knight = bake(CORPUS / "gltf/KayKit-Knight/Knight.glb", *spare, *looped, *others)
    assert [part["name"] for part in knight["parts"] if "Knight" not in part["name"]] == ["Round_Shield", "1H_Sword"]
    travel, dodge = columns(knight["rootMotion"]), knight["animationClips"][-1]
    assert not travel[: dodge["startFrame"]].any() and travel[-1, 0] > 100

    fox = bake(CORPUS / "gltf/Fox/Fox.glb", "--scale=1.28", "--axes=x,-y,-z", "--face-colors", "--weld")
    assert (len(fox["baseX"]), len(fox["fcol"]["r"])) == (290, 576) and volume(fox) > 0 and min(fox["baseY"]) < -90

    reports = []
    for _ in range(2):
        with pytest.raises(RuntimeError, match="1 failed"):
            framekiln(
                "bake", CORPUS / "gltf", "--fps", 1, "--out", tmp_path / "out", "--report", tmp_path / "report.json"
            )
        reports.append({path: hash(path.read_bytes()) for path in tmp_path.rglob("*.json")})
    assert reports[0] == reports[1] and len(reports[0]) == len(corpus_models()) + 1
    assert json.loads((tmp_path / "report.json").read_text())["warning"] > 0
