"""`inspect` describes models and archives, and warns of animations that do not fit their model."""

from pathlib import Path

import pytest
from helpers.j3d import fit
from helpers.j3d.animations import kind_of, read_animation
from helpers.j3d.compression import decompress
from helpers.j3d.folders import write_folder
from helpers.j3d.inputs import ARCHIVES, all_animations, all_models, names_of, open_archive, original
from helpers.j3d.models import model_kind_of, read_model
from helpers.marks import needs_corpus
from helpers.product import Json, inspect


def fit_codes(report: Json) -> set[str]:
    return {warning["code"] for warning in report.get("warnings", [])} & fit.CODES


def test_a_model_is_described_as_the_reader_reads_it(tmp_path: Path) -> None:
    assert all_models()
    write_folder(tmp_path, all_models())
    for name, stored in all_models().items():
        model = read_model(stored)
        report = inspect(tmp_path / name)
        materials = [(item["name"], item["matrixSlots"]) for item in report["materials"]]
        textures = [(item["name"], item["width"], item["height"]) for item in report["textures"]]
        assert report["kind"] == "j3d_model"
        assert materials == [(material.name, material.matrix_slots) for material in model.materials], name
        assert textures == [(texture.name, texture.width, texture.height) for texture in model.textures], name
        assert report["joints"] == model.joints, name
        assert report["shapes"] == model.shapes, name


@pytest.mark.parametrize("source", ARCHIVES, ids=lambda path: path.name)
def test_an_archives_members_are_listed_and_checked(source: Path) -> None:
    contents = open_archive(source).contents
    plain = {path: decompress(content) for path, content in contents.items()}
    models = {path: read_model(content) for path, content in plain.items() if model_kind_of(content)}
    report = inspect(source)
    assert report["kind"] == "archive"
    assert sorted(member["path"] for member in report["members"]) == sorted(contents)
    for member in report["members"]:
        path = member["path"]
        assert member["bytes"] == len(contents[path])
        assert member.get("type") == (kind_of(plain[path]) or model_kind_of(plain[path])), path
        animation = read_animation(plain[path]) if kind_of(plain[path]) else None
        candidates = fit.candidates(path, animation, models) if animation else []
        if not animation or not candidates:
            assert "model" not in member
            assert not fit_codes(member), path
            continue
        faults = {candidate: fit.faults(animation, models[candidate]) for candidate in candidates}
        assert member.get("model") in candidates, path
        chosen = faults[member["model"]]
        assert len(chosen) == min(len(found) for found in faults.values()), path
        assert fit_codes(member) == set(chosen), path


@needs_corpus
@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("btk", "missing_material"),
        ("brk", "missing_material"),
        ("bpk", "missing_material"),
        ("btp", "missing_material"),
        ("btk", "missing_matrix"),
        ("btp", "texture_index"),
        ("bck", "joint_count"),
        ("bva", "shape_count"),
    ],
)
def test_a_named_model_gives_a_warning_only_if_it_does_not_fit(kind: str, code: str, tmp_path: Path) -> None:
    for expected in ({code}, set()):
        animation, model = find_pair(kind, expected)
        write_folder(tmp_path, {animation: all_animations()[animation], model: all_models()[model]})
        report = inspect(tmp_path / animation, "--model", tmp_path / model)
        assert fit_codes(report) == expected, (animation, model)


def find_pair(kind: str, codes: set[str]) -> tuple[str, str]:
    """The names of an animation and a model in which the reader finds just these faults."""
    for model_name, stored in all_models().items():
        model = read_model(stored)
        if model.kind == "bmt":
            continue
        for name in names_of(kind):
            if set(fit.faults(original(name), model)) == codes:
                return name, model_name
    raise LookupError(f"no {kind} and model have the faults {codes}")
