"""FIR filter design and frequency responses.

Filters are designed in double precision. They come back as NumPy arrays, unless an argument is an
Array or `device` is named.
"""

import contextlib
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result
from cisoid.signal.windows import _WindowLike


@compiled
def firwin(
    numtaps: int,
    cutoff: ArrayLike,
    *,
    width: float | None = None,
    window: _WindowLike = "hamming",
    pass_zero: bool | Literal["lowpass", "highpass", "bandpass", "bandstop"] = True,
    scale: bool = True,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A linear-phase filter by the window method.

    The cutoffs rise between 0 and `fs / 2`, which is 1 by default, and the bands between them pass
    and stop in turn; `pass_zero` says whether the first passes. A transition's `width` picks a
    Kaiser window in place of `window`. `scale` makes the gain 1 in the first pass band.

    >>> print(cs.signal.firwin(3, 0.5).round(4))
    [0.0462 0.9076 0.0462]
    """


@compiled
def firwin2(
    numtaps: int,
    freq: ArrayLike,
    gain: ArrayLike,
    *,
    nfreqs: int | None = None,
    window: _WindowLike | None = "hamming",
    antisymmetric: bool = False,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A linear-phase filter whose gain follows straight lines through the points (freq, gain).

    `freq` rises from 0 to `fs / 2`, which is 1 by default; a frequency given twice is a step. The
    lines are sampled at `nfreqs` points, transformed and windowed.

    >>> print(cs.signal.firwin2(3, [0, 1], [1, 0], window=None).round(4))
    [0.2134 0.5    0.2134]
    """


@compiled
def firls(
    numtaps: int,
    bands: ArrayLike,
    desired: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The symmetric filter with the least weighted squared error. `numtaps` may be even.

    `bands` holds pairs of edges up to `fs / 2`, which is 1 by default; `desired` holds the gain at
    each edge, and `weight` one number for each band.

    >>> print(cs.signal.firls(3, [0, 0.4, 0.6, 1], [1, 1, 0, 0]).round(4))
    [0.3067 0.5    0.3067]
    """


@compiled
def remez(
    numtaps: int,
    bands: ArrayLike,
    desired: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    type: Literal["bandpass", "differentiator", "hilbert"] = "bandpass",
    maxiter: int = 25,
    grid_density: int = 16,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The linear-phase filter with the least largest weighted error, whose ripples are equal.

    `bands` holds pairs of edges up to `fs / 2`, which is 0.5 by default; `desired` and `weight`
    hold one number for each band. A "differentiator" or "hilbert" filter is antisymmetric. It warns
    if `maxiter` exchanges do not level the ripples.

    >>> print(cs.signal.remez(5, [0, 0.1, 0.3, 0.5], [1, 0]).round(3))
    [0.06  0.299 0.38  0.299 0.06 ]
    """


@compiled
def minimum_phase(
    h: ArrayLike,
    method: Literal["homomorphic", "hilbert"] = "homomorphic",
    n_fft: int | None = None,
    *,
    half: bool = True,
) -> Result:
    """The minimum-phase filter with the gain of the linear-phase filter `h`.

    With `half` it has half as many taps, and the square root of the gain. "hilbert" is for an
    equiripple filter with gains of 1 and 0, and needs `half`.

    >>> print(cs.signal.minimum_phase([2, 5, 2]).round(3))
    [2. 1.]
    """


def firwin_2d(
    hsize: Sequence[int],
    window: _WindowLike | Sequence[_WindowLike],
    *,
    fc: ArrayLike | None = None,
    fs: float = 2,
    circular: bool = False,
    pass_zero: bool | Literal["lowpass", "highpass", "bandpass", "bandstop"] = True,
    scale: bool = True,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A 2-D filter of shape `hsize` with the cutoffs `fc`, by the window method.

    It is the outer product of two filters from `firwin`, with a `window` for each axis. If
    `circular`, it has one `window`, and its gain depends only on the distance from frequency 0.

    >>> print(cs.signal.firwin_2d((3, 3), ("boxcar", "boxcar"), fc=0.5).round(2))
    [[0.08 0.12 0.08]
     [0.12 0.19 0.12]
     [0.08 0.12 0.08]]
    """
    return _core.signal.firwin_2d(**{**locals(), "window": [window] if circular else window})


@compiled
def kaiserord(ripple: float, width: float) -> tuple[int, float]:
    """The length and beta of a Kaiser window that keeps a filter's ripple `ripple` dB down.

    `width` is the transition's, as a fraction of the Nyquist frequency.

    >>> numtaps, beta = cs.signal.kaiserord(65, 0.048)
    >>> numtaps, round(beta, 3)
    (167, 6.204)
    """


@compiled
def kaiser_beta(a: float) -> float:
    """The Kaiser window's beta for an attenuation of `a` dB.

    >>> round(cs.signal.kaiser_beta(65), 3)
    6.204
    """


@compiled
def kaiser_atten(numtaps: int, width: float) -> float:
    """The attenuation in dB of a Kaiser filter whose transition is `width` times Nyquist.

    >>> round(cs.signal.kaiser_atten(167, 0.048), 1)
    65.1
    """


def freqz(
    b: ArrayLike,
    a: ArrayLike = 1,
    worN: SupportsIndex | ArrayLike | None = 512,
    whole: bool = False,
    plot: Callable[[Any, Any], object] | None = None,
    fs: float = 2 * math.pi,
    include_nyquist: bool = False,
) -> tuple[Result, Result]:
    """The frequencies `w`, and the response `h` there of the filter B(z) / A(z).

    `worN` is the frequencies, or an integer count of them from 0 towards `fs / 2`, or towards `fs`
    if `whole`. Coefficients run along the first axis. `plot`, if given, is called with `w` and `h`.

    >>> w, h = cs.signal.freqz([1, 1], worN=2, fs=8)
    >>> print(w, abs(h).round(3))
    [0. 2.] [2.    1.414]
    """
    w, h = _core.signal.freqz(
        b,
        a=None if isinstance(a, int) and a == 1 else a,
        worN=_count_or_frequencies(worN),
        whole=whole,
        fs=fs,
        include_nyquist=include_nyquist,
    )
    if plot is not None:
        plot(w, h)
    return w, h


def _count_or_frequencies(worN: Any) -> ArrayLike:
    if worN is None:
        return 512
    if getattr(worN, "ndim", 0) == 0:
        with contextlib.suppress(TypeError):
            return operator.index(worN)
    return worN.real if isinstance(worN, complex) and worN.imag == 0 else worN


publish(globals())
