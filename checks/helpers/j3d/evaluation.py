"""The value of a track at a frame, as games work it out."""

import math
from bisect import bisect_right

from helpers.j3d.animations import Curve

# Games work in single precision, and each sums in its own order. This allows for a few roundings.
RELATIVE_ERROR = 1e-6


def value_at(name: str, curve: Curve, frame: float) -> float:
    """In stored units, before any fraction is cut off. `name` is the track's."""
    keys = curve.keys
    if not keys:
        return 1 if name.startswith("scale") else 0
    passed = bisect_right(keys, frame, key=lambda key: key[0])
    if passed == 0:
        return keys[0][1]
    if passed == len(keys):
        return keys[-1][1]
    start, start_value, _, leaving = keys[passed - 1]
    end, end_value, arriving, _ = keys[passed]
    span = end - start
    t = (frame - start) / span
    eased = start_value + (3 * t**2 - 2 * t**3) * (end_value - start_value)
    bend = (t**3 - 2 * t**2 + t) * leaving + (t**3 - t**2) * arriving
    return eased + span * bend


def rounding_error(curve: Curve) -> float:
    """How far single precision may stray from `value_at`. It grows with the largest term of the sum."""
    keys = curve.keys
    terms = [abs(key[1]) for key in keys]
    for before, after in zip(keys, keys[1:], strict=False):
        span = after[0] - before[0]
        terms.append(span * abs(before[3]))
        terms.append(span * abs(after[2]))
    return RELATIVE_ERROR * max(terms, default=0)


def played_color(list_name: str, curve: Curve, value: float) -> int:
    """What the game makes of a channel's `value_at`."""
    is_register = list_name == "register_colors"
    whole = math.trunc(value)
    if len(curve.keys) == 1:
        return whole if is_register else whole & 0xFF
    lowest, highest = (-1024, 1023) if is_register else (0, 255)
    return min(max(whole, lowest), highest)


def played_degrees(value: float, degrees_per_step: float) -> float:
    """What the game makes of a rotation's `value_at`."""
    return wrapped(math.trunc(value) * degrees_per_step)


def wrapped(degrees: float) -> float:
    """From -180 to just under 180."""
    return (degrees + 180) % 360 - 180


def step_at(values: tuple[int, ...], frame: int) -> int:
    """The last value holds once the list runs out."""
    return values[min(frame, len(values) - 1)]
