"""Runs every `sh`, `python` and `js` block of the manual, page by page, beside the samples and a server."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from helpers.product import BINARY, ROOT, serving

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LOCAL_LINK = re.compile(r"\]\((?!http)(?P<path>[^)#]*)#?(?P<anchor>[^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


@dataclass
class Example:
    language: str
    code: str


def examples(page: Path) -> list[Example]:
    """The blocks that can be run, and those in YAML, which are GitHub workflows."""
    blocks = [Example(language, code) for language, code in CODE_BLOCK.findall(page.read_text())]
    return [block for block in blocks if block.language in (*RUNNERS, "yaml")]


def anchors(page: Path) -> list[str]:
    """Of its headings, as GitHub makes them."""
    headings = HEADING.findall(page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_has_examples() -> None:
    """If none were found on any page, the next test would have no cases."""
    assert examples(ROOT / "README.md")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page: Path, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    # The examples call it `framekiln`, whatever the binary's name is.
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "framekiln").symlink_to(BINARY)
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    with serving() as server:
        for example in examples(page):
            if example.language == "yaml":
                (tmp_path / "workflow.yml").write_text(example.code)
                subprocess.run(["actionlint", "workflow.yml"], check=True, cwd=tmp_path)
            else:
                command = [*RUNNERS[example.language], example.code.replace("localhost:8080", server.address)]
                subprocess.run(command, check=True, cwd=tmp_path, env=environment, timeout=60)


def test_every_link_leads_somewhere() -> None:
    links = [(page, link) for page in PAGES for link in LOCAL_LINK.finditer(page.read_text())]
    assert links
    for page, link in links:
        target = page.parent / link["path"] if link["path"] else page
        assert target.exists(), f"{page.name}: {link[0]}"
        if link["anchor"]:
            assert link["anchor"] in anchors(target), f"{page.name}: {link[0]}"
