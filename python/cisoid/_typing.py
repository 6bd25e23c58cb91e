"""Names for the annotations of public functions."""

from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy.typing as npt

from cisoid._core import Array, Device


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class SupportsCudaArrayInterface(Protocol):
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...


ArrayLike: TypeAlias = Array | SupportsDLPack | SupportsCudaArrayInterface | npt.ArrayLike
AxesLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None
DeviceLike: TypeAlias = Device | str | None
DTypeLike: TypeAlias = npt.DTypeLike | None
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

# A NumPy array if every argument is host data, and otherwise an Array. As a union, it would make
# every caller narrow it.
Result: TypeAlias = Any
