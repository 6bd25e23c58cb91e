"""NumPy's functions and ufuncs on Arrays."""

import numpy as np
import pytest
from hypothesis import given
from support import REALS, assert_array, assert_matches, filled_shapes, noise, views

import cisoid as cs

RUN_HERE = {
    "angle": lambda x: np.angle(x + 1j, deg=True),
    "where": lambda x: np.where(x > 0, x, 0),
    "concatenate": lambda x: np.concatenate([np.ones(x.shape, x.dtype), x], axis=-1),
    "stack": lambda x: np.stack((x, -x), 1),
    "pad": lambda x: np.pad(x, 2, mode="edge"),
    "mean": lambda x: np.mean(x, axis=0, keepdims=True),
    "amax": lambda x: np.amax(x, 0),
    "clip": lambda x: np.clip(x, min=0),
    "round": lambda x: np.round(x),
    "real": lambda x: np.real(x * 1j) + np.imag(x * 1j),
    "zeros_like": lambda x: np.zeros_like(x),
    "fft": lambda x: np.fft.fftshift(np.fft.fft(x, norm="ortho")),
    "sort": lambda x: np.sort(x, axis=0) + np.take_along_axis(x, np.argsort(x), -1),
    "dot": lambda x: np.dot(x, np.ones(x.shape[-1], x.dtype)) + np.tensordot(x, x, x.ndim),
    "vecdot": lambda x: np.vecdot(x, x),
    "cumprod": lambda x: np.cumprod(x, -1),
    "count_nonzero": lambda x: np.count_nonzero(x > 0, 0),
    "diff": lambda x: np.diff(x, prepend=x) + np.ptp(x),
    "interp": lambda x: np.interp(x, [-1, 0, 2], [3, 1, 2]),
    "outer": lambda x: np.outer(np.tile(x, 2), np.repeat(x, 2)),
    "conversions": lambda x: np.deg2rad(np.nan_to_num(np.where(x > 0, x, np.nan), nan=90)),
    "windows": lambda x: np.lib.stride_tricks.sliding_window_view(x, 1, 0),
    "properties": lambda x: x * (np.shape(x)[0] + np.ndim(x) + np.size(x) + np.iscomplexobj(x)),
}


@given(x=views(REALS, filled_shapes))
def test_they_run_here_in_and_out_of_fuse(device, x):
    formulas = list(RUN_HERE.values())
    fused = cs.fuse(lambda x: [formula(x) for formula in formulas])(cs.asarray(x))
    for formula, traced in zip(formulas, fused, strict=True):
        for got in formula(cs.asarray(x)), traced:
            assert (type(got), got.device) == (cs.Array, device)
            assert_matches(got, formula(x))


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((3, 4, 7), -1), ((1, 4, 2), 2), ((6, 1, 5), 0), ((3, 0, 5), 1), ((9,), None)],
)
def test_take_along_axis_is_numpys(device, shape, axis):
    x = noise((5, 4, 3), "complex64").T
    indices = np.random.default_rng(0).integers(-3, 3, shape)
    expected = np.take_along_axis(x, indices, axis)
    got = cs.take_along_axis(x, indices, axis)
    assert type(got) is np.ndarray
    np.testing.assert_array_equal(got, expected, strict=True)
    for function in cs.take_along_axis, np.take_along_axis, cs.fuse(cs.take_along_axis):
        assert_array(function(cs.asarray(x), indices, axis), expected, device)
        assert_array(function(x, cs.asarray(indices), axis), expected, device)


def test_take_along_axis_refuses_bad_indices(device):
    x = cs.ones((2, 3))
    for indices in [0, 1], [[0.0]]:
        with pytest.raises(ValueError, match="^take_along_axis: .* must be 2-D integers"):
            cs.take_along_axis(x, indices)
    with pytest.raises(IndexError):
        cs.take_along_axis(x, [[0], [3]])
    with pytest.raises(np.exceptions.AxisError):
        cs.take_along_axis(x, [[0]], 2)


LACKING = {
    "numpy.sort_complex": lambda x: np.sort_complex(x),
    "numpy.linalg.norm": lambda x: np.linalg.norm(x),
    "numpy.convolve": lambda x: np.convolve(x[:2], x, "same"),  # Not signal.convolve's length.
    "numpy.array_equal": lambda x: np.array_equal(x, x),
    "numpy.append": lambda x: np.append(x, x),
    "numpy.sum: .*'where'": lambda x: np.sum(x, where=x > 0),
    "numpy.fft.fft": lambda x: np.fft.fft(a=x, out=np.empty(6, complex)),
    "numpy.where": lambda x: np.where(x > 0)[0],
    "cbrt": lambda x: np.cbrt(x),
    "add.accumulate": lambda x: np.add.accumulate(x),
    "multiply: .*dtype": lambda x: np.multiply(x, 2, dtype="float32"),
}


@pytest.mark.parametrize("name", LACKING)
def test_what_is_lacking_downloads_or_is_named(device, name):
    x, formula = noise(6), LACKING[name]
    got = formula(cs.asarray(x))
    assert type(got) is type(formula(x))
    assert_matches(got, formula(x))
    with pytest.raises(cs.TraceError, match=f"^{name}"):
        cs.fuse(formula)(x)


def test_a_function_that_takes_an_array_for_a_number_gets_its_values(device):
    x = cs.asarray([[1.0, -1.0], [-2.0, 2.0]])
    np.testing.assert_array_equal(np.piecewise(x, [x > 0], [5, 7]), [[5, 7], [7, 5]])


def test_a_value_that_is_lacking_downloads_or_is_named(device):
    def padded(x):
        return np.pad(x, 1, "maximum")

    np.testing.assert_array_equal(padded(cs.asarray([1, 2])), [2, 1, 2, 2])
    with pytest.raises(ValueError, match="^pad: .*maximum"):
        cs.fuse(padded)([1.0, 2.0])


def test_bad_arguments_are_errors(device):
    with pytest.raises(np.exceptions.AxisError):
        np.concatenate([cs.ones(2), cs.ones(2)], axis=3)
    with pytest.raises(np.exceptions.AxisError):
        cs.fuse(lambda x: np.sum(x, 3))([1.0])


def test_a_write_arrives_or_is_refused(device):
    x, spectrum = cs.ones(2), np.zeros(2, complex)
    np.fft.fft(x, None, -1, None, spectrum)
    np.testing.assert_array_equal(spectrum, [2, 0])
    assert np.cumsum(cs.ones(2), out=x) is x
    for write in (lambda: np.cbrt(x, out=x)), (lambda: np.add.at(x, [0], 1)):
        with pytest.raises(TypeError, match="NumPy cannot write to a cisoid.Array"):
            write()
    for function, args, kwargs in [
        (np.copyto, (x, 5), {}),
        (np.put, (x, [0], 5), {}),
        (np.place, (x, [True, False], [5]), {}),
        (np.nanmax, (np.ones((2, 2)), 0, x), {}),
        (np.concatenate, ([x[:1], x[:1]],), {"out": x}),
    ]:
        message = f"^numpy.{function.__name__}: NumPy cannot write to a cisoid.Array"
        with pytest.raises(ValueError, match=message):
            function(*args, **kwargs)
    assert_array(x, [1, 2], device)
    assert x.is_writable


def test_another_librarys_array_has_its_say():
    class Other:
        def __array_function__(self, function, types, args, kwargs):
            return "other"

    assert np.concatenate([cs.ones(2), Other()]) == "other"
