"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable
from typing import Any


def median_ms(*calls: Callable[[], Any], drain: Callable[[], None] = lambda: None) -> list[float]:
    """The time of each call. They take turns, in batches of about 5 ms that end with `drain`."""

    def batch(call: Callable[[], Any], count: int) -> float:
        call()  # Untimed, since the first after another contestant's turn is slower.
        drain()
        start = time.perf_counter()
        for _ in range(count):
            call()
        drain()
        return (time.perf_counter() - start) * 1e3 / count

    counts = [max(1, min(100, round(5 / batch(call, 1)))) for call in calls]
    rounds = [list(map(batch, calls, counts)) for _ in range(7)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def spelt(shape: tuple[int, ...], dtype: object) -> str:
    """Such as "64 × 2^20 float32"."""
    sides = (f"2^{n.bit_length() - 1}" if n > 65536 and n.bit_count() == 1 else n for n in shape)
    return f"{' × '.join(map(str, sides))} {dtype}"


def print_header(*titles: str) -> None:
    print(f"| {' | '.join(titles)} |\n" + "| --- " * len(titles) + "|")
