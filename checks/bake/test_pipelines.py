"""Whole jobs on real models, as a game's build would run them."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers.documents import rows, signed_volume
from helpers.marks import needs_corpus
from helpers.product import BINARY, CORPUS, KIB, KNIGHT, bake, corpus_models, framekiln

pytestmark = needs_corpus


@pytest.mark.parametrize("fps", [20, 200])
def test_the_knight_bakes_in_64_mb_at_any_frame_rate(fps: int) -> None:
    print_peak_kib = ["time", "-f", "%M"]
    command = [str(BINARY), "bake", str(KNIGHT), "-o", os.devnull, "--threads=2", f"--fps={fps}"]
    done = subprocess.run([*print_peak_kib, *command], capture_output=True, check=True)
    peak = KIB * int(done.stderr.split()[-1])
    print(f"the knight at {fps} fps: {peak / 1e6:.0f} MB")
    assert peak < 64e6


def test_a_character_gets_one_set_of_weapons_loops_and_root_motion() -> None:
    flags = ["--exclude=1H_Sword_Offhand", "--exclude=2H_Sword", "--exclude={Badge,Rectangle,Spike}_Shield"]
    for clip in ("Idle", "Walking_A", "Running_A"):
        flags += [f"--clip={clip}", f"--loop={clip}"]
    flags += ["--clip=1H_Melee_Attack_Chop", "--clip=Dodge_Left", "--root-motion=auto"]
    knight = bake(KNIGHT, *flags)

    weapons = [part["name"] for part in knight["parts"] if "Knight" not in part["name"]]
    assert weapons == ["Round_Shield", "1H_Sword"]
    root_motion = rows(knight["rootMotion"])
    dodge = knight["animationClips"][-1]
    assert not root_motion[: dodge["startFrame"]].any()
    assert root_motion[-1, 0] > 100


def test_a_model_is_welded_with_face_colors_for_a_client_with_y_down() -> None:
    fox = bake(CORPUS / "gltf/Fox/Fox.glb", "--scale=1.28", "--axes=x,-y,-z", "--face-colors", "--weld")
    assert len(fox["baseX"]) == 290
    assert len(fox["fcol"]["r"]) == 576
    assert signed_volume(fox) > 0
    assert min(fox["baseY"]) < -90


def test_a_batch_gives_the_same_files_and_report_twice(tmp_path: Path) -> None:
    report = tmp_path / "report.json"

    def run_batch() -> dict[Path, int]:
        with pytest.raises(RuntimeError, match="1 failed"):
            framekiln("bake", CORPUS / "gltf", "--fps", 1, "--out", tmp_path / "out", "--report", report)
        return {path: hash(path.read_bytes()) for path in tmp_path.rglob("*.json")}

    first = run_batch()
    assert run_batch() == first
    assert len(first.keys() - {report}) == len(corpus_models())
    assert json.loads(report.read_text())["warning"] > 0
