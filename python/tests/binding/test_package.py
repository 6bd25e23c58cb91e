"""The package's public names, their stubs and their docstrings."""

import ast
import dataclasses
import inspect
import pickle
from pathlib import Path

import pytest

import cisoid as cs


@pytest.mark.parametrize(
    "module", [cs, cs.array_api, cs.array_api.fft, cs.fft, cs.matlab, cs.signal, cs.signal.windows]
)
def test_the_public_functions_are_documented_and_pickle(module):
    assert not {"Any", "ArrayLike", "compiled", "np", "publish"} & {*module.__all__}
    for function in filter(inspect.isfunction, (getattr(module, name) for name in module.__all__)):
        assert ">>>" in function.__doc__
        assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("module", [cs, cs.io, cs.signal])
def test_pickled_results_name_no_private_module(module):
    results = [x for x in vars(module).values() if inspect.isclass(x) and issubclass(x, tuple)]
    results += [x for x in vars(module).values() if dataclasses.is_dataclass(x)]
    assert results
    for result in results:
        assert result.__module__ == module.__name__
        assert pickle.loads(pickle.dumps(result)) is result


@pytest.mark.parametrize("name", ["Array", "Device", "Stream"])
def test_the_stub_declares_what_the_class_has(name):
    stub = ast.parse(Path(cs.__file__).with_name("_core.pyi").read_text())
    [body] = [node.body for node in stub.body if getattr(node, "name", None) == name]
    declared = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    inherent = set(vars(object)) | {"__dict__", "__module__", "__weakref__", "__weaklistoffset__"}
    assert declared - inherent == vars(getattr(cs, name)).keys() - inherent


def test_options_reach_the_library_by_name_or_not_at_all():
    hilbert = cs._core.signal.hilbert
    assert hilbert(axis=0, N=1, x=[[1.0, 2.0]] * 3).shape == (1, 2)
    for arguments, options in [((1, 0), {}), ((), {"N": 1}), ((), {"n": 1, "axis": 0})]:
        with pytest.raises(TypeError):
            hilbert([1.0], *arguments, **options)
