"""cisoid.dask on any chunks, against SciPy on whole arrays."""

import os
import signal as signals
from functools import partial

import hypothesis.strategies as st
import numpy as np
import pytest
import scipy.fft
import scipy.signal
from hypothesis import given
from support import INEXACT, assert_matches, chunks_of, noise

import cisoid as cs

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
csd = pytest.importorskip("cisoid.dask")

LOCAL_EXTENSIONS = "constant edge smooth symmetric reflect antisymmetric antireflect".split()
modes = st.sampled_from(["full", "same", "valid"])


@st.composite
def chunked(draw, lengths, dtypes=INEXACT):
    """Noise, and the same as a Dask array in uneven chunks, some of them empty."""
    shape = [draw(st.integers(*length)) for length in lengths]
    x = noise(shape, draw(st.sampled_from(dtypes)), draw(st.integers(0, 9)))
    return x, da.from_array(x, draw(chunks_of(shape)))


def assert_computes(lazy, want, scale=1):
    assert (lazy.shape, lazy.dtype) == (want.shape, want.dtype)
    assert_matches(lazy.compute(scheduler="synchronous"), want, scale)


@pytest.mark.parametrize("name", ["convolve", "correlate"])
@given(a=chunked([(1, 90)], ["complex128"]), b=chunked([(1, 30)], ["complex128"]), mode=modes)
def test_convolution_on_any_chunks_with_either_operand_the_longer(device, name, a, b, mode):
    ours, theirs = getattr(csd, name), getattr(scipy.signal, name)
    assert_computes(ours(a[1], b[0], mode), theirs(a[0], b[0], mode), 10)
    assert_computes(ours(b[1], a[1], mode), theirs(b[0], a[0], mode), 10)


@given(chunked([(5, 25), (4, 12)], ["int16"]), chunked([(1, 5), (1, 4)], ["int8"]), modes)
def test_integers_on_two_axes_are_exact(device, a, b, mode):
    want = scipy.signal.correlate(a[0].astype(int), b[0].astype(int), mode, "direct")
    assert_computes(csd.correlate(a[1], b[1], mode, "direct"), want)


@given(
    chunked([(1, 3), (20, 150)], ["float64", "complex128"]),
    st.integers(1, 19),
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from(LOCAL_EXTENSIONS),
)
def test_upfirdn_on_any_chunks(device, x, numtaps, up, down, mode):
    h = noise(numtaps)
    want = scipy.signal.upfirdn(h, x[0], up, down, mode=mode)
    assert_computes(csd.upfirdn(h, x[1], up, down, mode=mode), want, 100)


@given(
    chunked([(1, 400), (1, 3)]),
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from([("kaiser", 5.0), "hann", [0.5, 0.25], noise(13, "int8") / np.float32(8)]),
)
def test_resample_poly_on_any_chunks(device, x, up, down, window):
    want = scipy.signal.resample_poly(x[0], up, down, window=window)
    assert_computes(csd.resample_poly(x[1], up, down, window=window), want, 20)


@pytest.mark.parametrize("padtype", LOCAL_EXTENSIONS)
def test_resample_poly_extends_only_the_signals_own_ends(device, padtype):
    x = noise(300)
    got = csd.resample_poly(da.from_array(x, 7), 3, 2, padtype=padtype)
    assert got.npartitions > 5
    assert_computes(got, scipy.signal.resample_poly(x, 3, 2, padtype=padtype), 10)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (partial(csd.hilbert, N=20), partial(scipy.signal.hilbert, N=20)),
        (partial(csd.envelope, n_out=8), partial(scipy.signal.envelope, n_out=8)),
        (partial(csd.resample, num=11), partial(scipy.signal.resample, num=11)),
        *(
            (partial(getattr(csd, f), norm="ortho"), partial(getattr(scipy.fft, f), norm="ortho"))
            for f in ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
        ),
    ],
)
@pytest.mark.parametrize("chunks", [(2, -1, 3), ((0, 5), 5, 1)])
def test_row_wise_functions(device, ours, theirs, chunks):
    x = noise((5, 16, 4))
    assert_computes(ours(da.from_array(x, chunks), axis=1), theirs(x, axis=1))
    assert_computes(ours(da.from_array(x[0, :, 0], 5)), theirs(x[0, :, 0]))


