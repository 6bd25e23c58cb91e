"""The design of FIR filters, in double precision."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DeviceLike, DTypeLike, Result
from cisoid.signal._responses import freqz  # noqa: F401 (stored pickles name it here)
from cisoid.signal.windows import _WindowLike


@compiled
def firwin(
    numtaps: int,
    cutoff: ArrayLike,
    *,
    width: float | None = None,
    window: _WindowLike = "hamming",
    pass_zero: bool | Literal["lowpass", "highpass", "bandpass", "bandstop"] = True,
    scale: bool = True,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A linear-phase FIR filter, made by windowing the ideal filter's impulse response.

    Args:
        numtaps: The number of taps. A filter that passes `fs / 2` needs an odd number.
        cutoff: One frequency or several that rise, strictly between 0 and `fs / 2`. The bands
            between them pass and stop in turn, and the gain at each is about a half.
        width: The width of the transitions. If given, it picks a Kaiser window in place of
            `window`.
        window: A window as `get_window` takes it, in its symmetric form.
        pass_zero: Whether the band that starts at frequency 0 passes; or "lowpass", "highpass",
            "bandpass" or "bandstop", which the number of cutoffs must suit.
        scale: Whether to make the gain exactly 1 in the first pass band: at 0 or `fs / 2` if it
            reaches there, and otherwise at its middle.
        fs: The sample rate, in the unit of the frequencies. By default 2, which puts Nyquist at 1.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `(numtaps,)`.

    Examples:
        >>> print(cs.signal.firwin(3, 0.5).round(4))
        [0.0462 0.9076 0.0462]
    """


