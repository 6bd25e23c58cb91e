"""cisoid.array_api beside array-api-strict, the standard's reference implementation."""

import inspect
from fractions import Fraction

import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import given, settings
from support import DTYPES, assert_matches, noise, views

import cisoid as cs
from cisoid import array_api as xp

strict = pytest.importorskip("array_api_strict")

pytestmark = [
    pytest.mark.usefixtures("device"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

# Of array-api-strict's own, or of the standard's next version.
NOT_OF_2024 = {"broadcast_shapes", "isin", "linalg", "Array", "Device"}


@pytest.fixture(autouse=True, scope="module")
def version():
    with strict.ArrayAPIStrictFlags(api_version="2024.12"):
        yield


def names_in(module):
    names = set(module.__all__) - NOT_OF_2024
    return sorted(name for name in names if "strict" not in name.lower() and name != "__version__")


@pytest.mark.parametrize(("theirs", "ours"), [(strict, xp), (strict.fft, xp.fft)])
def test_every_name_takes_the_standards_arguments(theirs, ours):
    for name in names_in(theirs):
        wanted, given = getattr(theirs, name), getattr(ours, name)
        if not inspect.isfunction(wanted) or name == "__array_namespace_info__":
            continue
        signature = inspect.signature(given)
        parameters = inspect.signature(wanted).parameters.values()
        by_position = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        by_name = {p.name: p for p in parameters if p.kind == p.KEYWORD_ONLY}
        signature.bind(*by_position, **by_name)
        by_name |= {p.name: p for p in by_position if p.kind != p.POSITIONAL_ONLY}
        signature.bind(*(p for p in by_position if p.name not in by_name), **by_name)
        for key, parameter in by_name.items():
            default = signature.parameters[key].default
            if parameter.default is not parameter.empty and type(parameter.default) is not object:
                assert default == parameter.default or default is None, (name, key)


def assert_same(got, want):
    if isinstance(want, tuple | list):
        assert isinstance(got, list) == isinstance(want, list)
        assert getattr(got, "_fields", None) == getattr(want, "_fields", None)
        for pair in zip(got, want, strict=True):
            assert_same(*pair)
    else:
        assert (type(got), got.device) == (cs.Array, cs.default_device())
        assert_matches(got, np.from_dlpack(want), scale=10)


def check(formula, *arrays):
    """Whether the standard takes the call. If so, ours must give the same."""
    try:
        want = formula(strict, *(strict.asarray(x.copy()) for x in arrays))
    except (TypeError, ValueError, IndexError):
        return False
    assert_same(formula(xp, *(xp.asarray(x.copy()) for x in arrays)), want)
    return True


ELEMENTWISE = [
    name
    for name in names_in(strict)
    if getattr(getattr(strict, name), "__module__", "").endswith("_elementwise_functions")
]
TYPE_PAIRS = [(name, name) for name in DTYPES]
TYPE_PAIRS += [("int8", "uint16"), ("float32", "float64"), ("float64", "complex64")]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_elementwise(name):
    def call(xp, *operands):
        return getattr(xp, name)(*operands)

    taken = 0
    for first, second in TYPE_PAIRS[:: 1 if cs.default_device() == "cpu" else 5]:
        a, b = noise((2, 3), first), abs(noise(3, second, seed=1)).astype(second)
        if "x2" not in inspect.signature(getattr(strict, name)).parameters:
            taken += check(call, a)
            continue
        taken += check(call, a, b)
        number = b[0].item()
        check(lambda xp, x, number=number: (call(xp, x, number), call(xp, number, abs(x))), a)
    assert taken or cs.default_device() != "cpu"


def written(x, key, value):
    x[key] = value
    return x


CALLS = """
    astype(x, complex64); astype(x, x.dtype, device=x.device); clip(x); clip(x, min=1);
    clip(x, zeros_like(x), 3); full_like(x, 2, dtype=int8); tril(x); triu(x, k=-1); tril(x, k=99);
    x.mT; moveaxis(x, (0, -1), (1, 0)); squeeze(expand_dims(x, 0), axis=0);
    permute_dims(x, (*range(x.ndim),)[::-1]); reshape(flip(x), (1, x.size), copy=True);
    concat([x, x], axis=None); stack((x, x), axis=-1); unstack(x, axis=-1); tile(x, (2, 1));
    repeat(x, 2); repeat(x, asarray([3]), axis=0); roll(x, 2); broadcast_arrays(x, ones((2, 1, 1)));
    meshgrid(x, x[:2], x[:1]); meshgrid(x, x[:2], indexing="ij"); meshgrid(x); x[x != 0];
    x[asarray(True)]; written(x, x == 1, 0); take(x, asarray([-1, 0]), axis=0);
    take_along_axis(x, argmax(x, axis=0, keepdims=True), axis=0); nonzero(x); count_nonzero(x);
    count_nonzero(x, axis=-1, keepdims=True); where(x == 0, 1, x);
    searchsorted(x, x, side="right", sorter=argsort(x)); sort(x, axis=0); sort(x, descending=True);
    argsort(x); argsort(x, descending=True); unique_all(concat([x, x], axis=None));
    unique_inverse(x); sum(x); sum(x, dtype=complex128); prod(x, axis=(), keepdims=True); any(x);
    all(x); max(x); min(x, axis=-1); argmin(x); mean(x); var(x, axis=0, correction=0.5);
    std(x, keepdims=True); cumulative_sum(x, axis=0, include_initial=True); cumulative_prod(x);
    cumulative_prod(x, axis=0, include_initial=True); diff(x, axis=0, n=2, prepend=x); vecdot(x, x);
    tensordot(x, x, axes=((0,), (0,))); tensordot(x, x, axes=0); x @ x.mT; fft.fft(x, n=5);
    fft.ifftn(x, norm="ortho"); fft.irfft(x, n=4, axis=0); fft.hfft(x, n=3); fft.ihfft(x);
    fft.rfftn(x, s=(4,), axes=(0,)); fft.fftshift(x, axes=-1)"""


@pytest.mark.parametrize("call", [call.strip() for call in CALLS.split(";")])
def test_call(call):
    def formula(xp, x):
        return eval(call, vars(xp) | {"x": x, "fft": xp.fft, "written": written})

    assert any(check(formula, noise(*case)) for case in [(4, "f4"), ((3, 4), "f8"), (4, "c8")])

    @settings(max_examples=settings().max_examples // 3)
    @given(views())
    def on_drawn_arrays(x):
        if (
            x.ndim != 0 or "axis=" not in call
        ):  # NumPy, under the reference, takes one all the same.
            check(formula, x)

    on_drawn_arrays()


def test_creation():
    assert check(
        lambda xp: (
            xp.arange(5, step=2),
            xp.eye(2),
            xp.eye(3, 2, k=-1, dtype=xp.bool),
            xp.eye(0, 2, k=2**40),
            xp.full((2,), True),
            xp.linspace(1, 2, 3, endpoint=False, dtype=xp.float32),
            xp.linspace(1j, 2, 4),
            xp.asarray([[1, 2.5]]),
            xp.fft.fftfreq(5, d=0.1),
            xp.fft.rfftfreq(4, dtype=xp.float32),
        )
    )


def test_questions_about_types():
    def answers(xp):
        def name(dtype):
            return next(name for name in DTYPES if getattr(xp, name) == dtype)

        info = xp.__array_namespace_info__()
        yield info.capabilities().keys()
        yield {kind: name(dtype) for kind, dtype in info.default_dtypes().items()}
        for kind in None, "integral", "numeric", ("bool", "complex floating"):
            yield {key: name(dtype) for key, dtype in info.dtypes(kind=kind).items()}
        for limits in xp.finfo(xp.complex64), xp.finfo(xp.ones(1)), xp.iinfo(xp.uint64):
            fields = [key for key in dir(limits) if not key.startswith("_") and key != "dtype"]
            yield name(limits.dtype), {key: repr(getattr(limits, key)) for key in fields}
        for types in (xp.int8, xp.uint8), (xp.float32, 1j), (1, xp.ones(1, dtype=xp.uint8)):
            yield name(xp.result_type(*types))
        yield xp.can_cast(xp.int16, xp.uint32), xp.can_cast(xp.ones(1), xp.complex128)
        yield xp.isdtype(xp.int8, ("bool", xp.int8)), xp.isdtype(xp.bool, "numeric")

    assert list(answers(xp)) == list(answers(strict))
    assert {xp.float64: "found"}[xp.ones(1).dtype] == "found"
    assert xp.ones((1,) * xp.__array_namespace_info__().capabilities()["max dimensions"]).size == 1


def test_an_array_has_the_standards_members(device):
    x = xp.ones(2)
    members = set(dir(strict.ones(2))) - {"__getstate__", "__setstate__", "__buffer__"}
    methods = {name for name in members if callable(getattr(type(strict.ones(2)), name, None))}
    assert {name for name in methods if name[0] != "_" or name[1] == "_"} <= set(dir(x))
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is xp
    with pytest.raises(ValueError, match="2024.12"):
        x.__array_namespace__(api_version="2099.12")
    assert x.to_device("cpu", stream=cs.Stream(device)).device == "cpu"
    assert cs.fft.fftfreq(2, xp=xp).device == device


def test_reshape_copies_as_it_is_told():
    x = xp.zeros((2, 4))
    xp.reshape(x, (8,), copy=True)[0] = 1
    xp.reshape(x[:, ::2], (4,), copy=False)[1] = 2
    assert x.tolist() == [[0, 0, 2, 0], [0, 0, 0, 0]]
    with pytest.raises(ValueError, match="^reshape: .*need a copy"):
        xp.reshape(x.T, (8,), copy=False)


def test_each_nan_is_distinct_and_the_zeros_are_not():
    x = xp.asarray([np.nan, 0.0, 3, -0.0, np.nan, 3])
    np.testing.assert_array_equal(np.asarray(xp.unique_values(x)), [0, 3, np.nan, np.nan])
    assert xp.unique_counts(x).counts.tolist() == [2, 2, 1, 1]
    assert xp.unique_all(x).indices.tolist() == [1, 2, 0, 4]
    with pytest.raises(cs.TraceError, match="^unique_values"):
        cs.fuse(xp.unique_values)(x)


@given(st.lists(st.sampled_from([0.0, 2.0**-900, -0.5, 3.0, 2.0**900]), max_size=9))
def test_a_running_product_overflows_only_if_its_result_does(factors):
    exact, want = Fraction(1), []
    for factor in factors:
        exact *= Fraction(factor)
        want.append(float(exact) if abs(exact) < 2**1024 else np.inf * (1 if exact > 0 else -1))
    assert xp.cumulative_prod(xp.asarray(factors, dtype=xp.float64)).tolist() == want
