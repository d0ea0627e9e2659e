"""Times whole processes and requests, on models that it makes and on any files given. It reports ratios within one run.

PYTHONPATH=checks python bench/run.py [--only SECTION...] [--btk-peer COMMAND] [FILE...]
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from models import worm
from product import BINARY, ROOT, SAMPLE, framekiln, inspect, serving

GIGABIT = 125e6
OPTIONS = [
    *("--pretty", "--normals", "--weld", "--split", "--bounds", "--root-motion=auto", "--axes=x,-z,y"),
    *("--target=1e6", "--target=3e8", "--format=raw", "--format=vat", "--format=pc2"),
]
FETCH = """
const body = (await import('node:fs')).readFileSync(process.argv[2]), start = performance.now();
for await (const _ of (await fetch(process.argv[1], { method: 'POST', body })).body);
console.log((performance.now() - start) / 1000);
"""


@dataclass
class Inputs:
    scratch: Path
    models: list[Path]
    btks: list[Path]
    btk_peer: list[str]

    def made(self, name: str, **sizes: int) -> Path:
        path = self.scratch / f"{name}.glb"
        path.write_bytes(worm(**sizes).finish())
        return path

    def made_btk(self, name: str, animations: int, keys: int) -> Path:
        def track(seed: int) -> list[list[float]]:
            return [[frame, (seed * 7919 + frame * 31) % 1009 / 8, 0, 0] for frame in range(keys)]

        names = ("scale_u", "rotation_w", "translation_v")
        every = [{"material_name": f"m{k}"} | dict.fromkeys(names, track(k)) for k in range(animations)]
        typed = self.scratch / f"{name}.typed"
        typed.write_text(json.dumps({"duration": keys, "animations": every}))
        framekiln("btk", typed, self.scratch / f"{name}.btk")
        return self.scratch / f"{name}.btk"


def seconds(*command: object, fresh: Path | None = None) -> float:
    """The median of up to 31 runs or 1.5 s. `fresh` is removed before each."""
    times: list[float] = []
    while len(times) < 3 or (len(times) < 31 and sum(times) < 1.5):
        if fresh:
            fresh.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def baking(model: Path, *flags: str) -> tuple[float, int]:
    """Seconds and bytes."""
    return seconds(BINARY, "bake", model, "-o", "-", *flags), len(framekiln("bake", model, "-o", "-", *flags))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def interfaces(inputs: Inputs) -> None:
    row(
        "model",
        "MB",
        "bake ms",
        "to file / cp",
        "curl / cp",
        "requests ms",
        "fetch ms",
        "gzip ratio",
        "gain at 1 Gbit/s",
    )
    baked, copy = inputs.scratch / "baked.json", inputs.scratch / "copy.json"
    with serving() as server:
        for model in inputs.models:
            (alone, size), url = baking(model), server.url("/bake")
            to_file = seconds(BINARY, "bake", model, "-o", baked, fresh=baked)
            copying, curl = seconds("cp", baked, copy, fresh=copy), ("curl", "-fsS", "-F", f"file=@{model}", url)
            start = time.perf_counter()
            assert len(requests.post(url, data=model.read_bytes()).content) == size
            python = time.perf_counter() - start
            node = float(subprocess.check_output(["node", "--input-type=module", "-e", FETCH, url, model]))
            zipped = (*curl, "-H", "Accept-Encoding: gzip")
            packed = len(subprocess.check_output(zipped))
            gain = size / GIGABIT / max(seconds(*zipped), packed / GIGABIT)
            ratios = (to_file / copying, seconds(*curl) / copying)
            row(model.name, size / 1e6, alone * 1e3, *ratios, python * 1e3, node * 1e3, packed / size, gain)


def options(inputs: Inputs) -> None:
    """Each cost is against the default bake's, for a byte written or a vertex moved, whichever is kinder."""

    def unit_costs(model: Path, *flags: str) -> tuple[float, float]:
        (time_taken, size), info = baking(model, *flags), inspect(model)
        return time_taken / size, time_taken / (info["vertices"] * info["frames"])

    def against(costs: Sequence[float], usual: Sequence[float]) -> float:
        return min(cost / base for cost, base in zip(costs, usual, strict=True))

    usual = [unit_costs(model) for model in inputs.models]
    row("option", *(model.name for model in inputs.models))
    for flag in OPTIONS:
        row(flag, *(against(unit_costs(model, flag), own) for model, own in zip(inputs.models, usual, strict=True)))
    skinned = unit_costs(inputs.made("skinned"))
    for count in (4, 16):
        row(
            f"{count} dense morphs at once", against(unit_costs(inputs.made("morphs", joints=0, morphs=count)), skinned)
        )
    row("200 nodes, no skin", against(unit_costs(inputs.made("nodes", joints=0, nodes=200, vertices=40)), skinned))


