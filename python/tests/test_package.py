"""The package's public names, their stubs and their docstrings."""

import ast
import dataclasses
import importlib.metadata
import inspect
import os
import pickle
from pathlib import Path

import pytest

import cisoid as cs

STUB = ast.parse(Path(cs.__file__).with_name("_core.pyi").read_text())
CLASSES = [node for node in STUB.body if isinstance(node, ast.ClassDef)]


def test_all_lists_exactly_the_public_names():
    # The extra is there only once something has imported it.
    assert set(cs.__all__) == {name for name in vars(cs) if not name.startswith("_")} - {"dask"}


@pytest.mark.parametrize("module", [cs, cs.io, cs.signal])
def test_pickled_results_name_no_private_module(module):
    results = [x for x in vars(module).values() if inspect.isclass(x) and issubclass(x, tuple)]
    results += [x for x in vars(module).values() if dataclasses.is_dataclass(x)]
    assert results
    for result in results:
        assert result.__module__ == module.__name__
        assert pickle.loads(pickle.dumps(result)) is result


def test_every_function_has_an_example():
    functions = {name: f for name, f in vars(cs).items() if inspect.isfunction(f)}
    assert [name for name, f in functions.items() if ">>>" not in f.__doc__] == []


@pytest.mark.parametrize("stub", CLASSES, ids=lambda node: node.name)
def test_the_stub_declares_what_the_class_has(stub):
    actual = vars(getattr(cs, stub.name))
    declared = {node.name: node for node in stub.body if isinstance(node, ast.FunctionDef)}
    inherent = set(vars(object)) | {"__dict__", "__module__", "__weakref__", "__weaklistoffset__"}
    assert declared.keys() - inherent == actual.keys() - inherent

    for name, node in declared.items():
        if inspect.isfunction(actual[name]) and not name.startswith("_"):
            names = [argument.arg for argument in ast.walk(node) if isinstance(argument, ast.arg)]
            assert names[1:] == list(inspect.signature(actual[name]).parameters)[1:]


@pytest.mark.skipif(
    not Path(cs.__file__).parent.with_name("cisoid.libs").is_dir() or "NOTICES" in os.environ,
    reason="needs a wheel from scripts/wheel, with the system's notices",
)
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("libfmt.txt", "Victor Zverovich"),
        ("libhwy.txt", "Google LLC"),
        ("libeigen3.txt", "Mozilla Public License"),
        ("nlohmann-json3.txt", "Niels Lohmann"),
        ("libsndfile1.txt", "Erik de Castro Lopo"),
        ("libogg0.txt", "Xiph"),
        ("LGPL-2.1", "GNU LESSER GENERAL PUBLIC LICENSE"),
        ("nanobind.txt", "Wenzel Jakob"),
        ("Apache-2.0", "TERMS AND CONDITIONS"),
    ],
)
def test_the_wheel_has_the_notices_of_what_it_carries(file, text):
    notice = importlib.metadata.distribution("cisoid").read_text(f"licenses/third-party/{file}")
    assert text in notice
