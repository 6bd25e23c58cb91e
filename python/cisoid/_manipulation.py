"""Views, and copies that rearrange or convert elements, each as NumPy's of the same name."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Literal, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Array
from cisoid._creation import arange
from cisoid._foreign import is_array
from cisoid._fuse import fuse
from cisoid._typing import ArrayLike, AxesLike, DTypeLike, Result, ShapeLike


@compiled
def reshape(a: ArrayLike, /, shape: ShapeLike) -> Result:
    """The same elements, in row-major order, under another shape.

    Args:
        a: The array.
        shape: The new shape, of the same size. One length may be -1, for whatever is left.

    Returns:
        A view if the strides allow one, otherwise a copy.

    Examples:
        >>> cs.reshape([1, 2, 3, 4], (-1, 2))
        array([[1, 2],
               [3, 4]])
    """


def ravel(a: ArrayLike) -> Result:
    """The elements on one axis, in row-major order.

    Args:
        a: The array.

    Returns:
        A view if they lie in that order with no gaps, otherwise a copy.

    Examples:
        >>> cs.ravel([[1, 2], [3, 4]])
        array([1, 2, 3, 4])
    """
    return _core.reshape(_core.ascontiguousarray(a), -1)


@compiled
def transpose(a: ArrayLike, axes: AxesLike = None) -> Result:
    """The array with its axes permuted.

    Args:
        a: The array.
        axes: For each axis of the result, the axis of `a` that it is. By default, they are
            reversed.

    Returns:
        A view.

    Examples:
        >>> cs.transpose(cs.zeros((2, 3, 4)), (1, 0, 2)).shape
        (3, 2, 4)
    """


@compiled
def swapaxes(a: ArrayLike, axis1: SupportsIndex, axis2: SupportsIndex) -> Result:
    """The array with two axes exchanged.

    Args:
        a: The array.
        axis1: One of the axes.
        axis2: The other.

    Returns:
        A view.

    Examples:
        >>> cs.swapaxes(cs.zeros((2, 3, 4)), 0, -1).shape
        (4, 3, 2)
    """


@compiled
def moveaxis(a: ArrayLike, source: SupportsIndex, destination: SupportsIndex) -> Result:
    """The array with one axis moved, and the others in their order.

    Args:
        a: The array.
        source: The axis to move.
        destination: Its position in the result.

    Returns:
        A view.

    Examples:
        >>> cs.moveaxis(cs.zeros((2, 3, 4)), 0, -1).shape
        (3, 4, 2)
    """


@compiled
def expand_dims(a: ArrayLike, axis: SupportsIndex) -> Result:
    """The array with a new axis of length 1.

    Args:
        a: The array.
        axis: The new axis's position in the result.

    Returns:
        A view.

    Examples:
        >>> cs.expand_dims([1, 2], 0)
        array([[1, 2]])
    """


@compiled
def squeeze(a: ArrayLike, axis: AxesLike = None) -> Result:
    """The array without axes of length 1.

    Args:
        a: The array.
        axis: The axis or axes to drop, which must have length 1. By default, all that have.

    Returns:
        A view.

    Examples:
        >>> cs.squeeze([[1, 2]])
        array([1, 2])
    """


@compiled
def flip(m: ArrayLike, axis: AxesLike = None) -> Result:
    """The array reversed along axes.

    Args:
        m: The array.
        axis: The axis or axes to reverse. By default, all.

    Returns:
        A view.

    Examples:
        >>> cs.flip([1, 2, 3])
        array([3, 2, 1])
    """


@compiled
def broadcast_to(array: ArrayLike, shape: ShapeLike) -> Result:
    """The array repeated to a shape, with no copy.

    Args:
        array: The array.
        shape: The result's shape. It may add axes in front, and stretch those of length 1.

    Returns:
        A read-only view.

    Examples:
        >>> cs.broadcast_to([1, 2], (2, 2))
        array([[1, 2],
               [1, 2]])
    """


def broadcast_shapes(*shapes: ShapeLike) -> tuple[int, ...]:
    """The shape that these broadcast to.

    Args:
        *shapes: Any number of shapes, which line up at their last axes.

    Returns:
        The common shape, as a tuple.

    Examples:
        >>> cs.broadcast_shapes((3, 1), (4,))
        (3, 4)
    """
    return functools.reduce(_core.broadcast_shapes, shapes, ())


@compiled
def sliding_window_view(x: ArrayLike, window_shape: ShapeLike, axis: AxesLike = None) -> Result:
    """Every window of a shape, one element apart, with no copy.

    Args:
        x: The array.
        window_shape: The window's length on each of the axes.
        axis: The axis or axes to slide along. By default, all.

    Returns:
        A read-only view. An axis of length n has n - w + 1 positions for a window of length w, and
        the window's own axes are added at the end.

    Examples:
        >>> cs.sliding_window_view([1, 2, 3], 2)
        array([[1, 2],
               [2, 3]])
    """


@compiled
def copy(a: ArrayLike) -> Result:
    """A copy of the values, on the same device.

    Args:
        a: The array.

    Returns:
        A new row-major array of a's shape and type.

    Examples:
        >>> cs.copy(cs.zeros((2, 3)).T).is_contiguous
        True
    """


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> Result:
    """The elements in row-major order with no gaps.

    Args:
        a: The array.
        dtype: The type to convert to. By default, a's own.

    Returns:
        a's own elements if they lie so and have that type, otherwise a copy.

    Examples:
        >>> cs.ascontiguousarray(cs.zeros(4)[::2]).strides
        (8,)
    """
    if dtype is None or getattr(a, "dtype", None) == np.dtype(dtype).name:
        return _core.ascontiguousarray(a)
    return _core.astype(a, dtype)


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True) -> Result:
    """The values converted to another type.

    Float to integer truncates and saturates, and NaN gives 0. Integer to integer wraps. Complex to
    real raises DTypeError.

    Args:
        x: The array.
        dtype: The type to convert to.
        copy: If False, `x` itself is returned when it has that type already.

    Returns:
        An array of x's shape.

    Examples:
        >>> cs.astype([1.7, 300.0], cs.int8)
        array([  1, 127], dtype=int8)
    """
    if not copy and isinstance(x, Array | np.ndarray) and x.dtype == np.dtype(dtype):
        return x
    return _core.astype(x, dtype)


def concatenate(arrays: Sequence[ArrayLike], /, axis: SupportsIndex | None = 0) -> Result:
    """The arrays joined along an axis that they have.

    Args:
        arrays: One or more arrays, whose shapes differ only on `axis`.
        axis: The axis to join along. With None, each array is flattened first.

    Returns:
        A new array. Types promote as in NumPy, so int32 with float32 gives float64.

    Examples:
        >>> cs.concatenate([[1, 2], [3]])
        array([1, 2, 3])
    """
    if axis is None:
        arrays, axis = [ravel(x) for x in arrays], 0
    return _core.concatenate(arrays, axis=axis)


@compiled
def stack(arrays: Sequence[ArrayLike], axis: SupportsIndex = 0) -> Result:
    """Arrays joined along a new axis.

    Args:
        arrays: One or more arrays of the same shape.
        axis: The new axis's position in the result.

    Returns:
        A new array, whose type is as in `concatenate`.

    Examples:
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
    """The array extended at the ends of its axes.

    Args:
        array: The array.
        pad_width: How many elements to add: one number for every end, one (before, after) pair, or
            a pair for each axis.
        mode: What to add: a "constant", the "edge" element, a mirror image without that element
            ("reflect") or with it ("symmetric"), or the elements at the other end ("wrap").
        constant_values: The one number that mode "constant" adds.

    Returns:
        A new array of the same type.

    Examples:
        >>> cs.pad([1, 2, 3], (1, 2), "reflect")
        array([2, 1, 2, 3, 2, 1])
    """
    rows = np.atleast_2d(pad_width).tolist()
    pairs = [row * 2 if len(row) == 1 else row for row in rows]
    return _core.pad(array, pairs, mode=mode, constant_values=constant_values)


