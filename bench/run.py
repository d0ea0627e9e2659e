"""Times whole processes and requests, on files that it makes and on any that are given.

PYTHONPATH=checks python bench/run.py [--only SECTION...] [--btk-peer COMMAND] [--link NAME=URL...] [FILE...]
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from animations import archives, batches, btk
from bakes import jobs, options, scaling, simplifying
from clients import gzip, requests_a_second
from helpers.product import BTK_SAMPLE, ROOT, framekiln
from inputs import Inputs

SECTIONS = [gzip, options, jobs, simplifying, scaling, btk, batches, archives, requests_a_second]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="GLBs, BTKs and SZS archives of your own")
    parser.add_argument("--only", action="append", choices=[section.__name__ for section in SECTIONS])
    parser.add_argument("--btk-peer", default="", help="another converter, which takes an input and an output")
    parser.add_argument("--link", action="append", default=[], help="the /bake of a server across another link")
    return parser.parse_args()


def gather_inputs(arguments: argparse.Namespace, scratch: Path) -> Inputs:
    def given(suffix: str) -> list[Path]:
        return [file for file in arguments.files if file.suffix == suffix]

    lava = scratch / "lava.btk"
    framekiln("btk", BTK_SAMPLE, lava)
    inputs = Inputs(
        scratch,
        models=given(".glb"),
        btks=[*given(".btk"), lava],
        archives=[*given(".szs"), ROOT / "samples/pond.szs"],
        btk_peer=shlex.split(arguments.btk_peer),
        links=dict(link.split("=", 1) for link in arguments.link),
    )
    inputs.models = inputs.models or [inputs.make_worm("worm")]
    return inputs


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        inputs = gather_inputs(arguments, Path(scratch))
        for section in SECTIONS:
            if not arguments.only or section.__name__ in arguments.only:
                print(f"\n{section.__name__}")
                section(inputs)


if __name__ == "__main__":
    main()
