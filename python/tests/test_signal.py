import itertools

import numpy as np
import pytest
import scipy.signal
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, assert_like_scipy, axes_of, axis_lists_of, shapes, signals

import cisoid as cs

FLOATS = ["float32", "float64", "complex64", "complex128"]
MODES = st.sampled_from(["full", "same", "valid"])
EXTENSIONS = "constant wrap edge smooth symmetric reflect antisymmetric antireflect line".split()
RATES = st.integers(1, 7)


def check(name, *arguments, **options):
    assert_like_scipy(getattr(cs.signal, name), getattr(scipy.signal, name), *arguments, **options)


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
    a = data.draw(signals(shapes(longest=30), FLOATS))
    axes = data.draw(axis_lists_of(a))
    lengths = [
        st.integers(1, n) if {axis, axis - a.ndim} & {*axes} else st.sampled_from([1, n])
        for axis, n in enumerate(a.shape)
    ]
    b = data.draw(signals(st.tuples(*lengths), FLOATS))
    check(name, a, b, mode, axes)


@given(st.data(), st.none() | st.integers(1, 40))
def test_hilbert(device, data, n):
    x = data.draw(signals(types=REAL_TYPES))
    check("hilbert", x, n, data.draw(axes_of(x)))


@given(st.data(), st.tuples(*[st.sampled_from([1, 3, 7, 9])] * 2))
def test_hilbert2_at_odd_lengths(device, data, lengths):
    x = data.draw(signals(shapes(3), REAL_TYPES))
    check("hilbert2", x, lengths, data.draw(axis_lists_of(x, 2, 2)))


