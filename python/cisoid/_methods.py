"""The methods of Array that are calls of the package's functions."""

from __future__ import annotations

import builtins
import functools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, SupportsIndex, TypeVar

import numpy as np

from cisoid import (
    _core,
    _elementwise,
    _manipulation,
    _numpy_functions,
    _printing,
    _reduction,
    _search,
    _sorting,
    array_api,
)
from cisoid._core import Array, Device, Stream
from cisoid._creation import array, asarray
from cisoid._fuse import fuse
from cisoid._typing import ArrayLike, AxesLike, DTypeLike, ShapeLike

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _method(function: _Function) -> _Function:
    setattr(Array, function.__name__, function)
    return function


def _property(function: _Function) -> _Function:
    setattr(Array, function.__name__, property(function))
    return function


def _adopt(module: object, names: str) -> None:
    for name in names.split():
        setattr(Array, name, getattr(module, name))


_adopt(_manipulation, "astype copy ravel repeat squeeze swapaxes take")
_adopt(_search, "searchsorted")
_adopt(_sorting, "argpartition argsort")
_adopt(_reduction, "all any argmax argmin cumsum max mean min nonzero prod std sum var")


@_property
def T(self: Array) -> Array:
    """A view with the axes reversed."""
    return _manipulation.transpose(self)


@_property
def mT(self: Array) -> Array:
    """A view with the last two axes exchanged."""
    return array_api.matrix_transpose(self)


@_property
def flat(self: Array) -> NoReturn:
    """Raises AttributeError, since there is no flat iterator. Use `ravel`."""
    raise AttributeError(
        "flat: an Array has no flat iterator; read x.ravel()[k], and write to "
        "x[numpy.unravel_index(k, x.shape)]"
    )


def _owner_of_parts(x: Array) -> Array:
    """A 0-D array may stand for a NumPy scalar, which `part += 1` must leave as it is."""
    is_single = x.ndim == 0 and x.dtype.kind == "c"
    return _manipulation.broadcast_to(x.copy(), ()) if is_single else x


@_property
def real(self: Array) -> Array:
    """The real part, as a view. Of a complex array that is 0-D, a read-only copy."""
    return _core.real_view(_owner_of_parts(self)) if self.dtype.kind == "c" else self


@_property
def imag(self: Array) -> Array:
    """The imaginary part, as `real` is. Of a real array, read-only zeros."""
    return _core.imag_view(_owner_of_parts(self))


@_method
def view(self: Array, dtype: DTypeLike = None) -> Array:
    """The same memory read as another type.

    Args:
        dtype: The type to read it as, by default the array's own. No other type goes to or from
            bool.

    Returns:
        A view. If the item sizes differ, the last axis must be contiguous, and it changes length.
    """
    return self[...] if dtype is None else _core.view_as(self, dtype)


@_method
def conj(self: Array) -> Array:
    """The complex conjugate.

    Returns:
        A new Array of the same shape and type.
    """
    return _elementwise.conj(self)


@_method
def conjugate(self: Array) -> Array:
    """The complex conjugate.

    Returns:
        A new Array of the same shape and type.
    """
    return _elementwise.conj(self)


@_method
def clip(
    self: Array,
    min: ArrayLike | None = None,
    max: ArrayLike | None = None,
    out: ArrayLike | None = None,
) -> Array:
    """The elements limited to a range.

    Args:
        min: The lower limit, which broadcasts with the array, or None for no limit.
        max: The upper limit, likewise.
        out: An array of the result's shape that receives it and is returned.

    Returns:
        An Array of the broadcast shape.
    """
    return _elementwise.clip(self, min, max, out)


def _rounded(x: Array, decimals: int) -> Array:
    if x.dtype.kind == "c":
        return _elementwise.make_complex(_rounded(x.real, decimals), _rounded(x.imag, decimals))
    limits = np.finfo(x.dtype if x.dtype.kind == "f" else np.float64)
    # 10**decimals may be past the type's range, so it is two factors. `rest` is usually 1.
    most = int(math.log10(limits.max))
    scale, rest = (10.0 ** min(max(abs(decimals) - k, 0), most) for k in (0, most))
    if decimals < 0:
        return (_elementwise.rint(x / scale / rest) * rest * scale).astype(x.dtype, copy=False)
    scaled = x * scale * rest
    has_digits_to_drop = abs(scaled) < 2.0 ** (limits.nmant + 1)
    return _elementwise.where(has_digits_to_drop, _elementwise.rint(scaled) / rest / scale, x)


