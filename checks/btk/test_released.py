"""BTK JSON that the released program wrote must give the same BTK for ever."""

import hashlib

import pytest
from helpers.product import CORPUS, framekiln

RELEASED = CORPUS / "released"

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="there is no corpus")


def recorded_digests() -> dict[str, str]:
    """The SHA-256 of each file's BTK, by the file's name."""
    _heading, *rows = (RELEASED / "sha256.tsv").read_text().splitlines()
    digests = {}
    for row in rows:
        digest, name = row.split("\t")
        digests[name] = digest
    return digests


def test_each_released_json_gives_its_recorded_btk() -> None:
    digests = {}
    for path in RELEASED.glob("*.btk.json"):
        btk = framekiln("btk", path, "--out", "-")
        digests[path.name] = hashlib.sha256(btk).hexdigest()
    assert digests
    assert digests == recorded_digests()
