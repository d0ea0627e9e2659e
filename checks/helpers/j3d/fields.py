"""Big-endian numbers and names, at positions in a file."""

import struct
from typing import Any


def numbers(data: bytes, at: int, code: str, count: int) -> tuple[Any, ...]:
    """`count` numbers of one type. `code` is a letter of the `struct` module."""
    return struct.unpack_from(f">{count}{code}", data, at)


def u16(data: bytes, at: int) -> int:
    return int(numbers(data, at, "H", 1)[0])


def s16(data: bytes, at: int) -> int:
    return int(numbers(data, at, "h", 1)[0])


def u32(data: bytes, at: int) -> int:
    return int(numbers(data, at, "I", 1)[0])


def text(data: bytes, at: int) -> str:
    """A name that a zero byte ends."""
    end = data.index(0, at)
    return data[at:end].decode("shift_jis")


def name_table(data: bytes, at: int) -> list[str]:
    """The names of a J3D table: a count and a filler, then a hash and an offset for each."""
    count = u16(data, at)
    offsets = [u16(data, at + 6 + 4 * index) for index in range(count)]
    return [text(data, at + offset) for offset in offsets]
