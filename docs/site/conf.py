"""Sphinx's settings. scripts/site runs it on the pages that gather.py lays out."""

from pathlib import Path

from sphinx.application import Sphinx

import cisoid

project = "Cisoid"
release = cisoid.__version__
root_doc = "README"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "breathe"]

myst_heading_anchors = 6
smartquotes_action = "D"

default_role = "literal"
add_module_names = False
autodoc_default_options = {"members": True, "undoc-members": True, "special-members": "__call__"}
autodoc_typehints = "none"
autodoc_preserve_defaults = True
# As a plain section, it is not cut into a type and a text at its first colon.
napoleon_custom_sections = ["Returns"]
toc_object_entries_show_parents = "hide"

breathe_projects = {"cisoid": "../../build-site/xml"}
breathe_default_project = "cisoid"
breathe_default_members = ("members", "undoc-members")
breathe_show_include = False
# Each header opens the namespace again.
suppress_warnings = ["duplicate_declaration.cpp"]

html_theme = "furo"
html_title = f"Cisoid {release}"
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_search_scorer = str(Path(__file__).with_name("scorer.js"))
html_copy_source = False
html_show_copyright = False


def skip_tuple_fields(
    app: Sphinx, what: str, name: str, member: object, *rest: object
) -> bool | None:
    """A named tuple's own docstring describes them."""
    return str(member.__doc__).startswith("Alias for field number") or None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_tuple_fields)
