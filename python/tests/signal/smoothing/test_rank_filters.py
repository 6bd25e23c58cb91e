import warnings

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, signals

import cisoid as cs


@given(x=signals(types=REAL_TYPES), data=st.data())
def test_the_filters_are_scipys(device, x, data):
    window = [data.draw(st.sampled_from([1, 3, 5])) for _ in x.shape]
    domain = np.arange(np.prod(window)).reshape(window) % 3 != 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ours, theirs = cs.signal.medfilt(x, window), scipy.signal.medfilt(x, window)
    np.testing.assert_array_equal(ours, theirs, strict=True)
    ours, theirs = cs.signal.order_filter(x, domain, -1), scipy.signal.order_filter(x, domain, -1)
    np.testing.assert_array_equal(ours, theirs, strict=True)


def test_medfilt_warns_of_a_window_longer_than_the_signal(device):
    with pytest.warns(UserWarning, match="kernel_size .* exceeds"):
        assert cs.signal.medfilt([1, 2], 3).tolist() == [1, 1]


def test_a_fused_function_may_capture_a_domain(device):
    x, domain = np.array([1.0, -2, 3]), np.array([1, 0, 1])
    fused = cs.fuse(lambda x: cs.signal.order_filter(abs(x), domain, 1) - x)
    assert fused(x).tolist() == [1, 5, -1]
