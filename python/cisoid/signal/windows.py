"""Windows, as `scipy.signal.windows`. They are computed on the host in double precision."""

from __future__ import annotations

from types import ModuleType
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, device_for, publish
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result

_WindowLike: TypeAlias = str | float | tuple[Any, ...]


def get_window(
    window: _WindowLike,
    Nx: SupportsIndex,
    fftbins: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The values of a window that is given by name.

    Args:
        window: The name of a function in `cisoid.signal.windows`, a tuple of the name and that
            function's parameters, or a number, which is the beta of a Kaiser window.
        Nx: The number of samples.
        fftbins: True for a periodic window, and False for a symmetric one. A name that ends in
            "_periodic" or "_symmetric" overrides it.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(Nx,)`.

    Examples:
        >>> print(cs.signal.get_window("hann", 4))
        [0.  0.5 1.  0.5]
        >>> print(cs.signal.get_window(("kaiser", 4), 3, fftbins=False).round(3))
        [0.088 1.    0.088]
    """
    if not isinstance(fftbins, bool | np.bool):
        raise ValueError(f"get_window: fftbins is {fftbins!r}, but must be True or False")
    device = device_for("get_window", xp, device)
    return _core.signal.get_window(window, Nx, fftbins=fftbins, dtype=dtype, device=device)


@compiled
def barthann(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Bartlett-Hann window, a blend of `bartlett` and `hann`.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.barthann(5).round(3))
        [0.  0.5 1.  0.5 0. ]
    """


@compiled
def bartlett(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Bartlett window, a triangle with a zero at each end.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.bartlett(5).round(3))
        [0.  0.5 1.  0.5 0. ]
    """


@compiled
def blackman(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Blackman window: three cosine terms, with side lobes 58 dB down.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.blackman(5)[1:-1].round(3))
        [0.34 1.   0.34]
    """


@compiled
def blackmanharris(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Blackman-Harris window: four cosine terms, with side lobes 92 dB down.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.blackmanharris(5).round(3))
        [0.    0.217 1.    0.217 0.   ]
    """


@compiled
def bohman(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Bohman window: half a period of a cosine, convolved with itself.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.bohman(5).round(3))
        [0.    0.318 1.    0.318 0.   ]
    """


@compiled
def boxcar(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The rectangular window, which is all ones.

    Args:
        M: The number of samples.
        sym: Has no effect on this window.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.boxcar(3).round(3))
        [1. 1. 1.]
    """


@compiled
def chebwin(
    M: int,
    at: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Dolph-Chebyshev window, whose side lobes are all equally high.

    Args:
        M: The number of samples.
        at: How far the side lobes lie under the main lobe, in dB, up to 3000.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`, with a peak of 1.

    Examples:
        >>> print(cs.signal.windows.chebwin(5, 60).round(3))
        [0.188 0.686 1.    0.686 0.188]
    """


@compiled
def cosine(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The window that is half a period of a sine: `sin(pi * (k + 0.5) / M)` at sample k.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.cosine(3).round(3))
        [0.5 1.  0.5]
    """


def dpss(
    M: int,
    NW: float,
    Kmax: int | None = None,
    sym: bool = True,
    norm: Literal[2, "approximate", "subsample"] | None = None,
    return_ratios: bool = False,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Slepian sequences: the windows with the most energy in a band around frequency 0.

    Args:
        M: The number of samples.
        NW: Sets the band, which reaches `NW / M` cycles a sample each way. It lies strictly between
            0 and `M / 2`.
        Kmax: How many windows to give, from 1 to `M`, the most concentrated first. None gives the
            first alone.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        norm: 2 gives each window unit energy. The others give the first window a peak of 1. At an
            even length that peak lies between samples, and "approximate" estimates it while
            "subsample" interpolates it. By default 2 with `Kmax`, and otherwise "approximate".
        return_ratios: Whether to give each window's share of energy in the band too.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The windows, of shape `(Kmax, M)`, or `(M,)` without `Kmax`. With `return_ratios` it is
        `(windows, ratios)`, with one ratio for each window.

    Examples:
        >>> tapers, ratios = cs.signal.windows.dpss(64, 2, 3, return_ratios=True)
        >>> print(tapers.shape, ratios.round(4))
        (3, 64) [0.9999 0.9976 0.9596]
    """
    device = device_for("dpss", xp, device)
    both = _core.signal.dpss(M, NW, Kmax=Kmax, sym=sym, norm=norm, dtype=dtype, device=device)
    return both if return_ratios else both[0]


@compiled
def exponential(
    M: int,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The window that decays to each side of a centre: `exp(-abs(k - center) / tau)` at sample k.

    Args:
        M: The number of samples.
        center: The position of the peak, in samples. By default the middle. Only a periodic window
            takes another.
        tau: The samples over which it falls by a factor of e. It must not be 0.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.exponential(3).round(3))
        [0.368 1.    0.368]
    """


@compiled
def flattop(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The flat-top window: five cosine terms, whose flat main lobe reads amplitudes accurately.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.flattop(5)[1:-1].round(3))
        [-0.055  1.    -0.055]
    """


@compiled
def gaussian(
    M: int,
    std: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Gaussian window, which is 1 at its middle.

    Args:
        M: The number of samples.
        std: The standard deviation, in samples. It must not be 0.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.gaussian(5, 1).round(3))
        [0.135 0.607 1.    0.607 0.135]
    """


@compiled
def general_cosine(
    M: int,
    a: ArrayLike,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The window that is the sum of `a[k] * cos(pi * k * t)`, for t from -1 to 1.

    Args:
        M: The number of samples.
        a: The weight of each cosine, starting with the constant term.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.general_cosine(5, [0.5, 0.3, 0.2]).round(3))
        [0.4 0.3 1.  0.3 0.4]
    """


@compiled
def general_gaussian(
    M: int,
    p: float,
    sig: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The window that is `exp(-abs(k / sig) ** (2 * p) / 2)`, k samples from the middle.

    Args:
        M: The number of samples.
        p: The shape: 1 is `gaussian`, and more gives a flatter top with steeper sides.
        sig: The distance from the middle, in samples, at which it is `exp(-0.5)`. It must not be 0.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.general_gaussian(5, 2, 1.5).round(3))
        [0.206 0.906 1.    0.906 0.206]
    """


@compiled
def general_hamming(
    M: int,
    alpha: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The window that is `alpha + (1 - alpha) * cos(pi * t)`, for t from -1 to 1.

    Args:
        M: The number of samples.
        alpha: The constant term: 0.5 gives `hann`, and 0.54 gives `hamming`.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.general_hamming(5, 0.7).round(3))
        [0.4 0.7 1.  0.7 0.4]
    """


@compiled
def hamming(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Hamming window: a raised cosine that ends at 0.08, which cancels its first side lobe.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.hamming(5).round(3))
        [0.08 0.54 1.   0.54 0.08]
    """


@compiled
def hann(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Hann window: a raised cosine that ends at zero.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.hann(5).round(3))
        [0.  0.5 1.  0.5 0. ]
    """


@compiled
def kaiser(
    M: int,
    beta: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Kaiser window: `I0(beta * sqrt(1 - t**2)) / I0(beta)`, for t from -1 to 1.

    Args:
        M: The number of samples.
        beta: The shape: 0 is `boxcar`, and more gives lower side lobes and a wider main lobe. No
            value overflows. `kaiser_beta` finds it from an attenuation.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.kaiser(5, 4).round(3))
        [0.088 0.633 1.    0.633 0.088]
    """


@compiled
def kaiser_bessel_derived(
    M: int,
    beta: float,
    *,
    sym: bool = True,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Kaiser-Bessel-derived window of the MDCT, for which `w[k]**2 + w[k + M // 2]**2` is 1.

    Args:
        M: The number of samples, which must be even.
        beta: The `beta` of the `kaiser` window that it is made from.
        sym: Must be True, since this window has no periodic form.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.kaiser_bessel_derived(4, 4).round(3))
        [0.274 0.962 0.962 0.274]
    """


@compiled
def lanczos(
    M: int,
    *,
    sym: bool = True,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Lanczos window, which is the main lobe of a sinc.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.lanczos(5).round(3))
        [0.    0.637 1.    0.637 0.   ]
    """


@compiled
def nuttall(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Nuttall window: four cosine terms, with side lobes 98 dB down.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.nuttall(5).round(3))
        [0.    0.227 1.    0.227 0.   ]
    """


@compiled
def parzen(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Parzen window, which is the cubic B-spline.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.parzen(5).round(3))
        [0.016 0.424 1.    0.424 0.016]
    """


@compiled
def taylor(
    M: int,
    nbar: int = 4,
    sll: float = 30,
    norm: bool = True,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Taylor window, whose first side lobes are about equally high, and the rest fall away.

    Args:
        M: The number of samples.
        nbar: One more than the number of level side lobes on each side, from 1 to 4096.
        sll: How far those lie under the main lobe, in dB, from 0 to 3000.
        norm: True makes the window's peak 1, and False makes its mean 1.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.taylor(5).round(3))
        [0.332 0.772 1.    0.772 0.332]
    """


@compiled
def triang(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The triangular window that stops short of zero at its ends.

    Args:
        M: The number of samples.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.triang(3).round(3))
        [0.5 1.  0.5]
    """


@compiled
def tukey(
    M: int,
    alpha: float = 0.5,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Tukey window, which is flat, with a cosine taper at each end.

    Args:
        M: The number of samples.
        alpha: The share of the length that the two tapers take: 0 or less gives `boxcar`, and 1 or
            more gives `hann`.
        sym: True for a symmetric window, to design filters with. False for a periodic one, for
            spectra: the first `M` values of the window of `M + 1`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(M,)`.

    Examples:
        >>> print(cs.signal.windows.tukey(7, 0.8).round(3))
        [0.    0.371 0.933 1.    0.933 0.371 0.   ]
    """


publish(globals())
