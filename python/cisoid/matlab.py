"""MATLAB's functions, with MATLAB's argument order, defaults and conventions.

A signal is a vector (1-D, 1 x L or L x 1), which keeps its orientation, or a matrix, which is a set
of columns. Two results come as a tuple.
"""

from __future__ import annotations

from typing import Any, Literal, TypeAlias, cast

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result

_Shape: TypeAlias = Literal["full", "same", "valid"]
_Scaling: TypeAlias = Literal["none", "biased", "unbiased", "normalized", "coeff"]


def _is_scalar(value: object) -> bool:
    return isinstance(value, int | float) or getattr(value, "ndim", None) == 0


def resample(
    x: ArrayLike,
    p: int,
    q: int,
    n: int | ArrayLike | None = None,
    beta: float | None = None,
    *,
    b: ArrayLike | None = None,
    legacy_scaling: bool = False,
) -> tuple[Result, Result]:
    """Resamples a signal to `p / q` times its rate, through a filter whose delay is removed.

    Args:
        x: The signal: a vector, or a matrix with a signal in each column.
        p: The whole factor by which the rate is raised.
        q: The whole factor by which it is then lowered.
        n: How many samples of the slower rate the filter reaches each way. By default 10, and 0
            picks the nearest sample. A filter `b` may stand in this place.
        beta: The shape of the filter's Kaiser window. By default 5.
        b: Your own filter of two taps or more, in place of a designed one. It is used as it is, so
            its taps should sum to `p`.
        legacy_scaling: Whether to leave the designed taps' sum a little off `p`, as older MATLAB
            does.

    Returns:
        `(y, b)`: the signal, whose L samples become `ceil(L * p / q)`, and the filter that was
        used.

    Examples:
        >>> y, b = cs.matlab.resample([1.0, 2, 3, 4], 3, 2, 0)
        >>> print(y)
        [1. 2. 2. 3. 4. 4.]
    """
    if b is None and n is not None and not _is_scalar(n):
        n, b = None, n
    if b is not None and (n is not None or beta is not None or legacy_scaling):
        raise ValueError("resample: n, beta and legacy_scaling design a filter; give them or b")
    return _core.matlab.resample(**locals())


@compiled
def upfirdn(x: ArrayLike, h: ArrayLike, p: int = 1, q: int = 1) -> Result:
    """Upsamples a signal, filters it with FIR taps, and downsamples it, in one step.

    Args:
        x: The signal: a vector, or a matrix with a signal in each column.
        h: The taps: a vector, or a matrix with a filter in each column. A vector meets every column
            of a matrix, and two matrices are paired column by column.
        p: The factor to upsample by: `p - 1` zeros are put between samples.
        q: The factor to downsample by: every `q`-th output is kept.

    Returns:
        The signal, whose L samples become `ceil(((L - 1) * p + taps) / q)`.

    Examples:
        >>> print(cs.matlab.upfirdn([1, 2, 3, 4], [1, 2, 3], 3, 2))
        [1. 3. 4. 3. 9. 8.]
    """


@compiled
def filter(
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    zi: ArrayLike | None = None,
    dim: int | None = None,
    *,
    dtype: DTypeLike = None,
) -> tuple[Result, Result]:
    """Filters a signal through the filter `b / a`, as `cisoid.signal.lfilter` does.

    Args:
        b: The numerator, a vector.
        a: The denominator, a vector whose first value is not 0.
        x: The signal: a vector, or a matrix with a signal in each column.
        zi: The state to start from: one like `zf`, or one vector for all signals. None or `[]` is
            rest.
        dim: 1 to filter down columns, and 2 along rows. By default along a vector, and down a
            matrix's columns.
        dtype: The type of the work and of the output, as in `cisoid.signal.sosfilt`. By default the
            arrays' common type.

    Returns:
        `(y, zf)`: the output, of `x`'s shape, and the final state. That has a column for each
        signal, as long as the order, `max(len(a), len(b)) - 1`. For a 1-D `x` it is 1-D.

    Examples:
        >>> print(*cs.matlab.filter(1, [1, -0.5], [4, 0]))
        [4. 2.] [1.]
    """


