"""Convolution and correlation."""

import timeit
from typing import Any, Literal, SupportsIndex, TypeAlias

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._devices import synchronize
from cisoid._typing import ArrayLike, AxesLike, DeviceLike, Result

_Mode: TypeAlias = Literal["full", "same", "valid"]
_Method: TypeAlias = Literal["auto", "direct", "fft"]
_Boundary: TypeAlias = Literal["fill", "wrap", "symm", "circular", "symmetric"]


@compiled
def convolve(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", method: _Method = "auto"
) -> Result:
    """The convolution of two arrays of equal dimension, over all axes.

    Mode "full" gives every overlap, "same" the centre of that in `in1`'s shape, and "valid" the
    complete overlaps. Only method "direct" keeps a NaN to the outputs whose sums contain it.
    Integers are convolved exactly and give int64, or raise OverflowError.

    >>> print(cs.signal.convolve([1, 2, 3], [1, 10]))
    [ 1 12 23 30]
    """


@compiled
def correlate(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", method: _Method = "auto"
) -> Result:
    """`convolve` with `in2` reversed and conjugated. `correlation_lags` gives each output's lag.

    >>> print(cs.signal.correlate([1, 2, 3], [1, 10], "valid"))
    [21 32]
    """


def choose_conv_method(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", measure: bool = False
) -> Any:
    """The method, "direct" or "fft", that "auto" takes in `convolve` for these shapes and types.

    Integers are taken to fill their type's range. With `measure` both methods are run, and the
    result is the faster one and a dict of their times in seconds.

    >>> cs.signal.choose_conv_method(np.ones(1000), np.ones(5))
    'direct'
    """
    if not measure:
        return _core.signal.choose_conv_method(in1, in2, mode=mode)

    def seconds(method: _Method) -> float:
        def run() -> None:
            synchronize(convolve(in1, in2, mode, method).device)

        return min(timeit.repeat(run, number=1, repeat=3))  # The first run makes plans.

    times = {"fft": seconds("fft"), "direct": seconds("direct")}
    return min(times, key=times.__getitem__), times


@compiled
def correlation_lags(
    in1_len: SupportsIndex,
    in2_len: SupportsIndex,
    mode: _Mode = "full",
    *,
    device: DeviceLike = None,
) -> Result:
    """The lag of each output of a 1-D `correlate`, as a NumPy array unless `device` is named.

    >>> print(cs.signal.correlation_lags(3, 2))
    [-1  0  1  2]
    """


@compiled
def fftconvolve(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", axes: AxesLike = None
) -> Result:
    """`convolve` over chosen axes, by the fastest method; the operands broadcast on the others.

    Integers are converted to float64, unless the convolution is only a product.

    >>> print(cs.signal.fftconvolve([[1.0, 2.0]], [[1, 1], [1, 10]], axes=1))
    [[ 1.  3.  2.]
     [ 1. 12. 20.]]
    """


@compiled
def oaconvolve(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", axes: AxesLike = None
) -> Result:
    """The same as `fftconvolve`, which cuts a long operand into frames wherever that is faster.

    >>> cs.signal.oaconvolve(np.ones(10_000), np.ones(101), "valid").shape
    (9900,)
    """


@compiled
def convolve2d(
    in1: ArrayLike,
    in2: ArrayLike,
    mode: _Mode = "full",
    boundary: _Boundary = "fill",
    fillvalue: complex = 0,
    *,
    method: _Method = "direct",
) -> Result:
    """`convolve` of two matrices, with a choice of what lies beyond `in1`'s edges.

    That is `fillvalue` for boundary "fill", the image again for "wrap", and its mirror image for
    "symm". `method` is `convolve`'s. The default keeps a NaN local, as SciPy does; "auto" is faster
    for a large `in2`.

    >>> print(cs.signal.convolve2d([[1, 2, 3]], [[1, 10]], "same", "wrap"))
    [[31 12 23]]
    """


@compiled
def correlate2d(
    in1: ArrayLike,
    in2: ArrayLike,
    mode: _Mode = "full",
    boundary: _Boundary = "fill",
    fillvalue: complex = 0,
    *,
    method: _Method = "direct",
) -> Result:
    """`correlate` of two matrices, with the boundaries and methods of `convolve2d`.

    Where `in2`'s length is even, mode "same" starts one output later than `correlate`'s.

    >>> print(cs.signal.correlate2d([[1, 2, 3, 4]], [[1, 0]], "same"))
    [[1 2 3 4]]
    """


@compiled
def circular_convolve(in1: ArrayLike, in2: ArrayLike, axes: AxesLike = None) -> Result:
    """The sum over i of `in1[i] * in2[(k - i) % n]`, on each of the axes; by default on all.

    The operands have equal lengths on those axes, and broadcast on the others.

    >>> print(cs.signal.circular_convolve([1, 2, 3], [0, 1, 0]))
    [3 1 2]
    """


@compiled
def circular_correlate(in1: ArrayLike, in2: ArrayLike, axes: AxesLike = None) -> Result:
    """The sum over i of `in1[(i + k) % n] * conj(in2[i])`, on each of the axes; by default on all.

    If `in1` is `in2` rolled by a shift, the peak is at that shift. Axes are as in
    `circular_convolve`.

    >>> print(cs.signal.circular_correlate([0, 0, 2, 1], [2, 1, 0, 0]))
    [0 2 5 2]
    """


publish(globals())
