"""Predicts which model an animation is checked against, and what that check finds."""

from pathlib import PurePosixPath

from helpers.j3d.animations import Animation, Record
from helpers.j3d.models import Model

CODES = {"missing_material", "missing_matrix", "texture_index", "joint_count", "shape_count"}
# A BTK's record with this slot is not played.
SKIPPED_SLOT = 255


def candidates(path: str, animation: Animation, models: dict[str, Model]) -> list[str]:
    """The paths of the models that the member at `path` may be checked against, as the manual orders them."""
    member = PurePosixPath(path)
    whole_models = [other for other, model in models.items() if model.kind != "bmt"]
    namesakes = [other for other in whole_models if PurePosixPath(other).stem == member.stem]
    only_model = whole_models if len(whole_models) == 1 else []
    fitting = [other for other, model in models.items() if _fits(animation, model)]

    def beside(paths: list[str]) -> list[str]:
        return [other for other in paths if PurePosixPath(other).parent == member.parent]

    return beside(namesakes or only_model) or beside(fitting) or namesakes or only_model or fitting


def _fits(animation: Animation, model: Model) -> bool:
    # A BMT has no joints or shapes, and an animation without records says nothing of its model.
    can_tell = animation.records and not (model.kind == "bmt" and animation.kind in ("bck", "bva"))
    return bool(can_tell) and not faults(animation, model)


def faults(animation: Animation, model: Model) -> list[str]:
    """A warning's code for each thing that does not fit."""
    records = animation.records
    if animation.kind == "bck":
        return [] if len(records) == len(model.joints) else ["joint_count"]
    if animation.kind == "bva":
        return [] if len(records) == model.shapes else ["shape_count"]
    return [code for record in records for code in _material_faults(record, model)]


def _material_faults(record: Record, model: Model) -> list[str]:
    slot = record.labels.get("material_texture_index")
    if slot == SKIPPED_SLOT:
        return []
    namesakes = [material for material in model.materials if material.name == record.labels["material_name"]]
    # A game skips such a record, so nothing else about it matters.
    if not namesakes:
        return ["missing_material"]
    # Where names repeat, a game binds the first.
    if slot is not None and slot not in namesakes[0].matrix_slots:
        return ["missing_matrix"]
    if any(index >= len(model.textures) for index in record.steps.get("texture_index", ())):
        return ["texture_index"]
    return []
