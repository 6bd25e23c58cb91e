"""The DLPack protocol itself, with NumPy and this library standing in for other libraries."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from support import Foreign, assert_array, assert_matches, views

import cisoid as cs


class OldForeign(Foreign):
    """A library from before DLPack 1.0."""

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@pytest.mark.parametrize("kind", [Foreign, OldForeign])
@given(x=views())
def test_import_shares_memory(kind, x):
    got = cs.from_dlpack(kind(x))
    assert_matches(got, x)
    assert x.size == 0 or np.shares_memory(np.asarray(got), x)


@pytest.mark.parametrize("kind", [Foreign, OldForeign])
@given(x=views())
def test_round_trip(kind, device, x):
    got = cs.asarray(kind(cs.asarray(x)))
    assert got.device == device
    assert_matches(got, x)


def test_export_shares_memory(device):
    x = cs.zeros((2, 3))
    cs.asarray(Foreign(x.T[1:]))[...] = 7
    assert_array(x, [[0, 7, 7]] * 2, device)


def test_functions_take_another_librarys_array_directly():
    foreign = Foreign(np.arange(3.0))
    assert_array(cs.add(foreign, [1, 1, 1]), [1, 2, 3], "cpu")
    assert_array(cs.fuse(lambda x: 2 * x)(foreign, out=foreign), [0, 2, 4], "cpu")
    assert foreign.array.tolist() == [0, 2, 4]


def test_negative_strides_come_in_as_they_are_and_go_out_as_a_copy():
    x = cs.from_dlpack(Foreign(np.arange(4)[::-1]))
    assert (x.tolist(), x.strides) == ([3, 2, 1, 0], (-8,))
    exported = np.from_dlpack(x)
    assert (exported.tolist(), exported.strides) == ([3, 2, 1, 0], (8,))
    with pytest.raises(BufferError, match="negative stride"):
        x.__dlpack__(copy=False)


def test_read_only_memory_stays_so():
    x = cs.from_dlpack(Foreign(np.frombuffer(bytes([1, 2]), "uint8")))
    assert not x.is_writable
    assert not np.from_dlpack(x).flags.writeable
    cs.from_dlpack(OldForeign(x)).fill(0)
    assert x.tolist() == [1, 2]


def test_the_consumer_may_ask_for_a_copy_on_the_cpu(device):
    x = cs.arange(3)
    np.from_dlpack(x, device="cpu", copy=True)[:] = 9
    assert_array(x, [0, 1, 2], device)


def test_the_producers_memory_is_released_with_the_last_view():
    x = np.arange(3)
    alive = weakref.ref(x)
    view = cs.from_dlpack(Foreign(x))[1:]
    del x
    assert alive() is not None
    del view
    assert alive() is None


def test_our_memory_is_released_whether_or_not_a_capsule_is_used():
    gc.collect()
    before = cs.device_info("cpu").in_use_bytes
    unused = cs.ones(1000, device="cpu").__dlpack__()
    used = np.from_dlpack(cs.ones(1000, device="cpu"))
    assert cs.device_info("cpu").in_use_bytes >= before + 16000
    del unused, used
    assert cs.device_info("cpu").in_use_bytes == before


def test_every_float16_is_widened_exactly():
    halves = np.arange(1 << 16, dtype="uint16").view("float16")[::-1]
    got = cs.asarray(Foreign(halves))
    assert got.is_writable
    np.testing.assert_array_equal(np.asarray(got), halves.astype("float32"), strict=True)
    np.testing.assert_array_equal(np.signbit(np.asarray(got)), np.signbit(halves))
    assert_matches(cs.fuse(cs.fft.fft)(Foreign(halves[-4:])), cs.fft.fft(halves[-4:]))


def test_float16_is_not_shared_or_written():
    halves = Foreign(np.ones(2, "float16"))
    with pytest.raises(ValueError, match="need a copy"):
        cs.asarray(halves, copy=False)
    with pytest.raises(cs.DTypeError, match="out is float16"):
        cs.negative(halves, out=halves)


def test_what_cannot_be_imported_is_named():
    class OnAnotherKindOfDevice(Foreign):
        def __dlpack_device__(self):
            return 10, 0

    class WithoutACapsule(Foreign):
        def __dlpack__(self, **options):
            return None

    with pytest.raises(BufferError, match="device type 10"):
        cs.asarray(OnAnotherKindOfDevice(np.ones(1)))
    with pytest.raises(BufferError, match="capsule"):
        cs.asarray(WithoutACapsule(np.ones(1)))
    with pytest.raises(TypeError, match="no __dlpack__"):
        cs.from_dlpack([1])
