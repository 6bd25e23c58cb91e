"""Times random formulas fused and call by call, and reports where fusing gains least.

python benchmarks/fused_beside_eager.py [--device cuda] [--count 100] [--seed 0] [--explain]
"""

import argparse
import math
import random
import statistics
import time
from collections.abc import Callable

import numpy as np

import cisoid as cs

# Each makes a new matrix from the latest one, x, and an earlier one of the same shape, y.
STEPS = [
    "x + 0.5 * y",
    "x * y / (1 + abs(y))",
    "cs.log10(abs(x) + 1)",
    "cs.sin(x) * cs.exp(-abs(y))",
    "cs.where(abs(x) > 1, x, y)",
    "x[::-1, ::-1]",
    "x.T",
    "x[:, ::2]",
    "x[1:, 1:] - x[:-1, :-1]",
    "x[:, 2:] - 2 * x[:, 1:-1] + x[:, :-2]",
    "x.reshape(x.shape[1], -1)",
    "x.T.reshape(x.shape)",
    "x + cs.roll(x, 1, 0) + cs.roll(x, -1, 1)",
    "cs.pad(x, 3)",
    "cs.pad(x, 3, mode='reflect')",
    "cs.concatenate([x, y])[::2]",
    "cs.take(x, cs.arange(x.shape[1], device=x.device) * 7, axis=1, mode='wrap')",
    "x * cs.cos(y[:1]) + cs.sqrt(abs(y[:, :1]))",
    "x * (y[0] * y[1] + 2 * y[2] - 1)",
    "x - x.mean(axis=0)",
    "(x - x.mean(axis=1, keepdims=True)) / (1 + y.std(axis=1, keepdims=True))",
    "x / (1 + abs(y).max())",
    "x - cs.median(x, axis=1, keepdims=True)",
    "cs.sliding_window_view(x, 5, axis=1).sum(axis=-1)",
    "cs.sliding_window_view(x, 9, axis=0).max(axis=-1)",
    "cs.cumsum(x, axis=1) / x.shape[1]",
    "abs(cs.fft.fft(x, norm='ortho'))",
    "cs.fft.fft(x, axis=0, norm='ortho').real",
    "cs.fft.irfft(cs.fft.rfft(x) * cs.fft.rfft(y[0], norm='ortho'))",
    "cs.signal.fftconvolve(x, y[:9, :14:2].reshape(1, -1), 'same', axes=1) / 8",
    "cs.signal.fftconvolve(x.reshape(-1), y[::2, 0][:40], 'same').reshape(x.shape) / 8",
    "cs.signal.upfirdn(y[0, :15], x, 2, 2) / 4",
    "cs.signal.lfilter([0.5], [1, -0.5], x)",
    "overlaid(x, y)",
]


def overlaid(x: cs.Array, y: cs.Array) -> cs.Array:
    total = x.copy()
    for row in range(0, x.shape[0] - 2, 8):
        total[row : row + 2] += y[row]
    return total


def formula_of(seed: int) -> tuple[Callable[[cs.Array], cs.Array], list[str]]:
    choices = random.Random(seed)
    texts = choices.choices(STEPS, k=choices.randint(2, 7))
    steps = [eval(f"lambda x, y: {text}") for text in texts]
    picks = [choices.random() for _ in steps]

    def formula(x: cs.Array) -> cs.Array:
        values = [x]
        for step, pick in zip(steps, picks, strict=True):
            alike = [y for y in values if y.shape == values[-1].shape]
            values.append(step(values[-1], alike[int(pick * len(alike))]))
        return values[-1] + 1  # A view would take no time outside fuse.

    return formula, texts


def milliseconds(calls: list[Callable[[cs.Array], cs.Array]], x: cs.Array) -> list[float]:
    """The best of a few turns for each, since other programs can only add time."""
    best = [math.inf] * len(calls)
    for _ in range(4):
        for k, call in enumerate(calls):
            start = time.perf_counter()
            call(x)
            cs.synchronize(x.device)
            best[k] = min(best[k], (time.perf_counter() - start) * 1e3)
    return best


def compare(seed: int, x: cs.Array, explains: bool) -> tuple[float, str]:
    formula, texts = formula_of(seed)
    fused = cs.fuse(formula)
    eager_ms, fused_ms = milliseconds([formula, fused], x)
    lines = [f"formula {seed}: {fused_ms:.3f} ms fused, {eager_ms:.3f} ms eager", *texts]
    if explains:
        lines += fused.explain(x).splitlines()
    return fused_ms / eager_ms, "\n       ".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--count", type=int, default=100, help="at each size")
    parser.add_argument("--seed", type=int, default=0, help="that of the first formula")
    parser.add_argument("--explain", action="store_true", help="show the worst formulas' plans")
    options = parser.parse_args()
    scale = 1 if options.device == "cpu" else 4
    print(f"Fused time over eager time, on {cs.device_info(options.device).description}")
    for rows, columns in [(96, 128), (512, 500), (1024, 2048)]:
        noise = np.random.default_rng(0).standard_normal((scale * rows, scale * columns), "float32")
        x = cs.asarray(noise, device=options.device)
        seeds = range(options.seed, options.seed + options.count)
        results = sorted((compare(seed, x, options.explain) for seed in seeds), reverse=True)
        ratios = [ratio for ratio, _ in results]
        print(
            f"{x.shape}: at worst {ratios[0]:.2f}, on average "
            f"{statistics.geometric_mean(ratios):.2f}; {sum(ratio > 1.1 for ratio in ratios)} of "
            f"{len(ratios)} are above 1.1"
        )
        for ratio, report in results[:3]:
            print(f"  {ratio:.2f} {report}")


if __name__ == "__main__":
    main()
