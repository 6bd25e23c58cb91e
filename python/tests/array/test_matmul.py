"""The matrix product and its operator, beside NumPy."""

import hypothesis.extra.numpy as hnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DTYPES, assert_array, assert_matches, noise, views

import cisoid as cs

shapes = hnp.mutually_broadcastable_shapes(
    signature=np.matmul.signature, max_dims=2, min_side=0, max_side=19
)


@given(st.data(), shapes, st.sampled_from(DTYPES))
def test_matmul_is_numpys(data, shapes, dtype):
    a, b = (data.draw(views([dtype], shape)) for shape in shapes.input_shapes)
    assert_matches(cs.matmul(a, b), a @ b)
    assert_matches(cs.fuse(np.matmul)(cs.asarray(a), cs.asarray(b)), a @ b)


def test_the_operator_has_its_three_forms():
    a, b = noise((2, 3), "int32"), noise((3, 3), "int32")
    x = alias = cs.asarray(a.copy())
    assert_array(x @ b, a @ b, x.device)
    assert_array(a @ cs.asarray(b), a @ b, x.device)
    assert_array([1, 2] @ x, [1, 2] @ a, x.device)
    x @= b
    assert_array(alias, a @ b, x.device)
    with pytest.raises(ValueError, match="matmul"):
        x @= b[:, :2]
    with pytest.raises(TypeError):
        x @ "text"
