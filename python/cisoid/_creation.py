"""New arrays. Each function here gives an Array, whatever its arguments are."""

from typing import SupportsIndex

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Array
from cisoid._foreign import is_array
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, ShapeLike, SupportsDLPack


def asarray(
    a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """`a` as an Array, which shares its memory if the type and the device allow.

    Host data goes to the default device; an Array or another library's array stays where it is.
    `copy=True` always copies, and `copy=False` raises ValueError if a copy is needed.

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

    >>> print(cs.array([[1, 2], [3, 4]]))
    [[1 2]
     [3 4]]
    """
    return asarray(a, dtype, device=device, copy=True)


# Pickles of Arrays name this function, and must not depend on a private module.
array.__module__ = "cisoid"


def from_dlpack(
    x: SupportsDLPack, /, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """Another library's array as an Array over the same memory, on the same device.

    Work on the current stream waits for what the producer has queued.

    >>> cs.from_dlpack(np.arange(3))
    Array([0, 1, 2], dtype=int64, device='cpu')
    """
    if not hasattr(x, "__dlpack__"):
        raise TypeError(f"from_dlpack: {type(x).__name__} has no __dlpack__; use asarray")
    if device is None and isinstance(x, np.ndarray):
        device = "cpu"
    return asarray(x, device=device, copy=copy)


@compiled
def empty(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array whose elements are not yet set; float64 by default.

    >>> cs.empty((2, 3)).shape
    (2, 3)
    """


@compiled
def zeros(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of zeros; float64 by default.

    >>> print(cs.zeros(3))
    [0. 0. 0.]
    """


@compiled
def ones(shape: ShapeLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of ones; float64 by default.

    >>> print(cs.ones(3, "int16"))
    [1 1 1]
    """


def full(
    shape: ShapeLike, fill_value: complex, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """An array of one number, by default of that number's type.

    >>> print(cs.full(2, 1j))
    [0.+1.j 0.+1.j]
    """
    if dtype is None and isinstance(fill_value, np.generic):
        dtype = fill_value.dtype
    return _core.full(shape, fill_value, dtype=dtype, device=device)


@compiled
def empty_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array of `a`'s shape, type and device, whose elements are not yet set.

    >>> cs.empty_like([1, 2]).dtype
    dtype('int64')
    """


def zeros_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Zeros of `a`'s shape, type and device.

    >>> print(cs.zeros_like([1, 2]))
    [0 0]
    """
    return _core.full_like(a, 0, dtype=dtype, device=device)


def ones_like(a: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Ones of `a`'s shape, type and device.

    >>> print(cs.ones_like([0.5, 2]))
    [1. 1.]
    """
    return _core.full_like(a, 1, dtype=dtype, device=device)


@compiled
def full_like(
    a: ArrayLike, fill_value: complex, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """One number in an array of `a`'s shape, type and device.

    >>> print(cs.full_like([1, 2], 7))
    [7 7]
    """


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """start, start + step, ... short of stop; given one number, from 0 to that.

    The type is int64 if all three are integers, else float64. No value drifts, whatever the dtype.

    >>> print(cs.arange(1, 10, 4))
    [1 5 9]
    """
    if stop is None:
        start, stop = 0, start
    return _core.arange(start, stop, step, dtype=dtype, device=device)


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
    """`num` evenly spaced values from start to stop.

    >>> print(cs.linspace(0, 1, 4, endpoint=False))
    [0.   0.25 0.5  0.75]
    """


publish(globals())
