"""Reductions and scans whose arguments are not those of the package's own."""

from __future__ import annotations

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from cisoid import _elementwise, _manipulation, _reduction
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._docstrings import shared_arguments
from cisoid._fuse import fuse
from cisoid._typing import AxesLike, DTypeLike

_statistic = shared_arguments(
    x="The values.",
    axis="The axis or axes to reduce. By default, all.",
    correction="What to take from the count before dividing. 1 gives the unbiased variance.",
    dtype=(
        "The result's type. By default x's if that is floating-point, uint64 if it is unsigned, "
        "and otherwise int64."
    ),
    keepdims="Whether the reduced axes stay, with length 1.",
)


@_statistic
def count_nonzero(x: Array, /, axis: AxesLike = None, *, keepdims: bool = False) -> Array:
    """How many elements are not zero, along axes.

    Returns:
        int64 counts, without the reduced axes.

    Examples:
        >>> print(cs.array_api.count_nonzero(cs.asarray([0, 5, 7])))
        2
    """
    return fuse(lambda: _reduction.sum(x.astype(bool), axis, keepdims=keepdims))()


@_statistic
def var(
    x: Array, /, *, axis: AxesLike = None, correction: float = 0, keepdims: bool = False
) -> Array:
    """The sum of abs(x - mean(x))**2, over the count less `correction`.

    Returns:
        The real variances, without the reduced axes.

    Examples:
        >>> print(cs.array_api.var(cs.asarray([1.0, 3.0]), correction=1))
        2.0
    """
    return _reduction.var(x, axis, ddof=correction, keepdims=keepdims)


@_statistic
def std(
    x: Array, /, *, axis: AxesLike = None, correction: float = 0, keepdims: bool = False
) -> Array:
    """The square root of `var`.

    Returns:
        The real standard deviations, without the reduced axes.

    Examples:
        >>> print(cs.array_api.std(cs.asarray([1.0, 5.0])))
        2.0
    """
    return _reduction.std(x, axis, ddof=correction, keepdims=keepdims)


def _scanned_axis(function: str, x: Array, axis: int | None) -> int:
    if axis is None and x.ndim != 1:
        raise ValueError(f"{function}: shape {x.shape} is not 1-D, so give an axis")
    return normalize_axis_index(axis or 0, x.ndim, function)


def _starting_at(initial: int, x: Array, axis: int) -> Array:
    widths = [(int(k == axis), 0) for k in range(x.ndim)]
    return _manipulation.pad(x, widths, constant_values=initial)


@_statistic
def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running sum along an axis.

    Args:
        axis: The axis to sum along. Only a 1-D array may leave it out.
        include_initial: Whether to start with a 0.

    Returns:
        An Array of x's shape, or one longer on the axis with `include_initial`.

    Examples:
        >>> print(cs.array_api.cumulative_sum(cs.asarray([1, 2]), include_initial=True))
        [0 1 3]
    """
    axis = _scanned_axis("cumulative_sum", x, axis)
    sums = _reduction.cumsum(x, axis, dtype)
    return _starting_at(0, sums, axis) if include_initial else sums


def _running_products(x: Array) -> Array:
    """Along the last axis. Those of neighbouring pairs give every second one."""
    y, n = x.copy(), x.shape[-1]
    if n > 1:
        y[..., 1::2] = of_pairs = _running_products(x[..., :-1:2] * x[..., 1::2])
        y[..., 2::2] *= of_pairs[..., : (n - 1) // 2]
    return y


@fuse
def _balanced(x: Array) -> tuple[Array, Array]:
    """x scaled so that no run of it overflows, and the running exponent that undoes the scaling."""
    wide = x.astype(np.result_type(x.dtype, np.float64))
    logarithms = _elementwise.nan_to_num(_elementwise.log2(abs(wide)), posinf=0, neginf=0)
    exponents = _elementwise.rint(logarithms.cumsum(-1)).astype(np.int64)
    return _elementwise.ldexp(wide, -_reduction.diff(exponents, prepend=0)), exponents


@_statistic
def cumulative_prod(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """The running product along an axis.

    As in `prod`, a floating-point one is formed in double precision, and overflows only if its
    result does.

    Args:
        axis: The axis to multiply along. Only a 1-D array may leave it out.
        include_initial: Whether to start with a 1.

    Returns:
        An Array of x's shape, or one longer on the axis with `include_initial`.

    Examples:
        >>> print(cs.array_api.cumulative_prod(cs.asarray([2, 3, 4])))
        [ 2  6 24]
    """
    axis = _scanned_axis("cumulative_prod", x, axis)
    total = np.empty(0, x.dtype).prod(dtype=dtype).dtype
    rows = _manipulation.swapaxes(x.astype(total, copy=False), axis, -1)
    if total.kind in "fc" and x.size != 0:
        factors, exponents = _balanced(rows)
        rows = _elementwise.ldexp(_running_products(factors), exponents).astype(total, copy=False)
    else:
        rows = _running_products(rows)
    products = _manipulation.swapaxes(rows, axis, -1)
    return _starting_at(1, products, axis) if include_initial else products


publish(globals())
