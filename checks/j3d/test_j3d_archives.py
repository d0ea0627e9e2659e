"""`unpack` and `pack` on whole archives: the sample, and each of the corpus."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers.j3d import fit
from helpers.j3d.animations import kind_of, read_animation
from helpers.j3d.compression import compress, decompress, packing_of
from helpers.j3d.folders import read_folder, write_folder
from helpers.j3d.inputs import ARCHIVES, POND, open_archive
from helpers.j3d.json_form import from_json
from helpers.j3d.rarc import Archive
from helpers.j3d.soundness import assert_sound_edit, moved_files
from helpers.product import Json, framekiln


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def source(request: pytest.FixtureRequest) -> Path:
    return Path(request.param)


@pytest.fixture(scope="module")
def unpacked(source: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("unpacked")
    framekiln("unpack", source, "-o", folder, "--all")
    return folder


def pack(source: Path, files: dict[str, bytes], scratch: Path, *flags: str) -> Archive:
    folder = write_folder(scratch / "edits", files)
    output = scratch / source.name
    framekiln("pack", source, folder, "-o", output, "--report", scratch / "report.json", *flags)
    return Archive(output.read_bytes())


def warning_codes(scratch: Path) -> set[str]:
    """The codes of the warnings that `pack` gave."""
    result: Json = json.loads((scratch / "report.json").read_text())["results"][0]
    return {warning["code"] for warning in result["warnings"]}


def animation_paths(archive: Archive) -> list[str]:
    return [path for path, content in archive.contents.items() if kind_of(decompress(content))]


def test_unpacking_gives_every_member(source: Path, unpacked: Path) -> None:
    archive = open_archive(source)
    animations = animation_paths(archive)
    written = read_folder(unpacked)
    texts = {path: written.pop(f"{path}.json") for path in animations}
    assert written == {path: content for path, content in archive.contents.items() if path not in texts}
    # Another check compares the JSON of every animation. Some are enough to show that paths are not mixed up.
    for path in animations[::20]:
        assert from_json(json.loads(texts[path])) == read_animation(archive.contents[path]), path


def test_packing_what_was_unpacked_gives_the_input(source: Path, unpacked: Path, tmp_path: Path) -> None:
    output = tmp_path / source.name
    framekiln("pack", source, unpacked, "-o", output)
    assert output.read_bytes() == source.read_bytes()


def test_replacing_members_changes_no_other(source: Path, tmp_path: Path) -> None:
    old = open_archive(source)
    in_data_order = sorted(old.files.values(), key=lambda entry: entry.target)
    users = Counter(entry.target for entry in in_data_order)
    sharing = [entry for entry in in_data_order if users[entry.target] > 1]
    # An animation that is cut short is refused, so another kind of member must shrink.
    others = [entry for entry in in_data_order if not kind_of(decompress(entry.content))]
    largest = max(others, key=lambda entry: len(entry.content))
    # The first moves all the others, and the last has no neighbour to end it.
    growing = [in_data_order[0], in_data_order[-1], *sharing[::3]]
    edits = {entry.path: entry.content + entry.path.encode() * 5 for entry in growing}
    # Its start stays, since a member may only be replaced by a file of its kind.
    edits[largest.path] = largest.content[: len(largest.content) // 2]

    new = pack(source, edits, tmp_path)

    assert_sound_edit(old, new, set(edits))
    assert {path: new.contents[path] for path in edits} == edits


def test_the_output_is_within_a_percent_of_nintendos_packing(source: Path, tmp_path: Path) -> None:
    # Without a change, the old bytes would be kept and nothing packed.
    new = pack(source, {"added.bin": b"a change"}, tmp_path, "--add")
    reference = compress(new.plain, packing_of(new.stored))
    assert len(new.stored) <= 1.01 * len(reference)


def test_adding_members_and_folders_changes_no_other(source: Path, tmp_path: Path) -> None:
    old = open_archive(source)
    sea = open_archive(POND).contents["map/sea.btk"]
    additions = {"added.btk": sea, "fresh/ab/deep.bin": b"three levels down", "fresh/beside.bin": bytes(range(65))}
    old_folders = [path for path in old.nodes if path]
    for folder in old_folders[:2]:
        additions[f"{folder}/added.bin"] = folder.encode()

    new = pack(source, additions, tmp_path, "--add")

    assert_sound_edit(old, new, set(additions))
    assert {path: new.contents[path] for path in additions} == additions
    assert ("moved_members" in warning_codes(tmp_path)) == bool(moved_files(old, new))


def test_a_sound_edit_of_every_animation_fits_its_model(source: Path, tmp_path: Path) -> None:
    old = open_archive(source)
    # Bytes after its end change a member, and nothing that it needs.
    edits = {path: decompress(old.contents[path]) + bytes(32) for path in animation_paths(old)}
    if not edits:
        pytest.skip("the archive has no animation")
    new = pack(source, edits, tmp_path)
    assert {path: decompress(new.contents[path]) for path in edits} == edits
    assert not warning_codes(tmp_path) & fit.CODES
