"""cisoid.io, against NumPy's, SciPy's and Python's own readers and writers."""

import csv
import os
import subprocess
import sys
import wave

import numpy as np
import pytest
import scipy.io.wavfile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import cisoid as cs

pytestmark = pytest.mark.filterwarnings("error::cisoid.io.FileWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("io")


def levels(*shape):
    return np.random.default_rng(1).integers(-128, 128, shape) / 128


ANY_ARRAY = arrays.arrays(
    st.one_of(
        arrays.boolean_dtypes(),
        arrays.integer_dtypes(),
        arrays.unsigned_integer_dtypes(),
        arrays.floating_dtypes(),
        arrays.complex_number_dtypes(),
    ),
    arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4),
)


@given(ANY_ARRAY, st.sampled_from("CF"), st.integers(1, 3))
def test_npy_files_pass_to_and_from_numpy(folder, x, order, step):
    np.save(folder / "theirs.npy", x.copy(order))
    got = cs.io.read(folder / "theirs.npy").samples
    expected = x.astype("f4" if x.dtype.char == "e" else x.dtype.newbyteorder("="))
    np.testing.assert_array_equal(got, expected, strict=True)

    with cs.io.Writer(folder / "ours.npy") as writer:
        writer.write(got[:0] if x.ndim else got)
        for block in cs.io.Reader(folder / "theirs.npy").blocks(step) if x.ndim else ():
            writer.write(block)
    np.testing.assert_array_equal(np.load(folder / "ours.npy"), expected, strict=True)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_iq_pairs_the_last_axis_of_any_type_of_file(tmp_path, dtype, order):
    parts = np.arange(24).reshape(3, 2, 4).astype(dtype, order)
    np.save(tmp_path / "x.npy", parts)
    got = cs.io.read(tmp_path / "x.npy", iq=True, conjugate=True).samples
    np.testing.assert_array_equal(got, parts[..., ::2] - 1j * parts[..., 1::2])
    assert got.dtype == np.result_type(dtype, np.complex64)
    (tmp_path / "x.csv").write_text("a,b\n5,2\n3,4\n9,1\n")
    with cs.io.Reader(tmp_path / "x.csv", iq=True) as reader:
        reader.seek(1)
        assert reader.read(9).tolist() == [3 + 4j, 9 + 1j]
        assert (reader.info.channels, reader.info.frame_shape) == (1, ())
    np.save(tmp_path / "x.npy", parts[..., :3])
    with pytest.raises(cs.io.FileError, match="even number of channels, and the file has 3"):
        cs.io.read(tmp_path / "x.npy", iq=True)


@pytest.mark.parametrize(
    "name",
    [
        "real.wav",
        "real.flac",
        "real.csv",
        "complex.wav",
        "complex.csv",
        "complex.npy",
        "complex.sigmf-meta",
    ],
)
def test_files_that_the_first_release_wrote_give_their_values(name):
    path = os.path.join(os.environ.get("CISOID_DATA", ""), "released", name)
    if not os.path.exists(path):
        pytest.skip("needs released under $CISOID_DATA")
    ramp = np.arange(8) / 16
    got = cs.io.read(path, iq="complex" in name)
    np.testing.assert_array_equal(
        got.samples, ramp + 1j * ramp[::-1] if "complex" in name else ramp
    )
    assert got.rate == (None if name.endswith(".npy") else 8000)
    if name == "complex.wav":  # Nothing in it says that it is complex.
        np.testing.assert_array_equal(cs.io.read(path).samples.T, [ramp, ramp[::-1]])


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]))
    with pytest.raises(cs.io.FileError, match="objects.npy: pickled"):
        cs.io.read(tmp_path / "objects.npy")


@pytest.mark.parametrize(("format", "scale"), [("int16", 2**15), ("int24", 2**31), ("float32", 1)])
@pytest.mark.filterwarnings("ignore:Chunk .non-data.")  # libsndfile pads a float file's header.
@pytest.mark.parametrize("shape", [(101, 2), (9,), (0,)])
def test_scipy_reads_our_wav_files_whole_or_streamed(tmp_path, format, scale, shape):
    x = levels(*shape)
    cs.io.write(tmp_path / "whole.wav", x, rate=8000, format=format)
    with cs.io.Writer(tmp_path / "streamed.wav", rate=8000, format=format) as writer:
        writer.write(x[:7])
        writer.write(x[7:])
    for name in ("whole.wav", "streamed.wav"):
        rate, stored = scipy.io.wavfile.read(tmp_path / name)
        assert rate == 8000
        np.testing.assert_array_equal(stored / scale, x)


