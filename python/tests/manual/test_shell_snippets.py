"""The manual's calls of the tool run, and its other commands name programs that exist."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from snippets import BUILD, ROOT, written_in

TOOL = Path(os.environ.get("CISOID_TOOL", BUILD / "bin/cisoid"))
IS_RUN = re.compile(
    r'(cisoid|eval "\$\(cisoid|(rtl_sdr|head) .*\| cisoid|python -c|python -m cisoid)\b'
)
# The programs at the other end of a pipe.
STAND_INS = """
rtl_sdr() { cat weak.cu8; }
head() { cat weak.cu8; }
decoder() { wc -c >/dev/null; }
man() { wc -c >/dev/null; }
"""


def commands(snippet):
    """Each command, with the output that follows it in a session or else None."""
    if snippet.language == "sh":
        return [(line, None) for line in snippet.code.splitlines()]
    return re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", snippet.code, re.MULTILINE)


def wording(output):
    """Without the numbers and the plan's details, which depend on the samples and the machine."""
    return re.sub(r"-?\d[\d.]*(e[-+]\d+)?|\[.*\]", "#", output)


SNIPPETS = written_in("sh", "console")
CALLING = [each for each in SNIPPETS if any(IS_RUN.match(line) for line, _ in commands(each))]


@pytest.mark.skipif(not TOOL.exists(), reason="needs the tool, or $CISOID_TOOL")
@pytest.mark.parametrize("snippet", CALLING, ids=str)
def test_the_tool_does_what_is_shown(snippet, among_samples, monkeypatch):
    monkeypatch.setenv("PATH", f"{TOOL.parent}:{Path(sys.executable).parent}", prepend=":")
    for command, shown in commands(snippet):
        if not IS_RUN.match(command):
            continue
        words = ["bash", "-o", "pipefail", "-c", STAND_INS + command]
        result = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        is_refused = (shown or "").startswith("cisoid: ")
        assert result.returncode == is_refused, f"{command}\n{result.stderr}"
        if shown is not None:
            assert wording(result.stdout + result.stderr) == wording(shown), command


def test_other_commands_are_well_formed_and_their_scripts_exist():
    for snippet in SNIPPETS:
        script = "\n".join(command for command, _ in commands(snippet))
        assert subprocess.run(["bash", "-n"], input=script, text=True).returncode == 0, str(snippet)
        script = re.sub(r"build/bin/example_(\w+)", r"examples/\1.c*", script)
        for pattern in re.findall(r"\b(?:benchmarks|examples|scripts)/[\w.*-]+", script):
            assert list(ROOT.glob(pattern)), f"{snippet}: {pattern}"
