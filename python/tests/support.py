"""Strategies and assertions that several test files share."""

import hypothesis.extra.numpy as hnp
import hypothesis.strategies as st
import numpy as np

import cisoid as cs

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
REALS = ["float32", "float64"]
INEXACT = [*REALS, "complex64", "complex128"]
DTYPES = ["bool", *INTEGERS, *INEXACT]

shapes = hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=7)
filled_shapes = hnp.array_shapes(min_dims=1, max_dims=3, min_side=1, max_side=7)


def noise(shape, dtype="float64", seed=0):
    rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
    if kind in "biu":
        low, high = {"b": (0, 2), "i": (-9, 10), "u": (0, 10)}[kind]
        return np.asarray(rng.integers(low, high, shape)).astype(dtype)
    values = rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if kind == "c" else 0)
    return np.asarray(values).astype(dtype)


@st.composite
def views(draw, dtypes=DTYPES, shape=shapes):
    """A NumPy array of noise, with its axes strided, reversed and stored in any order."""
    shape = shape if isinstance(shape, tuple) else draw(shape)
    steps = [draw(st.sampled_from([1, 1, -1, 2, -3])) for _ in shape]
    order = draw(st.permutations(range(len(shape))))
    stored = [shape[axis] * abs(steps[axis]) for axis in order]
    base = noise(stored, draw(st.sampled_from(dtypes)), draw(st.integers(0, 99)))
    return base.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]


@st.composite
def chunks_of(draw, shape):
    """Uneven chunks for a Dask array, some of them empty."""
    cuts = [sorted(draw(st.lists(st.integers(0, n), max_size=min(n, 9)))) for n in shape]
    edges = [[0, *places, n] for places, n in zip(cuts, shape, strict=True)]
    return tuple(tuple(np.diff(each).tolist()) for each in edges)


def assert_matches(got, want, scale=1):
    """Checks the shape, the type and the values, to the type's precision."""
    got, want = np.asarray(got), np.asarray(want)
    if want.dtype.kind in "biu":
        np.testing.assert_array_equal(got, want, strict=True)
    else:
        tolerance = 50 * scale * np.finfo(want.dtype).eps
        np.testing.assert_allclose(got, want, tolerance, tolerance, strict=True)


def assert_array(got, want, device):
    """Checks that a result is an Array on a device, with the values of a NumPy array or a list."""
    assert isinstance(got, cs.Array)
    assert got.device == device
    np.testing.assert_array_equal(np.asarray(got), want)
    assert got.shape == np.shape(want)


class Foreign:
    """An array that can be reached only through DLPack, as another library's is."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class CudaArray:
    """An array that can be reached only through the CUDA array interface, as Numba's is."""

    def __init__(self, array, **changes):
        self.array, self.changes = array, changes

    @property
    def __cuda_array_interface__(self):
        return self.array.__cuda_array_interface__ | self.changes
