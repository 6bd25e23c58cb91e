"""The design of recursive filters in the five families, on the host in extended precision."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from cisoid import _core
from cisoid._binding import compiled, publish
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
    """A Butterworth filter, which has the flattest pass band.

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        Wn: The edge, or the two edges, at which the gain is -3 dB.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """A Chebyshev type I filter, whose pass band ripples in return for a narrower transition.

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        rp: The pass band's ripple in dB, a positive number.
        Wn: The edge or the two edges of the pass band, at which the gain is `-rp` dB.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """A Chebyshev type II filter, whose pass band is flat and whose stop band ripples.

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        rs: How far down the stop band is at least, in dB, a positive number.
        Wn: The edge or the two edges of the stop band, at which the gain is `-rs` dB.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """An elliptic filter, which ripples in both bands and has the narrowest transition.

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        rp: The pass band's ripple in dB, a positive number.
        rs: How far down the stop band is at least, in dB, a positive number.
        Wn: The edge or the two edges of the pass band, at which the gain is `-rp` dB.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        Wn: The edge, or the two edges, in the sense that `norm` gives.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        norm: What `Wn` stands for. With "phase" the gain far into the stop band is that of a
            Butterworth filter, with "delay" an analog low-pass filter's delay is `1 / Wn`, and with
            "mag" the gain at `Wn` is -3 dB.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """A recursive filter of a given order, in a family that is chosen by name.

    Unlike the families' own functions, it gives a band-pass filter by default.

    Args:
        N: The order, from 0 to 512. A band-pass or band-stop filter has twice this order.
        Wn: The edge, or the two edges, as the family's own function takes them.
        rp: The pass band's ripple in dB, which "cheby1" and "ellip" need.
        rs: How far down the stop band is at least, in dB, which "cheby2" and "ellip" need.
        btype: "lowpass" or "highpass" for one edge, and "bandpass" or "bandstop" for two. "low",
            "high", "band" and "stop" are short for them.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        ftype: "butter", "cheby1", "cheby2", "ellip" or "bessel". "bessel_delay" and "bessel_mag"
            choose `bessel`'s other norms.
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """The recursive filter of least order that meets a specification of its bands.

    Args:
        wp: The pass band's edge, or its two edges.
        ws: The stop band's edge or edges. Above `wp` it makes a low-pass filter, and below it a
            high-pass one. A pair outside `wp` makes a band-pass filter, and inside it a band-stop
            one.
        gpass: The most that the pass band may lose, in dB.
        gstop: The least that the stop band must lose, in dB.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        ftype: The family: "butter", "cheby1", "cheby2" or "ellip".
        output: "sos" for second-order sections, the form to filter with; "zpk" for zeros, poles and
            a gain; or "ba" for polynomials, which lose accuracy at high orders and in narrow bands.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's precision: float64 by default, or float32, which moves poles that are
            near the unit circle.

    Returns:
        `(b, a)`, `(z, p, k)` or an array of shape `(sections, 6)`, as `output` says.

    Examples:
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
    """The least order with which a Butterworth filter meets a specification, and its edges.

    Args:
        wp: The pass band's edge, or its two edges.
        ws: The stop band's edge or edges. Above `wp` it makes a low-pass filter, and below it a
            high-pass one. A pair outside `wp` makes a band-pass filter, and inside it a band-stop
            one.
        gpass: The most that the pass band may lose, in dB.
        gstop: The least that the stop band must lose, in dB.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.

    Returns:
        `(N, Wn)`: the order and the -3 dB edge or edges, to pass to `butter` with the same `fs`.

    Examples:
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
    """The least order with which a Chebyshev type I filter meets a specification, and its edges.

    Args:
        wp: The pass band's edge, or its two edges.
        ws: The stop band's edge or edges. Above `wp` it makes a low-pass filter, and below it a
            high-pass one. A pair outside `wp` makes a band-pass filter, and inside it a band-stop
            one.
        gpass: The most that the pass band may lose, in dB.
        gstop: The least that the stop band must lose, in dB.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.

    Returns:
        `(N, Wn)`: the order and the pass band's edge or edges, to pass to `cheby1` with `rp=gpass`
        and the same `fs`.

    Examples:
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
    """The least order with which a Chebyshev type II filter meets a specification, and its edges.

    Args:
        wp: The pass band's edge, or its two edges.
        ws: The stop band's edge or edges. Above `wp` it makes a low-pass filter, and below it a
            high-pass one. A pair outside `wp` makes a band-pass filter, and inside it a band-stop
            one.
        gpass: The most that the pass band may lose, in dB.
        gstop: The least that the stop band must lose, in dB.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.

    Returns:
        `(N, Wn)`: the order and the edge or edges at which the loss reaches `gstop`, to pass to
        `cheby2` with `rs=gstop` and the same `fs`.

    Examples:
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
    """The least order with which an elliptic filter meets a specification, and its edges.

    Args:
        wp: The pass band's edge, or its two edges.
        ws: The stop band's edge or edges. Above `wp` it makes a low-pass filter, and below it a
            high-pass one. A pair outside `wp` makes a band-pass filter, and inside it a band-stop
            one.
        gpass: The most that the pass band may lose, in dB.
        gstop: The least that the stop band must lose, in dB.
        analog: Whether to design an analog filter, whose frequencies are in rad/s.
        fs: The sample rate, in the unit of the edges, which lie strictly between 0 and `fs / 2`. By
            default 2. An analog filter takes none.

    Returns:
        `(N, Wn)`: the order and the pass band's edge or edges, to pass to `ellip` with `rp=gpass`,
        `rs=gstop` and the same `fs`.

    Examples:
        >>> N, Wn = cs.signal.ellipord(0.2, 0.3, 1, 60)
        >>> print(N, Wn.round(4))
        6 0.2
    """


publish(globals())
