"""New arrays. Each function here gives an Array, whatever its arguments are."""

from __future__ import annotations

from typing import SupportsIndex

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Array
from cisoid._docstrings import shared_arguments
from cisoid._foreign import is_array
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike, SupportsDLPack

_of_shape = shared_arguments(
    shape="The length of each axis, or one length for a 1-D array.",
    dtype="The elements' type. By default, float64.",
    device='A Device or its name, such as "cuda". By default, `default_device()`.',
)

_like = shared_arguments(
    a="The array whose shape to take. Its values are not used.",
    dtype="The elements' type. By default, a's.",
    device="A Device or its name. By default a's, or for host data `default_device()`.",
)


def asarray(
    a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """`a` as an Array, which shares its memory if the type and the device allow.

    Args:
        a: An array of any library, a nested list or a number.
        dtype: The type to convert to. By default, a's own.
        device: Where to put it. By default host data goes to the default device, and an Array or
            another library's array stays where it is.
        copy: True always copies. False raises ValueError if a copy is needed, and None copies only
            then.

    Returns:
        An Array of a's shape.

    Examples:
        >>> cs.asarray([1, 2, 3], "float32", device="cpu")
        Array([1., 2., 3.], dtype=float32, device='cpu')
    """
    return _core.asarray(_typed(a, dtype), copy, dtype=dtype, device=device)


def _typed(a: ArrayLike, dtype: DTypeLike) -> ArrayLike:
    """Reads Python's numbers as dtype, so that one which does not fit is an error, not wrapped."""
    is_numbers = isinstance(a, int) or (isinstance(a, list | tuple) and not any(map(is_array, a)))
    return np.asarray(a, dtype) if dtype is not None and is_numbers else a


def array(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """A copy of `a` as an Array.

    Args:
        a: An array of any library, a nested list or a number.
        dtype: The type to convert to. By default, a's own.
        device: Where to put it. The default is as in `asarray`.

    Returns:
        An Array of a's shape, with memory of its own.

    Examples:
        >>> print(cs.array([[1, 2], [3, 4]]))
        [[1 2]
         [3 4]]
    """
    return asarray(a, dtype, device=device, copy=True)


def from_dlpack(
    x: SupportsDLPack, /, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """Another library's array as an Array over the same memory.

    Work on the current stream waits for what the producer has queued.

    Args:
        x: An object with a `__dlpack__` method.
        device: Where to put it. By default it stays where it is.
        copy: True always copies. False raises ValueError if a copy is needed, and None copies only
            then.

    Returns:
        An Array of x's shape.

    Examples:
        >>> cs.from_dlpack(np.arange(3))
        Array([0, 1, 2], dtype=int64, device='cpu')
    """
    if not hasattr(x, "__dlpack__"):
        raise TypeError(f"from_dlpack: {type(x).__name__} has no __dlpack__; use asarray")
    if device is None and isinstance(x, np.ndarray):
        device = "cpu"
    return asarray(x, device=device, copy=copy)


@_of_shape
@compiled
def empty(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array whose elements are not yet set.

    Returns:
        A new row-major Array.

    Examples:
        >>> cs.empty((2, 3)).shape
        (2, 3)
    """


@_of_shape
@compiled
def zeros(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of zeros.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.zeros(3))
        [0. 0. 0.]
    """


@_of_shape
@compiled
def ones(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of ones.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.ones(3, "int16"))
        [1 1 1]
    """


@_of_shape
def full(
    shape: ShapeLike, fill_value: complex, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """An array of one number.

    Args:
        fill_value: The value of every element.
        dtype: The elements' type. By default, that of `fill_value`.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.full(2, 1j))
        [0.+1.j 0.+1.j]
    """
    if dtype is None and isinstance(fill_value, np.generic):
        dtype = fill_value.dtype
    return _core.full(shape, fill_value, dtype=dtype, device=device)


@_like
@compiled
def empty_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of `a`'s shape, type and device, whose elements are not yet set.

    Returns:
        A new row-major Array.

    Examples:
        >>> cs.empty_like([1, 2]).dtype
        dtype('int64')
    """


@_like
def zeros_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Zeros of `a`'s shape, type and device.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.zeros_like([1, 2]))
        [0 0]
    """
    return _core.full_like(a, 0, dtype=dtype, device=device)


@_like
def ones_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Ones of `a`'s shape, type and device.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.ones_like([0.5, 2]))
        [1. 1.]
    """
    return _core.full_like(a, 1, dtype=dtype, device=device)


@_like
@compiled
def full_like(
    a: ArrayLike, fill_value: complex, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """One number in an array of `a`'s shape, type and device.

    Args:
        fill_value: The value of every element. It is converted to the array's type.

    Returns:
        A new row-major Array.

    Examples:
        >>> print(cs.full_like([1, 2], 7))
        [7 7]
    """


@_of_shape
def arange(
    start: float,
    stop: float | None = None,
    step: float = 1,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """start, start + step, ... short of stop.

    No value drifts, whatever the dtype, since each is computed from its index.

    Args:
        start: The first value. Given alone it is the stop, and the values start at 0.
        stop: The bound, which is left out.
        step: The distance between values. It may be negative, but not 0.
        dtype: The elements' type. By default int64 if all three numbers are integers, else float64.

    Returns:
        A 1-D Array.

    Examples:
        >>> print(cs.arange(1, 10, 4))
        [1 5 9]
    """
    if stop is None:
        start, stop = 0, start
    return _core.arange(start, stop, step, dtype=dtype, device=device)


@_of_shape
@compiled
def linspace(
    start: float,
    stop: float,
    num: SupportsIndex = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
) -> Array:
    """Evenly spaced values from start to stop.

    Args:
        start: The first value.
        stop: The end of the range.
        num: How many values there are.
        endpoint: Whether the last value is `stop`, or one step short of it.

    Returns:
        An Array of shape (num,).

    Examples:
        >>> print(cs.linspace(0, 1, 4, endpoint=False))
        [0.   0.25 0.5  0.75]
    """


publish(globals())
