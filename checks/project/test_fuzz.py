"""Each fuzz target runs for a few seconds, from seeds that are made of the samples."""

import base64
import json
import os
import struct
import subprocess
from pathlib import Path

import pytest
from helpers.j3d.animations import kind_of
from helpers.j3d.compression import YAY0, YAZ0, compress
from helpers.j3d.folders import read_folder, write_folder
from helpers.j3d.inputs import POND, open_archive
from helpers.models import worm
from helpers.product import BTK_SAMPLE, ROOT, framekiln

FUZZ = ROOT / "fuzz"
TARGETS = sorted(path.stem for path in (FUZZ / "targets").glob("*.rs"))
SECONDS = 3
# The flags with which `cargo fuzz` lets libFuzzer see the coverage. They need no nightly compiler.
COVERAGE_FLAGS = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
]


@pytest.fixture(scope="module")
def programs() -> Path:
    """The folder of the built targets. With `--target`, the flags do not reach the build scripts."""
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    build = ["cargo", "build", "--quiet", "--locked", "--target", host, "--target-dir", "target"]
    subprocess.run(build, cwd=FUZZ, env=os.environ | {"RUSTFLAGS": " ".join(COVERAGE_FLAGS)}, check=True)
    return FUZZ / "target" / host / "debug"


def as_gltf(glb: bytes) -> bytes:
    """The same model as JSON, with its buffer in a data URI."""
    (json_length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + json_length])
    binary = glb[28 + json_length :]
    document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    return json.dumps(document).encode()


@pytest.fixture(scope="module")
def seeds(tmp_path_factory: pytest.TempPathFactory) -> dict[str, list[bytes]]:
    """Sound inputs for each target."""
    pond = open_archive(POND)
    unpacked = tmp_path_factory.mktemp("pond")
    framekiln("unpack", POND, "-o", unpacked)
    btk = framekiln("btk", BTK_SAMPLE, "-")
    model = worm(vertices=64, joints=2, clips=1, seconds=0.1).finish()
    compressed_models = [path.read_bytes() for path in (ROOT / "tests/fixtures/compressed").glob("*.glb")]
    magic_length = len(YAZ0)
    return {
        "animation": [content for content in pond.contents.values() if kind_of(content)],
        "animation_json": list(read_folder(unpacked).values()),
        "archive": [pond.plain, pond.stored],
        "btk": [btk],
        "btk_json": [BTK_SAMPLE.read_bytes()],
        "compression": [compress(btk, packing)[magic_length:] for packing in (YAZ0, YAY0)],
        "glb": [model, *compressed_models],
        "j3d_model": [content for path, content in pond.contents.items() if path.endswith(".bmd")],
        "model": [as_gltf(model)],
        "options": [b"fps=1&clip=Walk&format=raw", b"fps=1&format=vat&weld=true&axes=x,-z,y"],
    }


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_nothing(target: str, programs: Path, seeds: dict[str, list[bytes]], tmp_path: Path) -> None:
    assert seeds[target]
    corpus = write_folder(tmp_path / "corpus", {str(index): seed for index, seed in enumerate(seeds[target])})
    flags = ["-seed=1", f"-max_total_time={SECONDS}", "-timeout=60", "-rss_limit_mb=1024"]
    done = subprocess.run([programs / target, *flags, corpus], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "cov: " in done.stderr, "the target was built without coverage"
