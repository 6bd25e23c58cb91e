"""Recursive filters. Each chunk is filtered from rest, and then again from its true state."""

from __future__ import annotations

import operator
from functools import partial
from typing import Any, SupportsIndex

import dask.array as da
import numpy as np
from dask.graph_manipulation import bind
from numpy.lib.array_utils import normalize_axis_index

import cisoid as cs
from cisoid import signal
from cisoid._binding import publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import DTypeLike
from cisoid.dask._pieces import as_dask, stand_in
from cisoid.dask._states import _Values, edge_states
from cisoid.signal._iir import _PadType

_filtering = shared_arguments(
    sos="The sections, one row of b0, b1, b2, a0, a1, a2 for each.",
    x="The signal, as a Dask array or host data.",
    axis="The axis of time, which may be in any chunks.",
    dtype="The result's type. By default, that of the whole-array function.",
)


@_filtering
def sosfilt(
    sos: Any, x: Any, axis: SupportsIndex = -1, zi: Any = None, *, dtype: DTypeLike = None
) -> Any:
    """`signal.sosfilt`: a recursive filter in second-order sections.

    Args:
        zi: The state to start from, of x's shape with 2 on `axis`, after a first axis of sections.
            By default, rest.

    Returns:
        The output, as a Dask array of x's shape. Given `zi`, a pair of it and the final state.

    Examples:
        >>> import dask.array as da
        >>> print(sosfilt([[1, 0, 0, 1, -0.5, 0]], da.from_array([4, 0, 0], chunks=1)).compute())
        [4. 2. 1.]
    """
    x, sos = as_dask("sosfilt", x), cs.array(sos, device="cpu")
    result = signal.sosfilt(sos, stand_in(x), axis, dtype=dtype).dtype
    time = normalize_axis_index(axis.__index__(), x.ndim)
    rows, sections = da.moveaxis(x, time, -1), _widened(sos)
    flat = (*rows.shape[:-1], 2 * len(sections))
    if zi is None:
        start = da.zeros(flat, chunks=(*rows.chunks[:-1], -1))
        return da.moveaxis(_Pass(sections, result, 1, rows, start).of(rows), -1, time)

    zi = as_dask("sosfilt", zi)
    shape = (len(sections), *x.shape[:time], 2, *x.shape[time + 1 :])
    if zi.shape != shape:
        raise ValueError(
            f"sosfilt: Invalid zi shape {zi.shape}; for x of shape {x.shape} along axis {time}, "
            f"this filter's state has shape {shape}"
        )
    trial_state = cs.zeros(
        [n if k in (0, time + 1) else min(n, 1) for k, n in enumerate(shape)],
        zi.dtype.name,
        device="cpu",
    )
    trial_y, trial_zf = signal.sosfilt(sos, stand_in(x), time, trial_state, dtype=dtype)
    start = da.moveaxis(zi, (0, time + 1), (-2, -1)).rechunk((*rows.chunks[:-1], -1, -1))
    start = start.map_blocks(
        _flattened, chunks=(*rows.chunks[:-1], flat[-1:]), drop_axis=x.ndim, meta=_meta(x, zi.dtype)
    )
    forwards = _Pass(sections, trial_y.dtype, 1, rows, start)
    last = forwards.states[..., -flat[-1] :].astype(trial_zf.dtype)
    zf = da.stack([last[..., k : k + 2] for k in range(0, flat[-1], 2)])
    return da.moveaxis(forwards.of(rows), -1, time), da.moveaxis(zf, -1, time + 1)


