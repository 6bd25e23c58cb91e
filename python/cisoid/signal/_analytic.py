"""Analytic signals and envelopes."""

from __future__ import annotations

from typing import Literal, SupportsIndex

from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, Result


@compiled
def hilbert(x: ArrayLike, N: SupportsIndex | None = None, axis: SupportsIndex = -1) -> Result:
    """The analytic signal of a real one: `x` plus i times its Hilbert transform.

    Args:
        x: The signal, which must be real. It is taken to be periodic.
        N: The length to which `x` is first cut, or padded with zeros. By default its own.
        axis: The axis of time.

    Returns:
        An array like `x`, but `N` long on `axis`. It is complex64 for float32, and complex128 for
        every other type.

    Examples:
        >>> print(cs.signal.hilbert([1, 2, 3, 4]))
        [1.+1.j 2.-1.j 3.-1.j 4.+1.j]
    """


@compiled
def hilbert2(x: ArrayLike, N: AxesLike = None, axes: AxesLike = (-2, -1)) -> Result:
    """The single-quadrant analytic signal over two axes.

    For an outer product it is the outer product of the factors' analytic signals, so unlike SciPy
    1.18's it keeps the Nyquist bins.

    Args:
        x: The image, which must be real. A 1-D array counts as a row.
        N: The length to which both axes are first cut or padded with zeros, or a length for each.
            By default their own.
        axes: The two axes to work along.

    Returns:
        An array like `x`, with the lengths `N` on `axes`. It is complex64 for float32, and
        complex128 for every other type.

    Examples:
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
    """The envelope of one band of a signal, and the residual that lies outside that band.

    Args:
        z: The signal, real or complex. It is taken to be periodic.
        bp_in: The band, as the numbers of its first FFT bin and of the bin after its last. Negative
            frequencies have negative numbers, and None is the spectrum's end.
        n_out: The length to which both results are resampled. By default that of `z`.
        squared: Whether to square the envelope.
        residual: "lowpass" for the part of the signal below the band, "all" for all that is outside
            it, or None for no residual.
        axis: The axis of time.

    Returns:
        The envelope and the residual, stacked on a new first axis, and complex if `z` is. With
        `residual=None` it is the real envelope alone. Single precision stays single.

    Examples:
        >>> print(cs.signal.envelope([5, 3, 1, 3]))
        [[2. 2. 2. 2.]
         [3. 3. 3. 3.]]
    """


@compiled
def instantaneous_frequency(x: ArrayLike, fs: float = 1.0, axis: SupportsIndex = -1) -> Result:
    """The rate at which a signal's phase turns from each sample to the next.

    Args:
        x: The signal. A real one is first made analytic, as by `hilbert`.
        fs: The sample rate, in the unit that the frequencies should have.
        axis: The axis of time.

    Returns:
        Frequencies from `-fs / 2` to `fs / 2`, one fewer than the samples on `axis`. Value k is
        that between samples k and k + 1. Single precision stays single.

    Examples:
        >>> print(cs.signal.instantaneous_frequency([1, 1j, -1, 1j], fs=4))
        [ 1.  1. -1.]
    """


publish(globals())
