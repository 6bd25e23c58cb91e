"""Fourier transforms of complex, real and Hermitian signals."""

from __future__ import annotations

from typing import Literal, SupportsIndex, TypeAlias

from cisoid._binding import compiled, publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, AxesLike, Result

_Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None

_MEANINGS = dict(
    x="The signal, real or complex.",
    n="Pad with zeros or cut to this length first. By default, the length on `axis`.",
    axis="The axis to transform.",
    s=(
        "Pad with zeros or cut to these lengths first, one for each of the axes. -1 keeps a "
        "length, and by default all are kept."
    ),
    axes="The axes to transform. By default all, or as many last ones as `s` has.",
    norm=(
        'Which direction is divided by the number of points: the inverse for "backward" or '
        'None, or the "forward" one. "ortho" divides both by its square root.'
    ),
    overwrite_x="It has no effect: `x` is never overwritten.",
    workers="It is checked but has no effect: `cisoid.set_num_threads` sets the threads.",
    plan="It must be None, since plans are made and cached for you.",
)
_transform = shared_arguments(**_MEANINGS)


@_transform
@compiled
def fft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The discrete Fourier transform along one axis.

    Returns:
        The spectrum, with `n` bins on `axis`: complex64 for single precision, else complex128.

    Examples:
        >>> print(cs.fft.fft([1, 2 + 1j, 3, 4]))
        [10.+1.j -1.+2.j -2.-1.j -3.-2.j]
    """


@_transform
@compiled
def ifft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The inverse of `fft`.

    Args:
        x: The spectrum, with zero frequency first.

    Returns:
        The signal, with `n` samples on `axis`: complex64 for single precision, else complex128.

    Examples:
        >>> print(cs.fft.ifft([4 + 4j, 8j], n=2))
        [2.+6.j 2.-2.j]
    """


@_transform
@compiled
def rfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The bins of non-negative frequency in the `fft` of a real signal.

    Args:
        x: The real signal.

    Returns:
        The spectrum, with `n // 2 + 1` bins on `axis`: complex64 for float32, else complex128.

    Examples:
        >>> print(abs(cs.fft.rfft([4, 4, 1, 0])))
        [9. 5. 1.]
    """


@_transform
@compiled
def irfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The real inverse of `rfft`.

    Args:
        x: The bins of non-negative frequency. The imaginary parts at DC and Nyquist are ignored.
        n: The output's length, for which `x` is cut or padded to `n // 2 + 1` bins. By default it
            is `2 * (bins - 1)`, so an odd one must be given.

    Returns:
        The signal, with `n` samples on `axis`: float32 for single precision, else float64.

    Examples:
        >>> print(cs.fft.irfft([10, -2 + 2j, -2]))
        [1. 2. 3. 4.]
    """


@_transform
@compiled
def hfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The real spectrum of a signal with Hermitian symmetry, from its first half.

    Args:
        x: The signal's first half.
        n: The output's length, for which `x` is cut or padded to `n // 2 + 1` samples. By default
            it is `2 * (samples - 1)`, so an odd one must be given.

    Returns:
        The spectrum, with `n` bins on `axis`: float32 for single precision, else float64.

    Examples:
        >>> print(cs.fft.hfft([1, 2 + 1j, 5]))
        [10. -2.  2. -6.]
    """


@_transform
@compiled
def ihfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The inverse of `hfft`: the first half of the signal that has a real spectrum.

    Args:
        x: The real spectrum.

    Returns:
        The signal, with `n // 2 + 1` samples on `axis`: complex64 for float32, else complex128.

    Examples:
        >>> print(cs.fft.ihfft([10, -2, 2, -6]).real)
        [1. 2. 5.]
    """


@_transform
@compiled
def fft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`fftn` over the last two axes by default.

    Args:
        axes: The axes to transform. None is as in `fftn`.

    Returns:
        The spectrum, with lengths `s` on the axes: complex64 for single precision, else complex128.

    Examples:
        >>> print(cs.fft.fft2([[1, 2], [3, 10]]).real)
        [[ 16.  -8.]
         [-10.   6.]]
    """


@_transform
@compiled
def fftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`fft` over several axes.

    Returns:
        The spectrum, with lengths `s` on the axes: complex64 for single precision, else complex128.

    Examples:
        >>> cs.fft.fftn(np.ones((2, 3, 5))).shape
        (2, 3, 5)
    """


