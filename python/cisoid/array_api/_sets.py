"""Sorting, and the distinct values of an array.

Those come in ascending order. Each NaN is distinct, and the two zeros are one value. Their number
depends on the data, so these functions wait for the device, and cannot be fused.
"""

from typing import NamedTuple

from cisoid import _creation, _manipulation, _reduction, _sorting
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._errors import TraceError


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


def unique_values(x: Array, /) -> Array:
    """The distinct values.

    >>> print(cs.array_api.unique_values(cs.asarray([3, 1, 3])))
    [1 3]
    """
    return _Runs("unique_values", _sorting.sort(x, None)).values


def unique_counts(x: Array, /) -> _UniqueCounts:
    """The distinct `values`, and their `counts`.

    >>> print(*cs.array_api.unique_counts(cs.asarray([3, 1, 3])))
    [1 3] [1 2]
    """
    runs = _Runs("unique_counts", _sorting.sort(x, None))
    return _UniqueCounts(runs.values, runs.counts())


def unique_inverse(x: Array, /) -> _UniqueInverse:
    """The distinct `values`, and the `inverse_indices` into them that give x back.

    >>> print(*cs.array_api.unique_inverse(cs.asarray([3, 1, 3])))
    [1 3] [1 0 1]
    """
    order = _sorting.argsort(x, None)
    runs = _Runs("unique_inverse", x.take(order))
    return _UniqueInverse(runs.values, runs.numbers(order).reshape(x.shape))


def unique_all(x: Array, /) -> _UniqueAll:
    """The distinct `values`, their first `indices` in the flat x, `inverse_indices` and `counts`.

    >>> print(*cs.array_api.unique_all(cs.asarray([3, 1, 3])))
    [1 3] [1 0] [1 0 1] [1 2]
    """
    order = _sorting.argsort(x, None)
    runs = _Runs("unique_all", x.take(order))
    inverse = runs.numbers(order).reshape(x.shape)
    return _UniqueAll(runs.values, order.take(runs.starts), inverse, runs.counts())


publish(globals())
