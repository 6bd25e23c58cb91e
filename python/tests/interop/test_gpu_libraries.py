"""Arrays and streams shared with CuPy, PyTorch and JAX on a GPU."""

import gc
import os

import numpy as np
import pytest
from support import CudaArray, Foreign, assert_array

import cisoid as cs

# JAX would otherwise take most of the card for itself.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

COUNT = 1 << 20
STALL_CYCLES = 300_000_000


@pytest.fixture
def cp(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(gpu):
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return torch


@pytest.fixture
def jnp(gpu):
    if pytest.importorskip("jax").default_backend() != "gpu":
        pytest.skip("this JAX has no CUDA")
    return pytest.importorskip("jax.numpy")


@pytest.fixture
def stall(cp):
    """Queues a slow kernel on a stream.

    Loading a kernel may wait for the whole GPU and hide a race, so the tests' own are loaded here.
    """
    source = """extern "C" __global__ void stall(long long cycles) {
      for (const long long start = clock64(); clock64() - start < cycles;) {}
    }"""
    kernel = cp.RawKernel(source, "stall")

    def queue(stream, cycles=STALL_CYCLES):
        with stream:
            kernel((1,), (1,), (np.int64(cycles),))

    queue(cp.cuda.Stream.null, 1)
    ours, theirs = cs.zeros(COUNT), cp.zeros(COUNT)
    ours.fill(1)
    theirs.fill(1)
    assert float((2 * ours)[0]) == float((2 * theirs)[0])
    return queue


def two_streams(cp):
    theirs = [cp.cuda.Stream(non_blocking=True) for _ in range(2)]
    return theirs, [cs.Stream.from_handle(stream.ptr) for stream in theirs]


def test_cupy_shares_memory_both_ways(cp, gpu):
    theirs = cp.arange(12, dtype="complex64").reshape(3, 4)[:, 1::2].T
    ours = cs.asarray(theirs)
    assert_array(ours, theirs.get(), gpu)
    back = cp.from_dlpack(ours)
    assert (back.data.ptr, back.strides) == (theirs.data.ptr, theirs.strides)
    assert_array(cs.multiply(theirs, [1, 2, 3]), theirs.get() * [1, 2, 3], gpu)


def test_pytorch_shares_memory_both_ways(torch, gpu):
    theirs = torch.arange(12.0, device="cuda").reshape(3, 4)[:, 1::2].T
    ours = cs.asarray(theirs)
    assert_array(ours, theirs.cpu().numpy(), gpu)
    back = torch.from_dlpack(ours)
    assert (back.data_ptr(), back.stride()) == (theirs.data_ptr(), theirs.stride())
    assert_array(cs.sum(theirs), 36, gpu)
    assert_array(cs.sum(torch.ones(3).pin_memory()), 3, "cpu")


def test_the_cuda_array_interface_shares_memory(cp, torch, gpu):
    theirs = cp.arange(12, dtype="complex64").reshape(3, 4)[:, 1::2].T
    ours = cs.asarray(CudaArray(theirs))
    assert_array(ours, theirs.get(), gpu)
    assert (cp.asarray(ours).data.ptr, cp.asarray(ours).strides) == (
        theirs.data.ptr,
        theirs.strides,
    )
    assert torch.as_tensor(ours, device="cuda").data_ptr() == theirs.data.ptr
    assert cp.asarray(cs.arange(4)[::-1]).tolist() == [3, 2, 1, 0]
    assert cs.asarray(CudaArray(cp.arange(4)[::-1])).tolist() == [3, 2, 1, 0]
    with pytest.raises(TypeError, match="read only"):
        torch.as_tensor(cs.arange(4)[::-1])


def test_float16_is_widened(cp, torch, gpu):
    halves = np.arange(1 << 16, dtype="uint16").view("float16")
    for theirs in cp.asarray(halves), CudaArray(cp.asarray(halves)), torch.tensor(halves).cuda():
        assert_array(cs.asarray(theirs), halves.astype("float32"), gpu)


def test_numba_shares_memory_both_ways(gpu):
    cuda = pytest.importorskip("numba.cuda")
    theirs = cuda.to_device(np.arange(3.0))
    ours = cs.asarray(theirs)
    ours += 1
    assert cuda.as_cuda_array(ours).copy_to_host().tolist() == [1, 2, 3]
    assert theirs.copy_to_host().tolist() == [1, 2, 3]


def test_jax_shares_memory_both_ways(jnp, cp, gpu):
    theirs = jnp.arange(12, dtype="float32").reshape(3, 4)
    ours = cs.asarray(theirs)
    assert_array(ours, np.asarray(theirs), gpu)
    assert cp.from_dlpack(ours).data.ptr == theirs.unsafe_buffer_pointer()
    squares = cs.square(theirs)
    assert jnp.from_dlpack(squares).unsafe_buffer_pointer() == cp.from_dlpack(squares).data.ptr
    np.testing.assert_array_equal(jnp.from_dlpack(squares), np.asarray(theirs) ** 2)


def test_a_negative_stride_crosses_to_and_from_cupy(cp):
    assert cs.asarray(cp.arange(4)[::-1]).tolist() == [3, 2, 1, 0]
    assert cp.from_dlpack(cs.arange(4)[::-1]).tolist() == [3, 2, 1, 0]


def test_a_negative_stride_crosses_to_pytorch(torch):
    assert torch.from_dlpack(cs.arange(4)[::-1]).tolist() == [3, 2, 1, 0]


def test_a_negative_stride_crosses_to_jax(jnp):
    assert jnp.from_dlpack(cs.arange(4, dtype="int32")[::-1]).tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize("hand_over", [lambda x: x, Foreign, CudaArray])
def test_a_buffer_is_neither_read_early_nor_reused_early(hand_over, cp, stall):
    theirs, (a, b) = two_streams(cp)
    with a:
        x = cs.zeros(COUNT)
        stall(theirs[0])
        x.fill(1)
    with b:
        stall(theirs[1], 2 * STALL_CYCLES)
        y = cs.multiply(2, hand_over(x))
    with a:
        del x
        sevens = cs.full(COUNT, 7.0)
    assert np.all(np.asarray(y) == 2)
    assert np.all(np.asarray(sevens) == 7)


@pytest.mark.parametrize("hand_over", [lambda x: x, CudaArray])
def test_cupys_memory_is_waited_for_and_held_until_our_work_ends(hand_over, cp, stall):
    theirs, (_, b) = two_streams(cp)
    pool = cp.cuda.MemoryPool()
    with theirs[0], cp.cuda.using_allocator(pool.malloc):
        x = cp.zeros(COUNT)
        stall(theirs[0])
        x.fill(1)
        with b:
            stall(theirs[1], 2 * STALL_CYCLES)
            y = cs.multiply(2, hand_over(x))
        del x
        sevens = cp.empty(COUNT)
        sevens.fill(7)
    assert np.all(np.asarray(y) == 2)
    del sevens
    cs.synchronize()
    gc.collect()
    assert pool.used_bytes() == 0


@pytest.mark.parametrize("on_default_stream", [False, True])
@pytest.mark.parametrize("take", ["from_dlpack", "asarray"])
def test_cupy_waits_for_our_work_and_we_wait_for_cupys(take, on_default_stream, cp, stall):
    theirs, (a, _) = two_streams(cp)
    consumer = cp.cuda.Stream.null if on_default_stream else theirs[1]
    with a:
        x = cs.zeros(COUNT)
        stall(theirs[0])
        x.fill(1)
        with consumer:
            borrowed = getattr(cp, take)(x)
            early = 2 * borrowed
            stall(consumer)
            late = 2 * borrowed
        del x, borrowed
        sevens = cs.full(COUNT, 7.0)
    cs.synchronize()
    assert np.all(early.get() == 2)
    assert np.all(late.get() == 2)
    assert np.all(np.asarray(sevens) == 7)


def test_pytorchs_side_stream_is_ordered_both_ways(torch):
    side = torch.cuda.Stream()
    with torch.cuda.stream(side), cs.Stream():
        for value in (1, 2):  # The first round loads the kernels, which may wait for the GPU.
            x = torch.zeros(COUNT, device="cuda")
            torch.cuda._sleep(STALL_CYCLES)
            x.fill_(value)
            assert torch.from_dlpack(cs.multiply(x, 2)).eq(2 * value).all().item()


def test_a_jax_array_is_read_only(jnp):
    assert not cs.asarray(jnp.ones(3)).is_writable