@_transform
@compiled
def ifft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ifftn` over the last two axes by default.

    Args:
        x: The spectrum, with zero frequency first.
        axes: The axes to transform. None is as in `ifftn`.

    Returns:
        The signal, with lengths `s` on the axes: complex64 for single precision, else complex128.

    Examples:
        >>> print(cs.fft.ifft2([[1, 2], [3, 10]]).real)
        [[ 4.  -2. ]
         [-2.5  1.5]]
    """


@_transform
@compiled
def ifftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ifft` over several axes.

    Args:
        x: The spectrum, with zero frequency first.

    Returns:
        The signal, with lengths `s` on the axes: complex64 for single precision, else complex128.

    Examples:
        >>> cs.fft.ifftn(np.ones((2, 3, 5))).shape
        (2, 3, 5)
    """


@_transform
@compiled
def rfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`rfftn` over the last two axes by default.

    Args:
        x: The real signal.
        axes: The axes to transform. None is as in `rfftn`.

    Returns:
        The spectrum, with `s[-1] // 2 + 1` bins on the last of the axes: complex64 for float32,
        else complex128.

    Examples:
        >>> print(cs.fft.rfft2([[1, 2], [3, 10]]).real)
        [[ 16.  -8.]
         [-10.   6.]]
    """


@_transform
@compiled
def rfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`rfft` over several axes. The last of them is halved.

    Args:
        x: The real signal.

    Returns:
        The spectrum, with `s[-1] // 2 + 1` bins on the last of the axes: complex64 for float32,
        else complex128.

    Examples:
        >>> cs.fft.rfftn(np.ones((2, 3, 5))).shape
        (2, 3, 3)
    """


@_transform
@compiled
def irfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`irfftn` over the last two axes by default.

    Args:
        x: A spectrum as `rfft2` gives it.
        s: The output's length on each of the axes, where -1 keeps that of `x`. By default x's own,
            but `2 * (bins - 1)` on the last.
        axes: The axes to transform. None is as in `irfftn`.

    Returns:
        The signal, with lengths `s` on the axes: float32 for single precision, else float64.

    Examples:
        >>> print(cs.fft.irfft2([[1, 2], [3, 10]]))
        [[ 4.  -2. ]
         [-2.5  1.5]]
    """


@_transform
@compiled
def irfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The inverse of `rfftn`. The last of the axes is the halved one.

    Args:
        x: A spectrum as `rfftn` gives it.
        s: The output's length on each of the axes, where -1 keeps that of `x`. By default x's own,
            but `2 * (bins - 1)` on the last.

    Returns:
        The signal, with lengths `s` on the axes: float32 for single precision, else float64.

    Examples:
        >>> cs.fft.irfftn(np.ones((2, 3, 5))).shape
        (2, 3, 8)
    """


@_transform
@compiled
def hfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`hfftn` over the last two axes by default.

    Args:
        x: The first half, on the last of the axes, of a signal with Hermitian symmetry.
        s: The output's length on each of the axes, where -1 keeps that of `x`. By default x's own,
            but `2 * (samples - 1)` on the last.
        axes: The axes to transform. None is as in `hfftn`.

    Returns:
        The spectrum, with lengths `s` on the axes: float32 for single precision, else float64.

    Examples:
        >>> print(cs.fft.hfft2([[1, 2], [3, 10]]))
        [[ 16.  -8.]
         [-10.   6.]]
    """


@_transform
@compiled
def hfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`hfft` over several axes.

    Args:
        x: The first half, on the last of the axes, of a signal with Hermitian symmetry.
        s: The output's length on each of the axes, where -1 keeps that of `x`. By default x's own,
            but `2 * (samples - 1)` on the last.

    Returns:
        The spectrum, with lengths `s` on the axes: float32 for single precision, else float64.

    Examples:
        >>> cs.fft.hfftn(np.ones((2, 3, 5))).shape
        (2, 3, 8)
    """


@_transform
@compiled
def ihfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ihfftn` over the last two axes by default.

    Args:
        x: The real spectrum.
        axes: The axes to transform. None is as in `ihfftn`.

    Returns:
        The signal, with `s[-1] // 2 + 1` samples on the last of the axes: complex64 for float32,
        else complex128.

    Examples:
        >>> print(cs.fft.ihfft2([[1, 2], [3, 10]]).real)
        [[ 4.  -2. ]
         [-2.5  1.5]]
    """


@_transform
@compiled
def ihfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ihfft` over several axes. The last of them is halved.

    Args:
        x: The real spectrum.

    Returns:
        The signal, with `s[-1] // 2 + 1` samples on the last of the axes: complex64 for float32,
        else complex128.

    Examples:
        >>> cs.fft.ihfftn(np.ones((2, 3, 5))).shape
        (2, 3, 3)
    """


publish(globals())
