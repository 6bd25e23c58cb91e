"""Recursive filter design, the conversions and the responses, against SciPy's on drawn cases."""

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from scipy_oracle import IS_BEFORE_1_18
from support import noise

import cisoid as cs

FAMILIES = ["butter", "cheby1", "cheby2", "ellip", "bessel"]
ORDERS = ["buttord", "cheb1ord", "cheb2ord", "ellipord"]

# Values come from a seeded generator. Hypothesis's own would be round, and so would tie roots.
generators = st.integers(0, 2**32).map(np.random.default_rng)


def assert_alike(ours, theirs, tolerance=1e-11):
    pairs = zip(ours, theirs, strict=True) if isinstance(theirs, tuple) else [(ours, theirs)]
    for got, want in pairs:
        assert not isinstance(got, cs.Array)
        floor = tolerance * np.abs(want).max(initial=0)
        np.testing.assert_allclose(got, want, 0, floor, strict=True)


def check(name, *arguments, tolerance=1e-11, **options):
    ours, theirs = (getattr(lib.signal, name)(*arguments, **options) for lib in (cs, scipy))
    assert_alike(ours, theirs, tolerance)


def edges(rng, count):
    """Rising fractions of Nyquist, at least 0.05 apart."""
    return np.sort(rng.uniform(0.05, 0.8, count)) + 0.05 * np.arange(count)


