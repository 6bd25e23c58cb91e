"""Transformations that move an analog filter in frequency, or make it digital.

The work is done on the host in extended precision.
"""

from __future__ import annotations

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike
from cisoid.signal._filter_forms import _Ba, _Zpk


@compiled
def lp2lp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> _Ba:
    """Moves the edge of an analog low-pass filter from 1 rad/s to `wo`.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        wo: The new edge, in rad/s.

    Returns:
        `(b, a)`: the new filter's numerator and denominator, highest power first.

    Examples:
        >>> print(*cs.signal.lp2lp([1], [1, 1], 4))
        [4.] [1. 4.]
    """


@compiled
def lp2lp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0) -> _Zpk:
    """Moves the edge of an analog low-pass filter, given by its roots, from 1 rad/s to `wo`.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        wo: The new edge, in rad/s.

    Returns:
        `(z, p, k)`: the new filter's zeros, poles and gain.

    Examples:
        >>> z, p, k = cs.signal.lp2lp_zpk([], [-1], 1, 4)
        >>> print(abs(z), p.real, k)
        [] [-4.] 4.0
    """


@compiled
def lp2hp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> _Ba:
    """Makes a high-pass filter from an analog low-pass one whose edge is at 1 rad/s.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        wo: The new edge, in rad/s.

    Returns:
        `(b, a)`: the new filter's numerator and denominator, highest power first.

    Examples:
        >>> print(*cs.signal.lp2hp([1], [1, 1], 4))
        [1. 0.] [1. 4.]
    """


@compiled
def lp2hp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0) -> _Zpk:
    """Makes a high-pass filter from the roots of an analog low-pass one whose edge is at 1 rad/s.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        wo: The new edge, in rad/s.

    Returns:
        `(z, p, k)`: the new filter's zeros, poles and gain.

    Examples:
        >>> z, p, k = cs.signal.lp2hp_zpk([], [-1], 1, 4)
        >>> print(abs(z), p.real, k)
        [0.] [-4.] 1.0
    """


@compiled
def lp2bp(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Ba:
    """Makes a band-pass filter from an analog low-pass one whose edge is at 1 rad/s.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        wo: The geometric mean of the band's two edges, in rad/s.
        bw: The distance between those edges, in rad/s.

    Returns:
        `(b, a)`: the new filter's numerator and denominator, highest power first.

    Examples:
        >>> print(*cs.signal.lp2bp([1], [1, 1], 4, 10))
        [10.  0.] [ 1. 10. 16.]
    """


@compiled
def lp2bp_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Zpk:
    """Makes a band-pass filter from the roots of an analog low-pass one whose edge is at 1 rad/s.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        wo: The geometric mean of the band's two edges, in rad/s.
        bw: The distance between those edges, in rad/s.

    Returns:
        `(z, p, k)`: the new filter's zeros, poles and gain.

    Examples:
        >>> z, p, k = cs.signal.lp2bp_zpk([], [-1], 1, 4, 10)
        >>> print(abs(z), p.real, k)
        [0.] [-2. -8.] 10.0
    """


@compiled
def lp2bs(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Ba:
    """Makes a band-stop filter from an analog low-pass one whose edge is at 1 rad/s.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        wo: The geometric mean of the band's two edges, in rad/s.
        bw: The distance between those edges, in rad/s.

    Returns:
        `(b, a)`: the new filter's numerator and denominator, highest power first.

    Examples:
        >>> print(*cs.signal.lp2bs([1], [1, 1], 4, 10))
        [ 1.  0. 16.] [ 1. 10. 16.]
    """


@compiled
def lp2bs_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> _Zpk:
    """Makes a band-stop filter from the roots of an analog low-pass one whose edge is at 1 rad/s.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        wo: The geometric mean of the band's two edges, in rad/s.
        bw: The distance between those edges, in rad/s.

    Returns:
        `(z, p, k)`: the new filter's zeros, poles and gain.

    Examples:
        >>> z, p, k = cs.signal.lp2bs_zpk([], [-1], 1, 4, 10)
        >>> print(abs(z), p.real, k)
        [4. 4.] [-2. -8.] 1.0
    """


@compiled
def bilinear(b: ArrayLike, a: ArrayLike, fs: float = 1.0) -> _Ba:
    """Makes an analog filter digital, by putting `s = 2 * fs * (z - 1) / (z + 1)`.

    Nothing is prewarped, so the response at w rad/s moves to `2 * fs * atan(w / (2 * fs))` rad/s.

    Args:
        b: The numerator's coefficients, highest power first.
        a: The denominator's coefficients, highest power first.
        fs: The sample rate, in hertz.

    Returns:
        `(b, a)`: the new filter's numerator and denominator, highest power first.

    Examples:
        >>> print(*cs.signal.bilinear([1], [1, 1], fs=1.5))
        [0.25 0.25] [ 1.  -0.5]
    """


@compiled
def bilinear_zpk(z: ArrayLike, p: ArrayLike, k: ArrayLike, fs: float) -> _Zpk:
    """Makes an analog filter's roots digital, by putting `s = 2 * fs * (z - 1) / (z + 1)`.

    Nothing is prewarped, so the response at w rad/s moves to `2 * fs * atan(w / (2 * fs))` rad/s.

    Args:
        z: The zeros.
        p: The poles.
        k: The gain, by which the product over the zeros is multiplied.
        fs: The sample rate, in hertz.

    Returns:
        `(z, p, k)`: the new filter's zeros, poles and gain.

    Examples:
        >>> print(*cs.signal.bilinear_zpk([], [-1], 1, fs=1.5))
        [-1.] [0.5] 0.25
    """


publish(globals())
