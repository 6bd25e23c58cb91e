"""Fourier, cosine and sine transforms of any length, as `scipy.fft`.

float32 and complex64 are transformed in single precision, and every other type in double. No input
is overwritten, whatever `overwrite_x` allows. `workers` is checked but sets nothing, since the
CPU's threads are set by cisoid.set_num_threads.

This module is also a back end for SciPy: `scipy.fft.set_backend(cisoid.fft)`.
"""

import typing as _typing
from collections.abc import Callable as _Callable

from cisoid._delegation import delegate as _delegate
from cisoid.fft._bins import *
from cisoid.fft._cosine import *
from cisoid.fft._fourier import *
from cisoid.fft._workers import *

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(
    method: _Callable[..., _typing.Any],
    args: tuple[_typing.Any, ...],
    kwargs: dict[str, _typing.Any],
) -> _typing.Any:
    """Serves one call of SciPy's. Functions and types that are not here go to its next back end."""
    x = args[0] if args else kwargs.get("x")
    is_foreign_type = getattr(getattr(x, "dtype", None), "char", None) in ("e", "g", "G", "O")
    if method.__name__ not in globals() or is_foreign_type:
        return NotImplemented
    return globals()[method.__name__](*args, **kwargs)


globals()["__all__"] = [name for name in dir() if not name.startswith("_")]
_delegate(globals())
