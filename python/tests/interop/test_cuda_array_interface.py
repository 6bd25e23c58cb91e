"""The CUDA array interface itself, with this library standing in for other libraries."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from support import CudaArray, assert_array, assert_matches, views

import cisoid as cs


@given(x=views())
def test_round_trip_shares_memory(gpu, x):
    ours = cs.array(x).T
    got = cs.asarray(CudaArray(ours), copy=False)
    assert got.device == gpu
    assert_matches(got, x.T)
    got.fill(1)
    assert_array(ours, np.ones_like(x.T), gpu)


def test_what_an_array_says(gpu):
    x = cs.zeros((2, 3), "float32")
    entries = x.__cuda_array_interface__
    address, is_read_only = entries.pop("data")
    assert entries == {
        "version": 3,
        "shape": (2, 3),
        "strides": None,
        "typestr": "<f4",
        "stream": 1,
    }
    assert not is_read_only
    assert x[:, 1:].__cuda_array_interface__["strides"] == (12, 4)
    assert cs.broadcast_to(x[1], (2, 3)).__cuda_array_interface__["data"] == (address + 12, True)
    assert x[:0].__cuda_array_interface__["data"][0] == 0
    assert not cs.asarray(CudaArray(cs.broadcast_to(x, (2, 3)))).is_writable


def test_an_array_on_the_cpu_has_none():
    assert not hasattr(cs.zeros(3, device="cpu"), "__cuda_array_interface__")


def test_functions_take_a_producer_and_its_memory_is_held(gpu):
    x = cs.arange(3.0)
    foreign = CudaArray(x)
    assert_array(cs.add(foreign, [1, 1, 1]), [1, 2, 3], gpu)
    cs.fuse(lambda x: 2 * x)(foreign, out=foreign)
    assert_array(x, [0, 2, 4], gpu)
    alive, view = weakref.ref(foreign), cs.asarray(foreign)[1:]
    del foreign
    assert alive() is not None
    del view
    cs.synchronize()
    gc.collect()
    assert alive() is None


def test_float16_is_widened(gpu):
    halves = np.array([1.5, -0.0, 6e-8, np.inf], "float16")
    foreign = CudaArray(cs.asarray(halves.view("uint16")), typestr="<f2")
    assert_matches(cs.asarray(foreign), halves.astype("float32"))


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"mask": object()}, "mask"),
        ({"typestr": ">f4"}, "byte-swapped"),
        ({"typestr": "<M8"}, "datetime64"),
        ({"strides": (6,)}, "stride of 6 bytes"),
        ({"stream": 0}, "stream 0"),
    ],
)
def test_what_cannot_be_imported_is_named(entries, cause):
    class Producer:
        __cuda_array_interface__ = {"shape": (0,), "typestr": "<f4", "data": (0, False)} | entries

    with pytest.raises(ValueError, match=f"^sum: .*{cause}"):
        cs.sum(Producer())
