"""JSON that a released program wrote must give the same binary file for ever."""

import hashlib
from pathlib import Path

import pytest
from helpers.product import CORPUS, framekiln

RELEASED = CORPUS / "released"

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="there is no corpus")


def recorded_digests(folder: Path) -> dict[str, str]:
    """The SHA-256 of each JSON file's binary form, by the file's name."""
    _heading, *rows = (folder / "sha256.tsv").read_text().splitlines()
    digests = {}
    for row in rows:
        digest, name = row.split("\t")
        digests[name] = digest
    return digests


@pytest.mark.parametrize("folder", [RELEASED, RELEASED / "38cf5c8"], ids=["btk", "other types"])
def test_each_released_json_gives_its_recorded_binary(folder: Path) -> None:
    digests = {}
    for path in folder.glob("*.json"):
        binary = framekiln("btk", path, "--out", "-")
        digests[path.name] = hashlib.sha256(binary).hexdigest()
    assert digests
    assert digests == recorded_digests(folder)
