"""Windows, as `scipy.signal.windows`.

Each has `M` values, and is symmetric, for filter design. `sym=False` gives the first M values of
the window of M + 1, for spectral analysis. They are computed in double precision, and come back as
NumPy arrays unless `device` is named or `xp` is `cisoid`.
"""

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
    """A blend of `bartlett` and `hann`.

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
    """A triangle with a zero at each end.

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
    """Three cosine terms, with side lobes 58 dB down.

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
    """Four cosine terms, with side lobes 92 dB down.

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
    """Half a period of a cosine, convolved with itself.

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
    """All ones.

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
    """The Dolph-Chebyshev window, whose side lobes are all `at` dB down.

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
    """Half a period of a sine: `sin(pi * (k + 0.5) / M)`.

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
    """The Slepian sequences, which have the most energy within `NW / M` cycles a sample of DC.

    It gives one window, or `Kmax` as rows; with `return_ratios`, also each one's share of energy in
    that band. `norm=2`, the default with `Kmax`, gives unit energy. The other norms give a peak of
    1, which for an even length lies between samples and is estimated or interpolated.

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
    """`exp(-abs(k - center) / tau)`. Only a periodic window takes a `center` of its own.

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
    """Five cosine terms, whose flat main lobe reads amplitudes accurately.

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
    """A Gaussian with a standard deviation of `std` samples.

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
    """The sum of `a[k] * cos(pi * k * t)` for t from -1 to 1.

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
    """`exp(-abs(k / sig) ** (2 * p) / 2)`, k samples from the middle.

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
    """`alpha + (1 - alpha) * cos(pi * t)` for t from -1 to 1.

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
    """A raised cosine that ends at 0.08, which cancels its first side lobe.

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
    """A raised cosine that ends at zero.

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
    """`I0(beta * sqrt(1 - t**2)) / I0(beta)` for t from -1 to 1. No beta overflows.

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
    """The MDCT's window, which is symmetric and of even length.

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
    """The main lobe of a sinc.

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
    """Four cosine terms, with side lobes 98 dB down.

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
    """The cubic B-spline.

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
    """A window whose first `nbar - 1` side lobes are about `sll` dB down.

    `norm` makes its peak 1; without that, its mean is 1.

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
    """A triangle that stops short of zero.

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
    """Flat, with cosine tapers over the fraction `alpha` of its length.

    >>> print(cs.signal.windows.tukey(7, 0.8).round(3))
    [0.    0.371 0.933 1.    0.933 0.371 0.   ]
    """


publish(globals())
