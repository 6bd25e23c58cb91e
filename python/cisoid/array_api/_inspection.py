"""Questions about dtypes, devices and the namespace itself."""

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
    """The limits of an integer type, or of an array's.

    >>> cs.array_api.iinfo(cs.int8).max
    127
    """
    limits = np.iinfo(_dtype_of(type))
    return _IntegerLimits(limits.bits, limits.max, limits.min, limits.dtype)


def finfo(type: Array | DTypeLike, /) -> _FloatLimits:
    """The limits of a floating-point type, or of an array's, as Python numbers.

    >>> cs.array_api.finfo(cs.complex64).eps == 2**-23
    True
    """
    limits = np.finfo(_dtype_of(type))
    eps, top, least = map(float, (limits.eps, limits.max, limits.smallest_normal))
    return _FloatLimits(limits.bits, eps, top, -top, least, limits.dtype)


def can_cast(from_: Array | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether a conversion is safe, by NumPy's rule.

    >>> cs.array_api.can_cast(cs.uint8, cs.int8)
    False
    """
    return np.can_cast(_dtype_of(from_), np.dtype(to))


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether a dtype is another, or is of a kind such as "integral", or is one of several.

    >>> cs.array_api.isdtype(cs.uint8, ("bool", "integral"))
    True
    """
    given: Any = kind if isinstance(kind, tuple) else (kind,)
    own = np.dtype(dtype)
    return any(np.isdtype(own, each) if isinstance(each, str) else own == each for each in given)


def result_type(*arrays_and_dtypes: Array | DTypeLike | complex) -> np.dtype[Any]:
    """`cisoid.result_type`, with Python numbers too, of which only the kind counts.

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
        """These hold outside `fuse`. Inside it, no shape may depend on the data."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return _devices.default_device()

    def devices(self) -> list[Device]:
        return _devices.available_devices()

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, np.dtype[Any]]:
        return {
            "real floating": np.dtype("float64"),
            "complex floating": np.dtype("complex128"),
            "integral": np.dtype("int64"),
            "indexing": np.dtype("int64"),
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, np.dtype[Any]]:
        every = {name: np.dtype(name) for name in _NAMES}
        return {name: x for name, x in every.items() if kind is None or isdtype(x, kind)}


publish(globals())
