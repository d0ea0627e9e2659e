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
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from helpers.models import worm
from helpers.product import BINARY, BTK_SAMPLE, SAMPLE, framekiln, inspect, serving

GIGABIT_BYTES_PER_SECOND = 125e6
# A command is repeated at least LEAST_RUNS times, and then until either of the other two is reached.
LEAST_RUNS = 3
MOST_RUNS = 31
MOST_SECONDS = 1.5
BATCH_SIZE = 200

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
    "--format=vat",
    "--format=pc2",
]
# Posts a file with Node's fetch, reads the answer, and prints the seconds that took.
FETCH = """
import { readFileSync } from 'node:fs';
const [, url, file] = process.argv;
const body = readFileSync(file);
const start = performance.now();
const response = await fetch(url, { method: 'POST', body });
for await (const chunk of response.body);
console.log((performance.now() - start) / 1000);
"""


@dataclass
class Inputs:
    scratch: Path
    models: list[Path]
    btks: list[Path]
    btk_peer: list[str]

    def make_worm(self, name: str, **sizes: int) -> Path:
        path = self.scratch / f"{name}.glb"
        path.write_bytes(worm(**sizes).finish())
        return path

    def make_btk(self, name: str, animations: int, keys: int) -> Path:
        """Returns the BTK, and leaves its JSON beside it."""

        def animation(index: int) -> dict[str, object]:
            # The primes scatter the values, so that tracks do not share them.
            track = [[frame, (index * 7919 + frame * 31) % 1009 / 8, 0, 0] for frame in range(keys)]
            return {"material_name": f"m{index}", "scale_u": track, "rotation_w": track, "translation_v": track}

        text = self.scratch / f"{name}.json"
        text.write_text(json.dumps({"duration": keys, "animations": [animation(k) for k in range(animations)]}))
        binary = text.with_suffix(".btk")
        framekiln("btk", text, binary)
        return binary


@dataclass
class UnitCost:
    """The seconds that a bake takes for each byte written, and for each vertex in each frame."""

    per_byte: float
    per_vertex: float

    def against(self, usual: "UnitCost") -> float:
        """The lower of the two ratios."""
        return min(self.per_byte / usual.per_byte, self.per_vertex / usual.per_vertex)


def seconds(*command: object, fresh: Path | None = None) -> float:
    """The median time of a command. `fresh` is removed before each run."""
    times: list[float] = []
    while len(times) < LEAST_RUNS or (len(times) < MOST_RUNS and sum(times) < MOST_SECONDS):
        if fresh:
            fresh.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def bake_seconds(model: Path, *flags: str) -> float:
    return seconds(BINARY, "bake", model, "-o", "-", *flags)


def baked_size(model: Path, *flags: str) -> int:
    return len(framekiln("bake", model, "-o", "-", *flags))


def unit_cost(model: Path, *flags: str) -> UnitCost:
    time_taken = bake_seconds(model, *flags)
    info = inspect(model)
    return UnitCost(time_taken / baked_size(model, *flags), time_taken / (info["vertices"] * info["frames"]))


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def time_interfaces(model: Path, url: str, scratch: Path) -> dict[str, object]:
    """One model's row, by the heading of each column."""
    baked = scratch / "baked.json"
    copy = scratch / "copy.json"
    size = baked_size(model)
    to_nowhere = bake_seconds(model)
    to_file = seconds(BINARY, "bake", model, "-o", baked, fresh=baked)
    copying = seconds("cp", baked, copy, fresh=copy)

    start = time.perf_counter()
    assert len(requests.post(url, data=model.read_bytes()).content) == size
    by_requests = time.perf_counter() - start
    by_fetch = float(subprocess.check_output(["node", "--input-type=module", "-e", FETCH, url, model]))

    curl = ("curl", "-fsS", "-F", f"file=@{model}", url)
    curl_gzip = (*curl, "-H", "Accept-Encoding: gzip")
    gzip_size = len(subprocess.check_output(curl_gzip))
    plain_on_link = size / GIGABIT_BYTES_PER_SECOND
    gzip_on_link = max(seconds(*curl_gzip), gzip_size / GIGABIT_BYTES_PER_SECOND)
    return {
        "model": model.name,
        "MB": size / 1e6,
        "bake ms": to_nowhere * 1e3,
        "to file / cp": to_file / copying,
        "curl / cp": seconds(*curl) / copying,
        "requests ms": by_requests * 1e3,
        "fetch ms": by_fetch * 1e3,
        "gzip ratio": gzip_size / size,
        "gain at 1 Gbit/s": plain_on_link / gzip_on_link,
    }


