import numpy as np
import pytest
import scipy.signal
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, axes_of, check, signals, widened
from support import assert_matches, noise

import cisoid as cs

MODES = ["mirror", "constant", "nearest", "wrap", "interp"]


@given(st.data(), st.sampled_from(["linear", "l", "constant", "c"]))
def test_detrend(device, data, kind):
    x = data.draw(signals())
    axis = data.draw(axes_of(x))
    points = data.draw(st.lists(st.integers(0, x.shape[axis]), min_size=1, max_size=4))
    check("detrend", x, axis, kind, points)


@given(st.data(), st.integers(1, 9), st.integers(0, 4), st.sampled_from(["conv", "dot"]))
def test_savgol_coeffs(data, length, deriv, use):
    order = data.draw(st.integers(0, min(length - 1, 4)))
    position = data.draw(st.none() | st.integers(0, 2 * length - 1).map(lambda k: k / 2))
    arguments = length, order, deriv, -0.7, position, use
    expected = scipy.signal.savgol_coeffs(*arguments)
    assert_matches(cs.signal.savgol_coeffs(*arguments), expected, scale=1e3)


@given(st.data(), st.integers(1, 9), st.integers(0, 3), st.sampled_from(MODES))
def test_savgol_filter(device, data, length, deriv, mode):
    x = data.draw(signals(types=REAL_TYPES))
    axis = data.draw(axes_of(x))
    length = min(length, x.shape[axis]) if mode == "interp" else length
    arguments = length, data.draw(st.integers(0, min(length - 1, 3))), deriv, 2.0, axis, mode, 1.5
    expected = scipy.signal.savgol_filter(x, *arguments)
    scale = 1 if expected.dtype == np.float32 else 100  # SciPy's taps have errors of their own.
    assert_matches(cs.signal.savgol_filter(x, *arguments), expected, scale)


@given(st.data(), st.none() | st.sampled_from([0.5, 20]))
def test_wiener(device, data, power):
    x = data.draw(signals(types=REAL_TYPES))
    size = data.draw(st.none() | st.integers(2, 5) | st.tuples(*[st.integers(2, 30)] * x.ndim))
    with np.errstate(all="ignore"):
        expected = scipy.signal.wiener(widened(x), size, power)
    assume(np.isfinite(expected).all())
    assert_matches(cs.signal.wiener(x, size, power), expected, scale=10)


def test_smoothing_works_inside_fuse(device):
    def chain(signal, x):
        y = signal.savgol_filter(signal.detrend(x, bp=[20, 40]), 11, 3)
        return signal.wiener(y, (1, 5), abs(x))

    x = noise((3, 70))
    fused = cs.fuse(lambda x: chain(cs.signal, x))
    assert_matches(fused(cs.asarray(x)), chain(scipy.signal, x), scale=100)


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("detrend", (np.ones(4), -1, "cubic"), ValueError),
        ("detrend", (np.ones(4), -1, "linear", 5), ValueError),
        ("detrend", (np.ones(4), 1), IndexError),
        ("savgol_coeffs", (5, 5), ValueError),
        ("savgol_coeffs", (5, 2, -1), ValueError),
        ("savgol_coeffs", (5, 2, 0, 1.0, 5), ValueError),
        ("savgol_filter", (np.ones(4), 5, 2), ValueError),
        ("savgol_filter", (np.ones(4), 3, 2, 0, 1.0, 0, "reflect"), ValueError),
        ("wiener", (np.ones(4), 0), ValueError),
        ("wiener", (np.ones(4), (3, 3)), ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, arguments, error):
    with pytest.raises(error):
        getattr(scipy.signal, name)(*arguments)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.signal, name)(*arguments)
