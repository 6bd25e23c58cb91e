"""MATLAB's functions, with MATLAB's argument order, defaults and conventions.

A signal is a vector (1-D, 1 x L or L x 1), which keeps its orientation, or a matrix, which is a set
of columns. Two results come as a tuple.
"""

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
    """`x` at `p / q` times its rate, and the filter that was used.

    The filter reaches `n` samples of the slower rate each way (default 10), under a Kaiser window
    of `beta` (default 5). `legacy_scaling` leaves its sum a little off `p`, as older MATLAB does. A
    filter `b` of your own may stand in the place of `n`.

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
    """Upsamples by `p`, filters with `h` and downsamples by `q`.

    A vector meets every column of a matrix, and two matrices are paired column by column.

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
    """`x` through the filter `b / a`, and the final state, which has a column for each signal.

    `zi` is such a state, or one vector for all signals; None or `[]` is rest. `dim` is 1 to filter
    down columns and 2 along rows. `dtype` is as in `cisoid.signal.sosfilt`.

    >>> print(*cs.matlab.filter(1, [1, -0.5], [4, 0]))
    [4. 2.] [1.]
    """


@compiled
def filtfilt(b: ArrayLike, a: ArrayLike, x: ArrayLike, *, dtype: DTypeLike = None) -> Result:
    """Filters forwards and then backwards, with each end padded by three times the order.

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
    """The `n + 1` taps with the least weighted squared error.

    `f` holds pairs of band edges, with 1 at Nyquist; `a` the amplitude at each; and `w` one weight
    for each band. An `ftype`, which may stand in the place of `w`, makes the filter antisymmetric.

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
    """The symmetric Kaiser window of length `L`, as a 1-D array.

    >>> print(cs.matlab.kaiser(5).round(4))
    [0.9403 0.9849 1.     0.9849 0.9403]
    """


@compiled
def hilbert(x: ArrayLike, n: int | None = None) -> Result:
    """The analytic signal of `x`'s real part, cut or padded with zeros to `n` samples.

    >>> print(cs.matlab.hilbert([1, 2, 3, 4]))
    [1.+1.j 2.-1.j 3.-1.j 4.+1.j]
    """


def xcorr(
    x: ArrayLike,
    y: ArrayLike | None = None,
    maxlag: int | _Scaling | None = None,
    scaleopt: _Scaling | None = None,
) -> tuple[Result, Result]:
    """The sum over i of `x[i + lag] * conj(y[i])` at each lag up to `maxlag`, and those lags.

    Without `y`, a vector meets itself, and a matrix's columns meet each other. As in MATLAB, `y`
    and `maxlag` may be skipped: `xcorr(x, 20)`, `xcorr(x, y, "biased")`. `scaleopt` defaults to
    "none".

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
    """The convolution of two vectors, oriented like `u`.

    For an even length of `v`, "same" starts one output later than SciPy's. "valid" is empty if `v`
    is the longer.

    >>> print(cs.matlab.conv([1, 2, 3], [1, 10], "same"))
    [12 23 30]
    """


def conv2(
    A: ArrayLike, B: ArrayLike, C: ArrayLike | None = None, /, shape: _Shape | None = None
) -> Result:
    """`conv` on both axes: `conv2(A, B, shape)`, where `shape` defaults to "full".

    `conv2(u, v, A, shape)` convolves the columns of `A` with `u`, and its rows with `v`.

    >>> print(cs.matlab.conv2([[1, 2], [3, 4]], [[1, 1]], "valid"))
    [[3]
     [7]]
    """
    if isinstance(C, str) and shape is None:
        return _core.matlab.conv2(A, B, None, shape=C)
    return _core.matlab.conv2(A, B, C, shape=shape)


@compiled
def xcorr2(A: ArrayLike, B: ArrayLike | None = None) -> Result:
    """The full `conv2` of `A` with `B` conjugated and flipped on both axes. `B` defaults to `A`.

    >>> print(cs.matlab.xcorr2([[1, 2]]))
    [[2 5 2]]
    """


publish(globals())
