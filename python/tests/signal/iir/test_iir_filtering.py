"""The recursive filters beside SciPy's. The C++ tests hold them to the exact recursion."""

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy_oracle import axes_of, check, signals, widened
from support import assert_matches, noise

import cisoid as cs
from cisoid import signal

SOS = scipy.signal.butter(5, 0.4, output="sos")
POLYNOMIALS = [
    scipy.signal.butter(1, 0.3),
    scipy.signal.cheby1(4, 1, 0.5),
    (noise(30), np.array([2, -1.0])),
    (noise(6), np.array([4.0])),
]
precisions = st.sampled_from(["float32", "float64"])


@st.composite
def filters(draw):
    """The name of SciPy's function for one pass, and its coefficients."""
    precision = draw(precisions)
    parts = draw(st.sampled_from([(SOS,), *POLYNOMIALS]))
    return "sosfilt" if len(parts) == 1 else "lfilter", [x.astype(precision) for x in parts]


def long_signals(types=("float32", "float64", "complex64", "int16")):
    return signals(st.sampled_from([(100,), (2, 101), (3, 2, 99)]), list(types))


@given(filters(), signals(), st.data())
def test_one_pass_from_rest_and_from_a_state(named, x, data):
    name, coefficients = named
    axis = data.draw(axes_of(x))
    check(name, *coefficients, x, axis=axis)

    shape = list(x.shape)
    shape[axis] = 2 if name == "sosfilt" else max(map(len, coefficients)) - 1
    zi = noise([len(SOS), *shape] if name == "sosfilt" else shape, data.draw(precisions))
    theirs = getattr(scipy.signal, name)(*coefficients, x, axis, zi)
    for got, want in zip(getattr(signal, name)(*coefficients, x, axis, zi), theirs, strict=True):
        assert_matches(got, want, scale=20)


@given(
    filters(),
    long_signals(["float32", "float64", "complex64"]),
    st.sampled_from(["odd", "even", "constant", None]),
    st.sampled_from([None, 0, 7]),
)
def test_both_ways(named, x, padtype, padlen):
    name = {"sosfilt": "sosfiltfilt", "lfilter": "filtfilt"}[named[0]]
    check(name, *named[1], x, padtype=padtype, padlen=padlen)


@pytest.mark.parametrize("polynomials", POLYNOMIALS)
@pytest.mark.parametrize(("length", "irlen"), [(3, None), (90, None), (900, None), (900, 40)])
def test_gustafssons_method(device, polynomials, length, irlen):
    arguments = (*polynomials, noise((length, 2)), 0, "odd", None, "gust", irlen)
    want = scipy.signal.filtfilt(*arguments)
    assert_allclose(signal.filtfilt(*arguments), want, atol=1e-10 * abs(want).max(), rtol=0)


@given(
    long_signals(),
    st.integers(2, 5),
    st.sampled_from([None, 3, 4]),
    st.sampled_from(["iir", "fir"]),
    st.booleans(),
)
def test_decimate(x, q, n, ftype, zero_phase):
    dtype = x.dtype if x.dtype.kind != "i" else "float64"
    got = signal.decimate(x, q, n, ftype, zero_phase=zero_phase)
    want = scipy.signal.decimate(widened(x), q, n, ftype, zero_phase=zero_phase)
    assert_matches(got, want.astype(dtype), scale=20)


@pytest.mark.parametrize("zero_phase", [False, True])
@pytest.mark.parametrize(
    "polynomials",
    [POLYNOMIALS[1], ([1, 2, 3, 1], [2]), ([1j, 2], [1]), ([1, 1j], [1, 0.5j])],
    ids=["iir", "fir", "complex fir", "complex iir"],
)
def test_decimate_by_a_system(device, polynomials, zero_phase):
    x, system = noise((50, 2), "complex128"), scipy.signal.dlti(*polynomials)
    arguments = (x, 3, None, system, 0, zero_phase)
    assert_matches(signal.decimate(*arguments), scipy.signal.decimate(*arguments), scale=20)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_states_and_division(device, precision):
    b, a = (x.astype(precision) for x in POLYNOMIALS[1])
    past = noise(3, precision)
    for name, arguments in [
        ("sosfilt_zi", [SOS.astype(precision)]),
        ("lfilter_zi", [b, a]),
        ("lfiltic", [b, a, past]),
        ("lfiltic", [b, a, past, past[:1]]),
    ]:
        assert_matches(getattr(signal, name)(*arguments), getattr(scipy.signal, name)(*arguments))
    x = noise(20, precision)
    for got, want in zip(signal.deconvolve(x, a), scipy.signal.deconvolve(x, a), strict=True):
        assert_matches(got, want, scale=1e9 if precision == "float32" else 20)


def test_single_precision_keeps_double_coefficients_and_states(device):
    sos = scipy.signal.butter(4, 10, fs=48000, output="sos")
    x = noise(30_000, "float32")
    want = scipy.signal.sosfilt(sos, x)
    first, zf = signal.sosfilt(sos, x[:9000], zi=np.zeros((2, 2)), dtype=np.float32)
    second, zf = signal.sosfilt(sos, x[9000:], zi=zf, dtype=np.float32)
    stream = signal.IirFilter(sos, dtype="float32")
    for pieces in ([first, second], [stream.process(piece) for piece in np.split(x, 30)]):
        y = np.concatenate(pieces)
        assert (y.dtype, zf.dtype) == (np.float32, np.float64)
        assert np.linalg.norm(y - want) < 2e-6 * np.linalg.norm(want)


def test_a_stream_starts_from_a_state(device):
    x, (b, a) = noise((40, 3)), POLYNOMIALS[1]
    zi = signal.lfilter_zi(b, a)[:, None] * x[0]
    want = scipy.signal.lfilter(b, a, x, 0, zi)[0]
    assert_matches(signal.IirFilter(b, a, zi=zi).process(x), want)


def test_fuses_with_coefficients_from_anywhere(device):
    x = noise((3, 200))
    want = abs(scipy.signal.sosfilt(SOS, 2 * x))
    given_sos = cs.fuse(lambda sos, x: abs(signal.sosfilt(sos, 2 * x)))
    captured = cs.fuse(lambda x: abs(signal.sosfilt(SOS, 2 * x)))
    designed = cs.fuse(lambda x: abs(signal.sosfilt(signal.butter(5, 0.4, output="sos"), 2 * x)))
    for fused, arguments in [(given_sos, (SOS, x)), (captured, (x,)), (designed, (x,))]:
        assert_matches(fused(*arguments), want)
        assert len(fused.explain(*arguments).splitlines()) == 2


def test_raises_what_scipy_raises():
    with pytest.raises(NotImplementedError, match="lfilter: every argument holds integers"):
        signal.lfilter([1], [1, 1], [1, 2])
    assert signal.lfilter([1], [1, 1], [1, 2], dtype=float).tolist() == [1, 1]
    with pytest.raises(ValueError, match="padtype"):
        signal.sosfiltfilt(SOS, np.ones(50), padtype="wrap")
    with pytest.raises(TypeError, match="decimate: q"):
        signal.decimate(np.ones(50), 0.5)
