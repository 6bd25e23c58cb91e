"""Docstrings list every parameter and result, and their examples run."""

import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys

import numpy as np
import pytest

import cisoid as cs

MODULES = ["cisoid", *(module.name for module in pkgutil.walk_packages(cs.__path__, "cisoid."))]
PUBLIC_MODULES = [name for name in MODULES if "._" not in name]


def imported(name):
    if name.startswith("cisoid.dask"):
        pytest.importorskip("dask.array")
    return importlib.import_module(name)


@pytest.mark.parametrize("name", MODULES)
def test_examples_give_what_they_show(name, tmp_path, monkeypatch):
    """They may use `cs` and `np` without importing them."""
    monkeypatch.chdir(tmp_path)  # Some write files.
    results = doctest.testmod(
        imported(name), extraglobs={"cs": cs, "np": np}, optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert results.failed == 0


def is_ours(value):
    return callable(value) and value.__module__.partition(".")[0] == "cisoid"


def public_callables(module):
    """Its functions and classes, and those classes' methods and getters, each with its name."""
    for name in module.__all__:
        value = getattr(module, name)
        if not is_ours(value) or (inspect.isclass(value) and issubclass(value, Exception)):
            continue
        if value is not cs.Array:  # It has no constructor.
            yield name, value
        for owner in filter(is_ours, getattr(value, "__mro__", ())):
            for key, member in vars(owner).items():
                if key.startswith("_") and key != "__call__":
                    continue
                if isinstance(member, property) or callable(getattr(owner, key)):
                    yield f"{name}.{key}", getattr(owner, key)


def signature_of(value):
    compiled = getattr(
        value.__init__ if inspect.isclass(value) else value, "__nb_signature__", None
    )
    if compiled is None:
        return inspect.signature(value)
    scope = {}
    text = re.sub(r"\\\d+", "None", compiled[0][0])  # These stand for the defaults.
    exec(f"from __future__ import annotations\n{re.sub(r'def [^(]*', 'def f', text)}: ...", scope)
    return inspect.signature(scope["f"])


def section(value, title):
    found = re.search(rf"^{title}:\n((?: {{4}}.*\n?)+)", inspect.getdoc(value), re.MULTILINE)
    return found[1] if found else ""


def faults(value):
    if not inspect.getdoc(value):
        yield "has no docstring"
        return
    if isinstance(value, property):
        return
    signature = signature_of(value)
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    wanted = [stars.get(x.kind, "") + x.name for x in signature.parameters.values()]
    wanted = [name for name in wanted if name != "self"]
    listed = re.findall(r"^ {4}(\S+): \S", section(value, "Args"), re.MULTILINE)
    if listed != wanted:
        yield f"lists {listed}, but takes {wanted}"
    has_result = not inspect.isclass(value) and signature.return_annotation not in (None, "None")
    if bool(section(value, "Returns") or section(value, "Yields")) != has_result:
        yield "lacks its results" if has_result else "lists results, but has none"
    if "SupportsDLPack |" in str(signature):
        yield "shows ArrayLike spelt out; its module needs `from __future__ import annotations`"


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_help_lists_the_parameters_and_results(name):
    callables = dict(public_callables(imported(name)))
    assert callables
    assert [f"{key} {fault}" for key, value in callables.items() for fault in faults(value)] == []


def test_a_wrong_docstring_is_noticed():
    def scaled(x, gain=1) -> float:
        """x times a gain.

        Args:
            x: The signal.
        """

    assert list(faults(scaled)) == ["lists ['x'], but takes ['x', 'gain']", "lacks its results"]


def test_the_package_imports_with_no_docstrings():
    subprocess.run([sys.executable, "-B", "-OO", "-c", "import cisoid"], check=True)
