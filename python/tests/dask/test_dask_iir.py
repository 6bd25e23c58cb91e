"""Recursive filters on any chunks, against SciPy on whole arrays."""

import weakref

import hypothesis.strategies as st
import numpy as np
import pytest
import scipy.signal
from hypothesis import given, settings
from support import chunks_of, noise

da = pytest.importorskip("dask.array")
csd = pytest.importorskip("cisoid.dask")

STABLE = [
    scipy.signal.butter(5, 0.1, output="sos"),
    scipy.signal.ellip(3, 1, 40, [0.2, 0.3], "bandstop", output="sos"),
    np.array([[1, 2, 0, 1, 0, 0]]),
    np.array([[1, 1j, 0, 1, -0.9j, 0], [2, 0, 1, 1, 0.5, 0.3 + 0.2j]]),
]
UNDAMPED = [np.array([[1, 0, 0, 1, -2, 1]]), np.array([[1, 1, 0, 1, -1.1, 0], [1, 0, 0, 1, 0, 1]])]

few = settings(max_examples=min(settings().max_examples, 20))


@st.composite
def signals(draw, shortest):
    """Noise, the same in uneven chunks, and its time axis."""
    shape = draw(st.lists(st.integers(1, 3), max_size=2))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, draw(st.integers(shortest, 60)))
    x = noise(shape, draw(st.sampled_from(["uint8", "float32", "float64", "complex128"])))
    return x, da.from_array(x, draw(chunks_of(shape))), axis


def assert_near(lazy, want, tolerance=1e-13):
    got = lazy.compute(scheduler="synchronous")
    assert (lazy.shape, lazy.dtype) == (got.shape, got.dtype) == (want.shape, want.dtype)
    assert np.linalg.norm(got - want) <= tolerance * np.linalg.norm(want)


@few
@given(signals(1), st.sampled_from(STABLE + UNDAMPED), st.sampled_from(["float64", "complex128"]))
def test_sosfilt_from_any_state(device, signal, sos, state_type):
    x, lazy, axis = signal
    sos = sos * 1.0
    zi = noise((len(sos), *x.shape[:axis], 2, *x.shape[axis + 1 :]), state_type, seed=1)
    assert_near(csd.sosfilt(sos, lazy, axis), scipy.signal.sosfilt(sos, x, axis))
    for got, want in zip(
        csd.sosfilt(sos, lazy, axis, zi), scipy.signal.sosfilt(sos, x, axis, zi), strict=True
    ):
        assert_near(got, want)


@few
@given(
    signals(22),
    st.sampled_from(STABLE),
    st.sampled_from(["odd", "even", "constant", None]),
    st.none() | st.integers(0, 21),
)
def test_sosfiltfilt_with_any_padding(device, signal, sos, padtype, padlen):
    x, lazy, axis = signal
    sos = sos * 1.0
    want = scipy.signal.sosfiltfilt(sos, x.astype(np.result_type(x, "f8")), axis, padtype, padlen)
    assert_near(csd.sosfiltfilt(sos, lazy, axis, padtype, padlen), want)


@pytest.mark.parametrize("kind", ["lowpass", "highpass"])
def test_slow_poles_cost_no_digits(device, kind):
    sos, x = scipy.signal.butter(8, 1e-4, kind, output="sos"), noise(200_000, "float32")
    exact = scipy.signal.sosfilt(sos.astype(np.longdouble), x)
    lazy = da.from_array(x, 9973)
    scipys_error = np.linalg.norm(scipy.signal.sosfilt(sos, x) - exact) / np.linalg.norm(exact)
    assert_near(csd.sosfilt(sos, lazy), exact.astype("f8"), scipys_error)
    assert_near(csd.sosfilt(sos, lazy, dtype="f4"), exact.astype("f4"), 2e-6)


def test_growth_and_nans_reach_only_forwards(device):
    x = np.r_[np.zeros(40_000), 1, 0, 0, np.nan, 0, 0]
    y = csd.sosfilt([[1, 0, 0, 1, -3, 0]], da.from_array(x, 10_001)).compute()
    np.testing.assert_allclose(y, np.r_[x[:-6], 1, 3, 9, [np.nan] * 3], rtol=1e-14)


def test_an_empty_signal_keeps_the_state(device):
    y, zf = csd.sosfilt(STABLE[2], da.zeros(0), zi=da.from_array([[7.0, 8.0]], 1))
    assert (y.compute().shape, zf.compute().tolist()) == ((0,), [[7, 8]])


@pytest.mark.parametrize("name", ["sosfilt", "sosfiltfilt"])
def test_only_a_few_chunks_are_held_at_once(name):
    made, held = [], []

    def source():
        held.append(sum(chunk() is not None for chunk in made))
        made.append(weakref.ref(chunk := np.ones(100)))
        return chunk

    x = da.map_blocks(source, chunks=((100,) * 60,), meta=np.empty(0))
    getattr(csd, name)(STABLE[0], x).sum().compute(scheduler="synchronous")
    assert len(held) >= 60
    assert max(held) < 8


def test_bad_arguments_are_refused_before_any_work():
    x, sos = da.ones((3, 18), chunks=2), STABLE[0]
    for call, text in [
        (lambda: csd.sosfilt(2 * sos, x), "sosfilt: .*ones"),
        (lambda: csd.sosfilt(sos, x, zi=np.zeros((3, 2))), r"has shape \(3, 3, 2\)"),
        (lambda: csd.sosfiltfilt(sos, x), "padlen is 18, .* the 18 samples"),
        (lambda: csd.sosfiltfilt(sos, x, padlen=-1), "padlen is -1"),
        (lambda: csd.sosfiltfilt(sos, x, padtype="wrap"), "sosfiltfilt: padtype"),
    ]:
        with pytest.raises(ValueError, match=text):
            call()
