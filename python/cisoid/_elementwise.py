"""Element-wise functions, each as NumPy's of the same name.

Operands broadcast. An integer array or a Python number never widens a floating-point array. `out`
receives the result and is returned; it may overlap the operands.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Array
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, DTypeLike, Result

_operands = shared_arguments(
    x="An array or a number.",
    x1="An array or a number.",
    x2="An array or a number that broadcasts with `x1`.",
    out=(
        "An array of the result's shape that receives it and is returned. It may overlap the "
        "operands."
    ),
)


@_operands
@compiled
def add(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + x2.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`. Integers wrap.

    Examples:
        >>> cs.add([1, 2], 10)
        array([11, 12])
    """


@_operands
@compiled
def subtract(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 - x2.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`. Integers wrap.

    Examples:
        >>> cs.subtract([1, 2], 10)
        array([-9, -8])
    """


@_operands
@compiled
def multiply(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * x2.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`. Integers wrap.

    Examples:
        >>> cs.multiply([1j, 2], [2, 3])
        array([0.+2.j, 6.+0.j])
    """


@_operands
@compiled
def divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 / x2.

    Returns:
        An array of the broadcast shape: float64 for integers, else in the operands' `result_type`.

    Examples:
        >>> cs.divide([1, 2], 4)
        array([0.25, 0.5 ])
    """


@_operands
@compiled
def floor_divide(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 // x2, rounded towards minus infinity.

    Args:
        x1: The real dividend.
        x2: The real divisor, which broadcasts with `x1`. An integer over 0 gives 0.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.floor_divide([7, -7], 2)
        array([ 3, -4])
    """


@_operands
@compiled
def remainder(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 % x2, with the sign of x2.

    Args:
        x1: The real dividend.
        x2: The real divisor, which broadcasts with `x1`. An integer over 0 gives 0.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.remainder([7, -7], 3)
        array([1, 2])
    """


@_operands
@compiled
def power(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ** x2.

    Args:
        x1: The base.
        x2: The exponent, which broadcasts with `x1`. An integer to a negative power is an error.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`. Integers wrap.

    Examples:
        >>> cs.power([2, 3], 3)
        array([ 8, 27])
    """


@_operands
@compiled
def minimum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The smaller of each pair, or NaN if either is.

    Complex numbers are ordered by real part, and then by imaginary part.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.minimum([1, 5], 3)
        array([1, 3])
    """


@_operands
@compiled
def maximum(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The larger of each pair, or NaN if either is.

    Complex numbers are ordered by real part, and then by imaginary part.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.maximum([1, 5], 3)
        array([3, 5])
    """


@_operands
@compiled
def arctan2(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The angle of the point (x2, x1) in radians, from -pi to pi.

    Args:
        x1: The real y coordinate.
        x2: The real x coordinate, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.arctan2([0, 1], -1)
        array([3.14159265, 2.35619449])
    """


@_operands
@compiled
def hypot(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sqrt(x1**2 + x2**2), with no overflow on the way.

    Args:
        x1: A real array or number.
        x2: Another, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.hypot([3, 5], [4, 12])
        array([ 5., 13.])
    """


@_operands
@compiled
def copysign(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1's magnitude with x2's sign.

    Args:
        x1: A real array or number.
        x2: Another, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.copysign(2, [-0.0, 3])
        array([-2.,  2.])
    """


@_operands
@compiled
def nextafter(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The floating-point number next to x1, in the direction of x2.

    Args:
        x1: A real array or number.
        x2: Another, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.nextafter(1.0, [2.0, 0.0]) - 1 == [2**-52, -(2**-53)]
        array([ True,  True])
    """


@_operands
@compiled
def logaddexp(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """log(exp(x1) + exp(x2)), with no overflow on the way.

    Args:
        x1: A real array or number.
        x2: Another, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.logaddexp([0, 1000], 0)
        array([6.93147181e-01, 1.00000000e+03])
    """


@_operands
@compiled
def ldexp(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 * 2**x2.

    Args:
        x1: The mantissa, real or complex.
        x2: The integer exponent, which broadcasts with `x1`.

    Returns:
        A floating-point array of the broadcast shape.

    Examples:
        >>> cs.ldexp(0.75, [2, -1])
        array([3.   , 0.375])
    """


@_operands
@compiled
def make_complex(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 + 1j * x2.

    Args:
        x1: The real part.
        x2: The imaginary part, as a real array or number that broadcasts with `x1`.

    Returns:
        A complex array of the broadcast shape.

    Examples:
        >>> cs.make_complex([1.0, 2.0], 3)
        array([1.+3.j, 2.+3.j])
    """


@_operands
@compiled
def equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 == x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.equal([1, 2], 2)
        array([False,  True])
    """


@_operands
@compiled
def not_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 != x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.not_equal([1, 2], 2)
        array([ True, False])
    """


@_operands
@compiled
def less(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 < x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.less([1, 2], 2)
        array([ True, False])
    """


@_operands
@compiled
def less_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 <= x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.less_equal([2, 3], 2)
        array([ True, False])
    """


@_operands
@compiled
def greater(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 > x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.greater([2, 3], 2)
        array([False,  True])
    """


@_operands
@compiled
def greater_equal(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >= x2.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.greater_equal([1, 2], 2)
        array([False,  True])
    """


@_operands
@compiled
def logical_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether both are not zero.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.logical_and([0, 2], 1)
        array([False,  True])
    """


@_operands
@compiled
def logical_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether either is not zero.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.logical_or([0, 2], 0)
        array([False,  True])
    """


@_operands
@compiled
def logical_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether exactly one is not zero.

    Returns:
        A bool array of the broadcast shape.

    Examples:
        >>> cs.logical_xor([0, 2], 1)
        array([ True, False])
    """


@_operands
@compiled
def bitwise_and(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 & x2.

    Args:
        x1: Integers or bools.
        x2: Integers or bools that broadcast with `x1`.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.bitwise_and([12, 3], 10)
        array([8, 2])
    """


@_operands
@compiled
def bitwise_or(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 | x2.

    Args:
        x1: Integers or bools.
        x2: Integers or bools that broadcast with `x1`.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.bitwise_or([12, 3], 10)
        array([14, 11])
    """


@_operands
@compiled
def bitwise_xor(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 ^ x2.

    Args:
        x1: Integers or bools.
        x2: Integers or bools that broadcast with `x1`.

    Returns:
        An array of the broadcast shape, in the operands' `result_type`.

    Examples:
        >>> cs.bitwise_xor([12, 3], 10)
        array([6, 9])
    """


@_operands
@compiled
def left_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 << x2.

    Args:
        x1: The integers to shift.
        x2: The number of bits. One that is negative or past the type's width shifts every bit out.

    Returns:
        An integer array of the broadcast shape.

    Examples:
        >>> cs.left_shift([1, 3], 2)
        array([ 4, 12])
    """


@_operands
@compiled
def right_shift(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x1 >> x2.

    Args:
        x1: The integers to shift.
        x2: The number of bits. One that is negative or past the type's width shifts every bit out.

    Returns:
        An integer array of the broadcast shape.

    Examples:
        >>> cs.right_shift([8, -8], 2)
        array([ 2, -2])
    """


@_operands
@compiled
def logical_not(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is zero.

    Returns:
        A bool array of x's shape.

    Examples:
        >>> cs.logical_not([0, 2])
        array([ True, False])
    """


@_operands
@compiled
def invert(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """~x.

    Args:
        x: Integers or bools.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.invert([0, 5])
        array([-1, -6])
    """


@_operands
@compiled
def negative(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """-x.

    Args:
        x: An array or a number of any type but bool.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.negative([1, -2])
        array([-1,  2])
    """


@_operands
@compiled
def square(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x * x.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.square([2, -3])
        array([4, 9])
    """


@_operands
@compiled
def reciprocal(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """1 / x.

    Returns:
        An array of x's shape and type, so an integer gives 0 unless it is 1 or -1.

    Examples:
        >>> cs.reciprocal([2.0, 4.0])
        array([0.5 , 0.25])
    """


@_operands
@compiled
def abs(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The magnitude, with no overflow or underflow on the way.

    Returns:
        A real array of x's shape and precision.

    Examples:
        >>> cs.abs([3 + 4j, -2])
        array([5., 2.])
    """


@_operands
@compiled
def sign(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """x / abs(x), and 0 at 0.

    Args:
        x: An array or a number of any type but bool.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.sign([-3, 0, 2])
        array([-1,  0,  1])
    """


@_operands
@compiled
def conj(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The complex conjugate.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.conj([1 + 2j])
        array([1.-2.j])
    """


@_operands
@compiled
def real(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The real part, as a new array.

    Returns:
        A real array of x's shape and precision.

    Examples:
        >>> cs.real([1 + 2j])
        array([1.])
    """


@_operands
@compiled
def imag(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The imaginary part, as a new array.

    Returns:
        A real array of x's shape and precision.

    Examples:
        >>> cs.imag([1 + 2j])
        array([2.])
    """


@_operands
@compiled
def sqrt(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The square root.

    Args:
        x: An array or a number. A negative one gives NaN unless its type is complex.

    Returns:
        An array of x's shape: float32 for integers of up to 16 bits, float64 for wider ones, and
        otherwise of x's type.

    Examples:
        >>> cs.sqrt([4, 9])
        array([2., 3.])
    """


@_operands
@compiled
def exp(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """e ** x.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.exp([0, 1])
        array([1.        , 2.71828183])
    """


@_operands
@compiled
def expm1(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """exp(x) - 1, accurate near 0.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.expm1([0, 1])
        array([0.        , 1.71828183])
    """


@_operands
@compiled
def log(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The natural logarithm.

    Args:
        x: An array or a number. A negative one gives NaN unless its type is complex.

    Returns:
        An array of x's shape: float32 for integers of up to 16 bits, float64 for wider ones, and
        otherwise of x's type.

    Examples:
        >>> cs.log([1, 2])
        array([0.        , 0.69314718])
    """


@_operands
@compiled
def log2(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 2.

    Args:
        x: An array or a number. A negative one gives NaN unless its type is complex.

    Returns:
        An array of x's shape: float32 for integers of up to 16 bits, float64 for wider ones, and
        otherwise of x's type.

    Examples:
        >>> cs.log2([1, 8])
        array([0., 3.])
    """


@_operands
@compiled
def log10(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The logarithm to base 10.

    Args:
        x: An array or a number. A negative one gives NaN unless its type is complex.

    Returns:
        An array of x's shape: float32 for integers of up to 16 bits, float64 for wider ones, and
        otherwise of x's type.

    Examples:
        >>> cs.log10([1, 100])
        array([0., 2.])
    """


@_operands
@compiled
def log1p(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """log(1 + x), accurate near 0.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.log1p([0, 1])
        array([0.        , 0.69314718])
    """


@_operands
@compiled
def sin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The sine of x radians.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.sin([0, 1])
        array([0.        , 0.84147098])
    """


@_operands
@compiled
def cos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The cosine of x radians.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.cos([0, 1])
        array([1.        , 0.54030231])
    """


@_operands
@compiled
def tan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The tangent of x radians.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.tan([0, 1])
        array([0.        , 1.55740772])
    """


@_operands
@compiled
def arcsin(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse sine, in radians.

    Args:
        x: An array or a number. One outside [-1, 1] gives NaN unless its type is complex.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arcsin([0, 1])
        array([0.        , 1.57079633])
    """


@_operands
@compiled
def arccos(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse cosine, in radians.

    Args:
        x: An array or a number. One outside [-1, 1] gives NaN unless its type is complex.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arccos([0, 1])
        array([1.57079633, 0.        ])
    """


@_operands
@compiled
def arctan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse tangent, in radians.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arctan([0, 1])
        array([0.        , 0.78539816])
    """


@_operands
@compiled
def sinh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic sine.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.sinh([0, 1])
        array([0.        , 1.17520119])
    """


@_operands
@compiled
def cosh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic cosine.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.cosh([0, 1])
        array([1.        , 1.54308063])
    """


@_operands
@compiled
def tanh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The hyperbolic tangent.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.tanh([0, 1])
        array([0.        , 0.76159416])
    """


@_operands
@compiled
def arcsinh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of sinh.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arcsinh([0, 1])
        array([0.        , 0.88137359])
    """


@_operands
@compiled
def arccosh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of cosh.

    Args:
        x: An array or a number. One below 1 gives NaN unless its type is complex.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arccosh([1, 2])
        array([0.       , 1.3169579])
    """


@_operands
@compiled
def arctanh(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The inverse of tanh.

    Args:
        x: An array or a number. One outside [-1, 1] gives NaN unless its type is complex.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.arctanh([0, 0.5])
        array([0.        , 0.54930614])
    """


@_operands
@compiled
def sinc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """sin(pi x) / (pi x), and 1 at 0.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.sinc([0, 0.5])
        array([1.        , 0.63661977])
    """


@_operands
@compiled
def floor(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds down.

    Args:
        x: A real array or number.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.floor([1.5, -1.5])
        array([ 1., -2.])
    """


@_operands
@compiled
def ceil(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds up.

    Args:
        x: A real array or number.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.ceil([1.5, -1.5])
        array([ 2., -1.])
    """


@_operands
@compiled
def trunc(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds towards zero.

    Args:
        x: A real array or number.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.trunc([1.5, -1.5])
        array([ 1., -1.])
    """


@_operands
@compiled
def rint(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Rounds to the nearest integer, and halves to the even one.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.rint([1.5, 2.5])
        array([2., 2.])
    """


@_operands
@compiled
def isnan(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is NaN.

    Returns:
        A bool array of x's shape.

    Examples:
        >>> cs.isnan([1, np.nan])
        array([False,  True])
    """


@_operands
@compiled
def isinf(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x, or either part of it, is infinite.

    Returns:
        A bool array of x's shape.

    Examples:
        >>> cs.isinf([1, np.inf])
        array([False,  True])
    """


@_operands
@compiled
def isfinite(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether x is neither infinite nor NaN.

    Returns:
        A bool array of x's shape.

    Examples:
        >>> cs.isfinite([1, np.inf])
        array([ True, False])
    """


@_operands
@compiled
def signbit(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Whether the sign bit is set.

    Args:
        x: A real array or number.

    Returns:
        A bool array of x's shape.

    Examples:
        >>> cs.signbit([0.0, -0.0])
        array([False,  True])
    """


def angle(z: ArrayLike, deg: bool = False) -> Result:
    """The phase of complex numbers.

    Args:
        z: An array or a number, real or complex.
        deg: Whether to give degrees in place of radians.

    Returns:
        A real array of z's shape, from -pi to pi, or from -180 to 180.

    Examples:
        >>> cs.angle([1j, -1], deg=True)
        array([ 90., 180.])
    """
    radians = _core.angle(z, out=None)
    return multiply(radians, 180 / math.pi) if deg else radians


@compiled
def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike, /) -> Result:
    """x where the condition is not zero, and y elsewhere.

    Args:
        condition: An array of any type. It broadcasts with `x` and `y`.
        x: The values to take where it holds.
        y: The values to take where it does not.

    Returns:
        An array of the broadcast shape, in the `result_type` of `x` and `y`.

    Examples:
        >>> cs.where([True, False], [1, 2], 0)
        array([1, 0])
    """


@_operands
def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = None,
    a_max: ArrayLike | None = None,
    out: ArrayLike | None = None,
) -> Result:
    """`a` limited to a range.

    Args:
        a: The values. A NaN stays NaN.
        a_min: The lower limit, which broadcasts with `a`, or None for no limit.
        a_max: The upper limit, likewise. It wins where it is below `a_min`.

    Returns:
        An array of the broadcast shape, in the `result_type` of `a` and the limits.

    Examples:
        >>> cs.clip([1, 5, 9], 2, 8)
        array([2, 5, 8])
    """
    if a_min is None:
        return minimum(a, a if a_max is None else a_max, out)
    return maximum(a, a_min, out) if a_max is None else _core.clip(a, a_min, a_max, out=out)


def result_type(*arrays_and_dtypes: Array | np.ndarray[Any, Any] | DTypeLike) -> np.dtype[Any]:
    """The type of arithmetic among arrays: NumPy's, except that an integer never widens a float.

    Args:
        *arrays_and_dtypes: One or more Arrays, NumPy arrays or dtypes.

    Returns:
        A NumPy dtype.

    Examples:
        >>> cs.result_type(cs.complex64, cs.int32)
        dtype('complex64')
    """
    if not arrays_and_dtypes:
        raise ValueError("result_type: give at least one array or dtype")
    dtypes = (x.dtype if isinstance(x, Array | np.ndarray) else x for x in arrays_and_dtypes)
    return functools.reduce(_core.result_type, dtypes, np.dtype(bool))


@_operands
@compiled
def deg2rad(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Degrees as radians.

    Args:
        x: Real angles in degrees.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
        >>> cs.deg2rad([180]) / np.pi
        array([1.])
    """


@_operands
@compiled
def rad2deg(x: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """Radians as degrees.

    Args:
        x: Real angles in radians.

    Returns:
        An array of x's shape, in the type that `sqrt` gives.

    Examples:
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
    """`x` with numbers in place of its NaNs and infinities.

    Args:
        x: The values. The two parts of a complex one are treated separately.
        copy: If False, an array is changed in place.
        nan: What a NaN becomes.
        posinf: What plus infinity becomes. By default, the type's greatest finite value.
        neginf: What minus infinity becomes. By default, the type's lowest finite value.

    Returns:
        An array of x's shape and type.

    Examples:
        >>> cs.nan_to_num([1, np.nan, np.inf], posinf=9)
        array([1., 0., 9.])
    """
    in_place = not copy and hasattr(x, "__dlpack__") and getattr(x, "ndim", 0) > 0
    return _core.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf, out=x if in_place else None)


publish(globals())
