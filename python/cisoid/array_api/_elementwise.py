"""Element-wise functions whose arguments or types are not those of the package's own."""

from __future__ import annotations

import numpy as np

from cisoid import _creation, _elementwise, _manipulation
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._typing import DeviceLike, DTypeLike


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """The values converted to another type, by the rules of `cisoid.astype`.

    Args:
        x: The array.
        dtype: The type to convert to.
        copy: If False, `x` itself is returned when it has that type and is on that device.
        device: Where to put the result. By default, on x's device.

    Returns:
        An Array of x's shape.

    Examples:
        >>> print(cs.array_api.astype(cs.asarray([1.5]), cs.int8))
        [1]
    """
    if device is None or x.device == device:
        return _manipulation.astype(x, dtype, copy=copy)
    return _creation.asarray(x, dtype, device=device)


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """`x` limited to a range.

    Args:
        x: The values.
        min: The lower limit, which broadcasts with `x`, or None for no limit.
        max: The upper limit, likewise.

    Returns:
        An Array of the broadcast shape, in x's own type.

    Examples:
        >>> print(cs.array_api.clip(cs.asarray([1, 9], "uint8"), -1, 5))
        [1 5]
    """
    if x.dtype.kind in "iu":  # An integer past the type's range limits nothing.
        limits = np.iinfo(x.dtype)
        min = None if isinstance(min, int) and min <= limits.min else min
        max = None if isinstance(max, int) and max >= limits.max else max
    return _elementwise.clip(x, min, max).astype(x.dtype, copy=False)


def positive(x: Array, /) -> Array:
    """+x.

    Args:
        x: The values.

    Returns:
        A copy.

    Examples:
        >>> print(cs.array_api.positive(cs.asarray([-1])))
        [-1]
    """
    return _manipulation.copy(x)


def round(x: Array, /) -> Array:
    """The nearest whole numbers, and of two the even one.

    Args:
        x: The values. Each part of a complex one is rounded.

    Returns:
        A new Array of x's shape and type.

    Examples:
        >>> print(cs.array_api.round(cs.asarray([0.5, 1.5])))
        [0. 2.]
    """
    return _elementwise.rint(x) if x.dtype.kind in "fc" else _manipulation.copy(x)


publish(globals())
