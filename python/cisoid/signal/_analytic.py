"""Analytic signals and envelopes."""

from typing import Literal, SupportsIndex

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, Result


@compiled
def hilbert(x: ArrayLike, N: SupportsIndex | None = None, axis: SupportsIndex = -1) -> Result:
    """The analytic signal of a real one: `x` plus i times its Hilbert transform.

    `x` is first cut or padded with zeros to `N` samples. float32 gives complex64, and every other
    type complex128.

    >>> print(cs.signal.hilbert([1, 2, 3, 4]))
    [1.+1.j 2.-1.j 3.-1.j 4.+1.j]
    """


@compiled
def hilbert2(x: ArrayLike, N: AxesLike = None, axes: AxesLike = (-2, -1)) -> Result:
    """The single-quadrant analytic signal over two axes. `N` is one length, or one for each.

    For an outer product it is the outer product of the factors' analytic signals, so unlike SciPy
    1.18's it keeps the Nyquist bins.

    >>> print(cs.signal.hilbert2([[1, 2], [3, 4]]).real)
    [[1. 2.]
     [3. 4.]]
    """


@compiled
def envelope(
    z: ArrayLike,
    bp_in: tuple[int | None, int | None] = (1, None),
    *,
    n_out: int | None = None,
    squared: bool = False,
    residual: Literal["lowpass", "all"] | None = "lowpass",
    axis: SupportsIndex = -1,
) -> Result:
    """The envelope of one band of a signal, and the residual, stacked on a new first axis.

    The band is the bins from `bp_in[0]` up to `bp_in[1]`, which is left out; None is the spectrum's
    end. The residual is the signal below that band for "lowpass", or outside it for "all". With
    `residual=None` the envelope comes alone. Both are resampled to `n_out` samples.

    >>> print(cs.signal.envelope([5, 3, 1, 3]))
    [[2. 2. 2. 2.]
     [3. 3. 3. 3.]]
    """


@compiled
def instantaneous_frequency(x: ArrayLike, fs: float = 1.0, axis: SupportsIndex = -1) -> Result:
    """The rate at which a complex signal's phase turns, or that of a real signal's analytic signal.

    n samples give n - 1 frequencies, from `-fs / 2` to `fs / 2`: value k is that between samples k
    and k + 1. Single precision stays single.

    >>> print(cs.signal.instantaneous_frequency([1, 1j, -1, 1j], fs=4))
    [ 1.  1. -1.]
    """


publish(globals())
