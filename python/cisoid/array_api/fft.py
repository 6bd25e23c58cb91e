"""The standard's extension for Fourier transforms."""

from __future__ import annotations

from cisoid import _devices
from cisoid import fft as _fft
from cisoid._core import Array
from cisoid._typing import DeviceLike, DTypeLike
from cisoid.fft._bins import _frequencies

fft, ifft, fftn, ifftn = _fft.fft, _fft.ifft, _fft.fftn, _fft.ifftn
rfft, irfft, rfftn, irfftn = _fft.rfft, _fft.irfft, _fft.rfftn, _fft.irfftn
hfft, ihfft, fftshift, ifftshift = _fft.hfft, _fft.ihfft, _fft.fftshift, _fft.ifftshift


@_frequencies
def fftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """The frequency of each bin of an `fft`.

    Args:
        device: Where to make the Array. By default, on the default device.

    Returns:
        `n` frequencies: zero, the positive ones, and then the negative ones, ascending.

    Examples:
        >>> print(cs.array_api.fft.fftfreq(2))
        [ 0.  -0.5]
    """
    return _fft.fftfreq(n, d, dtype=dtype, device=device or _devices.default_device())


@_frequencies
def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike = None, device: DeviceLike = None
) -> Array:
    """The frequency of each bin of an `rfft`.

    Args:
        device: Where to make the Array. By default, on the default device.

    Returns:
        `n // 2 + 1` frequencies, from zero up in steps of `1 / (n * d)`.

    Examples:
        >>> print(cs.array_api.fft.rfftfreq(2))
        [0.  0.5]
    """
    return _fft.rfftfreq(n, d, dtype=dtype, device=device or _devices.default_device())


__all__ = [
    "fft",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfftn",
    "rfft",
    "rfftfreq",
    "rfftn",
]
