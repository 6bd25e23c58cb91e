"""Removing trends and noise."""

from __future__ import annotations

from types import ModuleType
from typing import Literal, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, DeviceLike, DTypeLike, Result

_TRENDS = {"l": "linear", "c": "constant"}


def detrend(
    data: ArrayLike,
    axis: SupportsIndex = -1,
    type: Literal["linear", "l", "constant", "c"] = "linear",
    bp: ArrayLike = 0,
    overwrite_data: bool = False,
) -> Result:
    """Subtracts from a signal its least-squares line, or its mean.

    The work is in double precision.

    Args:
        data: The signal, real or complex.
        axis: The axis of time.
        type: "linear" or "l" for the line, and "constant" or "c" for the mean.
        bp: A position or several, from 0 to the length, at which a new line starts. Type "constant"
            ignores them.
        overwrite_data: Taken for SciPy's sake, and ignored: `data` is never overwritten.

    Returns:
        A new array of `data`'s shape, and of its type if that is floating-point, or else float64.

    Examples:
        >>> print(cs.signal.detrend([1, 5, 3]))
        [-1.  2. -1.]
    """
    return _core.signal.detrend(data, axis=axis, type=_TRENDS.get(type, type), bp=bp)


@compiled
def savgol_coeffs(
    window_length: SupportsIndex,
    polyorder: SupportsIndex,
    deriv: SupportsIndex = 0,
    delta: float = 1.0,
    pos: float | None = None,
    use: Literal["conv", "dot"] = "conv",
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The taps that fit a polynomial to a window, and give its value or a derivative at one point.

    Args:
        window_length: Samples in the window that each polynomial is fitted to.
        polyorder: The polynomial's degree, less than `window_length`.
        deriv: Which derivative to give. 0 is the value, and any above `polyorder` gives zeros.
        delta: The spacing of the samples, which scales a derivative.
        pos: That point, in samples from the window's start. It may be a fraction, and is by default
            the middle.
        use: "conv" orders the taps for a convolution, and "dot" for a dot product with the window.
        xp: `numpy` for a NumPy result, or `cisoid` for an Array.
        device: The device on which to give the result as an Array. None gives a NumPy array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `(window_length,)`.

    Examples:
        >>> print(cs.signal.savgol_coeffs(5, 2) * 35)
        [-3. 12. 17. 12. -3.]
    """


@compiled
def savgol_filter(
    x: ArrayLike,
    window_length: SupportsIndex,
    polyorder: SupportsIndex,
    deriv: SupportsIndex = 0,
    delta: float = 1.0,
    axis: SupportsIndex = -1,
    mode: Literal["mirror", "constant", "nearest", "wrap", "interp"] = "interp",
    cval: complex = 0.0,
) -> Result:
    """Smooths or differentiates a signal, by fitting a polynomial to the window around each sample.

    This is the Savitzky-Golay filter. A window of even length is centred half a sample later.

    Args:
        x: The signal, real or complex.
        window_length: Samples in the window that each polynomial is fitted to.
        polyorder: The polynomial's degree, less than `window_length`.
        deriv: Which derivative to give. 0 is the value, and any above `polyorder` gives zeros.
        delta: The spacing of the samples, which scales a derivative.
        axis: The axis of time.
        mode: With "interp", the polynomials of the first and last windows give the outputs near the
            ends, so `x` must be a window long. The others extend `x`: mirrored in its end sample
            ("mirror"), held ("nearest"), from its other end ("wrap"), or with `cval` ("constant").
        cval: The value for mode "constant".

    Returns:
        An array of `x`'s shape, and of its type if that is floating-point, or else float64.

    Examples:
        >>> print(cs.signal.savgol_filter([1, 4, 9, 16], 3, 2, deriv=1))
        [2. 4. 6. 8.]
    """


@compiled
def wiener(im: ArrayLike, mysize: AxesLike = None, noise: ArrayLike | None = None) -> Result:
    """Moves each sample towards its window's mean, by the share of the variance that is noise.

    So flat parts are smoothed, and edges are kept. Samples past the ends count as zeros.

    Args:
        im: The signal or image, with any number of axes.
        mysize: The window's length on every axis, or a length for each. By default 3.
        noise: The noise's variance: a number, or an array that broadcasts to `im`. By default the
            mean of the windows' variances.

    Returns:
        An array of `im`'s shape, as float64 or complex128.

    Examples:
        >>> print(cs.signal.wiener([3, 6, 3], noise=3))
        [3. 4. 3.]
    """


@compiled
def medfilt(volume: ArrayLike, kernel_size: AxesLike = None) -> Result:
    """The median of the window around each sample, with zeros past the edges.

    A NaN counts as greater than any number, and reaches only the windows that hold it. It warns if
    the window is longer than an axis.

    Args:
        volume: Integers or real numbers, with any number of axes.
        kernel_size: The window's odd length on every axis, or a length for each. None is 3.

    Returns:
        An array of `volume`'s shape and type.

    Examples:
        >>> print(cs.signal.medfilt([1, 9, 2, 3]))
        [1 2 3 2]
    """


@compiled
def medfilt2d(input: ArrayLike, kernel_size: AxesLike = 3) -> Result:
    """The median of the window around each pixel: `medfilt` for a 2-D array.

    Args:
        input: The image, of integers or real numbers.
        kernel_size: The window's odd length on every axis, or a length for each. None is 3.

    Returns:
        An array of `input`'s shape and type.

    Examples:
        >>> print(cs.signal.medfilt2d([[1, 9, 2], [4, 5, 6]], (1, 3)))
        [[1 2 2]
         [4 5 5]]
    """


@compiled
def order_filter(a: ArrayLike, domain: ArrayLike, rank: SupportsIndex) -> Result:
    """The value of a given rank among chosen neighbours of each sample, with zeros past the edges.

    Args:
        a: Integers or real numbers, with any number of axes.
        domain: A mask, centred on the sample, that is not zero at the neighbours that count. It has
            an odd length on each of `a`'s axes. A fused function must capture it.
        rank: Which of the sorted values to take: 0 is the least, and -1 the greatest.

    Returns:
        An array of `a`'s shape and type.

    Examples:
        >>> print(cs.signal.order_filter([1, 2, 3], [1, 0, 1], 1))
        [2 3 2]
    """


publish(globals())
