"""Signal functions on Dask arrays, for signals that are too large for one machine.

Each builds a graph and computes nothing. Whatever the chunks, its result is that of the function of
the same name on the whole array. A task gives NumPy, and runs on the CPU unless its worker's
CISOID_DEVICE names a GPU.
"""

try:
    import dask.array as _  # noqa: F401
except ImportError as error:
    raise ImportError("cisoid.dask needs Dask: pip install 'cisoid[dask]'") from error

from cisoid.dask._convolution import *
from cisoid.dask._files import *
from cisoid.dask._iir import *
from cisoid.dask._resampling import *
from cisoid.dask._rows import *

globals()["__all__"] = [name for name in dir() if not name.startswith("_")]
