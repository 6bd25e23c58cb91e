"""Filters that take a signal a piece at a time."""

from __future__ import annotations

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
    goes on by itself from the same point. Make one of the subclasses, and not this class itself.

    Args:
        handle: The compiled stream, which a subclass makes.
        taps: The subclass's taps. If they are on a device, host data is processed there.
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
        """Takes the next piece of the signal, and gives the outputs that it completes.

        The first piece with samples fixes the channels, the device and the result's type. Host data
        goes to the device of an earlier piece or of the taps, if those are Arrays.

        Args:
            x: The piece, of any length on the stream's `axis`, even 0.

        Returns:
            The new outputs, of which there may be none. Host data gives a NumPy array, and anything
            else an Array.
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
        """Ends the signal, as if zeros followed it, and resets the stream.

        Returns:
            The outputs that were left, as an Array if the last piece gave one, or else a NumPy
            array.
        """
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
    """A stream that convolves each channel with the taps of an FIR filter.

    Args:
        taps: The taps, 1-D, real or complex. They are copied.
        axis: The axis of time in each piece.
        mode: "full" gives an output for each sample as it comes, as `lfilter` does, and `flush`
            gives the tail. "same" removes the delay. "valid" gives only the sums that span all the
            taps.

    Examples:
        >>> fir = cs.signal.FirFilter([1.0, 10.0])
        >>> print(fir.process([1, 2]), fir.process([3]), fir.flush())
        [ 1. 12.] [23.] [30.]
    """

    def __init__(self, taps: ArrayLike, axis: SupportsIndex = 0, mode: _Mode = "full") -> None:
        super().__init__(_core.streams.FirFilter(taps, axis=axis, mode=mode), taps)


class IirFilter(SignalStream):
    """A stream that applies `sosfilt`, as `IirFilter(sos)`, or `lfilter`, as `IirFilter(b, a)`.

    Each sample gives an output at once, so `flush` gives none. The state is kept in double
    precision.

    Args:
        sos_or_b: Second-order sections of shape `(sections, 6)`, or the numerator if `a` is given.
        a: The denominator.
        axis: The axis of time in each piece.
        zi: The state to start from, as `sosfilt` or `lfilter` takes it. By default rest.
        dtype: The type of the work and of the outputs, as in `sosfilt`. By default the common type
            of the coefficients, the state and the signal.

    Examples:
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
    """A stream that changes the sample rate by the ratio `up / down`, as `resample_poly` does.

    Args:
        up: The whole factor by which the rate is raised.
        down: The whole factor by which it is then lowered.
        axis: The axis of time in each piece.
        window: The window to design the low-pass filter with, as `get_window` takes it, or a list
            or array of that filter's taps.

    Examples:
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
    """A stream that gives a real signal's analytic signal, with no delay, through an FIR filter.

    Args:
        numtaps: The length of the Hilbert transformer, an odd number.
        axis: The axis of time in each piece.
        window: The transformer's window, as `get_window` takes it. With the default, its gain is
            within 2e-4 of 1 at frequencies more than `3 / numtaps` cycles a sample from 0 and from
            Nyquist.

    Examples:
        >>> analytic = cs.signal.FirHilbert(63).process(np.cos(np.arange(100)))
        >>> print(abs(analytic[40:43]).round(3))
        [1. 1. 1.]
    """

    def __init__(
        self, numtaps: int, axis: SupportsIndex = 0, window: _WindowLike = ("kaiser", 8.0)
    ) -> None:
        super().__init__(_core.streams.FirHilbert(numtaps, axis=axis, window=window))


class FrequencyShifter(SignalStream):
    """A stream that moves every frequency up, by giving `x[n] * exp(2j * pi * n * shift / fs)`.

    The phase never drifts. The outputs are complex64 for single precision, and otherwise
    complex128.

    Args:
        shift: How far to move, in the unit of `fs`. A negative shift moves down.
        fs: The sample rate. Without it, the shift is a part of the Nyquist frequency, from -1 to 1.
        axis: The axis of time in each piece.
        start: The n of the first sample, for taking up a signal part of the way through.

    Examples:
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
    """A stream that demodulates FM: it gives the `instantaneous_frequency` of a complex signal.

    Each sample but the first gives an output.

    Args:
        fs: The sample rate, in the unit that the frequencies should have.
        axis: The axis of time in each piece.

    Examples:
        >>> fm = cs.signal.FmDiscriminator(fs=8)
        >>> print(fm.process([1, 1j]), fm.process([1 + 1j]))
        [2.] [-1.]
    """

    def __init__(self, fs: float = 1.0, axis: SupportsIndex = 0) -> None:
        super().__init__(_core.streams.FmDiscriminator(fs=fs, axis=axis))


class Channelizer(SignalStream):
    """A stream that splits a signal into channels of equal width, as `channelize_poly` does.

    Samples at the end that complete no output are dropped, so `flush` gives none.

    Args:
        h: The taps of the low-pass filter that shapes each channel, 1-D and of any length.
        n_chans: The number of channels.
        down: Input samples for each output, from 1 to `n_chans`, which is the default. Fewer
            oversample the channels, so that their edges do not alias.
        axis: The axis of time in each piece. In the results, the new axis of channels takes its
            place, and time follows that.

    Examples:
        >>> bank = cs.signal.Channelizer([1.0, 1.0], 2)
        >>> print(bank.process([1, -1, 1]).shape, abs(bank.process([-1])).T)
        (2, 1) [[0. 2.]]
    """

    def __init__(
        self, h: ArrayLike, n_chans: int, down: int | None = None, axis: SupportsIndex = 0
    ) -> None:
        super().__init__(_core.streams.Channelizer(h, n_chans, down=down, axis=axis), h)


publish(globals())
