"""Spectra of a signal's segments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, SupportsInt, TypeAlias

from cisoid import _core
from cisoid._binding import publish
from cisoid._manipulation import stack
from cisoid._typing import ArrayLike, Result
from cisoid.signal._contours import czt, zoom_fft  # noqa: F401 (stored pickles name them here)

_Window: TypeAlias = str | tuple[Any, ...] | ArrayLike
_Detrend: TypeAlias = Literal["constant", "linear", False] | Callable[[Any], Any] | None
_Scaling: TypeAlias = Literal["density", "spectrum"]
_Average: TypeAlias = Literal["mean", "median"]
_Length: TypeAlias = SupportsInt | None


def _segment_by_segment(detrend: _Detrend) -> _Detrend:
    """SciPy's averages give a function one segment at a time."""
    if not callable(detrend):
        return detrend
    return lambda segments: stack(
        [detrend(segments[..., k, :]) for k in range(segments.shape[-2])], axis=-2
    )


def _along(detrend: _Detrend, axis: SupportsIndex) -> _Detrend:
    """SciPy's short-time transforms give a function all segments, with their samples on `axis`."""
    if not callable(detrend) or axis == -1:
        return detrend
    return lambda segments: _core.moveaxis(detrend(_core.moveaxis(segments, -1, axis)), axis, -1)


def periodogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Window | None = "boxcar",
    nfft: _Length = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: _Scaling = "density",
    axis: SupportsIndex = -1,
) -> tuple[Result, Result]:
    """The power spectrum of a whole signal, taken as one segment.

    Args:
        x: The signal, real or complex.
        fs: The sample rate, in the unit that the frequencies should have.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
            None is "boxcar".
        nfft: The length to which the signal is cut, or padded with zeros. By default its own.
        detrend: What to subtract first: the mean ("constant"), the least-squares line ("linear"),
            or nothing (False). A function is given the signal to detrend, with time on its last
            axis.
        return_onesided: Whether to fold the negative frequencies' power onto the positive ones. If
            not, and always for a complex signal, both sides come in `fft`'s order.
        scaling: "density" gives power for each unit of `fs`, and "spectrum" the power of a tone.
        axis: The axis of time.

    Returns:
        `(f, Pxx)`: the frequencies, and the power at each, with `axis` replaced by frequency.

    Examples:
        >>> print(*cs.signal.periodogram([1, 0, -1, 0], fs=4))
        [0. 1. 2.] [0.  0.5 0. ]
    """
    detrend = _segment_by_segment(detrend)
    return _core.signal.periodogram(**locals())


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Window = "hann_periodic",
    nperseg: _Length = None,
    noverlap: _Length = None,
    nfft: _Length = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: _Scaling = "density",
    axis: SupportsIndex = -1,
    average: _Average = "mean",
) -> tuple[Result, Result]:
    """The power spectrum of a signal, averaged over overlapping segments.

    Each segment is detrended, windowed, padded and transformed. Samples after the last whole
    segment are left out.

    Args:
        x: The signal, real or complex.
        fs: The sample rate, in the unit that the frequencies should have.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. By default 256, or the length of an array `window`.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`. By default half.
        nfft: The length to which each segment is padded with zeros. By default `nperseg`.
        detrend: What to subtract from each segment: its mean ("constant"), its least-squares line
            ("linear"), or nothing (False). A function is given one segment at a time to detrend.
        return_onesided: Whether to fold the negative frequencies' power onto the positive ones. If
            not, and always for a complex signal, both sides come in `fft`'s order.
        scaling: "density" gives power for each unit of `fs`, and "spectrum" the power of a tone.
        axis: The axis of time.
        average: "mean", or "median", which ignores bursts and is corrected for its bias on noise.

    Returns:
        `(f, Pxx)`: the frequencies, and the power at each, with `axis` replaced by frequency. `Pxx`
        is float32 for single precision and for integers of up to 16 bits, and else float64.

    Examples:
        >>> print(*cs.signal.welch([1, 0, 0, 0], window="boxcar", nperseg=4, detrend=False))
        [0.   0.25 0.5 ] [0.25 0.5  0.25]
    """
    detrend = _segment_by_segment(detrend)
    return _core.signal.welch(**locals())


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: _Window = "hann_periodic",
    nperseg: _Length = None,
    noverlap: _Length = None,
    nfft: _Length = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: _Scaling = "density",
    axis: SupportsIndex = -1,
    average: _Average = "mean",
) -> tuple[Result, Result]:
    """The cross spectrum of two signals: the average of conj(X) Y over overlapping segments.

    Where `y` is later than `x`, its phase falls with frequency.

    Args:
        x: The first signal, real or complex.
        y: The second signal. The shorter of the two is padded with zeros, and their other axes
            broadcast.
        fs: The sample rate, in the unit that the frequencies should have.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. By default 256, or the length of an array `window`.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`. By default half.
        nfft: The length to which each segment is padded with zeros. By default `nperseg`.
        detrend: What to subtract from each segment: its mean ("constant"), its least-squares line
            ("linear"), or nothing (False). A function is given one segment at a time to detrend.
        return_onesided: Whether to fold the negative frequencies' power onto the positive ones. If
            not, and always for a complex signal, both sides come in `fft`'s order.
        scaling: "density" gives power for each unit of `fs`, and "spectrum" the power of a tone.
        axis: The axis of time.
        average: "mean", or "median", which ignores bursts and is corrected for its bias on noise.

    Returns:
        `(f, Pxy)`: the frequencies, and the cross spectrum at each, with `axis` replaced by
        frequency. `Pxy` is complex, unless `y` is the very object `x`.

    Examples:
        >>> f, Pxy = cs.signal.csd([1, 0, -1, 0], [0, 1, 0, -1], window="boxcar", nperseg=4)
        >>> print(np.angle(Pxy[1], deg=True))
        -90.0
    """
    detrend = _segment_by_segment(detrend)
    if y is not x:
        return _core.signal.csd(**locals())
    del y
    return _core.signal.welch(**locals())


