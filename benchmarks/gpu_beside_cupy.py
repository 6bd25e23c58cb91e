"""Times single functions beside CuPy and the memory floor, and prints a Markdown table.

Inputs are noise, already on the card. Each result is checked against CuPy's before it is timed.
"""

import functools
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import cupy as cp
import cupyx.scipy.fft
import cupyx.scipy.signal
import numpy as np
from cupy.cuda import cufft
from timing import median_ms, print_header, spelt

import cisoid as cs

MILLION = 1 << 20
Formula = Callable[..., Any]


@dataclass
class Case:
    """`formula` takes a library and then the inputs, each given here as a shape and a dtype."""

    work: str
    formula: Formula
    inputs: list[tuple[tuple[int, ...], str]]


def cupy_correlate(a: Any, b: Any, axes: tuple[int, int]) -> Any:
    fft = cupyx.scipy.fft
    return fft.irfft2(fft.rfft2(a, axes=axes) * fft.rfft2(b, axes=axes).conj(), a.shape[-2:], axes)


CUPY = SimpleNamespace(
    xp=cp,
    fft=cupyx.scipy.fft,
    signal=cupyx.scipy.signal,
    convolve=cupyx.scipy.signal.oaconvolve,
    correlate=cupy_correlate,
)
CISOID = SimpleNamespace(
    xp=cs,
    fft=cs.fft,
    signal=cs.signal,
    convolve=cs.signal.convolve,
    correlate=cs.signal.circular_correlate,
)


