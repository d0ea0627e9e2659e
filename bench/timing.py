"""Times whole processes, and prints the rows of Markdown tables."""

import shutil
import statistics
import subprocess
import time
from pathlib import Path

from helpers.product import BINARY

# A measurement is repeated at least LEAST_RUNS times, and then until either of the other two is reached.
LEAST_RUNS = 3
MOST_RUNS = 31
MOST_SECONDS = 1.5


def seconds(*command: object, fresh: Path | None = None) -> float:
    """The median time of a command. `fresh` is removed before each run."""
    times: list[float] = []
    while len(times) < LEAST_RUNS or (len(times) < MOST_RUNS and sum(times) < MOST_SECONDS):
        if fresh:
            remove(fresh)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def bake_seconds(model: Path, *flags: str) -> float:
    return seconds(BINARY, "bake", model, "-o", "-", *flags)


def curl_seconds(url: str, *fields: str) -> float:
    """The median time of posting a form."""
    return seconds("curl", "-fsS", *(f"-F{field}" for field in fields), url)


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)