def test_arrays_with_no_axes_or_no_samples(device):
    assert_computes(csd.correlate(2.0, 3j), np.array(-6j))
    assert_computes(csd.resample_poly(da.zeros(0), 2, 1), np.zeros(0))
    assert_computes(csd.upfirdn([1, 1], da.zeros((0, 5), chunks=2)), np.zeros((0, 6)))


def test_calls_that_differ_do_not_share_tasks(device):
    x = noise(200)
    lazy = da.from_array(x, 50)
    options = [{"window": "hann"}, {"window": "hamming"}, {"window": [1.0]}, {"window": [2.0]}]
    results = da.compute(*(csd.resample_poly(lazy, 1, 2, **option) for option in options))
    for got, option in zip(results, options, strict=True):
        assert_matches(got, scipy.signal.resample_poly(x, 1, 2, **option))


def test_the_graph_grows_with_the_chunks_and_not_with_the_filter():
    x = da.ones(3000, chunks=1)
    assert len(csd.convolve(x, np.ones(500)).dask) < 5 * x.npartitions
    assert len(csd.resample_poly(x, 1, 25).dask) < 6 * x.npartitions


def test_bad_arguments_are_refused_before_any_work():
    x = da.ones((10, 4), chunks=2)
    for call, text in [
        (lambda: csd.convolve(x, [1, 2]), r"convolve: in1 has shape \(10, 4\) and in2 .* \(2,\)"),
        (lambda: csd.upfirdn(np.ones((2, 3)), x), r"1-D, but have shape \(2, 3\)"),
        (lambda: csd.convolve(x, np.ones((2, 5)), "valid"), "at least as long"),
        (lambda: csd.correlate(x, x, "middle"), "middle"),
        (lambda: csd.resample_poly(x, 0, 1), "at least 1"),
        (lambda: csd.resample_poly(x, 2, 1, padtype="mean"), "needs the whole signal"),
        (lambda: csd.upfirdn([1], x, mode="wrap"), "needs the whole signal"),
        (lambda: csd.hilbert(x[x > 0]), "compute_chunk_sizes"),
        (lambda: csd.hilbert(x * 1j), "hilbert: "),
        (lambda: csd.map_rows(lambda rows: cs.sum(rows, axis=-1), x), "keepdims"),
    ]:
        with pytest.raises(ValueError, match=text):
            call()


def test_a_statistic_works_on_whole_rows(device):
    x = noise((30, 4))
    got = csd.resample_poly(da.from_array(x, (-1, 1)), 2, 3, padtype="mean")
    assert_computes(got, scipy.signal.resample_poly(x, 2, 3, padtype="mean"))


def test_a_recording_is_read_only_when_it_is_computed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.zeros(4000, "int16").tofile("x.bin")
    lazy = csd.read("x.bin", chunks=300, raw_format="ci16", channels=2)
    assert (lazy.chunks[0], lazy.dtype) == ((300, 300, 300, 100), "complex64")

    counts = noise(4000, "int16")
    counts.tofile("x.bin")
    monkeypatch.chdir("/")
    assert_computes(lazy, (counts / 32768).astype("float32").view("complex64").reshape(-1, 2))

    counts[:400].tofile(tmp_path / "x.bin")
    with pytest.raises(cs.io.FileError, match="has changed"):
        lazy.compute()


def test_a_job_on_worker_processes_survives_the_death_of_one(tmp_path):
    x = noise(200_000, "float32") / 8
    cs.io.write(tmp_path / "x.wav", x, rate=48000)
    marker = str(tmp_path / "killed")

    def kill_one_worker(block, block_id=None):
        if block_id == (10,) and not os.path.exists(marker):
            with open(marker, "w") as file:
                file.write(str(os.getpid()))
            os.kill(os.getpid(), signals.SIGKILL)
        return block

    slow = csd.resample_poly(csd.read(tmp_path / "x.wav", chunks=10_000), 147, 160)
    taps = noise(99, "float32") / 10
    result = csd.convolve(slow.map_blocks(kill_one_worker, meta=slow._meta), taps, "same")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.wait_for_workers(2)
        workers = set(client.run(os.getpid).values())
        got = client.compute(result).result(timeout=300)

    assert int((tmp_path / "killed").read_text()) in workers - {os.getpid()}
    assert_matches(
        got, scipy.signal.convolve(scipy.signal.resample_poly(x, 147, 160), taps, "same")
    )
