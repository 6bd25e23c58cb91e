import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "gps_search.py"


def run(*arguments):
    return subprocess.run([sys.executable, EXAMPLE, *arguments], capture_output=True, text=True)


def findings(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return [line.rsplit(", ", 1)[0] for line in done.stdout.splitlines()]


def test_finds_the_satellites_that_it_hid_and_no_others():
    assert findings() == ["PRN  7: lag 1234, -2000 Hz", "PRN 19: lag  250, +3250 Hz"]


def test_finds_prn_26_in_a_real_recording():
    name = "radio/L1_20211202_084700_4MHz_IQ.bin"
    recording = Path(os.environ.get("CISOID_DATA", ""), name)
    if not recording.exists():
        pytest.skip(f"no {name} in $CISOID_DATA")
    assert "PRN 26: lag 3599,  +750 Hz" in findings(recording)


def test_refuses_a_short_file(tmp_path):
    (tmp_path / "short.bin").write_bytes(bytes(100))
    done = run(tmp_path / "short.bin")
    assert done.returncode == 2
    assert "has 100 bytes, but the search needs 80000" in done.stderr
