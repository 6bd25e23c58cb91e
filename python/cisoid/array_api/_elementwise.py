"""Element-wise functions whose arguments or types are not those of the package's own."""

import numpy as np

from cisoid import _creation, _elementwise, _manipulation
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._typing import DeviceLike, DTypeLike


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """A converted copy; with `copy=False`, x itself if it has that type and is on that device.

    >>> print(cs.array_api.astype(cs.asarray([1.5]), cs.int8))
    [1]
    """
    if device is None or x.device == device:
        return _manipulation.astype(x, dtype, copy=copy)
    return _creation.asarray(x, dtype, device=device)


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """`x` limited to a range, in its own type.

    >>> print(cs.array_api.clip(cs.asarray([1, 9], "uint8"), -1, 5))
    [1 5]
    """
    if x.dtype.kind in "iu":  # An integer past the type's range limits nothing.
        limits = np.iinfo(x.dtype)
        min = None if isinstance(min, int) and min <= limits.min else min
        max = None if isinstance(max, int) and max >= limits.max else max
    return _elementwise.clip(x, min, max).astype(x.dtype, copy=False)


def positive(x: Array, /) -> Array:
    """A copy.

    >>> print(cs.array_api.positive(cs.asarray([-1])))
    [-1]
    """
    return _manipulation.copy(x)


def round(x: Array, /) -> Array:
    """The nearest whole numbers, and of two the even one, in x's own type.

    >>> print(cs.array_api.round(cs.asarray([0.5, 1.5])))
    [0. 2.]
    """
    return _elementwise.rint(x) if x.dtype.kind in "fc" else _manipulation.copy(x)


publish(globals())
