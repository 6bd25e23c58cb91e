"""The frequency responses of filters. All but `freqz` are computed on the host."""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, TypeAlias

from cisoid import _core
from cisoid._binding import publish
from cisoid._typing import ArrayLike, Result

_Frequencies: TypeAlias = SupportsIndex | ArrayLike | None
_Response: TypeAlias = tuple[Result, Result]


def _count_or_frequencies(worN: Any) -> ArrayLike:
    if worN is None:
        return 512
    if getattr(worN, "ndim", 0) == 0:
        with contextlib.suppress(TypeError):
            return operator.index(worN)
    return worN.real if isinstance(worN, complex) and worN.imag == 0 else worN


def freqz(
    b: ArrayLike,
    a: ArrayLike = 1,
    worN: _Frequencies = 512,
    whole: bool = False,
    plot: Callable[[Any, Any], object] | None = None,
    fs: float = 2 * math.pi,
    include_nyquist: bool = False,
) -> _Response:
    """The frequency response of a digital filter that is given as taps, or as two polynomials.

    Args:
        b: The taps, or the numerator: `b[k]` multiplies `z**-k`. Any axes after the first broadcast
            with the frequencies, so the shape `(taps, filters, 1)` gives a row for each filter.
        a: The denominator, laid out likewise.
        worN: The frequencies, or an integer count of them, evenly spaced from 0 up to `fs / 2`,
            which is left out. None is 512.
        whole: Whether a count of frequencies runs up to `fs` instead.
        plot: A function to call with `w` and `h` before they are returned.
        fs: The sample rate, in the unit of the frequencies. By default they are in radians a
            sample.
        include_nyquist: Whether a count of frequencies ends on `fs / 2`. It is ignored if `whole`.

    Returns:
        `(w, h)`: the float64 frequencies, and the complex gain at each. `h` is complex64 if the
        coefficients are in single precision.

    Examples:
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


def freqz_sos(
    sos: ArrayLike, worN: _Frequencies = 512, whole: bool = False, fs: float = 2 * math.pi
) -> _Response:
    """The frequency response of a cascade of digital second-order sections.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.
        worN: The frequencies, or an integer count of them, evenly spaced from 0 up to `fs / 2`,
            which is left out. None is 512.
        whole: Whether a count of frequencies runs up to `fs` instead.
        fs: The sample rate, in the unit of the frequencies. By default they are in radians a
            sample.

    Returns:
        `(w, h)`: the float64 frequencies, and the complex gain at each.

    Examples:
        >>> sos = cs.signal.butter(4, 100, fs=1000, output="sos")
        >>> w, h = cs.signal.freqz_sos(sos, [0, 100, 200], fs=1000)
        >>> print(abs(h).round(3))
        [1.    0.707 0.04 ]
    """
    return _core.signal.freqz_sos(sos, worN=_count_or_frequencies(worN), whole=whole, fs=fs)


def sosfreqz(
    sos: ArrayLike, worN: _Frequencies = 512, whole: bool = False, fs: float = 2 * math.pi
) -> _Response:
    """The same as `freqz_sos`, under SciPy's earlier name for it.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.
        worN: The frequencies, or an integer count of them, evenly spaced from 0 up to `fs / 2`,
            which is left out. None is 512.
        whole: Whether a count of frequencies runs up to `fs` instead.
        fs: The sample rate, in the unit of the frequencies. By default they are in radians a
            sample.

    Returns:
        `(w, h)`: the float64 frequencies, and the complex gain at each.

    Examples:
        >>> print(abs(cs.signal.sosfreqz([[1, 1, 0, 1, 0, 0]], 2)[1]).round(3))
        [2.    1.414]
    """
    return freqz_sos(sos, worN, whole, fs)


def freqz_zpk(
    z: ArrayLike,
    p: ArrayLike,
    k: ArrayLike,
    worN: _Frequencies = 512,
    whole: bool = False,
    fs: float = 2 * math.pi,
) -> _Response:
    """The frequency response of a digital filter that is given as zeros, poles and a gain.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        worN: The frequencies, or an integer count of them, evenly spaced from 0 up to `fs / 2`,
            which is left out. None is 512.
        whole: Whether a count of frequencies runs up to `fs` instead.
        fs: The sample rate, in the unit of the frequencies. By default they are in radians a
            sample.

    Returns:
        `(w, h)`: the float64 frequencies, and the complex gain at each.

    Examples:
        >>> w, h = cs.signal.freqz_zpk([-1], [0], 0.5, worN=2, fs=8)
        >>> print(w, abs(h).round(3))
        [0. 2.] [1.    0.707]
    """
    return _core.signal.freqz_zpk(z, p, k, worN=_count_or_frequencies(worN), whole=whole, fs=fs)


def group_delay(
    system: tuple[ArrayLike, ArrayLike],
    w: _Frequencies = 512,
    whole: bool = False,
    fs: float = 2 * math.pi,
) -> _Response:
    """The group delay of a digital filter: how late it makes the envelope at each frequency.

    It warns of frequencies where a zero or a pole leaves the phase to rounding, and gives 0 where
    there is no value at all.

    Args:
        system: `(b, a)`: the numerator and the denominator, as `lfilter` takes them.
        w: The frequencies, or an integer count of them, evenly spaced from 0 up to `fs / 2`, which
            is left out. None is 512.
        whole: Whether a count of frequencies runs up to `fs` instead.
        fs: The sample rate, in the unit of the frequencies. By default they are in radians a
            sample.

    Returns:
        `(w, gd)`: the frequencies, and the delay at each in samples, both float64.

    Examples:
        >>> w, gd = cs.signal.group_delay(([1, 2, 1], 1), 3)
        >>> print(gd.round(6))
        [1. 1. 1.]
    """
    b, a = system
    return _core.signal.group_delay(b, a, worN=_count_or_frequencies(w), whole=whole, fs=fs)


def freqs(
    b: ArrayLike,
    a: ArrayLike,
    worN: _Frequencies = 200,
    plot: Callable[[Any, Any], object] | None = None,
) -> _Response:
    """The frequency response of an analog filter that is given as two polynomials in s.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        worN: The frequencies in rad/s, or an integer count of them for `findfreqs` to choose. None
            is 200.
        plot: A function to call with `w` and `h` before they are returned.

    Returns:
        `(w, h)`: the float64 frequencies in rad/s, and the complex gain at each.

    Examples:
        >>> w, h = cs.signal.freqs([1], [1, 1], [0.0, 1.0])
        >>> print(h)
        [1. +0.j  0.5-0.5j]
    """
    w, h = _core.signal.freqs(b, a, worN=_count_or_frequencies(200 if worN is None else worN))
    if plot is not None:
        plot(w, h)
    return w, h


def freqs_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, worN: _Frequencies = 200) -> _Response:
    """The frequency response of an analog filter that is given as zeros, poles and a gain.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        worN: The frequencies in rad/s, or an integer count of them for `findfreqs` to choose. None
            is 200.

    Returns:
        `(w, h)`: the float64 frequencies in rad/s, and the complex gain at each.

    Examples:
        >>> w, h = cs.signal.freqs_zpk([], [-1], 1, [0.0, 1.0])
        >>> print(h)
        [1. +0.j  0.5-0.5j]
    """
    return _core.signal.freqs_zpk(
        z, p, k, worN=_count_or_frequencies(200 if worN is None else worN)
    )


def findfreqs(num: ArrayLike, den: ArrayLike, N: int, kind: Literal["ba", "zp"] = "ba") -> Result:
    """Frequencies for a plot of an analog filter, over the decades in which its response changes.

    Args:
        num: The numerator's coefficients, highest power first, or its roots.
        den: The denominator's, likewise.
        N: How many frequencies to give.
        kind: "ba" if `num` and `den` are coefficients, and "zp" if they are roots.

    Returns:
        `N` frequencies in rad/s, in geometric progression.

    Examples:
        >>> print(cs.signal.findfreqs([1], [1, 1], 4))
        [ 0.01  0.1   1.   10.  ]
    """
    if kind not in ("ba", "zp"):
        raise ValueError(f"findfreqs: kind is {kind!r}, but must be 'ba' or 'zp'")
    return _core.signal.findfreqs(num, den, N, kind == "zp")


publish(globals())
