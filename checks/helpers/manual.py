"""Runs the `sh`, `python` and `js` blocks of a page of the manual, beside the samples and a server."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from helpers.product import ROOT, serving

RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    language: str
    code: str


def examples(page: Path) -> list[Example]:
    """The blocks that can be run, and those in YAML, which are GitHub workflows."""
    blocks = [Example(language, code) for language, code in CODE_BLOCK.findall(page.read_text())]
    return [block for block in blocks if block.language in (*RUNNERS, "yaml")]


def run_examples(page: Path, binary: Path, folder: Path) -> None:
    shutil.copytree(ROOT / "samples", folder / "samples")
    # The examples call it `framekiln`, whatever the binary's name is.
    programs = folder / "bin"
    programs.mkdir()
    (programs / "framekiln").symlink_to(binary)
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "HOME": str(folder)}
    with serving(launcher=(binary,)) as server:
        for example in examples(page):
            if example.language == "yaml":
                (folder / "workflow.yml").write_text(example.code)
                subprocess.run(["actionlint", "workflow.yml"], check=True, cwd=folder)
            else:
                command = [*RUNNERS[example.language], example.code.replace("localhost:8080", server.address)]
                subprocess.run(command, check=True, cwd=folder, env=environment, timeout=60)
