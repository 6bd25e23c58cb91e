"""SciPy's `xp` argument, which names the library that a new array belongs to."""

from types import ModuleType

import numpy as np

from cisoid._devices import default_device
from cisoid._typing import DeviceLike


def device_for(function: str, xp: ModuleType | None, device: DeviceLike) -> DeviceLike:
    """The device to make a result on. None makes it a NumPy array."""
    if xp is None:
        return device
    name = getattr(xp, "__name__", repr(xp))
    if name == "cisoid":
        return default_device() if device is None else device
    if getattr(xp, "ndarray", None) is not np.ndarray:
        raise ValueError(
            f"{function}: xp is {name}, but must be numpy or cisoid; "
            "pass the result to that library's from_dlpack"
        )
    if device is not None and str(device) != "cpu":
        raise ValueError(f"{function}: a NumPy array cannot be on {device}; leave xp out")
    return None
