"""Array behaves as NumPy's array does."""

import copy
import io
import itertools
import operator
import pickle

import hypothesis.extra.numpy as hnp
import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given
from support import assert_array, assert_matches, filled_shapes, noise, views

import cisoid as cs

pytestmark = pytest.mark.usefixtures("device")

ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()
COMPARISONS = "eq ne lt le gt ge".split()


def test_properties(device):
    x = cs.zeros((2, 3), cs.complex64).T
    assert (x.shape, x.strides, x.ndim, x.size, len(x)) == ((3, 2), (8, 24), 2, 6, 3)
    assert (x.dtype, x.itemsize, x.nbytes, x.device) == (np.complex64, 8, 48, device)
    assert x.is_writable
    assert not x.is_contiguous


@pytest.mark.parametrize("name", ARITHMETIC + COMPARISONS)
def test_operators_take_every_kind_of_operand_on_either_side(name):
    apply = getattr(operator, f"__{name}__")
    x, y = np.array([5, 2, 3]), np.array([1, 2, 4])
    for other, host in [(cs.asarray(y), y), (y, y), (y.tolist(), y), (3, 3), (np.int64(3), 3)]:
        for got, want in [
            (apply(cs.asarray(x), other), apply(x, host)),
            (apply(other, cs.asarray(x)), apply(host, x)),
        ]:
            assert isinstance(got, cs.Array)
            assert_matches(got, want)


@pytest.mark.parametrize("name", ARITHMETIC)
def test_compound_operators_write_through_a_view(name):
    apply = getattr(operator, f"__i{name}__")
    want = np.array([5, 2, 3, 9], float if name == "truediv" else int)
    x = cs.array(want)
    view = x[::-2]
    assert apply(view, 2) is view
    apply(want[::-2], 2)
    assert_matches(x, want)


def test_unary_operators_and_divmod():
    x = np.array([5, -2])
    for apply in [operator.neg, operator.pos, operator.invert, abs, lambda x: divmod(x, 3)]:
        assert_matches(apply(cs.asarray(x)), apply(x))


def test_an_unknown_operand_is_left_to_python():
    x = cs.ones(2)
    assert operator.eq(x, None) is False
    with pytest.raises(TypeError, match="unsupported operand"):
        x - "one"
    with pytest.raises(TypeError, match="unhashable"):
        hash(x)


def test_numpy_functions_run_on_the_device(device):
    x = cs.asarray([3.0, -4.0])
    assert_array(np.abs(x), [3, 4], device)
    assert_array(np.sum(x), -1, device)
    host = alias = np.ones(2)
    host += x
    assert host is alias
    assert host.tolist() == [4, -3]


def test_parts_of_a_complex_array(device):
    z = cs.asarray([1 + 2j, 3 - 4j])
    assert_array(z.real, [1, 3], device)
    assert_array(z.imag, [2, -4], device)
    assert_array(z.conj(), [1 - 2j, 3 + 4j], device)
    z.real[0] = 0
    z[::-1].imag += [10, 20]
    assert_array(z, [22j, 3 + 6j], device)
    z.imag = z.real
    z.real = 7
    assert_array(z, [7, 7 + 3j], device)
    total = z.sum()
    part = total.real
    part += 1
    assert (complex(total), float(part)) == (14 + 3j, 15)
    with pytest.raises(ValueError, match="read-only"):
        cs.fuse(lambda z: z.real.fill(0))(z)
    with pytest.raises(ValueError, match="read-only"):
        z.real.imag = 1


def test_methods_that_rearrange():
    want = noise((2, 3, 1))
    for apply in [
        lambda x: x.reshape(3, 2),
        lambda x: x.reshape((-1,)),
        lambda x: x.transpose(),
        lambda x: x.transpose(1, 0, 2),
        lambda x: x.transpose([2, 0, 1]),
        lambda x: x.T.flatten(),
        lambda x: x.squeeze().swapaxes(0, 1).astype("float32"),
        lambda x: x.clip(max=0).take([2, 0], 1).cumsum(),
    ]:
        assert_matches(apply(cs.asarray(want)), apply(want))


@given(x=views(), data=st.data())
def test_basic_indexing(x, data):
    key = data.draw(hnp.basic_indices(x.shape, allow_newaxis=True))
    assert_matches(cs.asarray(x)[key], x[key])


@given(x=views(), data=st.data())
def test_assignment(x, data):
    key = data.draw(hnp.basic_indices(x.shape, allow_newaxis=True))
    values = noise(np.shape(x[key]), x.dtype, seed=1)
    got = cs.array(x)
    got[key] = values
    x[key] = values
    assert_matches(got, x)


