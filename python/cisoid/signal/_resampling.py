"""Changes of sample rate."""

from collections.abc import Callable
from typing import Any, Literal, SupportsIndex, TypeAlias, cast

import numpy as np

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, Result
from cisoid.fft import fftfreq
from cisoid.signal.windows import _WindowLike

_Extension: TypeAlias = Literal[
    "constant",
    "wrap",
    "edge",
    "smooth",
    "symmetric",
    "reflect",
    "antisymmetric",
    "antireflect",
    "line",
]
_Statistic: TypeAlias = Literal["mean", "median", "minimum", "maximum"]


def upfirdn(
    h: ArrayLike,
    x: ArrayLike,
    up: int = 1,
    down: int = 1,
    axis: SupportsIndex = -1,
    mode: _Extension = "constant",
    cval: complex = 0,
) -> Result:
    """Puts `up - 1` zeros between samples, filters with taps `h`, and keeps every `down`-th output.

    `mode` says what `x` is beyond its ends: `cval`; "wrap", "edge", "symmetric" or "reflect", as in
    `pad`; those mirrors upside down, as "antisymmetric" or "antireflect"; or a line through the
    nearest two samples ("smooth"), or through the first and the last ("line").

    >>> print(cs.signal.upfirdn([1, 10], [6, 4, 2], up=2))
    [ 6. 60.  4. 40.  2. 20.]
    """
    if isinstance(mode, str):
        mode = cast(_Extension, mode.lower())
    return _core.signal.upfirdn(**locals())


@compiled
def resample_poly(
    x: ArrayLike,
    up: int,
    down: int,
    axis: SupportsIndex = 0,
    window: _WindowLike | ArrayLike = ("kaiser", 5.0),
    padtype: _Extension | _Statistic = "constant",
    cval: complex | None = None,
) -> Result:
    """Resamples by `up / down`, through a low-pass filter whose delay is removed.

    `window` is the one to design that filter with, or a list or array of its taps. `padtype` is a
    mode of `upfirdn`, or a statistic that each row is taken to equal beyond its ends.

    >>> print(cs.signal.resample_poly([10, 20, 30], 2, 1).round(2))
    [10.01 12.95 20.01 29.65 30.02 16.07]
    """


def resample(
    x: ArrayLike,
    num: SupportsIndex,
    t: ArrayLike | None = None,
    axis: SupportsIndex = 0,
    window: _WindowLike | ArrayLike | Callable[[Any], ArrayLike] | None = None,
    domain: Literal["time", "freq"] = "time",
) -> Result:
    """Resamples a periodic signal to `num` samples, by cutting or padding its spectrum.

    `window` weights the spectrum: it is a window, an array with a weight for each bin, or a
    function that makes one from `fftfreq`'s frequencies. With domain "freq", `x` is a spectrum
    already. Given the samples' times `t`, the result is a pair of the new samples and their times.

    >>> print(cs.signal.resample([3, 1], 4))
    [3. 2. 1. 2.]
    """
    if callable(window):
        window = window(fftfreq(_length_on(x, axis)))
    results = _core.signal.resample(x, num, t, axis=axis, window=window, domain=domain)
    return results[0] if t is None else results


def _length_on(x: Any, axis: SupportsIndex) -> int:
    shape = x.shape if hasattr(x, "shape") else np.shape(x)
    if not -len(shape) <= axis.__index__() < len(shape):
        raise np.exceptions.AxisError(axis.__index__(), len(shape), "resample")
    return shape[axis]


@compiled
def channelize_poly(
    x: ArrayLike, h: ArrayLike, n_chans: int, down: int | None = None, axis: SupportsIndex = -1
) -> Result:
    """Splits a signal into `n_chans` channels of equal width, as CuPy's function of this name.

    Channel k is `x` moved down by `k / n_chans` cycles a sample, filtered by the low-pass taps `h`,
    and decimated by `down`, which is `n_chans` or less. The result is complex, with two axes in
    place of `axis`: channels, and then time.

    >>> tone = 1j ** np.arange(400)
    >>> print(abs(cs.signal.channelize_poly(tone, np.ones(163), 4))[:, -1].round(6))
    [  1. 163.   1.   1.]
    """


publish(globals())
