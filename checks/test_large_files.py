"""Large but ordinary files bake by default, and do not hold up small ones. Times are printed (`pytest -s`)."""

import json
import socket
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from large_models import TEXTURE_COLOR, face, scan, textured
from load import Job, connect, wait_for_metric
from models import Glb
from product import BINARY, ROOT, SAMPLE, bake, inspect, serving

MIB = 1 << 20
MODELS: dict[str, Callable[[], Glb]] = {
    "8 JPEGs of 4096": lambda: textured(8, 4096, "JPEG"),
    "29 JPEGs of 2048": lambda: textured(29, 2048, "JPEG"),
    "2 JPEGs of 8192": lambda: textured(2, 8192, "JPEG"),
    "16 PNGs of 4096": lambda: textured(16, 4096, "PNG"),
    "a scan": lambda: scan(2_500_000),
    "52 morph targets": lambda: face(400_000, 52),
}


@pytest.mark.parametrize("name", MODELS)
def test_it_bakes_by_default_and_the_limit_is_on_real_memory(name: str, tmp_path: Path) -> None:
    model = tmp_path / "model.glb"
    model.write_bytes(MODELS[name]().finish())
    assert inspect(model)["warnings"] == []
    if "G" in name:
        colors = np.array(list(bake(model)["vcol"].values())).T
        assert np.abs(colors - TEXTURE_COLOR).max() <= 2

    job = Job.of("bake", model)
    with serving() as server:
        assert job.run(server.address) == "whole"
        used = server.memory("VmHWM") - len(job.body)
    print(f"{name}: {used / 1e6:.0f} MB beside the file")
    # If the job counted far less than it used, the limit would be no guard.
    too_little = [str(BINARY), "bake", str(model), "--out=-", f"--max-decoded={used // 4}"]
    assert b"--max-decoded" in subprocess.run(too_little, capture_output=True).stderr


@pytest.fixture(scope="module")
def scan_job(tmp_path_factory: pytest.TempPathFactory) -> Job:
    model = tmp_path_factory.mktemp("scan") / "scan.glb"
    model.write_bytes(scan(2_500_000).finish())
    return Job.of("bake", model)


def time_small_requests(address: str, stop_file: Path) -> dict[str, list[float]]:
    """Runs in a process of its own, or it would time the other clients' hold on the interpreter."""
    jobs = {"btk": Job.of("btk", ROOT / "samples/lava.btk.json"), "bake": Job.of("bake", SAMPLE)}
    times: dict[str, list[float]] = {name: [] for name in jobs}
    while not stop_file.exists():
        for name, job in jobs.items():
            start = time.monotonic()
            assert job.run(address) == "whole"
            times[name].append(time.monotonic() - start)
        time.sleep(0.02)
    return times


def read_slowly(reader: socket.socket, stop_file: Path) -> None:
    """At about 20 MB a second."""
    while not stop_file.exists() and reader.recv(MIB // 4, socket.MSG_WAITALL):
        time.sleep(0.0125)


@pytest.mark.parametrize(("scans", "slow_readers"), [(12, 0), (2, 1)])
def test_small_requests_get_by_while_scans_are_baked(
    scans: int, slow_readers: int, scan_job: Job, tmp_path: Path
) -> None:
    stop_file = tmp_path / "stop"
    with serving() as server:
        with ProcessPoolExecutor(1) as prober, ThreadPoolExecutor(scans + 1) as clients, ExitStack() as stack:
            probing = prober.submit(time_small_requests, server.address, stop_file)
            readers = [stack.enter_context(connect(server.address)) for _ in range(slow_readers)]
            stack.callback(stop_file.touch)
            for reader in readers:
                reader.sendall(scan_job.head() + scan_job.body)
                reader.recv(1)
                clients.submit(read_slowly, reader, stop_file)
            start = time.monotonic()
            outcomes = list(clients.map(scan_job.run, [server.address] * scans))
            seconds = time.monotonic() - start
        wait_for_metric(server.address, "memory_reserved_bytes 0")
        peak = server.memory("VmHWM")
    slowest = {name: round(max(times) * 1e3) for name, times in probing.result().items()}
    print(f"{scans} scans in {seconds:.1f} s, peak {peak // MIB} MiB; the slowest small, in ms: {json.dumps(slowest)}")
    assert outcomes == ["whole"] * scans and peak < 2048 * MIB
