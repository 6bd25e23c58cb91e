"""A call's arguments: whether Cisoid takes them, what kind they are, and a miniature of them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

# An array of more elements than this is a signal. A shorter one may hold coefficients, whose
# values can decide the type and the shape of a result.
SHORT = 64

_BY_VALUE = {type(None), bool, int, str, np.ufunc}
_ITEMS = {bool, int, float, complex, list, tuple, np.ndarray}
_DTYPE_CODES = "?bBhHiIlLqQfdFD"


class NotTaken(Exception):
    """An argument is for SciPy alone, as a subclass, a function or another library's array is."""


def _as_array(value: Any) -> Any:
    """A long list as an array, so that Python does not walk it. Anything else as it is."""
    if type(value) not in (list, tuple) or len(value) <= SHORT:
        return value
    if not all(kind in _ITEMS or issubclass(kind, np.generic) for kind in set(map(type, value))):
        raise NotTaken
    return np.asarray(value)


def has_signal(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.size > SHORT
    return type(value) in (list, tuple) and (len(value) > SHORT or any(map(has_signal, value)))


def describe(value: Any, with_values: bool) -> Hashable:
    """Types, shapes, options and integers; `with_values`, also all other numbers and elements."""
    kind = type(value)
    if kind in _BY_VALUE:
        return kind, value
    if kind in (float, complex):
        return kind, with_values and repr(value)
    value = _as_array(value)
    if type(value) in (list, tuple):
        return kind, *[describe(item, with_values) for item in value]
    is_numpy = type(value) is np.ndarray or isinstance(value, np.generic)
    if not is_numpy or value.dtype.char not in _DTYPE_CODES:
        raise NotTaken
    is_option = value.ndim == 0 and value.dtype.kind in "biu"
    elements = (with_values or is_option) and value.tobytes()
    return kind, value.dtype, value.shape, value.flags.c_contiguous, elements


def _leaves(value: Any) -> Iterator[Any]:
    value = _as_array(value)
    if type(value) in (list, tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _is_integer(value: Any) -> bool:
    return type(value) is int or isinstance(value, np.integer)


def resized(value: Any, length_for: Callable[[int], int] = int) -> Any:
    """A copy, with each integer and the length of each axis mapped. By default none changes."""
    kind, value = type(value), _as_array(value)
    if type(value) in (list, tuple):
        return kind(resized(item, length_for) for item in value)
    if type(value) is not np.ndarray:
        return kind(length_for(int(value))) if _is_integer(value) else value
    # Samples from all along an axis keep a window's form, and get past a leading silence.
    array = value
    for axis, length in enumerate(value.shape):
        if (kept := length_for(length)) < length:
            step = length // kept
            array = array[(slice(None),) * axis + (slice(0, kept * step, step),)]
    array = array.copy("K")
    return array if kind is np.ndarray else kind(array.tolist())


def miniature(arguments: Any) -> Any:
    """A copy whose long axes and large integers keep only their order and their parity."""
    lengths: set[int] = set()
    for leaf in _leaves(arguments):
        lengths.update((int(leaf),) if _is_integer(leaf) else np.shape(leaf))
    mapped, last = {}, SHORT
    for length in sorted(n for n in lengths if n > SHORT):
        mapped[length] = last = last + 2 - (length - last) % 2
    return resized(arguments, lambda length: mapped.get(length, length))
