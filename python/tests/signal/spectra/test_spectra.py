"""Spectra, the chirp z-transform and percentiles, beside SciPy and NumPy."""

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import signals, widened
from support import assert_matches, noise

import cisoid as cs

pytestmark = pytest.mark.filterwarnings("ignore:.*switching to return_onesided")


def assert_like_scipys(name, *arguments, **options):
    """Checks each result's shape and type against SciPy's, and its values against its doubles'."""
    theirs = getattr(scipy.signal, name)
    types = [part.dtype for part in theirs(*arguments, **options)]
    expected = theirs(*map(widened, arguments), **options)
    results = getattr(cs.signal, name)(*arguments, **options)
    for result, values, dtype in zip(results, expected, types, strict=True):
        assert isinstance(result, np.ndarray)
        assert (result.shape, result.dtype) == (values.shape, dtype)
        tolerance = 2e-6 if result.real.dtype == np.float32 else 1e-14
        assert np.linalg.norm(result - values) <= tolerance * np.linalg.norm(values)


@st.composite
def cases(draw):
    """A signal, and the arguments that cut it into segments."""
    nperseg = draw(st.integers(6, 20))
    shape = draw(st.lists(st.integers(1, 3), max_size=2))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, draw(st.integers(3 * nperseg, 90)))
    return draw(signals(tuple(shape))), {
        "fs": draw(st.sampled_from([1, 44100.0])),
        "window": draw(st.sampled_from(["hann", ("kaiser", 3.0), np.linspace(1, 2, nperseg)])),
        "nperseg": nperseg,
        "noverlap": draw(st.none() | st.integers(0, nperseg - 1)),
        "nfft": draw(st.none() | st.integers(nperseg, 32)),
        "detrend": draw(st.sampled_from([False, "constant", "linear"])),
        "axis": axis - draw(st.sampled_from([0, len(shape)])),
    }


scalings = st.sampled_from(["density", "spectrum"])


@given(case=cases(), onesided=st.booleans(), scaling=scalings, median=st.booleans())
def test_averages_are_scipys(device, case, onesided, scaling, median):
    x, options = case
    y = noise(x.shape, x.dtype, 100) + x
    assert_like_scipys("coherence", x, y, **options | {"detrend": False})
    options |= {"return_onesided": onesided, "scaling": scaling}
    average = "median" if median else "mean"
    assert_like_scipys("welch", x, **options, average=average)
    assert_like_scipys("csd", x, y, **options, average=average)
    del options["nperseg"], options["noverlap"], options["window"]
    assert_like_scipys("periodogram", x, **options)


@given(case=cases(), scaling=scalings, data=st.data())
def test_short_time_transforms_are_scipys(device, case, scaling, data):
    x, options = case
    options["return_onesided"] = data.draw(st.booleans())
    mode = data.draw(st.sampled_from(["psd", "complex", "magnitude"]))
    assert_like_scipys("spectrogram", x, **options, scaling=scaling, mode=mode)
    options["boundary"] = data.draw(st.sampled_from(["even", "odd", "constant", "zeros", None]))
    options["padded"] = data.draw(st.booleans())
    # SciPy's odd extension wraps in an unsigned type.
    x = x.astype("int16") if x.dtype.kind == "u" else x
    assert_like_scipys("stft", x, **options, scaling=scaling.replace("density", "psd"))


@pytest.mark.parametrize("mode", ["angle", "phase"])
def test_spectrogram_phases_are_scipys(device, mode):
    assert_like_scipys("spectrogram", noise((100, 2)), nperseg=14, axis=0, mode=mode)


@pytest.mark.parametrize("noverlap", [0, 3, 7])
@pytest.mark.parametrize("onesided", [True, False])
def test_istft_of_any_spectrum_is_scipys(device, noverlap, onesided):
    Z = noise((5 if onesided else 8, 6), "complex128")
    assert_like_scipys("istft", Z, 2.0, "hamming", noverlap=noverlap, input_onesided=onesided)


def test_signals_of_unequal_length_are_treated_as_scipy_does(device):
    x, y = noise((2, 60)), noise(41, seed=1)
    assert_like_scipys("coherence", x, noise((2, 41), seed=1), nperseg=8)
    assert cs.signal.csd(x, y, nperseg=8)[1].shape == (2, 5)


