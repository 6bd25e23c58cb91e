"""Windows, filter design and freqz."""

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

import cisoid as cs

PARAMETERS = {
    "chebwin": (70,),
    "dpss": (0.9,),
    "exponential": (None, 2.5),
    "gaussian": (3,),
    "general_cosine": ([0.4, 0.5, 0.1],),
    "general_gaussian": (1.5, 4),
    "general_hamming": (0.6,),
    "kaiser": (7,),
    "taylor": (5, 40, False),
    "tukey": (0.3,),
}


def assert_same(ours, theirs, tolerance=1e-13):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance, strict=True)


@pytest.mark.parametrize(
    "name", sorted({*scipy.signal.windows.__all__} - {"get_window", "kaiser_bessel_derived"})
)
def test_windows(name):
    ours, theirs = getattr(cs.signal.windows, name), getattr(scipy.signal.windows, name)
    parameters = PARAMETERS.get(name, ())
    for length in (0, 1, 2, 3, 16, 31):
        for sym in (True, False):
            assert_same(ours(length, *parameters, sym=sym), theirs(length, *parameters, sym=sym))
    assert_same(cs.signal.get_window((name, *parameters), 9), theirs(9, *parameters, sym=False))


def test_kaiser_bessel_derived():
    assert_same(
        cs.signal.windows.kaiser_bessel_derived(30, 5),
        scipy.signal.windows.kaiser_bessel_derived(30, 5),
    )


@pytest.mark.parametrize("norm", [2, "approximate", "subsample"])
@pytest.mark.parametrize("sym", [True, False])
def test_dpss(norm, sym):
    arguments = (500, 4, 9, sym, norm, True)
    results = cs.signal.windows.dpss(*arguments), scipy.signal.windows.dpss(*arguments)
    for ours, theirs in zip(*results, strict=True):
        assert_same(ours, theirs, 1e-10)


@given(st.integers(1, 80), st.booleans(), st.sampled_from(["hamming", ("kaiser", 4), None]))
def test_firwin2(numtaps, antisymmetric, window):
    points = ([0, 10.0, 25, 25, 50], [0, 1, 2, 0.5, 0])
    options = {"antisymmetric": antisymmetric, "window": window, "fs": 100}
    assert_same(
        cs.signal.firwin2(numtaps, *points, **options),
        scipy.signal.firwin2(numtaps, *points, **options),
    )


@pytest.mark.parametrize(
    ("name", "arguments", "options"),
    [
        ("firwin", (21, [100, 200]), {"pass_zero": "bandstop", "fs": 1000}),
        ("firwin", (20, 0.3), {"width": 0.2, "scale": False}),
        ("firwin", (21, np.float32(0.25)), {"pass_zero": False, "window": "hann_periodic"}),
        ("firls", (11, [[0, 0.2], [0.3, 1]], [[1, 1], [0, 0]]), {"weight": np.array([1, 5])}),
    ],
)
def test_filters(device, name, arguments, options):
    ours, expected = getattr(cs.signal, name), getattr(scipy.signal, name)(*arguments, **options)
    assert_same(ours(*arguments, **options), expected)
    taps = ours(*arguments, **options, dtype="float32", device=device)
    assert taps.device == device
    assert_same(np.asarray(taps), expected.astype(np.float32), 1e-7)


@pytest.mark.parametrize("worN", [None, 5, np.int8(8), 0.5, [1, 2], np.array([3])])
def test_freqz_tells_a_count_from_frequencies(device, worN):
    plotted = []
    w, h = cs.signal.freqz([1, 2, 3], [1, 0.5], worN, plot=lambda *pair: plotted.extend(pair))
    for ours, theirs in zip((w, h), scipy.signal.freqz([1, 2, 3], [1, 0.5], worN), strict=True):
        assert_same(ours, theirs)
    assert plotted[0] is w and plotted[1] is h
