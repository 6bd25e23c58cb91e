"""Local maxima and their properties."""

from __future__ import annotations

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
    """The positions of a signal's local maxima that meet every condition, and their properties.

    Bounds are a least value, or a pair of the least and the most, where None is no bound. A bound
    is a number, or an array as long as `x`. So `(None, None)` measures a property and removes no
    peak.

    A flat top counts once, at its middle, and the signal's ends are never peaks. It cannot be
    called inside `fuse`.

    Args:
        x: The signal, real and 1-D.
        height: Bounds on a peak's value. Adds the property "peak_heights".
        threshold: Bounds on the drop to each neighbouring sample. Adds "left_thresholds" and
            "right_thresholds".
        distance: The least spacing in samples, 1 or more. From the highest down, each peak removes
            those that are nearer.
        prominence: Bounds on a peak's height above its higher base, as in `peak_prominences`. Adds
            "prominences", "left_bases" and "right_bases".
        width: Bounds on a peak's width in samples, as in `peak_widths`. Adds "widths",
            "width_heights", "left_ips" and "right_ips", and the properties of `prominence`.
        wlen: The length in samples of a window, centred on each peak, within which its bases are
            sought. By default the whole signal.
        rel_height: How far under a peak its width is measured, as a share of its prominence.
        plateau_size: Bounds on the number of samples in a flat top. Adds "plateau_sizes",
            "left_edges" and "right_edges".

    Returns:
        `(peaks, properties)`: the rising int64 positions, and a dict of arrays that each have a
        value for each peak.

    Examples:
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
    """The positions of a noisy signal's peaks, from the ridges of its wavelet transform.

    The signal is correlated with a wavelet at each width. From the last width to the first, nearby
    maxima are joined into ridges. A ridge's end is a peak if the ridge is long enough and stands
    above the noise. It cannot be called inside `fuse`.

    Args:
        vector: The signal, real and 1-D.
        widths: The wavelet's widths in samples, narrowest first. They should span the peaks'
            widths.
        wavelet: A function `wavelet(points, width)` that gives real samples. By default Ricker's.
        max_distances: For each width, how many samples a maximum may lie from the ridge that it
            joins. By default a quarter of that width.
        gap_thresh: How many widths in a row a ridge may skip. By default the first width, rounded
            up.
        min_length: The fewest maxima on a ridge. By default a quarter of the number of widths.
        min_snr: The least ratio of the transform at a ridge's end to the noise.
        noise_perc: The percentile of the first width's transform that is taken as the noise.
        window_size: The samples around a peak in which the noise is measured. By default a
            twentieth of all.

    Returns:
        The rising int64 positions.

    Examples:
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
    """How far each peak stands above the higher of its two bases.

    A base is the lowest point on one side of the peak, before the signal gets higher than the peak.
    It warns if a prominence is 0, and cannot be called inside `fuse`.

    Args:
        x: The signal, real and 1-D.
        peaks: The peaks' integer positions in `x`, in any order.
        wlen: The length in samples of a window, centred on each peak, within which its bases are
            sought. By default the whole signal.

    Returns:
        `(prominences, left_bases, right_bases)`: each peak's float64 prominence, and the int64
        positions of its bases.

    Examples:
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
    """How wide each peak is, part of the way down from its top.

    It warns if a width is 0, and cannot be called inside `fuse`.

    Args:
        x: The signal, real and 1-D.
        peaks: The peaks' integer positions in `x`, in any order.
        rel_height: How far under a peak its width is measured, as a share of its prominence.
        prominence_data: What `peak_prominences` gave for these peaks. By default it is called here.
        wlen: The `wlen` for that call of `peak_prominences`.

    Returns:
        `(widths, width_heights, left_ips, right_ips)`: each width in samples, the level at which it
        is measured, and its two ends, interpolated between samples. All are float64.

    Examples:
        >>> print(*cs.signal.peak_widths([0, 2, 4, 0], [2]))
        [1.5] [2.] [1.] [2.5]
    """


@compiled
def argrelmax(
    data: ArrayLike, axis: SupportsIndex = 0, order: int = 1, mode: _Mode = "clip"
) -> tuple[Result, ...]:
    """The indices of the samples that are above all their neighbours. A flat top does not count.

    Args:
        data: The signal, with any number of axes.
        axis: The axis along which samples are compared.
        order: How many neighbours on each side a sample is compared with, 1 or more.
        mode: Past an end, "clip" repeats that end, and "wrap" goes on from the other.

    Returns:
        A tuple with an int64 array of indices for each of `data`'s axes, as `nonzero` gives.

    Examples:
        >>> cs.signal.argrelmax([0, 2, 1, 4, 4, 0])
        (array([1]),)
    """


@compiled
def argrelmin(
    data: ArrayLike, axis: SupportsIndex = 0, order: int = 1, mode: _Mode = "clip"
) -> tuple[Result, ...]:
    """The indices of the samples that are below all their neighbours. A flat floor does not count.

    Args:
        data: The signal, with any number of axes.
        axis: The axis along which samples are compared.
        order: How many neighbours on each side a sample is compared with, 1 or more.
        mode: Past an end, "clip" repeats that end, and "wrap" goes on from the other.

    Returns:
        A tuple with an int64 array of indices for each of `data`'s axes, as `nonzero` gives.

    Examples:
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
    """The indices of the samples for which a comparison holds with every neighbour.

    Args:
        data: The signal, with any number of axes.
        comparator: A function `comparator(samples, neighbours)` of two arrays that gives bools.
            `np.greater`, `np.less` and their `_equal` forms take log(order) passes. Any other
            function is called for each neighbour.
        axis: The axis along which samples are compared.
        order: How many neighbours on each side a sample is compared with, 1 or more.
        mode: Past an end, "clip" repeats that end, and "wrap" goes on from the other.

    Returns:
        A tuple with an int64 array of indices for each of `data`'s axes, as `nonzero` gives.

    Examples:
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
