"""Runs the examples in every docstring. They may use `cs` and `np` without importing them."""

import doctest
import importlib
import pkgutil

import numpy as np
import pytest

import cisoid as cs

MODULES = ["cisoid", *(module.name for module in pkgutil.walk_packages(cs.__path__, "cisoid."))]


@pytest.mark.parametrize("name", MODULES)
def test_examples_give_what_they_show(name, tmp_path, monkeypatch):
    if name.startswith("cisoid.dask"):
        pytest.importorskip("dask.array")
    monkeypatch.chdir(tmp_path)  # Some write files.
    results = doctest.testmod(
        importlib.import_module(name),
        extraglobs={"cs": cs, "np": np},
        optionflags=doctest.NORMALIZE_WHITESPACE,
    )
    assert results.failed == 0
