"""Look-ups in a sorted table, each as NumPy's of the same name. Its order is not checked."""

from __future__ import annotations

from typing import Literal

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result


@compiled
def searchsorted(
    a: ArrayLike,
    v: ArrayLike,
    side: Literal["left", "right"] = "left",
    sorter: ArrayLike | None = None,
) -> Result:
    """Where each of `v` would go in a sorted table.

    Args:
        a: The 1-D table, ascending and with any NaNs last. Its order is not checked.
        v: The values to look up, of any shape.
        side: Whether a value goes to the "left" or the "right" of elements that equal it.
        sorter: The positions that put `a` in order, if it is not. Checking them waits for the
            device.

    Returns:
        int64 positions from 0 to `len(a)`, in v's shape.

    Examples:
        >>> cs.searchsorted([1, 3, 5], [3, 4])
        array([1, 2])
    """


def interp(
    x: ArrayLike,
    xp: ArrayLike,
    fp: ArrayLike,
    left: complex | None = None,
    right: complex | None = None,
    period: float | None = None,
) -> Result:
    """The straight lines through the points `(xp, fp)`, at `x`.

    Args:
        x: The real positions to evaluate at, of any shape.
        xp: The points' positions, 1-D and ascending. Their order is not checked.
        fp: The points' values, real or complex.
        left: The value before the first point. By default, that point's.
        right: The value after the last point. By default, that point's.
        period: Take `x` and `xp` modulo this, and ignore `left` and `right`. `xp` may then be in
            any order, and a fused function must capture it.

    Returns:
        A float64 array of x's shape, or complex128 if `fp` is complex.

    Examples:
        >>> cs.interp([0.5, 9], [0, 1], [10, 20])
        array([15., 20.])
    """
    return _core.interp(**locals())  # `compiled` would take `xp` for an array library.


publish(globals())
