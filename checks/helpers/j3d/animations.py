"""Reads the six kinds of animation. Lists, labels and tracks are named as in the product's JSON."""

import struct
from dataclasses import dataclass, field

from helpers.j3d.compression import decompress
from helpers.j3d.fields import name_table, numbers, s16, u16, u32

KINDS = ("btk", "brk", "bpk", "btp", "bva", "bck")
CHANNELS = ("red", "green", "blue", "alpha")
TRANSFORMS = ("scale", "rotation", "translation")
FILE_HEADER_SIZE = 0x20

# A frame, a value, the tangent that arrives and the tangent that leaves.
Key = tuple[float, float, float, float]


@dataclass(frozen=True)
class Curve:
    """Stored numbers, so rotations are in steps. A constant is one key, on frame 0 and without slope."""

    keys: tuple[Key, ...]
    # How a key is stored does not change what plays, so comparisons leave it out.
    one_tangent: bool = field(default=False, compare=False)


@dataclass
class Record:
    """What moves one material, shape or joint."""

    labels: dict[str, object]
    curves: dict[str, Curve] = field(default_factory=dict)
    # Tracks that store a value for each frame.
    steps: dict[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass
class Animation:
    """Two that are equal mean the same, however their files are laid out."""

    kind: str
    loop_mode: int
    duration: int
    lists: dict[str, list[Record]]
    angle_scale: int = 0
    matrix_mode: int = 0
    sound: bytes = b""

    @property
    def records(self) -> list[Record]:
        return [record for records in self.lists.values() for record in records]

    @property
    def degrees_per_step(self) -> float:
        return (180 << self.angle_scale) / 32768


def kind_of(plain: bytes) -> str | None:
    """One of KINDS, or None for any other file."""
    for kind in KINDS:
        if plain.startswith(f"J3D1{kind}1".encode()):
            return kind
    return None


def read_animation(stored: bytes) -> Animation:
    plain = decompress(stored)
    kind = kind_of(plain)
    assert kind
    readers = {"btk": _btk, "brk": _brk, "bpk": _bpk, "btp": _btp, "bva": _bva, "bck": _bck}
    # Offsets count from the block, so the readers see nothing before it.
    animation = readers[kind](plain[FILE_HEADER_SIZE:])
    if kind == "bck":
        # A file without sound gives a position past its end, which leaves no bytes.
        sound_start = u32(plain, 0x1C)
        animation.sound = plain[sound_start:]
    return animation


def _curve(block: bytes, descriptor: int, pool: int, code: str) -> Curve:
    count, first, tangent_type = struct.unpack_from(">3H", block, descriptor)
    start = pool + first * struct.calcsize(code)
    if count == 0:
        return Curve(())
    if count == 1:
        [value] = numbers(block, start, code, 1)
        return Curve(((0, value, 0, 0),))
    width = 3 if tangent_type == 0 else 4
    values = numbers(block, start, code, width * count)
    # With three numbers a key, the last is both tangents.
    keys = zip(values[0::width], values[1::width], values[2::width], values[width - 1 :: width], strict=True)
    return Curve(tuple(keys), one_tangent=tangent_type == 0)


def _transform_curves(block: bytes, descriptor: int, pools: tuple[int, ...], axes: str) -> dict[str, Curve]:
    curves = {}
    for axis in axes:
        for transform, pool, code in zip(TRANSFORMS, pools, "fhf", strict=True):
            curves[f"{transform}_{axis}"] = _curve(block, descriptor, pool, code)
            descriptor += 6
    return curves


def _color_curves(block: bytes, descriptor: int, pools: tuple[int, ...]) -> dict[str, Curve]:
    return {channel: _curve(block, descriptor + 6 * index, pools[index], "h") for index, channel in enumerate(CHANNELS)}


def _material_records(block: bytes, count: int, ids_at: int, names_at: int) -> list[Record]:
    """Records that only name their materials, for the caller to fill."""
    if count == 0:
        return []
    names = name_table(block, names_at)
    ids = numbers(block, ids_at, "H", count)
    return [Record({"material_name": names[index], "material_id": ids[index]}) for index in range(count)]


def _btk(block: bytes) -> Animation:
    count = u16(block, 0x0C) // 3
    table, ids, names, slots, centers = numbers(block, 0x14, "I", 5)
    pools = numbers(block, 0x28, "I", 3)
    records = _material_records(block, count, ids, names)
    for index, record in enumerate(records):
        record.labels["material_texture_index"] = block[slots + index]
        record.labels["center"] = numbers(block, centers + 12 * index, "f", 3)
        record.curves = _transform_curves(block, table + 54 * index, pools, "uvw")
    lists = {"animations": records}
    return Animation("btk", block[8], s16(block, 0x0A), lists, angle_scale=block[9], matrix_mode=u32(block, 0x5C))


def _brk(block: bytes) -> Animation:
    lists = {}
    # The header holds each field twice over: for the register colours, then for the constant ones.
    for side, list_name in enumerate(("register_colors", "constant_colors")):
        count = u16(block, 0x0C + 2 * side)
        table = u32(block, 0x20 + 4 * side)
        ids = u32(block, 0x28 + 4 * side)
        names = u32(block, 0x30 + 4 * side)
        pools = numbers(block, 0x38 + 16 * side, "I", 4)
        lists[list_name] = _material_records(block, count, ids, names)
        for index, record in enumerate(lists[list_name]):
            at = table + 28 * index
            record.labels["color_index"] = block[at + 24]
            record.curves = _color_curves(block, at, pools)
    return Animation("brk", block[8], s16(block, 0x0A), lists)


def _bpk(block: bytes) -> Animation:
    table, ids, names = numbers(block, 0x18, "I", 3)
    pools = numbers(block, 0x24, "I", 4)
    records = _material_records(block, u16(block, 0x0E), ids, names)
    for index, record in enumerate(records):
        record.curves = _color_curves(block, table + 24 * index, pools)
    return Animation("bpk", block[8], s16(block, 0x0C), {"material_colors": records})


def _btp(block: bytes) -> Animation:
    table, pool, ids, names = numbers(block, 0x10, "I", 4)
    records = _material_records(block, u16(block, 0x0C), ids, names)
    for index, record in enumerate(records):
        count, first, slot = struct.unpack_from(">HHB", block, table + 8 * index)
        record.labels["texture_slot"] = slot
        record.steps["texture_index"] = numbers(block, pool + 2 * first, "H", count)
    return Animation("btp", block[8], s16(block, 0x0A), {"texture_swaps": records})


def _bva(block: bytes) -> Animation:
    table, pool = numbers(block, 0x10, "I", 2)
    records = []
    for index in range(u16(block, 0x0C)):
        count, first = numbers(block, table + 4 * index, "H", 2)
        visible = numbers(block, pool + first, "B", count)
        records.append(Record({"index": index}, steps={"visible": visible}))
    return Animation("bva", block[8], s16(block, 0x0A), {"shapes": records})


def _bck(block: bytes) -> Animation:
    table = u32(block, 0x14)
    pools = numbers(block, 0x18, "I", 3)
    records = []
    for index in range(u16(block, 0x0C)):
        curves = _transform_curves(block, table + 54 * index, pools, "xyz")
        records.append(Record({"index": index}, curves))
    return Animation("bck", block[8], s16(block, 0x0A), {"joints": records}, angle_scale=block[9])
