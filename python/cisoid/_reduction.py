"""Reductions and scans, each as NumPy's of the same name.

Floating-point ones accumulate in double precision or better, so they do not drift.
"""

from __future__ import annotations

import math
from typing import NamedTuple, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, AxesLike, DTypeLike, Result

_reducing = shared_arguments(
    a="The values.",
    axis="The axis or axes to reduce. By default, all.",
    dtype=(
        "The result's type. By default a's if that is floating-point, uint64 if it is unsigned, "
        "and otherwise int64."
    ),
    out="An array of the result's shape that receives it and is returned.",
    ddof="What to take from the count before dividing. 1 gives the unbiased variance.",
    overwrite_input="It has no effect: `a` is never overwritten.",
    method=(
        'What to give between two of the values. "linear" interpolates, "midpoint" averages, '
        'and "lower", "higher" and "nearest" pick one. Hyndman and Fan\'s others are '
        '"inverted_cdf", "averaged_inverted_cdf", "closest_observation", '
        '"interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased" and '
        '"normal_unbiased".'
    ),
    keepdims="Whether the reduced axes stay, with length 1.",
)


@_reducing
@compiled
def sum(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The sum along axes.

    Floating-point sums accumulate in double precision or better, and integer ones wrap.

    Returns:
        The sums, without the reduced axes. No elements give 0.

    Examples:
        >>> cs.sum([[1, 2], [3, 4]], axis=0)
        array([4, 6])
    """


@_reducing
@compiled
def mean(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The mean along axes.

    Args:
        dtype: The result's type. By default a's if that is floating-point, and otherwise float64.

    Returns:
        The means, without the reduced axes. No elements give NaN.

    Examples:
        >>> cs.mean([[1, 2], [3, 4]], axis=1)
        array([1.5, 3.5])
    """


@_reducing
@compiled
def prod(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The product along axes. A floating-point one overflows only if its result does.

    Returns:
        The products, without the reduced axes. No elements give 1.

    Examples:
        >>> cs.prod([2.0**1000, 2.0**1000, 2.0**-1000, 2.0**-999])
        np.float64(2.0)
    """


@_reducing
@compiled
def var(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> Result:
    """The sum of abs(a - mean(a))**2, over the count less ddof.

    Args:
        dtype: A floating-point type that sets the result's precision. By default a's own, or
            float64 for integers.

    Returns:
        The real variances, without the reduced axes. No elements give NaN.

    Examples:
        >>> cs.var([1, 3])
        np.float64(1.0)
    """


@_reducing
@compiled
def std(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> Result:
    """The square root of `var`.

    Args:
        dtype: A floating-point type that sets the result's precision. By default a's own, or
            float64 for integers.

    Returns:
        The real standard deviations, without the reduced axes. No elements give NaN.

    Examples:
        >>> cs.std([1, 3, 5], ddof=1)
        np.float64(2.0)
    """


@_reducing
@compiled
def median(
    a: ArrayLike,
    axis: AxesLike = None,
    out: ArrayLike | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Result:
    """The middle value along axes, or the mean of the middle two.

    Args:
        a: The real values. A NaN among them, or none at all, gives NaN.

    Returns:
        The medians, without the reduced axes: float32 for float32, else float64.

    Examples:
        >>> print(cs.median([4, 1, 2, 9]))
        3.0
    """


@_reducing
@compiled
def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: AxesLike = None,
    out: ArrayLike | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Result:
    """The value that `q` percent of `a` lie below.

    Args:
        a: The real values. A NaN among them, or none at all, gives NaN.
        q: One percentage or an array of them, from 0 to 100.

    Returns:
        An array with the axes of `q`, and then those that are not reduced. Its type is that of
        `median`, or a's own if the method picks one of a's values.

    Examples:
        >>> cs.percentile([4, 1, 2, 9], [25, 100])
        array([1.75, 9.  ])
    """


@_reducing
@compiled
def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: AxesLike = None,
    out: ArrayLike | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Result:
    """The value that a fraction `q` of `a` lies below.

    Args:
        a: The real values. A NaN among them, or none at all, gives NaN.
        q: One fraction or an array of them, from 0 to 1.

    Returns:
        An array with the axes of `q`, and then those that are not reduced. Its type is that of
        `median`, or a's own if the method picks one of a's values.

    Examples:
        >>> cs.quantile([4, 1, 2, 9], [0.25, 1])
        array([1.75, 9.  ])
    """


@_reducing
@compiled
def min(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The least element along axes, or NaN if there is one.

    Returns:
        The minima in a's type, without the reduced axes. An empty axis is an error.

    Examples:
        >>> cs.min([3, 1, 2])
        np.int64(1)
    """


@_reducing
@compiled
def max(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The greatest element along axes, or NaN if there is one.

    Returns:
        The maxima in a's type, without the reduced axes. An empty axis is an error.

    Examples:
        >>> cs.max([3, 1, 2])
        np.int64(3)
    """


@_reducing
@compiled
def argmin(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The position of the first NaN, or else of the first least element.

    Over several axes, it counts through them in row-major order.

    Returns:
        int64 positions, without the reduced axes. An empty axis is an error.

    Examples:
        >>> cs.argmin([3, 1, 1])
        np.int64(1)
    """


@_reducing
@compiled
def argmax(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The position of the first NaN, or else of the first greatest element.

    Over several axes, it counts through them in row-major order.

    Returns:
        int64 positions, without the reduced axes. An empty axis is an error.

    Examples:
        >>> cs.argmax([1, 7, 7, 2])
        np.int64(1)
    """


@_reducing
@compiled
def any(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """Whether any element along the axes is not zero.

    Returns:
        A bool array without the reduced axes. No elements give False.

    Examples:
        >>> cs.any([0, 2])
        np.True_
    """


@_reducing
@compiled
def all(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """Whether no element along the axes is zero.

    Returns:
        A bool array without the reduced axes. No elements give True.

    Examples:
        >>> cs.all([0, 2])
        np.False_
    """


class ScaledProduct(NamedTuple):
    """mantissa * 2**exponent.

    Args:
        mantissa: float64 or complex128. Its larger part has a magnitude in [0.5, 1), unless it is 0
            or not finite.
        exponent: int64. It is 0 where the mantissa is 0 or not finite.
    """

    mantissa: Result
    exponent: Result

    def value(self) -> Result:
        """The product as one number, which may overflow.

        Returns:
            A float64 or complex128 array of the mantissa's shape.
        """
        return _core.ldexp(self.mantissa, self.exponent, out=None)


ScaledProduct.__module__ = "cisoid"


@_reducing
def scaled_prod(a: ArrayLike, axis: AxesLike = None, *, keepdims: bool = False) -> ScaledProduct:
    """The product as a mantissa and an exponent, which can neither overflow nor underflow.

    Returns:
        A ScaledProduct, whose two arrays lack the reduced axes.

    Examples:
        >>> cs.scaled_prod([2.0**1000] * 3)
        ScaledProduct(mantissa=np.float64(0.5), exponent=np.int64(3001))
    """
    return ScaledProduct(*_core.scaled_prod(**locals()))


@_reducing
@compiled
def cumsum(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
) -> Result:
    """The running sum along an axis, with the accuracy of `sum`.

    Args:
        axis: The axis to sum along. By default, `a` is taken as flat.

    Returns:
        An array of a's shape, or a 1-D one if `axis` is None.

    Examples:
        >>> cs.cumsum([1, 2, 3])
        array([1, 3, 6])
    """


@compiled
def unwrap(
    p: ArrayLike,
    discont: float | None = None,
    axis: SupportsIndex = -1,
    *,
    period: float = math.tau,
) -> Result:
    """A phase without its jumps. Whole turns are counted exactly, so it does not drift.

    Args:
        p: The real phase, in the unit of `period`.
        discont: Steps smaller than this are left alone. By default, half the period.
        axis: The axis of time.
        period: One whole turn, such as 360 for degrees.

    Returns:
        `p` plus whole turns, in p's shape. A floating-point type is kept, and integers give
        float64.

    Examples:
        >>> cs.unwrap([0.0, 0.75, 0.5], period=1)
        array([ 0.  , -0.25, -0.5 ])
    """


@compiled
def nonzero(a: ArrayLike) -> tuple[Result, ...]:
    """Where an array is not zero, as indices.

    Their number depends on the data, so this waits for the device, and cannot be fused.

    Args:
        a: An array with at least one axis.

    Returns:
        A tuple of 1-D int64 arrays, one for each axis, which list the elements in row-major order.

    Examples:
        >>> cs.nonzero([0, 3, 0, 5])
        (array([1, 3]),)
    """


@_reducing
@compiled
def ptp(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The greatest element less the least, along axes.

    Args:
        a: The values, of any type but bool.

    Returns:
        The ranges, without the reduced axes. They have a's type, so integers may wrap.

    Examples:
        >>> cs.ptp([3, 1, 7])
        np.int64(6)
    """


@compiled
def diff(
    a: ArrayLike,
    n: SupportsIndex = 1,
    axis: SupportsIndex = -1,
    prepend: ArrayLike | None = None,
    append: ArrayLike | None = None,
) -> Result:
    """Each element less the one before it. For bools, whether the two differ.

    Args:
        a: The values.
        n: How many times over to take differences.
        axis: The axis to take them along.
        prepend: Values to join before `a` on that axis first. A number stands for one layer.
        append: Values to join after it, likewise.

    Returns:
        An array of the joined values' type, with `n` fewer elements on the axis than they have.

    Examples:
        >>> cs.diff([1, 4, 9], prepend=0)
        array([1, 3, 5])
    """


publish(globals())