def interfaces(inputs: Inputs) -> None:
    with serving() as server:
        for index, model in enumerate(inputs.models):
            columns = time_interfaces(model, server.url("/bake"), inputs.scratch)
            if index == 0:
                row(*columns.keys())
            row(*columns.values())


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


def scaling(inputs: Inputs) -> None:
    def compare(name: str, small: float, large: float) -> None:
        row(name, small * 1e3, large * 1e3, large / small)

    row("ten times the", "ms", "ms", "ratio")
    # The size that grows, and the sizes of the smaller model.
    cases: dict[str, dict[str, Any]] = {
        "vertices": {"vertices": 20_000, "clips": 1},
        "seconds": {"seconds": 10, "clips": 1},
        "joints": {"joints": 300, "vertices": 2000},
        "clips": {"clips": 100, "seconds": 1, "vertices": 500},
        "nodes": {"nodes": 1000, "joints": 0, "vertices": 8},
    }
    for name, sizes in cases.items():
        larger_sizes = sizes | {name: 10 * sizes[name]}
        small = bake_seconds(inputs.make_worm("scaled", **sizes))
        large = bake_seconds(inputs.make_worm("scaled", **larger_sizes))
        compare(name, small, large)

    small_btk = inputs.make_btk("small", animations=100, keys=16)
    large_btk = inputs.make_btk("large", animations=1000, keys=16)
    for direction, suffix in (("to JSON", ".btk"), ("from JSON", ".json")):
        small = seconds(BINARY, "btk", small_btk.with_suffix(suffix), "-")
        large = seconds(BINARY, "btk", large_btk.with_suffix(suffix), "-")
        compare(f"BTK keys, {direction}", small, large)


def btk(inputs: Inputs) -> None:
    row("file", "direction", "ms", "peer / framekiln")
    text = inputs.scratch / "btk.json"
    out = inputs.scratch / "out"
    for file in inputs.btks:
        framekiln("btk", file, text)
        for direction, source in (("to JSON", file), ("to BTK", text)):
            own = seconds(BINARY, "btk", source, out, fresh=out)
            ratio = seconds(*inputs.btk_peer, source, out) / own if inputs.btk_peer else ""
            row(file.name, direction, own * 1e3, ratio)

    folder = inputs.scratch / "many"
    folder.mkdir()
    for index in range(BATCH_SIZE):
        (folder / f"{index}.btk").write_bytes(inputs.btks[0].read_bytes())
    batch = seconds(BINARY, "btk", folder, "--out", folder / "out")
    row(f"{BATCH_SIZE} of {inputs.btks[0].name}", "to JSON", batch * 1e3, "")


def requests_a_second(inputs: Inputs) -> None:
    row("wrk, 16 connections", "requests a second")
    with serving() as server:
        for path, file in (("/healthz", None), ("/btk", inputs.btks[0]), ("/bake", SAMPLE)):
            script = inputs.scratch / "post.lua"
            script.write_text(f'wrk.method = "POST"\nwrk.body = io.open([[{file}]], "rb"):read("*a")' if file else "")
            report = subprocess.check_output(["wrk", "-t1", "-c16", "-d3s", "-s", script, server.url(path)], text=True)
            assert "Non-2xx" not in report, report
            assert "Socket errors" not in report, report
            rate = report.split("Requests/sec:")[1].split()[0]
            row(f"{path} {file.name if file else ''}", rate)


def main() -> None:
    sections: list[Callable[[Inputs], None]] = [interfaces, options, scaling, btk, requests_a_second]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="models and BTKs of your own")
    parser.add_argument("--only", action="append", choices=[section.__name__ for section in sections])
    parser.add_argument("--btk-peer", default="", help="another converter, which takes an input and an output")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        inputs = Inputs(Path(scratch), models=[], btks=[], btk_peer=shlex.split(arguments.btk_peer))
        framekiln("btk", BTK_SAMPLE, inputs.scratch / "lava.btk")
        inputs.models = [inputs.make_worm("worm"), *(file for file in arguments.files if file.suffix != ".btk")]
        inputs.btks = [file for file in arguments.files if file.suffix == ".btk"] + [inputs.scratch / "lava.btk"]
        for section in sections:
            if not arguments.only or section.__name__ in arguments.only:
                print(f"\n{section.__name__}")
                section(inputs)


if __name__ == "__main__":
    main()
