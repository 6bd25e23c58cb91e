"""Times the CPU back end beside SciPy on NumPy arrays, and prints a Markdown table.

Both may use every core. They take turns, and a time is the median of the rounds. With --growth it
instead gives Cisoid's time and memory at these sizes and at ten times them.
"""

import argparse
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal
from timing import median_ms, print_header, spelt

import cisoid as cs


@dataclass
class Case:
    work: str
    shapes: list[tuple[int, ...]]  # The first axis of each but a filter's grows with the job.
    dtype: str
    ours: Callable[..., Any]
    theirs: Callable[..., Any]


def alike(work: str, shape: tuple[int, ...], dtype: str, name: str, *args: Any, **kw: Any) -> Case:
    ours, theirs = (getattr(module, name) for module in (cs.signal, scipy.signal))
    return Case(
        work, [shape], dtype, lambda x: ours(x, *args, **kw), lambda x: theirs(x, *args, **kw)
    )


def filtered(fft: Any, x: Any, h: Any) -> Any:
    return fft.ifft(fft.fft(x) * h)


def correlated(a: Any, b: Any) -> Any:
    return scipy.fft.irfft2(scipy.fft.rfft2(a) * scipy.fft.rfft2(b).conj(), a.shape[1:])


CASES = [
    alike("hilbert", (1 << 20,), "float32", "hilbert"),
    alike("hilbert", (2048, 4096), "float32", "hilbert"),
    Case(
        "ifft(fft(x) * h)",
        [(2048, 4096), (4096,)],
        "complex64",
        cs.fuse(functools.partial(filtered, cs.fft)),
        functools.partial(filtered, scipy.fft),
    ),
    Case(
        "convolve, 257 taps",
        [(1 << 23,), (257,)],
        "complex64",
        cs.signal.convolve,
        scipy.signal.oaconvolve,
    ),
    Case(
        "convolve, 101 taps",
        [(1 << 20,), (101,)],
        "float32",
        cs.signal.convolve,
        scipy.signal.convolve,
    ),
    Case(
        "convolve2d, 5 × 5 taps",
        [(1024, 1024), (5, 5)],
        "float32",
        cs.signal.convolve2d,
        scipy.signal.convolve2d,
    ),
    Case(
        "2-D circular_correlate",
        [(2048, 64, 64)] * 2,
        "float32",
        functools.partial(cs.signal.circular_correlate, axes=(1, 2)),
        correlated,
    ),
    alike("resample_poly 160/147", (8, 1 << 20), "float32", "resample_poly", 160, 147, axis=-1),
    alike("resample_poly 1/8", (1 << 22,), "complex64", "resample_poly", 1, 8),
]


def inputs_of(case: Case, growth: int = 1) -> list[np.ndarray]:
    random = np.random.default_rng(0)
    parts = 2 if case.dtype == "complex64" else 1
    inputs = []
    for shape in case.shapes:
        grown = [shape[0] * (growth if shape == case.shapes[0] else 1), *shape[1:]]
        grown[-1] *= parts
        inputs.append(random.standard_normal(grown, dtype="float32").view(case.dtype))
    return inputs


def print_row(work: str, size: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    expected = theirs()
    error = np.linalg.norm(ours() - expected) / np.linalg.norm(expected)
    if not error < 2e-6:
        raise SystemExit(f"{work} is off SciPy's result by {error:.1e}")
    our_ms, their_ms = median_ms(ours, theirs)
    print(f"| `{work}` | {size} | {our_ms:.1f} | {their_ms:.0f} | {their_ms / our_ms:.1f}× |")


def compare() -> None:
    print_header("Work", "Input", "Cisoid, ms", "SciPy, ms", "Speed-up")
    for case in CASES:
        inputs = inputs_of(case)
        calls = (functools.partial(call, *inputs) for call in (case.ours, case.theirs))
        print_row(case.work, spelt(case.shapes[0], case.dtype), *calls)
    design = (4001, [0, 0.1, 0.101, 1], [1, 1, 0, 0])
    calls = (functools.partial(module.firls, *design) for module in (cs.signal, scipy.signal))
    print_row("firls", "4001 taps", *calls)


def show_growth() -> None:
    print_header("Work", "Input", "Time, ten times the input", "Peak memory, the same")
    for case in CASES:
        figures = []
        for growth in (1, 10):
            call = functools.partial(case.ours, *inputs_of(case, growth))
            cs.clear_caches()
            cs.reset_peak_bytes("cpu")
            figures.append((median_ms(call)[0], cs.device_info("cpu").peak_bytes))
        time_ratio, memory_ratio = (large / small for small, large in zip(*figures, strict=True))
        size = spelt(case.shapes[0], case.dtype)
        print(f"| `{case.work}` | {size} | {time_ratio:.1f}× | {memory_ratio:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()
    if cs.default_device() != "cpu":
        raise SystemExit("Set CISOID_DEVICE=cpu.")
    print(cs.device_info("cpu").description)
    with scipy.fft.set_workers(cs.get_num_threads()):
        (show_growth if options.growth else compare)()


if __name__ == "__main__":
    main()
