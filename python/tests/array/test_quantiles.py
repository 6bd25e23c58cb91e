import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, axes_of, signals
from support import assert_matches, noise

import cisoid as cs

METHODS = """inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen
    weibull linear median_unbiased normal_unbiased lower higher midpoint nearest""".split()


@given(x=signals(types=REAL_TYPES), keepdims=st.booleans(), data=st.data())
def test_median_is_numpys(device, x, keepdims, data):
    options = {"axis": data.draw(st.none() | axes_of(x)), "keepdims": keepdims}
    assert_matches(cs.median(x, **options), np.median(x, **options))


@pytest.mark.parametrize("method", METHODS)
def test_percentile_is_numpys(device, method):
    q = [[0, 6.25, 12.5, 18.75, 25], [31.25, 33, 50, 99, 100]]
    for x in (noise((8, 2)), noise((9, 2), "int32")):
        assert_matches(cs.percentile(x, q, 0, method=method), np.percentile(x, q, 0, method=method))


def test_percentile_writes_to_out(device):
    out = np.zeros(2)
    assert cs.percentile([[1, 2, 4], [0, 5, 9]], 75, axis=1, out=out) is out
    assert out.tolist() == [3, 7]


def test_many_quantiles_are_numpys_too(device):
    x, q = noise((50, 3)), np.linspace(0, 1, 41)
    x[7, 1] = np.nan
    np.testing.assert_allclose(cs.quantile(x, q, axis=0), np.quantile(x, q, axis=0), atol=1e-14)
