"""Removing trends and noise."""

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
    """The data less their least-squares line along an axis, or their mean for type "constant".

    A new line starts at each position in `bp`. The work is in double precision, and `data` is never
    overwritten.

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
    """The taps that fit a polynomial to a window, and give its value or a derivative at `pos`.

    `pos` is by default the window's middle, and `delta` is the sample spacing. The taps are in the
    order for a convolution, or with `use="dot"` for a dot product with the window.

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
    """Replaces each sample by the value, or a derivative, of the polynomial that fits its window.

    In mode "interp" the polynomials of the first and last windows give the outputs near the ends.
    The other modes extend the signal.

    >>> print(cs.signal.savgol_filter([1, 4, 9, 16], 3, 2, deriv=1))
    [2. 4. 6. 8.]
    """


@compiled
def wiener(im: ArrayLike, mysize: AxesLike = None, noise: ArrayLike | None = None) -> Result:
    """Moves each sample towards its window's mean, by the share of the variance that is noise.

    The window is `mysize` long on every axis, by default 3. `noise` is a power, and by default the
    mean of the windows' variances. The result is in double precision.

    >>> print(cs.signal.wiener([3, 6, 3], noise=3))
    [3. 4. 3.]
    """


@compiled
def medfilt(volume: ArrayLike, kernel_size: AxesLike = None) -> Result:
    """The median of the window around each sample, with zeros past the edges.

    `kernel_size` is the window's odd length on every axis, or on each, and by default 3. A NaN
    counts as greater than any number, and reaches only the windows that hold it.

    >>> print(cs.signal.medfilt([1, 9, 2, 3]))
    [1 2 3 2]
    """


@compiled
def medfilt2d(input: ArrayLike, kernel_size: AxesLike = 3) -> Result:
    """`medfilt` for a 2-D array.

    >>> print(cs.signal.medfilt2d([[1, 9, 2], [4, 5, 6]], (1, 3)))
    [[1 2 2]
     [4 5 5]]
    """


@compiled
def order_filter(a: ArrayLike, domain: ArrayLike, rank: SupportsIndex) -> Result:
    """The value at `rank`, from 0 for the least, among the samples that `domain` marks around each.

    `domain` has an odd length on each of a's axes, and a fused function must capture it. Samples
    past the edges count as zeros.

    >>> print(cs.signal.order_filter([1, 2, 3], [1, 0, 1], 1))
    [2 3 2]
    """


publish(globals())
