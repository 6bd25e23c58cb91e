"""cisoid.accelerate, against SciPy as it is without it."""

import copy
import inspect
import os
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import fft, signal
from support import DTYPES, noise, views

import cisoid as cs
from cisoid import accelerate


@pytest.fixture(autouse=True)
def installed():
    accelerate.install()
    yield
    accelerate.uninstall()


def counts(name="total", report=None):
    """The calls that Cisoid and SciPy have served, and the trials."""
    rows = {
        row[0]: row[1::2] for row in map(str.split, (report or accelerate.report()).split("\n"))
    }
    return np.array(rows.get(name, [0, 0, 0]), int)


def assert_same(got, want):
    assert type(got) is type(want)
    if isinstance(want, dict):
        assert list(got) == list(want)
        got, want = tuple(got.values()), tuple(want.values())
    if isinstance(want, tuple):
        for pair in zip(got, want, strict=True):
            assert_same(*pair)
        return
    # SciPy may work in single precision even for a result in double.
    tolerance = 1e-5 * float(np.max(abs(np.asarray(want)), initial=1))
    np.testing.assert_allclose(got, want, rtol=0, atol=tolerance, strict=True)


def side_of(function, *args, **kwargs):
    """Checks that a call gives what SciPy's does, and says who served it."""
    want = function.__wrapped__(*copy.deepcopy(args), **kwargs)
    before = counts()
    assert_same(function(*args, **kwargs), want)
    return {(1, 0): "Cisoid", (0, 1): "SciPy"}[tuple(counts() - before)[:2]]


X = noise(3000)


def test_ordinary_calls_are_served(device):
    sos = signal.butter(4, 0.1, output="sos")
    assert side_of(signal.butter, 4, [5, 15], "band", fs=360) == "Cisoid"
    assert side_of(signal.sosfiltfilt, sos, X) == "Cisoid"
    assert side_of(signal.filtfilt, signal.firwin(101, 0.1), 1, X) == "Cisoid"
    assert side_of(signal.welch, X.astype("float32"), fs=360) == "Cisoid"
    assert side_of(signal.hilbert, X.tolist()) == "Cisoid"
    assert side_of(signal.find_peaks, X, distance=5, width=1) == "Cisoid"
    assert side_of(signal.windows.hann, 100) == "Cisoid"
    assert side_of(fft.rfft, X.reshape(30, 100), n=4096, axis=0, workers=-1) == "Cisoid"


class Subclass(np.ndarray):
    pass


def test_other_calls_go_to_scipy():
    integers = noise(300, "int16")
    assert side_of(signal.convolve, integers, integers) == "SciPy"  # Ours would be int64.
    assert side_of(signal.fftconvolve, X[None], noise((2, 9)), "same", axes=1) == "SciPy"
    assert side_of(signal.correlation_lags, 5, 2, "same") == "SciPy"
    assert side_of(signal.hilbert2, X.reshape(30, 100)) == "SciPy"
    assert side_of(signal.welch, X, detrend=lambda x: x) == "SciPy"
    for x in np.ma.array(X, mask=X > 1), X.view(Subclass), X.astype("e"), X.astype("g"):
        assert side_of(fft.fftshift, x) == "SciPy"
    assert type(fft.fft(cs.asarray(X))) is np.ndarray
    assert type(fft.fft([cs.ones(2)] * 100)) is np.ndarray


def test_a_gap_in_a_later_signal_reaches_as_far_as_in_scipy():
    gapped, taps = X.copy(), np.ones(600)
    gapped[2000] = np.nan
    assert side_of(signal.lfilter, taps, 1, X) == "Cisoid"
    spoiled = np.flatnonzero(np.isnan(signal.lfilter(taps, 1, gapped)))
    np.testing.assert_array_equal(spoiled, np.arange(2000, 2600))
    assert side_of(signal.upfirdn, [1.0, 2.0], X, 2) == "Cisoid"
    assert list(np.flatnonzero(np.isnan(signal.upfirdn([1.0, 2.0], gapped, 2)))) == [4000, 4001]
    assert side_of(signal.detrend, X) == "Cisoid"
    with pytest.raises(ValueError, match="NaN"):
        signal.detrend(gapped)
    assert side_of(signal.lfilter, taps, 1, X) == "Cisoid"


def test_the_values_of_coefficients_decide_each_call():
    assert side_of(signal.normalize, [1.0, 2.0], [2.0, 1.0]) == "Cisoid"
    with pytest.warns(signal.BadCoefficients):
        assert side_of(signal.normalize, [1e-20, 2.0], [2.0, 1.0]) == "SciPy"


@given(
    st.sampled_from(["convolve", "correlate", "fftconvolve", "upfirdn"]),
    views(DTYPES, st.tuples(st.integers(1, 200))),
    views(DTYPES, st.tuples(st.integers(1, 200))),
)
def test_any_operands_give_scipys_result(name, a, b):
    side_of(getattr(signal, name), a, b)


