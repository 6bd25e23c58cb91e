"""Signal processing on the GPU and the CPU, with NumPy's and SciPy's names."""

from cisoid import fft, matlab, signal
from cisoid._core import Array, Device, Stream
from cisoid._creation import arange, array, asarray, empty, full, linspace, ones, zeros
from cisoid._devices import available_devices, default_device, synchronize
from cisoid._errors import DeviceError, DTypeError, TraceError

__all__ = [
    "Array",
    "DTypeError",
    "Device",
    "DeviceError",
    "Stream",
    "TraceError",
    "arange",
    "array",
    "asarray",
    "available_devices",
    "default_device",
    "empty",
    "fft",
    "full",
    "linspace",
    "matlab",
    "ones",
    "signal",
    "synchronize",
    "zeros",
]
