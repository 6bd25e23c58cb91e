import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "heartbeats.py"))


@pytest.fixture
def run(monkeypatch, capsys):
    def output(*arguments):
        monkeypatch.setattr(sys, "argv", ["heartbeats.py", *map(str, arguments)])
        EXAMPLE["main"]()
        return capsys.readouterr().out

    return output


def recording(name):
    path = Path(os.environ.get("CISOID_DATA", ""), "ecg", name)
    if not path.exists():
        pytest.skip(f"no ecg/{name} in $CISOID_DATA")
    return path


def test_finds_the_beats_that_it_made_and_no_others(run):
    times = np.array(run("--times").split(), float)
    np.testing.assert_allclose(times, EXAMPLE["made_up_ecg"]()[1], rtol=0, atol=0.01)
    assert run().startswith("73 beats in 60 s")


def test_finds_every_marked_beat_of_a_real_recording(run):
    marked = np.loadtxt(recording("mitdb100_5min_beats.txt"), usecols=0) / 360
    times = np.array(run(recording("mitdb100_5min.npy"), "--fs=360", "--times").split(), float)
    np.testing.assert_allclose(times, marked, rtol=0, atol=0.01)
    assert run(recording("mitdb100_10s.csv")).startswith(f"{sum(marked < 10)} beats in 10 s")


def test_asks_for_a_missing_rate(run, tmp_path, capsys):
    np.save(tmp_path / "ecg.npy", np.zeros(1000))
    with pytest.raises(SystemExit):
        run(tmp_path / "ecg.npy")
    assert "give it as --fs" in capsys.readouterr().err
