"""Element-wise functions, each as NumPy's of the same name.

Operands broadcast. An integer array or a Python number never widens a floating-point array. `out`
receives the result and is returned; it may overlap the operands.
"""

import functools
import math
from typing import Any

import numpy as np

from cisoid import _core
from cisoid._core import Array
from cisoid._typing import ArrayLike, DTypeLike, Result


def add(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + x2.

    >>> cs.add([1, 2], 10)
    array([11, 12])
    """
    return _core.add(x1, x2, out)


def subtract(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 - x2.

    >>> cs.subtract([1, 2], 10)
    array([-9, -8])
    """
    return _core.subtract(x1, x2, out)


def multiply(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * x2.

    >>> cs.multiply([1j, 2], [2, 3])
    array([0.+2.j, 6.+0.j])
    """
    return _core.multiply(x1, x2, out)


def divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 / x2. Integers give float64.

    >>> cs.divide([1, 2], 4)
    array([0.25, 0.5 ])
    """
    return _core.divide(x1, x2, out)


def floor_divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 // x2, rounded towards minus infinity.

    >>> cs.floor_divide([7, -7], 2)
    array([ 3, -4])
    """
    return _core.floor_divide(x1, x2, out)


def remainder(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 % x2, with the sign of x2.

    >>> cs.remainder([7, -7], 3)
    array([1, 2])
    """
    return _core.remainder(x1, x2, out)


def power(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ** x2.

    >>> cs.power([2, 3], 3)
    array([ 8, 27])
    """
    return _core.power(x1, x2, out)


def minimum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The smaller of each pair, or NaN if either is.

    >>> cs.minimum([1, 5], 3)
    array([1, 3])
    """
    return _core.minimum(x1, x2, out)


def maximum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The larger of each pair, or NaN if either is.

    >>> cs.maximum([1, 5], 3)
    array([3, 5])
    """
    return _core.maximum(x1, x2, out)


def arctan2(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The angle of the point (x2, x1) in radians, from -pi to pi.

    >>> cs.arctan2([0, 1], -1)
    array([3.14159265, 2.35619449])
    """
    return _core.arctan2(x1, x2, out)


def hypot(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sqrt(x1**2 + x2**2), with no overflow on the way.

    >>> cs.hypot([3, 5], [4, 12])
    array([ 5., 13.])
    """
    return _core.hypot(x1, x2, out)


def ldexp(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * 2**x2, for an integer x2.

    >>> cs.ldexp(0.75, [2, -1])
    array([3.   , 0.375])
    """
    return _core.ldexp(x1, x2, out)


def make_complex(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + 1j * x2, for real x1 and x2.

    >>> cs.make_complex([1.0, 2.0], 3)
    array([1.+3.j, 2.+3.j])
    """
    return _core.make_complex(x1, x2, out)


def equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 == x2.

    >>> cs.equal([1, 2], 2)
    array([False,  True])
    """
    return _core.equal(x1, x2, out)


def not_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 != x2.

    >>> cs.not_equal([1, 2], 2)
    array([ True, False])
    """
    return _core.not_equal(x1, x2, out)


def less(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 < x2.

    >>> cs.less([1, 2], 2)
    array([ True, False])
    """
    return _core.less(x1, x2, out)


def less_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 <= x2.

    >>> cs.less_equal([2, 3], 2)
    array([ True, False])
    """
    return _core.less_equal(x1, x2, out)


def greater(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 > x2.

    >>> cs.greater([2, 3], 2)
    array([False,  True])
    """
    return _core.greater(x1, x2, out)


def greater_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >= x2.

    >>> cs.greater_equal([1, 2], 2)
    array([False,  True])
    """
    return _core.greater_equal(x1, x2, out)


def logical_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether both are not zero.

    >>> cs.logical_and([0, 2], 1)
    array([False,  True])
    """
    return _core.logical_and(x1, x2, out)


def logical_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether either is not zero.

    >>> cs.logical_or([0, 2], 0)
    array([False,  True])
    """
    return _core.logical_or(x1, x2, out)


def logical_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether exactly one is not zero.

    >>> cs.logical_xor([0, 2], 1)
    array([ True, False])
    """
    return _core.logical_xor(x1, x2, out)


def bitwise_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 & x2.

    >>> cs.bitwise_and([12, 3], 10)
    array([8, 2])
    """
    return _core.bitwise_and(x1, x2, out)


def bitwise_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 | x2.

    >>> cs.bitwise_or([12, 3], 10)
    array([14, 11])
    """
    return _core.bitwise_or(x1, x2, out)


def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ^ x2.

    >>> cs.bitwise_xor([12, 3], 10)
    array([6, 9])
    """
    return _core.bitwise_xor(x1, x2, out)


def left_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 << x2.

    >>> cs.left_shift([1, 3], 2)
    array([ 4, 12])
    """
    return _core.left_shift(x1, x2, out)


def right_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >> x2.

    >>> cs.right_shift([8, -8], 2)
    array([ 2, -2])
    """
    return _core.right_shift(x1, x2, out)


def logical_not(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is zero.

    >>> cs.logical_not([0, 2])
    array([ True, False])
    """
    return _core.logical_not(x, out)


def invert(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """~x.

    >>> cs.invert([0, 5])
    array([-1, -6])
    """
    return _core.invert(x, out)


def negative(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """-x.

    >>> cs.negative([1, -2])
    array([-1,  2])
    """
    return _core.negative(x, out)


def square(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x * x.

    >>> cs.square([2, -3])
    array([4, 9])
    """
    return _core.square(x, out)


def reciprocal(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """1 / x, in x's type.

    >>> cs.reciprocal([2.0, 4.0])
    array([0.5 , 0.25])
    """
    return _core.reciprocal(x, out)


def abs(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The magnitude, with no overflow or underflow on the way.

    >>> cs.abs([3 + 4j, -2])
    array([5., 2.])
    """
    return _core.abs(x, out)


def sign(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x / abs(x), and 0 at 0.

    >>> cs.sign([-3, 0, 2])
    array([-1,  0,  1])
    """
    return _core.sign(x, out)


def conj(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The complex conjugate.

    >>> cs.conj([1 + 2j])
    array([1.-2.j])
    """
    return _core.conj(x, out)


def real(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The real part, as a new array.

    >>> cs.real([1 + 2j])
    array([1.])
    """
    return _core.real(x, out)


def imag(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The imaginary part, as a new array.

    >>> cs.imag([1 + 2j])
    array([2.])
    """
    return _core.imag(x, out)


def sqrt(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The square root.

    >>> cs.sqrt([4, 9])
    array([2., 3.])
    """
    return _core.sqrt(x, out)


def exp(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """e ** x.

    >>> cs.exp([0, 1])
    array([1.        , 2.71828183])
    """
    return _core.exp(x, out)


def expm1(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """exp(x) - 1, accurate near 0.

    >>> cs.expm1([0, 1])
    array([0.        , 1.71828183])
    """
    return _core.expm1(x, out)


def log(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The natural logarithm.

    >>> cs.log([1, 2])
    array([0.        , 0.69314718])
    """
    return _core.log(x, out)


def log2(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 2.

    >>> cs.log2([1, 8])
    array([0., 3.])
    """
    return _core.log2(x, out)


def log10(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 10.

    >>> cs.log10([1, 100])
    array([0., 2.])
    """
    return _core.log10(x, out)


def log1p(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """log(1 + x), accurate near 0.

    >>> cs.log1p([0, 1])
    array([0.        , 0.69314718])
    """
    return _core.log1p(x, out)


def sin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The sine of x radians.

    >>> cs.sin([0, 1])
    array([0.        , 0.84147098])
    """
    return _core.sin(x, out)


def cos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The cosine of x radians.

    >>> cs.cos([0, 1])
    array([1.        , 0.54030231])
    """
    return _core.cos(x, out)


def tan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The tangent of x radians.

    >>> cs.tan([0, 1])
    array([0.        , 1.55740772])
    """
    return _core.tan(x, out)


def arcsin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse sine, in radians.

    >>> cs.arcsin([0, 1])
    array([0.        , 1.57079633])
    """
    return _core.arcsin(x, out)


def arccos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse cosine, in radians.

    >>> cs.arccos([0, 1])
    array([1.57079633, 0.        ])
    """
    return _core.arccos(x, out)


def arctan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse tangent, in radians.

    >>> cs.arctan([0, 1])
    array([0.        , 0.78539816])
    """
    return _core.arctan(x, out)


def sinh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic sine.

    >>> cs.sinh([0, 1])
    array([0.        , 1.17520119])
    """
    return _core.sinh(x, out)


def cosh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic cosine.

    >>> cs.cosh([0, 1])
    array([1.        , 1.54308063])
    """
    return _core.cosh(x, out)


def tanh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic tangent.

    >>> cs.tanh([0, 1])
    array([0.        , 0.76159416])
    """
    return _core.tanh(x, out)


def sinc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sin(pi x) / (pi x), and 1 at 0.

    >>> cs.sinc([0, 0.5])
    array([1.        , 0.63661977])
    """
    return _core.sinc(x, out)


def floor(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds down.

    >>> cs.floor([1.5, -1.5])
    array([ 1., -2.])
    """
    return _core.floor(x, out)


def ceil(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds up.

    >>> cs.ceil([1.5, -1.5])
    array([ 2., -1.])
    """
    return _core.ceil(x, out)


def trunc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds towards zero.

    >>> cs.trunc([1.5, -1.5])
    array([ 1., -1.])
    """
    return _core.trunc(x, out)


def rint(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds to the nearest integer, and halves to the even one.

    >>> cs.rint([1.5, 2.5])
    array([2., 2.])
    """
    return _core.rint(x, out)


def isnan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is NaN.

    >>> cs.isnan([1, np.nan])
    array([False,  True])
    """
    return _core.isnan(x, out)


def isinf(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is infinite.

    >>> cs.isinf([1, np.inf])
    array([False,  True])
    """
    return _core.isinf(x, out)


def isfinite(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is neither infinite nor NaN.

    >>> cs.isfinite([1, np.inf])
    array([ True, False])
    """
    return _core.isfinite(x, out)


def angle(z: ArrayLike, deg: bool = False) -> Result:
    """The phase, from -pi to pi, or in degrees.

    >>> cs.angle([1j, -1], deg=True)
    array([ 90., 180.])
    """
    radians = _core.angle(z, None)
    return _core.multiply(radians, 180 / math.pi, None) if deg else radians


def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> Result:
    """x where the condition is not zero, and y elsewhere.

    >>> cs.where([True, False], [1, 2], 0)
    array([1, 0])
    """
    return _core.where(condition, x, y)


def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    out: ArrayLike | None = None,
) -> Result:
    """`a` limited to a range. A limit of None leaves that side open.

    >>> cs.clip([1, 5, 9], 2, 8)
    array([2, 5, 8])
    """
    if a_min is None:
        return _core.minimum(a, a if a_max is None else a_max, out)
    return _core.maximum(a, a_min, out) if a_max is None else _core.clip(a, a_min, a_max, out)


def result_type(*arrays_and_dtypes: Array | np.ndarray[Any, Any] | DTypeLike) -> np.dtype[Any]:
    """The type of arithmetic among arrays: NumPy's, except that an integer never widens a float.

    >>> cs.result_type(cs.complex64, cs.int32)
    dtype('complex64')
    """
    if not arrays_and_dtypes:
        raise ValueError("result_type: give at least one array or dtype")
    dtypes = (x.dtype if isinstance(x, Array | np.ndarray) else x for x in arrays_and_dtypes)
    return functools.reduce(_core.result_type, dtypes, np.dtype(bool))