def roots(rng, count):
    upper = rng.uniform(-0.7, 0.7, (rng.integers(count // 2 + 1), 2)) @ [1, 1j]
    real = rng.uniform(-0.9, 0.9, count - 2 * len(upper))
    return rng.permutation(np.r_[upper, upper.conj(), real])


@pytest.mark.parametrize("ftype", [*FAMILIES, "bessel_mag", "bessel_delay"])
@given(generators, st.sampled_from(["low", "hp", "bandpass", "Stop"]), st.booleans())
def test_families(ftype, rng, btype, analog):
    scale = rng.uniform(1, 3)
    Wn = scale * (edges(rng, 1)[0] if btype in ("low", "hp") else edges(rng, 2))
    order, rp, rs = rng.integers(1, 8), rng.uniform(0.05, 3), rng.uniform(30, 90)
    for output in ("ba", "sos", "zpk"):
        # SciPy's roots of an analog band differ in the signs of their zeros, and so in their order.
        if output == "ba" or not analog or np.ndim(Wn) == 0:
            fs = None if analog else 2 * scale
            ours, theirs = (
                lib.signal.iirfilter(order, Wn, rp, rs, btype, analog, ftype, output, fs)
                for lib in (cs, scipy)
            )
            if output == "zpk":
                ours, theirs = ((*map(in_order, f[:2]), f[2]) for f in (ours, theirs))
            assert_alike(ours, theirs, 1e-9)


def in_order(roots):
    roots = np.atleast_1d(roots)
    return roots[np.argsort(roots.real + 0.3 * roots.imag)]


@given(st.integers(2, 12), st.floats(0.01, 3), st.floats(40, 120))
def test_named_designs_and_prototypes(order, rp, rs):
    levels = [(), (rp,), (rs,), (rp, rs), ()]
    prototypes = ["buttap", "cheb1ap", "cheb2ap", "ellipap", "besselap"]
    for name, prototype, level in zip(FAMILIES, prototypes, levels, strict=True):
        check(name, order, *level, 300, "high", fs=1000, output="sos", tolerance=1e-9)
        check(prototype, order, *level, tolerance=1e-9)


@given(generators, st.sampled_from(range(4)), st.booleans())
def test_orders(rng, family, analog):
    a, b, c, d = edges(rng, 4)
    losses = rng.uniform(0.1, 3), rng.uniform(20, 80)
    for wp, ws in [(a, b), (d, c), ([b, c], [a, d])]:
        check(ORDERS[family], wp, ws, *losses, analog)
    check("iirdesign", a, b, *losses, analog, FAMILIES[family], "sos", tolerance=1e-9)
    # SciPy searches for a band-stop filter's best edges, and stops short of them.
    ours, theirs = (
        getattr(lib.signal, ORDERS[family])([a, d], [b, c], *losses, analog) for lib in (cs, scipy)
    )
    assert ours[0] == theirs[0]
    assert_alike(ours[1], theirs[1], 1e-3)


@given(generators, st.integers(0, 8), st.sampled_from(["nearest", "keep_odd", "minimal"]))
def test_pairing(rng, order, pairing):
    # With an odd number of poles and a lone real zero, SciPy may run out of roots.
    order -= order % 2 if pairing != "nearest" else 0
    z, p = roots(rng, order - 2 * rng.integers(order // 2 + 1)), roots(rng, order)
    check("zpk2sos", z, p, -1.5, pairing)
    if pairing == "minimal":
        check("zpk2sos", z, p, 2.0, analog=True)


@given(generators, st.integers(1, 24), st.sampled_from(["float64", "complex128"]))
def test_conversions(rng, order, dtype):
    b, a = (noise(n, dtype, rng.integers(99)) for n in (rng.integers(1, order + 1), order + 1))
    ours, theirs = cs.signal.tf2zpk(b, a), scipy.signal.tf2zpk(b, a)
    assert_alike(*((*map(in_order, f[:2]), f[2]) for f in (ours, theirs)))
    check("normalize", np.stack([b, 2 * b]), a)
    z, p = roots(rng, rng.integers(order + 1)), roots(rng, order)
    check("zpk2tf", z, p, 3.0)
    sos = scipy.signal.zpk2sos(z, p, 3.0)
    check("sos2tf", sos)
    ours, theirs = cs.signal.sos2zpk(sos), scipy.signal.sos2zpk(sos)
    assert_alike(*((*map(in_order, f[:2]), f[2]) for f in (ours, theirs)))
    if dtype == "float64":
        check("tf2sos", b, a, tolerance=1e-9)


@given(generators, st.integers(1, 6))
def test_transformations(rng, order):
    z, p = roots(rng, rng.integers(order + 1)), roots(rng, order)
    b, a = scipy.signal.zpk2tf(z, p, 2.0)
    wo, bw = rng.uniform(0.5, 3, 2)
    for name in ("lp2lp", "lp2hp", "lp2bp", "lp2bs", "bilinear"):
        numbers = (wo, bw) if name in ("lp2bp", "lp2bs") else (wo,)
        check(name, b, a, *numbers)
        ours, theirs = (
            getattr(lib.signal, f"{name}_zpk")(z, p, 2.0, *numbers) for lib in (cs, scipy)
        )
        assert_alike(*((*map(in_order, f[:2]), f[2]) for f in (ours, theirs)))


@given(generators, st.sampled_from([None, 7, [0.1, 2.5]]), st.booleans())
def test_responses(rng, worN, whole):
    z, p = roots(rng, 3), roots(rng, 4)
    b, a = scipy.signal.zpk2tf(z, p, 2.0)
    check("freqz_sos", scipy.signal.zpk2sos(z, p, 2.0), worN, whole, 10)
    check("freqz_zpk", z, p, 2.0, worN, whole, 10)
    check("group_delay", (b, a), worN, whole, 10, tolerance=1e-9)
    check("freqs", b, a, worN)
    check("freqs_zpk", 100 * z, 100 * p, 2.0, worN)
    check("findfreqs", z, p, 5, "zp")


@given(st.integers(3, 40), st.floats(2, 50), st.booleans())
def test_resonators(divisor, Q, pass_zero):
    w0 = 8000 / divisor
    check("iirnotch", w0, Q, 8000)
    check("iirpeak", w0, Q, 8000)
    for ftype in ("notch", "peak"):
        check("iircomb", w0, Q, ftype, 8000, pass_zero=pass_zero)
    check("gammatone", w0, "iir", fs=8000, tolerance=1e-9)
    check("gammatone", w0, "fir", 1 + divisor % 6, fs=8000)


@given(generators, st.integers(8, 60), st.sampled_from(["bandpass", "differentiator", "hilbert"]))
def test_remez(rng, numtaps, kind):
    start, weight = rng.uniform(0.1, 0.3), rng.uniform(0.5, 5, 2)
    bands = [0.02 if kind == "hilbert" else 0, start, start + min(2 / numtaps, 0.1), 0.5]
    check("remez", numtaps, bands, [1, 0], weight=weight, type=kind, tolerance=1e-8)


CHANGED = pytest.mark.skipif(IS_BEFORE_1_18, reason="SciPy's result changed in 1.18")


@pytest.mark.parametrize("method", [pytest.param("homomorphic", marks=CHANGED), "hilbert"])
@given(numtaps=st.integers(3, 40))
def test_minimum_phase(numtaps, method):
    h = scipy.signal.firwin(numtaps, 0.4)
    # The Hilbert method takes the logarithm of rounding error at the amplitude's lowest point.
    check("minimum_phase", h, method, tolerance=1e-5 if method == "homomorphic" else 5e-3)


def test_results_follow_the_arguments(device):
    sos = cs.signal.butter(4, 0.1, output="sos", device=device, dtype="float32")
    assert (sos.device, sos.dtype) == (device, np.float32)
    z, p, k = cs.signal.sos2zpk(sos)
    results = [z, p, k, *cs.signal.zpk2tf(z, p, k), *cs.signal.freqz_sos(sos)]
    results += cs.signal.buttap(2, xp=cs)[:2]
    assert all(result.device == device for result in results)
    rows = cs.signal.zpk2tf([[1], [2]], [], [3, 4])[0]
    np.testing.assert_array_equal(rows, [[3, -3], [4, -8]])


def test_design_inside_fuse(device):
    scaled = cs.fuse(lambda x: x * cs.signal.butter(1, 0.5, output="zpk")[2])
    assert scaled(cs.asarray([6.0])).item() == pytest.approx(3)


def test_warnings_have_scipys_classes():
    with pytest.warns(cs.signal.BadCoefficients, match="unstable"):
        cs.signal.butter(16, 0.001)
    with pytest.warns(RuntimeWarning, match="order is zero"):
        cs.signal.buttord(0.0, 1.0, 3, 60)
    with pytest.warns(RuntimeWarning, match="not symmetric"):
        cs.signal.minimum_phase([0, 1, 2])
