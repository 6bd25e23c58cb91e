"""The state of a cascade of sections at every edge between chunks, without filtering them in turn.

A filter is linear, so the state after a chunk is the one that the chunk gives from rest, plus what
its length of silence leaves of the state before it. Only that small sum waits for its neighbour.

Time is the last axis here. A row's state is `sosfilt`'s, flattened to two numbers a section.
"""

import decimal
from collections.abc import Sequence
from typing import Any

import dask.array as da
import numpy as np
import numpy.typing as npt
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph

_Values = npt.NDArray[Any]

# A state is found from one up to this many chunks back. With a round trip to a cluster's scheduler
# for every chunk, the states would fall behind the workers, and chunks would pile up.
_STRIDE = 8

# Squaring the matrix of a filter with slow poles loses more digits than a long double has to spare.
_EXACT = decimal.Context(prec=60, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])
# Rounding down keeps an unstable filter's power finite, so that it leaves a state of zero as it is.
_LONG_DOUBLE = decimal.Context(36, decimal.ROUND_DOWN, Emin=-4000, Emax=4000, traps=[])


def _silent_step(sos: _Values, parts: int) -> _Values:
    """The matrix that takes a state over one zero sample. A complex number is a 2 x 2 block."""

    def block(c: complex) -> _Values:
        real, imag = decimal.Decimal(c.real), decimal.Decimal(c.imag)
        return np.array([[real, -imag], [imag, real]])[:parts, :parts]

    size = 2 * parts * len(sos)
    states = np.eye(size, dtype=object).reshape(len(sos), 2, parts, size)
    rows, x = [], np.zeros((parts, size), object)
    for section, (first, second) in zip(sos, states, strict=True):
        b0, b1, b2, _, a1, a2 = map(block, section)
        y = b0 @ x + first
        rows += [b1 @ x - a1 @ y + second, b2 @ x - a2 @ y]
        x = y
    return np.concatenate(rows)


def _silent_powers(sos: _Values, longest: int) -> list[_Values]:
    """The matrices for 1, 2, 4... zero samples, up to the longest chunk."""
    parts = 2 if np.iscomplexobj(sos) else 1
    rounded = np.vectorize(lambda value: str(_LONG_DOUBLE.plus(value)))
    powers = []
    with decimal.localcontext(_EXACT):
        exact = _silent_step(sos, parts)
        for k in range(longest.bit_length()):
            exact = exact @ exact if k else exact
            power = rounded(exact[:, ::parts]).astype(np.longdouble)
            powers.append(power[::2] + 1j * power[1::2] if parts == 2 else power)
    return powers


def _after_silence(state: _Values, length: int, powers: list[_Values]) -> _Values:
    for k, power in enumerate(powers):
        if length >> k & 1:
            # Section by section, so that a NaN does not reach those before its own.
            ends = range(2, len(power) + 1, 2)
            pairs = [state[..., :end] @ power[end - 2 : end, :end].T for end in ends]
            state = np.concatenate(pairs, axis=-1)
    return state


def _after_chunks(
    state: _Values, from_rest: list[_Values], lengths: list[int], powers: list[_Values]
) -> _Values:
    with np.errstate(all="ignore"):
        for added, length in zip(from_rest, lengths, strict=True):
            state = _after_silence(state, length, powers) + added
        return state.astype(from_rest[0].dtype)


def edge_states(
    sos: _Values, start: da.Array, from_rest: da.Array, lengths: Sequence[int], step: int
) -> da.Array:
    """The states at the edges of the chunks in order, each as one chunk of the last axis.

    `from_rest` has such a chunk for each of the `lengths`. The filter runs from the state `start`:
    forwards if `step` is 1, and backwards if it is -1.
    """
    start = start.astype(from_rest.dtype).rechunk((*from_rest.chunks[:-1], -1))
    name = f"states-{tokenize(sos, start, from_rest, lengths, step)}"
    powers = f"powers-{tokenize(sos, max(lengths))}"
    graph: dict[Any, Any] = {powers: (_silent_powers, sos, max(lengths))}
    edges, chunks = range(len(lengths) + 1)[::step], range(len(lengths))[::step]
    for rows in np.ndindex(*from_rest.numblocks[:-1]):
        graph[name, *rows, edges[0]] = (start.name, *rows, 0)
        for done in range(len(lengths)):
            first = done - done % _STRIDE
            passed = chunks[first : done + 1]
            added = [(from_rest.name, *rows, k) for k in passed]
            inputs = (name, *rows, edges[first]), added, [lengths[k] for k in passed], powers
            graph[name, *rows, edges[done + 1]] = (_after_chunks, *inputs)
    return da.Array(
        HighLevelGraph.from_collections(name, graph, dependencies=[start, from_rest]),
        name,
        (*from_rest.chunks[:-1], (2 * len(sos),) * len(edges)),
        meta=np.empty((0,) * from_rest.ndim, from_rest.dtype),
    )
