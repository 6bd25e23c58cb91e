"""Signals in files: WAV, FLAC and other sound, SigMF, raw IQ, NPY, CSV, TSV and text.

The extension gives the type, and the path "-" is standard input or output. Time runs along the
first axis, and a frame is one sample of every channel. Integers in audio and IQ files are divided
by 2**(bits - 1); numbers in NPY files and tables are taken as they are.

Samples come as NumPy arrays, or as Arrays if a device is named. A file that cannot be read or
written raises FileError, and one that can only in part gives a FileWarning.
"""

from __future__ import annotations

import itertools
import os
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any, Self, TypeAlias

import numpy as np

from cisoid import _core
from cisoid._docstrings import shared_arguments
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

_reading = shared_arguments(
    path='The file, whose extension gives its type, or "-" for standard input.',
    raw_format=(
        'How a raw file stores a sample, such as "cu8", "ci16" or "rf32_be". A raw file needs '
        "it unless its extension is one."
    ),
    channels="How many channels a raw file interleaves. By default, 1.",
    conjugate="Whether to negate Q, for receivers that invert it.",
    iq="Whether to pair real channels as I and Q, so that two make one complex channel.",
    even="Whether to interpolate a table with uneven times onto an even grid.",
    device="The device to give Arrays on. By default, the samples are NumPy arrays.",
)

_writing = shared_arguments(
    path='The file, whose extension gives its type, or "-" for standard output.',
    rate="The sample rate in hertz. WAV and FLAC need it, and CSV and TSV get a column of times.",
    format=(
        'How an audio or IQ file stores a number: "int8", "int16", "int24", "int32", "uint8", '
        '"uint16", "uint32", "float32" or "float64". By default, the nearest to the samples\' '
        "type. Samples are rounded and clipped to an integer format."
    ),
    raw_format=(
        'For SigMF and raw files, SigMF\'s name for a sample, such as "ci16", in place of '
        "`format`. It must be complex if and only if the samples are."
    ),
    frequency="The centre frequency in hertz.",
    start_time=(
        "The first frame's time in seconds. For SigMF and sound, it counts from the start of "
        "the recording that `sigmf_json` or `tags` come from."
    ),
    channel_names="For CSV and TSV, a name for each channel.",
    sigmf_json=(
        "That of the SigMF recording that the samples come from. Its descriptions are kept, and "
        "its annotations are moved to suit the rates and `start_time`."
    ),
    tags=(
        'A sound file\'s tags, such as "title", each with its text or several. Those that the '
        "file cannot hold are named in a FileWarning."
    ),
    source_frames=(
        "(first, step), where frame k lies at frame first + k * step of that SigMF recording. "
        "It places the annotations, in place of the rates and `start_time`."
    ),
)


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

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"tags": {}} | state)  # The first release's pickles have no tags.


_carried = shared_arguments(
    rate="The sample rate in hertz.",
    format='How a number is stored, such as "int16".',
    raw_format='How a sample is stored, in the notation of SigMF, such as "ci16_le".',
    frequency="The centre frequency in hertz.",
    start_time="A table's first time in seconds.",
    channel_names="The names in a table's header.",
    sigmf_json="The text of a .sigmf-meta file.",
    tags='The tags of a sound file, such as "title", each with its text or a tuple of texts.',
)


@_carried
@dataclass(frozen=True)
class FileInfo(_Metadata):
    """What a file holds, apart from its samples. What it does not carry is None or empty.

    Args:
        type: "wav", "flac", "aiff", "w64", "caf", "au", "ogg", "mp3", "sigmf", "raw", "npy", "csv",
            "tsv" or "text".
        frames: The length, or None for a pipe.
        frame_shape: A block's shape after its first axis.
        channels: The number of samples in a frame.
        dtype: The type of the blocks that are read.
    """

    type: str
    frames: int | None
    frame_shape: tuple[int, ...]
    channels: int
    dtype: np.dtype[Any]


@_carried
@dataclass(frozen=True, eq=False)
class Recording(_Metadata):
    """A whole file. What it does not carry is None or empty.

    Args:
        samples: An array of shape (frames, channels), or (frames,) for one channel. An NPY file
            keeps its own shape.
    """

    samples: Result


