"""fuse and explain: finding the arrays in a call's arguments and results, and putting them back."""

from __future__ import annotations

import functools
import numbers
import pkgutil
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from cisoid import _core
from cisoid._binding import publish
from cisoid._core import Array
from cisoid._errors import TraceError
from cisoid._foreign import is_array


def _is_numbers(value: Any) -> bool:
    if type(value) is list:
        return bool(value) and _is_numbers(value[0])
    return isinstance(value, numbers.Number | np.bool_)


def _is_input(value: Any) -> bool:
    return _is_numbers(value) if type(value) is list else is_array(value)


def _is_result(value: Any) -> bool:
    return type(value) is Array


def _find(value: Any, wanted: Callable[[Any], bool], found: list[Any]) -> list[Any]:
    """Appends the wanted parts of nested tuples, lists and dicts."""
    if wanted(value):
        found.append(value)
    elif isinstance(value, (tuple, list, dict)):
        for part in value.values() if isinstance(value, dict) else value:
            _find(part, wanted, found)
    return found


def _replace(value: Any, wanted: Callable[[Any], bool], stand_ins: Iterator[Any]) -> Any:
    """The value with the parts that _find finds replaced, in the same order."""
    if wanted(value):
        return next(stand_ins)
    if not isinstance(value, (tuple, list, dict)) or not _find(value, wanted, []):
        return value
    if isinstance(value, dict):
        return {key: _replace(part, wanted, stand_ins) for key, part in value.items()}
    parts = [_replace(part, wanted, stand_ins) for part in value]
    return getattr(value, "_make", type(value))(parts)


class _Call:
    """One call of a function, as the flat lists of arrays that the library traces."""

    __slots__ = ("function", "args", "kwargs", "is_flat", "inputs", "result")

    def __init__(
        self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        # The usual call, spared the search: it would take longer than a small call's work.
        self.is_flat = not kwargs and set(map(type, args)) == {Array}
        self.inputs: list[Any] = list(args) if self.is_flat else []
        if self.is_flat:
            return
        for value in (*args, *kwargs.values()):
            _find(value, _is_input, self.inputs)

    def trace(self, traced: list[Array]) -> list[Array]:
        stand_ins = iter(traced)
        args = (
            traced
            if self.is_flat
            else [_replace(value, _is_input, stand_ins) for value in self.args]
        )
        kwargs = _replace(self.kwargs, _is_input, stand_ins) if self.kwargs else self.kwargs
        try:
            self.result = self.function(*args, **kwargs)
        except TraceError as error:
            pairs = zip(self.inputs, traced, strict=True)
            if not any(type(given) is list and x.dtype.kind == "i" for given, x in pairs):
                raise
            raise TraceError(
                "fuse: a list of integers among the arguments is traced as an array; if it gives "
                f"axes, a shape or widths, pass a tuple ({error})"
            ) from error
        return [self.result] if type(self.result) is Array else _find(self.result, _is_result, [])


class Fused:
    """What `fuse` returns: call it as the function itself, or with `out` too.

    Args:
        function: The function to fuse.
    """

    __module__ = "cisoid"
    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError(f"fuse: function must be callable, not {type(function).__name__}")
        functools.update_wrapper(self, function)

    def __call__(self, /, *args: Any, out: Any = None, **kwargs: Any) -> Any:
        """Traces the function and runs its plan.

        Args:
            *args: The function's arguments.
            out: An existing array to receive each result, alone or in a tuple.
            **kwargs: The function's keyword arguments.

        Returns:
            What the function returns, with NumPy arrays for Arrays if it was given only host data.
        """
        call = _Call(self.__wrapped__, args, kwargs)
        outputs = out if out is None or isinstance(out, (tuple, list)) else (out,)
        results = _core.run_fused(call.trace, call.inputs, outputs)
        if type(call.result) is Array:
            return results[0]
        return _replace(call.result, _is_result, iter(results))

    def explain(self, /, *args: Any, **kwargs: Any) -> str:
        """The plan for these arguments. It is not run.

        Args:
            *args: The function's arguments.
            **kwargs: Its keyword arguments.

        Returns:
            Text that lists the kernels and the temporary arrays.
        """
        return explain(self.__wrapped__, *args, **kwargs)

    def prepare(self, /, *args: Any, **kwargs: Any) -> Callable[[], Any]:
        """This call, traced once and with its memory set aside, for loops that repeat it.

        Args:
            *args: The function's arguments. An array among them must be an `Array`, and numbers
                keep the values that they have now.
            **kwargs: Its keyword arguments, likewise.

        Returns:
            A function of no arguments. Each time, it reads what the Arrays hold then, and
            overwrites and returns the same results.

        Examples:
            >>> block = cs.zeros(4)
            >>> total = cs.fuse(cs.sum).prepare(block)
            >>> block[:] = 2
            >>> print(total())
            8.0
        """
        call = _Call(self.__wrapped__, args, kwargs)
        for given in call.inputs:
            if type(given) is not Array:
                raise TypeError(
                    f"prepare: an argument is a {type(given).__name__}, whose later changes might "
                    "not be seen; pass an Array"
                )
        run = _core.prepare_fused(call.trace, call.inputs)
        return lambda: _replace(call.result, _is_result, iter(run()))

    def __get__(self, instance: object, owner: type | None = None) -> Fused:
        return self if instance is None else Fused(types.MethodType(self.__wrapped__, instance))

    def __reduce__(self) -> str | tuple[Any, ...]:
        # A decorator takes its function's name, so pickle can no longer find the function by it.
        name = getattr(self.__wrapped__, "__qualname__", "")
        if name.isidentifier() and pkgutil.resolve_name(f"{self.__module__}:{name}") is self:
            return name
        return Fused, (self.__wrapped__,)

    def __repr__(self) -> str:
        return f"fuse({self.__wrapped__!r})"


def fuse(function: Callable[..., Any]) -> Fused:
    """A function that gives what `function` gives, in as few passes over memory as can be found.

    `function` runs on every call, on traced Arrays, which have shapes but no values yet. Arrays and
    lists of numbers among the arguments are traced, also inside tuples, lists and dicts; anything
    else is passed on as it is. Reading a traced value, writing to an outside array and keeping a
    traced array each raise TraceError.

    If every array is host data, it runs on the CPU, and so do the creation functions inside it.

    Args:
        function: A function of arrays. It returns Arrays, alone or inside tuples, lists and dicts.

    Returns:
        A `Fused`, which takes the same arguments and `out`: an existing array for each result,
        alone or in a tuple.

    Examples:
        >>> @cs.fuse
        ... def power(z, gain=1):
        ...     return gain * abs(z) ** 2
        >>> power(np.array([3 + 4j, 1j]), gain=2)
        array([50.,  2.])
        >>> y = cs.empty(2)
        >>> print(power(cs.asarray([1j, 2j]), out=y))
        [1. 4.]
    """
    return Fused(function)


def explain(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> str:
    """The plan that `fuse(function)` has for these arguments. It is not run.

    Args:
        function: A function of arrays, as for `fuse`.
        *args: Its arguments.
        **kwargs: Its keyword arguments.

    Returns:
        Text that lists the kernels and the temporary arrays.

    Examples:
        >>> cs.explain(lambda x: cs.sum(x * x), cs.ones(100)).splitlines()[0]
        '1 kernel, no temporary arrays'
    """
    call = _Call(function, args, kwargs)
    return _core.explain_fused(call.trace, call.inputs)


publish(globals())