@compiled
def filtfilt(b: ArrayLike, a: ArrayLike, x: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """Filters a signal forwards and then backwards, which squares the gain and leaves no delay.

    Each end is first extended by three times the order, turned about the end sample. The signal
    must be longer than that.

    Args:
        b: The numerator, a vector.
        a: The denominator, a vector whose first value is not 0.
        x: The signal: a vector, or a matrix with a signal in each column.
        dtype: The type of the work and of the output, as in `cisoid.signal.sosfilt`. By default the
            arrays' common type.

    Returns:
        The output, of `x`'s shape.

    Examples:
        >>> print(cs.matlab.filtfilt([0.5, 0.5], 1, [0, 0, 4, 0, 0]))
        [0. 1. 2. 1. 0.]
    """


def firls(
    n: int,
    f: ArrayLike,
    a: ArrayLike,
    w: ArrayLike | None = None,
    ftype: Literal["hilbert", "differentiator", "h", "d"] | None = None,
    *,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The linear-phase FIR filter with the least weighted squared error over given bands.

    Args:
        n: The order. An odd one is raised by 1 if a symmetric filter must pass Nyquist.
        f: Each band's two edges, rising within 0 to 1, which is Nyquist.
        a: The amplitude at each edge. The target is a straight line across each band.
        w: How much the error counts in each band. By default 1 in all. `ftype` may stand here.
        ftype: None for symmetric taps. "hilbert" or "h" gives antisymmetric ones, and so does
            "differentiator" or "d", which also divides the weight by the frequency squared in each
            band whose amplitude is not 0.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The `n + 1` taps, as a 1-D array.

    Examples:
        >>> print(cs.matlab.firls(5, [0.1, 1], [1, 1], "hilbert").round(4))
        [-0.1031 -0.1972 -0.6316  0.6316  0.1972  0.1031]
    """
    if isinstance(w, str) and ftype is None:
        w, ftype = None, cast(Any, w)
    return _core.matlab.firls(**locals())


@compiled
def kaiser(
    L: int, beta: float = 0.5, *, device: DeviceLike = None, dtype: DTypeLike = None
) -> Result:
    """The symmetric Kaiser window.

    Args:
        L: The number of samples.
        beta: The shape: 0 is flat, and more gives lower side lobes and a wider main lobe.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The window, of shape `(L,)`.

    Examples:
        >>> print(cs.matlab.kaiser(5).round(4))
        [0.9403 0.9849 1.     0.9849 0.9403]
    """


@compiled
def hilbert(x: ArrayLike, n: int | None = None) -> Result:
    """The analytic signal of a signal's real part.

    Args:
        x: The signal: a vector, or a matrix with a signal in each column.
        n: The length to which each signal is first cut, or padded with zeros. By default its own.

    Returns:
        The complex signal, `n` long, and oriented like `x`.

    Examples:
        >>> print(cs.matlab.hilbert([1, 2, 3, 4]))
        [1.+1.j 2.-1.j 3.-1.j 4.+1.j]
    """


def xcorr(
    x: ArrayLike,
    y: ArrayLike | None = None,
    maxlag: int | _Scaling | None = None,
    scaleopt: _Scaling | None = None,
) -> tuple[Result, Result]:
    """The cross-correlation: at each lag, the sum over i of `x[i + lag] * conj(y[i])`.

    As in MATLAB, `y` and `maxlag` may be skipped: `xcorr(x, 20)`, `xcorr(x, y, "biased")`.

    Args:
        x: A vector; or, without `y`, a matrix whose columns are correlated with each other.
        y: A second vector. By default `x` itself.
        maxlag: The largest lag of either sign. By default `N - 1`, where N is the longer length.
        scaleopt: What to divide by: 1 ("none", the default), N ("biased"), the overlap at each lag
            ("unbiased"), or the product of the signals' norms ("normalized" or "coeff"). All but
            "none" need equal lengths.

    Returns:
        `(r, lags)`: the correlation, oriented like `x`, and the 1-D int64 lags from `-maxlag` to
        `maxlag`. For a matrix of P columns, column `i * P + j` of `r` is for columns i and j.

    Examples:
        >>> r, lags = cs.matlab.xcorr([1, 2, 3], 1)
        >>> print(r, lags)
        [ 8 14  8] [-1  0  1]
    """
    scaling: object = scaleopt
    if isinstance(maxlag, str) and scaling is None:
        maxlag, scaling = None, maxlag
    if isinstance(y, str) and scaling is None:
        y, scaling = None, y
    if y is not None and maxlag is None and _is_scalar(y):
        return xcorr(x, None, cast(int, y), cast(_Scaling, scaling))
    return _core.matlab.xcorr(x, y, maxlag=maxlag, scaleopt=scaling)


@compiled
def conv(u: ArrayLike, v: ArrayLike, shape: _Shape = "full") -> Result:
    """The convolution of two vectors.

    Args:
        u: The signal.
        v: The filter.
        shape: "full" gives an output for every overlap. "same" gives the centre of that, as long as
            `u`; for an even length of `v` it starts one output later than SciPy's. "valid" gives
            the outputs at which `v` lies wholly within `u`, so none if `v` is the longer.

    Returns:
        A vector that is oriented like `u`. Integers give exact int64 results.

    Examples:
        >>> print(cs.matlab.conv([1, 2, 3], [1, 10], "same"))
        [12 23 30]
    """


def conv2(
    A: ArrayLike, B: ArrayLike, C: ArrayLike | None = None, /, shape: _Shape | None = None
) -> Result:
    """The convolution of two matrices, or of a matrix with a vector along each axis.

    Call it as `conv2(A, B, shape)`, or as `conv2(u, v, image, shape)`.

    Args:
        A: The image, where a 1-D array counts as a row. With `C`, the vector for its columns.
        B: The filter. With `C`, the vector for its rows.
        C: The image to convolve with those two vectors. `shape` may stand in this place.
        shape: "full", which is the default, "same" or "valid", as in `conv`, on both axes.

    Returns:
        A matrix, which for "same" has the image's shape. Integers give exact int64 results.

    Examples:
        >>> print(cs.matlab.conv2([[1, 2], [3, 4]], [[1, 1]], "valid"))
        [[3]
         [7]]
    """
    if isinstance(C, str) and shape is None:
        return _core.matlab.conv2(A, B, None, shape=C)
    return _core.matlab.conv2(A, B, C, shape=shape)


@compiled
def xcorr2(A: ArrayLike, B: ArrayLike | None = None) -> Result:
    """The 2-D cross-correlation: the full `conv2` of `A` with `B` conjugated and turned around.

    Args:
        A: The image.
        B: The pattern to slide over it. By default `A` itself.

    Returns:
        A matrix whose length on each axis is the sum of the two operands', less 1.

    Examples:
        >>> print(cs.matlab.xcorr2([[1, 2]]))
        [[2 5 2]]
    """


publish(globals())