def test_a_whole_wav_file_has_the_plainest_header(tmp_path):
    cs.io.write(tmp_path / "x.wav", [0.5], rate=8000, format="int16")
    with wave.open(str(tmp_path / "x.wav")) as file:
        assert file.readframes(9) == b"\x00\x40"
    assert (tmp_path / "x.wav").stat().st_size == 46


def test_samples_go_to_a_device_only_if_it_is_named(tmp_path, device):
    path, x = tmp_path / "x.flac", levels(50, 2)
    report = cs.io.write(path, cs.asarray(x.T, device=device).T, rate=44100, format="int16")
    assert report == cs.io.WriteReport(frames=50, clipped=0, format="int16", raw_format=None)
    assert isinstance(cs.io.read(path).samples, np.ndarray)
    reader = cs.io.Reader(path, device=device)
    for got in (cs.io.read(path, device=device).samples, reader.read(99)):
        assert got.device == device
        np.testing.assert_array_equal(np.asarray(got), x)
    info = reader.info
    assert (info.type, info.frames, info.frame_shape, info.channels) == ("flac", 50, (2,), 2)
    assert (info.dtype, info.rate, info.format) == (np.float32, 44100, "int16")
    assert reader.position == 50


def test_a_warning_comes_once_and_points_at_the_caller(tmp_path):
    (tmp_path / "cut.iq").write_bytes(bytes(6))
    with pytest.warns(cs.io.FileWarning) as caught:
        assert len(list(cs.io.Reader(tmp_path / "cut.iq", raw_format="ci16").blocks(1))) == 1
        with cs.io.Writer(tmp_path / "loud.iq", raw_format="ri8") as writer:
            writer.write([2.0])
        assert cs.io.write(tmp_path / "loud.iq", [2.0], raw_format="ri8").clipped == 1
    assert [w.filename for w in caught] == [__file__] * 3
    assert "cut.iq: the last frame is cut short" in str(caught[0].message)


def test_only_a_forgotten_commit_gives_a_warning(tmp_path):
    with pytest.warns(cs.io.FileWarning, match="x.npy: the Writer was never committed") as caught:
        cs.io.Writer(tmp_path / "unused.npy")
        for end in (cs.io.Writer.commit, cs.io.Writer.discard):
            writer = cs.io.Writer(tmp_path / f"{end.__name__}.npy")
            writer.write([1, 2])
            end(writer)
            del writer
        cs.io.Writer(tmp_path / "x.npy").write([1, 2])
    assert len(caught) == 1
    assert [p.name for p in tmp_path.iterdir()] == ["commit.npy"]


def test_an_exception_discards_the_output(tmp_path):
    (tmp_path / "x.npy").write_text("old")
    with pytest.raises(KeyboardInterrupt), cs.io.Writer(tmp_path / "x.npy") as writer:
        writer.write([1, 2])
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("x.npy", "old")]
    with pytest.raises(ValueError, match="committed or discarded"):
        writer.commit()


def test_bad_arguments_are_named(tmp_path):
    (tmp_path / "x.iq").write_bytes(bytes(4))
    with pytest.raises(ValueError, match="'cs12' is no raw format"):
        cs.io.read(tmp_path / "x.iq", raw_format="cs12")
    with pytest.raises(OSError, match="absent.wav: cannot open"):
        cs.io.read(tmp_path / "absent.wav")
    with cs.io.Reader(tmp_path / "x.iq", raw_format="cu8") as reader:
        with pytest.raises(TypeError, match="read: frames must be an integer"):
            reader.read(1.5)
        with pytest.raises(ValueError, match="at least 1"):
            reader.blocks(0)
    with pytest.raises(ValueError, match="closed"):
        reader.read(1)


