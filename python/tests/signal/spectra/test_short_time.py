"""ShortTimeFFT, its windows, the chirp z-transform's classes and lombscargle, against SciPy."""

import pickle

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, TYPES, axes_of, signals, widened
from support import assert_matches, noise

import cisoid as cs

MODES = ["twosided", "centered", "onesided", "onesided2X"]


def both(name, *arguments, **options):
    return [getattr(library, name)(*arguments, **options) for library in (cs.signal, scipy.signal)]


@given(st.data(), st.sampled_from(MODES), st.sampled_from(["zeros", "edge", "even", "odd"]))
def test_transforms(device, data, mode, padding):
    is_real = mode.startswith("onesided")
    x = data.draw(signals(types=REAL_TYPES if is_real else TYPES))
    axis = data.draw(axes_of(x))
    m = data.draw(st.integers(1, 2 * x.shape[axis]))
    mfft = m + data.draw(st.integers(0, 3))
    ours, theirs = both(
        "ShortTimeFFT",
        2 + 0.3 * noise(m, "float64" if is_real else "complex128"),
        data.draw(st.integers(1, (m + 1) // 2)),
        3.0,
        fft_mode=mode,
        mfft=mfft,
        scale_to=data.draw(st.sampled_from(["psd", "magnitude"])),
        phase_shift=data.draw(st.none() | st.integers(1 - mfft, mfft - 1)),
    )
    options = {"padding": padding, "axis": axis}
    S = theirs.stft(widened(x), **options)
    assert_matches(ours.stft(x, **options), S, 100)
    detr = data.draw(st.sampled_from([None, "constant", "linear", lambda s: s - s[..., :1]]))
    expected = theirs.spectrogram(widened(x), None, detr, **options)
    assert_matches(ours.spectrogram(x, None, detr, **options), expected, 1000)
    f_axis = axis % x.ndim
    assert_matches(ours.istft(S, f_axis=f_axis), theirs.istft(S, f_axis=f_axis), 1000)


@given(
    st.integers(0, 7), st.integers(1, 5), st.integers(0, 7), st.integers(1, 9), st.integers(0, 9)
)
def test_borders_and_axes(before, length, after, hop, spare):
    win = np.pad(np.ones(length), (before, after))
    ours, theirs = both("ShortTimeFFT", win, hop, 7.0, fft_mode="centered")
    names = "p_min k_min lower_border_end invertible f_pts m_num_mid delta_t delta_f T scaling"
    for name in names.split():
        assert getattr(ours, name) == getattr(theirs, name), name
    n = (len(win) + 1) // 2 + spare
    for name in "p_max k_max p_num p_range upper_border_begin nearest_k_p extent t".split():
        assert np.array_equal(getattr(ours, name)(n), getattr(theirs, name)(n)), name
    assert ours.nearest_k_p(n, False) == theirs.nearest_k_p(n, False)
    assert_matches(ours.f, theirs.f)


@pytest.mark.parametrize("scaling", [None, "psd", "unitary"])
def test_changed_settings_survive_a_pickle(scaling):
    x = noise(40)
    pair = [
        library.ShortTimeFFT.from_win_equals_dual(np.hamming(8), 3, 5.0, scale_to=scaling)
        for library in (cs.signal, scipy.signal)
    ]
    for transform in pair:
        transform.mfft, transform.T, transform.phase_shift = 11, 0.5, 2
        transform.fft_mode = "onesided2X" if scaling else "centered"
    ours, theirs = pickle.loads(pickle.dumps(pair[0])), pair[1]
    assert_matches(ours.stft(x, 1, 5, k_offset=2), theirs.stft(x, 1, 5, k_offset=2), 10)
    assert_matches(ours.spectrogram(x, x[::-1]), theirs.spectrogram(x, x[::-1]), 10)
    with pytest.raises(ValueError, match="mfft is 7"):
        ours.mfft = 7
    for transform in ours, theirs:
        transform.scale_to("magnitude")
    assert_matches(ours.dual_win, theirs.dual_win)
    assert (ours.mfft, ours.fac_psd) == (11, pytest.approx(theirs.fac_psd))


def test_they_fuse(device):
    x, times = noise(50), noise(50, seed=1)

    def formula(x, times):
        transform = cs.signal.ShortTimeFFT.from_window("hann", 1, 8, 6, scale_to="psd")
        y = transform.istft(transform.stft(x) * 2, k1=50)
        return cs.signal.lombscargle(times, y, abs(cs.signal.CZT(50)(x)), weights=abs(x))

    assert_matches(cs.fuse(formula)(x, times), formula(x, times), 1000)


@given(st.integers(1, 12), st.data(), st.sampled_from(["float64", "complex128"]), st.booleans())
def test_windows(m, data, dtype, scaled):
    hop = data.draw(st.integers(1, m))
    for name in "check_COLA", "check_NOLA":
        for window in "hann", "bartlett", noise(m):
            assert np.equal(*both(name, window, m, m - hop))
    win, desired = 3 + noise(m, dtype), 3 + noise(m, dtype, 1)
    for pair in zip(
        *both("closest_STFT_dual_window", win, hop, desired, scaled=scaled), strict=True
    ):
        assert_matches(*pair, 100)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("CZT", (9,)), ("CZT", (9, 4, 0.9 + 0.3j, 1j)), ("ZoomFFT", (9, [0.2, 0.7], 13))],
)
def test_contours(device, name, arguments):
    ours, theirs = both(name, *arguments)
    x = noise((9, 2))
    assert_matches(pickle.loads(pickle.dumps(ours))(x, axis=0), theirs(x, axis=0), 100)
    assert_matches(ours.points(), theirs.points(), 10)
    assert (ours.m, ours.w, ours.a) == pytest.approx((theirs.m, theirs.w, theirs.a))


@given(st.sampled_from([False, True, "amplitude"]), st.booleans(), st.booleans(), st.data())
def test_lombscargle(device, normalize, floating_mean, weighted, data):
    n = data.draw(st.integers(8, 40))
    x, y = 5 * noise(n), data.draw(signals((n,), REAL_TYPES))
    freqs = np.linspace(0.5, 4, data.draw(st.integers(1, 5)))
    weights = 1 + abs(noise(n, seed=1)) if weighted else None
    options = {"normalize": normalize, "floating_mean": floating_mean, "weights": weights}
    assert_matches(*both("lombscargle", x, y, freqs, **options), 1e4)
