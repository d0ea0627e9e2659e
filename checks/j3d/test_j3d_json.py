"""An animation's JSON says what the file holds, and gives the file back."""

import json

import pytest
from helpers.j3d.animations import KINDS, Animation, read_animation
from helpers.j3d.compression import decompress
from helpers.j3d.folders import convert_all
from helpers.j3d.inputs import all_animations, names_of, original, spread
from helpers.j3d.json_form import from_json
from helpers.marks import needs_corpus
from helpers.product import ROOT
from jsonschema import Draft202012Validator

pytestmark = [needs_corpus, pytest.mark.parametrize("kind", KINDS)]

# Some tools write BTPs and BCKs with quirks that are not worth keeping.
SHARE_WITH_THE_SAME_BYTES = {"btk": 1, "brk": 1, "bpk": 1, "bva": 1, "btp": 0.97, "bck": 0.99}


@pytest.fixture(scope="module")
def texts(tmp_path_factory: pytest.TempPathFactory) -> dict[str, bytes]:
    return convert_all(tmp_path_factory.mktemp("texts"), all_animations())


@pytest.fixture(scope="module")
def rebuilt(texts: dict[str, bytes], tmp_path_factory: pytest.TempPathFactory) -> dict[str, bytes]:
    return convert_all(tmp_path_factory.mktemp("rebuilt"), texts)


@pytest.fixture(scope="module")
def rebuilt_without_layout(texts: dict[str, bytes], tmp_path_factory: pytest.TempPathFactory) -> dict[str, bytes]:
    edited = {}
    for name, text in texts.items():
        document = json.loads(text)
        document.pop("layout", None)
        edited[name] = json.dumps(document).encode()
    return convert_all(tmp_path_factory.mktemp("without_layout"), edited)


def tangent_types(animation: Animation) -> list[dict[str, bool]]:
    return [{name: curve.one_tangent for name, curve in record.curves.items()} for record in animation.records]


def test_the_json_says_what_the_reader_reads(kind: str, texts: dict[str, bytes]) -> None:
    assert names_of(kind)
    for name in names_of(kind):
        described = from_json(json.loads(texts[f"{name}.json"]))
        assert described == original(name), name
        # A BTK's JSON always spells out both tangents.
        if kind != "btk":
            assert tangent_types(described) == tangent_types(original(name)), name


def test_the_json_follows_its_schema(kind: str, texts: dict[str, bytes]) -> None:
    folder = ROOT if kind == "btk" else ROOT / "schemas"
    schema = json.loads((folder / f"{kind}.schema.json").read_text())
    validator = Draft202012Validator(schema)
    for name in spread(names_of(kind), 8):
        document = json.loads(texts[f"{name}.json"])
        validator.validate(document)
    # A schema that took anything would pass the lines above.
    assert not validator.is_valid(document | {"duration": "long"})


def test_the_way_back_gives_the_same_bytes_or_else_the_same_meaning(kind: str, rebuilt: dict[str, bytes]) -> None:
    names = names_of(kind)
    changed = [name for name in names if rebuilt[name] != decompress(all_animations()[name])]
    for name in changed:
        assert read_animation(rebuilt[name]) == original(name), name
    same = len(names) - len(changed)
    assert same / len(names) >= SHARE_WITH_THE_SAME_BYTES[kind], changed


def test_the_meaning_stays_without_the_layout(kind: str, rebuilt_without_layout: dict[str, bytes]) -> None:
    for name in names_of(kind):
        assert read_animation(rebuilt_without_layout[name]) == original(name), name
