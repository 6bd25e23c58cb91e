"""Delays, shifts, template matches and flow fields.

A positive result means that `b` is later than `a`, or further down or right.
"""

from typing import Literal, NamedTuple, SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, AxesLike, Result


class DelayEstimate(NamedTuple):
    """A delay in samples, and how clearly it beats every other, from 0 to 1."""

    delay: Result
    confidence: Result


class Translation(NamedTuple):
    """A shift in pixels as [down, right], and how clearly it beats every other, from 0 to 1."""

    shift: Result
    confidence: Result


class FlowField(NamedTuple):
    """One vector for each window, in pixels.

    `y` and `x` are the centres of the rows and the columns of windows, where the first pixel's
    centre is 0. The others have the shape (..., rows, columns). `peak_ratio` is the highest
    correlation peak over the next. `valid` is false for a vector that is NaN, an outlier or no true
    match.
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

    The signals are real or complex, may differ in length, gain and offset, and broadcast on the
    other axes. "auto" sees through hum, drift, clicks and steps. "plain" is quicker, but follows
    whatever has most power. "phat" counts all frequencies alike when it fits the fraction.

    Trust the delay if the confidence is 0.5 or more. It is low if another delay fits about as well,
    as in a tone, or if none fits. A signal that is constant or not finite gives NaN, with a
    confidence of 0.

    >>> t = np.arange(200)
    >>> delay, confidence = cs.signal.estimate_delay(np.sinc((t - 80) / 4), np.sinc((t - 92.3) / 4))
    >>> print(f"{delay:.3f} {confidence:.3f}")
    12.300 1.000
    """
    return DelayEstimate(*_core.signal.estimate_delay(**locals()))


@compiled
def fourier_shift(
    input: ArrayLike, shift: ArrayLike, n: SupportsIndex = -1, axis: SupportsIndex = -1
) -> Result:
    """The spectrum of the signal moved circularly by `shift`, as `scipy.ndimage.fourier_shift`.

    `shift` is one number for all axes, or one for each of the last axes. Its own leading axes
    broadcast with the rest of `input`'s. For an rfft's spectrum, `n` is the signal's length along
    `axis`.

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

    The sign is the opposite of scikit-image's. The images are on the last two axes, may differ in
    brightness and contrast, and need not wrap. Frames, logos and fixed patterns are looked past.
    For the search over all shifts the images are binned until no side passes `search_size`. The
    fraction is then fitted on about `fit_pixels` pixels: raise that for large, noisy images.

    Trust the shift if the confidence is 0.5 or more. It is low if another shift fits about as well,
    as in a grid, or if none fits. An image that is constant or not finite gives NaN, with a
    confidence of 0.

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
    """The correlation coefficient of a template with each patch, as scikit-image's function.

    A match peaks at its first corner, or with `pad_input` at its centre. `axes` are by default as
    many last ones as the template has, and the operands broadcast on the others. A patch that is
    flat or not finite gives 0, and so does every patch if the template is. A pixel changes only the
    scores of the patches that hold it.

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

    The images are on the last two axes. Square windows start at the top left, and share `overlap`
    pixels, by default half. A coarser look first finds flows of up to about three quarters of a
    window, and each later pass moves the windows along with the flow. A vector is flagged, and not
    replaced, if its windows do not match or it fails the median test at `outlier_threshold`.

    >>> image = np.random.default_rng(0).random((64, 96))
    >>> flow = cs.signal.piv(image, np.roll(image, (2, -3), (0, 1)))
    >>> print(flow.x, flow.down.mean().round(), flow.right.mean().round(), flow.valid.all())
    [15.5 31.5 47.5 63.5 79.5] 2.0 -3.0 True
    """
    return FlowField(*_core.signal.piv(**locals()))


publish(globals())
