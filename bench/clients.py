"""The service, as common clients use it."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import requests
from helpers.product import SAMPLE, serving
from inputs import Inputs
from timing import row

# Posts a file with Node's fetch, reads the answer, and prints the seconds that took.
FETCH = """
import { readFileSync } from 'node:fs';
const [, url, file, encodings] = process.argv;
const body = readFileSync(file);
const start = performance.now();
const response = await fetch(url, { method: 'POST', body, headers: { 'Accept-Encoding': encodings } });
for await (const chunk of response.body);
console.log((performance.now() - start) / 1000);
"""
# What requests and fetch send unless they are told otherwise.
USUAL_ENCODINGS = "gzip, deflate"
PAIRS = 5


def by_requests(url: str, model: Path, encodings: str) -> float:
    start = time.perf_counter()
    response = requests.post(url, data=model.read_bytes(), headers={"Accept-Encoding": encodings}, stream=True)
    response.raise_for_status()
    for _ in response.iter_content(1 << 20):
        pass
    return time.perf_counter() - start


def by_fetch(url: str, model: Path, encodings: str) -> float:
    return float(subprocess.check_output(["node", "--input-type=module", "-e", FETCH, url, model, encodings]))


def by_curl(url: str, model: Path, encodings: str) -> float:
    command = ["curl", "-fsS", "--compressed", "-H", f"Accept-Encoding: {encodings}", "-F", f"file=@{model}", url]
    return float(subprocess.check_output([*command, "-o", "/dev/null", "-w", "%{time_total}"]))


def against_identity(client: Callable[[str, Path, str], float], url: str, model: Path) -> float:
    """The two are timed in turns, since a machine's speed drifts."""
    return statistics.median(client(url, model, USUAL_ENCODINGS) / client(url, model, "identity") for _ in range(PAIRS))


def gzip(inputs: Inputs) -> None:
    """The time of a client that accepts gzip, against its time with `identity`."""
    clients = (by_requests, by_fetch, by_curl)
    row("link", "model", "requests", "fetch", "curl")
    with serving() as server:
        links = {"loopback": server.url("/bake"), **inputs.links}
        for link, url in links.items():
            for model in inputs.models:
                row(link, model.name, *(against_identity(client, url, model) for client in clients))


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
