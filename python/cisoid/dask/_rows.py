"""Functions that need a whole row, and treat each row by itself."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, SupportsIndex

import dask.array as da
import numpy as np
import numpy.typing as npt
from numpy.lib.array_utils import normalize_axis_index

import cisoid as cs
from cisoid._binding import publish
from cisoid._docstrings import shared_arguments
from cisoid.dask._pieces import as_dask
from cisoid.fft._fourier import _Norm

_along_rows = shared_arguments(
    x="The values, as a Dask array or host data.",
    n="Pad with zeros or cut to this length first. By default, the length on `axis`.",
    axis="The axis along which the rows run. If it is in several chunks, they are joined.",
    norm=(
        'Which direction is divided by `n`: the inverse for "backward" or None, or the '
        '"forward" one. "ortho" divides both by its square root.'
    ),
)


@_along_rows
def map_rows(function: Callable[[Any], Any], x: Any, axis: SupportsIndex = -1) -> da.Array:
    """Applies a function, such as a fused one, to the rows that run along an axis.

    Args:
        function: It is given a batch of rows on the last axis, and may change their length and add
            axes in front. It is first called here on an empty batch, to find the result's shape and
            type.

    Returns:
        A Dask array with any added axes first, and the new rows along `axis`.

    Examples:
        >>> import dask.array as da
        >>> power = cs.fuse(lambda rows: abs(cs.fft.rfft(rows)) ** 2)
        >>> print(map_rows(power, da.ones((2, 4), chunks=1)).compute())
        [[16.  0.  0.]
         [16.  0.  0.]]
    """
    x = as_dask("map_rows", x)
    rows = da.moveaxis(x, time := normalize_axis_index(axis.__index__(), x.ndim), -1)
    if rows.numblocks[-1] > 1:
        rows = rows.rechunk(("auto",) * (x.ndim - 1) + (-1,) if x.size else -1)
    trial = function(cs.zeros((0, rows.shape[-1]), x.dtype.name, device="cpu"))
    if trial.shape[-2:-1] != (0,):
        raise ValueError(
            f"map_rows: the function gave shape {trial.shape} for {(0, rows.shape[-1])}, but must "
            "give a row for each row; reduce with keepdims=True"
        )
    added = trial.shape[:-2]
    result = da.map_blocks(
        partial(_apply, function),
        rows,
        chunks=(*((length,) for length in added), *rows.chunks[:-1], trial.shape[-1:]),
        new_axis=list(range(len(added))) or None,
        meta=np.empty((0,) * (len(added) + x.ndim), trial.dtype),
    )
    return da.moveaxis(result, -1, len(added) + time)


def _apply(function: Callable[[Any], Any], rows: Any) -> npt.NDArray[Any]:
    return np.asarray(function(rows))


@_along_rows
def hilbert(x: Any, N: SupportsIndex | None = None, axis: SupportsIndex = -1) -> da.Array:
    """`signal.hilbert` of each row.

    Args:
        x: The real signal, as a Dask array or host data.
        N: Pad with zeros or cut to this length first. By default, the length on `axis`.

    Returns:
        The analytic signal, as a complex Dask array with `N` samples on `axis`.
    """
    return map_rows(partial(cs.signal.hilbert, N=N), x, axis)


@_along_rows
def envelope(
    z: Any,
    bp_in: tuple[int | None, int | None] = (1, None),
    *,
    axis: SupportsIndex = -1,
    **options: Any,
) -> da.Array:
    """`signal.envelope` of each row.

    Args:
        z: The signal, as a Dask array or host data.
        bp_in: The band, as its first bin and the bin after its last. None is the spectrum's end.
        **options: `n_out`, `squared` and `residual`, as in `signal.envelope`.

    Returns:
        A Dask array with the envelope and the residual on a new first axis, or with `residual=None`
        the envelope alone.
    """
    return map_rows(partial(cs.signal.envelope, bp_in=bp_in, **options), z, axis)


@_along_rows
def resample(
    x: Any, num: SupportsIndex, *, axis: SupportsIndex = 0, window: Any = None, domain: Any = "time"
) -> da.Array:
    """`signal.resample` of each row. It takes no times.

    Args:
        num: The new number of samples.
        window: Weights for the spectrum: a window, an array with one for each bin, or a function of
            the bins' frequencies.
        domain: "time", or "freq" if `x` is a spectrum already.

    Returns:
        A Dask array with `num` samples on `axis`.
    """
    function = partial(cs.signal.resample, num=num, axis=-1, window=window, domain=domain)
    return map_rows(function, x, axis)


@_along_rows
def fft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.fft` of each row.

    Returns:
        A complex Dask array with `n` points on `axis`.
    """
    return map_rows(partial(cs.fft.fft, n=n, norm=norm), x, axis)


@_along_rows
def ifft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.ifft` of each row.

    Returns:
        A complex Dask array with `n` points on `axis`.
    """
    return map_rows(partial(cs.fft.ifft, n=n, norm=norm), x, axis)


@_along_rows
def rfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.rfft` of each row.

    Args:
        x: The real values, as a Dask array or host data.

    Returns:
        A complex Dask array with `n // 2 + 1` points on `axis`.
    """
    return map_rows(partial(cs.fft.rfft, n=n, norm=norm), x, axis)


@_along_rows
def irfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.irfft` of each row.

    Args:
        n: The output's length. By default `2 * (m - 1)`, for m points on `axis`.

    Returns:
        A real Dask array with `n` points on `axis`.
    """
    return map_rows(partial(cs.fft.irfft, n=n, norm=norm), x, axis)


@_along_rows
def hfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.hfft` of each row.

    Args:
        n: The output's length. By default `2 * (m - 1)`, for m points on `axis`.

    Returns:
        A real Dask array with `n` points on `axis`.
    """
    return map_rows(partial(cs.fft.hfft, n=n, norm=norm), x, axis)


@_along_rows
def ihfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.ihfft` of each row.

    Args:
        x: The real values, as a Dask array or host data.

    Returns:
        A complex Dask array with `n // 2 + 1` points on `axis`.
    """
    return map_rows(partial(cs.fft.ihfft, n=n, norm=norm), x, axis)


publish(globals())
