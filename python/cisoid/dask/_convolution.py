"""Convolution and correlation, a box of the larger operand at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

import cisoid as cs
from cisoid import signal
from cisoid._binding import publish
from cisoid._docstrings import shared_arguments
from cisoid.dask._pieces import Span, as_dask, cut, edges, map_spans, stand_in
from cisoid.signal._convolution import _Method, _Mode

_convolving = shared_arguments(
    in1="The first operand, as a Dask array or host data.",
    in2="The second, with equally many axes.",
    mode=(
        '"full" for every output, "same" for the central ones in in1\'s shape, or "valid" for '
        "those where the operands overlap wholly."
    ),
    method='How each task computes: "direct", "fft", or "auto" to let it choose.',
)


@_convolving
def convolve(in1: Any, in2: Any, mode: _Mode = "full", method: _Method = "auto") -> da.Array:
    """`signal.convolve`. The smaller operand goes whole to every task.

    Returns:
        A Dask array with the shape and type that the whole-array function gives.

    Examples:
        >>> import dask.array as da
        >>> print(convolve(da.arange(1, 4, chunks=1), [1, 10]).compute())
        [ 1 12 23 30]
    """
    a, b = _operands("convolve", in1, in2)
    dtype = signal.convolve(stand_in(a), stand_in(b), mode, method).dtype
    return _convolve("convolve", a, b, mode, method, dtype)


@_convolving
def correlate(in1: Any, in2: Any, mode: _Mode = "full", method: _Method = "auto") -> da.Array:
    """`signal.correlate`. The smaller operand goes whole to every task.

    Returns:
        A Dask array with the shape and type that the whole-array function gives.

    Examples:
        >>> import dask.array as da
        >>> print(correlate(da.arange(1, 4, chunks=1), [1, 10], "valid").compute())
        [21 32]
    """
    a, b = _operands("correlate", in1, in2)
    dtype = signal.correlate(stand_in(a), stand_in(b), mode, method).dtype
    if b.dtype.kind == "c":
        b = b.map_blocks(cs.conj, meta=np.empty((0,) * b.ndim, b.dtype))
    return _convolve("correlate", a, da.flip(b), mode, method, dtype)


def _operands(function: str, in1: Any, in2: Any) -> tuple[da.Array, da.Array]:
    """Checks the shapes, since the library's errors would give those of the stand-ins."""
    a, b = as_dask(function, in1), as_dask(function, in2)
    if a.ndim != b.ndim or 0 in (a.size, b.size):
        raise ValueError(
            f"{function}: in1 has shape {a.shape} and in2 has shape {b.shape}, but they must have "
            "equally many axes, and neither may be empty"
        )
    return a, b


def _convolve(
    function: str, a: da.Array, b: da.Array, mode: _Mode, method: _Method, dtype: Any
) -> da.Array:
    lengths = list(zip(a.shape, b.shape, strict=True))
    if mode == "valid" and any(m < n for m, n in lengths) and any(m > n for m, n in lengths):
        raise ValueError(
            f"{function}: in mode valid one operand must be at least as long as the other on "
            f"every axis, but the shapes are {a.shape} and {b.shape}"
        )
    x, taps = (a, b) if a.size >= b.size else (b, a)
    spans = [
        _spans(_outputs(mode, m, n), chunks, numtaps)
        for (m, n), chunks, numtaps in zip(lengths, x.chunks, taps.shape, strict=True)
    ]
    return map_spans(function, partial(_convolve_box, method=method), x, spans, dtype, taps)


def _outputs(mode: _Mode, m: int, n: int) -> range:
    """A mode's outputs, counted as in mode full."""
    full = m + n - 1
    length = {"full": full, "same": m, "valid": abs(m - n) + 1}[mode]
    return range((full - length) // 2, (full + length) // 2)


def _spans(outputs: range, chunks: Sequence[int], numtaps: int) -> list[Span]:
    bounds = edges(chunks)
    spans = []
    for part in cut(len(outputs), bounds[1:-1], numtaps):
        start, stop = outputs.start + part.start, outputs.start + part.stop
        first = max(start - (numtaps - 1), 0)
        spans.append(Span(range(first, min(stop, bounds[-1])), range(start - first, stop - first)))
    return spans


def _convolve_box(x: Any, outputs: tuple[slice, ...], taps: Any, method: _Method) -> Any:
    valid = tuple(slice(n - 1, m) for m, n in zip(x.shape, taps.shape, strict=True))
    if outputs == valid:
        return signal.convolve(x, taps, "valid", method)
    return signal.convolve(x, taps, "full", method)[outputs]


publish(globals())
