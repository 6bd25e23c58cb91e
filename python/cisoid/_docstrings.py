"""Docstring entries that a family of functions shares."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

_Callable = TypeVar("_Callable", bound=Callable[..., Any])

_PARTS = re.compile(
    r"(?P<prose>.*?)(\n\nArgs:\n(?P<entries>.*?))?(?P<rest>(\n\n(Returns|Examples):\n.*)?)",
    re.DOTALL,
)
_ENTRY = re.compile(r"^ {4}\**(\w+): .*(?:\n {8}.*)*", re.MULTILINE)


def shared_arguments(**meanings: str) -> Callable[[_Callable], _Callable]:
    """A decorator that completes a docstring's `Args:` with these, in the signature's order.

    An entry that the docstring has already is kept.
    """
    shared = {
        name: textwrap.fill(f"    {name}: {meaning}", 96, subsequent_indent=" " * 8)
        for name, meaning in meanings.items()
    }

    def complete(function: _Callable) -> _Callable:
        # `python -OO` drops docstrings.
        if function.__doc__ and (parts := _PARTS.fullmatch(inspect.cleandoc(function.__doc__))):
            known = shared | {each[1]: each[0] for each in _ENTRY.finditer(parts["entries"] or "")}
            names = inspect.signature(function).parameters
            entries = "\n".join(known[name] for name in names if name in known)
            function.__doc__ = f"{parts['prose']}\n\nArgs:\n{entries}{parts['rest']}"
        return function

    return complete
