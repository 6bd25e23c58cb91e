"""The count and the time of the calls that each side served."""

import collections
import threading
from typing import Literal, TypeAlias

Column: TypeAlias = Literal["Cisoid", "SciPy", "Trials"]
_COLUMNS: tuple[Column, ...] = "Cisoid", "SciPy", "Trials"

# Each thread has its own entries, since a lock could be left held in a forked child.
_tallies: dict[tuple[str, Column, int], tuple[int, float]] = {}


def tally(name: str, column: Column, seconds: float) -> None:
    key = name, column, threading.get_ident()
    calls, total = _tallies.get(key, (0, 0.0))
    _tallies[key] = calls + 1, total + seconds


def report() -> str:
    """The calls of this process that Cisoid and SciPy have served so far.

    Returns:
        A table as text, with a row for each function: the count and the milliseconds of each side's
        calls, and of the trials that compare the two.
    """
    calls: dict[tuple[str, Column], int] = collections.defaultdict(int)
    seconds: dict[tuple[str, Column], float] = collections.defaultdict(float)
    names = set()
    for (name, column, _), (count, total) in _tallies.copy().items():
        names.add(name)
        for row in name, "total":
            calls[row, column] += count
            seconds[row, column] += total
    lines = [f"{'Function':<32}" + "".join(f"{column:>9}{'ms':>11}" for column in _COLUMNS)]
    for row in *sorted(names), "total":
        cells = (f"{calls[row, each]:>9}{1000 * seconds[row, each]:>11.2f}" for each in _COLUMNS)
        lines.append(f"{row:<32}{''.join(cells)}")
    return "\n".join(lines)
