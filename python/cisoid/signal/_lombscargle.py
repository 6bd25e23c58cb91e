"""The spectrum of samples that are unevenly spaced."""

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
    """The least-squares fit of a tone at each angular frequency to the values `y` at the times `x`.

    It gives each tone's power, the share of `y` that it explains, or its complex amplitude.
    `floating_mean` fits a constant too. As in SciPy, `precenter` and options by position are
    deprecated, and one frequency gives a 0-D result.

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
