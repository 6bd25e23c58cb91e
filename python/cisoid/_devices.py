"""Devices, streams and caches. A device of None is the default one."""

from __future__ import annotations

from typing import NamedTuple

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._core import Device, Stream
from cisoid._typing import DeviceLike


class DeviceInfo(NamedTuple):
    """What `device_info` reports.

    Args:
        description: The GPU's model, or the CPU's vector set and thread count.
        total_bytes: The size of the device's memory.
        free_bytes: How much of it is free.
        in_use_bytes: How much this library's arrays and tables hold.
        peak_bytes: The most that `in_use_bytes` has been since `reset_peak_bytes`.
    """

    description: str
    total_bytes: int
    free_bytes: int
    in_use_bytes: int
    peak_bytes: int


DeviceInfo.__module__ = "cisoid"


@compiled
def default_device() -> Device:
    """The device that new Arrays go to.

    Calls on host data alone use a GPU only if CISOID_DEVICE names it.

    Returns:
        The device that CISOID_DEVICE names; without that, the first GPU, or else the CPU.

    Examples:
        >>> cs.zeros(1).device == cs.default_device()
        True
    """


def available_devices() -> list[Device]:
    """The devices that this process can use.

    Returns:
        A list of the CPU, and then every GPU.

    Examples:
        >>> cs.available_devices()[0]
        Device('cpu')
    """
    return list(_core.available_devices())


def device_info(device: DeviceLike = None) -> DeviceInfo:
    """A device's description and memory.

    Args:
        device: A Device or its name. By default, `default_device()`.

    Returns:
        A DeviceInfo, with sizes in bytes.

    Examples:
        >>> cs.device_info("cpu").total_bytes > 0
        True
    """
    return DeviceInfo(*_core.device_info(device))


@compiled
def reset_peak_bytes(device: DeviceLike = None) -> None:
    """Starts a new measurement of `device_info(device).peak_bytes`.

    Args:
        device: A Device or its name. By default, `default_device()`.

    Examples:
        >>> cs.reset_peak_bytes()
    """


@compiled
def synchronize(device: DeviceLike = None) -> None:
    """Waits for all work on a device, and raises DeviceError if any of it faulted.

    Args:
        device: A Device or its name. By default, `default_device()`.

    Examples:
        >>> cs.synchronize()
    """


@compiled
def current_stream(device: DeviceLike = None) -> Stream:
    """The stream that this thread's calls go to.

    Args:
        device: A Device or its name. By default, `default_device()`.

    Returns:
        That of the innermost `with stream:` block on the device, or else CUDA's default stream.

    Examples:
        >>> cs.current_stream().handle
        0
    """


@compiled
def clear_caches() -> None:
    """Drops the cached plans, kernels and tables, and hands pooled memory back to the system.

    Examples:
        >>> cs.clear_caches()
    """


@compiled
def clear_disk_cache() -> None:
    """Deletes the compiled kernels on disk.

    Examples:
        >>> cs.clear_disk_cache()  # doctest: +SKIP
    """


@compiled
def get_num_threads() -> int:
    """The most threads that one call uses on the CPU.

    Returns:
        The count from `set_num_threads`. At first it is OMP_NUM_THREADS if that is set, and
        otherwise the number of cores that the process may run on.

    Examples:
        >>> cs.get_num_threads() >= 1
        True
    """


@compiled
def set_num_threads(count: int) -> None:
    """Sets the most threads that one call uses on the CPU, for the whole process.

    No result depends on it.

    Args:
        count: The number of threads, from 1 to 1024.

    Examples:
        >>> cs.set_num_threads(cs.get_num_threads())
    """


publish(globals())
