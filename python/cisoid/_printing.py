"""Arrays as text, in NumPy's format and under its print options."""

import numpy as np

from cisoid._core import Array
from cisoid._errors import TraceError
from cisoid._manipulation import take


def _values(x: Array, separator: str, prefix: str) -> str:
    """Fetches only the elements that are shown."""
    options = np.get_printoptions()
    is_abridged = x.size > options["threshold"]
    if is_abridged:
        edge = options["edgeitems"]
        for axis, length in enumerate(x.shape):
            if length > 2 * edge:
                # One element more than is shown makes NumPy print its dots.
                x = take(x, np.r_[: edge + 1, -edge:0], axis, mode="wrap")
    threshold = 0 if is_abridged else None
    return np.array2string(np.asarray(x), separator=separator, prefix=prefix, threshold=threshold)


def representation(x: Array) -> str:
    kind = f"dtype={x.dtype}, device='{x.device}'"
    try:
        values = _values(x, ", ", "Array(")
    except TraceError:
        return f"Array(traced, shape={x.shape}, {kind})"
    hides_shape = "..." in values or (x.size == 0 and x.ndim > 1)
    return (
        f"Array({values}, shape={x.shape}, {kind})" if hides_shape else f"Array({values}, {kind})"
    )


def text(x: Array) -> str:
    try:
        return _values(x, " ", "") if x.ndim else str(np.asarray(x))
    except TraceError:
        return representation(x)
