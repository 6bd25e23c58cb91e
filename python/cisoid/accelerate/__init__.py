"""Puts Cisoid's functions in the place of SciPy's, for the whole process.

Run `python -m cisoid.accelerate script.py`, or call `install` before the imports. A call that
Cisoid does not take, or would answer differently, goes to SciPy.

>>> import scipy.signal
>>> cs.accelerate.install()
>>> scipy.signal.convolve([1.0, 2.0], [1.0, 10.0])
array([ 1., 12., 20.])
>>> cs.accelerate.uninstall()
"""

import importlib
import inspect
from types import ModuleType

from cisoid.accelerate._report import report as report
from cisoid.accelerate._stand_in import BackEndSwitch as _BackEndSwitch
from cisoid.accelerate._stand_in import StandIn as _StandIn

__all__ = ["install", "report", "uninstall"]

_HOMES = "fft", "signal", "signal.windows"

# These set or describe the workings of their own library, and compute nothing from samples.
_NOT_REPLACED = "choose_conv_method get_workers set_workers next_fast_len prev_fast_len".split()

_installed: dict[tuple[ModuleType, str], _StandIn] = {}


def install() -> None:
    """Replaces each function of `scipy.fft`, `scipy.signal` and its `windows` that Cisoid has.

    A name that was imported from them earlier stays SciPy's. A second call does nothing.
    """
    if _installed:
        return
    try:
        modules = [importlib.import_module(f"scipy.{home}") for home in _HOMES]
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "accelerate: there is no SciPy to speed up; install it with `pip install scipy`",
            name="scipy",
        ) from error
    made: dict[int, _StandIn] = {}  # A function may have two homes.
    for home, module in zip(_HOMES, modules, strict=True):
        namespace = vars(importlib.import_module(f"cisoid.{home}"))
        for name in module.__all__:
            ours, theirs = namespace.get(name), getattr(module, name)
            if inspect.isfunction(ours) and name not in _NOT_REPLACED:
                stand_in = made.setdefault(id(theirs), _StandIn(home, name, ours, theirs))
                _installed[module, name] = stand_in
    fft = modules[0]
    transforms = [stand_in for (module, _), stand_in in _installed.items() if module is fft]
    for name in "set_backend", "set_global_backend", "register_backend":
        _installed[fft, name] = _BackEndSwitch(name, getattr(fft, name), transforms)
    for (module, name), stand_in in _installed.items():
        setattr(module, name, stand_in)


def uninstall() -> None:
    """Undoes `install`. Names that were imported meanwhile call SciPy from now on, too."""
    while _installed:
        (module, name), stand_in = _installed.popitem()
        stand_in.is_active = False
        if getattr(module, name) is stand_in:
            setattr(module, name, stand_in.__wrapped__)
