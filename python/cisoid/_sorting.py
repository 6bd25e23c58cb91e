"""Sorting, each function as NumPy's of the same name. NaNs come last."""

from typing import SupportsIndex

from cisoid import _core
from cisoid._binding import publish
from cisoid._typing import ArrayLike, Result


def _check_order(function: str, order: None) -> None:
    if order is not None:
        raise ValueError(f"{function}: order names fields, which no array here has; leave it out")


def _is_stable(function: str, kind: str | None, order: None, stable: bool | None) -> bool:
    _check_order(function, order)
    if kind is None:
        return bool(stable)
    if stable is not None:
        raise ValueError(f"{function}: give kind or stable, but not both")
    if kind not in ("quicksort", "heapsort", "mergesort", "stable"):
        raise ValueError(
            f"{function}: kind is {kind!r}, but must be quicksort, heapsort, mergesort or stable"
        )
    return kind in ("mergesort", "stable")


def _check_selection(function: str, kth: ArrayLike | None, kind: str, order: None) -> None:
    _check_order(function, order)
    if kth is None:
        raise TypeError(f"{function}: kth must be an integer, or several")
    if kind != "introselect":
        raise ValueError(f"{function}: kind is {kind!r}, but must be introselect")


def sort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Result:
    """The values in order along an axis, or all of them for None. NaNs come last either way.

    A stable sort keeps the order of 0.0 and -0.0, and takes longer. `kind` says only whether the
    sort is stable. Complex numbers go by their real parts first.

    >>> cs.sort([3, 1, 2])
    array([1, 2, 3])
    """
    stable = _is_stable("sort", kind, order, stable)
    return _core.sort(a, axis=axis, stable=stable, descending=bool(descending))


def argsort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Result:
    """The positions that put the values in order. Equal values always keep their order.

    >>> cs.argsort([1, 3, 1], descending=True)
    array([1, 0, 2])
    """
    stable = _is_stable("argsort", kind, order, stable)
    return _core.argsort(a, axis=axis, stable=stable, descending=bool(descending))


def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Result:
    """The values with each `kth` in its sorted place, none greater before and none less after.

    >>> cs.partition([9, 1, 5], 1)
    array([1, 5, 9])
    """
    _check_selection("partition", kth, kind, order)
    return _core.partition(a, kth, axis=axis)


def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Result:
    """The positions that partition the values. It takes as long as `argsort`.

    >>> cs.argpartition([9, 1, 5], 1)
    array([1, 2, 0])
    """
    _check_selection("argpartition", kth, kind, order)
    return _core.argpartition(a, kth, axis=axis)


publish(globals())
