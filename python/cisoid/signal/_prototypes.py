"""The analog low-pass filters from which the families of recursive filters are made."""

from __future__ import annotations

from types import ModuleType

from cisoid._binding import compiled, publish
from cisoid._typing import DeviceLike, Result
from cisoid.signal._iir_design import _Norm


@compiled
def buttap(
    N: int, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The analog Butterworth low-pass filter whose gain is -3 dB at 1 rad/s.

    Args:
        N: The order, from 0 to 512.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        `(z, p, k)`: the zeros, the poles and the gain.

    Examples:
        >>> z, p, k = cs.signal.buttap(2)
        >>> print(p.round(3), round(k, 3))
        [-0.707+0.707j -0.707-0.707j] 1.0
    """


@compiled
def cheb1ap(
    N: int, rp: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The analog Chebyshev type I low-pass filter whose pass band ends at 1 rad/s.

    Args:
        N: The order, from 0 to 512.
        rp: The pass band's ripple in dB, a positive number.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        `(z, p, k)`: the zeros, the poles and the gain.

    Examples:
        >>> z, p, k = cs.signal.cheb1ap(2, 1)
        >>> print(p.round(3), round(k, 3))
        [-0.549+0.895j -0.549-0.895j] 0.983
    """


@compiled
def cheb2ap(
    N: int, rs: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The analog Chebyshev type II low-pass filter whose stop band starts at 1 rad/s.

    Args:
        N: The order, from 0 to 512.
        rs: How far down the stop band is at least, in dB, a positive number.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        `(z, p, k)`: the zeros, the poles and the gain.

    Examples:
        >>> z, p, k = cs.signal.cheb2ap(2, 20)
        >>> print(p.round(3), round(k, 3))
        [-0.3-0.332j -0.3+0.332j] 0.1
    """


@compiled
def ellipap(
    N: int, rp: float, rs: float, *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The analog elliptic low-pass filter whose pass band ends at 1 rad/s.

    Args:
        N: The order, from 0 to 512.
        rp: The pass band's ripple in dB, a positive number.
        rs: How far down the stop band is at least, in dB, a positive number.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        `(z, p, k)`: the zeros, the poles and the gain.

    Examples:
        >>> z, p, k = cs.signal.ellipap(2, 1, 20)
        >>> print(p.round(3), round(k, 3))
        [-0.515-0.942j -0.515+0.942j] 0.1
    """


@compiled
def besselap(
    N: int, norm: _Norm = "phase", *, xp: ModuleType | None = None, device: DeviceLike = None
) -> tuple[Result, Result, float]:
    """The analog Bessel low-pass filter with its edge at 1 rad/s.

    Args:
        N: The order, from 0 to 512.
        norm: With "phase" the gain at high frequencies is that of `buttap`, with "delay" the group
            delay at frequency 0 is 1 s, and with "mag" the gain at 1 rad/s is -3 dB.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        `(z, p, k)`: the zeros, the poles and the gain.

    Examples:
        >>> z, p, k = cs.signal.besselap(2)
        >>> print(p.round(3), round(k, 3))
        [-0.866+0.5j -0.866-0.5j] 1.0
    """


publish(globals())