@dataclass(frozen=True)
class WriteReport:
    """What was written.

    Args:
        frames: The number of frames.
        clipped: How many samples did not fit an integer format.
        format: How a number is stored in a sound, SigMF or raw file, such as "int16".
        raw_format: SigMF's name for a sample of a SigMF or raw file, such as "ci16_le".
    """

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


@_reading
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
    """Reads a whole file.

    Integers in audio and IQ files are scaled so that full scale is 1.

    Returns:
        A Recording, whose `samples` have shape (frames, channels), or (frames,) for one channel. An
        NPY file keeps its own shape.

    Examples:
        >>> np.array([0, 192, 128, 64], np.uint8).tofile("capture.bin")
        >>> cs.io.read("capture.bin", raw_format="cu8").samples
        array([-1.+0.5j,  0.-0.5j], dtype=complex64)
    """
    samples, metadata = _core.io.read_file(**_arguments(locals()))
    return Recording(samples, **_metadata(metadata))


@_reading
class Reader:
    """Reads a file block by block, in bounded memory.

    Examples:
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
        """The next frames. It waits for a pipe.

        Args:
            frames: How many to read.

        Returns:
            An array with that many frames on its first axis. It has fewer only at the file's end.
        """
        with self._lock:
            return _core.io.read(self._open_handle(), frames, self._device)

    def blocks(self, frames: int) -> Iterator[Result]:
        """The rest of the file, block by block.

        Args:
            frames: The length of a block, at least 1.

        Returns:
            An iterator of arrays as `read` gives them. The last may be shorter, but is never empty.
        """
        if frames < 1:
            raise ValueError(f"blocks: frames must be at least 1, not {frames}")
        return itertools.takewhile(len, map(self.read, itertools.repeat(frames)))

    def seek(self, frame: int) -> None:
        """Goes to a frame, or to the end if that comes first.

        Args:
            frame: Its index from the file's start. A pipe can only go forwards.
        """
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


@_writing
class Writer:
    """Writes a file block by block, as `write` does at once.

    The file appears, whole, on `commit`, or when a `with` block ends with no exception. Until then
    an existing file is untouched, so it may be the input. A Writer that is dropped after a `write`,
    with neither `commit` nor `discard`, gives a FileWarning.

    Args:
        max_frames: A bound on the length, which lets a WAV file have the plainest header.

    Examples:
        >>> with cs.io.Writer("burst.sigmf-meta", rate=2e6, frequency=1090e6) as writer:
        ...     for _ in range(3):
        ...         writer.write(np.zeros(100, np.complex64))
        >>> info = cs.io.Reader("burst.sigmf-meta").info
        >>> info.frames, info.raw_format, info.frequency
        (300, 'cf32_le', 1090000000.0)
    """

    _has_written = False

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
        self._name = os.fsdecode(path)
        self._lock = threading.Lock()

    def write(self, block: ArrayLike) -> None:
        """Appends frames.

        Args:
            block: Samples with time on the first axis. The first block fixes the dtype and the
                shape of a frame.
        """
        with self._lock:
            _core.io.write(self._open_handle(), block)
            self._has_written = True

    def commit(self) -> WriteReport:
        """Finishes the file and gives it its name.

        Returns:
            A WriteReport, with the number of frames and of clipped samples.
        """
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

    def __del__(self) -> None:
        if self._has_written and self._handle is not None:
            warnings.warn(
                f"{self._name}: the Writer was never committed, so its output is dropped; "
                "call commit() after the last block, or use it in a with block",
                FileWarning,
                stacklevel=2,
            )

    def _open_handle(self) -> Any:
        if self._handle is None:
            raise ValueError("the Writer has been committed or discarded")
        return self._handle

    def _commit(self) -> WriteReport:
        with self._lock:
            handle = self._open_handle()
            self._handle = None
            return WriteReport(*_core.io.commit(handle))


@_writing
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
    place for.

    Args:
        samples: An array with time on its first axis. Audio and IQ files take one or two axes, of
            floats with full scale at 1, or of integers with their type's.

    Returns:
        A WriteReport, with the number of frames and of clipped samples.

    Examples:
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
