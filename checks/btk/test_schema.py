"""`btk.schema.json` describes the JSON that the product reads and writes."""

import json

import pytest
from helpers.marks import needs_corpus
from helpers.product import BTK_SAMPLE, CORPUS, ROOT, Json, framekiln
from jsonschema import Draft202012Validator

VALIDATOR = Draft202012Validator(json.loads((ROOT / "btk.schema.json").read_text()))


def with_animation(properties: Json) -> Json:
    return {"duration": 1, "animations": [{"material_name": "a"} | properties]}


def test_it_takes_the_sample_and_the_least_that_an_animation_needs() -> None:
    VALIDATOR.validate(json.loads(BTK_SAMPLE.read_text()))
    VALIDATOR.validate(with_animation({}))


@needs_corpus
def test_it_takes_real_files() -> None:
    files = list(CORPUS.glob("btk/real/*.btk"))
    assert files
    for file in files:
        VALIDATOR.validate(json.loads(framekiln("btk", file, "-")))


@pytest.mark.parametrize(
    "mistake", [{"scale_u": [[1]]}, {"center": [1, 2]}, {"material_texture_index": 256}, {"material_name": 1}], ids=str
)
def test_it_rejects_a_mistake_in_an_animation(mistake: Json) -> None:
    assert not VALIDATOR.is_valid(with_animation(mistake))


def test_it_rejects_a_file_without_a_duration() -> None:
    assert not VALIDATOR.is_valid({"animations": []})