@compiled
def roll(a: ArrayLike, shift: ShapeLike, axis: AxesLike = None) -> Result:
    """The array shifted circularly.

    Args:
        a: The array.
        shift: How many places to move towards the end: one number, or one for each of the axes.
        axis: The axis or axes to shift along. By default, `a` is shifted as if it were flat.

    Returns:
        A new array of a's shape and type.

    Examples:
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
    """The elements at some indices along an axis.

    Args:
        a: The array.
        indices: Integers, of any shape.
        axis: The axis that they index. By default, `a` is taken as flat.
        mode: With "raise", negative indices count from the end, and the call waits for the device
            to raise IndexError for one past either end. "wrap" takes them modulo the length, and
            "clip" limits them to the range from 0 to the last.

    Returns:
        A new array, with the axes of `indices` in place of `axis`.

    Examples:
        >>> cs.take([10, 20, 30], [2, 4], mode="wrap")
        array([30, 20])
    """


def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: SupportsIndex | None = -1) -> Result:
    """From each row along an axis, the elements at that row's own indices.

    Args:
        arr: The array.
        indices: Integers with as many axes as `arr`, such as `argsort` gives. The other axes
            broadcast with arr's. Negative ones count from the end, and one past either end raises
            IndexError.
        axis: The axis that they index. With None, `arr` is taken as flat.

    Returns:
        A new array of arr's type, as long on `axis` as `indices` is.

    Examples:
        >>> cs.take_along_axis([[5, 6], [7, 8]], [[1, 1, 0], [0, 0, -1]])
        array([[6, 6, 5],
               [7, 7, 8]])
    """

    def picked(x: Array, indices: Array) -> Array:
        x = x.ravel() if axis is None else x
        if indices.ndim != x.ndim or indices.dtype.kind not in "iu":
            raise ValueError(
                f"take_along_axis: the indices are {indices.ndim}-D {indices.dtype}, but must be "
                f"{x.ndim}-D integers"
            )
        along = normalize_axis_index(operator.index(axis or 0), x.ndim, "take_along_axis")
        key = [
            indices
            if k == along
            else arange(n, device=x.device).reshape(n, *[1] * (x.ndim - 1 - k))
            for k, n in enumerate(x.shape)
        ]
        return x[tuple(key)]

    return fuse(picked)(*(x if is_array(x) else np.asarray(x) for x in (arr, indices)))


@compiled
def tile(A: ArrayLike, reps: ShapeLike) -> Result:
    """Whole copies of an array, side by side.

    Args:
        A: The array.
        reps: How many copies on each axis. The counts line up with A's last axes, and add axes in
            front if there are more of them.

    Returns:
        A new array of A's type.

    Examples:
        >>> cs.tile([1, 2], 2)
        array([1, 2, 1, 2])
    """


@compiled
def repeat(a: ArrayLike, repeats: ArrayLike, axis: SupportsIndex | None = None) -> Result:
    """Each element several times in a row.

    Args:
        a: The array.
        repeats: One count, or one for each element on the axis. It sets the shape, so it cannot be
            traced.
        axis: The axis that grows. By default, `a` is taken as flat.

    Returns:
        A new array of a's type.

    Examples:
        >>> cs.repeat([1, 2], [3, 1])
        array([1, 1, 1, 2])
    """


publish(globals())
