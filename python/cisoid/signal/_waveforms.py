"""Test signals. Phases are computed in double precision, whatever the type of the times."""

from __future__ import annotations

from typing import Any, Literal, SupportsIndex

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, DeviceLike, DTypeLike, Result, ShapeLike

_METHODS = {
    "lin": "linear",
    "li": "linear",
    "quad": "quadratic",
    "q": "quadratic",
    "log": "logarithmic",
    "lo": "logarithmic",
    "hyp": "hyperbolic",
}


def chirp(
    t: ArrayLike,
    f0: float,
    t1: float,
    f1: float,
    method: str = "linear",
    phi: ArrayLike = 0,
    vertex_zero: bool = True,
    *,
    complex: bool = False,
) -> Result:
    """A cosine whose frequency sweeps from `f0` at time 0 through `f1` at time `t1`.

    Args:
        t: The times, real and of any shape.
        f0: The frequency at time 0, in cycles for each unit of `t`.
        t1: The time at which the frequency is `f1`. It must not be 0.
        f1: The frequency at that time.
        method: The frequency's course: a line ("linear"), a parabola ("quadratic"), equal factors
            in equal times ("logarithmic"), or a period that changes linearly ("hyperbolic"). The
            last two take no frequency of 0, and "logarithmic" no change of sign.
        phi: The phase at time 0, in degrees: a number, or an array that broadcasts with `t`.
        vertex_zero: True if a quadratic sweep is flat at time 0, and False if at `t1`.
        complex: Whether to give `exp(1j * phase)` in place of `cos(phase)`.

    Returns:
        The sweep at each time, as float64, or complex128 with `complex`.

    Examples:
        >>> print(cs.signal.chirp([0, 1, 2], 0, 1, 1))
        [ 1. -1.  1.]
    """
    method = _METHODS.get(method, method)
    return _core.signal.chirp(**locals())


def sweep_poly(t: ArrayLike, poly: ArrayLike | np.poly1d, phi: ArrayLike = 0) -> Result:
    """A cosine whose frequency is a polynomial in time.

    Args:
        t: The times, real and of any shape.
        poly: The polynomial's coefficients, highest power first, or a `numpy.poly1d`. Its value is
            in cycles for each unit of `t`.
        phi: The phase at time 0, in degrees: a number, or an array that broadcasts with `t`.

    Returns:
        The sweep at each time, as float64.

    Examples:
        >>> print(cs.signal.sweep_poly([0, 1, 2], [1, 0]))
        [ 1. -1.  1.]
    """
    coefficients = poly.coeffs if isinstance(poly, np.poly1d) else poly
    return _core.signal.sweep_poly(t, coefficients, phi=phi)


def gausspulse(
    t: ArrayLike | Literal["cutoff"],
    fc: float = 1000,
    bw: float = 0.5,
    bwr: float = -6,
    tpr: float = -60,
    retquad: bool = False,
    retenv: bool = False,
) -> Result:
    """A pulse that is a cosine under a Gaussian envelope, with a peak of 1 at time 0.

    Args:
        t: The times, real and of any shape, or "cutoff".
        fc: The cosine's frequency, 0 or more, in cycles for each unit of `t`.
        bw: The spectrum's full width, as a fraction of `fc`.
        bwr: The level at which that width is measured, in dB, under 0.
        tpr: For "cutoff", the envelope's level at which the pulse ends, in dB, under 0.
        retquad: Whether to give the sine under the same envelope too.
        retenv: Whether to give the envelope too.

    Returns:
        The float64 pulse at each time. With `retquad` or `retenv` it is a tuple, which adds the
        sine and then the envelope. For "cutoff" it is the time at which the envelope falls to
        `tpr`.

    Examples:
        >>> print(cs.signal.gausspulse([0, 0.5, 1], fc=1).round(3))
        [ 1.    -0.8    0.409]
    """
    options = dict(fc=fc, bw=bw, bwr=bwr, tpr=tpr, retquad=retquad, retenv=retenv)
    if not isinstance(t, str):
        parts = _core.signal.gausspulse(t, **options)
        return parts if len(parts) > 1 else parts[0]
    if t != "cutoff":
        raise ValueError(f'gausspulse: t is "{t}", but must be times or "cutoff"')
    return np.float64(_core.signal.gausspulse_cutoff(**options))


