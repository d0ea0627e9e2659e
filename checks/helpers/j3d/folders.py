"""Moves files between memory and folders or zips. Keys are relative paths, with forward slashes."""

import io
import zipfile
from pathlib import Path

from helpers.product import framekiln


def write_folder(folder: Path, files: dict[str, bytes]) -> Path:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder


def read_folder(folder: Path) -> dict[str, bytes]:
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_zip(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return buffer.getvalue()


def read_zip(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def convert_all(scratch: Path, files: dict[str, bytes], *flags: object) -> dict[str, bytes]:
    """What `framekiln btk` makes of the files. One process does them all, which saves much time."""
    inputs = write_folder(scratch / "in", files)
    framekiln("btk", inputs, "-o", scratch / "out", *flags)
    return read_folder(scratch / "out")
