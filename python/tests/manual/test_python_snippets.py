"""Each page's Python runs from top to bottom, and gives what it shows."""

import doctest
import re

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from snippets import written_in
from support import noise

import cisoid as cs

SNIPPETS = written_in("python")
ON_A_GPU = [each for each in SNIPPETS if re.search("cuda|cupy", each.code)]


def run(snippets, capsys, **given):
    # What a fragment may take for granted.
    names = {"__name__": "__main__", "cisoid": cs, "cs": cs, "np": np, "scipy": scipy, **given}
    names |= {"x": noise(1 << 14), "h": noise(31), "taps": noise(8192), "samples": noise((3, 9))}
    for snippet in snippets:
        if snippet.code.startswith(">>>"):
            parser, runner = doctest.DocTestParser(), doctest.DocTestRunner(verbose=False)
            test = parser.get_doctest(snippet.code, names, "", snippet.page, snippet.line - 1)
            assert runner.run(test, clear_globs=False).failed == 0, capsys.readouterr().out
            names = test.globs
            continue
        capsys.readouterr()
        exec(compile("\n" * (snippet.line - 1) + snippet.code, snippet.page, "exec"), names)
        if shown := re.findall(r"^print\(.*\) +# ([-\d.]+)$", snippet.code, re.MULTILINE):
            assert capsys.readouterr().out.split() == shown


@pytest.mark.parametrize("page", sorted({each.page for each in SNIPPETS}))
def test_a_page_runs(page, among_samples, capsys, monkeypatch):
    if page == "docs/dask.md":
        pytest.importorskip("dask.array")
    monkeypatch.syspath_prepend(".")
    run([each for each in SNIPPETS if each.page == page and each not in ON_A_GPU], capsys)


@pytest.mark.parametrize("page", sorted({each.page for each in ON_A_GPU}))
def test_a_page_runs_with_its_parts_for_a_gpu(page, gpu, among_samples, capsys):
    snippets = [each for each in SNIPPETS if each.page == page]
    code = "".join(each.code for each in snippets)
    given = {
        name: pytest.importorskip(name) for name in ("cupy", "distributed", "torch") if name in code
    }
    if "torch" in given:
        given["tensor"] = given["torch"].rand(1470, device="cuda")
    run(snippets, capsys, **given)
