"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from helpers.manual import examples, run_examples
from helpers.product import BINARY, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LOCAL_LINK = re.compile(r"\]\((?!http)(?P<path>[^)#]*)#?(?P<anchor>[^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def anchors(page: Path) -> list[str]:
    """Of its headings, as GitHub makes them."""
    headings = HEADING.findall(page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_has_examples() -> None:
    """If none were found on any page, the next test would have no cases."""
    assert examples(ROOT / "README.md")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page: Path, tmp_path: Path) -> None:
    run_examples(page, BINARY, tmp_path)


def test_every_link_leads_somewhere() -> None:
    links = [(page, link) for page in PAGES for link in LOCAL_LINK.finditer(page.read_text())]
    assert links
    for page, link in links:
        target = page.parent / link["path"] if link["path"] else page
        assert target.exists(), f"{page.name}: {link[0]}"
        if link["anchor"]:
            assert link["anchor"] in anchors(target), f"{page.name}: {link[0]}"
