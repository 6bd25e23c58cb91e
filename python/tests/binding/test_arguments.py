"""How arguments come in and results go out: host data, devices, `out` and errors."""

import gc
import weakref

import numpy as np
import pytest
from support import assert_array, assert_matches

import cisoid as cs


def test_host_data_gives_numpy(device):
    assert type(cs.add(np.ones(2), [1, 2])) is np.ndarray
    assert type(cs.sum((1, 2))) is np.int64
    assert cs.add([1], 1).flags.writeable
    assert cs.add([], 1).flags.writeable


def test_one_array_among_the_arguments_gives_an_array(device, monkeypatch):
    x = cs.ones(2)
    monkeypatch.setenv("CISOID_DEVICE", "cpu")
    assert_array(cs.add([1, 2], x), [2, 3], device)
    assert_array(cs.concatenate([[5], x]), [5, 1, 1], device)
    assert_array(cs.asarray([x, [3, 4]]), [[1, 1], [3, 4]], device)
    assert_array(cs.zeros_like(x), [0, 0], device)


def unaligned(values):
    x = np.zeros(4 * len(values) + 1, "uint8")[1:].view("float32")
    x[:] = values
    return x


def field_of_records(values):
    records = np.zeros(len(values), [("z", "complex64"), ("tag", "float32")])
    records["z"] = values
    return records["z"]


AWKWARD = {
    "offset": lambda values: np.array([0, *values], "float32")[1:],
    "big-endian": lambda values: np.array(values, ">f4"),
    "unaligned": unaligned,
    "reversed": lambda values: np.array(values[::-1], "float32")[::-1],
    "field": field_of_records,
    "long long": lambda values: np.array(values, np.longlong),
}


@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_any_numpy_layout_is_read_and_written(make, device):
    x = make([1, 2, 3, 4])
    assert cs.cumsum(x).tolist() == [1, 3, 6, 10]
    if x.dtype.kind != "c":
        np.testing.assert_allclose(cs.fft.rfft(x), [10, -2 + 2j, -2], atol=1e-5)
        np.testing.assert_allclose(cs.fft.rfft(cs.asarray(x)), [10, -2 + 2j, -2], atol=1e-5)
    assert cs.multiply(x, 2, out=x) is x
    assert x.tolist() == [2, 4, 6, 8]


def test_a_transform_takes_a_view_that_is_not_aligned_as_complex(device):
    x = cs.arange(5, dtype="float32")[1:]
    assert_matches(cs.fft.rfft(x), np.array([10, -2 + 2j, -2], "complex64"))


def test_read_only_memory_is_never_written(device):
    x = np.frombuffer(bytes([1, 2]), "uint8")
    assert cs.sum(x) == 3
    with pytest.raises(ValueError, match="read-only"):
        cs.add(x, 1, out=x)
    shared = cs.asarray(x, device="cpu")
    assert not np.asarray(shared).flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        shared[0] = 0


def test_the_cpu_shares_numpys_memory_unless_told_to_copy():
    x = np.arange(6.0)[::-2]
    assert np.shares_memory(x, np.asarray(cs.asarray(x, device="cpu", copy=False)))
    assert not np.shares_memory(x, np.asarray(cs.array(x, device="cpu")))
    assert not np.shares_memory(x, np.array(cs.asarray(x, device="cpu")))
    for source, dtype in [(x, "float32"), (x.astype(">f8"), None), ([1], None)]:
        with pytest.raises(ValueError, match="need a copy"):
            cs.asarray(source, dtype, device="cpu", copy=False)


def test_numpy_input_is_not_copied_on_the_cpu(monkeypatch):
    monkeypatch.setenv("CISOID_DEVICE", "cpu")
    x = np.ones(1 << 20)
    cs.reset_peak_bytes()
    before = cs.device_info().in_use_bytes
    assert cs.sum(x) == x.size
    assert cs.device_info().peak_bytes - before < x.nbytes / 10


def test_shared_memory_lasts_as_long_as_any_user():
    x = np.arange(3.0)
    alive = weakref.ref(x)
    view = np.asarray(cs.asarray(x, device="cpu")[1:])
    del x
    gc.collect()
    assert alive() is not None
    assert view.tolist() == [1, 2]
    del view
    assert alive() is None


