"""What makes the package's functions public, and joins them to the compiled module's."""

import functools
import inspect
import operator
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from cisoid import _core
from cisoid._typing import DeviceLike

_Function = TypeVar("_Function", bound=Callable[..., Any])


def publish(namespace: dict[str, Any]) -> None:
    """Sets a module's `__all__` to the functions and classes of its own with no leading underscore.

    Type checkers see the same names by their own rules. They would see none if `__all__` were
    assigned anything but a literal.

    The functions take the name of the public package in place of their module's, so that their
    pickles outlive a move to another module. A class that is pickled does so for itself.
    """
    package = namespace["__name__"].partition("._")[0]
    homes = namespace["__name__"], package
    namespace["__all__"] = sorted(
        name
        for name, value in namespace.items()
        if not name.startswith("_") and getattr(value, "__module__", None) in homes
    )
    for name in namespace["__all__"]:
        if inspect.isfunction(namespace[name]):
            namespace[name].__module__ = package


def compiled(function: _Function) -> _Function:
    """Gives a function a body that passes each argument, by name, to the compiled one of its name.

    That is in `_core.signal` for the modules of `cisoid.signal`, and likewise for the others.
    SciPy's arguments that the library has no use for stop here. The body is generated, as a
    dataclass's methods are, since binding `*args` and `**kwargs` would double a small call's cost.
    """
    name, signature = function.__name__, inspect.signature(function)
    passed = {key: key for key in signature.parameters if not key.startswith("overwrite_")}
    check = ""
    if passed.pop("xp", None):
        passed["device"] = f"_device_for({name!r}, xp, device)"
    if passed.pop("workers", None):
        plan = passed.pop("plan", None)
        check = f"if workers is not None or {plan} is not None: _check({name!r}, workers, {plan})"
    bare = [inspect.Parameter(each.name, each.kind) for each in signature.parameters.values()]
    arguments = ", ".join(f"{key}={value}" for key, value in passed.items())
    source = f"def {name}{inspect.Signature(bare)}:\n {check}\n return _core({arguments})"

    package = function.__module__.split(".")[1]
    scope: dict[str, Any] = {
        "__name__": function.__module__,  # Warnings look past this package's frames.
        "_core": getattr(_core if package.startswith("_") else getattr(_core, package), name),
        "_device_for": device_for,
        "_check": _check_execution,
    }
    exec(compile(source, f"<{function.__module__}>", "exec"), scope)
    made = scope[name]
    made.__defaults__, made.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    functools.update_wrapper(made, function)
    return made


def device_for(function: str, xp: ModuleType | None, device: DeviceLike) -> DeviceLike:
    """The device for a new array of the library `xp`. None makes it a NumPy array."""
    if xp is None:
        return device
    name = getattr(xp, "__name__", repr(xp))
    if name in ("cisoid", "cisoid.array_api"):
        return _core.default_device() if device is None else device
    if getattr(xp, "ndarray", None) is not np.ndarray:
        raise ValueError(
            f"{function}: xp is {name}, but must be numpy or cisoid; "
            "pass the result to that library's from_dlpack"
        )
    if device is not None and str(device) != "cpu":
        raise ValueError(f"{function}: a NumPy array cannot be on {device}; leave xp out")
    return None


def _check_execution(function: str, workers: int, plan: None) -> None:
    if plan is not None:
        raise NotImplementedError(f"{function}: plans are made and cached for you; leave plan out")
    worker_count(function, workers)


def worker_count(function: str, workers: int) -> int:
    """SciPy's `workers`, of which a negative one counts back from the number of cores."""
    cores, workers = os.cpu_count() or 1, operator.index(workers)
    if workers == 0 or workers < -cores:
        raise ValueError(
            f"{function}: workers is {workers}, but must be from {-cores} up, and not 0"
        )
    return workers if workers > 0 else cores + 1 + workers
