"""Dask graphs in which each chunk of a result comes from one box of a chunked array."""

import bisect
import itertools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
import numpy.typing as npt
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph

import cisoid as cs


class Span(NamedTuple):
    """On one axis: the samples that a chunk needs, and its part of the result that they give."""

    samples: range
    outputs: range


def as_dask(function: str, x: Any) -> da.Array:
    """Host data or an Array becomes one chunk."""
    if not isinstance(x, da.Array):
        return da.from_array(np.asarray(cs.array(x, device="cpu")), chunks=-1)
    if np.isnan(x.size):
        raise ValueError(f"{function}: the chunks' sizes are unknown; call compute_chunk_sizes()")
    # Dask loses samples when it reverses an axis that has empty chunks.
    return x.rechunk(tuple(tuple(filter(None, chunks)) or (0,) for chunks in x.chunks))


def stand_in(x: da.Array) -> cs.Array:
    """One sample like x's, on which the library checks arguments and shows the result's type.

    It is on the CPU, since the process that builds a graph needs no GPU.
    """
    return cs.zeros([min(length, 1) for length in x.shape], x.dtype.name, device="cpu")


def edges(chunks: Sequence[int]) -> list[int]:
    return [0, *itertools.accumulate(chunks)]


def cut(length: int, places: Iterable[int], least: int) -> list[range]:
    """`range(length)`, cut at as many of the rising places as leave parts of `least` or more.

    Parts shorter than a filter would each read many chunks, and the graph would grow as a square.
    """
    kept = [0]
    for place in places:
        if kept[-1] + least <= place <= length - least:
            kept.append(place)
    return [range(*ends) for ends in itertools.pairwise([*kept, length])]


def unchanged(chunks: Sequence[int]) -> list[Span]:
    """The spans of an axis that only counts rows."""
    parts = cut(sum(chunks), edges(chunks), 1)
    return [Span(part, range(len(part))) for part in parts]


def _overlaps(bounds: list[int], samples: range) -> list[tuple[int, slice]]:
    """The chunks that hold the samples, and the part of each."""
    if not samples:
        return [(0, slice(0, 0))]
    first = bisect.bisect_right(bounds, samples.start) - 1
    return [
        (k, slice(max(samples.start - bounds[k], 0), samples.stop - bounds[k]))
        for k in range(first, bisect.bisect_left(bounds, samples.stop))
    ]


def _apply(
    function: Callable[..., Any], outputs: tuple[slice, ...], parts: Any, *others: Any
) -> npt.NDArray[Any]:
    box = da.core.concatenate3(parts) if outputs else parts
    return np.asarray(function(box, outputs, *others))


def map_spans(
    label: str,
    function: Callable[..., Any],
    x: da.Array,
    spans: Sequence[Sequence[Span]],
    dtype: npt.DTypeLike,
    *others: da.Array,
) -> da.Array:
    """The array whose chunks are `function(box, outputs, *others)`, given each axis's spans.

    Each of the others goes whole to every task. A chunk's parts are cut where it lies, so that only
    they travel to its neighbours' workers.
    """
    others = tuple(other.rechunk(-1) for other in others)
    name = f"{label}-{tokenize(function, x, spans, others)}"
    sources = [
        [_overlaps(bounds, span.samples) for span in line]
        for bounds, line in zip(map(edges, x.chunks), spans, strict=True)
    ]
    graph: dict[Any, Any] = {}

    def parts(index: tuple[int, ...], chunk: tuple[int, ...], cuts: tuple[slice, ...]) -> Any:
        axis = len(chunk)
        if axis < x.ndim:
            return [parts(index, (*chunk, k), (*cuts, s)) for k, s in sources[axis][index[axis]]]
        key = (f"part-{name}", *index, *chunk)
        graph[key] = (operator.getitem, (x.name, *chunk), cuts)
        return key

    wholes = [(other.name, *[0] * other.ndim) for other in others]
    for index in np.ndindex(*map(len, spans)):
        kept = [line[k].outputs for line, k in zip(spans, index, strict=True)]
        outputs = tuple(slice(part.start, part.stop) for part in kept)
        graph[name, *index] = (_apply, function, outputs, parts(index, (), ()), *wholes)
    return da.Array(
        HighLevelGraph.from_collections(name, graph, dependencies=[x, *others]),
        name,
        tuple(tuple(len(span.outputs) for span in line) for line in spans),
        meta=np.empty((0,) * x.ndim, dtype),
    )
