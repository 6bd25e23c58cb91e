"""Outer and matrix products."""

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result


@compiled
def outer(a: ArrayLike, b: ArrayLike, out: ArrayLike | None = None) -> Result:
    """The matrix of a[i] * b[j], with each operand taken as flat.

    >>> cs.outer([1, 2], [1, 10])
    array([[ 1, 10],
           [ 2, 20]])
    """


@compiled
def matmul(x1: ArrayLike, x2: ArrayLike, /, out: ArrayLike | None = None) -> Result:
    """The matrix product over the last two axes, as `x1 @ x2`. The other axes broadcast.

    A 1-D `x1` is a row and a 1-D `x2` a column, and the result then lacks that axis.

    >>> cs.matmul([[1, 2], [3, 4]], [1, 10])
    array([21, 43])
    """


publish(globals())
