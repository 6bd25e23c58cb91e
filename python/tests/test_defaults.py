"""Defaults that must be as safe as SciPy's."""

import hypothesis.strategies as st
import numpy as np
import pytest
import scipy.fft
import scipy.signal
from hypothesis import given
from support import noise

import cisoid as cs
from cisoid import signal


def stand_in(shape):
    return np.broadcast_to(0.0, shape)


def longest_direct_filter(shape, mode):
    """The side of the largest square or straight filter that SciPy sums directly, by bisection."""
    low, high = 1, 2 * shape[0] if mode != "valid" else shape[0] // 2
    while low < high:
        middle = (low + high + 1) // 2
        taps = stand_in((middle,) * len(shape))
        is_direct = scipy.signal.choose_conv_method(stand_in(shape), taps, mode) == "direct"
        low, high = (middle, high) if is_direct else (low, middle - 1)
    return low


@given(
    st.one_of(
        st.floats(1, 6).map(lambda digits: (int(10**digits),)),
        st.integers(4, 300).map(lambda side: (side, side + 3)),
    ),
    st.sampled_from(["full", "same", "valid"]),
    st.sampled_from([signal.convolve, signal.correlate]),
)
def test_auto_is_direct_wherever_scipys_is(shape, mode, function):
    taps = (longest_direct_filter(shape, mode),) * len(shape)
    x, h = cs.zeros(shape, device="cpu"), cs.zeros(taps, device="cpu")
    assert "spectral" not in cs.explain(function, x, h, mode)


@pytest.mark.parametrize("real", [False, True])
def test_fast_lengths_are_scipys(real):
    for target in [*range(1200), 10**9 + 7]:
        assert cs.fft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)


@pytest.mark.parametrize("options", [{}, {"noverlap": 77}, {"detrend": "linear"}])
@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_large_trend_costs_a_spectrum_no_digits(device, options, dtype):
    slope = 20 if "detrend" in options else 0
    x = (noise(20000, dtype) + 1e6 + slope * np.arange(20000)).astype(dtype)
    wide = x.astype(np.result_type(dtype, "f8"))
    options = options | {"return_onesided": dtype == "float32"}
    want = scipy.signal.welch(wide, **options)[1]
    np.testing.assert_allclose(signal.welch(x, **options)[1], want, 1e-5)
    np.testing.assert_allclose(signal.csd(x, x.copy(), **options)[1], want, 1e-5)
    want = scipy.signal.spectrogram(wide, **options)[2]
    np.testing.assert_allclose(signal.spectrogram(x, **options)[2], want, 0, 1e-5 * want.max())


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(UserWarning, match="nperseg=256 is greater than signal length 2") as caught:
        signal.welch(np.ones((1000, 2)))
    assert [warning.filename for warning in caught] == [__file__]