def test_a_detrending_function_sees_what_scipy_shows_it(device):
    def in_place(segment):
        segment -= segment.mean()
        return segment

    x = noise((40, 2))
    expected = scipy.signal.welch(x, nperseg=8, axis=0, detrend=lambda s: s - s.mean())[1]
    for signal in (x, cs.asarray(x)):
        assert_matches(cs.signal.welch(signal, nperseg=8, axis=0, detrend=in_place)[1], expected)
    assert_matches(x, noise((40, 2)))
    assert_like_scipys("stft", x, nperseg=8, axis=0, detrend=lambda s: s - s.mean(axis=0))
    with pytest.raises(ZeroDivisionError):
        cs.signal.stft(x, nperseg=2, detrend=lambda s: 1 / 0)


def test_warnings_point_at_the_caller(device):
    x = noise(9)
    for text, call in {
        "using nperseg=9": lambda: cs.signal.welch(x),
        "complex": lambda: cs.signal.stft(x + 1j, nperseg=4),
        "NOLA": lambda: cs.signal.istft(cs.signal.stft(x, 1, "hann", 4, 0)[2], noverlap=0),
    }.items():
        with pytest.warns(UserWarning, match=text) as caught:
            call()
        assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("length", [np.nan, np.inf, [8]])
def test_a_length_that_is_no_number_is_named(length):
    with pytest.raises(TypeError, match="welch: nperseg"):
        cs.signal.welch(noise(16), nperseg=length)


def test_arrays_give_arrays_and_fuse(device):
    def denoise(x):
        Z = cs.signal.stft(x, nperseg=16)[2]
        return cs.signal.istft(cs.where(abs(Z) > cs.median(abs(Z)), Z, 0))[1]

    x = noise(64)
    Z = scipy.signal.stft(x, nperseg=16)[2]
    expected = scipy.signal.istft(np.where(abs(Z) > np.median(abs(Z)), Z, 0))[1]
    result = cs.fuse(denoise)(cs.asarray(x))
    assert result.device == device
    assert_matches(result, expected)


def test_chirp_transforms_are_scipys(device):
    x = noise((20, 3), "float32")
    for name, arguments, options in [
        ("czt", (7, np.exp(-0.1j), 1.1j), {}),
        ("zoom_fft", (np.array([1, 3]), 9), {"fs": 10, "endpoint": True}),
    ]:
        expected = getattr(scipy.signal, name)(x, *arguments, **options, axis=0)
        assert_matches(getattr(cs.signal, name)(x, *arguments, **options, axis=0), expected, 100)


@pytest.mark.parametrize("options", [{}, {"noverlap": 77}, {"detrend": "linear"}])
@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_large_trend_costs_a_spectrum_no_digits(device, options, dtype):
    slope = 20 if "detrend" in options else 0
    x = (noise(20000, dtype) + 1e6 + slope * np.arange(20000)).astype(dtype)
    wide = x.astype(np.result_type(dtype, "f8"))
    options = options | {"return_onesided": dtype == "float32"}
    want = scipy.signal.welch(wide, **options)[1]
    np.testing.assert_allclose(cs.signal.welch(x, **options)[1], want, 1e-5)
    np.testing.assert_allclose(cs.signal.csd(x, x.copy(), **options)[1], want, 1e-5)
    want = scipy.signal.spectrogram(wide, **options)[2]
    np.testing.assert_allclose(cs.signal.spectrogram(x, **options)[2], want, 0, 1e-5 * want.max())


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(UserWarning, match="nperseg=256 is greater than signal length 2") as caught:
        cs.signal.welch(np.ones((1000, 2)))
    assert [warning.filename for warning in caught] == [__file__]


# The CPU splits such rows into matrices, with odd and even sides.
@pytest.mark.parametrize("n", [101 * 101, 131 * 64, 63 * 175, 300000])
def test_a_sum_of_long_real_spectra_counts_each_bin_once(n):
    x = noise((5, n), np.float64)
    power = cs.fuse(lambda x: cs.sum(cs.abs(cs.fft.rfft(x)) ** 2, axis=0))
    np.testing.assert_allclose(power(x), (abs(np.fft.rfft(x)) ** 2).sum(axis=0), rtol=1e-10)
    a, b = x.ravel(), x.ravel()[::-1]
    expected = scipy.signal.csd(a, b, nperseg=n)[1]
    np.testing.assert_allclose(cs.signal.csd(a, b, nperseg=n)[1], expected, atol=1e-11)
