"""Filtering, resampling, filter design and spectra, as `scipy.signal`."""

from cisoid.signal import windows
from cisoid.signal._analytic import envelope, hilbert, hilbert2, instantaneous_frequency
from cisoid.signal._convolution import (
    circular_convolve,
    circular_correlate,
    convolve,
    convolve2d,
    correlate,
    correlate2d,
    correlation_lags,
    fftconvolve,
    oaconvolve,
)
from cisoid.signal._design import (
    firls,
    firwin,
    firwin2,
    freqz,
    kaiser_atten,
    kaiser_beta,
    kaiserord,
)
from cisoid.signal._peaks import find_peaks
from cisoid.signal._resampling import resample, resample_poly, upfirdn
from cisoid.signal._spectra import (
    coherence,
    csd,
    czt,
    istft,
    periodogram,
    spectrogram,
    stft,
    welch,
    zoom_fft,
)
from cisoid.signal._streams import FirFilter, FirHilbert, FrequencyShifter, Resampler, SignalStream
from cisoid.signal.windows import get_window

__all__ = [
    "FirFilter",
    "FirHilbert",
    "FrequencyShifter",
    "Resampler",
    "SignalStream",
    "circular_convolve",
    "circular_correlate",
    "coherence",
    "convolve",
    "convolve2d",
    "correlate",
    "correlate2d",
    "correlation_lags",
    "csd",
    "czt",
    "envelope",
    "fftconvolve",
    "find_peaks",
    "firls",
    "firwin",
    "firwin2",
    "freqz",
    "get_window",
    "hilbert",
    "hilbert2",
    "instantaneous_frequency",
    "istft",
    "kaiser_atten",
    "kaiser_beta",
    "kaiserord",
    "oaconvolve",
    "periodogram",
    "resample",
    "resample_poly",
    "spectrogram",
    "stft",
    "upfirdn",
    "welch",
    "windows",
    "zoom_fft",
]
