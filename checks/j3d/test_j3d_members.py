"""How members are chosen, matched and stored, on small archives that need no corpus."""

import json
from pathlib import Path

import pytest
import requests
from helpers.j3d.animations import kind_of, read_animation
from helpers.j3d.compression import PLAIN, YAY0, YAZ0, compress, decompress, packing_of
from helpers.j3d.folders import read_folder, read_zip, write_folder, write_zip
from helpers.j3d.inputs import POND, open_archive
from helpers.j3d.json_form import from_json
from helpers.j3d.rarc import Archive
from helpers.j3d.rarc_writer import build_archive
from helpers.j3d.soundness import assert_sound_edit
from helpers.product import framekiln, serving

SEA = "map/sea.btk"
NEW_DURATION = 777


@pytest.fixture(scope="module")
def sea() -> bytes:
    return decompress(open_archive(POND).contents[SEA])


@pytest.fixture(scope="module")
def longer_sea(sea: bytes, tmp_path_factory: pytest.TempPathFactory) -> bytes:
    """The sea's JSON, with another duration."""
    folder = write_folder(tmp_path_factory.mktemp("sea"), {"sea.btk": sea})
    document = json.loads(framekiln("btk", folder / "sea.btk", "-"))
    document["duration"] = NEW_DURATION
    return json.dumps(document).encode()


@pytest.fixture
def awkward(sea: bytes, tmp_path: Path) -> Path:
    """An archive with one name twice, shared bytes, a packed member, misleading names and an archive inside."""
    inner = build_archive({"deep": {"inner.btk": sea}})
    day = {"sea.btk": sea, "packed.btk": compress(sea, YAZ0), "stub.bck": b"\0", "inner.arc": inner}
    night = {"sea.btk": sea, "disguised.bin": sea}
    path = tmp_path / "awkward.arc"
    path.write_bytes(build_archive({"day": day, "night": night}))
    return path


def assert_is_the_longer_sea(stored: bytes, sea: bytes) -> None:
    expected = read_animation(sea)
    expected.duration = NEW_DURATION
    assert read_animation(stored) == expected


def test_animations_are_told_by_their_content(awkward: Path, sea: bytes, tmp_path: Path) -> None:
    framekiln("unpack", awkward, "-o", tmp_path / "out")
    written = read_folder(tmp_path / "out")
    assert set(written) == {"day/sea.btk.json", "day/packed.btk.json", "night/sea.btk.json", "night/disguised.bin.json"}
    for text in written.values():
        assert from_json(json.loads(text)) == read_animation(sea)


def test_patterns_choose_members(awkward: Path, tmp_path: Path) -> None:
    framekiln("unpack", awkward, "-o", tmp_path / "out", "--member", "night/*", "--member", "day/packed.btk")
    written = read_folder(tmp_path / "out")
    assert set(written) == {"day/packed.btk.json", "night/sea.btk.json", "night/disguised.bin.json"}


def test_an_archive_without_animations_is_refused(tmp_path: Path) -> None:
    write_folder(tmp_path, {"bare.arc": build_archive({"text": {"note.txt": b"hello"}})})
    with pytest.raises(RuntimeError, match="no animation"):
        framekiln("unpack", tmp_path / "bare.arc", "-o", tmp_path / "out")
    assert not read_folder(tmp_path / "out")


def test_an_awkward_archive_comes_back_whole(awkward: Path, tmp_path: Path) -> None:
    framekiln("unpack", awkward, "-o", tmp_path / "out", "--all")
    framekiln("pack", awkward, tmp_path / "out", "-o", tmp_path / "new.arc")
    assert (tmp_path / "out/day/inner.arc").read_bytes() == open_archive(awkward).contents["day/inner.arc"]
    assert (tmp_path / "new.arc").read_bytes() == awkward.read_bytes()


@pytest.mark.parametrize("member", ["day/sea.btk", "night/sea.btk", "day/packed.btk"])
def test_a_member_is_replaced_alone_and_packed_as_it_was(
    member: str, awkward: Path, sea: bytes, longer_sea: bytes, tmp_path: Path
) -> None:
    write_folder(tmp_path, {"edits.zip": write_zip({f"{member}.json": longer_sea})})
    framekiln("pack", awkward, tmp_path / "edits.zip", "-o", tmp_path / "new.arc")
    old = open_archive(awkward)
    new = open_archive(tmp_path / "new.arc")
    assert_sound_edit(old, new, {member})
    assert_is_the_longer_sea(new.contents[member], sea)
    assert packing_of(new.contents[member]) == packing_of(old.contents[member])


@pytest.mark.parametrize("name", ["sea.btk", "stranger.btk"], ids=["two members have the name", "none has it"])
def test_a_loose_file_must_match_one_member(name: str, awkward: Path, longer_sea: bytes, tmp_path: Path) -> None:
    write_folder(tmp_path, {f"{name}.json": longer_sea})
    with pytest.raises(RuntimeError, match=name):
        framekiln("pack", awkward, tmp_path / f"{name}.json", "-o", tmp_path / "new.arc")
    assert not (tmp_path / "new.arc").exists()


@pytest.mark.parametrize("packing", [PLAIN, YAZ0, YAY0], ids=["plain", "Yaz0", "Yay0"])
def test_the_output_is_packed_as_the_input_came(packing: bytes, sea: bytes, longer_sea: bytes, tmp_path: Path) -> None:
    old = Archive(compress(open_archive(POND).plain, packing))
    write_folder(tmp_path, {"old.arc": old.stored, "sea.btk.json": longer_sea})
    framekiln("pack", tmp_path / "old.arc", tmp_path / "sea.btk.json", "-o", tmp_path / "new.arc")
    new = open_archive(tmp_path / "new.arc")
    assert_sound_edit(old, new, {SEA})
    assert_is_the_longer_sea(new.contents[SEA], sea)


def test_the_service_unpacks_and_packs(sea: bytes, longer_sea: bytes) -> None:
    old = open_archive(POND)
    upload = ("file", ("pond.szs", old.stored))
    edits = [("file", (f"{SEA}.json", longer_sea)), ("file", ("fresh/note.bin", b"hello"))]
    with serving() as server:
        unpacked = requests.post(server.url("/unpack"), files=[upload])
        unchanged = requests.post(server.url("/pack"), files=[upload, ("file", ("pond.zip", unpacked.content))])
        refused = requests.post(server.url("/pack"), files=[upload, *edits])
        edited = requests.post(server.url("/pack"), files=[upload, *edits], data={"add": "true"})

    described = {name: from_json(json.loads(text)) for name, text in read_zip(unpacked.content).items()}
    animations = {path: content for path, content in old.contents.items() if kind_of(decompress(content))}
    assert described == {f"{path}.json": read_animation(content) for path, content in animations.items()}
    assert unchanged.content == old.stored
    assert refused.status_code == 400
    new = Archive(edited.content)
    assert_sound_edit(old, new, {SEA, "fresh/note.bin"})
    assert_is_the_longer_sea(new.contents[SEA], sea)
    assert new.contents["fresh/note.bin"] == b"hello"
