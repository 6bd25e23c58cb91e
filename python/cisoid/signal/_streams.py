"""Filters that take a signal a piece at a time."""

import threading
from typing import Any, Self, SupportsIndex

import numpy as np

from cisoid import _core
from cisoid._binding import publish
from cisoid._creation import asarray
from cisoid._foreign import is_array
from cisoid._typing import ArrayLike, DTypeLike, Result
from cisoid.signal._convolution import _Mode
from cisoid.signal.windows import _WindowLike


class SignalStream:
    """What the streams, such as `FirFilter` and `Resampler`, have in common.

    However a signal is cut, the results of `process` and then of `flush`, joined along `axis`, are
    the whole signal's result. Every other axis counts channels. `copy.copy` gives a stream that
    goes on by itself from the same point.
    """

    def __init__(self, handle: object, taps: object = None) -> None:
        self._handle = handle
        self._lock = threading.Lock()  # Calls release the GIL.
        self._gave_array = False
        # Where host data goes: to meet this signal's Arrays, or else the taps.
        self._taps_device: _core.Device | None = None
        if is_array(taps) and not isinstance(taps, np.ndarray):
            self._taps_device = _core.asarray(taps, None, dtype=None, device=None).device
        self._device = self._taps_device

    def process(self, x: ArrayLike) -> Result:
        """Takes the next piece, which may be empty, and returns the outputs that it completes.

        The first piece with samples fixes the channels, the device and the result's type. Host
        data goes to the device of an earlier piece or of the taps, if those are Arrays.
        """
        with self._lock:
            if self._device is not None and (isinstance(x, np.ndarray) or not is_array(x)):
                y = np.asarray(_core.streams.process(self._handle, asarray(x, device=self._device)))
            else:
                y = _core.streams.process(self._handle, x)
                self._device = y.device if isinstance(y, _core.Array) else None
            self._gave_array = isinstance(y, _core.Array)
            return y

    def flush(self) -> Result:
        """Ends the signal: returns the outputs that are left, as if zeros followed, and resets."""
        with self._lock:
            self._device = self._taps_device
            if self._gave_array:
                return _core.streams.flush_to_array(self._handle)
            return _core.streams.flush_to_numpy(self._handle)

    def reset(self) -> None:
        """Forgets the signal, so that the next piece starts a new one."""
        with self._lock:
            self._device = self._taps_device
            _core.streams.reset(self._handle)

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        with self._lock:
            vars(duplicate).update(vars(self))
            duplicate._handle = _core.streams.copy(self._handle)
        duplicate._lock = threading.Lock()
        return duplicate

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()


class FirFilter(SignalStream):
    """Convolves each channel with 1-D taps.

    Mode "full" gives an output for each sample as it comes, as `lfilter` does, and `flush` gives
    the tail. "same" removes the delay, and "valid" gives only the sums that span all the taps.

    >>> fir = cs.signal.FirFilter([1.0, 10.0])
    >>> print(fir.process([1, 2]), fir.process([3]), fir.flush())
    [ 1. 12.] [23.] [30.]
    """

    def __init__(self, taps: ArrayLike, axis: SupportsIndex = 0, mode: _Mode = "full") -> None:
        super().__init__(_core.streams.FirFilter(taps, axis=axis, mode=mode), taps)


class IirFilter(SignalStream):
    """`sosfilt` as `IirFilter(sos)`, or `lfilter` as `IirFilter(b, a)`, a piece at a time.

    It starts from rest, or from a state `zi` as those functions take it, and keeps its state in
    double precision. `dtype` is as in `sosfilt`. `flush` gives no more samples.

    >>> iir = cs.signal.IirFilter([1], [1, -0.5])
    >>> print(iir.process([4, 0]), iir.process([0]), iir.flush())
    [4. 2.] [1.] []
    """

    def __init__(
        self,
        sos_or_b: ArrayLike,
        a: ArrayLike | None = None,
        /,
        *,
        axis: SupportsIndex = 0,
        zi: ArrayLike | None = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(_core.streams.IirFilter(sos_or_b, a, axis=axis, zi=zi, dtype=dtype))


class Resampler(SignalStream):
    """`resample_poly`, a piece at a time.

    >>> twice = cs.signal.Resampler(2, 1)
    >>> pieces = [twice.process([10, 20]), twice.process([30]), twice.flush()]
    >>> print(np.concatenate(pieces).round(2))
    [10.01 12.95 20.01 29.65 30.02 16.07]
    """

    def __init__(
        self,
        up: int,
        down: int,
        axis: SupportsIndex = 0,
        window: _WindowLike | ArrayLike = ("kaiser", 5.0),
    ) -> None:
        super().__init__(_core.streams.Resampler(up, down, axis=axis, window=window), window)


class FirHilbert(SignalStream):
    """The analytic signal with no delay, through a windowed transformer of an odd `numtaps`.

    With the default window its gain is within 2e-4 of 1, at frequencies more than `3 / numtaps`
    cycles a sample from 0 and from Nyquist.

    >>> analytic = cs.signal.FirHilbert(63).process(np.cos(np.arange(100)))
    >>> print(abs(analytic[40:43]).round(3))
    [1. 1. 1.]
    """

    def __init__(
        self, numtaps: int, axis: SupportsIndex = 0, window: _WindowLike = ("kaiser", 8.0)
    ) -> None:
        super().__init__(_core.streams.FirHilbert(numtaps, axis=axis, window=window))


class FrequencyShifter(SignalStream):
    """`x[n] * exp(2j * pi * n * shift / fs)`, where n counts from `start`. The phase never drifts.

    Without `fs`, the shift is a part of the Nyquist frequency, from -1 to 1.

    >>> shifter = cs.signal.FrequencyShifter(1000, fs=8000, start=2**40 + 1)
    >>> print(shifter.process([1.0]).round(4))
    [0.7071+0.7071j]
    """

    def __init__(
        self,
        shift: float,
        fs: float | None = None,
        axis: SupportsIndex = 0,
        start: SupportsIndex = 0,
    ) -> None:
        super().__init__(_core.streams.FrequencyShifter(shift, fs=fs, axis=axis, start=start))


class FmDiscriminator(SignalStream):
    """`instantaneous_frequency` of a complex signal. Each sample but the first gives an output.

    >>> fm = cs.signal.FmDiscriminator(fs=8)
    >>> print(fm.process([1, 1j]), fm.process([1 + 1j]))
    [2.] [-1.]
    """

    def __init__(self, fs: float = 1.0, axis: SupportsIndex = 0) -> None:
        super().__init__(_core.streams.FmDiscriminator(fs=fs, axis=axis))


class Channelizer(SignalStream):
    """`channelize_poly`, a piece at a time. In its results, time follows the new axis of channels.

    >>> bank = cs.signal.Channelizer([1.0, 1.0], 2)
    >>> print(bank.process([1, -1, 1]).shape, abs(bank.process([-1])).T)
    (2, 1) [[0. 2.]]
    """

    def __init__(
        self, h: ArrayLike, n_chans: int, down: int | None = None, axis: SupportsIndex = 0
    ) -> None:
        super().__init__(_core.streams.Channelizer(h, n_chans, down=down, axis=axis), h)


publish(globals())
