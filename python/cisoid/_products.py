"""Outer and matrix products."""

from __future__ import annotations

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result


@compiled
def outer(a: ArrayLike, b: ArrayLike, out: ArrayLike | None = None) -> Result:
    """The matrix of a[i] * b[j]. Nothing is conjugated.

    Args:
        a: The factor of each row, taken as flat.
        b: The factor of each column, taken as flat.
        out: An array of the result's shape that receives it and is returned.

    Returns:
        An array of shape (a.size, b.size).

    Examples:
        >>> cs.outer([1, 2], [1, 10])
        array([[ 1, 10],
               [ 2, 20]])
    """


@compiled
def matmul(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The matrix product over the last two axes, as `x1 @ x2`.

    Args:
        x1: Matrices of shape (..., m, k). A 1-D array is one row.
        x2: Matrices of shape (..., k, n), whose leading axes broadcast with x1's. A 1-D array is
            one column.
        out: An array of the result's shape that receives it and is returned. It may overlap the
            operands.

    Returns:
        An array of shape (..., m, n), in the type of `x1 * x2`. It lacks m if `x1` is 1-D, and n if
        `x2` is.

    Examples:
        >>> cs.matmul([[1, 2], [3, 4]], [1, 10])
        array([21, 43])
    """


publish(globals())
