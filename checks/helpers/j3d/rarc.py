"""Reads a RARC archive, with every field that a game looks at."""

import struct
from dataclasses import dataclass
from functools import cached_property

from helpers.j3d.compression import decompress
from helpers.j3d.fields import text, u16, u32

# Offsets in the headers count from here.
BASE = 0x20
NODE_SIZE = 16
ENTRY_SIZE = 20

FILE = 0x01
FOLDER = 0x02
PACKED = 0x04
MAIN_MEMORY = 0x10
PACKED_AS_YAZ0 = 0x80


@dataclass(frozen=True)
class Entry:
    """A file or a folder, as a folder lists it. That includes `.` and `..`."""

    # From the root, without the root's own name.
    path: str
    # Its place in the archive's one list of entries.
    position: int
    id: int
    hash: int
    flags: int
    # For a file, where its bytes start in the data. For a folder, the number of its node.
    target: int
    content: bytes

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Node:
    """A folder's own record."""

    number: int
    type: bytes
    name: str
    hash: int
    first_entry: int


def name_hash(name: str) -> int:
    total = 0
    for byte in name.encode("shift_jis"):
        total = 3 * total + byte
    return total & 0xFFFF


class Archive:
    """`entries` and `nodes` are by path. The root's path is empty."""

    def __init__(self, stored: bytes) -> None:
        self.stored = stored
        self.plain = decompress(stored)
        assert self.plain.startswith(b"RARC")
        self.file_length = u32(self.plain, 0x04)
        self.data_start = BASE + u32(self.plain, 0x0C)
        self.data_length = u32(self.plain, 0x10)
        self.main_memory_length = u32(self.plain, 0x14)
        self.node_count = u32(self.plain, 0x20)
        self.nodes_start = BASE + u32(self.plain, 0x24)
        self.entry_count = u32(self.plain, 0x28)
        self.entries_start = BASE + u32(self.plain, 0x2C)
        self.strings_length = u32(self.plain, 0x30)
        self.strings_start = BASE + u32(self.plain, 0x34)
        self.next_id = u16(self.plain, 0x38)
        self.claims_ids_are_positions = self.plain[0x3A] != 0
        self.entries: dict[str, Entry] = {}
        self.nodes: dict[str, Node] = {}
        self._read_folder("", 0)

    @cached_property
    def files(self) -> dict[str, Entry]:
        return {path: entry for path, entry in self.entries.items() if entry.flags & FILE}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        """Each file's bytes, as stored."""
        return {path: entry.content for path, entry in self.files.items()}

    def _read_folder(self, path: str, number: int) -> None:
        assert number < self.node_count
        at = self.nodes_start + NODE_SIZE * number
        node_type, name_offset, stored_hash, count, first = struct.unpack_from(">4sIHHI", self.plain, at)
        name = text(self.plain, self.strings_start + name_offset)
        self.nodes[path] = Node(number, node_type, name, stored_hash, first)
        for position in range(first, first + count):
            entry = self.read_entry(path, position)
            assert entry.path not in self.entries
            self.entries[entry.path] = entry
            if entry.flags & FOLDER and entry.name not in (".", ".."):
                self._read_folder(entry.path, entry.target)

    def read_entry(self, folder: str, position: int) -> Entry:
        assert position < self.entry_count
        at = self.entries_start + ENTRY_SIZE * position
        file_id, stored_hash, flags_and_name, target, length = struct.unpack_from(">HHIII", self.plain, at)
        flags, name_offset = divmod(flags_and_name, 1 << 24)
        name = text(self.plain, self.strings_start + name_offset)
        path = f"{folder}/{name}" if folder else name
        content = b""
        if flags & FILE:
            start = self.data_start + target
            content = self.plain[start : start + length]
            assert len(content) == length
        return Entry(path, position, file_id, stored_hash, flags, target, content)
