"""Spectra of a signal's segments, and the z-transform along an arc."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, SupportsIndex, SupportsInt, TypeAlias

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._manipulation import stack
from cisoid._typing import ArrayLike, Result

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
    """The frequencies and the power spectrum of the whole signal, cut or padded to `nfft`.

    The other arguments are as in `welch`.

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
    """The frequencies and the power spectrum, averaged over overlapping segments.

    Segments have `nperseg` samples, by default 256 or as many as an array `window`, and share
    `noverlap`, by default half. Each is detrended, windowed and padded to `nfft`. "density" gives
    power for each hertz, and "spectrum" the power of a tone. A complex signal has two sides.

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
    """The frequencies and the cross spectrum: the average of conj(X) Y over segments.

    The shorter signal is padded with zeros, and the other arguments are as in `welch`. The result
    is complex, unless `y` is the very object `x`.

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
    """The frequencies, and at each the share of `y`'s power that a filter of `x` explains.

    The arguments are as in `csd`.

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
    """The frequencies, the times, and each segment's spectrum, with the segments on the last axis.

    The arguments are as in `welch`, but by default segments share an eighth of their samples.
    "phase" is "angle", unwrapped along the frequencies.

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
    """The frequencies, the times and the short-time Fourier transform, which `istft` inverts.

    `boundary` extends the signal by half a segment at each end, and `padded` fills the last segment
    with zeros. The other arguments are as in `welch`.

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
    """The times, and the signal whose `stft` is nearest to `Zxx`. Give it `stft`'s arguments.

    It warns if every window over some sample is zero there, so that the sample is lost.

    >>> print(*cs.signal.istft(cs.signal.stft([1, 2, 3, 4], nperseg=4)[2]))
    [0. 1. 2. 3.] [1. 2. 3. 4.]
    """
    # SciPy only warns of samples that are lost.
    return _core.signal.istft(**locals(), warn=True)


@compiled
def czt(
    x: ArrayLike,
    m: SupportsIndex | None = None,
    w: complex | None = None,
    a: complex = 1 + 0j,
    *,
    axis: SupportsIndex = -1,
) -> Result:
    """The z-transform at the `m` points `a * w**-k`, as complex128. By default it is `fft(x)`.

    >>> print(cs.signal.czt([1, 1], m=3, w=2).real)
    [2. 3. 5.]
    """


@compiled
def zoom_fft(
    x: ArrayLike,
    fn: float | Sequence[float] | ArrayLike,
    m: SupportsIndex | None = None,
    *,
    fs: float = 2,
    endpoint: bool = False,
    axis: SupportsIndex = -1,
) -> Result:
    """The Fourier transform at `m` evenly spaced frequencies in a band, as complex128.

    `fn` is the band's start and end, or the end of a band from 0.

    >>> print(abs(cs.signal.zoom_fft([1, 0, -1, 0], [0.25, 0.75], m=2)).round(3))
    [1.414 2.   ]
    """


publish(globals())
