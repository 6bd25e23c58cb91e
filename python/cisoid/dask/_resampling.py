"""Changes of rate, on stretches of time that start where input and output samples coincide."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, SupportsIndex

import dask.array as da
from numpy.lib.array_utils import normalize_axis_index

from cisoid import signal
from cisoid._binding import publish
from cisoid.dask._pieces import Span, as_dask, cut, edges, map_spans, stand_in, unchanged
from cisoid.signal._resampling import _Extension, _Statistic

_NEEDS_BOTH_ENDS = ("wrap", "line", "mean", "median", "minimum", "maximum")


def upfirdn(
    h: Any,
    x: Any,
    up: int = 1,
    down: int = 1,
    axis: SupportsIndex = -1,
    mode: _Extension = "constant",
    cval: complex = 0,
) -> da.Array:
    """`signal.upfirdn`: upsamples, filters and downsamples.

    Args:
        h: The 1-D taps, which go whole to every task.
        x: The signal, as a Dask array or host data.
        up: The factor to upsample by, with zeros between the samples.
        down: Keep one output in this many.
        axis: The axis of time.
        mode: What `x` is beyond its ends, as in `signal.upfirdn`. "wrap" and "line" need the axis
            in one chunk.
        cval: The value beyond the ends in mode "constant".

    Returns:
        A Dask array with `ceil(((n - 1) * up + len(h)) / down)` samples on `axis`, for n in `x`.

    Examples:
        >>> import dask.array as da
        >>> print(upfirdn([1, 10], da.from_array([6, 4, 2], chunks=1), up=2).compute())
        [ 6. 60.  4. 40.  2. 20.]
    """
    taps, x = _as_taps("upfirdn", h), as_dask("upfirdn", x)
    dtype = signal.upfirdn(stand_in(taps), stand_in(x), up, down, axis, mode, cval).dtype
    up, down, time = int(up), int(down), normalize_axis_index(axis.__index__(), x.ndim)
    outputs = max(-(-((x.shape[time] - 1) * up + taps.size) // down), 0)
    spans = _spans("upfirdn", x, time, up, down, taps.size, outputs, mode.lower())
    function = partial(signal.upfirdn, up=up, down=down, axis=time, mode=mode, cval=cval)
    return map_spans("upfirdn", partial(_filter_box, function, "h"), x, spans, dtype, taps)


def resample_poly(
    x: Any,
    up: int,
    down: int,
    axis: SupportsIndex = 0,
    window: Any = ("kaiser", 5.0),
    padtype: _Extension | _Statistic = "constant",
    cval: complex | None = None,
) -> da.Array:
    """`signal.resample_poly`: resamples by `up / down`, through a low-pass filter.

    Args:
        x: The signal, as a Dask array or host data.
        up: The numerator of the new rate over the old.
        down: Its denominator.
        axis: The axis of time.
        window: The window to design the filter with, or a list or array of its taps.
        padtype: What `x` is beyond its ends, as in `signal.resample_poly`. "wrap", "line" and the
            statistics need the axis in one chunk.
        cval: The value beyond the ends for padtype "constant". By default, 0.

    Returns:
        A Dask array with `ceil(n * up / down)` samples on `axis`, for n in `x`.

    Examples:
        >>> import dask.array as da
        >>> print(resample_poly(da.from_array([10, 20, 30], chunks=1), 2, 1).compute().round(2))
        [10.01 12.95 20.01 29.65 30.02 16.07]
    """
    x = as_dask("resample_poly", x)
    has_taps = isinstance(window, list) or getattr(window, "ndim", 0) > 0
    taps = [_as_taps("resample_poly", window)] if has_taps else []
    trial_window = stand_in(taps[0]) if taps else window
    dtype = signal.resample_poly(stand_in(x), up, down, axis, trial_window, padtype, cval).dtype

    up, down, time = int(up), int(down), normalize_axis_index(axis.__index__(), x.ndim)
    divisor = math.gcd(up, down)
    up, down = up // divisor, down // divisor
    numtaps = taps[0].size if taps else 20 * max(up, down) + 1
    outputs = -(-x.shape[time] * up // down)
    spans = _spans("resample_poly", x, time, up, down, numtaps, outputs, padtype)
    function = partial(
        signal.resample_poly, up=up, down=down, axis=time, padtype=padtype, cval=cval
    )
    if not taps:
        function = partial(function, window=window)
    task = partial(_filter_box, function, "window")
    return map_spans("resample_poly", task, x, spans, dtype, *taps)


def _as_taps(function: str, h: Any) -> da.Array:
    """Checks the shape, since the library's error would give that of the stand-in."""
    taps = as_dask(function, h)
    if taps.ndim > 1:
        raise ValueError(f"{function}: the taps must be 1-D, but have shape {taps.shape}")
    return taps


def _spans(
    function: str,
    x: da.Array,
    time: int,
    up: int,
    down: int,
    numtaps: int,
    outputs: int,
    extension: str,
) -> list[list[Span]]:
    bounds = edges(x.chunks[time])
    if len(bounds) > 2 and extension in _NEEDS_BOTH_ENDS:
        raise ValueError(
            f"{function}: {extension} needs the whole signal, but axis {time} is in "
            f"{len(bounds) - 1} chunks; use rechunk({{{time}: -1}}), or another way to extend it"
        )
    period = down // math.gcd(up, down)
    # Also covers the samples that are mirrored beyond the signal's ends.
    margin = numtaps // up + 2
    least = -(-(margin + period) * up // down)
    along_time = []
    for part in cut(outputs, (-(-edge * up // down) for edge in bounds[1:-1]), least):
        first = max(min(part.start * down // up, bounds[-1]) - margin, 0) // period * period
        samples = range(first, min(part.stop * down // up + margin, bounds[-1]))
        skipped = first * up // down
        along_time.append(Span(samples, range(part.start - skipped, part.stop - skipped)))
    return [along_time if k == time else unchanged(chunks) for k, chunks in enumerate(x.chunks)]


def _filter_box(
    function: Callable[..., Any], taps_name: str, x: Any, outputs: tuple[slice, ...], *taps: Any
) -> Any:
    return function(x=x, **({taps_name: taps[0]} if taps else {}))[outputs]


publish(globals())
