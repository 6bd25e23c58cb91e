import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import axes_of, signals

import cisoid as cs


@given(x=signals(), data=st.data())
def test_sorting_is_numpys(device, x, data):
    axis = data.draw(st.none() | axes_of(x))
    np.testing.assert_array_equal(cs.sort(x, axis), np.sort(x, axis), strict=True)
    np.testing.assert_array_equal(cs.argsort(x, axis), np.argsort(x, axis, "stable"), strict=True)
    last = cs.partition(x, [0, -1], axis).take(-1, axis)
    np.testing.assert_array_equal(last, np.sort(x, axis).take(-1, axis))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: cs.sort(1.0), np.exceptions.AxisError),
        (lambda: cs.sort([1], kind="bubble"), ValueError),
        (lambda: cs.sort([1], kind="stable", stable=True), ValueError),
        (lambda: cs.argsort([1], order="name"), ValueError),
        (lambda: cs.partition([1], 1), ValueError),
        (lambda: cs.partition([1], 0.0), TypeError),
        (lambda: cs.partition([1], None), TypeError),
        (lambda: cs.argpartition([1], 0, kind="quick"), ValueError),
    ],
)
def test_bad_arguments_raise_numpys_errors(call, error):
    with pytest.raises(error, match="sort: |partition: "):
        call()
