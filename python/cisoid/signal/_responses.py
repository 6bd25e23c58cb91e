"""The responses of recursive filters, computed on the host."""

import math
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, TypeAlias

from cisoid import _core
from cisoid._binding import publish
from cisoid._typing import ArrayLike, Result
from cisoid.signal._design import _count_or_frequencies

_Frequencies: TypeAlias = SupportsIndex | ArrayLike | None
_Response: TypeAlias = tuple[Result, Result]


def freqz_sos(
    sos: ArrayLike, worN: _Frequencies = 512, whole: bool = False, fs: float = 2 * math.pi
) -> _Response:
    """The frequencies `w`, and the response `h` there of a cascade of second-order sections.

    `worN` is the frequencies, or an integer count of them from 0 towards `fs / 2`, or towards `fs`
    if `whole`.

    >>> sos = cs.signal.butter(4, 100, fs=1000, output="sos")
    >>> w, h = cs.signal.freqz_sos(sos, [0, 100, 200], fs=1000)
    >>> print(abs(h).round(3))
    [1.    0.707 0.04 ]
    """
    return _core.signal.freqz_sos(sos, worN=_count_or_frequencies(worN), whole=whole, fs=fs)


def sosfreqz(
    sos: ArrayLike, worN: _Frequencies = 512, whole: bool = False, fs: float = 2 * math.pi
) -> _Response:
    """SciPy's earlier name for `freqz_sos`.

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
    """As `freqz_sos`, for zeros, poles and a gain.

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
    """The frequencies, and the delay there in samples of a digital `system`, which is (b, a).

    `w` is as `freqz_sos`'s `worN`. It warns of frequencies where a zero or a pole leaves the phase
    to rounding.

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
    """The frequencies `w` in rad/s, and the response `h` there of the analog filter b / a.

    `worN` is the frequencies, or an integer count for `findfreqs`. `plot`, if given, is called with
    `w` and `h`.

    >>> w, h = cs.signal.freqs([1], [1, 1], [0.0, 1.0])
    >>> print(h)
    [1. +0.j  0.5-0.5j]
    """
    w, h = _core.signal.freqs(b, a, worN=_count_or_frequencies(200 if worN is None else worN))
    if plot is not None:
        plot(w, h)
    return w, h


def freqs_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, worN: _Frequencies = 200) -> _Response:
    """As `freqs`, for zeros, poles and a gain.

    >>> w, h = cs.signal.freqs_zpk([], [-1], 1, [0.0, 1.0])
    >>> print(h)
    [1. +0.j  0.5-0.5j]
    """
    return _core.signal.freqs_zpk(
        z, p, k, worN=_count_or_frequencies(200 if worN is None else worN)
    )


def findfreqs(num: ArrayLike, den: ArrayLike, N: int, kind: Literal["ba", "zp"] = "ba") -> Result:
    """`N` frequencies in geometric progression, over the decades where an analog response changes.

    `num` and `den` are polynomials, or with `kind` "zp" their roots.

    >>> print(cs.signal.findfreqs([1], [1, 1], 4))
    [ 0.01  0.1   1.   10.  ]
    """
    if kind not in ("ba", "zp"):
        raise ValueError(f"findfreqs: kind is {kind!r}, but must be 'ba' or 'zp'")
    return _core.signal.findfreqs(num, den, N, kind == "zp")


publish(globals())
