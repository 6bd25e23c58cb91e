"""The spectrum of samples that are unevenly spaced."""

from __future__ import annotations

import warnings
from typing import Any, Literal

import numpy as np

from cisoid import _core
from cisoid._binding import publish
from cisoid._typing import ArrayLike, Result


def lombscargle(
    x: ArrayLike,
    y: ArrayLike,
    freqs: ArrayLike,
    *options: Any,
    precenter: bool | None = None,
    normalize: bool | Literal["power", "normalize", "amplitude"] = False,
    weights: ArrayLike | None = None,
    floating_mean: bool = False,
) -> Result:
    """The spectrum of unevenly spaced samples, by a least-squares fit of a tone at each frequency.

    Args:
        x: The samples' times, real and 1-D, in any order.
        y: The real value at each time.
        freqs: The angular frequencies to try, in radians for each unit of `x`.
        *options: The next four arguments by position, which is deprecated, as in SciPy.
        precenter: Whether to subtract the mean of `y` first. It is deprecated: pass `y - y.mean()`.
        normalize: What to give for a tone `A * cos(w * x - phase)` over n samples. "power" or False
            is about `A**2 * n / 4`. "normalize" or True is the share of `y`'s power that the tone
            explains, from 0 to 1. "amplitude" is `A * exp(1j * phase)`.
        weights: A weight for each sample, none negative and not all 0. By default they are equal.
        floating_mean: Whether to fit a constant together with each tone.

    Returns:
        A value for each frequency, as float64, or complex128 for "amplitude". As in SciPy, one
        frequency gives a 0-D result.

    Examples:
        >>> t = np.array([0, 0.3, 1.1, 1.7, 2.9])
        >>> print(cs.signal.lombscargle(t, np.cos(2 * t), [1, 2], normalize=True).argmax())
        1
    """
    if len(options) > 4:
        raise TypeError("lombscargle: it takes 3 arrays and 4 options at most")
    if options:
        warnings.warn("lombscargle: use keyword arguments for options", DeprecationWarning, 2)
        rest: tuple[Any, ...] = (precenter, normalize, weights, floating_mean)[len(options) :]
        precenter, normalize, weights, floating_mean = options + rest
    if precenter is not None:
        message = "lombscargle: pass y - y.mean(), and leave 'precenter' unspecified"
        warnings.warn(message, DeprecationWarning, 2)
    if isinstance(normalize, bool | np.bool_):
        normalize = "normalize" if normalize else "power"
    result = _core.signal.lombscargle(
        x,
        y,
        freqs,
        precenter=bool(precenter),
        normalize=normalize,
        weights=weights,
        floating_mean=floating_mean,
    )
    return result[0] if result.size == 1 else result


publish(globals())
