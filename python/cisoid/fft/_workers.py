"""SciPy's count of workers, which is kept only to be read back."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator

from cisoid._binding import publish, worker_count

_thread = threading.local()


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """Sets what `get_workers` gives inside a `with` block, on this thread.

    Like the argument `workers`, it changes no transform: `cisoid.set_num_threads` sets the threads.

    Args:
        workers: A count other than 0. A negative one counts back from the cores, so -1 is all of
            them.

    Returns:
        A context manager, which restores the earlier count when its block ends.

    Examples:
        >>> with cs.fft.set_workers(4):
        ...     cs.fft.get_workers()
        4
    """
    earlier, _thread.workers = get_workers(), worker_count("set_workers", workers)
    try:
        yield
    finally:
        _thread.workers = earlier


def get_workers() -> int:
    """The count that `set_workers` has set.

    Returns:
        That of this thread's innermost `set_workers` block, or else 1.

    Examples:
        >>> cs.fft.get_workers()
        1
    """
    return getattr(_thread, "workers", 1)


publish(globals())
