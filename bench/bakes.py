"""The default bake and its options, and the other outputs."""

from dataclasses import dataclass
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from helpers.product import framekiln, inspect, serving
from inputs import Inputs
from timing import bake_seconds, curl_seconds, row, seconds

OPTIONS = [
    "--pretty",
    "--normals",
    "--weld",
    "--split",
    "--bounds",
    "--root-motion=auto",
    "--axes=x,-z,y",
    "--target=1e6",
    "--target=3e8",
    "--format=raw",
    "--format=pc2",
]
JOBS = ["format=png", "format=gif", "format=bones", "format=vat", "max_faces=2000"]


@dataclass
class UnitCost:
    """The seconds that a bake takes for each byte written, and for each vertex in each frame."""

    per_byte: float
    per_vertex: float

    def against(self, usual: "UnitCost") -> float:
        """The lower of the two ratios."""
        return min(self.per_byte / usual.per_byte, self.per_vertex / usual.per_vertex)


def baked_size(model: Path, *flags: str) -> int:
    return len(framekiln("bake", model, "-o", "-", *flags))


def unit_cost(model: Path, *flags: str) -> UnitCost:
    time_taken = bake_seconds(model, *flags)
    info = inspect(model)
    return UnitCost(time_taken / baked_size(model, *flags), time_taken / (info["vertices"] * info["frames"]))


def options(inputs: Inputs) -> None:
    """The cost of each option against the default bake's, and of other kinds of motion against skinning."""
    usual = {model: unit_cost(model) for model in inputs.models}
    row("option", *(model.name for model in inputs.models))
    for flag in OPTIONS:
        row(flag, *(unit_cost(model, flag).against(usual[model]) for model in inputs.models))

    skinned = unit_cost(inputs.make_worm("skinned"))
    for count in (4, 16):
        morphed = unit_cost(inputs.make_worm("morphs", joints=0, morphs=count))
        row(f"{count} dense morphs at once", morphed.against(skinned))
    rigid = unit_cost(inputs.make_worm("nodes", joints=0, nodes=200, vertices=40))
    row("200 nodes, no skin", rigid.against(skinned))


def as_flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def jobs(inputs: Inputs) -> None:
    """In ms, from the command line and by curl."""
    row("model", "default", *JOBS)
    with serving() as server:
        for model in inputs.models:
            cells = []
            for field in ["format=json", *JOBS]:
                by_command = bake_seconds(model, as_flag(field))
                by_curl = curl_seconds(server.url("/bake"), f"file=@{model}", field)
                cells.append(f"{by_command * 1e3:.0f}, {by_curl * 1e3:.0f}")
            row(model.name, *cells)


def simplifying(inputs: Inputs) -> None:
    """A tenth of the faces, beside gltfpack."""
    row("model", "faces", "ms", "gltfpack, ms")
    large_worm = inputs.make_worm("large worm", vertices=250_000, clips=1)
    for model in [*inputs.models, large_worm]:
        faces = inspect(model)["faces"]
        own = bake_seconds(model, f"--max-faces={faces // 10}", "--format=bones")
        peer = seconds("gltfpack", "-i", model, "-o", inputs.scratch / "packed.glb", "-si", "0.1", "-sa")
        row(model.name, faces, own * 1e3, peer * 1e3)


def scaling(inputs: Inputs) -> None:
    """How much longer each job takes on ten times the input."""
    row("ten times the", "default", *JOBS)
    # The size that grows, and the sizes of the smaller model.
    cases: dict[str, dict[str, Any]] = {
        "vertices": {"vertices": 20_000, "clips": 1},
        "seconds": {"seconds": 10, "clips": 1},
        "joints": {"joints": 300, "vertices": 2000},
        "clips": {"clips": 100, "seconds": 1, "vertices": 500},
        "nodes": {"nodes": 1000, "joints": 0, "vertices": 8},
    }
    for name, sizes in cases.items():
        # Thousands of nodes in one place are past the limits of most other jobs.
        fields = ["format=json"] if name == "nodes" else ["format=json", *JOBS]
        small = inputs.make_worm("small", **sizes)
        large = inputs.make_worm("large", **(sizes | {name: 10 * sizes[name]}))
        row(name, *(growth(small, large, as_flag(field)) for field in fields))


def growth(small: Path, large: Path, flag: str) -> float | str:
    try:
        return bake_seconds(large, flag) / bake_seconds(small, flag)
    except CalledProcessError:
        return "refused"
