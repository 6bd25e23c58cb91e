"""The signal streams, against SciPy on the whole signal."""

import copy
from concurrent.futures import ThreadPoolExecutor

import hypothesis.strategies as st
import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from support import INEXACT, assert_matches, noise, views

import cisoid as cs
from cisoid import signal

signals = views(INEXACT, st.tuples(st.integers(1, 200), st.integers(1, 3)))
cuts = st.lists(st.integers(0, 200), max_size=6).map(sorted)


def through(stream, x, cuts, axis=0):
    pieces = [stream.process(piece) for piece in np.split(x, cuts, axis)]
    return np.concatenate([*pieces, stream.flush()], axis)


@given(signals, cuts, st.integers(1, 60))
def test_a_filter_is_upfirdn(device, x, cuts, numtaps):
    taps = noise(numtaps, "float32") / numtaps
    got = through(signal.FirFilter(taps, axis=-1), x.T, cuts, -1)
    assert_matches(got, scipy.signal.upfirdn(taps, x.T))


@given(signals, cuts, st.integers(1, 12), st.integers(1, 12))
def test_a_resampler_is_resample_poly(device, x, cuts, up, down):
    got = through(signal.Resampler(up, down, window="hann"), x, cuts)
    assert_matches(got, scipy.signal.resample_poly(x, up, down, window="hann"))


def test_the_transformer_and_the_shifter_take_a_tone_to_zero_hertz(device):
    tone = np.cos(2 * np.pi * 1000 / 8000 * np.arange(500))
    analytic = through(signal.FirHilbert(101), tone, [3, 3, 250])
    baseband = through(signal.FrequencyShifter(-1000, fs=8000), analytic, [1, 77])
    assert baseband.shape == tone.shape
    np.testing.assert_allclose(baseband[50:-50], 1, atol=2e-4)


def test_flush_gives_the_kind_of_array_that_came_in(device):
    fir = signal.FirFilter([1.0, 10.0])
    assert isinstance(fir.process(cs.ones(3)), cs.Array)
    assert fir.flush().device == device
    assert isinstance(fir.process([1.0]), np.ndarray)
    assert isinstance(fir.flush(), np.ndarray)


def test_reset_forgets_and_a_copy_remembers(device):
    fir = signal.FirFilter([1.0, 10.0])
    fir.process([5.0])
    twins = [copy.copy(fir), copy.deepcopy(fir)]
    fir.reset()
    assert [stream.process([1.0])[0] for stream in (fir, *twins)] == [1, 51, 51]


def test_an_empty_list_may_come_between_pieces_of_any_type(device):
    fir = signal.FirFilter(np.ones(2, "float32"))
    fir.process(np.ones(2, "float32"))
    assert fir.process([]).dtype == "float32"
    with pytest.raises(cs.DTypeError, match="FirFilter: a float64 piece"):
        fir.process([1.0])


def test_threads_that_share_a_stream_lose_no_piece(device):
    resampler = signal.Resampler(3, 2)
    with ThreadPoolExecutor(4) as pool:
        pieces = list(pool.map(resampler.process, [np.ones(1000)] * 40))
    assert sum(map(len, pieces)) + len(resampler.flush()) == 60000


def test_a_shift_past_nyquist_needs_a_rate():
    with pytest.raises(ValueError, match="shift is -250000, but with no fs"):
        signal.FrequencyShifter(-250e3)
    np.testing.assert_allclose(signal.FrequencyShifter(-1).process([1.0, 1.0]), [1, -1], 0, 1e-15)
