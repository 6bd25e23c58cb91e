"""The package's public names, their stubs and their docstrings."""

import ast
import dataclasses
import inspect
import os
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
        assert "._" not in function.__module__


@pytest.mark.parametrize("module", [cs, cs.io, cs.signal])
def test_pickled_results_name_no_private_module(module):
    results = [x for x in vars(module).values() if inspect.isclass(x) and issubclass(x, tuple)]
    results += [x for x in vars(module).values() if dataclasses.is_dataclass(x)]
    assert results
    for result in results:
        assert result.__module__ == module.__name__
        assert pickle.loads(pickle.dumps(result)) is result


def test_the_array_and_results_that_the_first_release_pickled_open():
    path = Path(os.environ.get("CISOID_DATA", ""), "released", "objects.pickle")
    if not path.exists():
        pytest.skip("needs released under $CISOID_DATA")
    objects = pickle.loads(path.read_bytes())
    assert isinstance(objects["array"], cs.Array)
    assert (objects["array"].dtype, objects["array"].device) == ("complex64", cs.Device("cpu"))
    assert objects["array"].tolist() == [complex(k, 7 - k) / 16 for k in range(8)]
    assert (objects["product"].mantissa, objects["product"].exponent) == (0.75, 3)
    assert (objects["delay"].delay, objects["delay"].confidence) == (0, 1)


# The first release pickled a function under the name of its private module.
PICKLED_UNDER = {
    "_analytic": "envelope hilbert hilbert2 instantaneous_frequency",
    "_convolution": (
        "circular_convolve circular_correlate convolve convolve2d correlate "
        "correlate2d correlation_lags fftconvolve oaconvolve"
    ),
    "_design": "firls firwin firwin2 freqz kaiser_atten kaiser_beta kaiserord",
    "_measure": "estimate_delay fourier_shift match_template piv register_translation",
    "_peaks": "find_peaks",
    "_resampling": "resample resample_poly upfirdn",
    "_spectra": "coherence csd czt istft periodogram spectrogram stft welch zoom_fft",
}


@pytest.mark.parametrize("module", PICKLED_UNDER)
def test_the_signal_functions_that_the_first_release_pickled_open(module):
    for name in PICKLED_UNDER[module].split():
        stored = f"ccisoid.signal.{module}\n{name}\n.".encode()
        assert pickle.loads(stored) is getattr(cs.signal, name)


def test_a_recording_that_was_pickled_with_no_tags_opens(tmp_path):
    cs.io.write(tmp_path / "x.wav", [0.5], rate=8000, tags={"title": "Half"})
    recording = cs.io.read(tmp_path / "x.wav")
    assert pickle.loads(pickle.dumps(recording)).tags == {"title": "Half"}
    del vars(recording)["tags"]
    opened = dataclasses.replace(pickle.loads(pickle.dumps(recording)), rate=1)
    assert (opened.tags, opened.rate, opened.samples.tolist()) == ({}, 1, [0.5])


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
