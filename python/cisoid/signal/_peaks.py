"""Local maxima and their properties."""

from typing import TypeAlias

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result

_Bounds: TypeAlias = ArrayLike | tuple[ArrayLike | None, ArrayLike | None] | None


@compiled
def find_peaks(
    x: ArrayLike,
    height: _Bounds = None,
    threshold: _Bounds = None,
    distance: float | None = None,
    prominence: _Bounds = None,
    width: _Bounds = None,
    wlen: float | None = None,
    rel_height: float = 0.5,
    plateau_size: _Bounds = None,
) -> tuple[Result, dict[str, Result]]:
    """The positions of a 1-D signal's local maxima that meet every condition, and their properties.

    A condition is a least value, or a pair of the least and the most, where None is no bound. A
    bound is a number, or an array as long as `x`. `threshold` is the drop to each neighbour. From
    the highest down, each peak removes those under `distance` samples away. `prominence` is the
    height above the higher base, sought within `wlen` samples, and `width` is measured `rel_height`
    of that down. It cannot be called inside `fuse`.

    >>> peaks, properties = cs.signal.find_peaks([0, 2, 1, 4, 0], prominence=2)
    >>> print(peaks, properties["prominences"])
    [3] [4.]
    """


publish(globals())
