"""Runs every `sh`, `python` and `js` block of the manual, page by page, beside the samples and a server."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from product import BINARY, ROOT, serving

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page: Path) -> list[tuple[str, str]]:
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@each_page
def test_its_examples_run(page: Path, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    environment = os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    with serving() as server:
        for language, code in blocks(page):
            if language in RUNNERS:
                command = [*RUNNERS[language], code.replace("localhost:8080", server.address)]
                subprocess.run(command, check=True, cwd=tmp_path, env=environment, timeout=60)
            elif language == "yaml":
                (tmp_path / "workflow.yml").write_text(code)
                subprocess.run(["actionlint", "workflow.yml"], check=True, cwd=tmp_path)


@each_page
def test_its_links_lead_somewhere(page: Path) -> None:
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
