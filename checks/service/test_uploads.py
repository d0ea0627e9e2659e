"""An upload cannot make the service use much memory, or read anything but the upload."""

import io
import json
import socket
import struct
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import pytest
import requests
from helpers.models import Glb, worm, zeros
from helpers.product import BINARY, MIB, serving

VERTICES = 8
HUGE_COUNT = 80_000_000


def small_model() -> Glb:
    return worm(vertices=VERTICES, joints=0, clips=0)


def add_texture(glb: Glb, image: dict[str, object]) -> None:
    glb.primitives[0]["material"] = glb.textured_material(image)
    glb.primitives[0]["attributes"]["TEXCOORD_0"] = glb.add("accessors", zeros(VERTICES, "VEC2"))


def huge_instance_count() -> bytes:
    glb = small_model()
    instancing = {"attributes": {"SCALE": glb.add("accessors", zeros(HUGE_COUNT))}}
    glb.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instancing}
    return glb.finish()


def huge_accessor() -> bytes:
    glb = small_model()
    glb.json["accessors"][0] = zeros(HUGE_COUNT)
    return glb.finish()


def huge_image() -> bytes:
    """A PNG of 60,000 × 60,000 pixels, which ends after the first byte of its data."""
    side = 60_000
    bit_depth = 8
    truecolor = 2
    fields = struct.pack(">IIBB3x", side, side, bit_depth, truecolor)
    header_chunk = struct.pack(">I", len(fields)) + b"IHDR" + fields + struct.pack(">I", zlib.crc32(b"IHDR" + fields))
    png = b"\x89PNG\r\n\x1a\n" + header_chunk + b"\0\0\0\x01IDAT\0"

    glb = small_model()
    add_texture(glb, {"bufferView": glb.view(png)})
    return glb.finish()


def huge_draco_mesh() -> bytes:
    """A mesh of 2^28 faces and as many points, under accessors that state few."""
    sequential_mesh_header = b"DRACO\x02\x02\x01\0\0\0"
    varint_count = b"\x80\x80\x80\x80\x01"
    glb = small_model()
    view = glb.view(sequential_mesh_header + varint_count + varint_count + bytes(64))
    extension = {"bufferView": view, "attributes": {"POSITION": 0}}
    glb.primitives[0]["extensions"] = {"KHR_draco_mesh_compression": extension}
    return glb.finish()


def huge_duration() -> bytes:
    return worm(vertices=VERTICES, joints=0, clips=1, seconds=1e7).finish()


def huge_zip_entry() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("model.glb", b"glTF" + bytes(MIB))
        writer.filelist[0].file_size = 4_000_000_000
    return archive.getvalue()


def btk_with_shared_keys() -> bytes:
    """Each of 2,000 animations has nine tracks of the same 16,000 keys."""
    animations = 2000
    keys = 16_000
    key_bytes = 16
    block_header_bytes = 0x60

    track = struct.pack(">3H", keys, 0, 1)  # key count, first value, tangent type
    tracks = track * 9 * animations
    after_tracks = block_header_bytes + len(tracks)

    file_header = struct.pack(">8sII16x", b"J3D1btk1", 0, 1)  # magic, size, block count
    block_header = struct.pack(">4sIBBH", b"TTK1", 0, 2, 1, 60)  # magic, size, loop mode, angle scale, duration
    block_header += struct.pack(">4H", 3 * animations, 0, 0, 0)  # the counts of tracks and of the three pools
    block_header += struct.pack(">3I", block_header_bytes, after_tracks, 0)  # the offsets of tracks, remaps and names
    block_header += struct.pack(">I", after_tracks) * 5  # those of slots, centres and the three pools
    return file_header + block_header.ljust(block_header_bytes, b"\0") + tracks + bytes(keys * key_bytes)


@pytest.mark.parametrize(
    ("route", "make_upload"),
    [
        ("/bake", huge_instance_count),
        ("/bake", huge_accessor),
        ("/bake", huge_image),
        ("/bake", huge_draco_mesh),
        ("/bake", huge_duration),
        ("/bake", huge_zip_entry),
        ("/btk", btk_with_shared_keys),
    ],
)
def test_a_small_upload_that_claims_a_huge_size_is_refused(route: str, make_upload: Callable[[], bytes]) -> None:
    with serving("--threads=2", launcher=("prlimit", f"--data={512 * MIB}", BINARY)) as server:
        answer = requests.post(server.url(route), data=make_upload())
        peak = server.peak_memory()
    print(f"{make_upload.__name__}: {answer.elapsed.total_seconds() * 1e3:.0f} ms, peak {peak // MIB} MiB")
    assert answer.status_code == 422
    assert answer.json()["code"] in ("limit_exceeded", "broken_file")
    assert peak < 64 * MIB


def test_a_uri_reads_neither_the_disk_nor_the_network(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    model = small_model()
    working_folder = tmp_path / "inside"
    working_folder.mkdir()
    outside = tmp_path / "marker.bin"
    for copy in (outside, working_folder / "marker.bin"):
        copy.write_bytes(model.binary)
    monkeypatch.chdir(working_folder)

    with socket.create_server(("127.0.0.1", 0)) as listener, serving() as server:
        listener_url = f"http://127.0.0.1:{listener.getsockname()[1]}/marker.bin"
        for uri in ("marker.bin", "../marker.bin", str(outside), outside.as_uri(), listener_url):
            as_buffer = json.dumps(model.json | {"buffers": [{"uri": uri, "byteLength": len(model.binary)}]})
            problem = requests.post(server.url("/bake"), files={"file": ("a.gltf", as_buffer)}).json()
            assert "is missing" in problem["detail"]

            as_image = small_model()
            add_texture(as_image, {"uri": uri})
            document = requests.post(server.url("/bake"), data=as_image.finish()).json()
            assert "is missing" in document["warnings"][0]["message"]

        # Nobody has connected.
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
