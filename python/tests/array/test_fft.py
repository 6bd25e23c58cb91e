import inspect
import itertools
import pkgutil

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, TYPES, assert_like_scipy, axes_of, axis_lists_of, signals

import cisoid as cs

KINDS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
NORMS = st.sampled_from([None, "backward", "ortho", "forward"])


def check(name, x, **options):
    assert_like_scipy(getattr(cs.fft, name), getattr(scipy.fft, name), x, **options)


def input_for(kind):
    return signals(types=REAL_TYPES if kind in ("rfft", "ihfft") else TYPES)


@pytest.mark.parametrize("kind", KINDS)
@given(st.data())
def test_one_axis(device, kind, data):
    x = data.draw(input_for(kind))
    axis, n = data.draw(axes_of(x)), data.draw(st.none() | st.integers(1, 40))
    assume(n or x.shape[axis] > 1)
    check(kind, x, n=n, axis=axis, norm=data.draw(NORMS))


@pytest.mark.parametrize("kind", KINDS)
@given(st.data())
def test_several_axes(device, kind, data):
    x = data.draw(input_for(kind))
    axes = data.draw(axis_lists_of(x))
    s = data.draw(st.none() | st.tuples(*(st.integers(1, 9) for _ in axes)))
    check(kind + "n", x, s=s, axes=axes, norm=data.draw(NORMS))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", [{}, {"axes": None}, {"s": (3, -1)}])
def test_two_axes(device, kind, options):
    check(kind + "2", np.random.default_rng(1).standard_normal((2, 4, 8)), **options)


@pytest.mark.parametrize("name", ["irfft2", "irfftn", "hfft2", "hfftn"])
def test_a_last_axis_of_one_bin_gives_one_sample(device, name):
    check(name, np.array([[1 + 2j], [3 - 1j], [5j]]))


def test_irfft_tells_apart_calls_on_one_layout(device):
    for seed, (n, axis, norm) in enumerate(
        itertools.product([None, 7], [0, 1], ["backward", "ortho", "backward"])
    ):
        x = np.random.default_rng(seed).standard_normal((6, 12)).view(complex)
        check("irfft", x, n=n, axis=axis, norm=norm)


@given(st.data(), st.sampled_from(["fftshift", "ifftshift"]))
def test_shifts(device, data, name):
    x = data.draw(signals())
    check(name, x, axes=data.draw(st.none() | axes_of(x) | axis_lists_of(x)))


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies_belong_to_the_library_that_is_named(device, name):
    ours, expected = getattr(cs.fft, name), getattr(scipy.fft, name)(5, 0.1)
    for result in (ours(5, 0.1), ours(5, 0.1, xp=np, device="cpu")):
        assert isinstance(result, np.ndarray)
        np.testing.assert_allclose(result, expected, rtol=1e-15)
    assert ours(5, xp=cs).device == ours(5, device=device).device == device
    with pytest.raises(ValueError, match=f"{name}: xp is scipy, but must be numpy or cisoid"):
        ours(5, xp=scipy)


def test_overwrite_x_leaves_the_input_alone(device):
    x = np.arange(8) + 1j
    cs.fft.fft(x, overwrite_x=True, workers=-1)
    assert np.array_equal(x, np.arange(8) + 1j)


@pytest.mark.parametrize(
    ("name", "x", "options", "error"),
    [
        ("fft", [], {}, ValueError),
        ("fft", [1], {"n": 0}, ValueError),
        ("fft", [1], {"axis": 1}, IndexError),
        ("fft", [1], {"norm": "unit"}, ValueError),
        ("fft", [1], {"workers": 0}, ValueError),
        ("fft", [1], {"plan": object()}, NotImplementedError),
        ("rfft", [1j], {}, TypeError),
        ("ihfftn", [1j], {}, TypeError),
        ("irfft", [5], {}, ValueError),
        ("fftn", [1], {"axes": [0.5]}, ValueError),
        ("fftn", [1], {"s": (2, 2)}, ValueError),
        ("fft2", [1], {}, ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, x, options, error):
    with pytest.raises(error):
        getattr(scipy.fft, name)(x, **options)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.fft, name)(x, **options)


def test_serves_as_scipys_back_end(device):
    x = np.random.default_rng(1).standard_normal(100)
    expected = scipy.signal.fftconvolve(x, x), scipy.fft.fht(x, 0.1, 0)
    with scipy.fft.set_backend(cs.fft, only=True):
        assert np.array_equal(scipy.fft.ifft(x=x, n=7, workers=2), cs.fft.ifft(x, 7))
        np.testing.assert_allclose(scipy.signal.fftconvolve(x, x), expected[0], atol=1e-12)
        with pytest.raises(ValueError, match="^fft: n is 0"):
            scipy.fft.fft(x, 0)
        with pytest.raises(NotImplementedError):
            scipy.fft.fht(x, 0.1, 0)
    with scipy.fft.set_backend(cs.fft):
        np.testing.assert_allclose(scipy.fft.fht(x, 0.1, 0), expected[1], atol=1e-12)
        assert scipy.fft.fft(x.astype(np.longdouble)).dtype == np.clongdouble


@pytest.mark.parametrize("module", ["fft", "signal", "signal.windows"])
def test_signatures_start_as_scipys_do(module):
    ours, theirs = (pkgutil.resolve_name(f"{package}.{module}") for package in ("cisoid", "scipy"))
    # A module, a class of warnings, and an alias that SciPy declares with *args. lombscargle has
    # a private object as a default.
    unsigned = {"windows", "BadCoefficients", "sosfreqz", "lombscargle"}
    for name in set(ours.__all__) & set(theirs.__all__) - unsigned:
        own, expected = (
            [
                (p.name, p.kind, p.default)
                for p in inspect.signature(getattr(m, name)).parameters.values()
            ]
            for m in (ours, theirs)
        )
        assert own[: len(expected)] == expected, name
        assert all(kind == inspect.Parameter.KEYWORD_ONLY for _, kind, _ in own[len(expected) :]), (
            name
        )


@pytest.mark.parametrize("real", [False, True])
def test_fast_lengths_are_scipys(real):
    for target in [*range(1200), 10**9 + 7]:
        assert cs.fft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)
