"""Conversions among a filter's forms, on the host in extended precision."""

from __future__ import annotations

from typing import Literal, TypeAlias

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result

_Pairing: TypeAlias = Literal["nearest", "keep_odd", "minimal"] | None
_Ba: TypeAlias = tuple[Result, Result]
_Zpk: TypeAlias = tuple[Result, Result, Result]


@compiled
def tf2zpk(b: ArrayLike, a: ArrayLike) -> _Zpk:
    """The zeros, poles and gain of a filter that is given as two polynomials.

    Leading coefficients are dropped only if they are exactly 0. The degree is 2048 at most.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.

    Returns:
        `(z, p, k)`: the roots of `b`, the roots of `a`, and the ratio of their leading
        coefficients. An array of roots is real if its polynomial and all its roots are.

    Examples:
        >>> print(*cs.signal.tf2zpk([2, 2], [1, -0.75, 0.125]))
        [-1.] [0.5  0.25] 2.0
    """


@compiled
def zpk2tf(z: ArrayLike, p: ArrayLike, k: ArrayLike) -> _Ba:
    """The two polynomials of a filter that is given as zeros, poles and a gain.

    Args:
        z: The zeros. Each row of a 2-D array gives a row of `b`.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.

    Returns:
        `(b, a)`: the numerator and the denominator, highest power first. They are real if `k` is
        and the complex roots come in conjugate pairs.

    Examples:
        >>> print(*cs.signal.zpk2tf([-1], [0.5j, -0.5j], 2))
        [2. 2.] [1.   0.   0.25]
    """


@compiled
def zpk2sos(
    z: ArrayLike, p: ArrayLike, k: ArrayLike, pairing: _Pairing = None, *, analog: bool = False
) -> Result:
    """The second-order sections of a real filter that is given as zeros, poles and a gain.

    Each pole is paired with its nearest zero. The sharpest poles come last, and the first section
    holds the gain.

    Args:
        z: The zeros. Complex ones come in conjugate pairs.
        p: The poles, likewise.
        k: The gain, which is real.
        pairing: "nearest" adds roots at 0 until every section is full. "keep_odd" does too, but
            leaves an odd order one section of first order. "minimal" adds none. By default
            "nearest", or "minimal" if `analog`, which takes no other.
        analog: Whether the roots are those of an analog filter.

    Returns:
        The sections, as float64 of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.

    Examples:
        >>> print(cs.signal.zpk2sos([-1, -1], [0.5, 0.25], 2))
        [[ 2.     4.     2.     1.    -0.75   0.125]]
    """


@compiled
def tf2sos(b: ArrayLike, a: ArrayLike, pairing: _Pairing = None, *, analog: bool = False) -> Result:
    """The second-order sections of a real filter that is given as two polynomials.

    Its roots are paired as by `zpk2sos`.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        pairing: "nearest" adds roots at 0 until every section is full. "keep_odd" does too, but
            leaves an odd order one section of first order. "minimal" adds none. By default
            "nearest", or "minimal" if `analog`, which takes no other.
        analog: Whether the roots are those of an analog filter.

    Returns:
        The sections, as float64 of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.

    Examples:
        >>> print(cs.signal.tf2sos([2, 2], [2, -1]))
        [[ 1.   1.   0.   1.  -0.5  0. ]]
    """


@compiled
def sos2tf(sos: ArrayLike) -> _Ba:
    """The two polynomials of a cascade of second-order sections.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.

    Returns:
        `(b, a)`: the numerator and the denominator, of `2 * sections + 1` coefficients each.

    Examples:
        >>> print(*cs.signal.sos2tf([[1, 1, 0, 1, 0, 0], [1, 2, 1, 1, 0, 0.5]]))
        [1. 3. 3. 1. 0.] [1.  0.  0.5 0.  0. ]
    """


@compiled
def sos2zpk(sos: ArrayLike) -> _Zpk:
    """The zeros, poles and gain of a cascade of second-order sections.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, a0, a1, a2.

    Returns:
        `(z, p, k)`: two complex128 zeros and two poles for each section, with 0 for those that it
        lacks, and the gain.

    Examples:
        >>> print(*cs.signal.sos2zpk([[2, 4, 2, 1, -0.5, 0]]))
        [-1.+0.j -1.+0.j] [0.5+0.j 0. +0.j] 2.0
    """


@compiled
def normalize(b: ArrayLike, a: ArrayLike) -> _Ba:
    """A filter's two polynomials without leading zeros, and scaled so that `a[0]` is 1.

    Args:
        b: The numerator's coefficients, highest power first, or a row of them for each output.
        a: The denominator's coefficients, highest power first.

    Returns:
        `(b, a)`: the same filter's numerator and denominator.

    Examples:
        >>> print(*cs.signal.normalize([0, 1, 3], [2, 4]))
        [0.5 1.5] [1. 2.]
    """


publish(globals())
