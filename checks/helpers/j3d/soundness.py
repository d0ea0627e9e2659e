"""What must be true of an archive after it was edited."""

from helpers.j3d.compression import packing_of
from helpers.j3d.rarc import FOLDER, Archive, name_hash
from helpers.j3d.rarc_writer import NO_ID, file_flags


def assert_sound_edit(old: Archive, new: Archive, touched: set[str]) -> None:
    """Only the files at the `touched` paths may be new or different. What they hold is for the caller to check."""
    assert packing_of(new.stored) == packing_of(old.stored)
    assert new.files.keys() == old.files.keys() | touched
    _assert_the_rest_stayed(old, new, touched)
    _assert_true_headers(new)
    _assert_files_keep_their_indices(old, new)
    _assert_sound_new_entries(old, new)
    _assert_sound_new_folders(old, new)


def _assert_the_rest_stayed(old: Archive, new: Archive, touched: set[str]) -> None:
    for path, before in old.entries.items():
        after = new.entries[path]
        assert (after.id, after.hash, after.flags) == (before.id, before.hash, before.flags), path
        if path not in touched:
            assert after.content == before.content, path
    for path, node in old.nodes.items():
        kept = new.nodes[path]
        assert (kept.type, kept.name, kept.hash) == (node.type, node.name, node.hash), path


def _assert_files_keep_their_indices(old: Archive, new: Archive) -> None:
    """Only the files of a folder that got a new entry may move. A folder that started with a file still does."""
    grown = {path.rpartition("/")[0] for path in new.entries.keys() - old.entries.keys()}
    for path in moved_files(old, new):
        assert path.rpartition("/")[0] in grown, path
    old_files = {entry.position for entry in old.files.values()}
    new_files = {entry.position for entry in new.files.values()}
    for path, node in old.nodes.items():
        assert node.first_entry not in old_files or new.nodes[path].first_entry in new_files, path


def moved_files(old: Archive, new: Archive) -> list[str]:
    return [path for path, entry in old.files.items() if new.files[path].position != entry.position]


def _assert_true_headers(archive: Archive) -> None:
    assert archive.file_length == len(archive.plain)
    assert archive.data_length == len(archive.plain) - archive.data_start
    assert archive.main_memory_length == archive.data_length
    assert archive.node_count == len(archive.nodes)
    positions = {entry.position for entry in archive.entries.values()}
    assert len(positions) == len(archive.entries)
    for unused in set(range(archive.entry_count)) - positions:
        assert archive.read_entry("", unused).flags == FOLDER
    assert archive.strings_start + archive.strings_length <= archive.data_start
    starts = [archive.nodes_start, archive.entries_start, archive.strings_start, archive.data_start]
    assert starts == sorted(starts)
    starts += [entry.target for entry in archive.files.values()]
    assert all(start % 32 == 0 for start in starts)
    if archive.claims_ids_are_positions:
        assert all(entry.id == entry.position for entry in archive.files.values())


def _assert_sound_new_entries(old: Archive, new: Archive) -> None:
    ids = [entry.id for entry in new.files.values()]
    for path in new.entries.keys() - old.entries.keys():
        entry = new.entries[path]
        assert entry.hash == name_hash(entry.name), path
        if path in new.files:
            assert entry.flags == file_flags(entry.content), path
            assert ids.count(entry.id) == 1, path
            assert entry.id < new.next_id, path
        else:
            assert (entry.id, entry.flags) == (NO_ID, FOLDER), path


def _assert_sound_new_folders(old: Archive, new: Archive) -> None:
    for path in new.nodes.keys() - old.nodes.keys():
        node = new.nodes[path]
        parent, _, name = path.rpartition("/")
        assert (node.name, node.hash) == (name, name_hash(name))
        assert node.type == name.upper().ljust(4)[:4].encode()
        assert new.entries[f"{path}/."].target == node.number
        assert new.entries[f"{path}/.."].target == new.nodes[parent].number
