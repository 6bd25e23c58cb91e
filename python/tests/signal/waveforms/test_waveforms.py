import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import IS_BEFORE_1_18, REAL_TYPES, signals, widened
from support import assert_matches

import cisoid as cs

times = signals(types=REAL_TYPES)


def check(name, t, *arguments, **options):
    """Compares the type with SciPy's, and the values with those that it gives for doubles."""
    ours, theirs = getattr(cs.signal, name), getattr(scipy.signal, name)
    dtype = np.asarray(theirs(t, *arguments, **options)).dtype
    expected = np.asarray(theirs(widened(t), *arguments, **options)).astype(dtype)
    scale = 1 if dtype == np.float32 else 100
    assert_matches(ours(t, *arguments, **options), expected, scale)
    assert_matches(ours(cs.asarray(t), *arguments, **options), expected, scale)


@pytest.mark.parametrize("method", ["linear", "q", "log", "hyp"])
@given(times, st.sampled_from([0.3, 0.7, 2]), st.booleans(), st.booleans())
def test_chirp(device, method, t, f1, vertex_zero, is_complex):
    check("chirp", t, 0.7, 6.5, f1, method, 33, vertex_zero, complex=is_complex)


@given(times, st.lists(st.floats(-0.1, 0.1), min_size=1, max_size=3), st.booleans())
def test_sweep_poly(device, t, poly, as_object):
    check("sweep_poly", t, np.poly1d(poly) if as_object else poly, -70)


@given(signals(types=["float32", "float64"]), st.booleans(), st.booleans())
def test_gausspulse(device, t, retquad, retenv):
    check("gausspulse", t, 1.5, 0.3, -3, retquad=retquad, retenv=retenv)


def test_gausspulse_cutoff():
    arguments = "cutoff", 5, 0.3, -3, -40
    assert_matches(cs.signal.gausspulse(*arguments), scipy.signal.gausspulse(*arguments))


@pytest.mark.parametrize("name", ["sawtooth", "square"])
@given(times, st.sampled_from([0.0, 0.3, 1.0, 1.5, -0.1, np.linspace(0, 1, 3).reshape(3, 1, 1, 1)]))
def test_periodic_waves(device, name, t, share):
    # Earlier releases give double precision for every type.
    check(name, widened(t) if IS_BEFORE_1_18 else t, share)


@pytest.mark.parametrize("period", [0.7, [0.7], np.array([0.5, 3], "float32")])
@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
def test_vectorstrength(device, period, dtype):
    check("vectorstrength", np.array([0, 1.25, 4.5, 7]).astype(dtype), period)


@pytest.mark.parametrize("shape", [1, 4, (3, 4)])
@pytest.mark.parametrize("position", [None, -1, "mid"])
def test_unit_impulse(shape, position):
    arguments = shape, position, np.int8
    assert_matches(cs.signal.unit_impulse(*arguments), scipy.signal.unit_impulse(*arguments))


def test_max_len_seq_gives_scipys_bits():
    cases = [(nbits, None, 100_000) for nbits in range(2, 33)]
    cases += [
        (5,),
        (4, [2, 0, 0.5, 0], 0),
        (4, [0, 1, 0, 0], 9, [4, 1, 1]),
        (70, None, 999, [3, 69]),
    ]
    for arguments in cases:
        expected = scipy.signal.max_len_seq(*arguments)
        for got, want in zip(cs.signal.max_len_seq(*arguments), expected, strict=True):
            assert_matches(got, want)


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("chirp", ([1.0], 1, 1, 2, "cubic"), ValueError),
        ("chirp", ([1.0], 1, 1, -2, "log"), ValueError),
        ("chirp", ([1.0], 0, 1, 2, "hyp"), ValueError),
        ("gausspulse", ("start",), ValueError),
        ("gausspulse", (np.ones(2), -1), ValueError),
        ("gausspulse", ("cutoff", 1, 1, -6, 0), ValueError),
        ("sawtooth", ([1j],), TypeError),
        ("square", ([1, 2], [0.1, 0.2, 0.3]), ValueError),
        ("unit_impulse", (3, 3), IndexError),
        ("unit_impulse", (3, (1, 1)), IndexError),
        ("max_len_seq", (33,), ValueError),
        ("max_len_seq", (3, [0, 0, 0]), ValueError),
        ("max_len_seq", (3, [1, 1]), ValueError),
        ("max_len_seq", (3, None, -1), ValueError),
        ("max_len_seq", (3, None, None, [4]), ValueError),
        ("vectorstrength", ([1.0], [2, 0]), ValueError),
        ("vectorstrength", ([[1.0]], 2), ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, arguments, error):
    with pytest.raises(error):
        getattr(scipy.signal, name)(*arguments)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.signal, name)(*arguments)
