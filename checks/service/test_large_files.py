"""Large but ordinary files bake by default, and do not hold up small ones. Times are printed (`pytest -s`)."""

import json
import socket
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers.documents import rows
from helpers.large_models import TEXTURE_COLOR, face, scan, textured
from helpers.load import PROBE_INTERVAL_SECONDS, WHOLE, Job, connect, wait_for_metric
from helpers.models import Glb
from helpers.product import BTK_SAMPLE, MIB, SAMPLE, bake, framekiln, inspect, serving

SCAN_VERTICES = 2_500_000
DEFAULT_MAX_MEMORY = 2048 * MIB
MODELS: dict[str, Callable[[], Glb]] = {
    "8 JPEGs of 4096": lambda: textured(8, 4096, "JPEG"),
    "29 JPEGs of 2048": lambda: textured(29, 2048, "JPEG"),
    "2 JPEGs of 8192": lambda: textured(2, 8192, "JPEG"),
    "16 PNGs of 4096": lambda: textured(16, 4096, "PNG"),
    "a scan": lambda: scan(SCAN_VERTICES),
    "52 morph targets": lambda: face(400_000, 52),
}


@pytest.mark.parametrize("name", MODELS)
def test_it_bakes_by_default_and_the_limit_is_on_real_memory(name: str, tmp_path: Path) -> None:
    model = tmp_path / "model.glb"
    glb = MODELS[name]()
    model.write_bytes(glb.finish())
    # With a skin block, `inspect` would point out that it leaves the morphs out.
    assert inspect(model, "--skin=false")["warnings"] == []
    if "textures" in glb.json:
        colors = rows(bake(model)["vcol"])
        assert abs(colors - TEXTURE_COLOR).max() <= 2

    job = Job.of("bake", model)
    with serving() as server:
        assert job.run(server.address) == WHOLE
        used = server.peak_memory() - len(job.body)
    print(f"{name}: {used / 1e6:.0f} MB beside the file")
    # If the job counted far less than it used, the limit would be no guard.
    with pytest.raises(RuntimeError, match="--max-decoded"):
        framekiln("bake", model, "--out=-", f"--max-decoded={used // 4}")


@pytest.fixture(scope="module")
def scan_job(tmp_path_factory: pytest.TempPathFactory) -> Job:
    model = tmp_path_factory.mktemp("scan") / "scan.glb"
    model.write_bytes(scan(SCAN_VERTICES).finish())
    return Job.of("bake", model)


def time_small_requests(address: str, stop_file: Path) -> dict[str, list[float]]:
    """Runs in a process of its own, so that the other clients cannot hold it up through the interpreter lock."""
    jobs = {"btk": Job.of("btk", BTK_SAMPLE), "bake": Job.of("bake", SAMPLE)}
    times: dict[str, list[float]] = {name: [] for name in jobs}
    while not stop_file.exists():
        for name, job in jobs.items():
            start = time.monotonic()
            assert job.run(address) == WHOLE
            times[name].append(time.monotonic() - start)
        time.sleep(PROBE_INTERVAL_SECONDS)
    return times


def read_slowly(reader: socket.socket, stop_file: Path) -> None:
    bytes_per_second = 20 * MIB
    chunk_bytes = MIB // 4
    while not stop_file.exists() and reader.recv(chunk_bytes, socket.MSG_WAITALL):
        time.sleep(chunk_bytes / bytes_per_second)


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
                # At the end of its answer, it would otherwise wait until the server closes the idle connection.
                stack.callback(reader.shutdown, socket.SHUT_RDWR)
                reader.sendall(scan_job.head() + scan_job.body)
                reader.recv(1)
                clients.submit(read_slowly, reader, stop_file)
            start = time.monotonic()
            outcomes = list(clients.map(scan_job.run, [server.address] * scans))
            seconds = time.monotonic() - start
        wait_for_metric(server.address, "memory_reserved_bytes 0")
        peak = server.peak_memory()
    slowest = {name: round(max(times) * 1e3) for name, times in probing.result().items()}
    print(f"{scans} scans in {seconds:.1f} s, peak {peak // MIB} MiB; the slowest small, in ms: {json.dumps(slowest)}")
    assert outcomes == [WHOLE] * scans
    assert peak < DEFAULT_MAX_MEMORY