@compiled
def sawtooth(t: ArrayLike, width: ArrayLike = 1.0) -> Result:
    """A wave of period 2 pi that rises from -1 to 1 and falls back. It is not band-limited.

    Args:
        t: The phases in radians, real and of any shape: `2 * pi * f * times` for a frequency f.
        width: The share of the period in which it rises: 0.5 gives a triangle. It may be an array
            that broadcasts with `t`. Outside 0 to 1 it gives NaN.

    Returns:
        The wave, of the type of `t * width`, or float64 if that is not floating-point.

    Examples:
        >>> print(cs.signal.sawtooth(np.pi / 2 * np.arange(5), 0.5))
        [-1.  0.  1.  0. -1.]
    """


@compiled
def square(t: ArrayLike, duty: ArrayLike = 0.5) -> Result:
    """A wave of period 2 pi that is first 1 and then -1. It is not band-limited.

    Args:
        t: The phases in radians, real and of any shape: `2 * pi * f * times` for a frequency f.
        duty: The share of the period in which it is 1. It may be an array that broadcasts with `t`.
            Outside 0 to 1 it gives NaN.

    Returns:
        The wave, of the type of `t * duty`, or float64 if that is not floating-point.

    Examples:
        >>> print(cs.signal.square([0, 3, 4]))
        [ 1.  1. -1.]
    """


def unit_impulse(
    shape: ShapeLike,
    idx: AxesLike | Literal["mid"] = None,
    dtype: DTypeLike = float,
    *,
    device: DeviceLike = None,
) -> Result:
    """An array of zeros with a single 1.

    Args:
        shape: The length, or a length for each axis.
        idx: Where the 1 is: one position for all axes, one for each, or "mid" for half of each
            length. A negative one counts from the end. By default 0.
        dtype: The result's type.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        The array, of that shape and type.

    Examples:
        >>> print(cs.signal.unit_impulse(4, "mid"))
        [0. 0. 1. 0.]
    """
    if isinstance(idx, str) and idx == "mid":
        lengths: Any = shape
        idx = [length // 2 for length in np.ravel(lengths)]
    return _core.signal.unit_impulse(shape, idx=idx, dtype=dtype, device=device)


@compiled
def max_len_seq(
    nbits: SupportsIndex,
    state: ArrayLike | None = None,
    length: SupportsIndex | None = None,
    taps: AxesLike = None,
    *,
    device: DeviceLike = None,
) -> tuple[Result, Result]:
    """A maximum-length sequence: pseudo-random bits from a shift register with feedback.

    Bit `k + nbits` is the exclusive or of bit k and of bit `k + tap` for each of `taps`.

    Args:
        nbits: The register's length.
        state: The first `nbits` bits, not all zero. By default ones.
        length: How many bits to give. By default one period, `2**nbits - 1`.
        taps: The feedback's positions, from 0 to `nbits`. For 2 to 32 bits there are defaults,
            which give the longest period.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.

    Returns:
        `(seq, state)`: the int8 zeros and ones, and the state from which another call can go on.

    Examples:
        >>> print(cs.signal.max_len_seq(3)[0])
        [1 1 1 0 1 0 0]
    """


@compiled
def vectorstrength(events: ArrayLike, period: ArrayLike) -> tuple[Result, Result]:
    """How closely events keep to one phase of a period, and that phase.

    Args:
        events: The events' times, 1-D.
        period: A positive period in the same unit, or a 1-D array of them.

    Returns:
        `(strength, phase)`: the magnitude, from 0 to 1, and the angle in radians of the mean of
        `exp(2j * pi * events / period)`. Both have `period`'s shape.

    Examples:
        >>> print(np.round(cs.signal.vectorstrength([1, 5, 9], 4), 3))
        [1.    1.571]
    """


publish(globals())
