"""Differences, repeats, look-ups and views as other types, beside NumPy."""

import numpy as np
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DTYPES,
    INTEGERS,
    REALS,
    assert_array,
    assert_matches,
    filled_shapes,
    noise,
    views,
)

import cisoid as cs

SPECIAL = [-np.inf, -1, 0, 0.5, 1, 2, np.inf, np.nan]


def check(formula, *arrays):
    """NumPy's call runs here when it is given Arrays, inside fuse too, and gives the same."""
    with np.errstate(all="ignore"):
        want = formula(*arrays)
    for function in formula, cs.fuse(formula):
        got = function(*map(cs.asarray, arrays))
        assert type(got) is cs.Array
        assert_matches(got, want, scale=10)


@given(x=views(shape=filled_shapes), data=st.data())
def test_diff_and_ptp(device, x, data):
    axis, n = data.draw(st.integers(-x.ndim, x.ndim - 1)), data.draw(st.integers(0, 8))
    check(lambda x: np.diff(x, n, axis), x)
    check(lambda x: np.diff(x, min(n, 2), axis, prepend=1, append=x), x)
    if x.dtype != bool:
        check(lambda x: np.ptp(x, axis if n else None, keepdims=n > 4), x)


@given(x=views(), counts=st.lists(st.integers(0, 3), max_size=4), data=st.data())
def test_tile_repeat_and_outer(device, x, counts, data):
    check(lambda x: np.tile(x, counts), x)
    axis = data.draw(st.none() | st.integers(-1, max(x.ndim - 1, 0)))
    each = np.resize([*counts, 2], x.size if axis is None or x.ndim == 0 else x.shape[axis])
    check(lambda x: np.repeat(x, len(counts), axis), x)
    check(lambda x: x.repeat(each, axis), x)
    check(np.outer, x, data.draw(views(shape=(2, 3))))


@given(x=views(["int32", "uint64", *REALS]))
def test_angles(device, x):
    check(lambda x: np.stack([np.deg2rad(x), np.rad2deg(x), np.radians(x), np.degrees(x)]), x)


@pytest.mark.parametrize("dtype", [*REALS, "complex64", "complex128"])
def test_nan_to_num(device, dtype):
    x = np.array(SPECIAL, dtype)
    if x.dtype.kind == "c":
        x.imag = SPECIAL[::-1]
    check(np.nan_to_num, x)
    check(lambda x: np.nan_to_num(x, nan=np.inf, posinf=-np.inf, neginf=3), x)
    want = np.nan_to_num(x)
    for target in cs.array(x), x:
        assert cs.nan_to_num(target, copy=False) is target
        np.testing.assert_array_equal(target, want)
    assert_matches(cs.nan_to_num([1, 2], copy=False), [1, 2])


@given(n=st.integers(0, 70) | st.just(1025), v=views(), dtype=st.sampled_from(DTYPES))
def test_searchsorted(device, n, v, dtype):
    a = noise(n, dtype)
    check(lambda a, v: np.searchsorted(a, v), np.sort(a), v)
    check(lambda a, order: a.searchsorted(a, "right", order), a, np.argsort(a))


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_puts_nan_last(device, side):
    check(lambda a, v: np.searchsorted(a, v, side), np.repeat(SPECIAL, 2), np.array(SPECIAL))


@given(x=views([*INTEGERS, *REALS]), n=st.integers(1, 70), dtype=st.sampled_from(DTYPES))
def test_interp(device, x, n, dtype):
    xp, fp = np.linspace(-2, 3, n), noise(n, dtype)
    check(np.interp, x, xp, fp)
    check(lambda x, xp, fp: np.interp(x, xp, fp, -5, np.nan), x, xp, fp)
    check(lambda x, fp: np.interp(x, xp[::-1], fp, period=-5.5), x, fp)


