"""The exceptions that Python and NumPy have no class for, and the library's warnings."""

import sys
import threading
import warnings


class DTypeError(TypeError, ValueError):
    """A function does not take this element type.

    NumPy and SciPy raise TypeError for that in some places and ValueError in others, so it is both.
    """

    __module__ = "cisoid"


class TraceError(RuntimeError):
    """A fused function read a traced value, wrote to an outside array or kept a traced array."""

    __module__ = "cisoid"


class DeviceError(RuntimeError):
    """A GPU is absent or unusable, or reported a fault."""

    __module__ = "cisoid"


class FileError(OSError):
    """A file cannot be read or written. The message is the path, a colon and the cause."""

    __module__ = "cisoid.io"


class PipeClosed(FileError, BrokenPipeError):
    """The other end of an output pipe has closed."""

    __module__ = "cisoid.io"


class FileWarning(UserWarning):
    """A file was cut short, or could not hold the samples as they were."""

    __module__ = "cisoid.io"


class BadCoefficients(UserWarning):
    """Rounding a filter's coefficients has made it unstable."""

    __module__ = "cisoid.signal"


class _Withheld(threading.local):
    warnings: list[type] | None = None
    """While this is a list, it takes the categories of the thread's warnings in their place."""


withheld = _Withheld()


def issue(message: bytes, subject: int) -> None:
    """Issues one of the library's warnings at the nearest line outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "cisoid":
        level, frame = level + 1, frame.f_back
    # In the order of Warning::Subject.
    category = (UserWarning, FileWarning, RuntimeWarning, BadCoefficients)[subject]
    if withheld.warnings is not None:
        withheld.warnings.append(category)
        return
    # A path, or text from a file, need not be UTF-8.
    warnings.warn(message.decode(errors="backslashreplace"), category, stacklevel=level)
