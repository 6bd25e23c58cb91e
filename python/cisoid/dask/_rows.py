"""Functions that need a whole row, and treat each row by itself."""

from collections.abc import Callable
from functools import partial
from typing import Any, SupportsIndex

import dask.array as da
import numpy as np
import numpy.typing as npt
from numpy.lib.array_utils import normalize_axis_index

import cisoid as cs
from cisoid._binding import publish
from cisoid.dask._pieces import as_dask
from cisoid.fft import _Norm


def map_rows(function: Callable[[Any], Any], x: Any, axis: SupportsIndex = -1) -> da.Array:
    """Applies a function, such as a fused one, to the rows that run along an axis.

    It is given a batch of rows on the last axis, and may change their length and add axes in
    front. It is first called here on an empty batch, to find the result's shape and type. An axis
    that is in several chunks is joined.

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


def hilbert(x: Any, N: SupportsIndex | None = None, axis: SupportsIndex = -1) -> da.Array:
    """`signal.hilbert` of each row."""
    return map_rows(partial(cs.signal.hilbert, N=N), x, axis)


def envelope(
    z: Any,
    bp_in: tuple[int | None, int | None] = (1, None),
    *,
    axis: SupportsIndex = -1,
    **options: Any,
) -> da.Array:
    """`signal.envelope` of each row, with its options `n_out`, `squared` and `residual`."""
    return map_rows(partial(cs.signal.envelope, bp_in=bp_in, **options), z, axis)


def resample(
    x: Any, num: SupportsIndex, *, axis: SupportsIndex = 0, window: Any = None, domain: Any = "time"
) -> da.Array:
    """`signal.resample` of each row. It takes no times."""
    function = partial(cs.signal.resample, num=num, axis=-1, window=window, domain=domain)
    return map_rows(function, x, axis)


def fft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.fft` of each row."""
    return map_rows(partial(cs.fft.fft, n=n, norm=norm), x, axis)


def ifft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.ifft` of each row."""
    return map_rows(partial(cs.fft.ifft, n=n, norm=norm), x, axis)


def rfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.rfft` of each row."""
    return map_rows(partial(cs.fft.rfft, n=n, norm=norm), x, axis)


def irfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.irfft` of each row."""
    return map_rows(partial(cs.fft.irfft, n=n, norm=norm), x, axis)


def hfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.hfft` of each row."""
    return map_rows(partial(cs.fft.hfft, n=n, norm=norm), x, axis)


def ihfft(
    x: Any, n: SupportsIndex | None = None, axis: SupportsIndex = -1, norm: _Norm = None
) -> da.Array:
    """`fft.ihfft` of each row."""
    return map_rows(partial(cs.fft.ihfft, n=n, norm=norm), x, axis)


publish(globals())