def transform(rows: int, length: int, dtype: str) -> Case:
    """Its peer is a bare cuFFT plan, which is faster than CuPy's own functions."""
    is_real = dtype == "float32"
    plan = functools.cache(
        lambda: cufft.Plan1d(length, cufft.CUFFT_R2C if is_real else cufft.CUFFT_C2C, rows)
    )

    def formula(lib: SimpleNamespace, x: Any) -> Any:
        if lib is CISOID:
            return cs.fft.rfft(x) if is_real else cs.fft.fft(x)
        bins = cp.empty((rows, length // 2 + 1 if is_real else length), "complex64")
        plan().fft(x, bins, cufft.CUFFT_FORWARD)
        return bins

    return Case("rfft" if is_real else "fft", formula, [((rows, length), dtype)])


def hilbert(*shape: int) -> Case:
    return Case("hilbert", lambda lib, x: lib.signal.hilbert(x), [(shape, "float32")])


def matched_filter(rows: int, length: int) -> Case:
    return Case(
        "ifft(fft(x) * h)",
        lambda lib, x, h: lib.fft.ifft(lib.fft.fft(x) * h),
        [((rows, length), "complex64"), ((length,), "complex64")],
    )


def convolve(shape: tuple[int, ...], taps: int, dtype: str) -> Case:
    sides = (taps,) * len(shape)
    return Case(
        f"convolve, {' × '.join(map(str, sides))} taps",
        lambda lib, x, h: lib.convolve(x, h, "same"),
        [(shape, dtype), (sides, dtype)],
    )


def correlate(*shape: int) -> Case:
    return Case(
        "2-D circular_correlate",
        lambda lib, a, b: lib.correlate(a, b, axes=(-2, -1)),
        [(shape, "float32")] * 2,
    )


def resample(shape: tuple[int, ...], dtype: str, up: int, down: int) -> Case:
    return Case(
        f"resample_poly {up}/{down}",
        lambda lib, x: lib.signal.resample_poly(x, up, down, axis=-1),
        [(shape, dtype)],
    )


CASES = [
    Case(
        "z * x", lambda lib, z, x: z * x, [((64 * MILLION,), t) for t in ("complex64", "float32")]
    ),
    Case("sum", lambda lib, z: z.sum(), [((128 * MILLION,), "complex64")]),
    transform(16384, 4096, "complex64"),
    transform(64, MILLION, "complex64"),
    transform(16384, 4096, "float32"),
    transform(64, MILLION, "float32"),
    hilbert(16384, 4096),
    hilbert(64 * MILLION),
    Case("abs(hilbert)", lambda lib, x: abs(lib.signal.hilbert(x)), [((32768, 2000), "float32")]),
    matched_filter(16384, 4096),
    matched_filter(1024, 44100),
    matched_filter(65536, 1009),
    convolve((64 * MILLION,), 257, "complex64"),
    convolve((64 * MILLION,), 4097, "complex64"),
    convolve((8192, 8192), 31, "float32"),
    correlate(16384, 64, 64),
    correlate(4096, 4096),
    resample((64, MILLION), "float32", 160, 147),
    resample((64 * MILLION,), "complex64", 1, 8),
    resample((32 * MILLION,), "float64", 3, 2),
    Case(
        "resample_poly 3/2, down columns",
        lambda lib, x: lib.signal.resample_poly(x, 3, 2, axis=0),
        [((100_000, 384), "float32")],
    ),
    Case(
        "convolve2d, 5 × 5 taps",
        lambda lib, x, h: lib.signal.convolve2d(x, h, "same"),
        [((8192, 8192), "float32"), ((5, 5), "float32")],
    ),
    Case("x.T + 1", lambda lib, x: x.T + 1, [((8000, 8000), "float32")]),
    Case(
        "welch, segments of 1024",
        lambda lib, x: lib.signal.welch(x, nperseg=1024)[1],
        [((64, MILLION), "float32")],
    ),
]


def noise(shape: tuple[int, ...], dtype: str) -> Any:
    part = np.finfo(dtype).dtype
    columns = shape[-1] * np.dtype(dtype).itemsize // part.itemsize
    return cp.random.default_rng().standard_normal((*shape[:-1], columns), dtype=part).view(dtype)


def milliseconds(call: Callable[[], Any]) -> float:
    return median_ms(call, drain=cs.synchronize)[0]


def measure(case: Case, bytes_per_ms: float) -> dict[str, Any]:
    inputs = [noise(*spec) for spec in case.inputs]
    arrays = [cs.asarray(x) for x in inputs]
    fused = cs.fuse(lambda *args: case.formula(CISOID, *args))
    start = time.perf_counter()
    fused(*arrays)
    cs.synchronize()
    first = time.perf_counter() - start
    got, expected = cp.from_dlpack(fused(*arrays)), case.formula(CUPY, *inputs)
    error = float(cp.linalg.norm((got - expected).ravel()) / cp.linalg.norm(expected.ravel()))
    if not error < 1e-5:
        raise SystemExit(f"{case.work}: the relative error is {error:.1e}")
    return {
        "work": case.work,
        "input": spelt(*case.inputs[0]),
        "ours": milliseconds(lambda: fused(*arrays)),
        "cupy": milliseconds(lambda: case.formula(CUPY, *inputs)),
        "floor": (got.nbytes + sum(x.nbytes for x in inputs)) / bytes_per_ms,
        "first": first,
    }


def main() -> None:
    source = noise((256 * MILLION,), "float32")
    target = cp.empty_like(source)
    bytes_per_ms = 2 * source.nbytes / milliseconds(lambda: cp.copyto(target, source))
    card = cp.cuda.runtime.getDeviceProperties(0)["name"].decode()
    print(f"{card}, copying at {bytes_per_ms / 1e9:.2f} TB/s; CuPy {cp.__version__}\n")
    print_header(
        "Work", "Input", "Cisoid, ms", "Of the floor", "CuPy, ms", "Speed-up", "First call, s"
    )
    for case in CASES:
        row = measure(case, bytes_per_ms)
        print(
            f"| `{row['work']}` | {row['input']} | {row['ours']:.3f} "
            f"| {row['floor'] / row['ours']:.0%} | {row['cupy']:.3f} "
            f"| {row['cupy'] / row['ours']:.2f}× | {row['first']:.1f} |"
        )


if __name__ == "__main__":
    # Empty caches, ours and the driver's, show what a first call costs.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CISOID_CACHE_DIR"] = os.environ["CUDA_CACHE_PATH"] = folder
        main()