@_filtering
def sosfiltfilt(
    sos: Any,
    x: Any,
    axis: SupportsIndex = -1,
    padtype: _PadType = "odd",
    padlen: SupportsIndex | None = None,
    *,
    dtype: DTypeLike = None,
) -> da.Array:
    """`signal.sosfiltfilt`: a recursive filter run forwards and then backwards, for zero phase.

    So that no more than a few chunks are held, `x` is computed twice.

    Args:
        padtype: How to extend the ends first: by an "odd" or an "even" mirror image, a "constant",
            or with None not at all.
        padlen: How many samples to add at each end, fewer than `x` has. By default, three times the
            filter's order plus three.

    Returns:
        A Dask array of x's shape.

    Examples:
        >>> import dask.array as da
        >>> x = da.from_array([0, 0, 4, 0, 0], chunks=2)
        >>> print(sosfiltfilt([[0.5, 0.5, 0, 1, 0, 0]], x, padlen=1).compute())
        [0. 1. 2. 1. 0.]
    """
    x, sos = as_dask("sosfiltfilt", x), cs.array(sos, device="cpu")
    result = signal.sosfiltfilt(sos, stand_in(x), axis, padtype, 0, dtype=dtype).dtype
    time, sections = normalize_axis_index(axis.__index__(), x.ndim), _widened(sos)
    pad = 0 if padtype is None else _padlen(sections, padlen)
    if not 0 <= pad < x.shape[time]:
        raise ValueError(
            f"sosfiltfilt: padlen is {pad}, but must be at least 0 and less than the "
            f"{x.shape[time]} samples that x has along axis {time}"
        )
    if x.numblocks[time] == 1:
        whole = partial(
            signal.sosfiltfilt, sections, axis=time, padtype=padtype, padlen=pad, dtype=result
        )
        return x.map_blocks(whole, meta=_meta(x, result))

    rows = _extended(da.moveaxis(x, time, -1).astype(result), padtype, pad)
    steady = np.asarray(signal.sosfilt_zi(cs.asarray(sections, device="cpu"))).ravel()
    forwards = _Pass(sections, result, 1, rows, rows[..., :1] * steady)
    y = forwards.of(rows)
    backwards = _Pass(sections, result, -1, y, y[..., -1:] * steady)
    # No output is known before the last sample is. Rather than hold every chunk until then, a copy
    # of x's graph waits for the states.
    y = backwards.of(forwards.of(bind(rows, backwards.states)))
    return da.moveaxis(y[..., pad : pad + x.shape[time]], -1, time)


class _Pass:
    """One run of a filter over rows: forwards if `step` is 1, and backwards if it is -1."""

    def __init__(
        self, sos: _Values, dtype: Any, step: int, rows: da.Array, start: da.Array
    ) -> None:
        self.sos, self.dtype, self.step = sos, dtype, step
        lengths = rows.chunks[-1]
        from_rest = rows.map_blocks(
            partial(_state_from_rest, sos, wide := np.promote_types(dtype, np.float64), step),
            chunks=(*rows.chunks[:-1], (2 * len(sos),) * len(lengths)),
            meta=_meta(rows, wide),
        )
        self.states = edge_states(sos, start, from_rest, lengths, step)

    def of(self, rows: da.Array) -> da.Array:
        """The output, for the same rows or a copy of them."""
        size = 2 * len(self.sos)
        entries = self.states[..., :-size] if self.step == 1 else self.states[..., size:]
        task = partial(_output, self.sos, self.dtype, self.step)
        return da.map_blocks(task, rows, entries, chunks=rows.chunks, meta=_meta(rows, self.dtype))


def _state_from_rest(sos: _Values, dtype: Any, step: int, x: _Values) -> _Values:
    rest = np.zeros((len(sos), *x.shape[:-1], 2))
    _, zf = signal.sosfilt(sos, x[..., ::step], zi=rest, dtype=dtype)
    return _flattened(np.moveaxis(np.asarray(zf), 0, -2))


def _output(sos: _Values, dtype: Any, step: int, x: _Values, state: _Values) -> _Values:
    zi = np.moveaxis(state.reshape(*x.shape[:-1], len(sos), 2), -2, 0)
    y, _ = signal.sosfilt(sos, x[..., ::step], zi=zi, dtype=dtype)
    return np.asarray(y)[..., ::step]


def _flattened(state: _Values) -> _Values:
    return state.reshape(*state.shape[:-2], 2 * state.shape[-2])


def _meta(like: da.Array, dtype: Any) -> _Values:
    return np.empty((0,) * like.ndim, dtype)


def _widened(sos: cs.Array) -> _Values:
    """In double precision, since the states then are too, and slow poles need that."""
    return np.asarray(sos, np.promote_types(sos.dtype, np.float64)).reshape(-1, 6)


def _padlen(sos: _Values, padlen: SupportsIndex | None) -> int:
    """By default, three times the length of b and a, if the sections were multiplied out."""
    order = len(sos) + int(np.count_nonzero(sos[:, [2, 5]], axis=0).max())
    return 3 * (order + 1) if padlen is None else operator.index(padlen)


def _extended(rows: da.Array, padtype: _PadType, pad: int) -> da.Array:
    def beyond(end: da.Array, mirrored: da.Array) -> da.Array:
        if padtype == "constant":
            return da.broadcast_to(end, mirrored.shape, mirrored.chunks)
        return 2 * end - mirrored if padtype == "odd" else mirrored

    if pad == 0:
        return rows
    before = beyond(rows[..., :1], da.flip(rows[..., 1 : pad + 1], -1))
    after = beyond(rows[..., -1:], da.flip(rows[..., -pad - 1 : -1], -1))
    return da.concatenate([before, rows, after], axis=-1)


publish(globals())
