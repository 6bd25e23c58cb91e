"""Element-wise functions, each as NumPy's of the same name.

Operands broadcast. An integer array or a Python number never widens a floating-point array. `out`
receives the result and is returned; it may overlap the operands.
"""

import functools
import math
from typing import Any

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Array
from cisoid._typing import ArrayLike, DTypeLike, Result


@compiled
def add(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + x2.

    >>> cs.add([1, 2], 10)
    array([11, 12])
    """


@compiled
def subtract(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 - x2.

    >>> cs.subtract([1, 2], 10)
    array([-9, -8])
    """


@compiled
def multiply(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * x2.

    >>> cs.multiply([1j, 2], [2, 3])
    array([0.+2.j, 6.+0.j])
    """


@compiled
def divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 / x2. Integers give float64.

    >>> cs.divide([1, 2], 4)
    array([0.25, 0.5 ])
    """


@compiled
def floor_divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 // x2, rounded towards minus infinity.

    >>> cs.floor_divide([7, -7], 2)
    array([ 3, -4])
    """


@compiled
def remainder(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 % x2, with the sign of x2.

    >>> cs.remainder([7, -7], 3)
    array([1, 2])
    """


@compiled
def power(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ** x2.

    >>> cs.power([2, 3], 3)
    array([ 8, 27])
    """


@compiled
def minimum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The smaller of each pair, or NaN if either is.

    >>> cs.minimum([1, 5], 3)
    array([1, 3])
    """


@compiled
def maximum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The larger of each pair, or NaN if either is.

    >>> cs.maximum([1, 5], 3)
    array([3, 5])
    """


@compiled
def arctan2(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The angle of the point (x2, x1) in radians, from -pi to pi.

    >>> cs.arctan2([0, 1], -1)
    array([3.14159265, 2.35619449])
    """


@compiled
def hypot(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sqrt(x1**2 + x2**2), with no overflow on the way.

    >>> cs.hypot([3, 5], [4, 12])
    array([ 5., 13.])
    """


@compiled
def copysign(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1's magnitude with x2's sign.

    >>> cs.copysign(2, [-0.0, 3])
    array([-2.,  2.])
    """


@compiled
def nextafter(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The floating-point number next to x1, in the direction of x2.

    >>> cs.nextafter(1.0, [2.0, 0.0]) - 1 == [2**-52, -(2**-53)]
    array([ True,  True])
    """


@compiled
def logaddexp(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """log(exp(x1) + exp(x2)), with no overflow on the way.

    >>> cs.logaddexp([0, 1000], 0)
    array([6.93147181e-01, 1.00000000e+03])
    """


@compiled
def ldexp(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * 2**x2, for an integer x2.

    >>> cs.ldexp(0.75, [2, -1])
    array([3.   , 0.375])
    """


@compiled
def make_complex(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + 1j * x2, for real x1 and x2.

    >>> cs.make_complex([1.0, 2.0], 3)
    array([1.+3.j, 2.+3.j])
    """


@compiled
def equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 == x2.

    >>> cs.equal([1, 2], 2)
    array([False,  True])
    """


@compiled
def not_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 != x2.

    >>> cs.not_equal([1, 2], 2)
    array([ True, False])
    """


@compiled
def less(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 < x2.

    >>> cs.less([1, 2], 2)
    array([ True, False])
    """


@compiled
def less_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 <= x2.

    >>> cs.less_equal([2, 3], 2)
    array([ True, False])
    """


@compiled
def greater(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 > x2.

    >>> cs.greater([2, 3], 2)
    array([False,  True])
    """


@compiled
def greater_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >= x2.

    >>> cs.greater_equal([1, 2], 2)
    array([False,  True])
    """


@compiled
def logical_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether both are not zero.

    >>> cs.logical_and([0, 2], 1)
    array([False,  True])
    """


@compiled
def logical_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether either is not zero.

    >>> cs.logical_or([0, 2], 0)
    array([False,  True])
    """


@compiled
def logical_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether exactly one is not zero.

    >>> cs.logical_xor([0, 2], 1)
    array([ True, False])
    """


@compiled
def bitwise_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 & x2.

    >>> cs.bitwise_and([12, 3], 10)
    array([8, 2])
    """


@compiled
def bitwise_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 | x2.

    >>> cs.bitwise_or([12, 3], 10)
    array([14, 11])
    """


@compiled
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ^ x2.

    >>> cs.bitwise_xor([12, 3], 10)
    array([6, 9])
    """


@compiled
def left_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 << x2.

    >>> cs.left_shift([1, 3], 2)
    array([ 4, 12])
    """


@compiled
def right_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >> x2.

    >>> cs.right_shift([8, -8], 2)
    array([ 2, -2])
    """


@compiled
def logical_not(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is zero.

    >>> cs.logical_not([0, 2])
    array([ True, False])
    """


@compiled
def invert(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """~x.

    >>> cs.invert([0, 5])
    array([-1, -6])
    """


@compiled
def negative(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """-x.

    >>> cs.negative([1, -2])
    array([-1,  2])
    """


@compiled
def square(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x * x.

    >>> cs.square([2, -3])
    array([4, 9])
    """


@compiled
def reciprocal(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """1 / x, in x's type.

    >>> cs.reciprocal([2.0, 4.0])
    array([0.5 , 0.25])
    """


@compiled
def abs(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The magnitude, with no overflow or underflow on the way.

    >>> cs.abs([3 + 4j, -2])
    array([5., 2.])
    """


@compiled
def sign(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x / abs(x), and 0 at 0.

    >>> cs.sign([-3, 0, 2])
    array([-1,  0,  1])
    """


@compiled
def conj(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The complex conjugate.

    >>> cs.conj([1 + 2j])
    array([1.-2.j])
    """


@compiled
def real(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The real part, as a new array.

    >>> cs.real([1 + 2j])
    array([1.])
    """


@compiled
def imag(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The imaginary part, as a new array.

    >>> cs.imag([1 + 2j])
    array([2.])
    """


@compiled
def sqrt(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The square root.

    >>> cs.sqrt([4, 9])
    array([2., 3.])
    """


@compiled
def exp(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """e ** x.

    >>> cs.exp([0, 1])
    array([1.        , 2.71828183])
    """


@compiled
def expm1(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """exp(x) - 1, accurate near 0.

    >>> cs.expm1([0, 1])
    array([0.        , 1.71828183])
    """


@compiled
def log(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The natural logarithm.

    >>> cs.log([1, 2])
    array([0.        , 0.69314718])
    """


@compiled
def log2(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 2.

    >>> cs.log2([1, 8])
    array([0., 3.])
    """


@compiled
def log10(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 10.

    >>> cs.log10([1, 100])
    array([0., 2.])
    """


@compiled
def log1p(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """log(1 + x), accurate near 0.

    >>> cs.log1p([0, 1])
    array([0.        , 0.69314718])
    """


@compiled
def sin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The sine of x radians.

    >>> cs.sin([0, 1])
    array([0.        , 0.84147098])
    """


@compiled
def cos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The cosine of x radians.

    >>> cs.cos([0, 1])
    array([1.        , 0.54030231])
    """


@compiled
def tan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The tangent of x radians.

    >>> cs.tan([0, 1])
    array([0.        , 1.55740772])
    """


@compiled
def arcsin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse sine, in radians.

    >>> cs.arcsin([0, 1])
    array([0.        , 1.57079633])
    """


@compiled
def arccos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse cosine, in radians.

    >>> cs.arccos([0, 1])
    array([1.57079633, 0.        ])
    """


@compiled
def arctan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse tangent, in radians.

    >>> cs.arctan([0, 1])
    array([0.        , 0.78539816])
    """


@compiled
def sinh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic sine.

    >>> cs.sinh([0, 1])
    array([0.        , 1.17520119])
    """


@compiled
def cosh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic cosine.

    >>> cs.cosh([0, 1])
    array([1.        , 1.54308063])
    """


@compiled
def tanh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic tangent.

    >>> cs.tanh([0, 1])
    array([0.        , 0.76159416])
    """


@compiled
def arcsinh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of sinh.

    >>> cs.arcsinh([0, 1])
    array([0.        , 0.88137359])
    """


@compiled
def arccosh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of cosh.

    >>> cs.arccosh([1, 2])
    array([0.       , 1.3169579])
    """


@compiled
def arctanh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of tanh.

    >>> cs.arctanh([0, 0.5])
    array([0.        , 0.54930614])
    """


@compiled
def sinc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sin(pi x) / (pi x), and 1 at 0.

    >>> cs.sinc([0, 0.5])
    array([1.        , 0.63661977])
    """


@compiled
def floor(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds down.

    >>> cs.floor([1.5, -1.5])
    array([ 1., -2.])
    """


@compiled
def ceil(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds up.

    >>> cs.ceil([1.5, -1.5])
    array([ 2., -1.])
    """


@compiled
def trunc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds towards zero.

    >>> cs.trunc([1.5, -1.5])
    array([ 1., -1.])
    """


@compiled
def rint(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds to the nearest integer, and halves to the even one.

    >>> cs.rint([1.5, 2.5])
    array([2., 2.])
    """


@compiled
def isnan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is NaN.

    >>> cs.isnan([1, np.nan])
    array([False,  True])
    """


@compiled
def isinf(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is infinite.

    >>> cs.isinf([1, np.inf])
    array([False,  True])
    """


@compiled
def isfinite(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is neither infinite nor NaN.

    >>> cs.isfinite([1, np.inf])
    array([ True, False])
    """


@compiled
def signbit(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether the sign bit is set.

    >>> cs.signbit([0.0, -0.0])
    array([False,  True])
    """


def angle(z: ArrayLike, deg: bool = False) -> Result:
    """The phase, from -pi to pi, or in degrees.

    >>> cs.angle([1j, -1], deg=True)
    array([ 90., 180.])
    """
    radians = _core.angle(z, out=None)
    return multiply(radians, 180 / math.pi) if deg else radians


@compiled
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> Result:
    """x where the condition is not zero, and y elsewhere.

    >>> cs.where([True, False], [1, 2], 0)
    array([1, 0])
    """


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
        return minimum(a, a if a_max is None else a_max, out)
    return maximum(a, a_min, out) if a_max is None else _core.clip(a, a_min, a_max, out=out)


def result_type(*arrays_and_dtypes: Array | np.ndarray[Any, Any] | DTypeLike) -> np.dtype[Any]:
    """The type of arithmetic among arrays: NumPy's, except that an integer never widens a float.

    >>> cs.result_type(cs.complex64, cs.int32)
    dtype('complex64')
    """
    if not arrays_and_dtypes:
        raise ValueError("result_type: give at least one array or dtype")
    dtypes = (x.dtype if isinstance(x, Array | np.ndarray) else x for x in arrays_and_dtypes)
    return functools.reduce(_core.result_type, dtypes, np.dtype(bool))


@compiled
def deg2rad(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Degrees as radians.

    >>> cs.deg2rad([180]) / np.pi
    array([1.])
    """


@compiled
def rad2deg(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Radians as degrees.

    >>> cs.rad2deg([np.pi])
    array([180.])
    """


radians, degrees = deg2rad, rad2deg


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Result:
    """`x` with numbers in place of its NaNs and infinities, which by default are the type's limits.

    With `copy=False`, an array is changed in place.

    >>> cs.nan_to_num([1, np.nan, np.inf], posinf=9)
    array([1., 0., 9.])
    """
    in_place = not copy and hasattr(x, "__dlpack__") and getattr(x, "ndim", 0) > 0
    return _core.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf, out=x if in_place else None)


publish(globals())
