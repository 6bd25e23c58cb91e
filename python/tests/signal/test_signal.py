"""What holds across the families: errors, fusing, and SciPy's mistakes."""

import numpy as np
import pytest
import scipy.signal

import cisoid as cs


def test_stays_right_where_scipy_is_not(device):
    samples = np.array([200, 200], np.int16)
    assert cs.signal.convolve(samples, samples).tolist() == [40000, 80000, 40000]
    with pytest.raises(OverflowError, match="does not fit in int64"):
        cs.signal.convolve([2**40], [2**40])
    assert cs.signal.correlation_lags(5, 2, "same").tolist() == [-1, 0, 1, 2, 3]
    assert cs.signal.correlate2d([[1j]], [[1, 2]], "valid").tolist() == [[2j, 1j]]
    stripes = np.outer([1.0, -1, 1, -1], np.ones(4))
    np.testing.assert_allclose(cs.signal.hilbert2(stripes), stripes, atol=1e-15)
    rows = cs.signal.fftconvolve([[1, 2, 3, 4]], [[1, 0], [0, 1]], "same", axes=1)
    np.testing.assert_allclose(rows, [[1, 2, 3, 4], [0, 1, 2, 3]], atol=1e-15)
    parts = cs.signal.envelope([5, 3, 1, 3], (0, 1), residual="all")
    np.testing.assert_allclose(parts, [[3, 3, 3, 3], [2, 0, -2, 0]], atol=1e-15)


def test_signal_functions_work_inside_fuse(device):
    def chain(x):
        y = cs.signal.resample_poly(x, 3, 2, axis=1, padtype="line")
        y = cs.signal.convolve2d(y, np.ones((2, 3)), "same", "symm")
        y = cs.signal.fftconvolve(y, cs.signal.firwin2(5, [0, 1], [1, 0])[None], "same", 1)
        return cs.signal.envelope(y, n_out=16)

    x = np.random.default_rng(1).standard_normal((3, 21))
    np.testing.assert_allclose(cs.fuse(chain)(x), chain(x), atol=1e-13)


X = [1.0, 2.0, 3.0, 4.0]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "error"),
    [
        ("hilbert", ([1j],), {}, ValueError),
        ("hilbert", (X,), {"axis": 1}, IndexError),
        ("hilbert2", ([X],), {"N": (1, 0)}, ValueError),
        ("envelope", (np.array(X), (0, 1.0)), {}, ValueError),
        ("convolve", (X, [X]), {}, ValueError),
        ("convolve", (X, X), {"method": "fast"}, ValueError),
        ("fftconvolve", (X, X), {"axes": [0.0]}, ValueError),
        ("convolve2d", ([X], [X]), {"boundary": "reflect"}, ValueError),
        ("convolve2d", ([X], [X]), {"fillvalue": [1, 2]}, ValueError),
        ("upfirdn", ([], X), {}, ValueError),
        ("upfirdn", (X, X), {"mode": "mean"}, ValueError),
        ("resample_poly", (X, 1.5, 1), {}, ValueError),
        ("resample_poly", (X, 2, 1), {"window": "hanning"}, ValueError),
        ("resample_poly", (X, 2, 1), {"padtype": "edge", "cval": 1}, ValueError),
        ("resample", (X, 2), {"window": np.ones(3)}, ValueError),
        ("firwin", (5, [[0.1, 0.2]]), {}, ValueError),
        ("firwin", (5, 0.1), {"pass_zero": 1}, ValueError),
        ("firwin2", (4, [0, 1], [1, 1]), {}, ValueError),
        ("firls", (3, [0, 1], [1, 0]), {"weight": []}, ValueError),
        ("get_window", ((1.0, 2.0), 4), {}, ValueError),
        ("freqz", (X,), {"fs": None}, ValueError),
        ("get_window", (["hann"], 4), {}, ValueError),
        ("get_window", ("hann", 4.0), {}, ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, arguments, options, error):
    with pytest.raises(error):
        getattr(scipy.signal, name)(*arguments, **options)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.signal, name)(*arguments, **options)
