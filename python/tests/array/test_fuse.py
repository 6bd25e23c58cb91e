"""fuse(f) equals f, and what a fused function may and may not do."""

import collections
import pickle

import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given
from support import INEXACT, assert_array, assert_matches, filled_shapes, noise, views

import cisoid as cs

pytestmark = pytest.mark.usefixtures("device")


def with_first_row_zeroed(a, b):
    result = a + b
    result[0] = 0
    return result


# Each keeps the shape, and does not magnify rounding errors much.
STEPS = [
    lambda a, b: a + b,
    lambda a, b: 0.5 * a - b.conj(),
    lambda a, b: a * b / (1 + abs(b) ** 2),
    lambda a, b: cs.sin(a.real) * np.float32(2) + b.imag,
    lambda a, b: a[::-1] + cs.roll(b, 2, -1),
    lambda a, b: a - b.mean(axis=0),
    lambda a, b: cs.cumsum(a, -1) / a.shape[-1] + abs(b).max(),
    lambda a, b: cs.concatenate([a[1:], b[:1]]),
    lambda a, b: cs.pad(a, 1, "wrap")[(slice(2, None),) * a.ndim],
    lambda a, b: a.T.reshape(b.shape),
    lambda a, b: cs.where(cs.arange(a.shape[-1]) % 2 == 0, a, b),
    lambda a, b: a[[-1] * len(a)] * cs.cos(np.arange(b.shape[-1])),
    with_first_row_zeroed,
    lambda a, b: cs.fft.ifft(cs.fft.fft(a) * cs.exp(1j * b.real)),
    lambda a, b: cs.fft.fft(a, axis=0, norm="ortho") + abs(cs.signal.hilbert(b.real)),
    lambda a, b: cs.signal.convolve(a, np.full((2,) * a.ndim, 0.25), "same"),
]
programs = st.lists(
    st.tuples(st.sampled_from(STEPS), st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=6
)


@given(program=programs, shape=filled_shapes, data=st.data())
def test_a_drawn_formula_equals_its_eager_self(program, shape, data):
    def formula(*arguments):
        values = list(arguments)
        for step, first, second in program:
            values.append(step(values[first % len(values)], values[second % len(values)]))
        return values[-2:]

    arguments = [cs.asarray(data.draw(views(INEXACT, shape))) for _ in range(2)]
    coarsest = max(np.finfo(x.dtype).eps for x in arguments)
    for got, want in zip(cs.fuse(formula)(*arguments), formula(*arguments), strict=True):
        assert_matches(got, want, scale=10 * coarsest / np.finfo(want.dtype).eps)


@cs.fuse
def affine(x, gain=2, *, offset=0):
    """Scales and shifts."""
    return gain * x + offset


def test_the_decorator_keeps_the_functions_name_and_pickles():
    assert (affine.__name__, affine.__doc__) == ("affine", "Scales and shifts.")
    assert pickle.loads(pickle.dumps(affine)) is affine
    assert pickle.loads(pickle.dumps(cs.fuse(with_first_row_zeroed)))([1, 2], 1).tolist() == [0, 3]


def test_host_data_gives_numpy_and_an_array_gives_an_array(device):
    got = affine([1, 2], offset=np.array([10, 20]))
    assert type(got) is np.ndarray
    assert got.tolist() == [12, 24]
    assert_array(affine([1, 2], offset=cs.asarray(1)), [3, 5], device)
    assert_array(cs.fuse(lambda n: cs.arange(n) * 2)(2), [0, 2], device)


def test_a_method_can_be_fused():
    class Amplifier:
        gain = 3

        @cs.fuse
        def apply(self, x):
            return self.gain * x

    assert Amplifier().apply([1, 2]).tolist() == [3, 6]


def test_nested_arguments_and_results_keep_their_structure():
    Pair = collections.namedtuple("Pair", "low high")

    @cs.fuse
    def spread(parts, axes):
        x = parts["x"][0] + parts["x"][1]
        return {"range": Pair(x.min(axes), x.max(axes)), "rest": [axes, None, cs.scaled_prod(x)]}

    got = spread({"x": [np.array([1.0, 5.0]), np.ones(2)]}, (0,))
    assert got == {"range": Pair(2, 6), "rest": [(0,), None, (0.75, 4)]}
    assert got["range"].high == 6


def test_out_takes_arrays_and_numpy_arrays_and_may_overlap(device):
    x, host = cs.asarray([1.0, 2.0, 3.0]), np.zeros(3)
    first, second = cs.fuse(lambda x: (x[::-1] * 2, x + 1))(x, out=(x, host))
    assert first is x
    assert second is host
    assert_array(x, [6, 4, 2], device)
    assert host.tolist() == [2, 3, 4]
    with pytest.raises(ValueError, match="1 results, but 2 destinations"):
        affine(x, out=(x, host))


def test_fused_functions_nest_into_one_kernel():
    outer = cs.fuse(lambda x: affine(np.ones(5), offset=np.abs(x)).sum())
    x = cs.asarray(noise(5))
    assert_matches(outer(x), np.sum(2 + abs(noise(5))))
    assert outer.explain(x).startswith("1 kernel,")
    assert cs.explain(outer, x) == outer.explain(x)


def test_host_data_inside_is_still_host_data():
    @cs.fuse
    def normalised(x):
        total = cs.sum([1, 3])
        assert type(total) is np.int64
        return x / float(total)

    assert normalised([8.0]).tolist() == [2]


def test_captured_numpy_arrays_are_read_when_they_are_used():
    @cs.fuse
    def accumulate(x):
        weights = np.zeros(2)
        for k in (1, 10):
            weights[:] = k
            x = x + weights
        return x

    assert accumulate(np.zeros(2)).tolist() == [11, 11]


def test_an_array_made_inside_may_be_written():
    @cs.fuse
    def framed(x):
        frame = cs.asarray([7.0, 0.0, 0.0])
        frame[1:] = x
        frame[frame < 0] = 0
        return frame

    assert framed([-1.0, 2.0]).tolist() == [7, 0, 2]


@pytest.mark.parametrize(
    "misuse",
    [
        float,
        bool,
        np.asarray,
        np.from_dlpack,
        pickle.dumps,
        cs.nonzero,
        lambda x: x.fill(0),
        lambda x: cs.add(x, 1, out=np.zeros(1)),
    ],
)
def test_reading_or_writing_outside_is_a_trace_error(misuse):
    with pytest.raises(cs.TraceError):
        cs.fuse(misuse)(np.ones(1))
    assert affine([1]).tolist() == [2]


def test_a_traced_array_prints_but_cannot_be_kept(device):
    kept = []
    cs.fuse(lambda x: kept.append(x + 1))(np.ones(2))
    assert str(kept[0]) == f"Array(traced, shape=(2,), dtype=float64, device='{device}')"
    with pytest.raises(cs.TraceError, match="kept after its call"):
        kept[0] + 1


def test_the_functions_own_exception_passes_through():
    with pytest.raises(KeyError, match="missing"):
        cs.fuse(lambda x: {}["missing"])([1])
    with pytest.raises(TypeError, match="must be callable"):
        cs.fuse(3)


@pytest.mark.parametrize("function", [cs.sum, cs.transpose, cs.reshape, cs.pad])
def test_a_list_of_axes_lengths_or_widths_is_told_to_be_a_tuple(function):
    x = noise((2, 3))
    given = (3, 2) if function is cs.reshape else (1, 0)
    with pytest.raises(cs.TraceError, match="a list of integers .* pass a tuple"):
        cs.fuse(function)(x, list(given))
    assert_matches(cs.fuse(function)(x, given), getattr(np, function.__name__)(x, given))


def test_a_numpy_argument_on_the_cpu_is_read_when_the_function_returns(monkeypatch):
    monkeypatch.setenv("CISOID_DEVICE", "cpu")
    host = np.ones(2)

    def double_then_change(x):
        y = x * 2
        host[0] = 5
        return y

    assert cs.fuse(double_then_change)(host).tolist() == [10, 2]


def test_a_prepared_call_reads_its_arrays_anew_and_keeps_the_result_s_structure(device):
    block = cs.zeros(8, device=device)
    call = cs.fuse(lambda x, gain: {"bins": cs.fft.rfft(x) * gain}).prepare(block, gain=2)
    for seed in range(3):
        values = np.random.default_rng(seed).standard_normal(8)
        block[:] = values
        np.testing.assert_allclose(np.asarray(call()["bins"]), 2 * np.fft.rfft(values), atol=1e-13)


def test_prepare_refuses_host_data_and_a_prepared_call_checks_values(device):
    with pytest.raises(TypeError, match="ndarray.*pass an Array"):
        cs.fuse(cs.sum).prepare(np.ones(3))
    call = cs.fuse(cs.take).prepare(cs.ones(2, device=device), cs.asarray([2], device=device))
    with pytest.raises(IndexError):
        call()


def test_an_argument_that_answers_to_any_name_is_passed_on():
    class Settings(dict):
        __getattr__ = dict.__getitem__

    assert cs.fuse(lambda x, settings: x * settings.gain)([1, 2], Settings(gain=3)).tolist() == [
        3,
        6,
    ]
