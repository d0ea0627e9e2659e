"""Turns the product's JSON into the reader's terms, so that the two can be compared."""

from array import array
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from helpers.j3d.animations import CHANNELS, TRANSFORMS, Animation, Curve, Record
from helpers.product import Json

LISTS = {
    "btk": ("animations",),
    "brk": ("register_colors", "constant_colors"),
    "bpk": ("material_colors",),
    "btp": ("texture_swaps",),
    "bva": ("shapes",),
    "bck": ("joints",),
}


def from_json(document: Json) -> Animation:
    # Only a BTK's JSON has no type.
    kind = document.get("type", "btk")
    animation = Animation(kind, document["loop_mode"], document["duration"], lists={})
    animation.angle_scale = document.get("angle_scale", 0)
    animation.matrix_mode = int(document.get("unknown", "0x0"), 16)
    animation.sound = bytes.fromhex(document.get("sound", ""))
    for name in LISTS[kind]:
        items = enumerate(document[name])
        animation.lists[name] = [_record(item, position, animation.degrees_per_step) for position, item in items]
    return animation


def _record(item: Json, position: int, degrees_per_step: float) -> Record:
    record = Record({})
    if "material_name" in item:
        record.labels["material_id"] = position
    for name, value in item.items():
        if name in CHANNELS or name.startswith(TRANSFORMS):
            record.curves[name] = _curve(name, value, degrees_per_step)
        elif name in ("texture_index", "visible"):
            record.steps[name] = _steps(value)
        elif name == "center":
            record.labels[name] = _single_precision(value)
        # A BTK's `single_tangent` tells how its keys are stored, not what they mean.
        elif name != "single_tangent":
            record.labels[name] = value
    return record


def _curve(name: str, track: Any, degrees_per_step: float) -> Curve:  # noqa: ANN401
    written_keys = track if isinstance(track, list) else [[0, track, 0, 0]]
    keys = []
    for written in written_keys:
        assert len(written) in (3, 4)
        frame = written[0]
        amounts = [written[1], written[2], written[-1]]
        if name.startswith("rotation"):
            amounts = [_whole_steps(degrees, degrees_per_step) for degrees in amounts]
        frame, value, arriving, leaving = _single_precision([frame, *amounts])
        keys.append((frame, value, arriving, leaving))
    one_tangent = any(len(written) == 3 for written in written_keys)
    return Curve(tuple(keys), one_tangent)


def _whole_steps(degrees: float, degrees_per_step: float) -> int:
    steps = round(degrees / degrees_per_step)
    # Rounding to 4 decimals moves a number by half of the last one at most.
    assert abs(steps * degrees_per_step - degrees) < 0.000051
    return steps


def _single_precision(values: Sequence[float]) -> tuple[float, ...]:
    return tuple(array("f", values))


def _steps(track: int | list[list[int]]) -> tuple[int, ...]:
    """A value for each frame, from keys that mark the changes and the last frame."""
    if isinstance(track, int):
        return (track,)
    assert track[0][0] == 0
    values = []
    for (frame, value), (next_frame, _) in pairwise(track):
        assert frame < next_frame
        values += [value] * (next_frame - frame)
    last_value = track[-1][1]
    return (*values, last_value)
