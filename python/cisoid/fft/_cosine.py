"""Cosine and sine transforms."""

from __future__ import annotations

from typing import SupportsIndex

from cisoid._binding import compiled, publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, AxesLike, Result
from cisoid.fft._fourier import _MEANINGS, _Norm

_OWN_MEANINGS = dict(
    x="The signal. The two parts of a complex one are transformed separately.",
    type="1, 2, 3 or 4. For an inverse, the type that is undone.",
    norm=(
        'Which direction is divided by the period N: the inverse for "backward" or None, or the '
        '"forward" one. "ortho" divides both by its square root. N is twice the length, but for '
        "type 1 it is 2 less in a cosine transform and 2 more in a sine transform."
    ),
    orthogonalize=(
        "Whether to weight the end points so that the matrix is orthogonal. By default, only if "
        '`norm` is "ortho".'
    ),
)
_transform = shared_arguments(**_MEANINGS | _OWN_MEANINGS)


@_transform
@compiled
def dct(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The discrete cosine transform along one axis.

    Type 1 needs a length of 2 or more.

    Returns:
        `n` coefficients on `axis`, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.dct([1, 2, 3, 4]).round(3) + 0)
        [20.    -6.309  0.    -0.448]
    """


@_transform
@compiled
def idct(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dct` with the same `type` and `norm`.

    Args:
        x: The coefficients, real or complex.

    Returns:
        `n` samples on `axis`, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.idct([8, 0, 0, 0]))
        [1. 1. 1. 1.]
    """


@_transform
@compiled
def dst(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The discrete sine transform along one axis.

    Returns:
        `n` coefficients on `axis`, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.dst([1, 2, 3, 4]).round(3))
        [13.066 -5.657  5.412 -4.   ]
    """


@_transform
@compiled
def idst(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dst` with the same `type` and `norm`.

    Args:
        x: The coefficients, real or complex.

    Returns:
        `n` samples on `axis`, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.idst([0, 0, 0, 8]))
        [ 1. -1.  1. -1.]
    """


@_transform
@compiled
def dctn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    orthogonalize: bool | None = None,
) -> Result:
    """`dct` along each of several axes.

    Returns:
        Coefficients with lengths `s` on the axes, in x's type if it is floating-point, else
        float64.

    Examples:
        >>> print(cs.fft.dctn([[1, 2], [3, 5]], norm="ortho"))
        [[ 5.5 -1.5]
         [-2.5  0.5]]
    """


@_transform
@compiled
def idctn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dctn`.

    Args:
        x: The coefficients, real or complex.

    Returns:
        Samples with lengths `s` on the axes, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.idctn([[16, 0], [0, 0]]))
        [[1. 1.]
         [1. 1.]]
    """


@_transform
@compiled
def dstn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """`dst` along each of several axes.

    Returns:
        Coefficients with lengths `s` on the axes, in x's type if it is floating-point, else
        float64.

    Examples:
        >>> print(cs.fft.dstn([[1, 2], [3, 5]], norm="ortho"))
        [[ 5.5 -1.5]
         [-2.5  0.5]]
    """


@_transform
@compiled
def idstn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dstn`.

    Args:
        x: The coefficients, real or complex.

    Returns:
        Samples with lengths `s` on the axes, in x's type if it is floating-point, else float64.

    Examples:
        >>> print(cs.fft.idstn([[0, 0], [0, 16]]))
        [[ 1. -1.]
         [-1.  1.]]
    """


publish(globals())