@_method
def round(self: Array, decimals: int = 0) -> Array:
    """The elements rounded to a number of decimal places, and halves to the even digit.

    Args:
        decimals: The number of places after the point. -1 rounds to tens, and so on.

    Returns:
        A new Array of the same shape and type. An element with no digits that far is unchanged.
    """
    if decimals >= 0 and self.dtype.kind in "biu":
        return self.copy()
    return fuse(_rounded)(self, operator.index(decimals))


@_method
def reshape(self: Array, *shape: ShapeLike) -> Array:
    """The same elements, in row-major order, under another shape.

    Args:
        *shape: The new shape, or its lengths one by one. One length may be -1, for whatever is
            left.

    Returns:
        A view if the strides allow one, otherwise a copy.
    """
    return _core.reshape(self, shape[0] if len(shape) == 1 else shape)


@_method
def transpose(self: Array, *axes: AxesLike) -> Array:
    """The array with its axes permuted.

    Args:
        *axes: The axes in their new order, together or one by one. By default, they are reversed.

    Returns:
        A view.
    """
    return _core.transpose(self, axes[0] if len(axes) == 1 else axes or None)


@_method
def flatten(self: Array) -> Array:
    """The elements on one axis, in row-major order.

    Returns:
        A new 1-D Array, which is never a view.
    """
    return self.copy().ravel()


@_method
def fill(self: Array, value: complex) -> None:
    """Sets every element.

    Args:
        value: The number, which is converted to the array's type.
    """
    self[...] = value


@_method
def sort(
    self: Array, axis: SupportsIndex = -1, kind: str | None = None, *, stable: bool | None = None
) -> None:
    """Sorts along an axis, in place. NaNs come last.

    Args:
        axis: The axis to sort along.
        kind: "stable" and "mergesort" mean `stable=True`; "quicksort" and "heapsort" do not.
        stable: Whether to keep the order of 0.0 and -0.0, which takes longer. Give this or `kind`.
    """
    self[...] = _sorting.sort(self, operator.index(axis), kind, stable=stable)


@_method
def partition(self: Array, kth: ArrayLike, axis: SupportsIndex = -1) -> None:
    """Moves each `kth` value to its sorted place, with none greater before and none less after.

    Args:
        kth: One position or several. A negative one counts from the end.
        axis: The axis to partition along.
    """
    self[...] = _sorting.partition(self, kth, operator.index(axis))


@_method
def dot(self: Array, other: ArrayLike, /) -> Array:
    """The matrix product, for one or two axes. With a number, the plain product.

    Args:
        other: An array whose last axis but one, or whose only axis, is summed with this one's last.

    Returns:
        An Array with this one's other axes, and then those of `other`.
    """
    return _numpy_functions.dot(self, other)


@_method
def cumprod(self: Array, axis: int | None = None, dtype: DTypeLike = None) -> Array:
    """The running product along an axis.

    Args:
        axis: The axis to multiply along. By default, the array is taken as flat.
        dtype: The result's type. The default is as in `prod`.

    Returns:
        An Array of the same shape, or a 1-D one if `axis` is None.
    """
    return _numpy_functions.cumprod(self, axis, dtype)


@_method
def to_device(self: Array, device: Device | str, /, *, stream: Stream | None = None) -> Array:
    """`to`, under the array API standard's name.

    Args:
        device: A Device or its name.
        stream: The stream to queue any copy on. By default, the current one.

    Returns:
        These elements if they are on the device already, otherwise a copy there.
    """
    if stream is None:
        return self.to(device)
    with stream:
        return self.to(device)


@_method
def to(self: Array, device: Device | str) -> Array:
    """The array on a device.

    Args:
        device: A Device or its name, such as "cpu" or "cuda".

    Returns:
        These elements if they are on the device already, otherwise a copy there.
    """
    return asarray(self, device=device)


