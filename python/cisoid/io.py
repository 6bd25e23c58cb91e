"""Signals in files: WAV, FLAC and other sound, SigMF, raw IQ, NPY, CSV, TSV and text.

The extension gives the type, and the path "-" is standard input or output. Time runs along the
first axis, and a frame is one sample of every channel. Integers in audio and IQ files are divided
by 2**(bits - 1); numbers in NPY files and tables are taken as they are.

Samples come as NumPy arrays, or as Arrays if a device is named. A file that cannot be read or
written raises FileError, and one that can only in part gives a FileWarning.
"""

import itertools
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any, Self, TypeAlias

import numpy as np

from cisoid import _core
from cisoid._errors import FileError, FileWarning, PipeClosed
from cisoid._typing import ArrayLike, DeviceLike, Result

__all__ = [
    "FileError",
    "FileInfo",
    "FileWarning",
    "PipeClosed",
    "Reader",
    "Recording",
    "WriteReport",
    "Writer",
    "read",
    "write",
]

_Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_Tags: TypeAlias = Mapping[str, str | bytes | Sequence[str | bytes]]


@dataclass(frozen=True, kw_only=True, eq=False)
class _Metadata:
    rate: float | None
    format: str | None
    raw_format: str | None
    frequency: float | None
    start_time: float | None
    channel_names: tuple[str, ...]
    sigmf_json: str = field(repr=False)
    tags: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class FileInfo(_Metadata):
    """What a file holds, apart from its samples.

    `type` is "wav", "flac", "aiff", "w64", "caf", "au", "ogg", "mp3", "sigmf", "raw", "npy", "csv",
    "tsv" or "text". `frames` is None for a pipe. `frame_shape` is a block's shape after its first
    axis. The other fields are as in Recording.
    """

    type: str
    frames: int | None
    frame_shape: tuple[int, ...]
    channels: int
    dtype: np.dtype[Any]


@dataclass(frozen=True, eq=False)
class Recording(_Metadata):
    """A whole file: `samples`, and those of these that it carries.

    `rate` and `frequency`, the centre frequency, are in hertz. `format` is how a number is stored,
    such as "int16", and `raw_format` is SigMF's name for a sample, such as "ci16_le". A table may
    give `start_time` in seconds and `channel_names`. `sigmf_json` is a .sigmf-meta file's text.
    `tags` maps a sound file's tags, such as "title", to their text, or to a tuple of texts.
    """

    samples: Result


@dataclass(frozen=True)
class WriteReport:
    """How many frames were written, how many samples were clipped, and how they are stored."""

    frames: int
    clipped: int
    format: str | None
    raw_format: str | None


def _metadata(values: tuple[Any, ...]) -> dict[str, Any]:
    rate, format, raw_format, frequency, start_time, names, json, tags = values
    return {
        "rate": rate,
        "format": format,
        "raw_format": raw_format,
        "frequency": frequency,
        "start_time": start_time,
        "channel_names": tuple(name.decode(errors="replace") for name in names),
        "sigmf_json": json.decode(errors="replace"),
        "tags": _decode_tags(tags),
    }


# A tag need not be UTF-8, and surrogates carry its bytes unchanged to the output.
def _decode_tags(pairs: Sequence[tuple[bytes, bytes]]) -> dict[str, Any]:
    values: dict[str, list[str | bytes]] = {}
    for name, value in pairs:
        is_text = name not in (b"picture", b"id3")
        values.setdefault(name.decode(errors="surrogateescape"), []).append(
            value.decode(errors="surrogateescape") if is_text else value
        )
    return {name: each[0] if len(each) == 1 else tuple(each) for name, each in values.items()}


def _encode_tags(tags: _Tags) -> Iterator[tuple[bytes, bytes]]:
    for name, values in tags.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if not isinstance(name, str) or not isinstance(value, str | bytes):
                raise TypeError(f"tags: names and values must be strings, not {name!r}: {value!r}")
            text = value.encode(errors="surrogateescape") if isinstance(value, str) else value
            yield name.encode(errors="surrogateescape"), text


def _arguments(given: dict[str, Any]) -> dict[str, Any]:
    """A function's `locals()`, as the compiled one takes them."""
    arguments = {name: value for name, value in given.items() if name != "self"}
    arguments["path"] = os.fsencode(given["path"])
    if "tags" in given:
        arguments["tags"] = list(_encode_tags(given["tags"] or {}))
    return arguments


def read(
    path: _Path,
    *,
    raw_format: str | None = None,
    channels: int | None = None,
    conjugate: bool = False,
    iq: bool = False,
    even: bool = False,
    device: DeviceLike = None,
) -> Recording:
    """A whole file, with samples of shape (frames, channels), or (frames,) for one channel.

    A raw file needs `raw_format`, such as "cu8", "ci16" or "rf32_be", unless its extension is one.
    It may interleave several `channels`. `iq` pairs real channels as I and Q, and `conjugate` is
    for receivers that invert Q. `even` interpolates a table with uneven times onto an even grid. An
    NPY file keeps its own shape.

    >>> np.array([0, 192, 128, 64], np.uint8).tofile("capture.bin")
    >>> cs.io.read("capture.bin", raw_format="cu8").samples
    array([-1.+0.5j,  0.-0.5j], dtype=complex64)
    """
    samples, metadata = _core.io.read_file(**_arguments(locals()))
    return Recording(samples, **_metadata(metadata))