@given(points=st.lists(st.tuples(*[st.sampled_from(SPECIAL[:-1])] * 2), min_size=1, max_size=5))
def test_interp_with_steps_and_infinities(device, points):
    xp, fp = np.array(sorted(points), float).T
    check(np.interp, np.array([*SPECIAL, 0.25, 1.5, -3]), xp, fp)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda xp: xp.diff([1, 2], -1), ValueError),
        (lambda xp: xp.diff(1), ValueError),
        (lambda xp: xp.diff([[1, 2]], prepend=[1]), ValueError),
        (lambda xp: xp.ptp([]), ValueError),
        (lambda xp: xp.ptp([True]), TypeError),
        (lambda xp: xp.tile([1], -1), ValueError),
        (lambda xp: xp.repeat([1, 2], [1, 2, 3]), ValueError),
        (lambda xp: xp.repeat([1, 2], [1, -1]), ValueError),
        (lambda xp: xp.repeat([1, 2], np.ones(2)), TypeError),
        (lambda xp: xp.repeat([1, 2], 2, 1), np.exceptions.AxisError),
        (lambda xp: xp.deg2rad([1j]), TypeError),
        (lambda xp: xp.searchsorted([[1]], 1), ValueError),
        (lambda xp: xp.searchsorted([1], 1, "middle"), ValueError),
        (lambda xp: xp.searchsorted([1], 1, sorter=[1]), ValueError),
        (lambda xp: xp.searchsorted([1], 1, sorter=np.zeros(1)), TypeError),
        (lambda xp: xp.interp(1, [], []), ValueError),
        (lambda xp: xp.interp(1, [1], [1, 2]), ValueError),
        (lambda xp: xp.interp(1, [1], [1], period=0), ValueError),
        (lambda xp: xp.interp(np.array([1j]), [1], [1]), TypeError),
    ],
)
def test_errors_are_numpys(call, error):
    for library in np, cs:
        with pytest.raises(error):
            call(library)


def test_float16_is_widened(device):
    x = noise((4, 6), "float16")[::-1, ::2]
    assert_matches(cs.fft.rfft(x), scipy.fft.rfft(x))
    assert_matches(cs.asarray(x), x.astype("float32"))
    assert (cs.ones(1, "float32") * np.float16(2)).dtype == "float32"
    want = x + x
    assert cs.add(x, x, out=x) is x
    np.testing.assert_array_equal(x, want)
    with pytest.raises(ValueError, match="copy"):
        cs.asarray(x, copy=False)


EDITS = [
    "z.real = 3", "z.imag[1:] = x[0, :3]", "z.real *= 2", "z[::2] += 1j", "re[0] = im[1]",
    "im += re", "pairs[1, 1:4] = 7", "pairs.view('complex64')[2] *= 1j", "z[:, 0].imag = 9",
    "z.T.real[[0, 0, 2]] = x[:3, :4]", "z[mask] += 1", "pairs[...] = pairs[::-1]",
]  # fmt: skip


@given(edits=st.lists(st.sampled_from(EDITS), max_size=6))
def test_typed_views_follow_each_others_writes(device, edits):
    def edited(x):
        z = (x + 1).view("complex64")
        names = {"re": z.real, "im": z.imag, "pairs": z.view("float32"), "mask": noise(4, bool)}
        exec("\n".join(edits), names | {"x": x, "z": z})
        return np.concatenate([names["re"], names["im"], names["pairs"], abs(z)], axis=1)

    check(edited, noise((4, 6), "float32"))


def test_a_view_as_another_type_shares_memory(device):
    want = noise((4, 6), "float32")
    x = cs.array(want)
    for dtype in "complex64", "int32", "uint8", "int64", None:
        assert_array(x[::-2, 2:].view(dtype), want[::-2, 2:].view(dtype or "float32"), device)
    for each in x, want:
        each.view("complex64")[1:, 1] *= 1j
        each.view("complex64").view("float32")[0, 1] = 5
    assert_array(x, want, device)
    check(lambda x: (2 * x.view("complex64").conj()).view("float32"), want)
    for bad in x[:, :3], x[:, ::3], x[:, 1:3], x[0, 0]:
        with pytest.raises(ValueError, match="^view: "):
            bad.view("complex64")
    with pytest.raises(cs.TraceError, match="^view: "):
        cs.fuse(lambda x: x.view("int32"))(x)
