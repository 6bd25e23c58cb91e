"""Filters for one frequency or its multiples: notches, peaks, combs and gammatones."""

from __future__ import annotations

from types import ModuleType
from typing import Literal

from cisoid import _core
from cisoid._binding import compiled, device_for, publish
from cisoid._typing import DeviceLike, DTypeLike, Result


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
    """A second-order filter that removes one frequency, and passes the rest.

    Args:
        w0: The frequency to remove, between 0 and `fs / 2`.
        Q: The sharpness: the -3 dB points are `w0 / Q` apart, which must be under `fs / 2`.
        fs: The sample rate, in the unit of `w0`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        `(b, a)`: the numerator and the denominator, of three coefficients each.

    Examples:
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
    """A second-order filter that passes one frequency with a gain of 1, and weakens the rest.

    Args:
        w0: The frequency to pass, between 0 and `fs / 2`.
        Q: The sharpness: the -3 dB points are `w0 / Q` apart, which must be under `fs / 2`.
        fs: The sample rate, in the unit of `w0`.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        `(b, a)`: the numerator and the denominator, of three coefficients each.

    Examples:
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
    """A comb filter: a row of evenly spaced notches or peaks, as for hum and its harmonics.

    Args:
        w0: The spacing of the notches or peaks. `fs` must be a whole multiple of it.
        Q: The sharpness, over 1: each is `w0 / Q` wide between its -3 dB points.
        ftype: "notch" for narrow stop bands, or "peak" for narrow pass bands.
        fs: The sample rate, in the unit of `w0`.
        pass_zero: False removes the multiples of `w0`, 0 among them, and passes the frequencies
            midway. True does the opposite.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        `(b, a)`: the numerator and the denominator, of `fs / w0 + 1` coefficients each.

    Examples:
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
    """A gammatone filter, which models the ear's response around one frequency.

    Args:
        freq: The centre frequency in hertz, between 0 and `fs / 2`. The gain there is about 1.
        ftype: "fir" for the sampled gammatone, or "iir" for Slaney's filter with eight poles.
        order: For "fir", the gammatone's order, from 1 to 24. By default 4.
        numtaps: For "fir", the number of taps. By default those of 15 ms, and at least 15.
        fs: The sample rate in hertz. By default 2.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        `(b, a)`: the numerator and the denominator, which is `[1]` for "fir".

    Examples:
        >>> b, a = cs.signal.gammatone(1000, "iir", fs=16000)
        >>> len(b), len(a)
        (5, 9)
    """
    device = device_for("gammatone", xp, device)
    return _core.signal.gammatone(
        freq, str(ftype).lower(), order=order, numtaps=numtaps, fs=fs, dtype=dtype, device=device
    )


publish(globals())
