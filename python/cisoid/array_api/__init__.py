"""The namespace of the Python array API standard, 2024.12, which `Array.__array_namespace__` gives.

Where the package's own function takes the standard's arguments, it is that function.

>>> x = cs.asarray([3.0, 1.0, 2.0])
>>> xp = x.__array_namespace__()
>>> print(xp.cumulative_sum(xp.sort(x), include_initial=True))
[0. 1. 3. 6.]
"""

import numpy as _np
from numpy import e as e
from numpy import inf as inf
from numpy import nan as nan
from numpy import newaxis as newaxis
from numpy import pi as pi

from cisoid.array_api import fft as fft
from cisoid.array_api._aliases import *
from cisoid.array_api._creation import *
from cisoid.array_api._elementwise import *
from cisoid.array_api._inspection import *
from cisoid.array_api._inspection import _Info
from cisoid.array_api._manipulation import *
from cisoid.array_api._products import *
from cisoid.array_api._sets import *
from cisoid.array_api._statistics import *

__array_api_version__ = "2024.12"
__array_namespace_info__ = _Info

# These are what `Array.dtype` gives, so that they serve as keys too.
bool = _np.dtype("bool")
int8, int16, int32, int64 = map(_np.dtype, ["int8", "int16", "int32", "int64"])
uint8, uint16, uint32, uint64 = map(_np.dtype, ["uint8", "uint16", "uint32", "uint64"])
float32, float64 = map(_np.dtype, ["float32", "float64"])
complex64, complex128 = map(_np.dtype, ["complex64", "complex128"])

globals()["__all__"] = [name for name in dir() if not name.startswith("_")]
