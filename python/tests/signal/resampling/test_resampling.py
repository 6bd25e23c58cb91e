import itertools

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import (
    axes_of,
    check,
    shapes,
    signals,
)
from support import INEXACT

import cisoid as cs

EXTENSIONS = "constant wrap edge smooth symmetric reflect antisymmetric antireflect line".split()
RATES = st.integers(1, 7)


@given(st.data(), RATES, RATES, st.sampled_from(EXTENSIONS))
def test_upfirdn(device, data, up, down, mode):
    h, x = data.draw(signals(shapes(1, 40))), data.draw(signals())
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1)  # SciPy divides by zero to extend one sample.
    check("upfirdn", h, x, up, down, axis, mode, 2 if mode == "constant" else 0)


@given(st.data(), RATES, RATES, st.sampled_from([*EXTENSIONS, "mean", "minimum", "median"]))
def test_resample_poly(device, data, up, down, padtype):
    x = data.draw(
        signals(types=["float32", "float64", "int32"] if padtype == "median" else INEXACT)
    )
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1 and up != down)
    window = data.draw(st.sampled_from([("kaiser", 5.0), "hann", 8.0, [0.25, 0.5, 0.5, 0.25]]))
    check("resample_poly", x, up, down, axis, window, padtype)


@given(st.data(), st.integers(1, 30), st.sampled_from([None, "hann", ("tukey", 0.3), np.cos]))
def test_resample(device, data, num, window):
    x = data.draw(signals(types=INEXACT))
    axis = data.draw(axes_of(x))
    assume(x.shape[axis] > 1)
    domain = data.draw(st.sampled_from(["time", "freq"])) if x.dtype.kind == "c" else "time"
    check("resample", x, num, None, axis, window, domain, dtype=x.dtype)


def test_resample_gives_times_when_given_them(device):
    y, t = cs.signal.resample([3, 1], 4, t=[10, 12])
    np.testing.assert_allclose([y, t], [[3, 2, 1, 2], [10, 11, 12, 13]])


def test_resample_tells_apart_calls_on_one_layout(device):
    cases = itertools.product([5, 12], [0, 1], ["time", "freq"], [None, "hann", None])
    for seed, (num, axis, domain, window) in enumerate(cases):
        x = np.random.default_rng(seed).standard_normal((8, 16)).view(complex)
        check("resample", x, num, axis=axis, domain=domain, window=window)
