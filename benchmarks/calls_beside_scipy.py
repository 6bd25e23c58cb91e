"""Times single calls on NumPy arrays beside SciPy and NumPy, as after a changed import.

It prints each call's speed-up at three sizes, as the lesser of those in float32 and float64. Both
sides run with their default threads.
"""

import functools
import statistics
from types import SimpleNamespace

import numpy as np
import scipy.fft
import scipy.signal
from timing import median_ms, print_header

import cisoid as cs

SIZES = (2_000, 50_000, 1_000_000)
TAPS = scipy.signal.firwin(65, 0.3)
SOS = scipy.signal.butter(6, 0.3, output="sos")
SIDES = (
    SimpleNamespace(xp=cs, fft=cs.fft, signal=cs.signal),
    SimpleNamespace(xp=np, fft=scipy.fft, signal=scipy.signal),
)
# x is real, z is complex, and rows is x in rows of 250.
CALLS = {
    "fft": lambda lib, z, **_: lib.fft.fft(z),
    "rfft": lambda lib, x, **_: lib.fft.rfft(x),
    "dct of rows": lambda lib, rows, **_: lib.fft.dct(rows),
    "fftshift": lambda lib, z, **_: lib.fft.fftshift(z),
    "hilbert": lambda lib, x, **_: lib.signal.hilbert(x),
    "convolve, 65 taps": lambda lib, x, **_: lib.signal.convolve(x, TAPS),
    "resample_poly 3/2": lambda lib, x, **_: lib.signal.resample_poly(x, 3, 2),
    "sosfilt": lambda lib, x, **_: lib.signal.sosfilt(SOS, x),
    "sosfiltfilt": lambda lib, x, **_: lib.signal.sosfiltfilt(SOS, x),
    "welch": lambda lib, x, **_: lib.signal.welch(x),
    "stft": lambda lib, x, **_: lib.signal.stft(x),
    "savgol_filter": lambda lib, x, **_: lib.signal.savgol_filter(x, 15, 2),
    "medfilt, 9 wide": lambda lib, x, **_: lib.signal.medfilt(x, 9),
    "find_peaks, by prominence": lambda lib, x, **_: lib.signal.find_peaks(x, prominence=2),
    "angle": lambda lib, z, **_: lib.xp.angle(z),
    "tanh": lambda lib, x, **_: lib.xp.tanh(x),
    "cumsum": lambda lib, x, **_: lib.xp.cumsum(x),
    "argmax": lambda lib, x, **_: lib.xp.argmax(x),
    "median": lambda lib, x, **_: lib.xp.median(x),
    "sort of rows": lambda lib, rows, **_: lib.xp.sort(rows),
    "matmul, to 8 columns": lambda lib, rows, **_: lib.xp.matmul(rows, rows[:8].T),
}


def speed_up(call: str, size: int, dtype: str) -> float:
    x, y = np.random.default_rng(size).standard_normal((2, size)).astype(dtype)
    inputs = {"x": x, "z": x + 1j * y, "rows": x.reshape(-1, 250)}
    ours, theirs = median_ms(*(functools.partial(CALLS[call], side, **inputs) for side in SIDES))
    return theirs / ours


def main() -> None:
    print(cs.device_info("cpu").description, end="\n\n")
    print_header("Call", *(f"{size:,} samples" for size in SIZES))
    every = []
    for call in CALLS:
        row = [[speed_up(call, size, dtype) for dtype in ("float32", "float64")] for size in SIZES]
        every += sum(row, [])
        print(f"| {call} | {' | '.join(f'{min(pair):.1f}×' for pair in row)} |", flush=True)
    print(f"\nThe geometric mean of all is {statistics.geometric_mean(every):.1f}×.")


if __name__ == "__main__":
    main()