@given(st.data(), st.none() | st.integers(1, 20), st.sampled_from(["lowpass", "all", None]))
def test_envelope(device, data, n_out, residual):
    x = data.draw(signals(types=FLOATS))
    axis = data.draw(axes_of(x))
    n = x.shape[axis]
    start = data.draw(st.integers(-(n // 2), (n - 1) // 2))
    stop = data.draw(st.integers(start + 1, (n + 1) // 2))
    assume(start != 0 and stop != 0)  # SciPy misreads such bands.
    check("envelope", x, (start, stop), n_out=n_out, residual=residual, axis=axis)


@given(st.data(), RATES, RATES, st.sampled_from(EXTENSIONS))
def test_upfirdn(device, data, up, down, mode):
    h, x = data.draw(signals(shapes(1, 40))), data.draw(signals())
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1)  # SciPy divides by zero to extend one sample.
    check("upfirdn", h, x, up, down, axis, mode, 2 if mode == "constant" else 0)


@given(st.data(), RATES, RATES, st.sampled_from([*EXTENSIONS, "mean", "minimum", "median"]))
def test_resample_poly(device, data, up, down, padtype):
    x = data.draw(signals(types=["float32", "float64", "int32"] if padtype == "median" else FLOATS))
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1 and up != down)
    window = data.draw(st.sampled_from([("kaiser", 5.0), "hann", 8.0, [0.25, 0.5, 0.5, 0.25]]))
    check("resample_poly", x, up, down, axis, window, padtype)


@given(st.data(), st.integers(1, 30), st.sampled_from([None, "hann", ("tukey", 0.3), np.cos]))
def test_resample(device, data, num, window):
    x = data.draw(signals(types=FLOATS))
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1)
    domain = data.draw(st.sampled_from(["time", "freq"])) if x.dtype.kind == "c" else "time"
    check("resample", x, num, None, axis, window, domain, dtype=x.dtype)


def test_resample_gives_times_when_given_them(device):
    y, t = cs.signal.resample([3, 1], 4, t=[10, 12])
    np.testing.assert_allclose([y, t], [[3, 2, 1, 2], [10, 11, 12, 13]])


def test_stays_right_where_scipy_is_not(device):
    samples = np.array([200, 200], np.int16)
    assert cs.signal.convolve(samples, samples).tolist() == [40000, 80000, 40000]
    with pytest.raises(OverflowError, match="does not fit in int64"):
        cs.signal.convolve([2**40], [2**40])
    assert cs.signal.correlation_lags(5, 2, "same").tolist() == [-1, 0, 1, 2, 3]
    assert cs.signal.correlate2d([[1j]], [[1, 2]], "valid").tolist() == [[2j, 1j]]
    stripes = np.outer([1.0, -1, 1, -1], np.ones(4))
    np.testing.assert_allclose(cs.signal.hilbert2(stripes), stripes, atol=1e-15)
    rows = cs.signal.fftconvolve([[1, 2, 3, 4]], [[1, 0], [0, 1]], "same", axes=1)
    np.testing.assert_allclose(rows, [[1, 2, 3, 4], [0, 1, 2, 3]], atol=1e-15)
    parts = cs.signal.envelope([5, 3, 1, 3], (0, 1), residual="all")
    np.testing.assert_allclose(parts, [[3, 3, 3, 3], [2, 0, -2, 0]], atol=1e-15)


def test_circular_functions_broadcast_over_the_other_axes(device):
    a, b = np.random.default_rng(1).standard_normal((2, 3, 8, 4))
    spectrum, other = np.fft.fft2(a), np.fft.fft2(b[0])
    for ours, product in [
        (cs.signal.circular_convolve, spectrum * other),
        (cs.signal.circular_correlate, spectrum * other.conj()),
    ]:
        np.testing.assert_allclose(ours(a, b[0], (-2, -1)), np.fft.ifft2(product).real, atol=1e-13)


def test_signal_functions_work_inside_fuse(device):
    def chain(x):
        y = cs.signal.resample_poly(x, 3, 2, axis=1, padtype="line")
        y = cs.signal.convolve2d(y, np.ones((2, 3)), "same", "symm")
        y = cs.signal.fftconvolve(y, cs.signal.firwin2(5, [0, 1], [1, 0])[None], "same", 1)
        return cs.signal.envelope(y, n_out=16)

    x = np.random.default_rng(1).standard_normal((3, 21))
    np.testing.assert_allclose(cs.fuse(chain)(x), chain(x), atol=1e-13)


X = [1.0, 2.0, 3.0, 4.0]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "error"),
    [
        ("hilbert", ([1j],), {}, ValueError),
        ("hilbert", (X,), {"axis": 1}, IndexError),
        ("hilbert2", ([X],), {"N": (1, 0)}, ValueError),
        ("envelope", (np.array(X), (0, 1.0)), {}, ValueError),
        ("convolve", (X, [X]), {}, ValueError),
        ("convolve", (X, X), {"method": "fast"}, ValueError),
        ("fftconvolve", (X, X), {"axes": [0.0]}, ValueError),
        ("convolve2d", ([X], [X]), {"boundary": "reflect"}, ValueError),
        ("convolve2d", ([X], [X]), {"fillvalue": [1, 2]}, ValueError),
        ("upfirdn", ([], X), {}, ValueError),
        ("upfirdn", (X, X), {"mode": "mean"}, ValueError),
        ("resample_poly", (X, 1.5, 1), {}, ValueError),
        ("resample_poly", (X, 2, 1), {"window": "hanning"}, ValueError),
        ("resample_poly", (X, 2, 1), {"padtype": "edge", "cval": 1}, ValueError),
        ("resample", (X, 2), {"window": np.ones(3)}, ValueError),
        ("firwin", (5, [[0.1, 0.2]]), {}, ValueError),
        ("firwin", (5, 0.1), {"pass_zero": 1}, ValueError),
        ("firwin2", (4, [0, 1], [1, 1]), {}, ValueError),
        ("firls", (3, [0, 1], [1, 0]), {"weight": []}, ValueError),
        ("get_window", ((1.0, 2.0), 4), {}, ValueError),
        ("freqz", (X,), {"fs": None}, ValueError),
        ("get_window", (["hann"], 4), {}, ValueError),
        ("get_window", ("hann", 4.0), {}, ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, arguments, options, error):
    with pytest.raises(error):
        getattr(scipy.signal, name)(*arguments, **options)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.signal, name)(*arguments, **options)


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_a_nan_in_an_image_stays_local(device, name):
    image, taps = np.ones((64, 64)), np.ones((25, 25))
    image[30, 30] = np.nan
    got, want = getattr(cs.signal, name)(image, taps), getattr(scipy.signal, name)(image, taps)
    np.testing.assert_array_equal(got, want)


def test_resample_tells_apart_calls_on_one_layout(device):
    cases = itertools.product([5, 12], [0, 1], ["time", "freq"], [None, "hann", None])
    for seed, (num, axis, domain, window) in enumerate(cases):
        x = np.random.default_rng(seed).standard_normal((8, 16)).view(complex)
        check("resample", x, num, axis=axis, domain=domain, window=window)
