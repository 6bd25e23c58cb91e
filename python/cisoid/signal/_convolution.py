"""Convolution and correlation."""

from __future__ import annotations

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
    """The convolution of two arrays, over all their axes.

    Args:
        in1: The signal, with any number of axes.
        in2: The filter, with as many axes.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        method: "direct" sums the products, "fft" uses transforms, and "auto" chooses by the shapes
            and types. Only "direct" keeps a NaN to the outputs whose sums contain it.

    Returns:
        For lengths n and m on an axis, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers give exact int64 results, or raise OverflowError.

    Examples:
        >>> print(cs.signal.convolve([1, 2, 3], [1, 10]))
        [ 1 12 23 30]
    """


@compiled
def correlate(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", method: _Method = "auto"
) -> Result:
    """The cross-correlation of two arrays: `convolve` with `in2` reversed and conjugated.

    `correlation_lags` gives each output's lag.

    Args:
        in1: The signal, with any number of axes.
        in2: The pattern to slide along it, with as many axes.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        method: "direct" sums the products, "fft" uses transforms, and "auto" chooses by the shapes
            and types. Only "direct" keeps a NaN to the outputs whose sums contain it.

    Returns:
        For lengths n and m on an axis, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers give exact int64 results, or raise OverflowError.

    Examples:
        >>> print(cs.signal.correlate([1, 2, 3], [1, 10], "valid"))
        [21 32]
    """


def choose_conv_method(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", measure: bool = False
) -> Any:
    """The method that `convolve` takes for these operands when it is left to choose.

    The choice depends on their shapes and types, and integers are taken to fill their type's range.

    Args:
        in1: The signal.
        in2: The filter, with as many axes.
        mode: The mode of the convolution: "full", "same" or "valid".
        measure: Whether to run and time both methods instead.

    Returns:
        "direct" or "fft". With `measure` it is `(method, times)`, which are the faster one and a
        dict of each method's time in seconds.

    Examples:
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
    """The lag of each output of a 1-D `correlate`, in samples.

    A peak at a positive lag means that `in1` is later than `in2`.

    Args:
        in1_len: The length of `correlate`'s first operand.
        in2_len: The length of its second.
        mode: Its mode: "full", "same" or "valid".
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        The lags, as a rising 1-D int64 array.

    Examples:
        >>> print(cs.signal.correlation_lags(3, 2))
        [-1  0  1  2]
    """


@compiled
def fftconvolve(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", axes: AxesLike = None
) -> Result:
    """The convolution of two arrays over chosen axes, by the fastest method.

    Args:
        in1: The signal, with any number of axes.
        in2: The filter, with as many axes.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        axes: The axis or axes to convolve along. By default all. The operands broadcast on the
            others, in every mode.

    Returns:
        For lengths n and m on one of `axes`, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers are converted to float64, unless the convolution is
        only a product.

    Examples:
        >>> print(cs.signal.fftconvolve([[1.0, 2.0]], [[1, 1], [1, 10]], axes=1))
        [[ 1.  3.  2.]
         [ 1. 12. 20.]]
    """


@compiled
def oaconvolve(
    in1: ArrayLike, in2: ArrayLike, mode: _Mode = "full", axes: AxesLike = None
) -> Result:
    """The same as `fftconvolve`, which cuts a long operand into frames wherever that is faster.

    Args:
        in1: The signal, with any number of axes.
        in2: The filter, with as many axes.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        axes: The axis or axes to convolve along. By default all. The operands broadcast on the
            others, in every mode.

    Returns:
        For lengths n and m on one of `axes`, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers are converted to float64, unless the convolution is
        only a product.

    Examples:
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
    """The convolution of two matrices, with a choice of what lies beyond the first one's edges.

    Args:
        in1: The image, a 2-D array.
        in2: The filter, a 2-D array.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        boundary: What lies beyond `in1`'s edges: `fillvalue` for "fill", the image again for "wrap"
            or "circular", and its mirror image for "symm" or "symmetric".
        fillvalue: The value for boundary "fill". The result's type must hold it.
        method: "direct" sums the products, which keeps a NaN local, as SciPy does. "fft" uses
            transforms. "auto" chooses, and is faster than "direct" for a large `in2`.

    Returns:
        For lengths n and m on an axis, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers give exact int64 results, or raise OverflowError.

    Examples:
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
    """The cross-correlation of two matrices, with a choice of what lies beyond the first's edges.

    Where `in2`'s length is even, mode "same" starts one output later than `correlate`'s.

    Args:
        in1: The image, a 2-D array.
        in2: The pattern to slide over it, a 2-D array. It is conjugated.
        mode: "full" gives an output for every overlap, "same" the centre of that in `in1`'s shape,
            and "valid" only the outputs at which one operand lies wholly within the other.
        boundary: What lies beyond `in1`'s edges: `fillvalue` for "fill", the image again for "wrap"
            or "circular", and its mirror image for "symm" or "symmetric".
        fillvalue: The value for boundary "fill". The result's type must hold it.
        method: "direct" sums the products, which keeps a NaN local, as SciPy does. "fft" uses
            transforms. "auto" chooses, and is faster than "direct" for a large `in2`.

    Returns:
        For lengths n and m on an axis, `n + m - 1` outputs in mode "full", n in "same", and
        `abs(n - m) + 1` in "valid". Integers give exact int64 results, or raise OverflowError.

    Examples:
        >>> print(cs.signal.correlate2d([[1, 2, 3, 4]], [[1, 0]], "same"))
        [[1 2 3 4]]
    """


@compiled
def circular_convolve(in1: ArrayLike, in2: ArrayLike, axes: AxesLike = None) -> Result:
    """The circular convolution: output k is the sum over i of `in1[i] * in2[(k - i) % n]`.

    Args:
        in1: The signal.
        in2: The filter.
        axes: The axis or axes to work along, on which the operands have equal lengths. By default
            all. The operands broadcast on the others.

    Returns:
        An array of the operands' broadcast shape. Integers give exact int64 results.

    Examples:
        >>> print(cs.signal.circular_convolve([1, 2, 3], [0, 1, 0]))
        [3 1 2]
    """


@compiled
def circular_correlate(in1: ArrayLike, in2: ArrayLike, axes: AxesLike = None) -> Result:
    """The circular correlation: output k is the sum over i of `in1[(i + k) % n] * conj(in2[i])`.

    If `in1` is `in2` rolled by a shift, the peak is at that shift.

    Args:
        in1: The signal.
        in2: The pattern to look for in it.
        axes: The axis or axes to work along, on which the operands have equal lengths. By default
            all. The operands broadcast on the others.

    Returns:
        An array of the operands' broadcast shape. Integers give exact int64 results.

    Examples:
        >>> print(cs.signal.circular_correlate([0, 0, 2, 1], [2, 1, 0, 0]))
        [0 2 5 2]
    """


publish(globals())