@compiled
def firwin2(
    numtaps: int,
    freq: ArrayLike,
    gain: ArrayLike,
    *,
    nfreqs: int | None = None,
    window: _WindowLike | None = "hamming",
    antisymmetric: bool = False,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A linear-phase FIR filter whose gain follows straight lines through given points.

    The lines are sampled, transformed and windowed.

    Args:
        numtaps: The number of taps, which is the order plus 1.
        freq: The points' frequencies, rising from 0 to `fs / 2`. One that is given twice is a step.
        gain: The gain at each, as a factor. It must be 0 at `fs / 2` for an even number of
            symmetric taps, or an odd number of antisymmetric ones.
        nfreqs: How many samples of the lines to take, more than `numtaps`. By default 1 more than
            the least power of two that is not under `numtaps`.
        window: A window as `get_window` takes it, in its symmetric form. None applies none.
        antisymmetric: Whether the taps are antisymmetric, as a differentiator's are. The gain at
            frequency 0 must then be 0.
        fs: The sample rate, in the unit of the frequencies. By default 2, which puts Nyquist at 1.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `(numtaps,)`.

    Examples:
        >>> print(cs.signal.firwin2(3, [0, 1], [1, 0], window=None).round(4))
        [0.2134 0.5    0.2134]
    """


@compiled
def firls(
    numtaps: int,
    bands: ArrayLike,
    desired: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The symmetric FIR filter with the least weighted squared error over given bands.

    Args:
        numtaps: The number of taps. It may be even, and the gain at `fs / 2` is then 0. It is at
            most 8193, unless the bands cover all frequencies with one weight.
        bands: Each band's two edges, rising within 0 to `fs / 2`. The gaps between bands are free.
        desired: The gain at each edge, as a factor. The target is a straight line across each band.
        weight: How much the error counts in each band. By default 1 in all.
        fs: The sample rate, in the unit of the frequencies. By default 2, which puts Nyquist at 1.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `(numtaps,)`.

    Examples:
        >>> print(cs.signal.firls(3, [0, 0.4, 0.6, 1], [1, 1, 0, 0]).round(4))
        [0.3067 0.5    0.3067]
    """


@compiled
def remez(
    numtaps: int,
    bands: ArrayLike,
    desired: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    type: Literal["bandpass", "differentiator", "hilbert"] = "bandpass",
    maxiter: int = 25,
    grid_density: int = 16,
    fs: float | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The equiripple FIR filter: the linear-phase one whose largest weighted error is least.

    Args:
        numtaps: The number of taps, from 2 to 32769.
        bands: Each band's two edges, rising within 0 to `fs / 2`. The gaps between bands are free.
        desired: One gain for each band, as a factor.
        weight: How much the error counts in each band. By default 1 in all.
        type: "bandpass" gives symmetric taps, and "hilbert" and "differentiator" antisymmetric
            ones. A differentiator's target at frequency f is `desired * f / fs`, and its error is
            relative.
        maxiter: The most exchange steps to take. It warns if they do not level the ripples.
        grid_density: About how many frequencies the error is judged at, for each ripple.
        fs: The sample rate, in the unit of `bands`. By default 1, and not 2 as in the other
            designs.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `(numtaps,)`.

    Examples:
        >>> print(cs.signal.remez(5, [0, 0.1, 0.3, 0.5], [1, 0]).round(3))
        [0.06  0.299 0.38  0.299 0.06 ]
    """


@compiled
def minimum_phase(
    h: ArrayLike,
    method: Literal["homomorphic", "hilbert"] = "homomorphic",
    n_fft: int | None = None,
    *,
    half: bool = True,
) -> Result:
    """The minimum-phase FIR filter that has the gain of a linear-phase one, or its square root.

    Args:
        h: The linear-phase filter's real taps, 3 or more. It warns if they have no symmetry.
        method: "homomorphic" works for any such filter. "hilbert" is for an equiripple one with
            gains of 1 and 0, and needs `half`.
        n_fft: The length of the transforms, which should be far more than that of `h`. By default
            the least power of two that is not under 200 times the order.
        half: True gives half as many taps, with the square root of the gain. False keeps the number
            of taps and the gain.

    Returns:
        The taps, as float32 if `h` is, and otherwise float64.

    Examples:
        >>> print(cs.signal.minimum_phase([2, 5, 2]).round(3))
        [2. 1.]
    """


def firwin_2d(
    hsize: Sequence[int],
    window: _WindowLike | Sequence[_WindowLike],
    *,
    fc: ArrayLike | None = None,
    fs: float = 2,
    circular: bool = False,
    pass_zero: bool | Literal["lowpass", "highpass", "bandpass", "bandstop"] = True,
    scale: bool = True,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """A 2-D FIR filter, made by the window method.

    Args:
        hsize: The numbers of rows and of columns.
        window: A pair of windows as `get_window` takes them, one for each axis; or just one window
            if `circular`.
        fc: The cutoff or cutoffs, as `firwin` takes them. They must be given.
        fs: The sample rate on both axes, in the unit of `fc`.
        circular: True makes the gain depend only on the distance from frequency 0. False gives the
            outer product of two filters from `firwin`.
        pass_zero: Whether the band that starts at frequency 0 passes; or "lowpass", "highpass",
            "bandpass" or "bandstop", which the number of cutoffs must suit.
        scale: Whether to make the gain exactly 1 in the first pass band: at 0 or `fs / 2` if it
            reaches there, and otherwise at its middle.
        device: The device on which to give the result as an Array. None gives a NumPy array, unless
            an argument is an Array.
        dtype: The result's floating-point type. By default float64.

    Returns:
        The taps, of shape `hsize`.

    Examples:
        >>> print(cs.signal.firwin_2d((3, 3), ("boxcar", "boxcar"), fc=0.5).round(2))
        [[0.08 0.12 0.08]
         [0.12 0.19 0.12]
         [0.08 0.12 0.08]]
    """
    return _core.signal.firwin_2d(**{**locals(), "window": [window] if circular else window})


@compiled
def kaiserord(ripple: float, width: float) -> tuple[int, float]:
    """Kaiser's estimate of the window with which `firwin` meets a ripple and a transition width.

    Args:
        ripple: How far under a gain of 1 the ripple must stay in every band, in dB, 8 or more.
        width: The transition's width, in units where half the sample rate is 1.

    Returns:
        `(numtaps, beta)`: the filter's length, and the parameter for the window `("kaiser", beta)`.

    Examples:
        >>> numtaps, beta = cs.signal.kaiserord(65, 0.048)
        >>> numtaps, round(beta, 3)
        (167, 6.204)
    """


@compiled
def kaiser_beta(a: float) -> float:
    """The shape of the Kaiser window that gives a filter a certain attenuation.

    Args:
        a: The attenuation in the stop band, in dB, as a positive number.

    Returns:
        The window's `beta`.

    Examples:
        >>> round(cs.signal.kaiser_beta(65), 3)
        6.204
    """


@compiled
def kaiser_atten(numtaps: int, width: float) -> float:
    """Kaiser's estimate of the attenuation that a filter of a given length can reach.

    Args:
        numtaps: The number of taps, which is the order plus 1.
        width: The transition's width, in units where half the sample rate is 1.

    Returns:
        The attenuation in the stop band, in dB.

    Examples:
        >>> round(cs.signal.kaiser_atten(167, 0.048), 1)
        65.1
    """


publish(globals())
