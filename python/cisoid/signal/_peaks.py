"""Local maxima and their properties."""

from typing import Any, TypeAlias

from cisoid import _core
from cisoid._typing import ArrayLike, Result

Bounds: TypeAlias = ArrayLike | tuple[ArrayLike | None, ArrayLike | None] | None


def _pair(bounds: Any) -> Any:
    """As in SciPy, anything of length 2 is both bounds, and anything else the lower."""
    if bounds is None:
        return None
    is_sequence = isinstance(bounds, list | tuple)
    shape = (len(bounds),) if is_sequence else tuple(getattr(bounds, "shape", ()))
    return (bounds[0], bounds[1]) if shape[:1] == (2,) else (bounds, None)


def find_peaks(
    x: ArrayLike,
    height: Bounds = None,
    threshold: Bounds = None,
    distance: float | None = None,
    prominence: Bounds = None,
    width: Bounds = None,
    wlen: float | None = None,
    rel_height: float = 0.5,
    plateau_size: Bounds = None,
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
    peaks, properties = _core.peaks.find_peaks(
        x,
        _pair(height),
        _pair(threshold),
        distance,
        _pair(prominence),
        _pair(width),
        wlen,
        rel_height,
        _pair(plateau_size),
    )
    return peaks, dict(properties)
