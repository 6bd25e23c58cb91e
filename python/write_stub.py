"""Writes cisoid/_core.pyi, the stub of the compiled module. The build runs it on its own folder.

nanobind's generator leaves out the methods that _methods.py adds to Array, so this one takes those
from their source, and everything else from nanobind's signatures.
"""

import ast
import importlib
import inspect
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

HEAD = """\
# Written by the build, with write_stub.py.
# mypy: disable-error-code="assignment, override, type-arg"
from collections.abc import Iterator
from typing import Any, ClassVar, Literal, NoReturn, Self, SupportsIndex, final

import numpy as np
import numpy.typing as npt

from cisoid._typing import ArrayLike, AxesLike, DeviceLike, DTypeLike, Result, ShapeLike

version: str
"""

# Every object has these, and a declared __setattr__ would let any attribute be set.
INHERITED = {"__format__", "__reduce__", "__repr__", "__setattr__", "__str__"}


def declaration(function: Any) -> ast.FunctionDef:
    """The function's `def`, with no body."""
    if inspect.isfunction(function):
        source = inspect.getsource(function)
    else:
        [(signature, _, defaults)] = function.__nb_signature__
        signature = re.sub(r"\\(\d+)", lambda match: repr(defaults[int(match[1])]), signature)
        source = (
            re.sub(r"(cisoid|_core|typing)\.", "", signature).replace("def (", "def f(") + ": ..."
        )
    node = ast.parse(source).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.body, node.decorator_list = [ast.Expr(ast.Constant(...))], []
    return node


def method(name: str, member: Any) -> str:
    is_static = type(member).__name__ == "nb_func"
    decorator = "@staticmethod\n" * is_static + "@property\n" * isinstance(member, property)
    node = declaration(getattr(member, "fget", member))
    node.name = name
    if not is_static:
        first = [*node.args.posonlyargs, *node.args.args][0]
        first.arg, first.annotation = "self", None
    # A function that is given an Array returns one.
    return decorator + re.sub(r"\bResult\b", "Array", ast.unparse(node))


def members(scope: Any) -> str:
    """The text for a module or a class. A submodule is declared as a class of static methods."""
    parts = []
    for name, member in vars(scope).items():
        kind = type(member).__name__
        if inspect.isclass(member) or inspect.ismodule(member):
            parts.append(f"@final\nclass {name}:\n{textwrap.indent(members(member), '    ')}")
        elif name == "__hash__" and member is None:
            parts.append("__hash__: ClassVar[None]")
        elif kind == "nb_func" and inspect.ismodule(scope):
            text = ast.unparse(declaration(member)).replace("-> object", "-> Any")
            parts.append("@staticmethod\n" * (scope.__name__ != "cisoid._core") + text)
        elif kind in ("function", "nb_func", "nb_method", "property") and name not in INHERITED:
            parts.append(method(name, member))
    return "\n".join(parts) or "..."


if __name__ == "__main__":
    folder = sys.path[0] = sys.argv[1]
    text = HEAD + members(importlib.import_module("cisoid._core")) + "\n"
    stub = Path(folder, "cisoid", "_core.pyi")
    stub.unlink(missing_ok=True)  # In an older build it is a link into the sources.
    stub.write_text(text)
