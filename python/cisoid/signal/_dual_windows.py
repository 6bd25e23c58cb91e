"""Whether overlapping windows cover a signal, and the windows that undo them."""

from typing import Any, SupportsIndex, SupportsInt

import numpy as np

from cisoid import _core
from cisoid._binding import publish
from cisoid._typing import ArrayLike, Result


def check_COLA(
    window: str | tuple[Any, ...] | ArrayLike,
    nperseg: SupportsInt,
    noverlap: SupportsInt,
    tol: float = 1e-10,
) -> np.bool_:
    """Whether the windows over each sample add up to a constant, within `tol` of the median sum.

    >>> print(cs.signal.check_COLA("hann", 8, 4), cs.signal.check_COLA("hann", 8, 3))
    True False
    """
    return np.bool_(_core.signal.check_COLA(**locals()))


def check_NOLA(
    window: str | tuple[Any, ...] | ArrayLike,
    nperseg: SupportsInt,
    noverlap: SupportsInt,
    tol: float = 1e-10,
) -> np.bool_:
    """Whether the squared windows over each sample add up to more than `tol`, as `istft` needs.

    >>> print(cs.signal.check_NOLA("hann", 8, 1), cs.signal.check_NOLA("hann", 8, 0))
    True False
    """
    return np.bool_(_core.signal.check_NOLA(**locals()))


def closest_STFT_dual_window(
    win: ArrayLike,
    hop: SupportsIndex,
    desired_dual: ArrayLike | None = None,
    *,
    scaled: bool = True,
) -> tuple[Result, float | complex]:
    """The dual window of `win` that is nearest to `alpha * desired_dual`, and `alpha`.

    `desired_dual` is ones by default. `alpha` is the best factor, or 1 if not `scaled`.

    >>> print(*cs.signal.closest_STFT_dual_window(np.ones(4), 2))
    [0.5 0.5 0.5 0.5] 0.5
    """
    dual, alpha = _core.signal.closest_STFT_dual_window(**locals())
    if not scaled:
        return dual, 1.0
    return dual, np.complex128(alpha) if dual.dtype.kind == "c" else np.float64(alpha.real)


publish(globals())
