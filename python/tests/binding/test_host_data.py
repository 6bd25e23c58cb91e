"""Calls on host data alone stay on the CPU, unless CISOID_DEVICE names a GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest
from support import assert_array, assert_matches, noise

import cisoid as cs
from cisoid import signal

HOST_PROGRAM = """
import os, sys, tempfile
import numpy as np
import cisoid as cs
from cisoid import fft, signal

x = np.random.default_rng(0).standard_normal(600)
sos, taps = signal.butter(4, 0.2, output="sos"), signal.firwin(31, 0.2)
cs.add(1, 2), cs.median(x), fft.rfft(x), fft.fftfreq(8), signal.windows.hann(8)
signal.freqz(taps), signal.sosfiltfilt(sos, x), signal.resample_poly(x, 2, 3), signal.welch(x)
signal.find_peaks(x, prominence=1), signal.unit_impulse(3), signal.max_len_seq(3)
signal.choose_conv_method(x, taps), signal.choose_conv_method(x, taps, measure=True)
signal.ShortTimeFFT(np.ones(8), 4, 1).stft(x), signal.CZT(600)(x), cs.matlab.resample(x, 3, 2)
stream = signal.FirFilter(taps)
stream.process(x), stream.flush()
ramped = cs.fuse(lambda x: x * cs.arange(len(x)) + cs.asarray(taps[:1]))
ramped(x), ramped.explain(x), ramped(x, out=x)
with tempfile.TemporaryDirectory() as folder:
    cs.io.write(folder + "/x.npy", x), cs.io.read(folder + "/x.npy")
try:
    # Dask would import CuPy, which looks for the driver itself.
    sys.modules["cupy"] = None
    try:
        import dask.array as da
    finally:
        del sys.modules["cupy"]
    import cisoid.dask
except ImportError:
    pass
else:
    cisoid.dask.sosfiltfilt(sos, da.from_array(x, 200)).compute()
    cisoid.dask.hilbert(da.from_array(x, 200)).compute()
cs.accelerate.install()
import scipy.signal
scipy.signal.hilbert(x)
os.write(2, b"THE END OF HOST DATA")
"""


def test_the_driver_is_not_even_looked_for():
    pytest.importorskip("scipy")
    environment = os.environ | {"CISOID_DEVICE": "", "LD_DEBUG": "files"}
    command = [sys.executable, "-c", HOST_PROGRAM]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    loaded, end, _ = done.stderr.partition("THE END OF HOST DATA")
    assert end, done.stderr[-2000:]
    assert "libcisoid" in loaded
    assert "libcuda" not in loaded


@pytest.fixture
def card(gpu, monkeypatch):
    """A GPU that is the default device without being named."""
    monkeypatch.delenv("CISOID_DEVICE")
    return gpu


def test_only_arrays_go_to_the_gpu(card, monkeypatch):
    assert cs.default_device() == cs.asarray([1]).device == card
    assert_array(cs.add(cs.asarray([1]), [2]), [3], card)
    assert " on cpu" in cs.explain(cs.sum, np.ones(9))
    monkeypatch.setenv("CISOID_DEVICE", "cuda")
    assert " on cuda" in cs.explain(cs.sum, np.ones(9))


def test_a_fused_function_of_host_data_may_capture_an_array_on_the_gpu(card):
    x, gains = noise(9), cs.arange(9.0)

    @cs.fuse
    def mixed(x):
        total = cs.zeros(9)
        total += gains
        total[1:] = gains[:-1] * total[1:]
        return cs.concatenate([cs.fuse(cs.multiply)(x, gains), total])

    want = np.concatenate([x * np.arange(9), np.arange(9) * np.arange(-1, 8)])
    assert type(mixed(x)) is np.ndarray
    assert_matches(mixed(x), want)
    assert_matches(mixed(x, out=np.empty(18)), want)


def test_host_data_meets_taps_and_streams_on_the_gpu(card):
    x, taps = noise(20), noise(5, seed=1)
    assert_matches(signal.FirFilter(cs.asarray(taps)).process(x), signal.lfilter(taps, 1, x))
    stream = signal.FirFilter(taps)
    pieces = [stream.process(cs.asarray(x[:9])), stream.process(x[9:]), stream.flush()]
    assert_matches(np.concatenate([np.asarray(y) for y in pieces]), np.convolve(x, taps))
