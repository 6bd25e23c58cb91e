"""What a wheel from scripts/wheel holds beside the package: the tool, libraries and notices."""

import importlib.metadata
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cisoid as cs

PACKAGE = Path(cs.__file__).parent
LIBRARIES = PACKAGE.with_name("cisoid.libs")
COMMAND = [str(Path(sys.executable).with_name("cisoid"))]

pytestmark = pytest.mark.skipif(not LIBRARIES.is_dir(), reason="needs a wheel from scripts/wheel")


@pytest.mark.parametrize("command", [COMMAND, [sys.executable, "-m", "cisoid"]])
def test_the_tool_runs_and_plots_with_text(command, tmp_path):
    arguments = "design taps.npy --lowpass 0.5 --numtaps 2 --window boxcar --plot gain.svg".split()
    done = subprocess.run(command + arguments, cwd=tmp_path, capture_output=True, check=True)
    assert b"Fontconfig" not in done.stderr
    assert cs.io.read(tmp_path / "taps.npy").samples.tolist() == pytest.approx([0.5, 0.5])
    assert "#glyph" in (tmp_path / "gain.svg").read_text()
    assert subprocess.run([*command, "nonsense"], capture_output=True).returncode == 2


def test_the_tool_is_the_process_that_signals_reach():
    arguments = "convert - - --format cu8 --out-format cf32 --block 1".split()
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND + arguments, stdin=pipe, stdout=pipe, bufsize=0) as tool:
        tool.stdin.write(bytes(1000))
        assert tool.stdout.read(1)
        assert Path(f"/proc/{tool.pid}/exe").samefile(PACKAGE / "cisoid")
        tool.terminate()
        assert tool.wait() == -signal.SIGTERM


def test_a_package_without_the_tool_says_what_it_needs(tmp_path):
    shutil.copy(PACKAGE.with_name("_cisoid_tool.py"), tmp_path)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(COMMAND, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "built without the tool, which needs Cairo" in done.stderr


def test_it_installs_the_manual_page_and_the_completion():
    assert "resample" in Path(sys.prefix, "share/man/man1/cisoid.1").read_text()
    assert "resample" in Path(sys.prefix, "share/bash-completion/completions/cisoid").read_text()


def test_it_carries_its_codecs_and_nothing_under_the_gpl():
    names = {path.name.split("-")[0] for path in LIBRARIES.iterdir()}
    assert {"libFLAC", "libsndfile"} <= names
    assert not {"libfftw3", "libjbig", "libreadline"} & names


@pytest.mark.skipif("NOTICES" in os.environ, reason="the notices are the builder's own")
def test_it_has_the_notices_of_what_it_carries():
    files = [file for file in importlib.metadata.files("cisoid") if "third-party" in file.parts]
    names = " ".join(file.parts[3] for file in files)
    for library in "cli11 eigen flac fmt hwy mpg123 nanobind nlohmann ogg sndfile ssl".split():
        assert library in names
    text = "".join(file.read_binary().decode(errors="replace") for file in files)
    for words in ["Victor Zverovich", "Wenzel Jakob", "Xiph", "GNU LESSER GENERAL PUBLIC LICENSE"]:
        assert words in text
