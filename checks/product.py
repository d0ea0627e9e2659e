"""Reaches the built product, as the Python checks and the benchmark need it."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("FRAMEKILN", ROOT / "target/release/framekiln")).resolve()
SAMPLE = ROOT / "samples/ember.glb"
CORPUS = ROOT.parent / "shared/corpus"


Json = dict[str, Any]


def framekiln(*words: object) -> bytes:
    """Its standard output. A refusal raises, with the message."""
    done = subprocess.run([BINARY, *map(str, words)], capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return done.stdout


def bake(model: Path, *flags: object) -> Json:
    return dict(json.loads(framekiln("bake", model, "--out", "-", *flags)))


def inspect(model: Path) -> Json:
    return dict(json.loads(framekiln("inspect", model, "--json")))


def corpus_models() -> list[Path]:
    """Every model of the corpus but the one that must be refused; none without a corpus."""
    models = (path for path in CORPUS.glob("gltf/*/*") if path.suffix in (".glb", ".gltf", ".vrm", ".vrma"))
    return sorted(path for path in models if path.parent.name != "Compatibility_05")


@dataclass
class Server:
    process: subprocess.Popen[str]
    address: str

    def url(self, path: str) -> str:
        return f"http://{self.address}{path}"

    def memory(self, field: str = "VmRSS") -> int:
        """In bytes. `VmHWM` is the peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.split(f"{field}:")[1].split()[0])


@contextmanager
def serving(*flags: str, address: str = "127.0.0.1:0", launcher: tuple[object, ...] = (BINARY,)) -> Iterator[Server]:
    command = [*map(str, launcher), "serve", "--address", address, "--log", "off", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield Server(process, process.stdout.readline().split("/")[2])
        finally:
            process.send_signal(signal.SIGINT)
