"""Devices, streams and caches. A device of None is the default one."""

from typing import NamedTuple

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Device, Stream
from cisoid._typing import DeviceLike


class DeviceInfo(NamedTuple):
    """What `device_info` reports."""

    description: str
    """The GPU's model, or the CPU's vector set and thread count."""
    total_bytes: int
    free_bytes: int
    in_use_bytes: int
    """Held by this library's arrays and tables."""
    peak_bytes: int
    """The most that in_use_bytes has been since `reset_peak_bytes`."""


DeviceInfo.__module__ = "cisoid"


@compiled
def default_device() -> Device:
    """The device that CISOID_DEVICE names; without that, the first GPU, or else the CPU.

    New Arrays go there. Calls on host data alone use a GPU only if CISOID_DEVICE names it.

    >>> cs.zeros(1).device == cs.default_device()
    True
    """


def available_devices() -> list[Device]:
    """The CPU, then every GPU.

    >>> cs.available_devices()[0]
    Device('cpu')
    """
    return list(_core.available_devices())


def device_info(device: DeviceLike = None) -> DeviceInfo:
    """A device's description and memory.

    >>> cs.device_info("cpu").total_bytes > 0
    True
    """
    return DeviceInfo(*_core.device_info(device))


@compiled
def reset_peak_bytes(device: DeviceLike = None) -> None:
    """Starts a new measurement of `device_info(device).peak_bytes`.

    >>> cs.reset_peak_bytes()
    """


@compiled
def synchronize(device: DeviceLike = None) -> None:
    """Waits for all work on a device, and raises DeviceError if any of it faulted.

    >>> cs.synchronize()
    """


@compiled
def current_stream(device: DeviceLike = None) -> Stream:
    """The stream that this thread's calls go to: CUDA's default, outside any `with stream:`.

    >>> cs.current_stream().handle
    0
    """


@compiled
def clear_caches() -> None:
    """Drops the cached plans, kernels and tables, and hands pooled memory back to the system.

    >>> cs.clear_caches()
    """


@compiled
def clear_disk_cache() -> None:
    """Deletes the compiled kernels on disk.

    >>> cs.clear_disk_cache()  # doctest: +SKIP
    """


@compiled
def get_num_threads() -> int:
    """The most threads that one call uses on the CPU.

    At first that is OMP_NUM_THREADS if it is set, and otherwise the number of cores that the
    process may run on.

    >>> cs.get_num_threads() >= 1
    True
    """


@compiled
def set_num_threads(count: int) -> None:
    """Sets that number, from 1 to 1024, for the whole process. No result depends on it.

    >>> cs.set_num_threads(cs.get_num_threads())
    """


publish(globals())
