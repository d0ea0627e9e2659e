"""J3D animations and their archives."""

import json
from pathlib import Path

from helpers.j3d.compression import decompress
from helpers.j3d.rarc_writer import build_archive
from helpers.product import BINARY, framekiln, serving
from inputs import Inputs
from timing import curl_seconds, row, seconds


def btk(inputs: Inputs) -> None:
    row("file", "direction", "ms", "peer / framekiln")
    text = inputs.scratch / "btk.json"
    out = inputs.scratch / "out"
    for file in inputs.btks:
        framekiln("btk", file, text)
        for direction, source in (("to JSON", file), ("to BTK", text)):
            own = seconds(BINARY, "btk", source, out, fresh=out)
            ratio = seconds(*inputs.btk_peer, source, out) / own if inputs.btk_peer else ""
            row(file.name, direction, own * 1e3, ratio)

    small = inputs.make_btk("small", animations=100, keys=16)
    large = inputs.make_btk("large", animations=1000, keys=16)
    for direction, suffix in (("to JSON", ".btk"), ("to BTK", ".json")):
        small_seconds = seconds(BINARY, "btk", small.with_suffix(suffix), "-")
        large_seconds = seconds(BINARY, "btk", large.with_suffix(suffix), "-")
        row("ten times the keys", direction, f"{large_seconds / small_seconds:.1f} times as long", "")


def make_bcks(folder: Path, count: int) -> Path:
    """Returns a folder of different BCKs, each of 30 joints with four tracks of 12 keys."""
    texts = folder / "json"
    texts.mkdir(parents=True)
    for index in range(count):
        joints = []
        for joint in range(30):
            # The primes scatter the values, so that tracks do not share them.
            track = [[5 * key, (index * 7919 + joint * 101 + key * 31) % 179, 0, 0] for key in range(12)]
            joints.append(dict.fromkeys(["rotation_x", "rotation_y", "rotation_z", "translation_y"], track))
        (texts / f"{index}.bck.json").write_text(json.dumps({"type": "bck", "duration": 55, "joints": joints}))
    framekiln("btk", texts, "--out", folder / "bck")
    return folder / "bck"


def batches(inputs: Inputs) -> None:
    """In ms."""
    row("BCKs", "to JSON", "back", "unpack", "pack")
    texts = inputs.scratch / "texts"
    out = inputs.scratch / "batch"
    archive = inputs.scratch / "batch.arc"
    packed = inputs.scratch / "packed.arc"
    for count in (200, 2000):
        bcks = make_bcks(inputs.scratch / f"{count} BCKs", count)
        archive.write_bytes(build_archive({"bck": {file.name: file.read_bytes() for file in bcks.iterdir()}}))
        to_json = seconds(BINARY, "btk", bcks, "--out", texts, fresh=texts)
        back = seconds(BINARY, "btk", texts, "--out", out, fresh=out)
        unpacking = seconds(BINARY, "unpack", archive, "--out", texts, fresh=texts)
        packing = seconds(BINARY, "pack", archive, texts, "--out", packed, fresh=packed)
        row(count, to_json * 1e3, back * 1e3, unpacking * 1e3, packing * 1e3)


def archives(inputs: Inputs) -> None:
    """Adding a file makes `pack` compress the whole archive again."""
    row("archive", "MB unpacked", "unpack, ms", "by curl", "pack, ms", "by curl", "pack, MB/s")
    added = inputs.btks[0]
    folder = inputs.scratch / "unpacked"
    packed = inputs.scratch / "packed.szs"
    with serving() as server:
        for archive in inputs.archives:
            megabytes = len(decompress(archive.read_bytes())) / 1e6
            unpacking = seconds(BINARY, "unpack", archive, "--out", folder, fresh=folder)
            unpacking_by_curl = curl_seconds(server.url("/unpack"), f"file=@{archive}")
            packing = seconds(BINARY, "pack", archive, added, "--add", "--out", packed, fresh=packed)
            packing_by_curl = curl_seconds(server.url("/pack"), f"file=@{archive}", f"file=@{added}", "add=true")
            times = [unpacking, unpacking_by_curl, packing, packing_by_curl]
            row(archive.name, megabytes, *(time * 1e3 for time in times), megabytes / packing)
