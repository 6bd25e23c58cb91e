"""Filtering, resampling, filter design and spectra, as `scipy.signal`."""

from cisoid._delegation import delegate as _delegate
from cisoid._errors import BadCoefficients as BadCoefficients
from cisoid.signal import windows as windows
from cisoid.signal._analytic import *
from cisoid.signal._contours import *
from cisoid.signal._convolution import *
from cisoid.signal._design import *
from cisoid.signal._dual_windows import *
from cisoid.signal._filter_forms import *
from cisoid.signal._iir import *
from cisoid.signal._iir_design import *
from cisoid.signal._lombscargle import *
from cisoid.signal._measure import *
from cisoid.signal._notches import *
from cisoid.signal._peaks import *
from cisoid.signal._prototypes import *
from cisoid.signal._resampling import *
from cisoid.signal._responses import *
from cisoid.signal._short_time_fft import *
from cisoid.signal._smoothing import *
from cisoid.signal._spectra import *
from cisoid.signal._streams import *
from cisoid.signal._transformations import *
from cisoid.signal._waveforms import *
from cisoid.signal.windows import get_window as get_window

globals()["__all__"] = [name for name in dir() if not name.startswith("_")]
_delegate(globals())
