"""Signal processing on the GPU and the CPU, with NumPy's and SciPy's names.

NumPy arrays, lists and numbers are host data. A function that is given only host data returns NumPy
arrays. Given an `Array`, or an array of CuPy, PyTorch or JAX, it returns an `Array` on that device.

>>> cs.cumsum([1, 2, 3])
array([1, 3, 6])
>>> cs.cumsum(cs.asarray([1, 2, 3], device="cpu"))
Array([1, 3, 6], dtype=int64, device='cpu')
"""

# A name that is imported as itself, or by a star, is public to type checkers.
from numpy import bool_ as bool_
from numpy import complex64 as complex64
from numpy import complex128 as complex128
from numpy import e as e
from numpy import float32 as float32
from numpy import float64 as float64
from numpy import inf as inf
from numpy import int8 as int8
from numpy import int16 as int16
from numpy import int32 as int32
from numpy import int64 as int64
from numpy import nan as nan
from numpy import newaxis as newaxis
from numpy import pi as pi
from numpy import uint8 as uint8
from numpy import uint16 as uint16
from numpy import uint32 as uint32
from numpy import uint64 as uint64

from cisoid import _core, _methods  # noqa: F401 (_methods completes Array)
from cisoid import accelerate as accelerate
from cisoid import array_api as array_api
from cisoid import fft as fft
from cisoid import io as io
from cisoid import matlab as matlab
from cisoid import signal as signal
from cisoid._core import Array as Array
from cisoid._core import Device as Device
from cisoid._core import Stream as Stream
from cisoid._creation import *
from cisoid._devices import *
from cisoid._elementwise import *
from cisoid._errors import DeviceError as DeviceError
from cisoid._errors import DTypeError as DTypeError
from cisoid._errors import TraceError as TraceError
from cisoid._fuse import *
from cisoid._manipulation import *
from cisoid._products import *
from cisoid._reduction import *
from cisoid._search import *
from cisoid._sorting import *

__version__: str = _core.version

globals()["__all__"] = [name for name in dir() if not name.startswith("_")]