MASK = noise((3, 4), bool)
MASK_KEYS = [MASK, MASK[:, 0], np.s_[:, MASK[0]], np.s_[1, ..., noise(5, bool)], MASK & False]


ARRAY_KEYS = [
    [2, 0, -1],
    [],
    np.s_[:, np.array([[1], [3]], "uint8")],
    np.s_[None, ..., [0, 4]],
    np.s_[..., [1, 2], None, ::-1],
    np.s_[[0, 2], [1, -1]],
    np.s_[:, [[0], [2]], [1, -1]],
    np.s_[[0, 2], :, [1, -1]],
    np.s_[1, :, [1, -1]],
    np.s_[:, 1, [1, -1]],
    np.s_[MASK, 2],
    np.s_[MASK[:, 0], :, [1]],
    True,
    np.s_[:, np.False_],
    *MASK_KEYS,
]


@pytest.mark.parametrize("key", ARRAY_KEYS)
def test_indexing_by_arrays(key):
    x = noise((3, 4, 5))
    assert_matches(cs.asarray(x)[key], x[key])


@pytest.mark.parametrize("key", ARRAY_KEYS)
def test_assignment_through_arrays(key):
    want = noise((3, 4, 5))
    x = cs.array(want)
    for target in (x, want):
        target[key] *= 2
    assert_matches(x, want)
    for target in (x, want):
        target[key] = 7
    assert_matches(x, want)


@given(x=views(shape=filled_shapes), data=st.data())
def test_the_last_of_repeated_indices_wins_in_and_out_of_fuse(device, x, data):
    axis = data.draw(st.integers(0, x.ndim - 1))
    picks = data.draw(hnp.integer_array_indices(x.shape[axis:][: data.draw(st.integers(1, 2))]))
    values = noise(x[(*[slice(None)] * axis, *picks)].shape, x.dtype, seed=1)

    def written(x, picks, values):
        y = np.flip(x.copy())
        key = (*[slice(None)] * axis, *picks)
        y[key] = values
        y[key] += y[key]
        return np.flip(y)

    ours = cs.asarray(x), [cs.asarray(each) for each in picks], cs.asarray(values)
    for formula in written, cs.fuse(written):
        assert_matches(formula(*ours), written(x, picks, values))


def test_an_array_indexes_an_array_and_a_list(device):
    x = cs.asarray([3, 9, 4])
    assert_array(x[x.argmax()], 9, device)
    assert_array(x[x > 3], [9, 4], device)
    assert ["a", "b"][x.argmax()] == "b"


def test_overlapping_assignment_reads_first(device):
    x = cs.asarray([1, 2, 3, 4])
    x[1:] = x[:-1]
    assert_array(x, [1, 1, 2, 3], device)


@pytest.mark.parametrize(
    "key",
    [3, (0, 0, 0), 1.0, "a", [0.5], [3], [True], ([0, 1], [0, 1, 1]), ([0], [2]), 2**70],
)
def test_a_bad_index_is_an_index_error(key):
    with pytest.raises(IndexError):
        cs.zeros((3, 2))[key]
    x = cs.zeros((3, 2))
    with pytest.raises(IndexError):
        x[key] = 1
    assert not x.any()


def test_methods_that_sort_and_multiply(device):
    want = noise((3, 4))
    x = cs.array(want)
    assert_matches(x.dot(x.mT), want.dot(want.mT))
    assert_matches(x.cumprod(), want.cumprod())
    assert_matches(x.argsort(0), want.argsort(0))
    assert_matches(x[0].argpartition(1)[1], want[0].argpartition(1)[1])
    for target in (x, want):
        target[::2].sort()
        target[1].partition([0, 1, 2])
    assert_matches(x, want)


def test_conversion_to_python():
    assert float(cs.asarray(2.5)) == 2.5
    assert int(cs.asarray(2**63 + 1)) == 2**63 + 1
    assert complex(cs.asarray(1j)) == 1j
    assert not cs.asarray([0])
    assert f"{cs.asarray(2 / 3):.2f}" == "0.67"
    assert [row.tolist() for row in cs.asarray([[1, 2], [3, 4]])] == [[1, 2], [3, 4]]
    assert 2 in cs.arange(3)
    with pytest.raises(ValueError, match=r"any\(\) or all\(\)"):
        bool(cs.ones(2))
    for convert, x in [(float, cs.ones(2)), (float, cs.asarray(1j)), (len, cs.ones(()))]:
        with pytest.raises(TypeError):
            convert(x)
    with pytest.raises(TypeError):
        iter(cs.ones(()))


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 3), (1001,), (7, 200), (2, 30, 40)])
def test_printing_is_numpys(shape):
    x = noise(shape)
    assert str(cs.asarray(x)) == str(x)


