"""Delays, shifts, template matches and flow fields.

A positive result means that `b` is later than `a`, or further down or right.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, Result


class DelayEstimate(NamedTuple):
    """What `estimate_delay` gives: a named tuple of two float64 values for each pair of signals.

    Args:
        delay: How many samples later `b` is than `a`.
        confidence: How clearly this delay beats every other, from 0 to 1.
    """

    delay: Result
    confidence: Result


class Translation(NamedTuple):
    """What `register_translation` gives: a named tuple of float64 values for each pair of images.

    Args:
        shift: How far `b` lies from `a` in pixels, as [down, right] on a last axis.
        confidence: How clearly this shift beats every other, from 0 to 1.
    """

    shift: Result
    confidence: Result


class FlowField(NamedTuple):
    """What `piv` gives: a named tuple with one vector for each window.

    All but `y` and `x` have the shape `(..., rows, columns)`.

    Args:
        y: The centre of each row of windows, in pixels, where the first pixel's centre is 0.
        x: The centre of each column of windows, likewise.
        down: How many pixels the pattern moves down. NaN if a window is constant or not finite.
        right: How many pixels it moves to the right, likewise.
        peak_ratio: The highest correlation peak over the next. Near 1, the vector is a guess.
        valid: False for a vector that is NaN, an outlier or no true match.
    """

    y: Result
    x: Result
    down: Result
    right: Result
    peak_ratio: Result
    valid: Result


# Pickles name these modules, so they must be public.
DelayEstimate.__module__ = Translation.__module__ = FlowField.__module__ = "cisoid.signal"


def estimate_delay(
    a: ArrayLike,
    b: ArrayLike,
    weighting: Literal["auto", "plain", "phat"] = "auto",
    max_lag: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
) -> DelayEstimate:
    """How many samples later `b` is than `a`, to a fraction of one, and a confidence.

    Trust the delay if the confidence is 0.5 or more. It is low if another delay fits about as well,
    as in a tone, or if none fits. A signal that is constant or not finite gives NaN, with a
    confidence of 0.

    Args:
        a: The first signal, real or complex.
        b: The second signal, which may differ in length, gain and offset. The other axes broadcast.
        weighting: "auto" suppresses hum, drift, clicks and steps. "plain" is quicker, but follows
            whatever has most power. "phat" finds the peak as "auto" does, and weights all
            frequencies equally when it fits the fraction.
        max_lag: The largest delay of either sign, in samples. By default any.
        axis: The axis of time.

    Returns:
        `(delay, confidence)`, as a `DelayEstimate`. Both are float64, of the signals' broadcast
        shape less `axis`.

    Examples:
        >>> t = np.arange(200)
        >>> a, b = np.sinc((t - 80) / 4), np.sinc((t - 92.3) / 4)
        >>> delay, confidence = cs.signal.estimate_delay(a, b)
        >>> print(f"{delay:.3f} {confidence:.3f}")
        12.300 1.000
    """
    return DelayEstimate(*_core.signal.estimate_delay(**locals()))


@compiled
def fourier_shift(
    input: ArrayLike, shift: ArrayLike, n: SupportsIndex = -1, axis: SupportsIndex = -1
) -> Result:
    """The spectrum of a signal that is moved circularly, as `scipy.ndimage.fourier_shift` gives it.

    Args:
        input: The signal's spectrum, as from `fft`, `fftn` or `rfft`.
        shift: How many samples to move towards higher indices, which may be a fraction. It is one
            number for all axes, or one for each of the last axes. Its own leading axes broadcast
            with the rest of `input`'s, so each row or image can have its own shift.
        n: For an `rfft`'s spectrum, the signal's length along `axis`. Negative for a whole
            spectrum.
        axis: The axis that the `rfft` halved.

    Returns:
        The new spectrum, as complex64 for complex64, and otherwise complex128.

    Examples:
        >>> print(cs.fft.irfft(cs.signal.fourier_shift(cs.fft.rfft([1, 2, 3, 4]), 1, n=4)))
        [4. 1. 2. 3.]
    """


def register_translation(
    a: ArrayLike,
    b: ArrayLike,
    *,
    search_size: SupportsIndex = 128,
    fit_pixels: SupportsIndex = 65536,
) -> Translation:
    """How far down and right image `b` lies from `a`, to a fraction of a pixel, and a confidence.

    The images may differ in brightness and contrast, and need not wrap. Frames, logos and fixed
    patterns need not be removed first. The sign is the opposite of scikit-image's.

    Trust the shift if the confidence is 0.5 or more. It is low if another shift fits about as well,
    as in a grid, or if none fits. An image that is constant or not finite gives NaN, with a
    confidence of 0.

    Args:
        a: The first image, real, on the last two axes, and at least 8 by 8.
        b: The second image, of the same size. The leading axes of the two broadcast.
        search_size: For the search over all shifts, the images are binned until no side is longer
            than this, which is at least 32. Raise it for large images that have only fine detail.
        fit_pixels: About how many pixels the fraction is fitted on. Raise it for large, noisy
            images.

    Returns:
        `(shift, confidence)`, as a `Translation`. Both are float64, with the images' broadcast
        leading axes, and `shift` has a last axis of [down, right] in pixels.

    Examples:
        >>> y, x = np.ogrid[:64, :64]
        >>> def spot(row, column):
        ...     return np.exp(-((y - row) ** 2 + (x - column) ** 2) / 288)
        >>> print(cs.signal.register_translation(spot(30, 30), spot(34.25, 27)).shift.round(2))
        [ 4.25 -3.  ]
    """
    return Translation(*_core.signal.register_translation(**locals()))


@compiled
def match_template(
    image: ArrayLike,
    template: ArrayLike,
    pad_input: bool = False,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    constant_values: float = 0,
    *,
    axes: AxesLike = None,
) -> Result:
    """The correlation coefficient of a template with each patch of an image, as in scikit-image.

    A patch that is flat or not finite gives 0, and so does every patch if the template is. A pixel
    changes only the scores of the patches that hold it.

    Args:
        image: The real image or signal to search.
        template: The pattern to find, no larger than the image.
        pad_input: Whether to extend the image, so that a match peaks at its centre and not at its
            first corner.
        mode: How `pad_input` extends it: "constant", "edge", "reflect", "symmetric" or "wrap", as
            in `pad`.
        constant_values: The value for mode "constant".
        axes: The axes to search along. By default as many last ones as the template has. The
            operands broadcast on the others.

    Returns:
        Scores from -1 to 1, as float32 for a float32 image and otherwise float64. Lengths n and m
        on one of `axes` give `n - m + 1` scores, or n with `pad_input`.

    Examples:
        >>> print(cs.signal.match_template([[0, 1, 0, 0]], [[5, 2]]).round(6))
        [[-1.  1.  0.]]
    """


def piv(
    a: ArrayLike,
    b: ArrayLike,
    window: SupportsIndex = 32,
    overlap: SupportsIndex | None = None,
    passes: SupportsIndex = 1,
    outlier_threshold: float = 2.0,
) -> FlowField:
    """Particle image velocimetry: how far the pattern in each window moves from `a` to `b`.

    A coarser look first finds flows of up to about three quarters of a window. A vector is flagged,
    and not replaced, if its windows do not match or it disagrees with its neighbours.

    Args:
        a: The first image, real, on the last two axes.
        b: The second image, of the same size. The leading axes of the two broadcast.
        window: The side of the square windows in pixels, at least 8. They start at the top left.
        overlap: Pixels that neighbouring windows share. By default half a window.
        passes: How many times to measure, up to 16. Each pass after the first moves the windows
            along with the flow.
        outlier_threshold: The limit of the normalised median test, which compares a vector with its
            eight neighbours. A lower value rejects more.

    Returns:
        A `FlowField` with the windows' centres `y` and `x`, and for each window the vector `down`
        and `right` in pixels, its `peak_ratio`, and whether it is `valid`.

    Examples:
        >>> image = np.random.default_rng(0).random((64, 96))
        >>> flow = cs.signal.piv(image, np.roll(image, (2, -3), (0, 1)))
        >>> print(flow.x, flow.down.mean().round(), flow.right.mean().round(), flow.valid.all())
        [15.5 31.5 47.5 63.5 79.5] 2.0 -3.0 True
    """
    return FlowField(*_core.signal.piv(**locals()))


publish(globals())
