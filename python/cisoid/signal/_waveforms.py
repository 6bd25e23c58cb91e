"""Test signals. Phases are computed in double precision, whatever the type of the times."""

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
    """A cosine whose frequency is `f0` at time 0 and `f1` at time `t1`, starting at `phi` degrees.

    `method` is "linear", "quadratic", "logarithmic" or "hyperbolic". A quadratic sweep is flat at
    time 0, or at `t1` if not `vertex_zero`. The result is float64, or with `complex` exp(i phase).

    >>> print(cs.signal.chirp([0, 1, 2], 0, 1, 1))
    [ 1. -1.  1.]
    """
    method = _METHODS.get(method, method)
    return _core.signal.chirp(**locals())


def sweep_poly(t: ArrayLike, poly: ArrayLike | np.poly1d, phi: ArrayLike = 0) -> Result:
    """A cosine whose frequency is a polynomial in `t`, with the highest power first.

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
    """A cosine of frequency `fc` under a Gaussian envelope, of bandwidth `bw * fc` at `bwr` dB.

    With `retquad` or `retenv` the result is a tuple, which adds the sine under the envelope, and
    then the envelope. For `t="cutoff"` it is the time at which the envelope falls to `tpr` dB.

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
    """A wave of period 2 pi that rises from -1 to 1 in `width` of it, and falls back in the rest.

    >>> print(cs.signal.sawtooth(np.pi / 2 * np.arange(5), 0.5))
    [-1.  0.  1.  0. -1.]
    """


@compiled
def square(t: ArrayLike, duty: ArrayLike = 0.5) -> Result:
    """A wave of period 2 pi that is 1 for `duty` of it, and -1 for the rest.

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
    """Zeros, but for a 1 at `idx`: one position for all axes, one for each, or "mid".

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
    """A shift register's int8 bits, by default one period of 2^nbits - 1, and its final state.

    `state` holds the first `nbits` bits, by default ones. Bit k + nbits is the exclusive or of bit
    k and of bit k + tap for each of `taps`, which have defaults for 2 to 32 bits.

    >>> print(cs.signal.max_len_seq(3)[0])
    [1 1 1 0 1 0 0]
    """


@compiled
def vectorstrength(events: ArrayLike, period: ArrayLike) -> tuple[Result, Result]:
    """How closely events keep to one phase of each period, from 0 to 1, and that phase.

    >>> print(np.round(cs.signal.vectorstrength([1, 5, 9], 4), 3))
    [1.    1.571]
    """


publish(globals())
