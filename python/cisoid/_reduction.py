"""Reductions and scans, each as NumPy's of the same name.

Floating-point ones accumulate in double precision or better, so they do not drift.
"""

import math
from typing import NamedTuple, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, DTypeLike, Result


@compiled
def sum(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The sum along axes; by default, along all.

    >>> cs.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
    """


@compiled
def mean(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The mean along axes; by default, along all.

    >>> cs.mean([[1, 2], [3, 4]], axis=1)
    array([1.5, 3.5])
    """


@compiled
def prod(
    a: ArrayLike,
    axis: AxesLike = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
    keepdims: bool = False,
) -> Result:
    """The product along axes. A floating-point one overflows only if its result does.

    >>> cs.prod([2.0**1000, 2.0**1000, 2.0**-1000, 2.0**-999])
    np.float64(2.0)
    """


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

    >>> cs.var([1, 3])
    np.float64(1.0)
    """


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

    >>> cs.std([1, 3, 5], ddof=1)
    np.float64(2.0)
    """


@compiled
def median(
    a: ArrayLike,
    axis: AxesLike = None,
    out: ArrayLike | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Result:
    """The middle value along axes, or the mean of the middle two. `a` is never overwritten.

    >>> print(cs.median([4, 1, 2, 9]))
    3.0
    """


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
    """The value that `q` percent of `a` lie below, by any of NumPy's 13 methods.

    The axes of `q` come first in the result. `a` is never overwritten.

    >>> cs.percentile([4, 1, 2, 9], [25, 100])
    array([1.75, 9.  ])
    """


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
    """As `percentile`, with `q` from 0 to 1.

    >>> cs.quantile([4, 1, 2, 9], [0.25, 1])
    array([1.75, 9.  ])
    """


@compiled
def min(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The least element along axes, or NaN if there is one.

    >>> cs.min([3, 1, 2])
    np.int64(1)
    """


@compiled
def max(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The greatest element along axes, or NaN if there is one.

    >>> cs.max([3, 1, 2])
    np.int64(3)
    """


@compiled
def argmin(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The position of the first NaN, or else of the first least element.

    Over several axes, it counts through them in row-major order.

    >>> cs.argmin([3, 1, 1])
    np.int64(1)
    """


@compiled
def argmax(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The position of the first NaN, or else of the first greatest element.

    Over several axes, it counts through them in row-major order.

    >>> cs.argmax([1, 7, 7, 2])
    np.int64(1)
    """


@compiled
def any(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """Whether any element along the axes is not zero.

    >>> cs.any([0, 2])
    np.True_
    """


@compiled
def all(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """Whether no element along the axes is zero.

    >>> cs.all([0, 2])
    np.False_
    """


class ScaledProduct(NamedTuple):
    """mantissa * 2**exponent."""

    mantissa: Result
    """float64 or complex128. Its larger part has a magnitude in [0.5, 1), or is 0 or not finite."""
    exponent: Result
    """int64."""

    def value(self) -> Result:
        """The product in double precision, which may overflow."""
        return _core.ldexp(self.mantissa, self.exponent, out=None)


ScaledProduct.__module__ = "cisoid"


def scaled_prod(a: ArrayLike, axis: AxesLike = None, *, keepdims: bool = False) -> ScaledProduct:
    """The product as a mantissa and an exponent, which can neither overflow nor underflow.

    >>> cs.scaled_prod([2.0**1000] * 3)
    ScaledProduct(mantissa=np.float64(0.5), exponent=np.int64(3001))
    """
    return ScaledProduct(*_core.scaled_prod(**locals()))


@compiled
def cumsum(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike = None,
    out: ArrayLike | None = None,
) -> Result:
    """The running sum along an axis; with no axis, as if `a` were flat.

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

    >>> cs.unwrap([0.0, 0.75, 0.5], period=1)
    array([ 0.  , -0.25, -0.5 ])
    """


@compiled
def nonzero(a: ArrayLike) -> tuple[Result, ...]:
    """The indices of the elements that are not zero, one array for each axis.

    Their length depends on the data, so this waits for the device, and cannot be fused.

    >>> cs.nonzero([0, 3, 0, 5])
    (array([1, 3]),)
    """


@compiled
def ptp(
    a: ArrayLike, axis: AxesLike = None, out: ArrayLike | None = None, keepdims: bool = False
) -> Result:
    """The greatest element less the least, along axes. Integers may wrap.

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
    """Each element less the one before, `n` times over, after joining `prepend` and `append`.

    >>> cs.diff([1, 4, 9], prepend=0)
    array([1, 3, 5])
    """


publish(globals())
