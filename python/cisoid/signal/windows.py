"""Windows, as `scipy.signal.windows`.

Each has `M` values, and is symmetric, for filter design. `sym=False` gives the first M values of
the window of M + 1, for spectral analysis. They are computed in double precision, and come back as
NumPy arrays unless `device` is named or `xp` is `cisoid`.
"""

from types import ModuleType
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from cisoid import _core
from cisoid._namespace import device_for
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result

__all__ = [
    "barthann",
    "bartlett",
    "blackman",
    "blackmanharris",
    "bohman",
    "boxcar",
    "chebwin",
    "cosine",
    "dpss",
    "exponential",
    "flattop",
    "gaussian",
    "general_cosine",
    "general_gaussian",
    "general_hamming",
    "get_window",
    "hamming",
    "hann",
    "kaiser",
    "kaiser_bessel_derived",
    "lanczos",
    "nuttall",
    "parzen",
    "taylor",
    "triang",
    "tukey",
]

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
    """A window by its name, a tuple of its name and parameters, or Kaiser's beta alone.

    It is periodic if `fftbins`, and otherwise symmetric. A name that ends in "_periodic" or
    "_symmetric" overrides that.

    >>> print(cs.signal.get_window("hann", 4))
    [0.  0.5 1.  0.5]
    >>> print(cs.signal.get_window(("kaiser", 4), 3, fftbins=False).round(3))
    [0.088 1.    0.088]
    """
    if not isinstance(fftbins, bool | np.bool):
        raise ValueError(f"get_window: fftbins is {fftbins!r}, but must be True or False")
    return _core.windows.get_window(
        window, Nx, fftbins, dtype, device_for("get_window", xp, device)
    )


