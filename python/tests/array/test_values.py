"""A 0-D Array acts as NumPy's scalar does, wherever NumPy would give one."""

import random

import numpy as np
import pytest
from support import assert_array, assert_matches

import cisoid as cs


def test_two_elements_swap(device):
    a = cs.asarray([1, 2, 3])
    a[0], a[1] = a[1], a[0]
    assert_array(a, [2, 1, 3], device)

    b, want = cs.arange(20), np.arange(20)
    for x in (b, want):
        random.Random(0).shuffle(x)
    assert_array(b, want, device)


def test_an_element_does_not_follow_its_array(device):
    a = cs.asarray([[1, 2], [3, 4]])
    corner, elements = a[1, -1], list(a[0])
    a[...] = 0
    assert (int(corner), [int(s) for s in elements]) == (4, [1, 2])


def test_an_operator_gives_a_new_value(device):
    a = cs.asarray([1, 2, 3])
    s = a[0]
    s += 0.5
    for element in a:
        element *= 2
    assert float(s) == 1.5
    assert_array(a, [1, 2, 3], device)

    total, totals = a.sum(), []
    for element in a:
        total += element
        totals.append(total)
    assert [int(s) for s in totals] == [7, 9, 12]


def test_a_write_to_an_element_is_refused_and_not_lost(device):
    r = cs.zeros(3)
    for write in (lambda: r[1].fill(5), lambda: cs.add(1.0, 2.0, out=r[1])):
        with pytest.raises(ValueError, match="read-only"):
            write()
    cs.add(1.0, 2.0, out=r[1, ...])
    assert_array(r, [0, 3, 0], device)


def test_arrays_and_views_are_still_written(device):
    a, z = cs.asarray([1, 2, 3]), cs.zeros(())
    a[0] += 10
    for view in (a[1, ...], a[2:].reshape(()), z):
        view += 20
    assert_array(a, [11, 22, 23], device)
    assert float(z) == 20
    with pytest.raises(AttributeError):
        a.flat = 0


def test_a_swap_inside_fuse(device):
    def swapped(x):
        y = x.copy()
        y[0], y[1] = y[1], y[0]
        return y

    assert_array(cs.fuse(swapped)(cs.asarray([1, 2, 3])), [2, 1, 3], device)


@pytest.mark.parametrize("scalar", [np.float32, np.complex64, np.float64])
@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64"])
def test_one_float_promotes_integers_as_in_numpy(device, scalar, dtype):
    rate, n = scalar(0.123), np.arange(100, dtype=dtype)
    for one in (rate, cs.asarray([rate])[0]):
        assert_matches(one * cs.asarray(n), rate * n)
        assert_matches(cs.asarray(n) + one, n + rate)
    assert (cs.asarray([rate]) * cs.asarray(n)).dtype == scalar


def test_an_oscillator_keeps_its_phase(device):
    rate = np.float32(0.123)
    want = np.sin(rate * np.arange(4_000_000))
    np.testing.assert_allclose(cs.sin(rate * cs.arange(4_000_000)), want, 0, 1e-12)


def test_ravel_copies_where_numpys_does(device):
    x = cs.arange(6)
    x[::2].ravel()[1] = -1
    x[:2].ravel()[0] = -2
    assert_array(x, [-2, 1, 2, 3, 4, 5], device)
