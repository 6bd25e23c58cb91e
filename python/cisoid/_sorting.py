"""Sorting, each function as NumPy's of the same name. NaNs come last."""

from __future__ import annotations

from typing import SupportsIndex

from cisoid import _core
from cisoid._binding import publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, Result

_ordering = shared_arguments(
    a="The values, of any type.",
    kth="One position along the axis, or several. A negative one counts from the end.",
    axis="The axis to put in order. With None, `a` is taken as flat.",
    kind='It must be "introselect", and chooses no algorithm.',
    order="It must be None, since no array here has named fields.",
    descending="Whether the greatest comes first.",
)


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


@_ordering
def sort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Result:
    """The values in order along an axis.

    NaNs come last, also in descending order. Complex numbers go by their real parts first.

    Args:
        kind: "stable" and "mergesort" mean `stable=True`; "quicksort" and "heapsort" do not. It
            chooses no algorithm.
        stable: Whether to keep the order of 0.0 and -0.0, which takes longer. Give this or `kind`.

    Returns:
        A new array of a's shape and type, or a 1-D one if `axis` is None.

    Examples:
        >>> cs.sort([3, 1, 2])
        array([1, 2, 3])
    """
    stable = _is_stable("sort", kind, order, stable)
    return _core.sort(a, axis=axis, stable=stable, descending=bool(descending))


@_ordering
def argsort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Result:
    """The positions that put the values in the order of `sort`. Equal values keep their order.

    Args:
        kind: Any of those of `sort`. It has no effect.
        stable: It has no effect, since this sort is always stable. Give this or `kind`.

    Returns:
        int64 positions along the axis, in a's shape, or 1-D if `axis` is None.

    Examples:
        >>> cs.argsort([1, 3, 1], descending=True)
        array([1, 0, 2])
    """
    stable = _is_stable("argsort", kind, order, stable)
    return _core.argsort(a, axis=axis, stable=stable, descending=bool(descending))


@_ordering
def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Result:
    """The values with each `kth` in its sorted place, none greater before and none less after.

    Returns:
        A new array of a's shape and type, or a 1-D one if `axis` is None.

    Examples:
        >>> cs.partition([9, 1, 5], 1)
        array([1, 5, 9])
    """
    _check_selection("partition", kth, kind, order)
    return _core.partition(a, kth, axis=axis)


@_ordering
def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Result:
    """The positions that partition the values. It takes as long as `argsort`.

    Returns:
        int64 positions along the axis, in a's shape, or 1-D if `axis` is None.

    Examples:
        >>> cs.argpartition([9, 1, 5], 1)
        array([1, 2, 0])
    """
    _check_selection("argpartition", kth, kind, order)
    return _core.argpartition(a, kth, axis=axis)


publish(globals())
