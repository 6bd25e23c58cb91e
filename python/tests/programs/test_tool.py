"""What needs SciPy, a terminal or a count of memory to test the tool. tests/cli has the rest."""

import os
import pty
import select
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.signal

TOOL = Path(os.environ.get("CISOID_TOOL", Path(__file__).parents[3] / "build/bin/cisoid"))
pytestmark = pytest.mark.skipif(not TOOL.exists(), reason="needs the tool, or $CISOID_TOOL")


def recording(name):
    path = Path(os.environ.get("CISOID_DATA", "absent")) / name
    if not path.exists():
        pytest.skip(f"needs {name} under $CISOID_DATA")
    return path


def run(command, source, output, options, **arguments):
    words = [TOOL, command, source, output, *options.split()]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, **arguments).stdout


def error(got, want):
    assert got.shape == want.shape
    return np.linalg.norm(got - want) / np.linalg.norm(want)


def test_transponders_are_resampled_in_a_pipe_as_scipy_does(device):
    raw = recording("radio/modes1.bin").read_bytes()
    x = ((np.frombuffer(raw, "uint8") - 128.0) / 128).view(complex)
    want = scipy.signal.resample_poly(x, 6, 5, padtype="reflect")
    options = "--format cu8 --in-rate 2M --rate 2.4M --quality standard"

    floats = run("resample", "-", "-", options + " --out-format cf32", input=raw)
    assert error(np.frombuffer(floats, "complex64"), want) < 2e-6

    counts = np.frombuffer(run("resample", "-", "-", options, input=raw), "uint8")
    assert np.abs(counts - np.clip(want.view(float) * 128 + 128, 0, 255)).max() < 0.501


def test_gps_is_conjugated_shifted_and_filtered_as_scipy_does(device, tmp_path):
    path, out = recording("radio/L1_20211202_084700_4MHz_IQ.bin"), tmp_path / "out.npy"
    x = (np.fromfile(path, "int8") / 128).view(complex).conj()
    x *= np.exp(-2j * np.pi * (np.arange(len(x)) * 750 % 4_000_000) / 4e6)
    options = "--format ci8 --conjugate --in-rate 4e6 --shift -750"

    run("resample", path, out, options + " --rate 2.046e6 --quality standard --ends zeros")
    assert error(np.load(out), scipy.signal.resample_poly(x, 1023, 2000)) < 2e-6

    run("filter", path, out, options + " --lowpass 1.023e6 --numtaps 101 --ends zeros")
    taps = scipy.signal.firwin(101, 1.023e6, fs=4e6)
    assert error(np.load(out), scipy.signal.convolve(x, taps, "same")) < 2e-6


def test_an_ecg_table_is_filtered_and_resampled_as_scipy_does(device, tmp_path):
    path, out = recording("ecg/mitdb100_10s.csv"), tmp_path / "out.csv"
    leads = np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:]

    run("resample", path, out, "--rate 250 --quality standard")
    got = np.loadtxt(out, delimiter=",", skiprows=1)
    np.testing.assert_allclose(got[:, 0], np.arange(2500) / 250, atol=1e-9)
    assert error(got[:, 1:], scipy.signal.resample_poly(leads, 25, 36, padtype="reflect")) < 1e-14

    run("filter", path, out, "--bandpass 5,40 --ripple 60 --width 2 --channel 0")
    numtaps, beta = scipy.signal.kaiserord(60, 2 / 180)
    window = ("kaiser", beta)
    taps = scipy.signal.firwin(numtaps | 1, [5, 40], window=window, pass_zero=False, fs=360)
    got = np.loadtxt(out, delimiter=",", skiprows=1)[:, 1]
    extended = np.pad(leads[:, 0], len(taps) // 2, "reflect")
    assert error(got, scipy.signal.convolve(extended, taps, "valid")) < 1e-13


def test_a_pipe_takes_far_less_memory_than_it_carries():
    words = "resample - - --format ci16 --up 1 --down 10 --device cpu".split()
    with subprocess.Popen([TOOL, *words], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as tool:
        for _ in range(400):
            tool.stdin.write(bytes(1_000_000))
        status = Path(f"/proc/{tool.pid}/status").read_text()
    assert tool.returncode == 0
    assert int(status.partition("VmHWM:")[2].split()[0]) < 128 * 1024  # KiB


def read_until(terminal, wanted):
    text = b""
    while wanted not in text:
        assert select.select([terminal], [], [], 60)[0], text
        text += os.read(terminal, 4096)
    return text


def test_a_terminal_gets_a_progress_bar_that_is_erased_and_a_pipe_gets_none(tmp_path):
    words = [TOOL, "convert", "-", tmp_path / "out.npy", "--format", "cu8", "--block", "1000"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    ours, theirs = pty.openpty()
    ours_too, theirs_too = pty.openpty()
    with (
        subprocess.Popen([*words, "--quiet"], stderr=theirs_too, **pipes) as quiet,
        subprocess.Popen(words, stderr=subprocess.PIPE, **pipes) as piped,
        subprocess.Popen(words, stderr=theirs, **pipes) as shown,
    ):
        shown.stdin.write(bytes(200_000))
        shown.stdin.flush()
        assert read_until(ours, b"0.1 MS ").startswith(b"\r")
        shown.stdin.close()
        read_until(ours, b"\r\x1b[K")
        assert piped.communicate(bytes(2))[1] == b""
        quiet.communicate(bytes(2))
    assert not select.select([ours_too], [], [], 0)[0]
    for end in (ours, theirs, ours_too, theirs_too):
        os.close(end)
    assert (piped.returncode, shown.returncode, quiet.returncode) == (0, 0, 0)


def test_raw_samples_are_kept_off_a_terminal():
    ours, theirs = pty.openpty()
    words = [TOOL, "convert", "-", "-", "--format", "cu8"]
    result = subprocess.run(words, input=bytes(2), stdout=theirs, stderr=subprocess.PIPE)
    os.close(ours)
    os.close(theirs)
    assert result.returncode == 1
    assert b"would go to the terminal" in result.stderr
