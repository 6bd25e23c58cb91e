"""New arrays that the package has no function for."""

from __future__ import annotations

import operator
from typing import Literal

from cisoid import _creation, _elementwise, _manipulation
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._fuse import fuse
from cisoid._typing import DeviceLike, DTypeLike


def _above_diagonal(rows: int, columns: int, k: int, device: DeviceLike) -> Array:
    """How far each element of a matrix is above diagonal k."""
    k = max(-rows, min(operator.index(k), columns))
    row, column = (_creation.arange(n, device=device) for n in (rows, columns))
    return column - row[:, None] - k


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
) -> Array:
    """A matrix with ones on one diagonal, and zeros elsewhere.

    Args:
        n_rows: The number of rows.
        n_cols: The number of columns. By default, the matrix is square.
        k: How far the diagonal is above the main one; negative for below.
        dtype: The elements' type. By default, float64.
        device: Where to make it. By default, on the default device.

    Returns:
        An Array of shape (n_rows, n_cols).

    Examples:
        >>> print(cs.array_api.eye(1, 3, k=1))
        [[0. 1. 0.]]
    """
    shape = operator.index(n_rows), operator.index(n_rows if n_cols is None else n_cols)
    if min(shape) < 0:
        raise ValueError(f"eye: the shape is {shape}, but no length may be negative")
    return fuse(lambda: (_above_diagonal(*shape, k, device) == 0).astype(dtype))()


def _triangle(function: str, x: Array, k: int, side: int) -> Array:
    if x.ndim < 2:
        raise ValueError(f"{function}: shape {x.shape} has no matrices; it needs two axes")
    rows, columns = x.shape[-2:]

    def kept() -> Array:
        return _elementwise.where(side * _above_diagonal(rows, columns, k, x.device) >= 0, x, False)

    return fuse(kept)()


def tril(x: Array, /, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`.

    Args:
        x: Matrices on the last two axes.
        k: How far the diagonal, which is kept, is above the main one; negative for below.

    Returns:
        A new Array of x's shape and type.

    Examples:
        >>> print(cs.array_api.tril(cs.ones((1, 3)), k=1))
        [[1. 1. 0.]]
    """
    return _triangle("tril", x, k, -1)


def triu(x: Array, /, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`.

    Args:
        x: Matrices on the last two axes.
        k: How far the diagonal, which is kept, is above the main one; negative for below.

    Returns:
        A new Array of x's shape and type.

    Examples:
        >>> print(cs.array_api.triu(cs.ones((1, 3)), k=1))
        [[0. 1. 1.]]
    """
    return _triangle("triu", x, k, 1)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
    endpoint: bool = True,
) -> Array:
    """Evenly spaced values from start to stop.

    Args:
        start: The first value, real or complex.
        stop: The end of the range, real or complex.
        num: How many values there are.
        dtype: The elements' type. By default float64, or complex128 if either end is complex.
        device: Where to make it. By default, on the default device.
        endpoint: Whether the last value is `stop`, or one step short of it.

    Returns:
        An Array of shape (num,).

    Examples:
        >>> print(cs.array_api.linspace(0, 2j, 3))
        [0.+0.j 0.+1.j 0.+2.j]
    """
    if not isinstance(start, complex) and not isinstance(stop, complex):
        return _creation.linspace(start, stop, num, endpoint, dtype=dtype, device=device)
    real = _creation.linspace(start.real, stop.real, num, endpoint, device=device)
    imag = _creation.linspace(start.imag, stop.imag, num, endpoint, device=device)
    line = _elementwise.make_complex(real, imag)
    return line if dtype is None else line.astype(dtype, copy=False)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """The coordinates of a grid's points.

    Args:
        *arrays: The positions along each of the grid's axes.
        indexing: With "ij" the axes are in the arrays' order, and with "xy" the first two are
            exchanged.

    Returns:
        A list with a new Array of the grid's shape for each of `arrays`.

    Examples:
        >>> print(*cs.array_api.meshgrid(cs.arange(2), cs.asarray([7])))
        [[0 1]] [[7 7]]
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is {indexing!r}, but must be xy or ij")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = [arrays[axis].size for axis in axes]
    lines = (x.reshape(-1, *[1] * (len(axes) - 1 - k)) for x, k in zip(arrays, axes, strict=True))
    return [_manipulation.broadcast_to(line, shape).copy() for line in lines]


publish(globals())
