"""The peak functions and instantaneous_frequency, beside SciPy."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, signals
from support import assert_matches, filled_shapes, noise, views

import cisoid as cs

bounds = st.sampled_from([None, None, 1, np.float32(0.5), (None, None), (None, 3.5), [1, 6]])


@pytest.mark.filterwarnings("ignore:some peaks have")
@given(data=st.data())
def test_find_peaks_is_scipys(device, data):
    x = data.draw(signals(st.tuples(st.integers(0, 200)), REAL_TYPES))
    options = {name: data.draw(bounds) for name in ("height", "threshold", "prominence", "width")}
    options["plateau_size"] = data.draw(bounds)
    options["wlen"] = data.draw(st.sampled_from([None, 2, 3.5, 20]))
    options["rel_height"] = data.draw(st.sampled_from([0.5, 0, 1, 1.2]))
    if x.dtype.kind == "f":  # SciPy's choice between equal peaks depends on its sort.
        options["distance"] = data.draw(st.sampled_from([None, 1, 3.2, 500]))

    peaks, properties = cs.signal.find_peaks(x, **options)

    expected_peaks, expected = scipy.signal.find_peaks(x, **options)
    assert_matches(peaks, expected_peaks)
    assert list(properties) == list(expected)
    for name, values in expected.items():
        assert_matches(properties[name], values)


@pytest.mark.filterwarnings("ignore:.*some peaks have")
@given(data=st.data())
def test_prominences_and_widths_of_any_positions_are_scipys(device, data):
    samples = st.sampled_from([0.0, 1, 1.5, 2, 3, 5, np.nan])
    x = np.array(data.draw(st.lists(samples, min_size=1, max_size=40)))
    peaks = np.array(data.draw(st.lists(st.integers(0, len(x) - 1), max_size=9)), int)
    wlen = data.draw(st.sampled_from([None, 2, 3.5, 20]))
    share = data.draw(st.sampled_from([0.5, 0, 1, 1.2]))
    invented = np.full(len(peaks), 2.0), peaks // 2, (peaks + len(x)) // 2
    for name, options in [
        ("peak_prominences", {"wlen": wlen}),
        ("peak_widths", {"wlen": wlen, "rel_height": share}),
        ("peak_widths", {"prominence_data": invented, "rel_height": share}),
    ]:
        results = getattr(cs.signal, name)(cs.asarray(x), peaks, **options)
        for got, want in zip(
            results, getattr(scipy.signal, name)(x, peaks, **options), strict=True
        ):
            assert got.device == device
            assert_matches(got, want)


@given(data=st.data())
def test_find_peaks_cwt_is_scipys(device, data):
    x = noise(data.draw(st.integers(3, 200)), seed=data.draw(st.integers(0, 99))).cumsum()
    widths = data.draw(st.sampled_from([3, [1, 2, 3, 4, 5], [5, 2, 3], np.arange(0.5, 5, 0.7)]))
    choices = [
        {},
        {"gap_thresh": 0, "min_snr": 2},
        {"window_size": 7, "noise_perc": 50, "min_length": 3},
        {"max_distances": [0.5] * 7},
        {"wavelet": lambda points, width: np.exp(-np.arange(points) / width)},
    ]
    options = data.draw(st.sampled_from(choices))
    got = cs.signal.find_peaks_cwt(cs.asarray(x), widths, **options)
    assert got.device == device
    assert got.dtype == np.int64
    np.testing.assert_array_equal(
        np.asarray(got), scipy.signal.find_peaks_cwt(x, widths, **options)
    )


def test_a_measure_of_zero_warns():
    with pytest.warns(RuntimeWarning, match="some peaks have a prominence of 0"):
        cs.signal.peak_prominences([1, 0, 2], [1])
    with pytest.warns(RuntimeWarning, match="some peaks have a width of 0"):
        cs.signal.peak_widths([0, 1, 0], [1], 0)


@given(x=views(shape=filled_shapes), data=st.data())
def test_relative_extrema_are_scipys(device, x, data):
    if x.dtype.kind == "f":
        x[x > 1.5] = np.nan
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    options = axis, data.draw(st.integers(1, 8)), data.draw(st.sampled_from(["clip", "wrap"]))
    orderings = np.greater, np.less, np.greater_equal, np.less_equal
    comparator = data.draw(st.sampled_from([*orderings, lambda a, b: a != b]))
    for name, *first in ("argrelmax",), ("argrelmin",), ("argrelextrema", comparator):
        expected = getattr(scipy.signal, name)(x, *first, *options)
        for given_x in x, cs.asarray(x):
            got = getattr(cs.signal, name)(given_x, *first, *options)
            assert type(got[0]) is type(given_x)
            assert_matches(np.array(got), np.array(expected))


def test_bounds_may_be_arrays(device):
    x, floor = noise(100), np.linspace(-1, 2, 100)
    for height in (floor, (floor, floor + 1), np.array([0.5, 1.0])):
        peaks, properties = cs.signal.find_peaks(cs.asarray(x), height=height)
        assert peaks.device == properties["peak_heights"].device == device
        assert_matches(peaks, scipy.signal.find_peaks(x, height=height)[0])


def test_finds_the_marked_heartbeats(device):
    folder = Path(os.environ.get("CISOID_DATA", "absent"), "ecg")
    if not folder.exists():
        pytest.skip("needs CISOID_DATA")
    marked = np.loadtxt(folder / "mitdb100_5min_beats.txt", usecols=0)
    lead = np.load(folder / "mitdb100_5min.npy")[:, 0]
    peaks, _ = cs.signal.find_peaks(lead, distance=100, prominence=150)
    np.testing.assert_allclose(peaks, marked, atol=5)


def test_instantaneous_frequency_is_the_slope_of_the_unwrapped_phase(device):
    x = noise((50, 3))
    phase = np.unwrap(np.angle(scipy.signal.hilbert(x, axis=0)), axis=0)
    expected = np.diff(phase, axis=0) / (2 * np.pi) * 10
    assert_matches(cs.signal.instantaneous_frequency(x, 10, axis=0), expected, scale=100)
