"""Tables with random layouts and times, against NumPy."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cisoid as cs

RATES = st.sampled_from([0.5, 100, 360, 44100, 1e6, 2.5e9])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def save(path, rows, marks=",."):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=marks[0]).writerows(
            [c if isinstance(c, str) else f"{c:.9e}".replace(".", marks[1]) for c in row]
            for row in rows
        )


@given(
    rate=RATES,
    shape=st.tuples(st.integers(8, 300), st.integers(1, 3)),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
    source=st.sampled_from(["unit", "line of units", "above", "beside", "count"]),
    blank_rows=st.integers(0, 2),
)
def test_the_rate_may_be_given_in_any_place(path, rate, shape, marks, source, blank_rows):
    x = np.random.default_rng(1).integers(-999, 999, shape) / 8
    names = [f"Kanava {k}" for k in range(shape[1])]
    k = np.arange(-blank_rows, len(x))
    times = {"count": k, "line of units": k / rate * 1e3}.get(source, k / rate)
    rows = [[t, *row] for t, row in zip(times, [[]] * blank_rows + x.tolist(), strict=True)]
    settings = [["Model", "X 1"], ["Sample Interval", 1 / rate], ["Probe", 10]]
    if source == "unit":
        rows = [["Aika (s)", *names], *rows]
    elif source == "line of units":
        rows = [["Aika", *names], ["ms", *["V"] * len(names)], *rows]
    elif source == "beside":
        margin = settings + [["", ""]] * len(rows)
        rows = [[*side, "", *row] for side, row in zip(margin, rows, strict=False)]
    else:
        rows = [*settings, ["Data"], *rows]
    save(path, rows, marks)
    got = cs.io.read(path)
    np.testing.assert_array_equal(got.samples.reshape(shape), x)
    assert got.rate == pytest.approx(rate, rel=1e-9)
    assert got.start_time == 0


@given(st.lists(st.integers(1, 40), min_size=2, max_size=200))
def test_even_interpolates_as_numpy_does(path, steps):
    t = np.cumsum([3, *steps, 1, 100]) / 64
    x = np.random.default_rng(1).integers(-999, 999, (len(t), 2)) / 8
    save(path, [["time", "a", "b"], *np.column_stack([t, x]).tolist()])
    with pytest.raises(cs.io.FileError, match="--even"):
        cs.io.read(path)
    got = cs.io.read(path, even=True)
    grid = got.start_time + np.arange(len(got.samples)) / got.rate
    assert len(grid) >= len(t)
    assert (grid[0], grid[-1]) == (t[0], pytest.approx(t[-1], abs=0.01 / got.rate))
    expected = np.column_stack([np.interp(grid, t, column) for column in x.T])
    np.testing.assert_allclose(got.samples, expected, atol=1e-8)
