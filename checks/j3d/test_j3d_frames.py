"""`--format frames` gives the values that a game would play."""

import json
from pathlib import Path

import pytest
from helpers.j3d.animations import CHANNELS, KINDS, Animation, Curve
from helpers.j3d.evaluation import played_color, played_degrees, rounding_error, step_at, value_at
from helpers.j3d.folders import convert_all
from helpers.j3d.inputs import all_animations, names_of, original, spread
from helpers.marks import needs_corpus

# Games play only these of a BTK's nine tracks.
PLAYED_BTK_TRACKS = ("scale_u", "scale_v", "rotation_w", "translation_u", "translation_v")


def wrong_frames(sampled: list[float], animation: Animation, list_name: str, track: str, curve: Curve) -> list[int]:
    error = rounding_error(curve)
    wrong = []
    for frame, actual in enumerate(sampled):
        value = value_at(track, curve, frame)
        # Next to a whole number, the last bit decides on which side the fraction is cut off.
        extremes = (value - error, value + error) if len(curve.keys) > 1 else (value,)
        if track in CHANNELS:
            is_right = actual in [played_color(list_name, curve, extreme) for extreme in extremes]
        elif track.startswith("rotation"):
            angles = [played_degrees(extreme, animation.degrees_per_step) for extreme in extremes]
            is_right = any(abs(actual - angle) < 0.0001 for angle in angles)
        else:
            is_right = abs(actual - value) <= error
        if not is_right:
            wrong.append(frame)
    return wrong


@needs_corpus
@pytest.mark.parametrize("kind", KINDS)
def test_each_frame_has_the_readers_value(kind: str, tmp_path: Path) -> None:
    files = {name: all_animations()[name] for name in spread(names_of(kind), 20)}
    assert files
    outputs = convert_all(tmp_path, files, "--format", "frames")
    for name in files:
        animation = original(name)
        document = json.loads(outputs[f"{name}.frames.json"])
        frames = range(animation.duration + 1)
        assert document["duration"] == animation.duration
        for list_name, records in animation.lists.items():
            for item, record in zip(document[list_name], records, strict=True):
                assert item.get("material_name") == record.labels.get("material_name")
                for track, values in record.steps.items():
                    assert item[track] == [step_at(values, frame) for frame in frames], name
                for track in PLAYED_BTK_TRACKS if kind == "btk" else record.curves:
                    assert len(item[track]) == len(frames)
                    assert not wrong_frames(item[track], animation, list_name, track, record.curves[track]), name
