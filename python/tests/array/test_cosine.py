import numpy as np
import pytest
import scipy.fft
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import assert_like_scipy, axes_of, axis_lists_of, signals

import cisoid as cs

names = st.sampled_from(["dct", "idct", "dst", "idst"])
types = st.integers(1, 4)
scalings = st.fixed_dictionaries(
    {
        "norm": st.sampled_from([None, "backward", "ortho", "forward"]),
        "orthogonalize": st.none() | st.booleans(),
    }
)


def check(name, *arguments, **options):
    theirs = getattr(scipy.fft, name)

    def by_parts(x, *rest, **options):  # SciPy ignores `orthogonalize` for complex input.
        y = theirs(x.real, *rest, **options)
        return y + 1j * theirs(x.imag, *rest, **options) if np.iscomplexobj(x) else y

    assert_like_scipy(getattr(cs.fft, name), by_parts, *arguments, **options)


@given(st.data(), names, types, st.none() | st.integers(1, 40), scalings)
def test_along_one_axis(device, data, name, kind, n, scaling):
    x = data.draw(signals())
    axis = data.draw(axes_of(x))
    assume(kind > 1 or "dst" in name or (n or x.shape[axis]) > 1)
    check(name, x, kind, n, axis, workers=1, **scaling)


@given(st.data(), names, types, st.booleans(), scalings)
def test_along_several_axes(device, data, name, kind, names_axes, scaling):
    x = data.draw(signals())
    axes = data.draw(axis_lists_of(x))
    lengths = data.draw(st.tuples(*[st.integers(2, 9)] * len(axes)))
    check(f"{name}n", x, kind, lengths, axes if names_axes else None, **scaling)


@pytest.mark.parametrize(
    ("name", "options", "error"),
    [
        ("dct", {"type": 5}, ValueError),
        ("dct", {"type": 2.0}, TypeError),
        ("dst", {"n": 0}, ValueError),
        ("idst", {"axis": 2}, IndexError),
        ("idct", {"norm": "unit"}, ValueError),
        ("idct", {"workers": 0}, ValueError),
        ("dctn", {"s": (2, 2, 2)}, ValueError),
        ("dstn", {"s": (2,), "axes": (0, 1)}, ValueError),
        ("idctn", {"axes": (0, 0)}, ValueError),
        ("idstn", {"s": 2.5}, ValueError),
    ],
)
def test_errors_are_of_scipys_classes(name, options, error):
    with pytest.raises(error):
        getattr(scipy.fft, name)(np.ones((2, 3)), **options)
    with pytest.raises(error, match=f"^{name}: "):
        getattr(cs.fft, name)(np.ones((2, 3)), **options)
