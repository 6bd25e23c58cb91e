"""The bins of a spectrum: their order, their frequencies, and the counts that are fast."""

from __future__ import annotations

from types import ModuleType
from typing import SupportsIndex

from cisoid._binding import compiled, publish
from cisoid._docstrings import shared_arguments
from cisoid._typing import ArrayLike, AxesLike, DeviceLike, DTypeLike, Result

_frequencies = shared_arguments(
    n="The length of the signal that is transformed.",
    d="The time between samples. In seconds, it gives hertz.",
    xp=(
        "`cisoid` for an Array, or `numpy`. By default the result is a NumPy array, unless "
        "`device` is named."
    ),
    device="The device to make an Array on.",
    dtype="A floating-point type for the result. By default, float64.",
)


@compiled
def fftshift(x: ArrayLike, axes: AxesLike = None) -> Result:
    """Moves zero frequency to the centre, so that the frequencies ascend.

    Args:
        x: A spectrum or its frequencies, in the order that `fft` gives.
        axes: The axis or axes to shift. By default, all.

    Returns:
        A new array of x's shape and type, with zero frequency at index `n // 2` of an axis of
        length n.

    Examples:
        >>> print(cs.fft.fftshift([0, 1, 2, -2, -1]))
        [-2 -1  0  1  2]
    """


@compiled
def ifftshift(x: ArrayLike, axes: AxesLike = None) -> Result:
    """The inverse of `fftshift`.

    Args:
        x: A spectrum or its frequencies, with zero frequency at the centre.
        axes: The axis or axes to shift. By default, all.

    Returns:
        A new array of x's shape and type, with zero frequency first.

    Examples:
        >>> print(cs.fft.ifftshift([-2, -1, 0, 1, 2]))
        [ 0  1  2 -2 -1]
    """


@_frequencies
@compiled
def fftfreq(
    n: SupportsIndex,
    d: float = 1.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The frequency of each bin of an `fft`.

    Returns:
        `n` frequencies: zero, the positive ones, and then the negative ones, ascending.

    Examples:
        >>> print(cs.fft.fftfreq(4, d=0.125))
        [ 0.  2. -4. -2.]
    """


@_frequencies
@compiled
def rfftfreq(
    n: SupportsIndex,
    d: float = 1.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The frequency of each bin of an `rfft`.

    Returns:
        `n // 2 + 1` frequencies, from zero up in steps of `1 / (n * d)`.

    Examples:
        >>> print(cs.fft.rfftfreq(4, d=0.125))
        [0. 2. 4.]
    """


@compiled
def next_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """A length to pad to, at which transforms are fast.

    Args:
        target: The least length that will do.
        real: Whether to allow no prime factor above 5, in place of 11. Complex transforms, too, are
            fastest at those lengths.

    Returns:
        The smallest such length from `target` up.

    Examples:
        >>> cs.fft.next_fast_len(97), cs.fft.next_fast_len(97, real=True)
        (98, 100)
    """


@compiled
def prev_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """A length to cut to, at which transforms are fast.

    Args:
        target: The greatest length that will do.
        real: Whether to allow no prime factor above 5, in place of 11.

    Returns:
        The greatest such length up to `target`.

    Examples:
        >>> cs.fft.prev_fast_len(89), cs.fft.prev_fast_len(89, real=True)
        (88, 81)
    """


publish(globals())
