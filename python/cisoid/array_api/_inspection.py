"""Questions about dtypes, devices and the namespace itself."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from cisoid import _devices, _elementwise
from cisoid._binding import publish
from cisoid._core import Array, Device
from cisoid._typing import DeviceLike, DTypeLike

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_NAMES = ["bool", *_INTEGERS, "float32", "float64", "complex64", "complex128"]


def _dtype_of(given: Array | DTypeLike) -> np.dtype[Any]:
    return given.dtype if isinstance(given, Array | np.ndarray) else np.dtype(given)


@dataclasses.dataclass(frozen=True)
class _IntegerLimits:
    bits: int
    max: int
    min: int
    dtype: np.dtype[Any]


@dataclasses.dataclass(frozen=True)
class _FloatLimits:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: np.dtype[Any]


def iinfo(type: Array | DTypeLike, /) -> _IntegerLimits:
    """The limits of an integer type.

    Args:
        type: The dtype, or an array that has it.

    Returns:
        An object with `bits`, `max` and `min` as Python integers, and the `dtype`.

    Examples:
        >>> cs.array_api.iinfo(cs.int8).max
        127
    """
    limits = np.iinfo(_dtype_of(type))
    return _IntegerLimits(limits.bits, limits.max, limits.min, limits.dtype)


def finfo(type: Array | DTypeLike, /) -> _FloatLimits:
    """The limits of a floating-point type, or of a complex type's parts.

    Args:
        type: The dtype, or an array that has it.

    Returns:
        An object with `bits`, `eps`, `max`, `min` and `smallest_normal` as Python numbers, and the
        real `dtype`.

    Examples:
        >>> cs.array_api.finfo(cs.complex64).eps == 2**-23
        True
    """
    limits = np.finfo(_dtype_of(type))
    eps, top, least = map(float, (limits.eps, limits.max, limits.smallest_normal))
    return _FloatLimits(limits.bits, eps, top, -top, least, limits.dtype)


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether a conversion is safe, by NumPy's rule.

    Args:
        from_: The dtype to convert from, or an array that has it.
        to: The dtype to convert to.

    Returns:
        True if NumPy calls the cast "safe".

    Examples:
        >>> cs.array_api.can_cast(cs.uint8, cs.int8)
        False
    """
    return np.can_cast(_dtype_of(from_), np.dtype(to))


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether a dtype is of a kind.

    Args:
        dtype: The dtype to ask about.
        kind: A dtype; or "bool", "signed integer", "unsigned integer", "integral", "real floating",
            "complex floating" or "numeric"; or a tuple of these.

    Returns:
        True if it matches the kind, or any in the tuple.

    Examples:
        >>> cs.array_api.isdtype(cs.uint8, ("bool", "integral"))
        True
    """
    given: Any = kind if isinstance(kind, tuple) else (kind,)
    own = np.dtype(dtype)
    return any(np.isdtype(own, each) if isinstance(each, str) else own == each for each in given)


def result_type(*arrays_and_dtypes: Array | DTypeLike | complex) -> np.dtype[Any]:
    """`cisoid.result_type`, with Python numbers too.

    Args:
        *arrays_and_dtypes: At least one array or dtype, and any Python numbers. Of a number only
            the kind counts.

    Returns:
        A NumPy dtype.

    Examples:
        >>> cs.array_api.result_type(cs.float32, 1j)
        dtype('complex64')
    """
    given: tuple[Any, ...] = arrays_and_dtypes
    numbers = [x for x in given if type(x) in (bool, int, float, complex)]
    others = [x for x in given if type(x) not in (bool, int, float, complex)]
    return np.result_type(_elementwise.result_type(*others), *numbers)


class _Info:
    """What the namespace can do. Every device has the same dtypes.

    >>> cs.array_api.__array_namespace_info__().default_dtypes()["real floating"]
    dtype('float64')
    """

    def capabilities(self) -> dict[str, bool | int]:
        """What the namespace supports outside `fuse`. Inside it, no shape may depend on the data.

        Returns:
            A dict of "boolean indexing", "data-dependent shapes" and "max dimensions".
        """
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        """The device that new Arrays go to.

        Returns:
            `cisoid.default_device()`.
        """
        return _devices.default_device()

    def devices(self) -> list[Device]:
        """The devices that this process can use.

        Returns:
            A list of the CPU, and then every GPU.
        """
        return _devices.available_devices()

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, np.dtype[Any]]:
        """The types that arrays get when none is named.

        Args:
            device: It has no effect.

        Returns:
            A dict with the dtypes for "real floating", "complex floating", "integral" and
            "indexing".
        """
        return {
            "real floating": np.dtype("float64"),
            "complex floating": np.dtype("complex128"),
            "integral": np.dtype("int64"),
            "indexing": np.dtype("int64"),
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, np.dtype[Any]]:
        """The types that an Array can have.

        Args:
            device: It has no effect.
            kind: List only those of this kind, as in `isdtype`. By default, all.

        Returns:
            A dict from each one's name to its dtype.
        """
        every = {name: np.dtype(name) for name in _NAMES}
        return {name: x for name, x in every.items() if kind is None or isdtype(x, kind)}


publish(globals())
