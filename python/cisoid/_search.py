"""Look-ups in a sorted table, each as NumPy's of the same name. Its order is not checked."""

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
    """Where each of `v` would go in the ascending `a`, on that side of equal elements.

    NaNs come last. `sorter` holds the positions that put `a` in order.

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
    """The straight lines through the points `(xp, fp)`, at `x`, in double precision.

    `xp` ascends. Beyond its ends the values are `left` and `right`, by default those at the ends.
    With a `period`, `xp` may be in any order, and a fused function must capture it.

    >>> cs.interp([0.5, 9], [0, 1], [10, 20])
    array([15., 20.])
    """
    return _core.interp(**locals())  # `compiled` would take `xp` for an array library.


publish(globals())