def barthann(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A blend of `bartlett` and `hann`.

    >>> print(cs.signal.windows.barthann(5).round(3))
    [0.  0.5 1.  0.5 0. ]
    """
    return _core.windows.barthann(M, sym, dtype, device_for("barthann", xp, device))


def bartlett(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A triangle with a zero at each end.

    >>> print(cs.signal.windows.bartlett(5).round(3))
    [0.  0.5 1.  0.5 0. ]
    """
    return _core.windows.bartlett(M, sym, dtype, device_for("bartlett", xp, device))


def blackman(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Three cosine terms, with side lobes 58 dB down.

    >>> print(cs.signal.windows.blackman(5)[1:-1].round(3))
    [0.34 1.   0.34]
    """
    return _core.windows.blackman(M, sym, dtype, device_for("blackman", xp, device))


def blackmanharris(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Four cosine terms, with side lobes 92 dB down.

    >>> print(cs.signal.windows.blackmanharris(5).round(3))
    [0.    0.217 1.    0.217 0.   ]
    """
    return _core.windows.blackmanharris(M, sym, dtype, device_for("blackmanharris", xp, device))


def bohman(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Half a period of a cosine, convolved with itself.

    >>> print(cs.signal.windows.bohman(5).round(3))
    [0.    0.318 1.    0.318 0.   ]
    """
    return _core.windows.bohman(M, sym, dtype, device_for("bohman", xp, device))


def boxcar(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """All ones.

    >>> print(cs.signal.windows.boxcar(3).round(3))
    [1. 1. 1.]
    """
    return _core.windows.boxcar(M, sym, dtype, device_for("boxcar", xp, device))


def chebwin(
    M: int,
    at: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The Dolph-Chebyshev window, whose side lobes are all `at` dB down.

    >>> print(cs.signal.windows.chebwin(5, 60).round(3))
    [0.188 0.686 1.    0.686 0.188]
    """
    return _core.windows.chebwin(M, at, sym, dtype, device_for("chebwin", xp, device))


def cosine(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Half a period of a sine: `sin(pi * (k + 0.5) / M)`.

    >>> print(cs.signal.windows.cosine(3).round(3))
    [0.5 1.  0.5]
    """
    return _core.windows.cosine(M, sym, dtype, device_for("cosine", xp, device))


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
    """The Slepian sequences, which have the most energy within `NW / M` cycles a sample of DC.

    It gives one window, or `Kmax` as rows; with `return_ratios`, also each one's share of energy in
    that band. `norm=2`, the default with `Kmax`, gives unit energy. The other norms give a peak of
    1, which for an even length lies between samples and is estimated or interpolated.

    >>> tapers, ratios = cs.signal.windows.dpss(64, 2, 3, return_ratios=True)
    >>> print(tapers.shape, ratios.round(4))
    (3, 64) [0.9999 0.9976 0.9596]
    """
    device = device_for("dpss", xp, device)
    windows, ratios = _core.windows.dpss(M, NW, Kmax, sym, norm, dtype, device)
    return (windows, ratios) if return_ratios else windows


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
    """`exp(-abs(k - center) / tau)`. Only a periodic window takes a `center` of its own.

    >>> print(cs.signal.windows.exponential(3).round(3))
    [0.368 1.    0.368]
    """
    return _core.windows.exponential(
        M, center, tau, sym, dtype, device_for("exponential", xp, device)
    )


def flattop(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Five cosine terms, whose flat main lobe reads amplitudes accurately.

    >>> print(cs.signal.windows.flattop(5)[1:-1].round(3))
    [-0.055  1.    -0.055]
    """
    return _core.windows.flattop(M, sym, dtype, device_for("flattop", xp, device))


def gaussian(
    M: int,
    std: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A Gaussian with a standard deviation of `std` samples.

    >>> print(cs.signal.windows.gaussian(5, 1).round(3))
    [0.135 0.607 1.    0.607 0.135]
    """
    return _core.windows.gaussian(M, std, sym, dtype, device_for("gaussian", xp, device))


def general_cosine(
    M: int,
    a: ArrayLike,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The sum of `a[k] * cos(pi * k * t)` for t from -1 to 1.

    >>> print(cs.signal.windows.general_cosine(5, [0.5, 0.3, 0.2]).round(3))
    [0.4 0.3 1.  0.3 0.4]
    """
    return _core.windows.general_cosine(M, a, sym, dtype, device_for("general_cosine", xp, device))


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
    """`exp(-abs(k / sig) ** (2 * p) / 2)`, k samples from the middle.

    >>> print(cs.signal.windows.general_gaussian(5, 2, 1.5).round(3))
    [0.206 0.906 1.    0.906 0.206]
    """
    return _core.windows.general_gaussian(
        M, p, sig, sym, dtype, device_for("general_gaussian", xp, device)
    )


def general_hamming(
    M: int,
    alpha: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """`alpha + (1 - alpha) * cos(pi * t)` for t from -1 to 1.

    >>> print(cs.signal.windows.general_hamming(5, 0.7).round(3))
    [0.4 0.7 1.  0.7 0.4]
    """
    return _core.windows.general_hamming(
        M, alpha, sym, dtype, device_for("general_hamming", xp, device)
    )


def hamming(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A raised cosine that ends at 0.08, which cancels its first side lobe.

    >>> print(cs.signal.windows.hamming(5).round(3))
    [0.08 0.54 1.   0.54 0.08]
    """
    return _core.windows.hamming(M, sym, dtype, device_for("hamming", xp, device))


def hann(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A raised cosine that ends at zero.

    >>> print(cs.signal.windows.hann(5).round(3))
    [0.  0.5 1.  0.5 0. ]
    """
    return _core.windows.hann(M, sym, dtype, device_for("hann", xp, device))


def kaiser(
    M: int,
    beta: float,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """`I0(beta * sqrt(1 - t**2)) / I0(beta)` for t from -1 to 1. No beta overflows.

    >>> print(cs.signal.windows.kaiser(5, 4).round(3))
    [0.088 0.633 1.    0.633 0.088]
    """
    return _core.windows.kaiser(M, beta, sym, dtype, device_for("kaiser", xp, device))


def kaiser_bessel_derived(
    M: int,
    beta: float,
    *,
    sym: bool = True,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The MDCT's window, which is symmetric and of even length.

    >>> print(cs.signal.windows.kaiser_bessel_derived(4, 4).round(3))
    [0.274 0.962 0.962 0.274]
    """
    return _core.windows.kaiser_bessel_derived(
        M, beta, sym, dtype, device_for("kaiser_bessel_derived", xp, device)
    )


def lanczos(
    M: int,
    *,
    sym: bool = True,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The main lobe of a sinc.

    >>> print(cs.signal.windows.lanczos(5).round(3))
    [0.    0.637 1.    0.637 0.   ]
    """
    return _core.windows.lanczos(M, sym, dtype, device_for("lanczos", xp, device))


def nuttall(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Four cosine terms, with side lobes 98 dB down.

    >>> print(cs.signal.windows.nuttall(5).round(3))
    [0.    0.227 1.    0.227 0.   ]
    """
    return _core.windows.nuttall(M, sym, dtype, device_for("nuttall", xp, device))


def parzen(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The cubic B-spline.

    >>> print(cs.signal.windows.parzen(5).round(3))
    [0.016 0.424 1.    0.424 0.016]
    """
    return _core.windows.parzen(M, sym, dtype, device_for("parzen", xp, device))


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
    """A window whose first `nbar - 1` side lobes are about `sll` dB down.

    `norm` makes its peak 1; without that, its mean is 1.

    >>> print(cs.signal.windows.taylor(5).round(3))
    [0.332 0.772 1.    0.772 0.332]
    """
    return _core.windows.taylor(M, nbar, sll, norm, sym, dtype, device_for("taylor", xp, device))


def triang(
    M: int,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A triangle that stops short of zero.

    >>> print(cs.signal.windows.triang(3).round(3))
    [0.5 1.  0.5]
    """
    return _core.windows.triang(M, sym, dtype, device_for("triang", xp, device))


def tukey(
    M: int,
    alpha: float = 0.5,
    sym: bool = True,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """Flat, with cosine tapers over the fraction `alpha` of its length.

    >>> print(cs.signal.windows.tukey(7, 0.8).round(3))
    [0.    0.371 0.933 1.    0.933 0.371 0.   ]
    """
    return _core.windows.tukey(M, alpha, sym, dtype, device_for("tukey", xp, device))
