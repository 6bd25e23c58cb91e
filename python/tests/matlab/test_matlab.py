"""MATLAB's ways to call each function. The C++ tests check the values more widely."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cisoid import matlab

X = [1, 2, 3, 4]


def test_resample_designs_a_filter_or_takes_one(device):
    y, b = matlab.resample(X, 3, 2)
    assert_allclose(y[:2], [1.000606173553778, 1.882269898109334], atol=1e-14)
    assert b.shape == (61,)
    assert matlab.resample(X, 3.0, 2.0, 4, 2.5)[1].shape == (25,)
    assert_allclose(matlab.resample(X, 3, 2, legacy_scaling=True)[1].sum() / 3, 0.9994, atol=1e-4)
    for y, b in (matlab.resample(X, 2, 3, X), matlab.resample(X, 2, 3, b=np.array(X))):
        assert (y.tolist(), b.tolist()) == ([5, 14, 12], X)
    with pytest.raises(ValueError, match="give them or b"):
        matlab.resample(X, 2, 3, X, 5)


def test_firls_may_skip_the_weights():
    expected = [-0.163013133488247, 0, -0.619276242287389, 0]
    for rest in (("hilbert",), ([2], "h")):
        assert_allclose(matlab.firls(6, [0.1, 0.9], [1, 1], *rest)[:4], expected, atol=1e-14)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ((), [3, 8, 14, 8, 3]),
        ((1,), [8, 14, 8]),
        (("biased",), np.divide([3, 8, 14, 8, 3], 3)),
        ((1, "coeff"), [8 / 14, 1, 8 / 14]),
        (([1, 1j],), [0, -1j, 1 - 2j, 2 - 3j, 3]),
        (([4, 5, 6], "unbiased"), [6, 8.5, 32 / 3, 11.5, 12]),
        (([4, 5, 6], 0, "unbiased"), [32 / 3]),
    ],
)
def test_xcorr_may_skip_arguments(device, rest, expected):
    r, lags = matlab.xcorr([1, 2, 3], *rest)
    assert_allclose(r, expected, atol=1e-14)
    assert lags.tolist() == list(range(-(len(r) // 2), len(r) // 2 + 1))


def test_conv2_takes_a_matrix_or_two_vectors(device):
    image = np.arange(1, 10).reshape(3, 3)
    expected = [[23, 33, 24], [53, 63, 42], [52, 59, 36]]
    assert matlab.conv2(image, [[1, 2], [3, 4]], "same").tolist() == expected
    assert np.array_equal(
        matlab.conv2([1, 2], [3, 4, 5], image, "valid"),
        matlab.conv2(image, np.outer([1, 2], [3, 4, 5]), shape="valid"),
    )


def test_a_matrix_is_a_set_of_columns(device):
    columns = np.transpose([X, X])
    assert_allclose(matlab.hilbert(columns)[:, 1], [1 + 1j, 2 - 1j, 3 - 1j, 4 + 1j])
    assert matlab.upfirdn(columns, [1, 2, 3], 3, 2)[:, 0].tolist() == [1, 3, 4, 3, 9, 8]


def test_filter_takes_an_empty_state_before_dim(device):
    y, zf = matlab.filter(1, [1, -1], [[1, 2], [3, 4]], [], 2)
    assert (y.tolist(), zf.tolist()) == ([[1, 3], [3, 7]], [[3, 7]])
    assert matlab.filtfilt([1, 1], 2, np.float32(X), dtype="float32").dtype == np.float32
