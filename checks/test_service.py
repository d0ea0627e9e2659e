"""The service under load and abuse, on loopback. Times are printed (`pytest -s`), and never asserted."""

import io
import json
import os
import signal
import socket
import struct
import subprocess
import time
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests
from load import Job, connect, health_times, under_load, wait_for_metric
from models import Glb, worm
from product import BINARY, CORPUS, ROOT, SAMPLE, serving

SECONDS = float(os.environ.get("LOAD_SECONDS", 6))
KNIGHT = CORPUS / "gltf/KayKit-Knight/Knight.glb"
MIB = 1 << 20
# 64 clients fit the queues, and the queues keep moving, so hardly any request has a reason to be turned away.
MOST_BUSY = 0.01


def light_jobs() -> list[Job]:
    return [Job.of("bake", SAMPLE), Job.of("bake", SAMPLE, format="raw"), Job.of("btk", ROOT / "samples/lava.btk.json")]


def heavy_job() -> Job:
    return Job.of("bake", KNIGHT) if KNIGHT.exists() else Job.of("bake", SAMPLE, fps=1000)


@pytest.mark.parametrize("mib", [2048, 256])
def test_64_clients_get_whole_answers_within_the_memory_setting(mib: int) -> None:
    jobs = [*light_jobs(), heavy_job()]
    with serving(f"--max-memory={mib}MiB") as server, ProcessPoolExecutor(1) as prober:
        idle, probing = server.memory(), prober.submit(health_times, server.address, SECONDS)
        with under_load(server.address, jobs, 64) as outcomes:
            times = probing.result()
        wait_for_metric(server.address, "memory_reserved_bytes 0")
        time.sleep(3)
        peak, after = server.memory("VmHWM"), server.memory()
    print(f"{dict(outcomes)}; MiB of {mib}: idle {idle // MIB}, peak {peak // MIB}, after {after // MIB}; ", end="")
    print(f"/healthz p99 {times[len(times) * 99 // 100] * 1e3:.1f} ms")
    assert set(outcomes) <= {"whole", "busy"} and outcomes["whole"] >= 64
    assert outcomes["busy"] <= MOST_BUSY * outcomes.total()
    assert peak < mib * MIB and after - idle < 64e6


def test_clients_that_never_read_or_barely_write_hold_nobody_up() -> None:
    heavy, light = heavy_job(), light_jobs()[0]
    with serving() as server, ExitStack() as sockets:
        readers, writers = ([sockets.enter_context(connect(server.address)) for _ in range(50)] for _ in range(2))
        for reader, writer in zip(readers, writers, strict=True):
            reader.sendall(heavy.head() + heavy.body)
            writer.sendall(heavy.head())
        times = []
        for second in range(4):
            for writer in writers:
                writer.sendall(heavy.body[second : second + 1])
            start = time.monotonic()
            assert light.run(server.address) == "whole"
            times.append(time.monotonic() - start)
            time.sleep(1)
        wait_for_metric(server.address, "jobs_running 50")
        print(f"an ordinary bake beside them, ms: {[round(seconds * 1e3) for seconds in times]}")


@pytest.mark.parametrize("stage", ["prepares", "writes"])
def test_a_client_that_leaves_stops_its_job(stage: str) -> None:
    job = Job("/bake?fps=1000", worm(vertices=64, clips=1, seconds=1e5 if stage == "prepares" else 99).finish(), 0)
    with serving("--max-output=100TB", "--max-work=1e14") as server:
        with connect(server.address) as client:
            client.sendall(job.head() + job.body)
            wait_for_metric(server.address, "jobs_running 1")
            if stage == "writes":
                client.recv(1)
        print(f"while it {stage}: {wait_for_metric(server.address, 'jobs_running 0') * 1e3:.0f} ms")


def small_model() -> Glb:
    return worm(vertices=8, joints=0, clips=0)


def textured(image: dict[str, object], glb: Glb) -> Glb:
    glb.json |= {"images": [image], "textures": [{"source": 0}]}
    glb.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    primitive = glb.json["meshes"][0]["primitives"][0]
    primitive["attributes"]["TEXCOORD_0"] = glb.add("accessors", {"count": 8, "type": "VEC2", "componentType": 5126})
    primitive["material"] = 0
    return glb


