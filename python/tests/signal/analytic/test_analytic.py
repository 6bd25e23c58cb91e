from hypothesis import assume, given
from hypothesis import strategies as st
from scipy_oracle import REAL_TYPES, axes_of, axis_lists_of, check, shapes, signals
from support import INEXACT


@given(st.data(), st.none() | st.integers(1, 40))
def test_hilbert(device, data, n):
    x = data.draw(signals(types=REAL_TYPES))
    check("hilbert", x, n, data.draw(axes_of(x)))


@given(st.data(), st.tuples(*[st.sampled_from([1, 3, 7, 9])] * 2))
def test_hilbert2_at_odd_lengths(device, data, lengths):
    x = data.draw(signals(shapes(3), REAL_TYPES))
    check("hilbert2", x, lengths, data.draw(axis_lists_of(x, 2, 2)))


@given(st.data(), st.none() | st.integers(1, 20), st.sampled_from(["lowpass", "all", None]))
def test_envelope(device, data, n_out, residual):
    x = data.draw(signals(types=INEXACT))
    axis = data.draw(axes_of(x))
    n = x.shape[axis]
    start = data.draw(st.integers(-(n // 2), (n - 1) // 2))
    stop = data.draw(st.integers(start + 1, (n + 1) // 2))
    assume(start != 0 and stop != 0)  # SciPy misreads such bands.
    check("envelope", x, (start, stop), n_out=n_out, residual=residual, axis=axis)
