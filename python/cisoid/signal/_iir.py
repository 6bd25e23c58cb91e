"""Recursive filters."""

import operator
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DTypeLike, Result
from cisoid.signal._filter_forms import zpk2sos
from cisoid.signal._resampling import resample_poly, upfirdn

_PadType: TypeAlias = Literal["odd", "even", "constant"] | None


def sosfilt(
    sos: ArrayLike,
    x: ArrayLike,
    axis: SupportsIndex = -1,
    zi: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """Filters `x` through a cascade of second-order sections, each a row b0, b1, b2, 1, a1, a2.

    Given a state `zi`, the result is a pair of the output and the final state. A state has the
    sections on its first axis, and then `x`'s shape with 2 in place of `axis`. With
    `dtype=np.float32` the work and the output are in single precision, while the coefficients and
    the final state keep theirs.

    >>> print(cs.signal.sosfilt([[1, 0, 0, 1, -0.5, 0]], [4, 0, 0]))
    [4. 2. 1.]
    """
    results = _core.signal.sosfilt(sos, x, zi, axis=axis, dtype=dtype)
    return results[0] if zi is None else results


def lfilter(
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    axis: SupportsIndex = -1,
    zi: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """The `y` for which the sums over k of `a[k] * y[n - k]` and `b[k] * x[n - k]` are equal.

    Given a state `zi`, the result is a pair of the output and the final state. A state has `x`'s
    shape with the order, `max(len(a), len(b)) - 1`, in place of `axis`. `dtype` is as in `sosfilt`,
    which is quicker and more accurate above order 2.

    >>> y, zf = cs.signal.lfilter([1], [1, -0.5], [4, 0], zi=[8])
    >>> print(y, zf)
    [12.  6.] [3.]
    """
    results = _core.signal.lfilter(b, a, x, zi, axis=axis, dtype=dtype)
    return results[0] if zi is None else results


@compiled
def sosfilt_zi(sos: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """The state of `sosfilt` that a constant input of 1 leaves as it is.

    >>> print(cs.signal.sosfilt_zi([[1, 0, 0, 1, -0.5, 0]]))
    [[1. 0.]]
    """


@compiled
def lfilter_zi(b: ArrayLike, a: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """The state of `lfilter` that a constant input of 1 leaves as it is.

    >>> print(cs.signal.lfilter_zi([2, 4, 0], [2, 0, -1]))
    [5. 3.]
    """


@compiled
def lfiltic(
    b: ArrayLike,
    a: ArrayLike,
    y: ArrayLike,
    x: ArrayLike | None = None,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """The state of `lfilter` after the outputs `y` and inputs `x`, each with its latest first.

    >>> print(cs.signal.lfiltic([1, 2], [1, -0.5], [6], [1]))
    [5.]
    """


@compiled
def sosfiltfilt(
    sos: ArrayLike,
    x: ArrayLike,
    axis: SupportsIndex = -1,
    padtype: _PadType = "odd",
    padlen: SupportsIndex | None = None,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """Runs `sosfilt` forwards and then backwards, which squares the gain and leaves no delay.

    Each end of `x` is first extended by `padlen` samples, by default three times the order plus 3:
    turned about the end sample ("odd"), mirrored ("even"), or held ("constant").

    >>> print(cs.signal.sosfiltfilt([[0.5, 0.5, 0, 1, 0, 0]], [0, 0, 4, 0, 0], padlen=1))
    [0. 1. 2. 1. 0.]
    """


@compiled
def filtfilt(
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    axis: SupportsIndex = -1,
    padtype: _PadType = "odd",
    padlen: SupportsIndex | None = None,
    method: Literal["pad", "gust"] = "pad",
    irlen: SupportsIndex | None = None,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """Runs `lfilter` forwards and then backwards, with the ends extended as in `sosfiltfilt`.

    Method "gust" extends nothing. It starts from the states for which it matters least which pass
    comes first, and takes the impulse response to be `irlen` long if that is given.

    >>> print(cs.signal.filtfilt([0.5, 0.5], 1, [0, 0, 4, 0, 0], padlen=1))
    [0. 1. 2. 1. 0.]
    """


def decimate(
    x: ArrayLike,
    q: SupportsIndex,
    n: SupportsIndex | None = None,
    ftype: Literal["iir", "fir"] | Any = "iir",
    axis: SupportsIndex = -1,
    zero_phase: bool = True,
    *,
    dtype: DTypeLike = None,
) -> Result:
    """Every `q`-th sample of `x` after a low-pass filter of order `n`.

    That is a Chebyshev type I filter of order 8 ("iir"), a Hamming-window one of order `20 * q`
    ("fir"), or a `scipy.signal.dlti` of your own. `zero_phase` takes its delay out.

    >>> print(cs.signal.decimate([2.0, 4, 6, 8], 2, n=1, ftype="fir", zero_phase=False))
    [1. 5.]
    """
    if not hasattr(ftype, "to_zpk"):
        return _core.signal.decimate(**locals())
    if operator.index(q) < 1:
        raise ValueError(f"decimate: q is {q}, but must be at least 1")
    return _decimate_by(ftype, x, operator.index(q), axis, zero_phase, dtype)


def _decimate_by(
    system: Any, x: Any, q: int, axis: SupportsIndex, zero_phase: bool, dtype: DTypeLike
) -> Result:
    x = x if hasattr(x, "shape") else np.asarray(x)
    if dtype is None:  # By name, since x may be another library's array.
        dtype = np.float32 if str(x.dtype).endswith(("float32", "complex64")) else np.float64
    roots, ratio = system.to_zpk(), system.to_tf()
    b, a = ratio.num, ratio.den
    kept = slice(None, None, q)
    if len(a) == 1:
        taps = (b / a).astype(np.result_type(dtype, 1j) if np.iscomplexobj(b / a) else dtype)
        if zero_phase:
            return resample_poly(x, 1, q, axis, window=taps)
        y = upfirdn(taps, x, 1, q, axis)
        kept = slice(-(-x.shape[axis] // q))
    elif np.iscomplexobj(b) or np.iscomplexobj(a):
        y = (filtfilt if zero_phase else lfilter)(b, a, x, axis, dtype=dtype)
    else:
        sos = zpk2sos(roots.zeros, roots.poles, roots.gain)
        y = (sosfiltfilt if zero_phase else sosfilt)(sos, x, axis, dtype=dtype)
    return y[(slice(None),) * (operator.index(axis) % y.ndim) + (kept,)]


@compiled
def deconvolve(
    signal: ArrayLike, divisor: ArrayLike, *, dtype: DTypeLike = None
) -> tuple[Result, Result]:
    """The quotient and remainder for which `signal = convolve(divisor, quotient) + remainder`.

    >>> print(*cs.signal.deconvolve([1, 2, 3], [1, 1]))
    [1. 1.] [0. 0. 2.]
    """


publish(globals())
