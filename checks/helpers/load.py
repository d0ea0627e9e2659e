"""Clients that keep a service busy, and check every answer."""

import http.client
import random
import socket
import threading
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from helpers.product import KIB, framekiln

# The outcomes of a job that are not failures: the expected bytes, and a 503 that says when to try again.
WHOLE = "whole"
BUSY = "busy"

TIMEOUT_SECONDS = 60
READ_BYTES = 256 * KIB
PROBE_INTERVAL_SECONDS = 0.02
POLL_INTERVAL_SECONDS = 0.002


def request_head(path: str, body: bytes) -> bytes:
    """What goes before the body of a POST, for a client that uses a bare socket."""
    return f"POST {path} HTTP/1.1\r\nHost: test\r\nContent-Length: {len(body)}\r\n\r\n".encode()


@dataclass
class Job:
    """A request, and the CRC-32 of the right answer."""

    path: str
    body: bytes
    checksum: int

    @staticmethod
    def of(route: str, file: Path, **options: object) -> "Job":
        """What the command line writes is what the service must send."""
        flags = [f"--{name}={value}" for name, value in options.items()]
        expected = framekiln(route, file, "--out", "-", *flags)
        query = "&".join(f"{name}={value}" for name, value in options.items())
        return Job(f"/{route}?{query}", file.read_bytes(), zlib.crc32(expected))

    def head(self) -> bytes:
        return request_head(self.path, self.body)

    def run(self, address: str) -> str:
        """Returns `WHOLE`, `BUSY`, or what went wrong."""
        connection = http.client.HTTPConnection(address, timeout=2 * TIMEOUT_SECONDS)
        try:
            connection.request("POST", self.path, self.body)
            response = connection.getresponse()
            checksum = 0
            while chunk := response.read(READ_BYTES):
                checksum = zlib.crc32(chunk, checksum)
            if response.status == 503 and response.getheader("Retry-After"):
                return BUSY
            if response.status == 200 and checksum == self.checksum:
                return WHOLE
            return f"wrong {response.status}"
        except (OSError, http.client.HTTPException) as error:
            return repr(error)
        finally:
            connection.close()


@contextmanager
def under_load(address: str, jobs: list[Job], clients: int) -> Iterator[Counter[str]]:
    """Yields the count of each outcome, which is complete once the block has ended."""
    outcomes: Counter[str] = Counter()
    done = threading.Event()
    lock = threading.Lock()

    def client(seed: int) -> None:
        generator = random.Random(seed)
        while not done.is_set():
            outcome = generator.choice(jobs).run(address)
            with lock:
                outcomes[outcome] += 1

    threads = [threading.Thread(target=client, args=(seed,)) for seed in range(clients)]
    for thread in threads:
        thread.start()
    try:
        yield outcomes
    finally:
        done.set()
        for thread in threads:
            thread.join()


def connect(address: str) -> socket.socket:
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=TIMEOUT_SECONDS)


def get(address: str, path: str) -> str:
    connection = http.client.HTTPConnection(address, timeout=TIMEOUT_SECONDS)
    connection.request("GET", path)
    return connection.getresponse().read().decode()


def health_times(address: str, seconds: float) -> list[float]:
    """The seconds that each probe of `/healthz` took, sorted.

    Run it in a process of its own, or it also times waiting for the other clients to release the interpreter lock.
    """
    times = []
    end = time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        assert get(address, "/healthz") == "ok\n"
        times.append(time.monotonic() - start)
        time.sleep(PROBE_INTERVAL_SECONDS)
    return sorted(times)


def wait_for_metric(address: str, line: str) -> float:
    """Waits until `/metrics` has the line, and returns the seconds that took. It fails if that never happens."""
    start = time.monotonic()
    while f"\nframekiln_{line}\n" not in get(address, "/metrics"):
        assert time.monotonic() - start < TIMEOUT_SECONDS, f"never saw {line}"
        time.sleep(POLL_INTERVAL_SECONDS)
    return time.monotonic() - start
