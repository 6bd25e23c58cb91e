"""Drawn signals, and the comparison of a call with SciPy's."""

import numpy as np
import scipy.signal
from hypothesis import strategies as st
from support import views

import cisoid as cs

IS_BEFORE_1_18 = np.lib.NumpyVersion(scipy.__version__) < "1.18.0"
REAL_TYPES = ["float32", "float64", "int16", "int32", "uint8"]
TYPES = [*REAL_TYPES, "complex64", "complex128"]


def shapes(ndim=None, longest=12):
    return st.lists(st.integers(1, longest), min_size=ndim or 1, max_size=ndim or 3).map(tuple)


def axes_of(x):
    return st.integers(-x.ndim, x.ndim - 1)


def axis_lists_of(x, least=1, most=None):
    axes = st.lists(axes_of(x), min_size=least, max_size=most, unique_by=lambda a: a % x.ndim)
    return axes.map(tuple)


def signals(shape=None, types=TYPES):
    return views(types, shapes() if shape is None else shape)


def widened(x):
    return x.astype(np.result_type(x, np.float64)) if isinstance(x, np.ndarray) else x


def assert_like_scipy(ours, theirs, *arguments, dtype=None, **options):
    """Checks the shape and the type against SciPy's, and the values against its doubles'."""
    dtype = dtype or theirs(*arguments, **options).dtype
    expected = theirs(*map(widened, arguments), **options)
    result = ours(*arguments, **options)
    assert isinstance(result, np.ndarray)
    assert (result.shape, result.dtype) == (expected.shape, dtype)

    # The few outputs of a small case may nearly cancel, so the inputs' size counts too.
    inputs = [np.linalg.norm(widened(x)) for x in arguments if isinstance(x, np.ndarray)]
    scale = max(np.linalg.norm(expected), np.prod(inputs))
    tolerance = 2e-6 if result.real.dtype == np.float32 else 2e-14
    assert np.linalg.norm(result - expected) <= tolerance * scale

    on_device = ours(
        *(cs.asarray(x) if isinstance(x, np.ndarray) else x for x in arguments), **options
    )
    assert on_device.device == cs.default_device()
    assert np.linalg.norm(np.asarray(on_device) - expected) <= tolerance * scale


def check(name, *arguments, **options):
    """Compares the functions of one name in cisoid.signal and scipy.signal."""
    assert_like_scipy(getattr(cs.signal, name), getattr(scipy.signal, name), *arguments, **options)