def test_a_kind_of_call_has_one_trial():
    before = counts("signal.resample")
    for n in 1000, 2000, 3000:
        signal.resample(X[:n], n // 2)
    assert list(counts("signal.resample") - before) == [3, 0, 1]


def test_trials_end_if_every_call_is_new():
    before = counts("fft.ifft")
    for k in range(300):
        assert fft.ifft([float(k)]) == k
    assert list(counts("fft.ifft") - before) == [200, 100, 200]


def test_errors_are_scipys():
    signal.hilbert(X)
    for call in (lambda f: f(X, N=0)), (lambda f: f(X + 1j)), (lambda f: f(X, nothing=1)):
        with pytest.raises((TypeError, ValueError)) as want:
            call(signal.hilbert.__wrapped__)
        with pytest.raises((TypeError, ValueError)) as got:
            call(signal.hilbert)
        assert repr(got.value) == repr(want.value)
    with pytest.raises(ValueError, match="odd"):  # Ours takes an even length.
        signal.firls(10, [0, 0.2, 0.4, 1], [1, 1, 0, 0])


def test_warnings_are_scipys_and_come_once_for_each_call():
    def messages(function, *args):
        with warnings.catch_warnings(record=True, action="always") as caught:
            function(*args)
        return [(each.category, str(each.message)) for each in caught]

    assert messages(signal.welch, X) == []  # SciPy warns of the miniature.
    for function, *args in [(signal.welch, X[:100]), (signal.windows.chebwin, 9, 30)] * 2:
        assert messages(function, *args) == messages(function.__wrapped__, *args) != []


def test_results_are_writable_and_apart_from_the_arguments():
    x = X.copy()
    for y in signal.resample_poly(x, 1, 1), fft.fftshift(x[:1]), signal.get_window("hann", 8):
        y[...] = 0
    np.testing.assert_array_equal(x, X)
    assert signal.get_window("hann", 8)[4] == 1


def test_an_argument_that_scipy_overwrites_is_overwritten():
    z = X + 0j
    fft.fft(z, overwrite_x=True)
    np.testing.assert_allclose(z, np.fft.fft(X))


def test_a_back_end_that_the_program_chooses_is_used():
    class BackEnd:
        __ua_domain__ = "numpy.scipy.fft"

        def __ua_function__(self, method, args, kwargs):
            return method.__name__

    fft.fft(X)
    with fft.set_backend(BackEnd()):
        assert fft.fft(X) == "fft"


def test_it_is_undone_for_names_that_were_imported_too():
    held = signal.hilbert
    accelerate.install()
    accelerate.uninstall()
    assert signal.hilbert is held.__wrapped__
    before = counts()
    held(X)
    assert list(counts()) == list(before)
    assert pickle.loads(pickle.dumps(held)) is signal.hilbert


def test_the_functions_pass_for_scipys():
    assert inspect.isfunction(signal.welch)
    assert signal.get_window is signal.windows.get_window
    for function in signal.welch, fft.fft, signal.windows.hann:
        assert inspect.signature(function) == inspect.signature(function.__wrapped__)
        assert function in {function.__wrapped__} and function != signal.stft
        assert function.__doc__ == function.__wrapped__.__doc__
        assert pickle.loads(pickle.dumps(function)) is copy.deepcopy(function) is function
        assert b"cisoid" not in pickle.dumps(function)


def test_a_function_that_cisoid_gains_is_picked_up(monkeypatch):
    accelerate.uninstall()
    theirs = signal.gauss_spline
    monkeypatch.setitem(vars(cs.signal), "gauss_spline", lambda x, n: theirs(x, n))
    accelerate.install()
    assert side_of(signal.gauss_spline, X, 3) == "Cisoid"


def test_threads_share_the_functions():
    before = counts("fft.fft")
    with ThreadPoolExecutor(4) as pool:
        spectra = list(pool.map(fft.fft, [X[:n] for n in range(40, 140)]))
    for spectrum in spectra:
        assert_same(spectrum, np.fft.fft(X[: len(spectrum)]))
    assert list(counts("fft.fft") - before)[:2] == [100, 0]


def test_without_scipy_the_error_says_to_install_it(monkeypatch):
    accelerate.uninstall()
    monkeypatch.setitem(sys.modules, "scipy.fft", None)
    with pytest.raises(ImportError, match="accelerate: .*pip install scipy"):
        accelerate.install()


PROGRAM = """
import atexit, multiprocessing, pickle, sys
from scipy.fft import rfft
import neighbour

def total(x):
    return int(rfft(x)[0].real)

if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(total([1, 2]), pool.apply(total, ([3, 4],)), pool.apply(rfft, ([5],)), sys.argv[2:])
    atexit.register(pickle.dumps, total)
    sys.exit(3)
"""


def run(folder, *arguments):
    command = [sys.executable, "-m", "cisoid.accelerate", *arguments]
    environment = os.environ | {"PYTHONPATH": os.path.dirname(cs.__path__[0])}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_the_command_runs_a_program_as_python_does(tmp_path, start):
    (folder := tmp_path / "folder").mkdir()
    (folder / "program.py").write_text(PROGRAM)
    (folder / "neighbour.py").touch()
    where, *target = (
        (folder, "-m", "program") if start == "fork" else (tmp_path, "folder/program.py")
    )
    done = run(where, "--report", *target, start, "--", "-m", "--report")
    assert (done.returncode, done.stdout) == (3, "3 7 [5.+0.j] ['--', '-m', '--report']\n")
    assert done.stderr.count("Function") == 1
    assert "Error" not in done.stderr
    assert list(counts("fft.rfft", done.stderr.strip())) == [1, 0, 1]


def test_the_command_says_what_is_wrong(tmp_path):
    done = run(tmp_path, "absent.py")
    assert done.returncode == 2
    assert "there is no file absent.py" in done.stderr
