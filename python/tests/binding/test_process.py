"""How calls behave towards the process around them: signals, and its memory."""

import gc
import signal as signals
import time
from pathlib import Path

import numpy as np
import pytest

import cisoid as cs
from cisoid import signal


@pytest.fixture
def interrupt_soon(monkeypatch):
    """Arms a timer whose handler does as Ctrl-C's."""
    monkeypatch.setenv("CISOID_DEVICE", "cpu")
    earlier = signals.signal(signals.SIGALRM, signals.default_int_handler)
    yield lambda seconds: signals.setitimer(signals.ITIMER_REAL, seconds)
    signals.setitimer(signals.ITIMER_REAL, 0)
    signals.signal(signals.SIGALRM, earlier)


def endless():
    return cs.broadcast_to(cs.ones(1), (1 << 40,))


# Each would take minutes or more.
@pytest.mark.parametrize(
    "call",
    [
        lambda: cs.sum(endless()),
        lambda: cs.sum(endless().reshape(1 << 16, -1), axis=1),
        lambda: signal.convolve(np.ones(1 << 23), np.ones(1 << 22), method="direct"),
        lambda: signal.windows.dpss(1 << 17, 600, Kmax=1000),
    ],
)
def test_a_long_call_is_interrupted(interrupt_soon, call):
    interrupt_soon(0.1)
    with pytest.raises(KeyboardInterrupt):
        call()
    assert cs.sum(np.ones(1 << 20)) == 1 << 20


def test_an_interrupt_leaves_no_array_half_written(interrupt_soon):
    x = cs.ones(1 << 22)
    slow = cs.fuse(lambda x: sum(cs.tanh(x + k) for k in range(20)))
    interrupt_soon(0.01)
    with pytest.raises(KeyboardInterrupt):
        slow(x, out=x)
        time.sleep(10)
    assert np.ptp(np.asarray(x)) == 0


def resident_mebibytes():
    gc.collect()
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def test_clear_caches_hands_the_memory_back(monkeypatch):
    monkeypatch.setenv("CISOID_DEVICE", "cpu")
    x = np.ones(3000)
    signal.hilbert(x)
    cs.clear_caches()
    before = resident_mebibytes()
    # What is allocated meanwhile keeps the heap from shrinking by itself.
    kept = [(signal.hilbert(x[:n])[0], bytes(600)) for n in range(1000, 2500)]
    grown = resident_mebibytes() - before
    cs.clear_caches()
    assert resident_mebibytes() - before < grown / 4, len(kept)