def coherence(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: _Window = "hann_periodic",
    nperseg: _Length = None,
    noverlap: _Length = None,
    nfft: _Length = None,
    detrend: _Detrend = "constant",
    axis: SupportsIndex = -1,
) -> tuple[Result, Result]:
    """The share of `y`'s power at each frequency that a linear filter of `x` explains.

    It is `abs(Pxy)**2 / (Pxx * Pyy)`, for the spectra that `csd` and `welch` give.

    Args:
        x: The first signal, real or complex.
        y: The second signal. The shorter of the two is padded with zeros, and their other axes
            broadcast.
        fs: The sample rate, in the unit that the frequencies should have.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. By default 256, or the length of an array `window`.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`. By default half.
        nfft: The length to which each segment is padded with zeros. By default `nperseg`.
        detrend: What to subtract from each segment: its mean ("constant"), its least-squares line
            ("linear"), or nothing (False). A function is given one segment at a time to detrend.
        axis: The axis of time.

    Returns:
        `(f, Cxy)`: the frequencies, and the coherence at each, with `axis` replaced by frequency.
        It runs from 0 to 1, and is NaN where either signal has no power.

    Examples:
        >>> x = np.random.default_rng(0).normal(size=100)
        >>> print(cs.signal.coherence(x, -3 * x, nperseg=4)[1])
        [1. 1. 1.]
    """
    detrend = _segment_by_segment(detrend)
    return _core.signal.coherence(**locals())


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Window = ("tukey_periodic", 0.25),
    nperseg: _Length = None,
    noverlap: _Length = None,
    nfft: _Length = None,
    detrend: _Detrend = "constant",
    return_onesided: bool = True,
    scaling: _Scaling = "density",
    axis: SupportsIndex = -1,
    mode: Literal["psd", "complex", "magnitude", "angle", "phase"] = "psd",
) -> tuple[Result, Result, Result]:
    """The spectrum of each segment of a signal, which shows how its frequencies change in time.

    Args:
        x: The signal, real or complex.
        fs: The sample rate, in the unit that the frequencies should have. Times are in its inverse.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. By default 256, or the length of an array `window`.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`. By default an
            eighth.
        nfft: The length to which each segment is padded with zeros. By default `nperseg`.
        detrend: What to subtract from each segment: its mean ("constant"), its least-squares line
            ("linear"), or nothing (False). A function is given all the segments at once to detrend,
            with their samples on `axis`.
        return_onesided: Whether to leave out the negative frequencies, whose power mode "psd" adds
            to the positive ones. If not, and always for a complex signal, both sides come in
            `fft`'s order.
        scaling: "density" gives power for each unit of `fs`, and "spectrum" the power of a tone.
        axis: The axis of time.
        mode: "psd" gives the power, "complex" the transform itself, "magnitude" its absolute value,
            "angle" its angle in radians, and "phase" that angle unwrapped along the frequencies.

    Returns:
        `(f, t, Sxx)`: the frequencies, the time of each segment's centre, and the spectra. In
        `Sxx`, `axis` is replaced by frequency, and the segments are on a new last axis.

    Examples:
        >>> f, t, Sxx = cs.signal.spectrogram([1, -1, 2, -2], window="boxcar", nperseg=2)
        >>> print(f, t, Sxx[1])
        [0.  0.5] [1. 3.] [2. 8.]
    """
    detrend = _along(detrend, axis)
    return _core.signal.spectrogram(**locals())


