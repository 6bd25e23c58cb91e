"""Sums of products along chosen axes. Either operand may be host data."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from cisoid import _elementwise, _manipulation, _reduction
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._fuse import fuse


def tensordot(x1: Array, x2: Array, /, axes: int | Sequence[int | Sequence[int]] = 2) -> Array:
    """The sum of products over pairs of axes. Nothing is conjugated.

    Args:
        x1: The first factor.
        x2: The second factor.
        axes: A count n, which pairs x1's last n axes with x2's first n; or a list of axes for each.
            Paired axes must have equal lengths.

    Returns:
        An array with x1's other axes, and then x2's.

    Examples:
        >>> print(cs.array_api.tensordot(cs.asarray([[1, 2]]), cs.asarray([[3, 4]])))
        11
    """
    shapes = np.shape(x1), np.shape(x2)
    pairs: Any = axes
    if not isinstance(axes, Sequence):
        if axes < 0:
            raise ValueError(f"tensordot: axes is {axes}, but must not be negative")
        pairs = range(-axes, 0), range(axes)
    summed = [normalize_axis_tuple(pairs[k], len(shapes[k]), "tensordot: axes") for k in (0, 1)]
    kept = [[axis for axis in range(len(shapes[k])) if axis not in summed[k]] for k in (0, 1)]
    inner, outer = ([[shapes[k][a] for a in part[k]] for k in (0, 1)] for part in (summed, kept))
    if inner[0] != inner[1]:
        raise ValueError(f"tensordot: the summed axes have lengths {inner[0]} and {inner[1]}")

    def product(x1: Array, x2: Array) -> Array:
        rows = _manipulation.transpose(x1, (*kept[0], *summed[0]))
        columns = _manipulation.transpose(x2, (*summed[1], *kept[1]))
        m, k, n = map(math.prod, (outer[0], inner[0], outer[1]))
        return (rows.reshape(m, k) @ columns.reshape(k, n)).reshape(outer[0] + outer[1])

    return fuse(product)(x1, x2)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of conj(x1) * x2 along an axis.

    Args:
        x1: The vectors that are conjugated.
        x2: Vectors of the same length. The other axes broadcast with x1's.
        axis: The axis along which the vectors lie, in each operand.

    Returns:
        An array of the other axes' broadcast shape, in the type of `x1 * x2`.

    Examples:
        >>> print(cs.array_api.vecdot(cs.asarray([1j, 2]), cs.asarray([1j, 1])))
        (3+0j)
    """

    def product(x1: Array, x2: Array) -> Array:
        a, b = (_manipulation.moveaxis(x, axis, -1) for x in (x1, x2))
        if a.shape[-1] != b.shape[-1]:
            raise ValueError(f"vecdot: the vectors have lengths {a.shape[-1]} and {b.shape[-1]}")
        terms = _elementwise.conj(a) * b
        return _reduction.sum(terms, -1).astype(terms.dtype, copy=False)

    return fuse(product)(x1, x2)


publish(globals())
