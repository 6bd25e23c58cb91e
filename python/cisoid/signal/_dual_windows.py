"""Whether overlapping windows cover a signal, and the windows that undo them."""

from __future__ import annotations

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
    """Whether overlapping windows add up to the same constant over every sample.

    Args:
        window: A window as `get_window` takes it, in its periodic form, or `nperseg` real values.
        nperseg: Samples in a segment.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`.
        tol: How far each sample's sum may lie from the median of the sums.

    Returns:
        True if they do, as a NumPy bool.

    Examples:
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
    """Whether overlapping windows leave no sample out, as `istft` needs.

    Args:
        window: A window as `get_window` takes it, in its periodic form, or `nperseg` real values.
        nperseg: Samples in a segment.
        noverlap: Samples that neighbouring segments share, fewer than `nperseg`.
        tol: The sum of the squared windows over each sample must be more than this.

    Returns:
        True if no sample is left out, as a NumPy bool.

    Examples:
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
    """Of the windows that invert a `ShortTimeFFT`, the one that is nearest to a given shape.

    Args:
        win: The transform's window, 1-D, real or complex.
        hop: Samples from one slice to the next.
        desired_dual: The shape to come near, as long as `win`. By default ones.
        scaled: Whether any multiple of `desired_dual` will do.

    Returns:
        `(dual_win, alpha)`: the dual window that is nearest to `alpha * desired_dual` in least
        squares, and the best factor `alpha`, which is 1 if not `scaled`.

    Examples:
        >>> print(*cs.signal.closest_STFT_dual_window(np.ones(4), 2))
        [0.5 0.5 0.5 0.5] 0.5
    """
    dual, alpha = _core.signal.closest_STFT_dual_window(**locals())
    if not scaled:
        return dual, 1.0
    return dual, np.complex128(alpha) if dual.dtype.kind == "c" else np.float64(alpha.real)


publish(globals())
