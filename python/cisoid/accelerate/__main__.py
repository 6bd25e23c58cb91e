"""The command that runs a program with Cisoid in SciPy's place."""

import atexit
import builtins
import importlib.machinery
import os
import pkgutil
import runpy
import sys
import types

from cisoid.accelerate import install, report

USAGE = """\
usage: python -m cisoid.accelerate [--report] (SCRIPT | -m MODULE) [ARGUMENT ...]

Runs a program with Cisoid's functions in the place of SciPy's.

  --report  at the end, print on standard error which calls each served, and their time"""


def _print_report(process: int) -> None:
    if os.getpid() == process:  # Not in a forked child.
        print(report(), file=sys.stderr)


def _run(target: str, is_module: bool) -> None:
    """Runs a program as the interpreter does.

    runpy's public functions take `__main__` away when the last line has run, though the program's
    threads and exit handlers may still pickle what it defined.
    """
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    run_as_main = vars(runpy)["_run_module_as_main"]
    if is_module:
        run_as_main(target)
        return
    if not sys.flags.safe_path:
        del sys.path[0]  # The working folder, which `-m` put there.
    path = os.path.abspath(target)
    if pkgutil.get_importer(path) is not None:  # A folder or a zip file.
        sys.path.insert(0, path)
        run_as_main("__main__", alter_argv=False)
        return
    if not sys.flags.safe_path:
        sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    loader = importlib.machinery.SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __loader__=loader, __cached__=None)
    exec(compile(loader.get_data(path), path, "exec"), vars(main))


def _refuse(cause: str) -> None:
    print(f"accelerate: {cause}\n{USAGE}", file=sys.stderr)
    sys.exit(2)


def _main(arguments: list[str]) -> None:
    # argparse would take some of the program's own arguments, such as `--`.
    if wants_report := arguments[:1] == ["--report"]:
        del arguments[0]
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return
    if is_module := arguments[:1] == ["-m"]:
        del arguments[0]
    if not arguments:
        _refuse("name a script or a module")
    if arguments[0].startswith("-"):
        _refuse(f"there is no option {arguments[0]}")
    if not is_module and not os.path.exists(arguments[0]):
        _refuse(f"there is no file {arguments[0]}")
    install()
    if wants_report:
        atexit.register(_print_report, os.getpid())
    sys.argv[:] = arguments
    _run(arguments[0], is_module)


if __name__ == "__main__":
    _main(sys.argv[1:])
