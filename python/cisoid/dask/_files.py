"""Recordings as Dask arrays, of which each task reads its own frames."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize

from cisoid import io
from cisoid._binding import publish
from cisoid.io import _reading


@_reading
def read(
    path: str | os.PathLike[str],
    chunks: int | str | tuple[int, ...] = "auto",
    *,
    raw_format: str | None = None,
    channels: int | None = None,
    conjugate: bool = False,
    iq: bool = False,
    even: bool = False,
) -> da.Array:
    """The samples that `io.read` gives, read only when they are computed.

    `io.Reader(path).info` has the rate.

    Args:
        path: A regular file, which every worker must see at the same path.
        chunks: Dask's chunks for the first axis: a number of frames, or a size such as "64 MiB".

    Returns:
        A Dask array with time on its first axis, and its other axes in one chunk.

    Examples:
        >>> _ = cs.io.write("ramp.npy", np.arange(5))
        >>> ramp = read("ramp.npy", chunks=2)
        >>> print(ramp.chunks, ramp.compute())
        ((2, 2, 1),) [0 1 2 3 4]
    """
    path = os.fsdecode(path)
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise io.FileError(f"{path}: is not a regular file, so workers cannot each read a part")
    path = os.path.join(os.getcwd(), path)
    opened = partial(
        io.Reader,
        path,
        raw_format=raw_format,
        channels=channels,
        conjugate=conjugate,
        iq=iq,
        even=even,
    )
    with opened() as reader:
        info = reader.info
    shape = (info.frames, *info.frame_shape)
    whole_frames = (-1,) * len(info.frame_shape)
    chunks = da.core.normalize_chunks((chunks, *whole_frames), shape, dtype=info.dtype)
    # A cluster may still hold the chunks of an earlier file of this name.
    changed = os.stat(path).st_mtime_ns
    return da.map_blocks(
        partial(_read_chunk, path, opened, (shape, info.dtype)),
        chunks=chunks,
        dtype=info.dtype,
        meta=np.empty((0,) * len(shape), info.dtype),
        name=f"read-{tokenize(path, opened.keywords, changed, chunks)}",
    )


def _read_chunk(
    path: str, opened: Callable[[], io.Reader], layout: object, block_info: Any = None
) -> Any:
    start, stop = block_info[None]["array-location"][0]
    with opened() as reader:
        if ((reader.info.frames, *reader.info.frame_shape), reader.info.dtype) != layout:
            raise io.FileError(f"{path}: the file has changed since it was opened")
        reader.seek(start)
        return reader.read(stop - start)


publish(globals())
