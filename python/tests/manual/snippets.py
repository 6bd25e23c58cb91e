"""The manual's blocks of code, which the tests beside this file compile or run."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"


@dataclass(frozen=True)
class Snippet:
    page: str  # From the root.
    line: int  # The code's first.
    language: str
    code: str
    is_excerpt: bool  # Of a source file that the page names. That file has tests of its own.

    def __str__(self):
        return f"{self.page}:{self.line}"


def squeezed(text):
    return " ".join(text.split())


def read(page):
    text = page.read_text("utf-8")
    names = re.findall(r"\b(?:examples|src|python)/[\w/]+\.(?:cpp|cu|py)\b", text)
    source = squeezed(
        "".join((ROOT / name).read_text() for name in names if (ROOT / name).exists())
    )
    for block in re.finditer(r"^ *(```+|~~~+)(.*)\n((?s:.*?))^ *\1", text, re.MULTILINE):
        code = textwrap.dedent(block[3])
        # Three dots on a line stand for what an excerpt leaves out.
        pieces = re.split(r"^ *\.\.\.$", code, flags=re.MULTILINE)
        is_excerpt = all(squeezed(piece) in source for piece in pieces)
        line = text.count("\n", 0, block.start(3)) + 1
        yield Snippet(str(page.relative_to(ROOT)), line, block[2], code, is_excerpt)


PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
SNIPPETS = [snippet for page in PAGES for snippet in read(page)]


def written_in(*languages):
    """The snippets in those languages that no source file vouches for."""
    return [each for each in SNIPPETS if each.language in languages and not each.is_excerpt]
