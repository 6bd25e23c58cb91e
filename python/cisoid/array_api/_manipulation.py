"""Views whose arguments are not those of the package's own."""

from __future__ import annotations

from collections.abc import Sequence

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from cisoid import _manipulation
from cisoid._binding import publish
from cisoid._core import Array


def broadcast_arrays(*arrays: Array) -> list[Array]:
    """The arrays at their common shape.

    Args:
        *arrays: Arrays whose shapes broadcast together.

    Returns:
        A list of them, with read-only views for those that are stretched.

    Examples:
        >>> print(*cs.array_api.broadcast_arrays(cs.asarray(7), cs.arange(2)))
        [7 7] [0 1]
    """
    shape = _manipulation.broadcast_shapes(*(x.shape for x in arrays))
    return [x if x.shape == shape else _manipulation.broadcast_to(x, shape) for x in arrays]


def expand_dims(x: Array, /, axis: int = 0) -> Array:
    """The array with a new axis of length 1.

    Args:
        x: The array.
        axis: The new axis's position in the result.

    Returns:
        A view.

    Examples:
        >>> cs.array_api.expand_dims(cs.ones(2)).shape
        (1, 2)
    """
    return _manipulation.expand_dims(x, axis)


def matrix_transpose(x: Array, /) -> Array:
    """Each matrix transposed. Nothing is conjugated.

    Args:
        x: Matrices on the last two axes.

    Returns:
        A view with those axes exchanged.

    Examples:
        >>> cs.array_api.matrix_transpose(cs.ones((2, 3, 4))).shape
        (2, 4, 3)
    """
    if x.ndim < 2:
        raise ValueError(f"matrix_transpose: shape {x.shape} has no matrices; it needs two axes")
    return _manipulation.swapaxes(x, -1, -2)


def moveaxis(x: Array, source: int | Sequence[int], destination: int | Sequence[int], /) -> Array:
    """The array with some axes moved, and the others in their order.

    Args:
        x: The array.
        source: The axis or axes to move.
        destination: The position of each in the result.

    Returns:
        A view.

    Examples:
        >>> cs.array_api.moveaxis(cs.ones((2, 3, 4)), (0, 1), (2, 1)).shape
        (4, 3, 2)
    """
    sources = normalize_axis_tuple(source, x.ndim, "moveaxis: source")
    places = normalize_axis_tuple(destination, x.ndim, "moveaxis: destination")
    if len(sources) != len(places):
        raise ValueError(f"moveaxis: there are {len(sources)} axes for {len(places)} destinations")
    moved = dict(zip(places, sources, strict=True))
    others = (axis for axis in range(x.ndim) if axis not in sources)
    order = [moved[place] if place in moved else next(others) for place in range(x.ndim)]
    return _manipulation.transpose(x, order)


def reshape(x: Array, /, shape: Sequence[int], *, copy: bool | None = None) -> Array:
    """The same elements, in row-major order, under another shape.

    Args:
        x: The array.
        shape: The new shape, of the same size. One length may be -1, for whatever is left.
        copy: True always copies. False raises ValueError if a copy is needed, and None copies only
            then.

    Returns:
        A view or a copy.

    Examples:
        >>> cs.array_api.reshape(cs.ones(6), (2, -1), copy=False).shape
        (2, 3)
    """
    if copy is False and not x.is_contiguous:
        # A view of a read-only array is read-only, and a copy is not.
        if _manipulation.broadcast_to(x, x.shape).reshape(shape).is_writable:
            raise ValueError(f"reshape: strides {x.strides} need a copy for {shape}; allow one")
    return _manipulation.reshape(x.copy() if copy else x, shape)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The array split into its layers along an axis.

    Args:
        x: The array.
        axis: The axis to split, which the layers lack.

    Returns:
        A tuple with a view for each position on the axis.

    Examples:
        >>> print(*cs.array_api.unstack(cs.asarray([[1, 2], [3, 4]]), axis=1))
        [1 3] [2 4]
    """
    layers = _manipulation.moveaxis(x, normalize_axis_index(axis, x.ndim, "unstack"), 0)
    return tuple(layers[k, ...] for k in range(len(layers)))


publish(globals())
