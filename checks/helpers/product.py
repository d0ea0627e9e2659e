"""Runs the built product, and finds the samples and the corpus."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("FRAMEKILN", ROOT / "target/release/framekiln")).resolve()
SAMPLE = ROOT / "samples/ember.glb"
BTK_SAMPLE = ROOT / "samples/lava.btk.json"
CORPUS = ROOT.parent / "shared/corpus"
KNIGHT = CORPUS / "gltf/KayKit-Knight/Knight.glb"

KIB = 1 << 10
MIB = 1 << 20

Json = dict[str, Any]


def framekiln(*words: object, environment: dict[str, str] | None = None) -> bytes:
    """Runs it, and returns its standard output. A refusal raises a RuntimeError with the message."""
    done = subprocess.run([BINARY, *map(str, words)], capture_output=True, env=os.environ | (environment or {}))
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return done.stdout


def bake(model: Path, *flags: object) -> Json:
    return dict(json.loads(framekiln("bake", model, "--out", "-", *flags)))


def inspect(model: Path, *flags: object) -> Json:
    return dict(json.loads(framekiln("inspect", model, "--json", *flags)))


def python_tool(name: str) -> Path:
    """A program of the virtual environment that runs the checks."""
    return Path(sys.executable).with_name(name)


# One requires an unknown extension, and two have neither mesh nor skin.
REFUSED_MODELS = ("Compatibility_05", "M2M-nodes-only", "VRMA-test")


def corpus_models() -> list[Path]:
    """Every model of the corpus but those that must be refused; none without a corpus."""
    models = [path for path in CORPUS.glob("gltf/*/*") if path.suffix in (".glb", ".gltf", ".vrm", ".vrma")]
    assert models or not CORPUS.exists(), "the corpus has no models"
    return sorted(path for path in models if path.parent.name not in REFUSED_MODELS)


@dataclass
class Server:
    process: subprocess.Popen[str]
    address: str

    def url(self, path: str) -> str:
        return f"http://{self.address}{path}"

    def memory(self) -> int:
        """The bytes that are resident now."""
        return self._status_bytes("VmRSS")

    def peak_memory(self) -> int:
        """The most bytes that have been resident."""
        return self._status_bytes("VmHWM")

    def _status_bytes(self, field: str) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        kibibytes = status.split(f"{field}:")[1].split()[0]
        return KIB * int(kibibytes)


@contextmanager
def serving(*flags: str, address: str = "127.0.0.1:0", launcher: tuple[object, ...] = (BINARY,)) -> Iterator[Server]:
    """Runs a server for the length of the block. `launcher` is the command before `serve`."""
    command = [*map(str, launcher), "serve", "--address", address, "--log", "off", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            # The first line ends in the server's URL.
            url = process.stdout.readline().split()[-1]
            yield Server(process, urlsplit(url).netloc)
        finally:
            process.send_signal(signal.SIGINT)