class Reader:
    """Reads a file block by block, in bounded memory. The arguments are those of `read`.

    >>> _ = cs.io.write("ramp.npy", np.arange(5))
    >>> with cs.io.Reader("ramp.npy") as reader:
    ...     reader.seek(1)
    ...     print(reader.info.frames, *reader.blocks(3))
    5 [1 2 3] [4]
    """

    def __init__(
        self,
        path: _Path,
        *,
        raw_format: str | None = None,
        channels: int | None = None,
        conjugate: bool = False,
        iq: bool = False,
        even: bool = False,
        device: DeviceLike = None,
    ) -> None:
        self._handle, layout, metadata = _core.io.Reader(**_arguments(locals()))
        self._info = FileInfo(*layout, **_metadata(metadata))
        self._device = device
        self._lock = threading.Lock()

    @property
    def info(self) -> FileInfo:
        """What the file holds."""
        return self._info

    @property
    def position(self) -> int:
        """The index of the next frame."""
        with self._lock:
            return _core.io.position(self._open_handle())

    def read(self, frames: int) -> Result:
        """The next frames. It waits for a pipe, and gives fewer only at the end."""
        with self._lock:
            return _core.io.read(self._open_handle(), frames, self._device)

    def blocks(self, frames: int) -> Iterator[Result]:
        """The rest of the file, in blocks of this many frames. The last may be shorter."""
        if frames < 1:
            raise ValueError(f"blocks: frames must be at least 1, not {frames}")
        return itertools.takewhile(len, map(self.read, itertools.repeat(frames)))

    def seek(self, frame: int) -> None:
        """Goes to a frame, or to the end if that comes first. A pipe can only go forwards."""
        with self._lock:
            _core.io.seek(self._open_handle(), frame)

    def close(self) -> None:
        """Closes the file. So does leaving a `with` block."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_handle(self) -> Any:
        if self._handle is None:
            raise ValueError("the Reader is closed")
        return self._handle


class Writer:
    """Writes a file block by block. The arguments are those of `write`.

    The file appears, whole, on `commit`, or when a `with` block ends with no exception. Until then
    an existing file is untouched, so it may be the input. `max_frames` is a bound on the length,
    which lets a WAV file have the plainest header.

    >>> with cs.io.Writer("burst.sigmf-meta", rate=2e6, frequency=1090e6) as writer:
    ...     for _ in range(3):
    ...         writer.write(np.zeros(100, np.complex64))
    >>> info = cs.io.Reader("burst.sigmf-meta").info
    >>> info.frames, info.raw_format, info.frequency
    (300, 'cf32_le', 1090000000.0)
    """

    def __init__(
        self,
        path: _Path,
        *,
        rate: float | None = None,
        format: str | None = None,
        raw_format: str | None = None,
        frequency: float | None = None,
        start_time: float | None = None,
        channel_names: Sequence[str] = (),
        sigmf_json: str = "",
        max_frames: int | None = None,
        tags: _Tags | None = None,
        source_frames: tuple[float, float] | None = None,
    ) -> None:
        self._handle = _core.io.Writer(**_arguments(locals()))
        self._lock = threading.Lock()

    def write(self, block: ArrayLike) -> None:
        """Appends frames. The first block fixes the dtype and the shape of a frame."""
        with self._lock:
            _core.io.write(self._open_handle(), block)

    def commit(self) -> WriteReport:
        """Finishes the file and gives it its name."""
        return self._commit()

    def discard(self) -> None:
        """Drops all that was written, unless it has been committed."""
        self._handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if exception is None and self._handle is not None:
            self._commit()
        self.discard()

    def _open_handle(self) -> Any:
        if self._handle is None:
            raise ValueError("the Writer has been committed or discarded")
        return self._handle

    def _commit(self) -> WriteReport:
        with self._lock:
            handle = self._open_handle()
            self._handle = None
            return WriteReport(*_core.io.commit(handle))


def write(
    path: _Path,
    samples: ArrayLike,
    *,
    rate: float | None = None,
    format: str | None = None,
    raw_format: str | None = None,
    frequency: float | None = None,
    start_time: float | None = None,
    channel_names: Sequence[str] = (),
    sigmf_json: str = "",
    tags: _Tags | None = None,
    source_frames: tuple[float, float] | None = None,
) -> WriteReport:
    """Writes a whole file, which appears whole or not at all.

    The keywords are the fields of a Recording, and each type of file ignores those that it has no
    place for, but warns of `tags` that it drops. WAV and FLAC need `rate`. Audio and IQ files take
    floats with full scale at 1, or integers with their type's, and round and clip them to an
    integer `format` or `raw_format`. Given the `sigmf_json` of the samples' source, SigMF keeps its
    descriptions and moves its annotations to suit the rates and `start_time`, or else
    `source_frames`: (first, step), where frame k lies at the source's frame first + k * step.

    >>> cs.io.write("tone.wav", np.sin(np.arange(800)) / 2, rate=8000, format="int16")
    WriteReport(frames=800, clipped=0, format='int16', raw_format=None)
    >>> _ = cs.io.write("scope.csv", [0.5, -0.25], rate=1000, channel_names=["probe"])
    >>> with open("scope.csv") as table:
    ...     print(table.read(), end="")
    time_s,probe
    0,0.5
    0.001,-0.25
    """
    options = dict(locals())
    del options["samples"]
    array = samples if hasattr(samples, "shape") else np.asarray(samples)
    with Writer(**options, max_frames=array.shape[0] if array.shape else 1) as writer:
        writer.write(array)
        return writer._commit()
