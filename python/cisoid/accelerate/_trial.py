"""Runs a call on both libraries, to learn whether a caller could tell their answers apart."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from cisoid._errors import withheld
from cisoid.accelerate._arguments import describe, resized

Function = Callable[..., Any]


class _Withholding(type):
    def __subclasscheck__(cls, category: type) -> bool:
        if withheld.warnings is None:
            return False
        withheld.warnings.append(category)
        return True


class _Withheld(Warning, metaclass=_Withholding):
    """In a filter, it notes and matches every warning of a thread that withholds them.

    `warnings.catch_warnings` would take those of other threads too.
    """


def run_quietly(
    function: Function, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[Any, bool]:
    """The result, and whether a warning was withheld."""
    withheld.warnings = []
    try:
        return function(*args, **kwargs), bool(withheld.warnings)
    finally:
        withheld.warnings = None


def detached(result: Any, arguments: Iterable[Any]) -> Any:
    """A result whose arrays can be written to, without changing an argument."""
    if type(result) is tuple:
        return tuple(detached(part, arguments) for part in result)
    if type(result) is dict:
        return {key: detached(part, arguments) for key, part in result.items()}
    if type(result) is not np.ndarray:
        return result
    arrays = [x for x in arguments if type(x) is np.ndarray]
    is_shared = any(np.may_share_memory(result, x) for x in arrays)
    return result.copy() if is_shared or not result.flags.writeable else result


def is_finite(result: Any) -> bool:
    """Whether an array, or each one in a tuple, is free of NaNs and infinities."""
    if type(result) is tuple:
        return all(map(is_finite, result))
    is_inexact = type(result) is np.ndarray and result.dtype.kind in "fc"
    return not is_inexact or bool(np.isfinite(result).all())


def _is_alike(ours: Any, theirs: Any, tolerance: float) -> bool:
    if type(ours) is not type(theirs):
        return False
    if isinstance(theirs, dict):
        return list(ours) == list(theirs) and _is_alike(
            list(ours.values()), list(theirs.values()), tolerance
        )
    if isinstance(theirs, tuple | list):
        pairs = zip(ours, theirs, strict=False)
        return len(ours) == len(theirs) and all(_is_alike(*pair, tolerance) for pair in pairs)
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
        return False
    if theirs.flags.c_contiguous and not ours.flags.c_contiguous:
        return False
    if theirs.dtype.kind not in "fc":
        return np.array_equal(ours, theirs)
    greatest = np.max(abs(theirs), where=np.isfinite(theirs), initial=0)
    return np.allclose(ours, theirs, rtol=0, atol=tolerance * greatest, equal_nan=True)


def agrees(ours: Function, theirs: Function, arguments: Any, names: Sequence[str]) -> bool | None:
    """Whether ours may serve a call. None if SciPy refuses it.

    `arguments` ends with the keywords' values, which have these names. Each side gets a copy.
    """

    def run(function: Function, values: Any) -> tuple[Any, bool]:
        count = len(values) - len(names)
        return run_quietly(function, values[:count], dict(zip(names, values[count:], strict=True)))

    warnings.filterwarnings("ignore", category=_Withheld)
    try:
        expected, they_warned = run(theirs, given := resized(arguments))
    except Exception:
        return None
    try:
        result, we_warned = run(ours, copies := resized(arguments))
    except Exception:
        return False
    # A caller may count on an argument that SciPy overwrites.
    if describe(given, True) != describe(copies, True) or they_warned > we_warned:
        return False
    is_single = any(getattr(x, "dtype", None) in (np.float32, np.complex64) for x in arguments)
    with np.errstate(all="ignore"):
        return _is_alike(detached(result, copies), expected, 1e-4 if is_single else 1e-8)