def test_repr(device):
    assert repr(cs.asarray([1j])) == f"Array([0.+1.j], dtype=complex128, device='{device}')"
    assert repr(cs.broadcast_to(cs.asarray(7), 2**40)) == (
        f"Array([7, 7, 7, ..., 7, 7, 7], shape=({2**40},), dtype=int64, device='{device}')"
    )


@pytest.mark.parametrize("protocol", [2, 5])
def test_pickle_and_copy_give_an_independent_array(protocol, device):
    want = noise((3, 4), "complex64")[::-1, 1:]
    x = cs.array(want)[::-1][::-1]
    for duplicate in [pickle.loads(pickle.dumps(x, protocol)), copy.copy(x), copy.deepcopy(x)]:
        assert_matches(duplicate, want)
        assert duplicate.device == device
        duplicate.fill(0)
    assert_matches(x, want)


def test_a_pickle_names_only_what_is_public():
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    assert Recorder(io.BytesIO(pickle.dumps(cs.arange(3)))).load().tolist() == [0, 1, 2]
    assert {name for name in names if name.startswith("cisoid")} == {"cisoid.array"}


@pytest.mark.parametrize("dtype", ["int32", "float32", "float64", "complex128"])
@pytest.mark.parametrize("decimals", [-1, 0, 2])
def test_round_is_numpys(dtype, decimals):
    values = noise(20, dtype) * 25
    assert_matches(cs.asarray(values).round(decimals), values.round(decimals))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("decimals", [-1000, -310, -39, 20, 39, 42, 300, 310, 1000])
def test_round_does_not_overflow(device, dtype, decimals):
    """NumPy's gives NaNs and infinities here, so the oracle is Python's, which is exact."""
    limits = np.finfo(dtype)
    values = np.array([0, 1.2345, -155.5, limits.max / 7, limits.tiny / 777, np.inf, np.nan], dtype)
    expected = np.array([round(float(value), decimals) for value in values], dtype)
    close = {"rtol": 2 * limits.eps, "atol": limits.smallest_subnormal}
    np.testing.assert_allclose(np.round(cs.asarray(values), decimals), expected, **close)
    z = cs.make_complex(cs.asarray(values), cs.asarray(values[::-1])).round(decimals)
    np.testing.assert_allclose([z.real, z.imag[::-1]], [expected, expected], **close)
    if decimals > 0:
        assert_array(cs.asarray(values[:4]).round(decimals), values[:4], device)


def test_integers_round_to_zero_far_before_the_point(device):
    assert_array(cs.asarray([7, -(2**62)]).round(-310), [0, 0], device)


def test_flat_says_what_to_write_instead(device):
    x, expected = cs.zeros((2, 3)).T, np.zeros((2, 3)).T
    with pytest.raises(AttributeError, match=r"^flat: .*ravel.*unravel_index"):
        x.flat[3] = 7
    x[np.unravel_index(3, x.shape)] = expected.flat[3] = 7
    assert_array(x.ravel(), list(expected.flat), device)


def test_pythons_round_and_divmod(device):
    total = cs.asarray([1.234, 1.5]).sum()
    assert float(round(total, 2)) == 2.73
    assert (round(total), type(round(total))) == (3, int)
    quotient, remainder = divmod(7, cs.asarray([2, -4]))
    assert_array(quotient, [3, -2], device)
    assert_array(remainder, [1, -1], device)


@pytest.mark.parametrize(
    "use", [cs.sum, cs.asarray, cs.fuse(abs), lambda m: cs.ones(2) + m, lambda m: cs.exp([1, 2], m)]
)
def test_a_masked_array_is_refused(use):
    with pytest.raises(TypeError, match="is a masked array"):
        use(np.ma.array([1.0, 99.0], mask=[False, True]))


def test_std_and_var_tell_apart_calls_on_one_layout():
    cases = itertools.product(["std", "var"], [0, 1, None], [0, 1], [False, True], [None, "f4"])
    for seed, (name, axis, ddof, keepdims, dtype) in enumerate(cases):
        x = noise((4, 4), seed=seed)
        options = {"axis": axis, "ddof": ddof, "keepdims": keepdims, "dtype": dtype}
        assert_matches(getattr(cs, name)(x, **options), getattr(np, name)(x, **options))
