"""Lays out the site's pages in a new folder: gather.py FOLDER XML_FOLDER

The Markdown is copied as it is, so it needs no markup of Sphinx's. The navigation is the table that
ends the README, so a page that is not in that table is an error.
"""

import importlib
import pkgutil
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import cisoid

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = {".cpp": "cpp", ".cu": "cuda", ".py": "python", "": "text"}


def toctree(pages: Iterable[str], *options: str) -> str:
    return "\n".join(["\n```{toctree}", *options, "", *pages, "```\n"])


def front_page() -> str:
    readme = (ROOT / "README.md").read_text("utf-8")
    table = readme.partition("\n## Documentation\n")[2]
    rows = re.findall(r"^\| (.*?) \| (.*\.md\).*)", table, flags=re.MULTILINE)
    groups = [(caption, re.findall(r"\(([^()]*)\.md\)", links)) for caption, links in rows]
    groups.insert(1, ("API reference", ["python/index", "cpp/index"]))
    trees = [toctree(pages, ":hidden:", f":caption: {caption}") for caption, pages in groups]
    return readme + "".join(trees)


def python_pages() -> dict[str, str]:
    """Each public module's functions and classes, but for NumPy's and those of an earlier page."""
    found = [info.name for info in pkgutil.walk_packages(cisoid.__path__, "cisoid.")]
    names = ["cisoid", *(name for name in found if "._" not in name)]
    pages = {}
    seen: set[int] = set()
    for name in sorted(names, key=lambda name: "array_api" in name):
        module = importlib.import_module(name)
        members = {key: getattr(module, key) for key in module.__all__}
        own = {
            key: id(value)
            for key, value in members.items()
            if getattr(value, "__module__", "").startswith("cisoid") and id(value) not in seen
        }
        seen.update(own.values())
        pages[name] = f".. automodule:: {name}\n   :members: {', '.join(own)}\n"
    return pages


def cpp_pages(xml: Path) -> dict[str, str]:
    headers = re.findall(r"<name>(\w+\.hpp)</name>", (xml / "index.xml").read_text("utf-8"))
    return {name: f".. highlight:: cpp\n\n.. doxygenfile:: {name}\n" for name in sorted(headers)}


def reference(folder: str, heading: str, bodies: dict[str, str]) -> dict[str, str]:
    """A page for each module or header, and their index."""
    pages = {
        f"{folder}/{name}.rst": f"{name}\n{'=' * len(name)}\n\n{body}"
        for name, body in bodies.items()
    }
    index = f"# {heading} Every name is also in [the index](#genindex).\n"
    return pages | {f"{folder}/index.md": index + toctree(bodies, ":maxdepth: 1")}


def listing(path: Path) -> str:
    """A page that shows a file. A link to `x.cpp` finds the page `x.cpp.md`."""
    code = f"````{LANGUAGES[path.suffix]}\n{path.read_text('utf-8')}````\n"
    return f"---\norphan: true\n---\n# `{path.relative_to(ROOT)}`\n\n{code}"


def main(folder: Path, xml: Path) -> None:
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("site"))
    shutil.copy(ROOT / "CHANGELOG.md", folder)
    shown = [ROOT / "LICENSE", *ROOT.glob("examples/*.c*"), *ROOT.glob("examples/*.py")]
    pages = {
        "README.md": front_page(),
        **reference("python", "Python API\n\nThere is a page for each module.", python_pages()),
        **reference("cpp", "C++ API\n\nThere is a page for each header.", cpp_pages(xml)),
        **{f"{path.relative_to(ROOT)}.md": listing(path) for path in shown},
    }
    for name, text in pages.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
