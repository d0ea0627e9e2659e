"""Finds the archives, animations and models to check with. Without a corpus there is only the sample."""

from functools import cache
from pathlib import Path, PurePosixPath

from helpers.j3d.animations import Animation, kind_of, read_animation
from helpers.j3d.compression import decompress
from helpers.j3d.models import model_kind_of
from helpers.j3d.rarc import Archive
from helpers.product import CORPUS, ROOT

POND = ROOT / "samples/pond.szs"
ARCHIVES = [POND, *sorted(CORPUS.glob("j3d/archives/*"))]
LOOSE_FILES = sorted([*CORPUS.glob("j3d/loose/**/*.*"), *CORPUS.glob("btk/real/*.btk")])


@cache
def open_archive(path: Path) -> Archive:
    return Archive(path.read_bytes())


@cache
def all_animations() -> dict[str, bytes]:
    """Each distinct animation as it is stored, under a file name of its own."""
    return {name: stored for name, stored in _distinct_files().items() if kind_of(decompress(stored))}


@cache
def all_models() -> dict[str, bytes]:
    """Each distinct model as it is stored, under a file name of its own."""
    return {name: stored for name, stored in _distinct_files().items() if model_kind_of(decompress(stored))}


@cache
def original(name: str) -> Animation:
    """The reading of one of `all_animations`. Many checks share it, so none may change it."""
    return read_animation(all_animations()[name])


def names_of(kind: str) -> list[str]:
    return [name for name in all_animations() if name.endswith(f".{kind}")]


def spread(names: list[str], count: int) -> list[str]:
    """At most `count` of the names, evenly spaced, for checks that are too slow for all."""
    positions = {index * len(names) // count for index in range(count)}
    return [name for position, name in enumerate(names) if position in positions]


@cache
def _distinct_files() -> dict[str, bytes]:
    files = [(path.name, path.read_bytes()) for path in LOOSE_FILES]
    for path in ARCHIVES:
        files += open_archive(path).contents.items()
    by_content: dict[bytes, tuple[str, bytes]] = {}
    for number, (member, stored) in enumerate(files):
        plain = decompress(stored)
        kind = kind_of(plain) or model_kind_of(plain)
        if kind:
            name = f"{number:04}-{PurePosixPath(member).stem}.{kind}"
            by_content.setdefault(plain, (name, stored))
    return dict(by_content.values())
