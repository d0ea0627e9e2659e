"""Reads from a BMD, BDL or BMT what an animation can refer to."""

from dataclasses import dataclass

from helpers.j3d.compression import decompress
from helpers.j3d.fields import name_table, numbers, u16, u32

MATERIAL_SIZE = 0x14C
TEXTURE_SIZE = 32
UNUSED = 0xFFFF


@dataclass
class Material:
    name: str
    # The slots that hold a texture matrix.
    matrix_slots: list[int]


@dataclass
class Texture:
    name: str
    width: int
    height: int


@dataclass
class Model:
    kind: str
    materials: list[Material]
    textures: list[Texture]
    joints: list[str]
    shapes: int


def model_kind_of(plain: bytes) -> str | None:
    """One of bmd, bdl and bmt, or None for any other file."""
    return {b"J3D2bmd3": "bmd", b"J3D2bdl4": "bdl", b"J3D2bmt3": "bmt"}.get(plain[:8])


def read_model(stored: bytes) -> Model:
    plain = decompress(stored)
    kind = model_kind_of(plain)
    assert kind
    blocks = _blocks(plain)
    # A BMT has only some of the blocks.
    materials = _materials(blocks[b"MAT3"]) if b"MAT3" in blocks else []
    textures = _textures(blocks[b"TEX1"]) if b"TEX1" in blocks else []
    joints = _joints(blocks[b"JNT1"]) if b"JNT1" in blocks else []
    shapes = u16(blocks[b"SHP1"], 0x08) if b"SHP1" in blocks else 0
    return Model(kind, materials, textures, joints, shapes)


def _blocks(plain: bytes) -> dict[bytes, bytes]:
    blocks = {}
    at = 0x20
    for _ in range(u32(plain, 0x0C)):
        # Real BMTs that hold only textures still count two blocks.
        if at == len(plain):
            break
        tag = plain[at : at + 4]
        size = u32(plain, at + 4)
        blocks[tag] = plain[at : at + size]
        at += size
    return blocks


def _materials(block: bytes) -> list[Material]:
    records, record_numbers, names_at = numbers(block, 0x0C, "I", 3)
    names = name_table(block, names_at)
    materials = []
    for index in range(u16(block, 0x08)):
        # Equal materials may share one record.
        record = records + MATERIAL_SIZE * u16(block, record_numbers + 2 * index)
        matrices = numbers(block, record + 0x48, "H", 8)
        slots = [slot for slot, matrix in enumerate(matrices) if matrix != UNUSED]
        materials.append(Material(names[index], slots))
    return materials


def _textures(block: bytes) -> list[Texture]:
    count = u16(block, 0x08)
    if count == 0:
        return []
    headers, names_at = numbers(block, 0x0C, "I", 2)
    names = name_table(block, names_at)
    textures = []
    for index in range(count):
        width, height = numbers(block, headers + TEXTURE_SIZE * index + 2, "H", 2)
        textures.append(Texture(names[index], width, height))
    return textures


def _joints(block: bytes) -> list[str]:
    names = name_table(block, u32(block, 0x14))
    assert len(names) == u16(block, 0x08)
    return names
