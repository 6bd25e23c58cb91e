"""What takes the place of one of SciPy's functions, and chooses a side for each call."""

import functools
import pkgutil
import threading
from collections.abc import Hashable
from time import perf_counter
from typing import Any, TypeAlias

from cisoid.accelerate._arguments import describe, has_signal, miniature
from cisoid.accelerate._report import tally
from cisoid.accelerate._trial import Function, agrees, detached, is_finite, run_quietly

# For each function, with signals and without. It bounds the cost if every call is of a new kind.
_MOST_TRIALS = 200
_MOST_REMEMBERED_CALLS = 4096

_Verdicts: TypeAlias = dict[Hashable, bool | None]


class _Thread(threading.local):
    is_in_call = False


_thread = _Thread()


class StandIn:
    """It passes for SciPy's function to `inspect`, and is pickled as that function's name."""

    __wrapped__: Function

    def __init__(self, home: str, name: str, ours: Function, theirs: Function) -> None:
        functools.update_wrapper(self, theirs)
        self.__module__, self.__qualname__ = f"scipy.{home}", name
        self.is_active = True
        self._name, self._ours = f"{home}.{name}", ours
        # How far a NaN reaches depends on a filter's method. In a transform it fills its row.
        self._is_nan_local = home != "fft"
        self.is_left_to_scipy = False
        self._verdicts_with_signals: _Verdicts = {}
        self._verdicts_without: _Verdicts = {}
        self._verdicts_by_call: dict[Hashable, bool] = {}  # Spares making the miniature.

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # SciPy's functions call each other, and a call that it serves is wholly its own.
        if _thread.is_in_call or not self.is_active:
            return self.__wrapped__(*args, **kwargs)
        _thread.is_in_call = True
        try:
            result = NotImplemented if self.is_left_to_scipy else self._serve(args, kwargs)
            if result is not NotImplemented:
                return result
            start = perf_counter()
            try:
                return self.__wrapped__(*args, **kwargs)
            finally:
                tally(self._name, "SciPy", perf_counter() - start)
        finally:
            _thread.is_in_call = False

    def _serve(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Our result, or NotImplemented. All errors and warnings are left for SciPy to give."""
        arguments = [*args, *kwargs.values()]
        try:
            if not self._takes(arguments, (*kwargs,)):
                return NotImplemented
            start = perf_counter()
            result, has_warned = run_quietly(self._ours, args, kwargs)
            result = detached(result, arguments)
        except Exception:
            return NotImplemented
        if has_warned or (self._is_nan_local and not is_finite(result)):
            return NotImplemented
        tally(self._name, "Cisoid", perf_counter() - start)
        return result

    def _takes(self, arguments: list[Any], names: tuple[str, ...]) -> bool:
        is_long = any(map(has_signal, arguments))
        call = names, *[describe(each, not is_long) for each in arguments]
        verdict = self._verdicts_by_call.get(call)
        if verdict is None:
            if len(self._verdicts_by_call) >= _MOST_REMEMBERED_CALLS:
                self._verdicts_by_call.clear()
            verdict = self._verdicts_by_call[call] = self._judge(call, arguments, names, is_long)
        return verdict

    def _judge(
        self, call: Hashable, arguments: list[Any], names: tuple[str, ...], is_long: bool
    ) -> bool:
        verdicts = self._verdicts_with_signals if is_long else self._verdicts_without

        def verdict_on(kind: Hashable, values: list[Any]) -> bool | None:
            if kind not in verdicts and len(verdicts) < _MOST_TRIALS:
                start = perf_counter()
                verdicts[kind] = agrees(self._ours, self.__wrapped__, values, names)
                tally(self._name, "Trials", perf_counter() - start)
            return verdicts.get(kind, False)

        if is_long:
            small = miniature(arguments)
            if (verdict := verdict_on((names, describe(small, False)), small)) is not None:
                return verdict
        # SciPy may refuse a miniature: one that is shorter than a filter's padding, for example.
        return bool(verdict_on(call, arguments))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        # A table that has SciPy's function as a key must find this one too.
        return self is other or self.__wrapped__ == other

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        # Pickle would refuse a bare name after `uninstall`, when it stands for another object.
        return pkgutil.resolve_name, (f"{self.__module__}:{self.__qualname__}",)

    def __repr__(self) -> str:
        return f"<scipy.{self._name}, accelerated by Cisoid>"


class BackEndSwitch(StandIn):
    """Stands for `set_backend` or the like. A program that chooses its transforms gets those."""

    def __init__(self, name: str, theirs: Function, transforms: list[StandIn]) -> None:
        super().__init__("fft", name, theirs, theirs)
        self._transforms = transforms

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        for transform in self._transforms:
            transform.is_left_to_scipy = True
        return self.__wrapped__(*args, **kwargs)
