"""After `--speed`, each frame shows what the old animation showed at the matching time."""

import math
from pathlib import Path

import pytest
from helpers.j3d.animations import CHANNELS, KINDS, Animation, Curve, read_animation
from helpers.j3d.evaluation import played_color, played_degrees, rounding_error, step_at, value_at, wrapped
from helpers.j3d.folders import convert_all
from helpers.j3d.inputs import all_animations, names_of, original, spread
from helpers.marks import needs_corpus

# Rotations and colours have keys of whole numbers, so they cannot follow exactly.
ALLOWED_STEPS = 2


def wrong_frames(old: Animation, new: Animation, list_name: str, track: str, before: Curve, after: Curve) -> list[int]:
    # Equal constants are most tracks, and need no evaluation.
    if before == after and len(before.keys) <= 1:
        return []
    error = rounding_error(before) + rounding_error(after)
    wrong = []
    for frame in range(new.duration + 1):
        expected = value_at(track, before, frame * old.duration / new.duration)
        actual = value_at(track, after, frame)
        if track in CHANNELS:
            difference: float = played_color(list_name, after, actual) - played_color(list_name, before, expected)
            allowed: float = ALLOWED_STEPS
        elif track.startswith("rotation"):
            turn = played_degrees(actual, new.degrees_per_step) - played_degrees(expected, old.degrees_per_step)
            difference = wrapped(turn)
            allowed = ALLOWED_STEPS * old.degrees_per_step
        else:
            difference = actual - expected
            allowed = error
        if abs(difference) > allowed:
            wrong.append(frame)
    return wrong


@needs_corpus
@pytest.mark.parametrize("speed", [0.5, 1.7])
@pytest.mark.parametrize("kind", KINDS)
def test_the_same_motion_takes_another_time(kind: str, speed: float, tmp_path: Path) -> None:
    moving = [name for name in names_of(kind) if original(name).duration > 0]
    files = {name: all_animations()[name] for name in spread(moving, 15)}
    assert files
    outputs = convert_all(tmp_path, files, "--speed", speed, "--format", "btk")
    for name in files:
        old = original(name)
        new = read_animation(outputs[name])
        nearest = math.floor(old.duration / speed + 0.5)
        assert new.duration == max(nearest, 1), name
        assert new.loop_mode == old.loop_mode
        old_frames = [frame * old.duration // new.duration for frame in range(new.duration + 1)]
        for list_name, records in old.lists.items():
            for before, after in zip(records, new.lists[list_name], strict=True):
                assert after.labels == before.labels
                for track, values in before.steps.items():
                    shown = [step_at(after.steps[track], frame) for frame in range(new.duration + 1)]
                    assert shown == [step_at(values, frame) for frame in old_frames], name
                for track, curve in before.curves.items():
                    assert not wrong_frames(old, new, list_name, track, curve, after.curves[track]), (name, track)


@needs_corpus
def test_a_duration_of_zero_stays_zero(tmp_path: Path) -> None:
    still = {name: stored for name, stored in all_animations().items() if original(name).duration == 0}
    outputs = convert_all(tmp_path, still, "--speed", 2, "--format", "btk")
    assert {read_animation(output).duration for output in outputs.values()} == {0}
