"""Local maxima and their properties."""

import operator
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, TypeAlias, cast

import numpy as np

from cisoid import _core, _elementwise
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result

_Mode: TypeAlias = Literal["clip", "wrap"]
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


def find_peaks_cwt(
    vector: ArrayLike,
    widths: ArrayLike,
    wavelet: Callable[[Any, Any], ArrayLike] | None = None,
    max_distances: ArrayLike | None = None,
    gap_thresh: float | None = None,
    min_length: float | None = None,
    min_snr: float = 1,
    noise_perc: float = 10,
    window_size: float | None = None,
) -> Result:
    """The positions of a 1-D signal's peaks, from the ridges of its wavelet transform.

    The signal is correlated with `wavelet(points, width)`, by default Ricker's, at each of
    `widths`. From the last width to the first, each maximum joins a ridge within `max_distances`
    (width / 4), and a ridge may skip `gap_thresh` widths (the first width). A ridge's end is a peak
    if it has `min_length` maxima (a quarter of the widths), and is `min_snr` times the noise: the
    percentile `noise_perc` of the first width's transform over `window_size` samples (a twentieth
    of all). It cannot be called inside `fuse`.

    >>> cs.signal.find_peaks_cwt(np.sin(np.arange(63) * 0.05), [1, 2, 3, 4])
    array([32])
    """
    table = None
    if wavelet is not None:
        length = int(np.prod(np.shape(cast(Any, vector))))
        scales = [width for width in np.ravel(np.asarray(widths)) if 0 < width < np.inf]
        table = [(width, wavelet(min(10 * width, length), width)) for width in scales]
    return _core.signal.find_peaks_cwt(
        vector,
        widths,
        wavelet=table,
        max_distances=max_distances,
        gap_thresh=gap_thresh,
        min_length=min_length,
        min_snr=min_snr,
        noise_perc=noise_perc,
        window_size=window_size,
    )


@compiled
def peak_prominences(
    x: ArrayLike, peaks: ArrayLike, wlen: float | None = None
) -> tuple[Result, Result, Result]:
    """Each peak's height above its higher base, and the positions of its left and right bases.

    A base is the lowest point before the next higher one, within a window of `wlen` samples.

    >>> print(*cs.signal.peak_prominences([0, 2, 1, 4, 0], [1, 3]))
    [1. 4.] [0 0] [2 4]
    """


@compiled
def peak_widths(
    x: ArrayLike,
    peaks: ArrayLike,
    rel_height: float = 0.5,
    prominence_data: tuple[ArrayLike, ArrayLike, ArrayLike] | None = None,
    wlen: float | None = None,
) -> tuple[Result, Result, Result, Result]:
    """Each peak's width in samples, the height at which it is measured, and its two ends.

    That height is `rel_height` of the prominence below the peak. `prominence_data` is what
    `peak_prominences` gives, which is otherwise called with `wlen`.

    >>> print(*cs.signal.peak_widths([0, 2, 4, 0], [2]))
    [1.5] [2.] [1.] [2.5]
    """


@compiled
def argrelmax(
    data: ArrayLike, axis: SupportsIndex = 0, order: int = 1, mode: _Mode = "clip"
) -> tuple[Result, ...]:
    """The indices of the samples that are above their `order` neighbours on each side.

    Past an end, "clip" repeats that end and "wrap" goes on from the other.

    >>> cs.signal.argrelmax([0, 2, 1, 4, 4, 0])
    (array([1]),)
    """


@compiled
def argrelmin(
    data: ArrayLike, axis: SupportsIndex = 0, order: int = 1, mode: _Mode = "clip"
) -> tuple[Result, ...]:
    """As `argrelmax`, for the samples that are below their neighbours.

    >>> cs.signal.argrelmin([0, 2, 1, 4, 4, 0])
    (array([2]),)
    """


_ORDERINGS = [
    (comparator, name)
    for name, symbol in dict(greater="gt", greater_equal="ge", less="lt", less_equal="le").items()
    for comparator in (getattr(np, name), getattr(_elementwise, name), getattr(operator, symbol))
]


def argrelextrema(
    data: ArrayLike,
    comparator: Callable[[Any, Any], Any],
    axis: SupportsIndex = 0,
    order: int = 1,
    mode: _Mode = "clip",
) -> tuple[Result, ...]:
    """As `argrelmax`, for the samples at which `comparator(sample, neighbour)` always holds.

    `np.greater`, `np.less` and their `_equal` forms take log(order) passes. Any other function of
    two arrays is called for each neighbour.

    >>> cs.signal.argrelextrema([0, 2, 1, 4, 4, 0], np.greater_equal)
    (array([1, 3, 4]),)
    """
    for known, name in _ORDERINGS:
        if comparator is known:
            return _core.signal.argrelextrema(data, name, axis=axis, order=order, mode=mode)
    if int(order) != order or order < 1:
        raise ValueError(f"argrelextrema: order is {order}, but must be an integer from 1 up")
    x = _core.copy(data)
    n = x.shape[np.lib.array_utils.normalize_axis_index(operator.index(axis), x.ndim)]
    reach = min(int(order), max(n, 1))
    holds: Any = True
    for shift in *range(-reach, 0), *range(1, reach + 1):
        neighbours = _core.take(x, np.arange(shift, shift + n), axis=axis, mode=mode)
        holds = _elementwise.logical_and(holds, comparator(x, neighbours))
    return _core.nonzero(holds)


publish(globals())