def test_paths_and_text_need_not_be_utf8(tmp_path):
    path = os.fsencode(tmp_path) + b"/caf\xe9.csv"
    with open(path, "wb") as file:
        file.write(b"\xb5V\n1\n")
    assert cs.io.read(path).channel_names == ("\N{REPLACEMENT CHARACTER}V",)
    with pytest.raises(cs.io.FileError, match=r"caf\\xe9.csv: the samples are real"):
        cs.io.read(os.fsdecode(path), conjugate=True)


def test_a_dash_is_standard_input_or_output(tmp_path):
    program = """if True:
        import cisoid.io as io
        io.write("-", io.read("-", raw_format="ci16", conjugate=True).samples, raw_format="cu8")
    """
    run = [sys.executable, "-c", program]
    data, expected = bytes.fromhex("0040 00c0"), bytes.fromhex("c0 c0")
    assert subprocess.run(run, input=data, stdout=subprocess.PIPE).stdout == expected
    (tmp_path / "capture").write_bytes(b"header" + data)
    with open(tmp_path / "capture", "rb", buffering=0) as file:
        file.seek(6)
        assert subprocess.run(run, stdin=file, stdout=subprocess.PIPE).stdout == expected


def test_a_closed_pipe_is_a_broken_pipe_error(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    other_end = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    writer = cs.io.Writer(tmp_path / "pipe", raw_format="rf32")
    os.close(other_end)
    with pytest.raises(BrokenPipeError):
        writer.write([0.0])


@given(
    x=arrays.arrays(
        float,
        st.tuples(st.integers(2, 6), st.integers(1, 3)),
        elements=st.floats(allow_nan=False),
    ),
    marks=st.sampled_from([",.", ";,", "\t.", "\t,", ";.", ",,"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    titles=st.lists(st.sampled_from([["Run 7, Monday"], ["Gain", "10"], ["2024"], [], ["", ""]])),
    gap=st.sampled_from([[], [[]]]),
    name=st.sampled_from(["a.csv", "A.CSV", "a.tsv", "a.txt"]),
)
def test_a_table_saved_in_any_way_gives_the_same(
    folder, x, marks, quoting, newline, encoding, titles, gap, name
):
    separator, decimal = marks
    names = [f"µV; {k}" for k in range(x.shape[1])]
    with open(folder / name, "w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=newline)
        writer.writerows([*titles, ["Time (ms)", *names], *gap])
        for k, row in enumerate(x.tolist()):
            writer.writerows([[repr(v).replace(".", decimal) for v in (k / 2 - 1, *row)], *gap])
    got = cs.io.read(folder / name)
    np.testing.assert_array_equal(got.samples.reshape(x.shape), x)
    assert (got.rate, got.start_time, got.channel_names) == (2000, -0.001, tuple(names))


@given(
    st.lists(st.text("ab1 .,;\t\n\"'=+-@#é", max_size=5), min_size=1, max_size=3),
    st.sampled_from([("x.csv", ","), ("x.tsv", "\t")]),
    st.none() | st.floats(1e-3, 1e10),
)
def test_our_tables_come_back_and_hold_no_formula(folder, names, kind, rate):
    path, x = folder / kind[0], levels(4, len(names)) / 3
    cs.io.write(path, x, rate=rate, channel_names=names)
    with open(path, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter=kind[1])
    assert not any(cell.startswith(tuple("=+-@\t")) for cell in header)
    np.testing.assert_array_equal(np.array(rows, float)[:, -len(names) :], x)
    got = cs.io.read(path)
    np.testing.assert_array_equal(got.samples.reshape(x.shape), x)
    assert got.channel_names == tuple(name.rstrip(" \t") for name in names)
    assert got.rate == (rate and pytest.approx(rate, rel=1e-12))


@pytest.mark.parametrize("x", [levels(5), levels(5, 3) / 3, levels(5, 2) * (1 - 3j)])
def test_text_passes_to_and_from_numpy(tmp_path, x):
    np.savetxt(tmp_path / "theirs.txt", x, header="made by a test")
    np.testing.assert_array_equal(cs.io.read(tmp_path / "theirs.txt").samples, x, strict=True)
    cs.io.write(tmp_path / "ours.txt", x)
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "ours.txt", x.dtype), x)
