"""Signal functions on Dask arrays, for signals that are too large for one machine.

Each builds a graph and computes nothing. Whatever the chunks, its result is that of the function of
the same name on the whole array. A task runs on its worker's default device, and gives NumPy.
"""

try:
    import dask.array  # noqa: F401
except ImportError as error:
    raise ImportError("cisoid.dask needs Dask: pip install 'cisoid[dask]'") from error

from cisoid.dask._convolution import convolve, correlate
from cisoid.dask._files import read
from cisoid.dask._resampling import resample_poly, upfirdn
from cisoid.dask._rows import (
    envelope,
    fft,
    hfft,
    hilbert,
    ifft,
    ihfft,
    irfft,
    map_rows,
    resample,
    rfft,
)

__all__ = [
    "convolve",
    "correlate",
    "envelope",
    "fft",
    "hfft",
    "hilbert",
    "ifft",
    "ihfft",
    "irfft",
    "map_rows",
    "read",
    "resample",
    "resample_poly",
    "rfft",
    "upfirdn",
]
