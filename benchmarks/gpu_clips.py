"""Times Cisoid beside CuPy on clips whose lengths all differ, as a folder of recordings has.

Each call gets two sets of clips, each clip once. The first set includes Cisoid's compiling, from an
empty kernel cache, but not CuPy's, which has seen one clip before. The second shows what each new
length costs from then on. The last columns time one short block among many of its length.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import cupy as cp
import cupyx.scipy.fft
import cupyx.scipy.signal
import numpy as np

import cisoid as cs

BLOCK_SAMPLES = 4096
BLOCK_REPEATS = 200
TOLERANCE = 1e-3  # CuPy's recursive filter loses digits in single precision.
Call = Callable[[Any], Any]

CUPY = SimpleNamespace(xp=cp, host=cp, fft=cupyx.scipy.fft, signal=cupyx.scipy.signal)
CISOID = SimpleNamespace(xp=cs, host=np, fft=cs.fft, signal=cs.signal)


def calls(lib: SimpleNamespace, dtype: str) -> dict[str, Call]:
    fft, signal = lib.fft, lib.signal
    taps = lib.xp.asarray(np.asarray(cs.signal.firwin(401, 0.1), dtype))
    sections = lib.host.asarray(np.asarray(cs.signal.butter(6, 0.25, output="sos"), dtype))
    return {
        "`rfft`": fft.rfft,
        "`dct`": fft.dct,
        "`abs(hilbert(x))`": lambda x: abs(signal.hilbert(x)),
        "`fftconvolve`, 401 taps": lambda x: signal.fftconvolve(x, taps),
        "`correlate(x, x)`": lambda x: signal.correlate(x, x, method="fft"),
        "`resample_poly`, 2/3": lambda x: signal.resample_poly(x, 2, 3),
        "`welch`": lambda x: signal.welch(x, nperseg=1024)[1],
        "`sosfilt`": lambda x: signal.sosfilt(sections, x),
        "`x / abs(x).max()`": lambda x: x / abs(x).max(),
    }


def seconds(call: Call, clips: Sequence[Any]) -> float:
    cp.cuda.runtime.deviceSynchronize()
    start = time.perf_counter()
    for x in clips:
        call(x)
    cp.cuda.runtime.deviceSynchronize()
    return time.perf_counter() - start


def measure(call: Call, clips: Sequence[Any], block: Any) -> tuple[float, float, float]:
    """Milliseconds for each half of the clips, and microseconds for a block."""
    half = len(clips) // 2
    first, second = seconds(call, clips[:half]), seconds(call, clips[half:])
    call(block)
    return first * 1e3, second * 1e3, seconds(call, [block] * BLOCK_REPEATS) * 1e6 / BLOCK_REPEATS


def check(name: str, got: Any, want: Any) -> None:
    error = float(cp.linalg.norm(cp.from_dlpack(got) - want) / cp.linalg.norm(want))
    if not error < TOLERANCE:
        raise SystemExit(f"{name} differs from CuPy's by {error:.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=40, help="in each set")
    parser.add_argument("--shortest", type=int, default=20_000, help="samples")
    parser.add_argument("--longest", type=int, default=500_000, help="samples")
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    lengths = np.random.default_rng(options.seed)
    samples = cp.random.default_rng(options.seed)

    def noise(length: int) -> Any:
        return samples.standard_normal(length, dtype=options.dtype)

    print(cs.device_info("cuda").description)
    print("| Call | First set, ms | CuPy | Second set, ms | CuPy | A block, µs | CuPy |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CISOID_CACHE_DIR"] = cache
        theirs, block = calls(CUPY, options.dtype), noise(BLOCK_SAMPLES)
        for name, ours in calls(CISOID, options.dtype).items():
            drawn = lengths.choice(
                range(options.shortest, options.longest), 2 * options.clips + 1, replace=False
            )
            seen, *clips = (noise(int(length)) for length in drawn)
            want = theirs[name](seen)
            cupy_times = measure(theirs[name], clips, block)
            times = measure(ours, [cs.asarray(x) for x in clips], cs.asarray(block))
            check(name, ours(cs.asarray(seen)), want)
            cells = (f"{a:.0f} | {b:.0f}" for a, b in zip(times, cupy_times, strict=True))
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
