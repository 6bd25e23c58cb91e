import numpy as np
import pytest
import scipy.signal
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import axis_lists_of, check, shapes, signals
from support import INEXACT

import cisoid as cs

MODES = st.sampled_from(["full", "same", "valid"])


@st.composite
def operands(draw, ndim=None):
    """Two arrays and a mode that suits their shapes, with the type of their convolution."""
    a = draw(signals(shapes(ndim)))
    b = draw(signals(shapes(a.ndim)))
    excess = np.subtract(a.shape, b.shape)
    mode = draw(MODES)
    if mode == "valid" and excess.min() < 0 < excess.max():
        mode = "same"
    dtype = np.result_type(a, b)
    return a, b, mode, dtype if dtype.kind in "fc" else np.dtype("int64")


@pytest.mark.parametrize("name", ["convolve", "correlate"])
@given(operands(), st.sampled_from(["auto", "direct", "fft"]))
def test_convolve_and_correlate(device, name, operands, method):
    a, b, mode, dtype = operands
    check(name, a, b, mode, method, dtype=dtype)


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
@given(operands(2), st.sampled_from(["fill", "wrap", "symm"]), st.sampled_from([0, 3]))
def test_two_dimensions(device, name, operands, boundary, fillvalue):
    a, b, mode, dtype = operands
    # Where it swaps the operands, SciPy conjugates the wrong one.
    assume(
        not (name == "correlate2d" and mode == "valid" and a.size < b.size and dtype.kind == "c")
    )
    check(name, a, b, mode, boundary, fillvalue, dtype=dtype)


@given(st.data(), st.sampled_from(["fftconvolve", "oaconvolve"]), MODES)
def test_convolution_over_chosen_axes(device, data, name, mode):
    a = data.draw(signals(shapes(longest=30), INEXACT))
    axes = data.draw(axis_lists_of(a))
    lengths = [
        st.integers(1, n) if {axis, axis - a.ndim} & {*axes} else st.sampled_from([1, n])
        for axis, n in enumerate(a.shape)
    ]
    b = data.draw(signals(st.tuples(*lengths), INEXACT))
    check(name, a, b, mode, axes)


def test_circular_functions_broadcast_over_the_other_axes(device):
    a, b = np.random.default_rng(1).standard_normal((2, 3, 8, 4))
    spectrum, other = np.fft.fft2(a), np.fft.fft2(b[0])
    for ours, product in [
        (cs.signal.circular_convolve, spectrum * other),
        (cs.signal.circular_correlate, spectrum * other.conj()),
    ]:
        np.testing.assert_allclose(ours(a, b[0], (-2, -1)), np.fft.ifft2(product).real, atol=1e-13)


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_a_nan_in_an_image_stays_local(device, name):
    image, taps = np.ones((64, 64)), np.ones((25, 25))
    image[30, 30] = np.nan
    got, want = getattr(cs.signal, name)(image, taps), getattr(scipy.signal, name)(image, taps)
    np.testing.assert_array_equal(got, want)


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
    st.sampled_from([cs.signal.convolve, cs.signal.correlate]),
)
def test_auto_is_direct_wherever_scipys_is(shape, mode, function):
    taps = (longest_direct_filter(shape, mode),) * len(shape)
    x, h = cs.zeros(shape, device="cpu"), cs.zeros(taps, device="cpu")
    assert "spectral" not in cs.explain(function, x, h, mode)


@pytest.mark.parametrize(("dtype", "taps"), [("f4", 200), ("c8", 100)])
def test_auto_keeps_a_nan_local_in_a_complex_signal(device, dtype, taps):
    x = np.ones(100_000, "c8")
    x[5000] = np.nan
    assert np.isnan(cs.signal.convolve(x, np.ones(taps, dtype))).sum() == taps
    assert cs.signal.choose_conv_method(x, np.ones(3 * taps, dtype)) == "fft"
