"""Cisoid in a PyTorch program: lazy signs, forked workers, several GPUs and CUDA graphs."""

import gc
import os
import subprocess
import sys

import numpy as np
import pytest

import cisoid as cs
from cisoid import signal

torch = pytest.importorskip("torch")


@pytest.fixture
def cuda(gpu):
    if not torch.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")


def on_torchs_stream():
    return cs.Stream.from_handle(torch.cuda.current_stream().cuda_stream)


def test_a_negative_bit_keeps_its_sign(device):
    z = torch.tensor([1 + 2j, 3 - 4j], device=str(device))
    lazy = z.conj().imag
    assert lazy.is_neg()
    assert cs.multiply(lazy, 1).tolist() == cs.asarray(lazy).tolist() == [-2, 4]
    with pytest.raises(ValueError, match="read-only"):
        cs.multiply(lazy, 2, out=lazy)


def test_flushing_subnormals_leaves_the_bits_repeatable():
    x = cs.full(1 << 22, 1e-20, "float32", device="cpu")
    x * x  # Starts the helper threads, with the usual arithmetic.
    torch.set_flush_denormal(True)
    try:
        results = [np.asarray(x * x).view("u4") for _ in range(5)]
    finally:
        torch.set_flush_denormal(False)
    assert not np.any(results)
    assert np.asarray(x * x).all()


FORKS = """
import os, sys, numpy as np, torch
from cisoid import signal
if sys.argv[1] == "started":
    torch.zeros(1, device="cuda")
assert signal.convolve(np.ones(2), torch.ones(2)).tolist() == [1, 2, 1]
if os.fork() == 0:
    assert signal.convolve(np.ones(2), np.ones(2)).tolist() == [1, 2, 1]
    assert sys.argv[1] == "started" or torch.ones(2, device="cuda").sum().item() == 2
    os._exit(0)
sys.exit(os.wait()[1] != 0)
"""


@pytest.mark.parametrize("state", ["loaded", "started"])
def test_work_on_the_host_leaves_the_driver_alone(cuda, state):
    environment = os.environ | {"CISOID_DEVICE": "cpu"}
    subprocess.run([sys.executable, "-c", FORKS, state], env=environment, check=True)


def test_a_tensor_on_another_gpu(cuda):
    if torch.cuda.device_count() < 2:
        pytest.skip("there is only one GPU")
    y = cs.multiply(torch.ones(2, device="cuda:1"), 2)
    assert (y.device, y.tolist(), torch.cuda.current_device()) == ("cuda:1", [2, 2], 0)


@pytest.mark.parametrize("is_on_captured_stream", [False, True])
def test_arrays_may_go_during_a_capture(cuda, is_on_captured_stream):
    x = torch.ones(1000, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        lent_aside = torch.from_dlpack(cs.ones(1000))
    doomed = [cs.ones(1000), cs.asarray(x + 1), torch.from_dlpack(cs.ones(1000)), lent_aside]
    del lent_aside
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with on_torchs_stream() if is_on_captured_stream else cs.Stream.from_handle(0):
            doomed.clear()
        y = 2 * x
    x.fill_(3)
    graph.replay()
    assert y.eq(6).all().item()


@pytest.mark.parametrize("length", [4096, 1 << 20])
def test_a_captured_result_goes_on_to_pytorch(cuda, length):
    envelope = cs.fuse(lambda x: abs(signal.hilbert(x)))

    def step(x):
        with on_torchs_stream():
            y = envelope(envelope(envelope(x)) * 2)
        return torch.from_dlpack(y) + 1

    x = torch.zeros(3, length, device="cuda")
    step(x)
    cs.synchronize()
    cs.clear_caches()
    gc.collect()
    idle_bytes = cs.device_info().in_use_bytes
    step(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = step(x)
    for _ in range(3):
        # The graph keeps its own kernels, tables and memory.
        cs.clear_caches()
        litter = [cs.full(x.shape, np.nan, "float32") for _ in range(4)]
        x.normal_()
        graph.replay()
        assert torch.equal(y, step(x))
        assert all(cs.isnan(array).all() for array in litter)

    del graph, litter
    gc.collect()
    cs.synchronize()
    cs.clear_caches()
    assert cs.device_info().in_use_bytes == idle_bytes


def test_what_a_graph_could_not_repeat_is_refused(cuda):
    x = cs.ones(777)
    cs.clear_caches()
    with torch.cuda.graph(torch.cuda.CUDAGraph()), on_torchs_stream():
        y = torch.ones(1, device="cuda")
        for call in (lambda: x + np.ones(777), x.tolist, lambda: signal.welch(x)):
            with pytest.raises(cs.DeviceError, match="cannot capture"):
                call()
    del y
    assert signal.welch(x, detrend=False)[1][0] > 0