def huge_claims() -> dict[str, tuple[str, bytes]]:
    instances, accessor, image, draco = (small_model() for _ in range(4))
    zeros = {"count": 80_000_000, "type": "VEC3", "componentType": 5126}
    scales = {"attributes": {"SCALE": instances.add("accessors", zeros)}}
    instances.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": scales}
    accessor.json["accessors"][0] = zeros

    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\x01IDAT\0"
    textured({"bufferView": image.view(png)}, image)
    # A sequential mesh of 2^28 faces and points, under accessors that promise few.
    stream = draco.view(b"DRACO\x02\x02\x01\0\0\0" + b"\x80\x80\x80\x80\x01" * 2 + bytes(64))
    compressed = {"bufferView": stream, "attributes": {"POSITION": 0}}
    draco.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": compressed}

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("model.glb", b"glTF" + bytes(MIB))
        writer.filelist[0].file_size = 4_000_000_000
    # Each of 2,000 animations has nine tracks of the same 16,000 keys.
    table, rest = struct.pack(">3H", 16_000, 0, 1) * 18_000, 0x60 + 108_000
    block = struct.pack(">4sIBBH4H8I", b"TTK1", 0, 2, 1, 60, 6000, 0, 0, 0, 0x60, rest, 0, *[rest] * 5).ljust(
        0x60, b"\0"
    )
    shared_keys = struct.pack(">8sII16x", b"J3D1btk1", 0, 1) + block + table + bytes(256_000)

    frames = worm(vertices=8, joints=0, clips=1, seconds=1e7)
    models = {"instances": instances, "accessor": accessor, "image": image, "draco": draco, "frames": frames}
    claims = {name: ("/bake", model.finish()) for name, model in models.items()}
    return claims | {"zip": ("/bake", archive.getvalue()), "shared keys": ("/btk", shared_keys)}


@pytest.mark.parametrize("name", huge_claims())
def test_a_small_upload_that_claims_a_huge_size_is_refused(name: str) -> None:
    path, body = huge_claims()[name]
    with serving("--threads=2", launcher=("prlimit", f"--data={512 * MIB}", BINARY)) as server:
        answer = requests.post(server.url(path), data=body)
        print(f"{name}: {answer.elapsed.total_seconds() * 1e3:.0f} ms, peak {server.memory('VmHWM') // MIB} MiB")
        assert answer.status_code == 422 and answer.json()["code"] in ("limit_exceeded", "broken_file")
        assert server.memory("VmHWM") < 64 * MIB


def test_a_uri_reads_neither_the_disk_nor_the_network(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    model = small_model()
    marker = tmp_path / "marker.bin"
    (tmp_path / "inside").mkdir()
    for copy in (marker, tmp_path / "inside/marker.bin"):
        copy.write_bytes(model.binary)
    monkeypatch.chdir(tmp_path / "inside")
    with socket.create_server(("127.0.0.1", 0)) as listener, serving() as server:
        own_url = f"http://127.0.0.1:{listener.getsockname()[1]}/marker.bin"
        for uri in ("marker.bin", "../marker.bin", str(marker), marker.as_uri(), own_url):
            gltf = json.dumps(model.json | {"buffers": [{"uri": uri, "byteLength": len(model.binary)}]})
            assert "is missing" in requests.post(server.url("/bake"), files={"file": ("a.gltf", gltf)}).json()["detail"]
            answer = requests.post(server.url("/bake"), data=textured({"uri": uri}, small_model()).finish())
            assert "is missing" in answer.json()["warnings"][0]["message"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_replicas_behind_haproxy_restart_in_turn_with_no_failed_request() -> None:
    jobs = [*light_jobs(), Job.of("bake", SAMPLE, fps=200)]
    with ExitStack() as running:
        replicas = [running.enter_context(serving("--drain-delay=1s")) for _ in range(2)]
        with socket.create_server(("127.0.0.1", 0)) as free:
            front = f"127.0.0.1:{free.getsockname()[1]}"
        addresses = {"FRONT": front, "FIRST": replicas[0].address, "SECOND": replicas[1].address}
        proxy = running.enter_context(
            subprocess.Popen(["haproxy", "-f", ROOT / "deploy/haproxy.cfg"], env=os.environ | addresses)
        )
        running.callback(proxy.terminate)
        time.sleep(1)
        with under_load(front, jobs, 8) as outcomes:
            for turn in range(max(2, int(SECONDS / 3))):
                old = replicas[turn % 2]
                old.process.send_signal(signal.SIGTERM)
                assert old.process.wait(60) == 0
                replicas[turn % 2] = running.enter_context(serving("--drain-delay=1s", address=old.address))
                time.sleep(1.5)
    print(f"{turn + 1} restarts: {dict(outcomes)}")
    assert set(outcomes) == {"whole"}
