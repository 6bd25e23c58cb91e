"""Changes of sample rate."""

from __future__ import annotations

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
    """Upsamples a signal, filters it with FIR taps, and downsamples it, in one step.

    The filter's delay and gain are left as they are. `resample_poly` corrects both.

    Args:
        h: The taps, 1-D.
        x: The signal, real or complex.
        up: The factor to upsample by: `up - 1` zeros are put between samples.
        down: The factor to downsample by: every `down`-th output is kept.
        axis: The axis of time.
        mode: What `x` is beyond its ends: `cval` ("constant"); "wrap", "edge", "symmetric" or
            "reflect", as in `pad`; those mirrors upside down ("antisymmetric", "antireflect"); or a
            line through the nearest two samples ("smooth"), or through the first and last ("line").
        cval: The value for mode "constant".

    Returns:
        An array like `x`, whose n samples on `axis` become `ceil(((n - 1) * up + len(h)) / down)`.
        It has the common type of `h`, `x` and float32.

    Examples:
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
    """Resamples a signal by `up / down`, through a low-pass filter whose delay is removed.

    Args:
        x: The signal, real or complex.
        up: The whole factor by which the rate is raised.
        down: The whole factor by which it is then lowered.
        axis: The axis of time. Note that the default is the first.
        window: The window to design the low-pass filter with, as `get_window` takes it, or a list
            or array of that filter's taps.
        padtype: What `x` is beyond its ends: a `mode` of `upfirdn`, or each row's own "mean",
            "median", "minimum" or "maximum".
        cval: The value for padtype "constant". By default 0.

    Returns:
        An array like `x`, whose n samples on `axis` become `ceil(n * up / down)`. With a designed
        filter a floating-point `x` keeps its type, and with taps the type is `upfirdn`'s.

    Examples:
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
    """Resamples a periodic signal to any length, by cutting or padding its spectrum.

    A jump from the signal's end to its start makes it ring. For recordings, use `resample_poly`.

    Args:
        x: The signal, real or complex.
        num: The new number of samples.
        t: The samples' evenly spaced times, of which the first two are read.
        axis: The axis of time. Note that the default is the first.
        window: Weights for the spectrum: a window as `get_window` takes it, centred on frequency 0;
            an array with a weight for each bin, in `fft`'s order; or a function that makes that
            array from `fftfreq`'s frequencies. By default there are none.
        domain: "time" if `x` is a signal, and "freq" if it is the `fft` of one.

    Returns:
        The signal `y`, `num` long on `axis`, and real if `x` is a real signal. Given `t`, it is
        `(y, new_t)`, with the time of each new sample.

    Examples:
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
    """Splits a signal into channels of equal width, as CuPy's function of this name does.

    Channel k is `x` moved down by `k / n_chans` cycles a sample, filtered by `h` and decimated by
    `down`. So the channels are in the order of `fftfreq`.

    Args:
        x: The signal, real or complex.
        h: The taps of the low-pass filter that shapes each channel, 1-D and of any length.
        n_chans: The number of channels.
        down: Input samples for each output, from 1 to `n_chans`, which is the default. Fewer
            oversample the channels, so that their edges do not alias.
        axis: The axis of time.

    Returns:
        A complex array in which the n samples on `axis` give way to two axes, of `n_chans` channels
        and then `n // down` outputs.

    Examples:
        >>> tone = 1j ** np.arange(400)
        >>> print(abs(cs.signal.channelize_poly(tone, np.ones(163), 4))[:, -1].round(6))
        [  1. 163.   1.   1.]
    """


publish(globals())
