"""The names that are left to SciPy, and SciPy's helpers for lengths, workers and methods."""

import importlib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from support import noise

import cisoid as cs
from cisoid._delegation import DELEGATED


@pytest.mark.parametrize("home", DELEGATED)
def test_delegated_names_are_scipys_own(home):
    ours, theirs = getattr(cs, home), importlib.import_module(f"scipy.{home}")
    for name in DELEGATED[home]:
        assert name not in vars(ours)
        assert getattr(ours, name, None) is getattr(theirs, name, None)
    with pytest.raises(AttributeError, match=f"'cisoid.{home}' has no attribute 'test'"):
        ours.test  # noqa: B018 (SciPy has it)


@pytest.mark.parametrize("home", ["fft", "signal", "signal.windows"])
def test_scipys_names_resolve(home):
    if not scipy.__version__.startswith("1.18."):
        pytest.skip("other releases of SciPy have other names")
    ours, theirs = (importlib.import_module(f"{package}.{home}") for package in ("cisoid", "scipy"))
    assert {name for name in theirs.__all__ if not hasattr(ours, name)} == set()


def test_the_manual_lists_the_delegated_names():
    manual = Path(__file__).parents[3] / "docs" / "python.md"
    if not manual.exists():
        pytest.skip("the docs are not beside the tests")
    rows = re.findall(r"^\| `cisoid\.(\w+)` \|.*\|(.*)\|$", manual.read_text(), re.MULTILINE)
    listed = {(home, name) for home, names in rows for name in re.findall(r"\w+", names)}
    assert listed == {(home, name) for home, names in DELEGATED.items() for name in names}


def test_without_scipy_the_error_says_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.signal", None)
    with pytest.raises(ImportError, match="lti: .*pip install scipy"):
        from cisoid.signal import lti  # noqa: F401


@given(st.integers(0, 3000) | st.integers(0, 2**40), st.booleans())
def test_prev_fast_len_is_scipys(target, real):
    assert cs.fft.prev_fast_len(target, real) == scipy.fft.prev_fast_len(target, real)


@pytest.mark.parametrize(
    ("target", "error"), [(-1, ValueError), (2**70, ValueError), (2.0, TypeError)]
)
def test_prev_fast_len_refuses_what_is_no_length(target, error):
    with pytest.raises(error):
        cs.fft.prev_fast_len(target)


def test_workers_nest_and_belong_to_a_thread():
    with cs.fft.set_workers(3), ThreadPoolExecutor(1) as pool:
        with cs.fft.set_workers(-1):
            assert cs.fft.get_workers() == os.cpu_count()
        with pytest.raises(ValueError, match="set_workers: workers is 0"), cs.fft.set_workers(0):
            pass
        assert cs.fft.get_workers() == 3
        assert pool.submit(cs.fft.get_workers).result() == 1
    assert cs.fft.get_workers() == 1


@pytest.mark.parametrize(("taps", "method"), [(5, "direct"), (9000, "fft")])
def test_the_chosen_method_gives_the_bits_of_auto(device, taps, method):
    x, h = noise(50_000), noise(taps)
    assert cs.signal.choose_conv_method(x, h) == method
    np.testing.assert_array_equal(cs.signal.convolve(x, h), cs.signal.convolve(x, h, method=method))


def test_the_measured_method_is_the_faster():
    method, times = cs.signal.choose_conv_method([1.0, 2.0, 3.0], [1.0, 1.0], measure=True)
    assert times.keys() == {"direct", "fft"}
    assert 0 < times[method] == min(times.values())
