import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "radar.py"))


def test_finds_each_target_within_a_cell_and_nothing_else(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["radar.py"])
    EXAMPLE["main"]()
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    ranges, speeds, _ = np.transpose(EXAMPLE["TARGETS"])
    np.testing.assert_allclose([float(words[0]) * 1e3 for words in lines], ranges, atol=20)
    np.testing.assert_allclose([float(words[3]) for words in lines], speeds, atol=0.5)


def test_draws_the_map(monkeypatch, tmp_path):
    image = pytest.importorskip("matplotlib.image")
    monkeypatch.setattr(sys, "argv", ["radar.py", "--plot", str(tmp_path / "map.png")])
    EXAMPLE["main"]()
    assert len(np.unique(image.imread(tmp_path / "map.png"))) > 100