def stft(
    x: ArrayLike,
    fs: float = 1.0,
    window: _Window = "hann_periodic",
    nperseg: _Length = 256,
    noverlap: _Length = None,
    nfft: _Length = None,
    detrend: _Detrend = False,
    return_onesided: bool = True,
    boundary: Literal["even", "odd", "constant", "zeros"] | None = "zeros",
    padded: bool = True,
    axis: SupportsIndex = -1,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> tuple[Result, Result, Result]:
    """The short-time Fourier transform of a signal, which `istft` inverts.

    Each segment's phase is counted from its own first sample.

    Args:
        x: The signal, real or complex.
        fs: The sample rate, in the unit that the frequencies should have. Times are in its inverse.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. None is 256, or the length of an array `window`.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`. By default half.
        nfft: The length to which each segment is padded with zeros. By default `nperseg`.
        detrend: What to subtract from each segment: its mean ("constant"), its least-squares line
            ("linear"), or nothing (False). A function is given all the segments at once to detrend,
            with their samples on `axis`.
        return_onesided: Whether to leave out the negative frequencies. If not, and always for a
            complex signal, both sides come in `fft`'s order.
        boundary: How the signal is extended by half a segment at each end: with "zeros", mirrored
            ("even"), turned about the end sample ("odd"), or held ("constant"). None adds nothing.
        padded: Whether to fill the last segment with zeros, so that no sample is left out.
        axis: The axis of time.
        scaling: "spectrum" makes a bin the amplitude of a complex tone, and "psd" the square root
            of the power for each unit of `fs`.

    Returns:
        `(f, t, Zxx)`: the frequencies, the time of each segment's centre, and the complex spectra.
        In `Zxx`, `axis` is replaced by frequency, and the segments are on a new last axis.

    Examples:
        >>> f, t, Zxx = cs.signal.stft([1, 2, 3, 4], nperseg=4)
        >>> print(t, Zxx[0].real)
        [0. 2. 4.] [1. 3. 1.]
    """
    detrend = _along(detrend, axis)
    return _core.signal.stft(**locals())


def istft(
    Zxx: ArrayLike,
    fs: float = 1.0,
    window: _Window = "hann_periodic",
    nperseg: _Length = None,
    noverlap: _Length = None,
    nfft: _Length = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: SupportsIndex = -1,
    freq_axis: SupportsIndex = -2,
    scaling: Literal["spectrum", "psd"] = "spectrum",
) -> tuple[Result, Result]:
    """The signal whose `stft` is nearest to `Zxx` in least squares.

    Give it the arguments that `stft` had. It warns if every window over some sample is zero there,
    so that the sample is lost.

    Args:
        Zxx: The complex spectra, as `stft` gives them, changed or not.
        fs: The sample rate. Times are in its inverse unit.
        window: A window as `get_window` takes it, in its periodic form, or an array of its values.
        nperseg: Samples in a segment. By default `2 * (bins - 1)`, or the number of bins if there
            are two sides. So an odd one, or one less than `nfft`, must be given.
        noverlap: Samples that neighbouring segments share. By default half.
        nfft: The length of each transform. It is needed only if it was odd and more than `nperseg`.
        input_onesided: Whether `Zxx` lacks the negative frequencies. False gives a complex signal.
        boundary: Whether `stft` extended the ends, so that half a segment is to be cut from each.
        time_axis: The axis of `Zxx` that counts the segments.
        freq_axis: The axis of `Zxx` that counts the bins.
        scaling: The scaling that `stft` used: "spectrum" or "psd".

    Returns:
        `(t, x)`: each sample's time, and the signal, which has the axes of `Zxx` less `freq_axis`.
        It ends with any zeros that `padded` added.

    Examples:
        >>> print(*cs.signal.istft(cs.signal.stft([1, 2, 3, 4], nperseg=4)[2]))
        [0. 1. 2. 3.] [1. 2. 3. 4.]
    """
    # SciPy only warns of samples that are lost.
    return _core.signal.istft(**locals(), warn=True)


publish(globals())
