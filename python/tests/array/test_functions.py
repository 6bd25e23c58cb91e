"""The array functions against NumPy's, on drawn shapes, strides, types and axes."""

import hypothesis.extra.numpy as hnp
import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given
from support import DTYPES, INEXACT, INTEGERS, REALS, assert_matches, filled_shapes, views

import cisoid as cs

pytestmark = [
    pytest.mark.usefixtures("device"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

NUMBERS = INTEGERS + INEXACT


def cases(*groups):
    return [pytest.param(name, types, id=name) for names, types in groups for name in names.split()]


UNARY = cases(
    ("abs conj real imag isnan isinf isfinite logical_not", NUMBERS),
    ("negative square sign", NUMBERS),
    ("reciprocal angle sqrt exp expm1 log log2 log10 log1p sinc rint", INEXACT),
    ("sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh", INEXACT),
    ("floor ceil trunc signbit", REALS),
    ("invert", ["bool", *INTEGERS]),
)
BINARY = cases(
    ("add subtract multiply divide minimum maximum", INEXACT),
    ("add subtract multiply divide minimum maximum floor_divide remainder", INTEGERS[:-1]),
    ("equal not_equal less less_equal greater greater_equal", DTYPES),
    ("logical_and logical_or logical_xor", DTYPES),
    ("bitwise_and bitwise_or bitwise_xor left_shift right_shift", INTEGERS[:-1]),
    ("arctan2 hypot floor_divide remainder power copysign nextafter logaddexp", REALS),
)


def axes_of(x):
    return st.none() | st.integers(-x.ndim, x.ndim - 1) | hnp.valid_tuple_axes(x.ndim)


@pytest.mark.parametrize(("name", "dtypes"), UNARY)
@given(data=st.data())
def test_unary(name, dtypes, data):
    x = data.draw(views(dtypes))
    assert_matches(getattr(cs, name)(x), getattr(np, name)(x))


@pytest.mark.parametrize(("name", "dtypes"), BINARY)
@given(data=st.data(), shapes=hnp.mutually_broadcastable_shapes(num_shapes=2, min_side=0))
def test_binary(name, dtypes, data, shapes):
    a, b = (data.draw(views(dtypes, shape)) for shape in shapes.input_shapes)
    assert_matches(getattr(cs, name)(a, b), getattr(np, name)(a, b))


SPECIAL = [0.0, -0.0, 1, -1, 0.5, 2.5, -2.5, np.inf, -np.inf, np.nan]


CIRCULAR = [arc + f + h for arc in ("", "arc") for f in ("sin", "cos", "tan") for h in ("", "h")]


@pytest.mark.parametrize("name", ["sqrt", "exp", "log", "log1p", *CIRCULAR])
def test_branch_cuts_and_special_values_are_those_of_c(name):
    z = np.array([complex(a, b) for a in SPECIAL for b in SPECIAL])
    for x in np.array(SPECIAL), z:
        got, want = getattr(cs, name)(x), getattr(np, name)(x)
        # C leaves the sign open beside a NaN, and in exp's zero at an infinite angle.
        is_signed = ~np.isnan(want) & (np.isfinite(x.imag) | (name != "exp"))
        for ours, theirs in (got.real, want.real), (got.imag, want.imag):
            assert_matches(abs(ours), abs(theirs))
            assert_matches(np.signbit(ours[is_signed]), np.signbit(theirs[is_signed]))


@given(views(REALS))
def test_selection(x):
    assert_matches(cs.where(x > 0, x, 2), np.where(x > 0, x, 2))
    for limits in [(-0.5, 0.5), (None, 0.5), (0, None), (None, None)]:
        assert_matches(cs.clip(x, *limits), np.clip(x, *limits))
    assert_matches(cs.ldexp(x, 3), np.ldexp(x, 3))
    assert_matches(cs.make_complex(x, 2), x + 2j)
    assert_matches(cs.angle(x, deg=True), np.angle(x, deg=True))


@pytest.mark.parametrize("name", "sum mean prod var std min max any all".split())
@given(x=views(shape=filled_shapes), data=st.data(), keepdims=st.booleans())
def test_reduction(name, x, data, keepdims):
    axis = data.draw(axes_of(x))
    want = getattr(np, name)(x, axis=axis, keepdims=keepdims)
    assert_matches(getattr(cs, name)(x, axis=axis, keepdims=keepdims), want, scale=10)
    assert_matches(getattr(cs.asarray(x), name)(axis, keepdims=keepdims), want, scale=10)


@pytest.mark.parametrize("name", ["argmin", "argmax", "cumsum"])
@given(x=views(shape=filled_shapes), data=st.data())
def test_along_one_axis(name, x, data):
    axis = data.draw(st.none() | st.integers(-x.ndim, x.ndim - 1))
    assert_matches(getattr(cs, name)(x, axis), getattr(np, name)(x, axis), scale=10)


@given(views(["float64"], filled_shapes))
def test_unwrap_and_nonzero(x):
    assert_matches(cs.unwrap(4 * x, axis=0), np.unwrap(4 * x, axis=0))
    assert_matches(cs.nonzero(x > 0), np.nonzero(x > 0))


def test_reduction_options():
    x = np.arange(6, dtype="int8").reshape(2, 3)
    assert_matches(cs.sum(x, 0, "float32"), np.sum(x, 0, "float32"))
    assert_matches(cs.var(x, 1, ddof=1), np.var(x, 1, ddof=1))
    out = np.zeros(3)
    assert cs.sum(x, 0, out=out) is out
    assert out.tolist() == [3, 5, 7]


def test_scaled_prod_cannot_overflow():
    product = cs.scaled_prod(np.full((2, 300), 1 + 1j, "complex64"), axis=1)
    assert_matches(product.mantissa, np.full(2, -0.5 + 0j))
    assert product.exponent.tolist() == [151, 151]
    assert_matches(product.value(), np.full(2, -(2.0**150) + 0j))


@given(x=views(shape=filled_shapes), data=st.data())
def test_rearranging(x, data):
    axis, other = (data.draw(st.integers(-x.ndim, x.ndim - 1)) for _ in range(2))
    calls = [
        ("reshape", (-1, x.shape[0])),
        ("ravel",),
        ("transpose", data.draw(st.permutations(range(x.ndim)))),
        ("swapaxes", axis, other),
        ("moveaxis", axis, other),
        ("expand_dims", axis),
        ("squeeze",),
        ("flip", data.draw(axes_of(x))),
        ("broadcast_to", (2, *x.shape)),
        ("copy",),
        ("ascontiguousarray",),
        ("ascontiguousarray", "complex128"),
        ("astype", "complex64"),
        ("roll", data.draw(st.integers(-9, 9)), axis),
        ("take", [0, -1, 0], axis),
    ]
    for name, *arguments in calls:
        want = getattr(np, name)(x, *arguments)
        assert_matches(getattr(cs, name)(x, *arguments), want)
        assert_matches(getattr(cs, name)(cs.asarray(x), *arguments), want)


@given(views(shape=filled_shapes))
def test_joining_and_windows(x):
    assert_matches(cs.concatenate([x, cs.asarray(x)], -1), np.concatenate([x, x], -1))
    assert_matches(cs.concatenate([x, x[:1]], None), np.concatenate([x, x[:1]], None))
    assert_matches(cs.stack((x, x), 1), np.stack((x, x), 1))
    length = (x.shape[0] + 1) // 2
    want = np.lib.stride_tricks.sliding_window_view(x, length, 0)
    assert_matches(cs.sliding_window_view(x, length, 0), want)


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric", "wrap"])
@pytest.mark.parametrize("width", [2, (1,), (1, 5), ((0, 1), (7, 2))])
def test_pad(mode, width):
    x = np.arange(6.0).reshape(2, 3)
    assert_matches(cs.pad(x, width, mode), np.pad(x, width, mode))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("zeros", [(2, 0, 3)]),
        ("ones", [4, "uint16"]),
        ("full", [(), 1j]),
        ("full", [3, np.float32(2)]),
        ("full", [3, True]),
        ("zeros_like", [np.ones((2, 3), "int8")]),
        ("ones_like", [[1, 2], "complex64"]),
        ("full_like", [[0.5], 7]),
        ("arange", [5]),
        ("arange", [5, -4, -2]),
        ("arange", [0, 1, 0.3, "float32"]),
        ("linspace", [1, 2, 7]),
        ("linspace", [1, 2, 7, False]),
        ("array", [[[1, 2.5]]]),
        ("asarray", [[1, 2], "complex64"]),
    ],
)
def test_creation_gives_an_array(name, arguments, device):
    got = getattr(cs, name)(*arguments)
    assert got.device == device
    assert_matches(got, getattr(np, name)(*arguments))
