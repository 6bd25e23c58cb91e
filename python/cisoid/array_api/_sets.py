"""Sorting, and the distinct values of an array.

Those come in ascending order. Each NaN is distinct, and the two zeros are one value. Their number
depends on the data, so these functions wait for the device, and cannot be fused.
"""

from __future__ import annotations

from typing import NamedTuple

from cisoid import _creation, _manipulation, _reduction, _sorting
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._docstrings import shared_arguments
from cisoid._errors import TraceError

_distinct = shared_arguments(
    x=(
        "The values, taken as flat. Each NaN is distinct, and the two zeros are one value. The "
        "result's length depends on them, so the call waits for the device and cannot be fused."
    ),
)


class _UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class _UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class _UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The values in order along an axis. NaNs come last either way.

    Args:
        x: The values.
        axis: The axis to sort along.
        descending: Whether the greatest comes first.
        stable: Whether to keep the order of 0.0 and -0.0, which takes longer.

    Returns:
        A new Array of x's shape and type.

    Examples:
        >>> print(cs.array_api.sort(cs.asarray([1, 3, 2]), descending=True))
        [3 2 1]
    """
    return _sorting.sort(x, axis, descending=descending, stable=stable)


class _Runs:
    """The runs of equal values in a sorted 1-D array."""

    def __init__(self, function: str, ordered: Array) -> None:
        first = _creation.ones(min(ordered.size, 1), bool, device=ordered.device)
        self.is_start = _manipulation.concatenate([first, ordered[1:] != ordered[:-1]])
        try:
            [self.starts] = _reduction.nonzero(self.is_start)
        except TraceError:
            raise TraceError(
                f"{function}: its length depends on the data; call it outside fuse"
            ) from None
        self.values = ordered.take(self.starts)

    def counts(self) -> Array:
        return _reduction.diff(self.starts, append=[self.is_start.size])

    def numbers(self, order: Array) -> Array:
        """The run of each element that `order` sorted."""
        return (self.is_start.cumsum() - 1).take(_sorting.argsort(order))


@_distinct
def unique_values(x: Array, /) -> Array:
    """The distinct values.

    Returns:
        A 1-D Array of them, ascending.

    Examples:
        >>> print(cs.array_api.unique_values(cs.asarray([3, 1, 3])))
        [1 3]
    """
    return _Runs("unique_values", _sorting.sort(x, None)).values


@_distinct
def unique_counts(x: Array, /) -> _UniqueCounts:
    """The distinct values, and how often each occurs.

    Returns:
        A named tuple of the ascending `values` and their int64 `counts`.

    Examples:
        >>> print(*cs.array_api.unique_counts(cs.asarray([3, 1, 3])))
        [1 3] [1 2]
    """
    runs = _Runs("unique_counts", _sorting.sort(x, None))
    return _UniqueCounts(runs.values, runs.counts())


@_distinct
def unique_inverse(x: Array, /) -> _UniqueInverse:
    """The distinct values, and which of them each element is.

    Returns:
        A named tuple of the ascending `values`, and the int64 `inverse_indices` into them, in x's
        shape, that give `x` back.

    Examples:
        >>> print(*cs.array_api.unique_inverse(cs.asarray([3, 1, 3])))
        [1 3] [1 0 1]
    """
    order = _sorting.argsort(x, None)
    runs = _Runs("unique_inverse", x.take(order))
    return _UniqueInverse(runs.values, runs.numbers(order).reshape(x.shape))


@_distinct
def unique_all(x: Array, /) -> _UniqueAll:
    """The distinct values, with their positions and counts.

    Returns:
        A named tuple of the ascending `values`, their first `indices` in the flat `x`, the
        `inverse_indices` into them that give `x` back, and their `counts`.

    Examples:
        >>> print(*cs.array_api.unique_all(cs.asarray([3, 1, 3])))
        [1 3] [1 0] [1 0 1] [1 2]
    """
    order = _sorting.argsort(x, None)
    runs = _Runs("unique_all", x.take(order))
    inverse = runs.numbers(order).reshape(x.shape)
    return _UniqueAll(runs.values, order.take(runs.starts), inverse, runs.counts())


publish(globals())
