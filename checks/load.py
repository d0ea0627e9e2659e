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

from product import framekiln


@dataclass
class Job:
    path: str
    body: bytes
    checksum: int

    @staticmethod
    def of(route: str, file: Path, **options: object) -> "Job":
        """What the command line writes is what the service must send."""
        expected = framekiln(route, file, "--out", "-", *(f"--{name}={value}" for name, value in options.items()))
        query = "&".join(f"{name}={value}" for name, value in options.items())
        return Job(f"/{route}?{query}", file.read_bytes(), zlib.crc32(expected))

    def head(self) -> bytes:
        return f"POST {self.path} HTTP/1.1\r\nHost: test\r\nContent-Length: {len(self.body)}\r\n\r\n".encode()

    def run(self, address: str) -> str:
        """`whole`, `busy`, or what went wrong."""
        connection = http.client.HTTPConnection(address, timeout=120)
        try:
            connection.request("POST", self.path, self.body)
            response, checksum = connection.getresponse(), 0
            while chunk := response.read(1 << 18):
                checksum = zlib.crc32(chunk, checksum)
            if response.status == 503 and response.getheader("Retry-After"):
                return "busy"
            return "whole" if (response.status, checksum) == (200, self.checksum) else f"wrong {response.status}"
        except (OSError, http.client.HTTPException) as error:
            return repr(error)
        finally:
            connection.close()


@contextmanager
def under_load(address: str, jobs: list[Job], clients: int) -> Iterator[Counter[str]]:
    """Yields the count of each outcome, which is complete once the block has ended."""
    outcomes: Counter[str] = Counter()
    done, lock = threading.Event(), threading.Lock()

    def client(seed: int) -> None:
        dice = random.Random(seed)
        while not done.is_set():
            outcome = dice.choice(jobs).run(address)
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
    return socket.create_connection((host, int(port)), timeout=60)


def get(address: str, path: str) -> str:
    connection = http.client.HTTPConnection(address, timeout=60)
    connection.request("GET", path)
    return connection.getresponse().read().decode()


def health_times(address: str, seconds: float) -> list[float]:
    """Sorted. Run it in a process of its own, or it times the other clients' hold on the interpreter."""
    times, end = [], time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        assert get(address, "/healthz") == "ok\n"
        times.append(time.monotonic() - start)
        time.sleep(0.02)
    return sorted(times)


def wait_for_metric(address: str, line: str) -> float:
    """The seconds until `/metrics` has the line."""
    start = time.monotonic()
    while f"\nframekiln_{line}\n" not in get(address, "/metrics"):
        assert time.monotonic() - start < 60, f"never saw {line}"
        time.sleep(0.002)
    return time.monotonic() - start
