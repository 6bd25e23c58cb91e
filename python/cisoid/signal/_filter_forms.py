"""Conversions among a filter's forms, and transformations that move it in frequency.

Polynomials have their highest power first. The work is done on the host in extended precision.
"""

from typing import Literal, TypeAlias

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result

_Pairing: TypeAlias = Literal["nearest", "keep_odd", "minimal"] | None
_Ba: TypeAlias = tuple[Result, Result]
_Zpk: TypeAlias = tuple[Result, Result, Result]


@compiled
def tf2zpk(b: ArrayLike, a: ArrayLike) -> _Zpk:
    """The zeros, poles and gain of b / a. Only leading coefficients that are exactly 0 are dropped.

    >>> print(*cs.signal.tf2zpk([2, 2], [1, -0.75, 0.125]))
    [-1.] [0.5  0.25] 2.0
    """


@compiled
def zpk2tf(z: ArrayLike, p: ArrayLike, k: ArrayLike) -> _Ba:
    """(b, a) from zeros, poles and a gain. Each row of a 2-D `z` gives a row of b.

    >>> print(*cs.signal.zpk2tf([-1], [0.5j, -0.5j], 2))
    [2. 2.] [1.   0.   0.25]
    """


@compiled
def zpk2sos(
    z: ArrayLike, p: ArrayLike, k: ArrayLike, pairing: _Pairing = None, *, analog: bool = False
) -> Result:
    """Second-order sections that pair each pole with its nearest zero, the sharpest poles last.

    "nearest", the default, adds roots at 0 until every section is full; "keep_odd" leaves an odd
    order one section of first order. "minimal" adds none, and is the only `pairing` if `analog`.

    >>> print(cs.signal.zpk2sos([-1, -1], [0.5, 0.25], 2))
    [[ 2.     4.     2.     1.    -0.75   0.125]]
    """


@compiled
def tf2sos(b: ArrayLike, a: ArrayLike, pairing: _Pairing = None, *, analog: bool = False) -> Result:
    """Second-order sections for b / a, paired as by `zpk2sos`.

    >>> print(cs.signal.tf2sos([2, 2], [2, -1]))
    [[ 1.   1.   0.   1.  -0.5  0. ]]
    """


@compiled
def sos2tf(sos: ArrayLike) -> _Ba:
    """(b, a) of a cascade of second-order sections.

    >>> print(*cs.signal.sos2tf([[1, 1, 0, 1, 0, 0], [1, 2, 1, 1, 0, 0.5]]))
    [1. 3. 3. 1. 0.] [1.  0.  0.5 0.  0. ]
    """


@compiled
def sos2zpk(sos: ArrayLike) -> _Zpk:
    """The zeros, poles and gain of a cascade: two of each for a section, and 0 for those it lacks.

    >>> print(*cs.signal.sos2zpk([[2, 4, 2, 1, -0.5, 0]]))
    [-1.+0.j -1.+0.j] [0.5+0.j 0. +0.j] 2.0
    """


@compiled
def normalize(b: ArrayLike, a: ArrayLike) -> _Ba:
    """(b, a) without leading zeros, and scaled so that `a[0]` is 1. `b` may have several rows.

    >>> print(*cs.signal.normalize([0, 1, 3], [2, 4]))
    [0.5 1.5] [1. 2.]
    """


@compiled
def lp2lp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> _Ba:
    """An analog low-pass prototype, made a low-pass filter with its edge at `wo`.

    >>> print(*cs.signal.lp2lp([1], [1, 1], 4))
    [4.] [1. 4.]
    """


@compiled
def lp2lp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0) -> _Zpk:
    """As `lp2lp`, for zeros, poles and a gain.

    >>> z, p, k = cs.signal.lp2lp_zpk([], [-1], 1, 4)
    >>> print(abs(z), p.real, k)
    [] [-4.] 4.0
    """


@compiled
def lp2hp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> _Ba:
    """An analog low-pass prototype, made a high-pass filter with its edge at `wo`.

    >>> print(*cs.signal.lp2hp([1], [1, 1], 4))
    [1. 0.] [1. 4.]
    """


@compiled
def lp2hp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0) -> _Zpk:
    """As `lp2hp`, for zeros, poles and a gain.

    >>> z, p, k = cs.signal.lp2hp_zpk([], [-1], 1, 4)
    >>> print(abs(z), p.real, k)
    [0.] [-4.] 1.0
    """


@compiled
def lp2bp(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Ba:
    """An analog low-pass prototype, made a band-pass filter.

    Its edges are `bw` apart, and their geometric mean is `wo`.

    >>> print(*cs.signal.lp2bp([1], [1, 1], 4, 10))
    [10.  0.] [ 1. 10. 16.]
    """


@compiled
def lp2bp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Zpk:
    """As `lp2bp`, for zeros, poles and a gain.

    >>> z, p, k = cs.signal.lp2bp_zpk([], [-1], 1, 4, 10)
    >>> print(abs(z), p.real, k)
    [0.] [-2. -8.] 10.0
    """


@compiled
def lp2bs(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Ba:
    """An analog low-pass prototype, made a band-stop filter.

    Its edges are `bw` apart, and their geometric mean is `wo`.

    >>> print(*cs.signal.lp2bs([1], [1, 1], 4, 10))
    [ 1.  0. 16.] [ 1. 10. 16.]
    """


@compiled
def lp2bs_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Zpk:
    """As `lp2bs`, for zeros, poles and a gain.

    >>> z, p, k = cs.signal.lp2bs_zpk([], [-1], 1, 4, 10)
    >>> print(abs(z), p.real, k)
    [4. 4.] [-2. -8.] 1.0
    """


@compiled
def bilinear(b: ArrayLike, a: ArrayLike, fs: float = 1.0) -> _Ba:
    """An analog filter made digital by s = 2 fs (z - 1) / (z + 1), with no prewarping.

    >>> print(*cs.signal.bilinear([1], [1, 1], fs=1.5))
    [0.25 0.25] [ 1.  -0.5]
    """


@compiled
def bilinear_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, fs: float) -> _Zpk:
    """As `bilinear`, for zeros, poles and a gain.

    >>> print(*cs.signal.bilinear_zpk([], [-1], 1, fs=1.5))
    [-1.] [0.5] 0.25
    """


publish(globals())
