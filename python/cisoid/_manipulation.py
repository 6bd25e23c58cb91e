"""Views, and copies that rearrange or convert elements, each as NumPy's of the same name."""

import functools
from collections.abc import Sequence
from typing import Literal, SupportsIndex

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, DTypeLike, Result, ShapeLike


@compiled
def reshape(a: ArrayLike, /, shape: ShapeLike) -> Result:
    """A view if the strides allow one, otherwise a copy. One length may be -1.

    >>> cs.reshape([1, 2, 3, 4], (-1, 2))
    array([[1, 2],
           [3, 4]])
    """


def ravel(a: ArrayLike) -> Result:
    """The elements on one axis, in row-major order: a view if they lie in that order.

    >>> cs.ravel([[1, 2], [3, 4]])
    array([1, 2, 3, 4])
    """
    return _core.reshape(_core.ascontiguousarray(a), -1)


@compiled
def transpose(a: ArrayLike, axes: AxesLike = None) -> Result:
    """A view with the axes permuted; by default, reversed.

    >>> cs.transpose(cs.zeros((2, 3, 4)), (1, 0, 2)).shape
    (3, 2, 4)
    """


@compiled
def swapaxes(a: ArrayLike, axis1: SupportsIndex, axis2: SupportsIndex) -> Result:
    """A view with two axes exchanged.

    >>> cs.swapaxes(cs.zeros((2, 3, 4)), 0, -1).shape
    (4, 3, 2)
    """


@compiled
def moveaxis(a: ArrayLike, source: SupportsIndex, destination: SupportsIndex) -> Result:
    """A view with one axis moved.

    >>> cs.moveaxis(cs.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
    """


@compiled
def expand_dims(a: ArrayLike, axis: SupportsIndex) -> Result:
    """A view with a new axis of length 1.

    >>> cs.expand_dims([1, 2], 0)
    array([[1, 2]])
    """


@compiled
def squeeze(a: ArrayLike, axis: AxesLike = None) -> Result:
    """A view without axes of length 1; by default, without all of them.

    >>> cs.squeeze([[1, 2]])
    array([1, 2])
    """


@compiled
def flip(m: ArrayLike, axis: AxesLike = None) -> Result:
    """A view reversed along axes; by default, along all.

    >>> cs.flip([1, 2, 3])
    array([3, 2, 1])
    """


@compiled
def broadcast_to(array: ArrayLike, shape: ShapeLike) -> Result:
    """A read-only view, repeated to a shape.

    >>> cs.broadcast_to([1, 2], (2, 2))
    array([[1, 2],
           [1, 2]])
    """


def broadcast_shapes(*shapes: ShapeLike) -> tuple[int, ...]:
    """The shape that these broadcast to.

    >>> cs.broadcast_shapes((3, 1), (4,))
    (3, 4)
    """
    return functools.reduce(_core.broadcast_shapes, shapes, ())


@compiled
def sliding_window_view(x: ArrayLike, window_shape: ShapeLike, axis: AxesLike = None) -> Result:
    """A read-only view of every window of a shape, on new trailing axes.

    >>> cs.sliding_window_view([1, 2, 3], 2)
    array([[1, 2],
           [2, 3]])
    """


@compiled
def copy(a: ArrayLike) -> Result:
    """A new row-major array of the same values.

    >>> cs.copy(cs.zeros((2, 3)).T).is_contiguous
    True
    """


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> Result:
    """`a`'s own elements if they are row-major with no gaps and of that type, otherwise a copy.

    >>> cs.ascontiguousarray(cs.zeros(4)[::2]).strides
    (8,)
    """
    if dtype is None or getattr(a, "dtype", None) == np.dtype(dtype).name:
        return _core.ascontiguousarray(a)
    return _core.astype(a, dtype)


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True) -> Result:
    """A converted copy; with `copy=False`, x itself if it has that type.

    Float to integer truncates and saturates, and NaN gives 0. Complex to real raises DTypeError.

    >>> cs.astype([1.7, 300.0], cs.int8)
    array([  1, 127], dtype=int8)
    """
    if not copy and isinstance(x, _core.Array | np.ndarray) and x.dtype == np.dtype(dtype):
        return x
    return _core.astype(x, dtype)


def concatenate(arrays: Sequence[ArrayLike], /, axis: SupportsIndex | None = 0) -> Result:
    """The arrays joined along an axis; with None, flattened and joined.

    >>> cs.concatenate([[1, 2], [3]])
    array([1, 2, 3])
    """
    if axis is None:
        arrays, axis = [ravel(x) for x in arrays], 0
    return _core.concatenate(arrays, axis=axis)


@compiled
def stack(arrays: Sequence[ArrayLike], axis: SupportsIndex = 0) -> Result:
    """Arrays of one shape joined along a new axis.

    >>> cs.stack([[1, 2], [3, 4]], axis=1)
    array([[1, 3],
           [2, 4]])
    """


def pad(
    array: ArrayLike,
    pad_width: int | Sequence[int] | Sequence[Sequence[int]],
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: complex = 0,
) -> Result:
    """The array extended by one width, one (before, after) pair, or a pair for each axis.

    >>> cs.pad([1, 2, 3], (1, 2), "reflect")
    array([2, 1, 2, 3, 2, 1])
    """
    rows = np.atleast_2d(pad_width).tolist()
    pairs = [row * 2 if len(row) == 1 else row for row in rows]
    return _core.pad(array, pairs, mode=mode, constant_values=constant_values)


@compiled
def roll(a: ArrayLike, shift: ShapeLike, axis: AxesLike = None) -> Result:
    """The array shifted circularly; with no axis, as if it were flat.

    >>> cs.roll([1, 2, 3], 1)
    array([3, 1, 2])
    """


@compiled
def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: SupportsIndex | None = None,
    *,
    mode: Literal["raise", "wrap", "clip"] = "raise",
) -> Result:
    """The elements at integer indices along an axis; with no axis, as if `a` were flat.

    Mode "raise" waits for the device, to raise IndexError for an index past either end.

    >>> cs.take([10, 20, 30], [2, 4], mode="wrap")
    array([30, 20])
    """


@compiled
def tile(A: ArrayLike, reps: ShapeLike) -> Result:
    """Whole copies of `A`, side by side. The counts line up with its last axes.

    >>> cs.tile([1, 2], 2)
    array([1, 2, 1, 2])
    """


@compiled
def repeat(a: ArrayLike, repeats: ArrayLike, axis: SupportsIndex | None = None) -> Result:
    """Each element several times in a row. With no axis, `a` is taken as flat.

    `repeats` is one count, or one for each element. It sets the shape, so it cannot be traced.

    >>> cs.repeat([1, 2], [3, 1])
    array([1, 1, 1, 2])
    """


publish(globals())
