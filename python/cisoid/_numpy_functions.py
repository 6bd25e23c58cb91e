"""NumPy's functions and ufuncs, when they are given an Array."""

import contextlib
import inspect
import threading
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cisoid import (
    _creation,
    _elementwise,
    _manipulation,
    _products,
    _reduction,
    _search,
    _sorting,
    array_api,
    fft,
)
from cisoid._core import Array
from cisoid._errors import TraceError
from cisoid._fuse import fuse
from cisoid._typing import DTypeLike

_Function = Callable[..., Any]


def _namesakes(theirs: object, *ours: Any) -> dict[_Function, _Function]:
    return {
        getattr(theirs, name): getattr(module, name)
        for module in ours
        for name in module.__all__
        if hasattr(theirs, name)
    }


def dot(a: Any, b: Any) -> Array:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return _elementwise.multiply(a, b)
    return array_api.tensordot(a, b, (-1, max(np.ndim(b) - 2, 0)))


def cumprod(a: Array, axis: int | None = None, dtype: DTypeLike = None) -> Array:
    return array_api.cumulative_prod(a.ravel() if axis is None else a, axis=axis, dtype=dtype)


_OURS = _namesakes(np, _elementwise, _manipulation, _products, _reduction, _search, _sorting)
_OURS |= _namesakes(np.fft, fft)
# The standard's functions that the package lacks, and that mean the same to NumPy.
_OURS |= {
    getattr(np, name): getattr(array_api, name)
    for name in """count_nonzero cumulative_prod cumulative_sum matrix_transpose tensordot tril triu
    unique_all unique_counts unique_inverse unique_values unstack""".split()
    if hasattr(np, name)
}
_OURS |= {np.dot: dot, np.cumprod: cumprod}
_OURS[np.vecdot] = lambda x1, x2, out=None: fuse(array_api.vecdot)(x1, x2, out=out)
_OURS |= {key: ours for key, ours in _namesakes(np, _creation).items() if "_like" in ours.__name__}
_OURS[np.round] = _OURS[np.around] = lambda a, decimals=0: a.round(decimals)
_OURS[sliding_window_view] = _manipulation.sliding_window_view
# NumPy's own read only properties, which keep its rules: `np.real(x)` is `x.real`.
del _OURS[np.real], _OURS[np.imag], _OURS[np.result_type]

# These write to their first argument.
_WRITERS = {np.copyto, np.fill_diagonal, np.place, np.put, np.putmask}


class _Thread(threading.local):
    is_in_numpy = False


_thread = _Thread()


def _downloaded(value: Any) -> Any:
    """The value with NumPy arrays for Arrays. They are read-only, as a write to a copy is lost."""
    if type(value) is Array:
        array = np.asarray(value)
        array.flags.writeable = False
        return array
    if type(value) is dict:
        return {key: _downloaded(part) for key, part in value.items()}
    return type(value)(map(_downloaded, value)) if type(value) in (list, tuple) else value


def _unfused(name: str, refusal: Exception | None) -> Exception:
    if isinstance(refusal, ValueError):  # It names the function and the cause already.
        return refusal
    lack = "has no such function" if refusal is None else f"does not take this call ({refusal})"
    return TraceError(
        f"{name}: Cisoid {lack}, and inside fuse there are no values to give NumPy; "
        "call it outside the fused function"
    )


def _unwritable(name: str) -> str:
    return f"{name}: NumPy cannot write to a cisoid.Array; work on numpy.array(x), and assign that"


def _writes_to_array(function: _Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if function in _WRITERS and args:
        return type(args[0]) is Array
    # Before NumPy 2.4, its compiled functions have no signature.
    with contextlib.suppress(TypeError, ValueError):
        kwargs = inspect.signature(function).bind(*args, **kwargs).arguments
    return type(kwargs.get("out")) is Array


def call_function(
    function: _Function, types: Collection[Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Runs ours if it takes the call, and otherwise NumPy's."""
    inherited = np.ndarray.__array_function__
    if any(kind is not Array and kind.__array_function__ is not inherited for kind in types):
        return NotImplemented  # Another library's array has its say.
    theirs = getattr(function, "_implementation", function)
    if _thread.is_in_numpy:  # Its code expects NumPy arrays from the functions that it calls.
        return theirs(*args, **kwargs)
    ours, refusal = _OURS.get(function), None
    # The fifth argument of NumPy's transforms is `out`, and that of ours is not.
    if ours is not None and (len(args) < 5 or not ours.__module__.startswith(fft.__name__)):
        try:
            return ours(*args, **kwargs)
        except (TypeError, ValueError) as error:
            refusal = error
    name = f"{function.__module__}.{function.__name__}"
    _thread.is_in_numpy = True
    try:
        if function in (np.array_equal, np.array_equiv):  # They take any error to mean False.
            args, kwargs = _downloaded(args), _downloaded(kwargs)
        try:
            # NumPy downloads what it needs, which for `np.shape` or `np.amax` is nothing.
            return theirs(*args, **kwargs)
        except (TypeError, AttributeError, IndexError):
            # It wanted a method that an Array lacks, or took one for a number.
            host_args, host_kwargs = _downloaded(args), _downloaded(kwargs)
            if _writes_to_array(function, args, kwargs):
                raise ValueError(_unwritable(name)) from None
            return theirs(*host_args, **host_kwargs)
    except TraceError:
        raise _unfused(name, refusal) from None
    finally:
        _thread.is_in_numpy = False


def call_ufunc(
    ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Runs ours if there is one that takes these options, and otherwise NumPy's."""
    ours, outputs = _OURS.get(ufunc) if method == "__call__" else None, kwargs.get("out", ())
    if ours is not None and kwargs.keys() <= {"out"}:
        return ours(*inputs, *outputs)
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    if Array in map(type, inputs[:1] if method == "at" else outputs):
        raise TypeError(_unwritable(name))
    try:
        inputs, kwargs = _downloaded(inputs), _downloaded(kwargs)
    except TraceError:
        options = ", ".join(key for key in kwargs if key != "out")
        raise _unfused(name, None if ours is None else TypeError(f"no {options}")) from None
    return getattr(ufunc, method)(*inputs, **kwargs)
