"""The service under load, on loopback. Times are printed (`pytest -s`), and never asserted."""

import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

import pytest
from helpers.load import BUSY, WHOLE, Job, connect, health_times, request_head, under_load, wait_for_metric
from helpers.models import worm
from helpers.product import BTK_SAMPLE, KNIGHT, MIB, ROOT, SAMPLE, serving

SECONDS = float(os.environ.get("LOAD_SECONDS", 6))
# 64 clients fit the queues, and the queues keep moving, so hardly any request has a reason to be turned away.
MOST_BUSY_SHARE = 0.01
# After so long, an idle service has given its free memory back to the system.
SETTLING_SECONDS = 3


def light_jobs() -> list[Job]:
    return [Job.of("bake", SAMPLE), Job.of("bake", SAMPLE, format="raw"), Job.of("btk", BTK_SAMPLE)]


def heavy_job() -> Job:
    return Job.of("bake", KNIGHT) if KNIGHT.exists() else Job.of("bake", SAMPLE, fps=1000)


@pytest.mark.parametrize("mib", [2048, 256])
def test_64_clients_get_whole_answers_within_the_memory_setting(mib: int) -> None:
    clients = 64
    jobs = [*light_jobs(), heavy_job()]
    with serving(f"--max-memory={mib}MiB") as server, ProcessPoolExecutor(1) as prober:
        idle = server.memory()
        probing = prober.submit(health_times, server.address, SECONDS)
        with under_load(server.address, jobs, clients) as outcomes:
            times = probing.result()
        wait_for_metric(server.address, "memory_reserved_bytes 0")
        time.sleep(SETTLING_SECONDS)
        peak = server.peak_memory()
        after = server.memory()

    p99 = times[len(times) * 99 // 100]
    print(f"{dict(outcomes)}; MiB of {mib}: idle {idle // MIB}, peak {peak // MIB}, after {after // MIB}; ", end="")
    print(f"/healthz p99 {p99 * 1e3:.1f} ms")
    assert set(outcomes) <= {WHOLE, BUSY}
    assert outcomes[WHOLE] >= clients
    assert outcomes[BUSY] <= MOST_BUSY_SHARE * outcomes.total()
    assert peak < mib * MIB
    assert after - idle < 64e6


def test_clients_that_never_read_or_barely_write_hold_nobody_up() -> None:
    clients_of_each_kind = 50
    heavy = heavy_job()
    light = Job.of("bake", SAMPLE)
    with serving() as server, ExitStack() as sockets:
        never_reading = [sockets.enter_context(connect(server.address)) for _ in range(clients_of_each_kind)]
        barely_writing = [sockets.enter_context(connect(server.address)) for _ in range(clients_of_each_kind)]
        for reader, writer in zip(never_reading, barely_writing, strict=True):
            reader.sendall(heavy.head() + heavy.body)
            writer.sendall(heavy.head())

        times = []
        for second in range(4):
            for writer in barely_writing:
                writer.sendall(heavy.body[second : second + 1])
            start = time.monotonic()
            assert light.run(server.address) == WHOLE
            times.append(time.monotonic() - start)
            time.sleep(1)
        wait_for_metric(server.address, f"jobs_running {clients_of_each_kind}")
        print(f"an ordinary bake beside them, ms: {[round(seconds * 1e3) for seconds in times]}")


@pytest.mark.parametrize(("stage", "clip_seconds"), [("prepares", 1e5), ("writes", 99)])
def test_a_client_that_leaves_stops_its_job(stage: str, clip_seconds: float) -> None:
    body = worm(vertices=64, clips=1, seconds=clip_seconds).finish()
    with serving("--max-output=100TB", "--max-work=1e14") as server:
        with connect(server.address) as client:
            client.sendall(request_head("/bake?fps=1000", body) + body)
            wait_for_metric(server.address, "jobs_running 1")
            if stage == "writes":
                assert client.recv(1)
        seconds = wait_for_metric(server.address, "jobs_running 0")
    print(f"while it {stage}: {seconds * 1e3:.0f} ms")


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def test_replicas_behind_haproxy_restart_in_turn_with_no_failed_request() -> None:
    jobs = [*light_jobs(), Job.of("bake", SAMPLE, fps=200)]
    restarts = max(2, int(SECONDS / 3))
    with ExitStack() as running:
        replicas = [running.enter_context(serving("--drain-delay=1s")) for _ in range(2)]
        front = free_address()
        addresses = {"FRONT": front, "FIRST": replicas[0].address, "SECOND": replicas[1].address}
        haproxy = subprocess.Popen(["haproxy", "-f", ROOT / "deploy/haproxy.cfg"], env=os.environ | addresses)
        running.enter_context(haproxy)
        running.callback(haproxy.terminate)
        time.sleep(1)

        with under_load(front, jobs, clients=8) as outcomes:
            for turn in range(restarts):
                index = turn % len(replicas)
                old = replicas[index]
                old.process.send_signal(signal.SIGTERM)
                assert old.process.wait(60) == 0
                replicas[index] = running.enter_context(serving("--drain-delay=1s", address=old.address))
                # HAProxy must see the new replica before the other one stops.
                time.sleep(1.5)
    print(f"{restarts} restarts: {dict(outcomes)}")
    assert set(outcomes) == {WHOLE}
