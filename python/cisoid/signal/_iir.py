"""Recursive filters."""

from __future__ import annotations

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
    """Filters a signal through a cascade of second-order sections.

    If every array holds integers, it needs a `dtype`.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, 1, a1, a2.
        x: The signal, real or complex.
        axis: The axis of time.
        zi: The state to start from, with the sections on its first axis, and then `x`'s shape with
            2 in place of `axis`. By default the filter starts from rest.
        dtype: The type of the work and of the output, made complex if an argument is. By default
            the arrays' common type. `np.float32` gives single precision without rounding the
            coefficients.

    Returns:
        The output `y`, of `x`'s shape. Given `zi`, it is `(y, zf)`, where the final state `zf` is
        the `zi` for the signal's next piece. `dtype` does not narrow `zf`.

    Examples:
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
    """Filters a signal through an FIR filter, or a recursive one that is given as two polynomials.

    The output is the `y` for which the sums over k of `a[k] * y[n - k]` and `b[k] * x[n - k]` are
    equal. For a recursive filter above order 2, `sosfilt` is quicker and more accurate. If every
    array holds integers, it needs a `dtype`.

    Args:
        b: The numerator, or an FIR filter's taps, 1-D.
        a: The denominator, whose first coefficient is not 0. It is 1 for an FIR filter.
        x: The signal, real or complex.
        axis: The axis of time.
        zi: The state to start from. It has `x`'s shape with the order, `max(len(a), len(b)) - 1`,
            in place of `axis`. By default the filter starts from rest.
        dtype: The type of the work and of the output, made complex if an argument is. By default
            the arrays' common type. `np.float32` gives single precision without rounding a
            recursive filter's coefficients.

    Returns:
        The output `y`, of `x`'s shape. Given `zi`, it is `(y, zf)`, where the final state `zf` is
        the `zi` for the signal's next piece. `dtype` does not narrow `zf`.

    Examples:
        >>> y, zf = cs.signal.lfilter([1], [1, -0.5], [4, 0], zi=[8])
        >>> print(y, zf)
        [12.  6.] [3.]
    """
    results = _core.signal.lfilter(b, a, x, zi, axis=axis, dtype=dtype)
    return results[0] if zi is None else results


@compiled
def sosfilt_zi(sos: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """The state of `sosfilt` that a constant input of 1 leaves as it is.

    Multiply it by a signal's first sample to start filtering with no transient from that level. A
    filter with a pole at z = 1 has no such state.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, 1, a1, a2.
        dtype: The result's type, made complex if an argument is. By default the arrays' common
            type.

    Returns:
        The state, of shape `(sections, 2)`.

    Examples:
        >>> print(cs.signal.sosfilt_zi([[1, 0, 0, 1, -0.5, 0]]))
        [[1. 0.]]
    """


@compiled
def lfilter_zi(b: ArrayLike, a: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """The state of `lfilter` that a constant input of 1 leaves as it is.

    Multiply it by a signal's first sample to start filtering with no transient from that level. A
    filter with a pole at z = 1 has no such state.

    Args:
        b: The numerator: `b[k]` multiplies the input of k samples before.
        a: The denominator, whose first coefficient is not 0. It is 1 for an FIR filter.
        dtype: The result's type, made complex if an argument is. By default the arrays' common
            type.

    Returns:
        The state, 1-D and as long as the order, `max(len(a), len(b)) - 1`.

    Examples:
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
    """The state in which `lfilter` is after given outputs and inputs.

    Args:
        b: The numerator: `b[k]` multiplies the input of k samples before.
        a: The denominator, whose first coefficient is not 0. It is 1 for an FIR filter.
        y: The earlier outputs, latest first. Any that are missing count as zeros.
        x: The earlier inputs, likewise. By default all are zeros.
        dtype: The result's type, made complex if an argument is. By default the arrays' common
            type.

    Returns:
        The state to pass as `zi`, 1-D and as long as the order, `max(len(a), len(b)) - 1`.

    Examples:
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

    Each pass starts in the steady state of its first sample.

    Args:
        sos: Second-order sections, of shape `(sections, 6)`. A row is b0, b1, b2, 1, a1, a2.
        x: The signal, real or complex.
        axis: The axis of time.
        padtype: How each end of `x` is first extended: turned about the end sample ("odd"),
            mirrored ("even"), or held ("constant"). None adds nothing.
        padlen: Samples to add at each end, fewer than `x` has. By default `3 * (order + 1)`.
        dtype: The type of the work and of the output, made complex if an argument is. By default
            the arrays' common type. `np.float32` gives single precision without rounding the
            coefficients.

    Returns:
        The output, of `x`'s shape.

    Examples:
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
    """Runs `lfilter` forwards and then backwards, which squares the gain and leaves no delay.

    Args:
        b: The numerator: `b[k]` multiplies the input of k samples before.
        a: The denominator, whose first coefficient is not 0. It is 1 for an FIR filter.
        x: The signal, real or complex.
        axis: The axis of time.
        padtype: How each end of `x` is first extended: turned about the end sample ("odd"),
            mirrored ("even"), or held ("constant"). None adds nothing.
        padlen: Samples to add at each end, fewer than `x` has. By default `3 * (order + 1)`.
        method: "pad" extends the ends, and starts each pass in the steady state of its first
            sample. "gust" extends nothing, and starts from the states for which it matters least
            which pass comes first.
        irlen: For "gust", the length that the impulse response is taken to have. By default all of
            it counts.
        dtype: The type of the work and of the output, made complex if an argument is. By default
            the arrays' common type. `np.float32` gives single precision without rounding a
            recursive filter's coefficients.

    Returns:
        The output, of `x`'s shape.

    Examples:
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
    """Lowers the sample rate by a whole factor, after a low-pass filter against aliasing.

    Args:
        x: The signal, real or complex.
        q: The factor. Every `q`-th sample is kept, starting with the first.
        n: The filter's order. By default 8 for "iir", and `20 * q` for "fir".
        ftype: "iir" for a Chebyshev type I filter that passes 0.8 of the new band, "fir" for a
            Hamming-window one with its cutoff at that band's end, or a `scipy.signal.dlti` of your
            own.
        axis: The axis of time.
        zero_phase: Whether to take the filter's delay out. A recursive filter then runs both ways.
        dtype: The type of the work and of the output, made complex if `x` is. By default that of
            `x`, or float64 for integers.

    Returns:
        An array like `x`, whose length on `axis` is divided by `q` and rounded up.

    Examples:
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
    """Divides one polynomial by another, which undoes a convolution.

    Args:
        signal: The 1-D array to divide.
        divisor: The 1-D array to divide it by, whose first value is not 0.
        dtype: The results' type, made complex if an argument is. By default double precision.

    Returns:
        `(quotient, remainder)`, for which `signal = convolve(divisor, quotient) + remainder`. The
        remainder is as long as `signal`.

    Examples:
        >>> print(*cs.signal.deconvolve([1, 2, 3], [1, 1]))
        [1. 1.] [0. 0. 2.]
    """


publish(globals())