def test_python_numbers_take_the_arrays_width_and_numpy_scalars_keep_theirs(device):
    x = cs.ones(2, "float32")
    assert [(x * k).dtype for k in (2, 0.5, 2**70, np.int64(2))] == [np.float32] * 4
    assert (x * 1j).dtype == np.complex64
    assert (x * np.float64(2)).dtype == np.float64
    assert_matches(cs.zeros(1, "uint64") + (2**64 - 1), np.array([2**64 - 1], "uint64"))


def test_out_is_written_and_returned(device):
    x, host = cs.zeros(4), np.zeros(4, "complex64")
    view = x[::2]
    assert cs.add([1, 2], 1, out=view) is view
    assert_array(x, [2, 0, 3, 0], device)
    assert cs.negative(x, out=host) is host
    assert host.tolist() == [-2, 0, -3, 0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cs.multiply([1, 2], [1, 2, 3]), ValueError, r"multiply: shapes \(2,\) and \(3,\)"),
        (lambda: cs.sum([1], axis=1), np.exceptions.AxisError, "sum: axis 1 is out of bounds"),
        (lambda: cs.sum([1], axis=0.0), TypeError, "sum: axis must be an integer, not float"),
        (lambda: cs.sum([1], axis=2**40), ValueError, "axis is 1099511627776"),
        (lambda: cs.sum(["a"]), TypeError, "sum: a is of type <U1"),
        (lambda: cs.sum(None), TypeError, "sum: a is of type object"),
        (lambda: cs.sum(np.ones(1, "m8[s]")), cs.DTypeError, "timedelta64"),
        (lambda: cs.sum([[1], [1, 2]]), ValueError, "inhomogeneous"),
        (lambda: cs.sum(np.ones((1,) * 33)), ValueError, "limit of 32"),
        (lambda: cs.floor([1j]), TypeError, "floor: not defined for complex128"),
        (lambda: cs.zeros(1, "nonsense"), TypeError, "nonsense"),
        (lambda: cs.zeros(-1), ValueError, "negative length"),
        (lambda: cs.zeros(1, device="tpu"), ValueError, "'tpu' is not cpu"),
        (lambda: cs.zeros(1, device=0), TypeError, "device must be a Device or its name"),
        (lambda: cs.zeros(1, device="cuda:63"), cs.DeviceError, "no such GPU|no GPU support"),
        (lambda: cs.empty(2**55), MemoryError, str(2**58)),
        (lambda: cs.ones(1, "int8") + 300, OverflowError, "300 does not fit int8"),
        (lambda: cs.asarray([300], "int8"), OverflowError, "300"),
        (lambda: cs.full(1, "one"), TypeError, "fill_value must be a number"),
        (lambda: cs.linspace(np.complex64(1j), 1), TypeError, "start must be a real number"),
        (lambda: cs.pad([1], 1, "mean"), ValueError, "pad: mode: 'mean' is not one of"),
        (lambda: cs.pad([1], (1, 2, 3)), TypeError, "pad_width must be a pair"),
        (lambda: cs.take([1], [1]), IndexError, "take"),
        (lambda: cs.add(1, 1, out=[0]), TypeError, "out must be an array, not list"),
        (lambda: cs.add([1.5], 1, out=np.zeros(1, int)), TypeError, "does not fit"),
        (lambda: cs.add([1], 1, out=np.zeros(2)), ValueError, "shape"),
        (lambda: cs.Array(), TypeError, "constructor"),
    ],
)
def test_bad_input_raises_numpys_class_and_names_the_cause(call, error, message, device):
    with pytest.raises(error, match=message):
        call()


def test_a_list_that_holds_itself_is_an_error():
    loop = [cs.ones(1)]
    loop.append(loop)
    with pytest.raises(ValueError, match="nested too deeply"):
        cs.asarray(loop)


def test_arrays_on_two_devices_do_not_mix(gpu):
    with pytest.raises(ValueError, match="cpu and cuda:0"):
        cs.ones(2, device="cpu") + cs.ones(2)


def test_moving_between_devices(gpu):
    x = cs.asarray(np.arange(6).reshape(2, 3).T, device="cpu")
    assert_array(x.to(gpu).to("cpu"), np.asarray(x), "cpu")
    with pytest.raises(ValueError, match="needs a copy"):
        np.asarray(x.to(gpu), copy=False)
