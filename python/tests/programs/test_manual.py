"""The manual's Python examples give what they show, and its links lead somewhere."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
README = ROOT / "README.md"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

pytestmark = pytest.mark.skipif(not README.exists(), reason="the docs are not beside the tests")


def prose_of(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    """As GitHub makes them: it numbers a heading that repeats."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.MULTILINE)
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*names, *(f"{name}-{k}" for name in names for k in range(1, names.count(name)))}


def links_of(page):
    """Each relative link, as its file and its anchor."""
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", text):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links_of(README)}
    assert set(ROOT.glob("docs/**/*.md")) - linked == set()


def test_the_readmes_program_finds_the_echo():
    (program,) = re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), flags=re.DOTALL)
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "100\n"


@pytest.mark.parametrize(
    "page", ["coming-from.md", "python.md", "array-api.md", "streams.md", "dask.md"]
)
def test_examples_give_what_they_show(page):
    if page == "dask.md":
        pytest.importorskip("dask.array")
    results = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0
