"""The design of recursive filters.

Filters are designed on the host in extended precision, at orders up to 512. They come back as NumPy
arrays, unless an argument is an Array or `device` is named.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any, Literal, TypeAlias

from cisoid import _core
from cisoid._binding import compiled, device_for, publish
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result

_Output: TypeAlias = Literal["ba", "zpk", "sos"]
_Norm: TypeAlias = Literal["phase", "delay", "mag"]

_FAMILIES = {
    "butterworth": "butter",
    "chebyshev1": "cheby1",
    "chebyshevi": "cheby1",
    "chebyshev2": "cheby2",
    "chebyshevii": "cheby2",
    "cauer": "ellip",
    "elliptic": "ellip",
}


def _design(target: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    """Calls a compiled design with SciPy's spellings made canonical."""
    arguments = {**arguments, "output": str(arguments["output"]).lower()}
    if "ftype" in arguments:
        family = str(arguments["ftype"]).lower()
        if family.startswith("bessel_") and "norm" in arguments:
            family, arguments["norm"] = family.split("_", 1)
        arguments["ftype"] = _FAMILIES.get(family, family)
    parts = target(**arguments)
    return parts[0] if len(parts) == 1 else parts


def butter(
    N: int,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """A Butterworth filter of order `N`: the flattest pass band, with a gain of -3 dB at `Wn`.

    `btype` is "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two, which
    doubles the order. Edges lie under `fs / 2`, which is 1 by default, or are in rad/s if `analog`.
    `output` is "ba" for (b, a), "zpk" for (z, p, k), or "sos" for second-order sections, the one
    to filter with: (b, a) loses its accuracy at high orders and in narrow bands.

    >>> print(cs.signal.butter(2, 2000, fs=8000, output="sos").round(4))
    [[0.2929 0.5858 0.2929 1.     0.     0.1716]]
    """
    return _design(_core.signal.butter, locals())


def cheby1(
    N: int,
    rp: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """A Chebyshev filter whose pass band ripples by `rp` dB, and ends at `Wn`.

    The other arguments are `butter`'s.

    >>> b, a = cs.signal.cheby1(2, 1, 0.3)
    >>> print(b.round(3), a.round(3))
    [0.138 0.276 0.138] [ 1.    -0.774  0.394]
    """
    return _design(_core.signal.cheby1, locals())


def cheby2(
    N: int,
    rs: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """A Chebyshev filter whose stop band starts at `Wn`, and is at least `rs` dB down.

    The other arguments are `butter`'s.

    >>> b, a = cs.signal.cheby2(2, 20, 0.3, "high")
    >>> print(b.round(3), a.round(3))
    [ 0.295 -0.455  0.295] [1.    0.156 0.201]
    """
    return _design(_core.signal.cheby2, locals())


def ellip(
    N: int,
    rp: float,
    rs: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """An elliptic filter, which has the narrowest transition for its order.

    The pass band ripples by `rp` dB and ends at `Wn`; the stop band is at least `rs` dB down. The
    other arguments are `butter`'s.

    >>> cs.signal.ellip(4, 0.5, 60, [300, 3400], "bandpass", fs=16000, output="sos").shape
    (4, 6)
    """
    return _design(_core.signal.ellip, locals())


def bessel(
    N: int,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: _Output = "ba",
    norm: _Norm = "phase",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """A Bessel filter, whose group delay is the flattest; if digital, only well below `fs / 4`.

    With `norm` "phase" its gain far above `Wn` is a Butterworth filter's, with "delay" its delay is
    `1 / Wn`, and with "mag" its gain at `Wn` is -3 dB. The other arguments are `butter`'s.

    >>> b, a = cs.signal.bessel(3, 1, analog=True, norm="delay")
    >>> print(b, a)
    [15.] [ 1.  6. 15. 15.]
    """
    return _design(_core.signal.bessel, locals())


def iirfilter(
    N: int,
    Wn: ArrayLike,
    rp: float | None = None,
    rs: float | None = None,
    btype: str = "band",
    analog: bool = False,
    ftype: str = "butter",
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """The filter of the family `ftype`: "butter", "cheby1", "cheby2", "ellip" or "bessel".

    The other arguments are those of the function of that name, but `btype` is band-pass by default.
    "bessel_delay" and "bessel_mag" choose a `norm`.

    >>> z, p, k = cs.signal.iirfilter(1, [0.4, 0.6], output="zpk")
    >>> print(z.real, abs(p).round(3), k.round(3))
    [ 1. -1.] [0.714 0.714] 0.245
    """
    return _design(_core.signal.iirfilter, {**locals(), "norm": "phase"})


def iirdesign(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    ftype: str = "ellip",
    output: _Output = "ba",
    fs: float | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Any:
    """The filter of least order in the family `ftype` that meets a specification.

    It loses at most `gpass` dB up to the pass band's edges `wp`, and at least `gstop` dB from the
    stop band's edges `ws` on. The order of the edges tells the type of band. The other arguments
    are `iirfilter`'s.

    >>> cs.signal.iirdesign(0.2, 0.3, 1, 60, output="sos").shape
    (3, 6)
    """
    return _design(_core.signal.iirdesign, locals())


@compiled
def buttord(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    fs: float | None = None,
) -> tuple[int, Result]:
    """The least `N`, and the `Wn`, with which `butter` meets a specification like `iirdesign`'s.

    >>> N, Wn = cs.signal.buttord(0.2, 0.3, 1, 60)
    >>> print(N, Wn.round(4))
    17 0.2076
    """


@compiled
def cheb1ord(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    fs: float | None = None,
) -> tuple[int, Result]:
    """The least `N`, and the `Wn`, with which `cheby1` meets a specification like `iirdesign`'s.

    >>> N, Wn = cs.signal.cheb1ord(0.2, 0.3, 1, 60)
    >>> print(N, Wn.round(4))
    9 0.2
    """


@compiled
def cheb2ord(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    fs: float | None = None,
) -> tuple[int, Result]:
    """The least `N`, and the `Wn`, with which `cheby2` meets a specification like `iirdesign`'s.

    >>> N, Wn = cs.signal.cheb2ord(0.2, 0.3, 1, 60)
    >>> print(N, Wn.round(4))
    9 0.2809
    """


@compiled
def ellipord(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    fs: float | None = None,
) -> tuple[int, Result]:
    """The least `N`, and the `Wn`, with which `ellip` meets a specification like `iirdesign`'s.

    >>> N, Wn = cs.signal.ellipord(0.2, 0.3, 1, 60)
    >>> print(N, Wn.round(4))
    6 0.2
    """


@compiled
def buttap(
    N: int, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The zeros, poles and gain of the analog Butterworth low-pass filter with `Wn` = 1.

    >>> z, p, k = cs.signal.buttap(2)
    >>> print(p.round(3), round(k, 3))
    [-0.707+0.707j -0.707-0.707j] 1.0
    """


@compiled
def cheb1ap(
    N: int, rp: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The zeros, poles and gain of the analog Chebyshev I low-pass filter with `Wn` = 1.

    >>> z, p, k = cs.signal.cheb1ap(2, 1)
    >>> print(p.round(3), round(k, 3))
    [-0.549+0.895j -0.549-0.895j] 0.983
    """


@compiled
def cheb2ap(
    N: int, rs: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The zeros, poles and gain of the analog Chebyshev II low-pass filter with `Wn` = 1.

    >>> z, p, k = cs.signal.cheb2ap(2, 20)
    >>> print(p.round(3), round(k, 3))
    [-0.3-0.332j -0.3+0.332j] 0.1
    """


@compiled
def ellipap(
    N: int, rp: float, rs: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The zeros, poles and gain of the analog elliptic low-pass filter with `Wn` = 1.

    >>> z, p, k = cs.signal.ellipap(2, 1, 20)
    >>> print(p.round(3), round(k, 3))
    [-0.515-0.942j -0.515+0.942j] 0.1
    """


@compiled
def besselap(
    N: int, norm: _Norm = "phase", *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The zeros, poles and gain of the analog Bessel low-pass filter with `Wn` = 1.

    >>> z, p, k = cs.signal.besselap(2)
    >>> print(p.round(3), round(k, 3))
    [-0.866+0.5j -0.866-0.5j] 1.0
    """


@compiled
def iirnotch(
    w0: float,
    Q: float,
    fs: float = 2.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> tuple[Result, Result]:
    """(b, a) of the second-order filter that removes `w0`, with -3 dB points `w0 / Q` apart.

    >>> b, a = cs.signal.iirnotch(50, 30, fs=1000)
    >>> print(b.round(3), a.round(3))
    [ 0.995 -1.892  0.995] [ 1.    -1.892  0.99 ]
    """


@compiled
def iirpeak(
    w0: float,
    Q: float,
    fs: float = 2.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> tuple[Result, Result]:
    """(b, a) of the second-order filter that passes only `w0`, with -3 dB points `w0 / Q` apart.

    >>> b, a = cs.signal.iirpeak(100, 5, fs=1000)
    >>> print(b.round(3), a.round(3))
    [ 0.059  0.    -0.059] [ 1.    -1.522  0.882]
    """


def iircomb(
    w0: float,
    Q: float,
    ftype: Literal["notch", "peak"] = "notch",
    fs: float = 2.0,
    *,
    pass_zero: bool = False,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> tuple[Result, Result]:
    """(b, a) of a comb of notches or peaks that are `w0` apart and `w0 / Q` wide.

    `fs` is a multiple of `w0`. The multiples of `w0` are removed and the frequencies midway pass,
    or with `pass_zero` the other way round.

    >>> b, a = cs.signal.iircomb(50, 30, fs=150)
    >>> print(b.round(3), a.round(3))
    [ 0.95  0.    0.   -0.95] [ 1.   0.   0.  -0.9]
    """
    device = device_for("iircomb", xp, device)
    return _core.signal.iircomb(
        w0, Q, ftype=str(ftype).lower(), fs=fs, pass_zero=pass_zero, dtype=dtype, device=device
    )


def gammatone(
    freq: float,
    ftype: Literal["fir", "iir"],
    order: int | None = None,
    numtaps: int | None = None,
    fs: float | None = None,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> tuple[Result, Result]:
    """(b, a) of a model of the ear's filter at `freq`, which is in hertz as `fs` is.

    "fir" samples the gammatone of an `order` from 1 to 24, by default 4, at `numtaps` points, by
    default for 15 ms. "iir" is Slaney's filter with eight poles.

    >>> b, a = cs.signal.gammatone(1000, "iir", fs=16000)
    >>> len(b), len(a)
    (5, 9)
    """
    device = device_for("gammatone", xp, device)
    return _core.signal.gammatone(
        freq, str(ftype).lower(), order=order, numtaps=numtaps, fs=fs, dtype=dtype, device=device
    )


publish(globals())