@_method
def tolist(self: Array) -> Any:
    """The values as Python numbers. Waits for them.

    Returns:
        Lists nested as deep as there are axes, or one number for a 0-D array.
    """
    return np.asarray(self).tolist()


@_method
def item(self: Array) -> Any:
    """The only element of an array of size 1. Waits for it.

    Returns:
        A Python bool, int, float or complex.
    """
    if self.size != 1:
        raise ValueError(f"item: shape {self.shape} has {self.size} elements, not 1; index it")
    return np.asarray(self).item()


def _number(x: Array, wanted: str) -> Any:
    if x.size != 1:
        raise TypeError(f"{wanted}: shape {x.shape} has {x.size} elements, not 1; index it")
    return x.item()


@_method
def __bool__(self: Array) -> bool:
    if self.size != 1:
        raise ValueError(f"bool: shape {self.shape} has no one truth value; use any() or all()")
    return bool(self.item())


@_method
def __int__(self: Array) -> int:
    return int(_number(self, "int"))


@_method
def __float__(self: Array) -> float:
    return float(_number(self, "float"))


@_method
def __complex__(self: Array) -> complex:
    return complex(_number(self, "complex"))


@_method
def __index__(self: Array) -> int:
    if self.ndim != 0 or self.dtype.kind not in "iu":
        raise TypeError(f"index: a {self.dtype} array of shape {self.shape} is not one integer")
    return operator.index(self.item())


@_method
def __pos__(self: Array) -> Array:
    return self.copy()


@_method
def __divmod__(self: Array, other: ArrayLike) -> tuple[Array, Array]:
    return self // other, self % other


@_method
def __rdivmod__(self: Array, other: ArrayLike) -> tuple[Array, Array]:
    return _elementwise.floor_divide(other, self), _elementwise.remainder(other, self)


@_method
def __round__(self: Array, ndigits: int | None = None) -> Any:
    return builtins.round(_number(self, "round")) if ndigits is None else self.round(ndigits)


@_method
def __setattr__(self: Array, name: str, value: object) -> None:
    if name not in ("real", "imag"):
        raise AttributeError(f"Array: {name} cannot be set")
    getattr(self, name)[...] = value


@_method
def __len__(self: Array) -> int:
    if self.ndim == 0:
        raise TypeError("len: a 0-D array has no length")
    return self.shape[0]


@_method
def __iter__(self: Array) -> Iterator[Array]:
    return (self[k] for k in range(len(self)))


@_method
def __contains__(self: Array, value: ArrayLike) -> bool:
    return bool(_elementwise.equal(self, value).any())


@_method
def __repr__(self: Array) -> str:
    return _printing.representation(self)


@_method
def __str__(self: Array) -> str:
    return _printing.text(self)


@_method
def __format__(self: Array, format_spec: str) -> str:
    return format(_number(self, "format"), format_spec) if format_spec else str(self)


@_method
def __copy__(self: Array) -> Array:
    return self.copy()


@_method
def __deepcopy__(self: Array, memo: Any) -> Array:
    return self.copy()


@_method
def __reduce__(self: Array) -> tuple[Any, ...]:
    # Only public names, so that stored pickles open in later releases.
    return functools.partial(array, device=str(self.device)), (np.asarray(self),)


@_method
def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> Any:
    """`cisoid.array_api`, which serves the standard's versions up to 2024.12."""
    if api_version not in (None, "2021.12", "2022.12", "2023.12", "2024.12"):
        raise ValueError(
            f"__array_namespace__: api_version is {api_version!r}, but the latest here is 2024.12"
        )
    return array_api


@_method
def __array_ufunc__(self: Array, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Makes `numpy_array * x` and `numpy.abs(x)` run here, on x's device."""
    return _numpy_functions.call_ufunc(ufunc, method, inputs, kwargs)


@_method
def __array_function__(self: Array, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """Makes `numpy.angle(x)` and the like run here, on x's device."""
    return _numpy_functions.call_function(function, types, args, kwargs)
