"""Builds small RARC archives, for cases that no real archive at hand has."""

import struct

from helpers.j3d.compression import PLAIN, YAZ0, packing_of
from helpers.j3d.rarc import BASE, FILE, FOLDER, MAIN_MEMORY, NODE_SIZE, PACKED, PACKED_AS_YAZ0, name_hash

NO_ID = 0xFFFF
NO_PARENT = 0xFFFFFFFF


def file_flags(content: bytes) -> int:
    """A game goes by these to unpack a member, so they must match the content."""
    packing = packing_of(content)
    if packing == PLAIN:
        return FILE | MAIN_MEMORY
    if packing == YAZ0:
        return FILE | MAIN_MEMORY | PACKED | PACKED_AS_YAZ0
    return FILE | MAIN_MEMORY | PACKED


def build_archive(folders: dict[str, dict[str, bytes]]) -> bytes:
    """A root that holds these folders of files. Equal files share their bytes, and ids are positions."""
    builder = _Builder()
    builder.add_node(b"ROOT", "root", len(folders))
    for number, name in enumerate(folders, start=1):
        builder.add_folder(name, number)
    builder.add_folder(".", 0)
    builder.add_folder("..", NO_PARENT)
    for number, (name, files) in enumerate(folders.items(), start=1):
        node_type = name.upper().ljust(4)[:4].encode()
        builder.add_node(node_type, name, len(files))
        for file_name, content in files.items():
            builder.add_file(file_name, content)
        builder.add_folder(".", number)
        builder.add_folder("..", 0)
    return builder.finish()


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 32)


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[bytes] = []
        self.entries: list[bytes] = []
        self.strings = b""
        self.data = b""
        self.offsets: dict[bytes, int] = {}

    def add_node(self, node_type: bytes, name: str, children: int) -> None:
        """Its entries must be added next: the children, then `.` and `..`."""
        name_offset = self._add_name(name)
        node = struct.pack(">4sIHHI", node_type, name_offset, name_hash(name), children + 2, len(self.entries))
        self.nodes.append(node)

    def add_folder(self, name: str, node: int) -> None:
        self._add_entry(NO_ID, name, FOLDER, node, NODE_SIZE)

    def add_file(self, name: str, content: bytes) -> None:
        if content not in self.offsets:
            self.offsets[content] = len(self.data)
            self.data += _padded(content)
        self._add_entry(len(self.entries), name, file_flags(content), self.offsets[content], len(content))

    def finish(self) -> bytes:
        nodes = _padded(b"".join(self.nodes))
        entries = _padded(b"".join(self.entries))
        strings = _padded(self.strings)
        nodes_at = 0x20
        entries_at = nodes_at + len(nodes)
        strings_at = entries_at + len(entries)
        data_at = strings_at + len(strings)
        length = BASE + data_at + len(self.data)
        header = struct.pack(">4s5I8x", b"RARC", length, BASE, data_at, len(self.data), len(self.data))
        tables = struct.pack(">6I", len(self.nodes), nodes_at, len(self.entries), entries_at, len(strings), strings_at)
        ids = struct.pack(">H?5x", len(self.entries), True)
        return header + tables + ids + nodes + entries + strings + self.data

    def _add_entry(self, file_id: int, name: str, flags: int, target: int, length: int) -> None:
        flags_and_name = flags << 24 | self._add_name(name)
        self.entries.append(struct.pack(">HHIII4x", file_id, name_hash(name), flags_and_name, target, length))

    def _add_name(self, name: str) -> int:
        offset = len(self.strings)
        self.strings += name.encode("shift_jis") + b"\0"
        return offset