def scaling(inputs: Inputs) -> None:
    row("ten times the", "ms", "ms", "ratio")
    cases: dict[str, dict[str, Any]] = {
        "vertices": {"vertices": 20_000, "clips": 1},
        "seconds": {"seconds": 10, "clips": 1},
        "joints": {"joints": 300, "vertices": 2000},
        "clips": {"clips": 100, "seconds": 1, "vertices": 500},
        "nodes": {"nodes": 1000, "joints": 0, "vertices": 8},
    }
    for name, sizes in cases.items():
        models = (inputs.made("scaled", **sizes | {name: sizes[name] * factor}) for factor in (1, 10))
        small, large = (seconds(BINARY, "bake", model, "-o", "-") for model in models)
        row(name, small * 1e3, large * 1e3, large / small)
    btks = [inputs.made_btk(f"keys{count}", count, 16) for count in (100, 1000)]
    for name, files in (("to JSON", btks), ("from JSON", [btk.with_suffix(".typed") for btk in btks])):
        small, large = (seconds(BINARY, "btk", file, "-") for file in files)
        row(f"BTK keys, {name}", small * 1e3, large * 1e3, large / small)


def btk(inputs: Inputs) -> None:
    row("file", "direction", "ms", "peer / framekiln")
    text, out = inputs.scratch / "btk.json", inputs.scratch / "out"
    for file in inputs.btks:
        framekiln("btk", file, text)
        for direction, source in (("to JSON", file), ("to BTK", text)):
            own = seconds(BINARY, "btk", source, out, fresh=out)
            row(
                file.name, direction, own * 1e3, seconds(*inputs.btk_peer, source, out) / own if inputs.btk_peer else ""
            )
    folder = inputs.scratch / "many"
    folder.mkdir()
    for index in range(200):
        (folder / f"{index}.btk").write_bytes(inputs.btks[0].read_bytes())
    row(f"200 of {inputs.btks[0].name}", "to JSON", seconds(BINARY, "btk", folder, "--out", folder / "out") * 1e3, "")


def requests_a_second(inputs: Inputs) -> None:
    row("wrk, 16 connections", "requests a second")
    with serving() as server:
        for path, file in (("/healthz", None), ("/btk", inputs.btks[0]), ("/bake", SAMPLE)):
            script = inputs.scratch / "post.lua"
            script.write_text(f'wrk.method = "POST"\nwrk.body = io.open([[{file}]], "rb"):read("*a")' if file else "")
            report = subprocess.check_output(["wrk", "-t1", "-c16", "-d3s", "-s", script, server.url(path)], text=True)
            assert "Non-2xx" not in report and "Socket errors" not in report, report
            row(f"{path} {file.name if file else ''}", report.split("Requests/sec:")[1].split()[0])


def main() -> None:
    sections: list[Callable[[Inputs], None]] = [interfaces, options, scaling, btk, requests_a_second]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="models and BTKs of your own")
    parser.add_argument("--only", action="append", choices=[section.__name__ for section in sections])
    parser.add_argument("--btk-peer", default="", help="another converter, which takes an input and an output")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        inputs = Inputs(Path(scratch), [], [], shlex.split(arguments.btk_peer))
        framekiln("btk", ROOT / "samples/lava.btk.json", inputs.scratch / "lava.btk")
        inputs.models = [inputs.made("worm"), *(file for file in arguments.files if file.suffix != ".btk")]
        inputs.btks = [file for file in arguments.files if file.suffix == ".btk"] + [inputs.scratch / "lava.btk"]
        for section in sections:
            if not arguments.only or section.__name__ in arguments.only:
                print(f"\n{section.__name__}")
                section(inputs)


if __name__ == "__main__":
    main()
