"""Devices, streams, caches, threads and processes."""

import concurrent.futures
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from support import assert_array

import cisoid as cs


def run_script(source):
    """What a script prints, in a new interpreter that must end cleanly."""
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", source]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_a_device_stands_for_its_name():
    device = cs.Device("cuda:1")
    assert (device.type, device.index, str(device)) == ("cuda", 1, "cuda:1")
    assert device == "cuda:1"
    assert device != cs.Device("cuda")
    assert device != 1
    assert {"cuda:1": "found"}[device] == "found"
    assert pickle.loads(pickle.dumps(device)) == device


def test_a_bad_default_device_is_an_error(monkeypatch):
    monkeypatch.setenv("CISOID_DEVICE", "abacus")
    with pytest.raises(ValueError, match="CISOID_DEVICE: 'abacus'"):
        cs.sum([1])


def test_memory_is_counted_and_caches_can_be_cleared(device):
    cs.clear_caches()
    before = cs.device_info().in_use_bytes
    x = cs.ones(1 << 16)
    assert cs.device_info(device).in_use_bytes >= before + x.nbytes
    cs.clear_caches()
    assert float(x.sum()) == x.size


def test_streams_nest_and_arrays_cross_them(device):
    outer, inner = cs.Stream(), cs.Stream(device)
    with outer:
        x = cs.ones(3)
        with inner:
            assert cs.current_stream().handle == inner.handle
            y = x + 1
        assert cs.current_stream().handle == outer.handle
    assert cs.current_stream().handle == 0
    assert (outer.handle != 0) == (device.type == "cuda")
    assert_array(x + y, [3, 3, 3], device)
    with pytest.raises(RuntimeError, match="has not entered"):
        outer.__exit__(None, None, None)


def test_threads_work_side_by_side_each_on_its_stream(device):
    total = cs.fuse(lambda x, k: (x * k).sum())

    def work(k):
        with cs.Stream():
            return {float(total(np.ones(1000), k)) for _ in range(50)}

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [{1000 * k} for k in range(8)]


def test_a_call_releases_the_gil():
    x = cs.ones(1 << 20, device="cpu")
    other_thread_ran, go = [], threading.Event()
    thread = threading.Thread(target=lambda: other_thread_ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # From here on, only a call can hand the GIL over.
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            if not other_thread_ran:
                cs.exp(x)
        assert other_thread_ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


FORK = """
import os, signal, numpy as np, cisoid as cs
def first_bins(): return set(cs.fft.fft(np.ones((512, 4096)))[:, 0].tolist())
first_bins()
inherited = cs.ones(3)
if os.fork() == 0:
    signal.alarm(60)
    try:
        print(first_bins())
    except cs.DeviceError as error:
        print(error)
    del inherited
else:
    assert os.wait()[1] == 0
    assert first_bins() == {4096}
"""


def test_a_forked_child_works_on_the_cpu_and_is_refused_an_inherited_gpu(device, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    printed = run_script(FORK)
    assert printed == "{(4096+0j)}" if device == "cpu" else "fork" in printed


def test_the_interpreter_ends_cleanly_with_arrays_shared_and_a_stream_entered(device):
    source = """
import numpy as np, cisoid as cs
cs.Stream().__enter__()
cycle = [cs.asarray(np.ones(3)), cs.ones(3).__dlpack__(), np.from_dlpack(cs.ones(3, device="cpu"))]
cycle.append(cycle)
print("done")
"""
    assert run_script(source) == "done"


def test_the_interpreter_ends_cleanly_with_daemon_threads_in_calls():
    source = """
import threading, cisoid as cs
x, started = cs.ones(100, device="cpu"), threading.Barrier(4)
def work(function):
    started.wait()
    while True:
        function(x)
for function in [cs.exp, cs.fuse(cs.exp), cs.fuse(lambda x: sum(range(100_000)))]:
    threading.Thread(target=work, args=[function], daemon=True).start()
started.wait()
for _ in range(100):
    cs.exp(x)
print("done")
"""
    assert run_script(source) == "done"
