"""WAV as recorders leave it, and the tags of WAV and FLAC, on files put together byte by byte."""

import os
import struct
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest
import scipy.io.wavfile
from hypothesis import given
from hypothesis import strategies as st

import cisoid as cs

pytestmark = [
    pytest.mark.filterwarnings("error::cisoid.io.FileWarning"),
    pytest.mark.filterwarnings("ignore:Chunk .non-data."),  # SciPy's, of any chunk but its own.
]

LEVELS = np.arange(-100, 100, dtype="<i2") * 300
X = LEVELS / 32768


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sound")


def chunk(name, body, size=None):
    return (
        name + struct.pack("<I", len(body) if size is None else size) + body + bytes(len(body) % 2)
    )


def fmt(channels=1, bits=16, mask=None):
    frame = channels * bits // 8
    body = struct.pack(
        "<HHIIHH", 1 if mask is None else 0xFFFE, channels, 8000, 8000 * frame, frame, bits
    )
    if mask is not None:
        body += struct.pack("<HHI", 22, bits, mask) + bytes.fromhex(
            "0100000000001000800000aa00389b71"
        )
    return chunk(b"fmt ", body)


def riff(*chunks):
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))


def chunks_of(wav):
    found, at = {}, 12
    assert struct.unpack_from("<I", wav, 4) == (len(wav) - 8,)
    while at < len(wav):
        name, size = struct.unpack_from("<4sI", wav, at)
        found[name] = wav[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    assert at == len(wav)
    return found


def read(folder, data, piped=False, name="in.wav"):
    """The recording and its warnings, from a file or from a named pipe."""
    path = folder / name
    path.unlink(missing_ok=True)

    def write():
        with open(path, "wb", buffering=0) as file:
            file.write(data)

    writer = threading.Thread(target=write)
    if piped:
        os.mkfifo(path)
    writer.start()
    if not piped:
        writer.join()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        recording = cs.io.read(path)
    writer.join()
    return recording, " ".join(str(w.message) for w in caught)


@given(
    data=st.binary(max_size=300) | st.text("ABab1 ", max_size=300).map(str.encode),
    counted=st.integers(0, 300),
    piped=st.booleans(),
)
def test_samples_past_a_stale_size_are_read_whatever_they_spell(folder, data, counted, piped):
    data = data + b"\x01" * (8 + len(data) % 2)
    counted = min(counted, len(data) - 8) // 2 * 2
    got, said = read(folder, riff(fmt(), chunk(b"data", data[:counted])) + data[counted:], piped)
    np.testing.assert_array_equal(got.samples, np.frombuffer(data, "<i2") / 32768)
    assert f"counts {counted // 2} frames" in said or (piped and counted == 0)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("inside", "appended"),
    [
        (chunk(b"JUNK", b"abc"), b""),
        (chunk(b"PEAK", b"short") + chunk(b"zzzz", bytes(8)), b"junk after chunks"),
        (b"", chunk(b"LIST", b"INFO")),
        (b"", b"TAG" + b"x" * 125),
        (b"", b"ID3\x03\x00" + bytes(300)),
        (b"", bytes(2)),
    ],
)
@pytest.mark.parametrize("frames", [0, 3, 4])
def test_what_follows_the_samples_is_not_taken_for_more(tmp_path, piped, inside, appended, frames):
    wav = riff(fmt(bits=8), chunk(b"data", b"\xc0" * frames), inside) + appended
    got, said = read(tmp_path, wav, piped)
    assert got.samples.tolist() == [0.5] * frames
    assert not said or (piped and "too late to be read" in said)


@pytest.mark.parametrize("piped", [False, True])
def test_zeros_that_fill_the_last_sector_are_no_samples(tmp_path, piped):
    wav = riff(fmt(), chunk(b"data", b"\0\x40" * 3)).ljust(2048, b"\0")
    got, said = read(tmp_path, wav, piped)
    assert (got.samples.tolist(), said) == ([0.5] * 3, "")


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("size", [0xFFFFFFFF, 0x7FFFFFFF, 0x7FFFF000, 0x80000000])
def test_a_size_that_only_holds_a_place_is_no_promise(tmp_path, piped, size):
    got, said = read(tmp_path, riff(fmt(2), chunk(b"data", LEVELS.tobytes() * 99, size)), piped)
    np.testing.assert_array_equal(got.samples, np.tile(X, 99).reshape(-1, 2))
    assert (got.rate, said) == (8000, "")


@pytest.mark.parametrize("piped", [False, True])
def test_other_headers_give_the_same_samples(tmp_path, piped):
    data = LEVELS.tobytes()
    sizes = chunk(b"ds64", struct.pack("<QQQI", 72 + len(data), len(data), 200, 0))
    guid = bytes.fromhex("f3acd3118cd100c04f8edb8a")

    def w64(name, body):
        return name + guid + struct.pack("<Q", 24 + len(body)) + body + bytes(-len(body) % 8)

    wide = (
        b"wave"
        + guid
        + w64(b"fmt ", fmt()[8:] + bytes(2))
        + w64(b"data", data)
        + w64(b"junk", b"abc")
    )
    for wav in (
        riff(fmt(), chunk(b"PEAK", bytes(4)), chunk(b"data", data)),
        riff(fmt(), chunk(b"JUNK", b"odd")[:-1], chunk(b"data", data)),
        b"BW64\xff\xff\xff\xffWAVE" + sizes + fmt() + chunk(b"data", data, 0xFFFFFFFF),
        w64(b"riff", wide),
    ):
        got, said = read(tmp_path, wav, piped)
        np.testing.assert_array_equal(got.samples, X)
        assert not said


def test_sizes_that_wrapped_at_4_gib_are_unwrapped(tmp_path):
    wav = riff(fmt(), chunk(b"data", b"\x00\x40"), chunk(b"JUNK", b"abcd"))
    with open(tmp_path / "long.wav", "wb") as file:
        file.write(wav[:44])
        file.seek(2**32, os.SEEK_CUR)  # A hole takes no room.
        file.write(wav[44:])
    with cs.io.Reader(tmp_path / "long.wav") as reader:
        reader.seek(2**31 - 1)
        assert reader.read(9).tolist() == [0, 0.5]


def test_joined_wav_files_are_refused(tmp_path):
    with pytest.raises(cs.io.FileError, match="a second"):
        read(tmp_path, riff(fmt(), chunk(b"data", b"ab")) * 2)


def test_standard_input_with_no_format_is_wav():
    run = [sys.executable, "-c", "import cisoid.io as io; print(io.read('-').samples)"]
    wav = riff(fmt(), chunk(b"data", b"\x00\x40"))
    assert subprocess.run(run, input=wav, capture_output=True).stdout == b"[0.5]\n"
    assert b"give their format" in subprocess.run(run, input=bytes(99), capture_output=True).stderr


def auxi(frequency):
    start = struct.pack("<8H", 2023, 12, 0, 31, 23, 59, 59, 500)
    return chunk(b"auxi", start * 2 + struct.pack("<9I", frequency, *[0] * 8) + bytes(96))


@pytest.mark.parametrize("piped", [False, True])
def test_a_receivers_wav_is_complex_with_its_frequency(tmp_path, piped):
    xml = '<?xml version="1.0"?><Root><Definition RadioCenterFreq="5800000000"/></Root>'
    for described, frequency in [
        (auxi(7_100_000), 7.1e6),
        (auxi(4_000_000_000), 4e9),
        (auxi(0), None),
        (chunk(b"auxi", xml.encode("utf-16-le")), 5.8e9),
    ]:
        got, _ = read(tmp_path, riff(fmt(2), described, chunk(b"data", LEVELS.tobytes())), piped)
        np.testing.assert_array_equal(got.samples, X[::2] + 1j * X[1::2])
        assert got.frequency == frequency


def test_a_receivers_start_time_moves_on_by_the_cut(tmp_path):
    got, _ = read(tmp_path, riff(fmt(2), auxi(7_100_000), chunk(b"data", LEVELS.tobytes())))
    path = tmp_path / "out.wav"
    cs.io.write(
        path, got.samples, rate=100, frequency=got.frequency, start_time=0.75, tags=got.tags
    )
    assert struct.unpack_from("<16HI", chunks_of(path.read_bytes())[b"auxi"]) == (
        (2024, 1, 1, 1, 0, 0, 0, 250) + (2024, 1, 1, 1, 0, 0, 1, 250) + (7_100_000,)
    )


def write(path, x, streamed, **options):
    if not streamed:
        return cs.io.write(path, x, **options)
    with cs.io.Writer(path, **options) as writer:
        writer.write(x[:3])
        writer.write(x[3:])


@pytest.mark.parametrize("name", ["z.wav", "z.flac"])
@pytest.mark.parametrize("frequency", [None, 0, 7.1e6, 5.8e9, 100.5, -20])
@pytest.mark.parametrize("shape", [(200,), (100, 2), (0,)])
@pytest.mark.parametrize("streamed", [False, True])
def test_complex_sound_comes_back_complex(tmp_path, name, frequency, shape, streamed):
    z = np.resize(X - 1j * X[::-1], shape)
    write(tmp_path / name, z, streamed, rate=8000, frequency=frequency)
    got = cs.io.read(tmp_path / name)
    np.testing.assert_array_equal(got.samples, z)
    assert (got.frequency, got.tags) == (frequency, {})
    if name == "z.wav":
        stored = scipy.io.wavfile.read(tmp_path / name)[1]
        np.testing.assert_array_equal(stored.ravel(), z.view(float).ravel())


BEXT = (
    struct.pack(
        "<256s32s32s10s8sQH64s190x",
        b"Take 3",
        b"Desk",
        b"REF",
        b"2024-01-02",
        b"03:04:05",
        8000 * 3600,
        1,
        b"\x06\x0a",
    )
    + b"A=PCM,F=8000\r\n"
)
TAGGED = riff(
    fmt(4, mask=0x107),
    chunk(b"bext", BEXT),
    chunk(b"data", LEVELS.tobytes()),
    chunk(b"LIST", b"INFO" + chunk(b"INAM", "Café\0".encode()) + chunk(b"ITCH", b"Jos\xe9\0")),
)


@pytest.mark.parametrize("streamed", [False, True])
def test_tags_bwf_and_the_channel_mask_pass_through_flac_and_back(tmp_path, streamed):
    got, _ = read(tmp_path, TAGGED)
    assert (got.tags["title"], got.tags["bwf_description"]) == ("Café", "Take 3")
    assert (got.tags["channel_mask"], got.tags["bwf_time_reference"]) == ("0x107", "3600")
    for name in ("a.flac", "b.wav"):
        write(tmp_path / name, got.samples, streamed, rate=8000, format="int16", tags=got.tags)
        again = cs.io.read(tmp_path / name)
        assert again.tags == got.tags
        np.testing.assert_array_equal(again.samples, got.samples)
    assert b"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x0107" in (tmp_path / "a.flac").read_bytes()
    chunks = chunks_of((tmp_path / "b.wav").read_bytes())
    assert (chunks[b"fmt "], chunks[b"bext"]) == (fmt(4, mask=0x107)[8:], BEXT)


def test_the_time_reference_follows_a_cut_and_a_new_rate(tmp_path):
    got, _ = read(tmp_path, TAGGED)
    cs.io.write(tmp_path / "b.wav", got.samples, rate=48000, start_time=1.5, tags=got.tags)
    bext = chunks_of((tmp_path / "b.wav").read_bytes())[b"bext"]
    assert struct.unpack_from("<Q", bext, 338) == (48000 * 3601.5,)


@pytest.mark.parametrize(
    ("name", "tags", "dropped"),
    [
        ("x.wav", {"title": "a", "albumartist": "b"}, "albumartist"),
        ("x.wav", {"comment": "a" * 99_999, "bwf_originator": "b" * 33}, "bwf_originator, comment"),
        ("x.wav", {"channel_mask": "0x3f"}, "channel_mask"),
        (
            "x.flac",
            {"channel_mask": "0x3f", "a=b": "c", "picture": b"no"},
            "a=b, channel_mask, picture",
        ),
        ("x.npy", {"title": "a", "software": "b"}, "title"),
        ("x.sigmf-meta", {"artist": "a"}, "artist"),
    ],
)
def test_tags_that_cannot_be_kept_are_named(tmp_path, name, tags, dropped):
    with pytest.warns(cs.io.FileWarning, match=f"{name}: these tags could not be kept: {dropped}$"):
        cs.io.write(tmp_path / name, X, rate=8000, tags=tags)
    np.testing.assert_array_equal(cs.io.read(tmp_path / name).samples, X)


def test_a_chunk_that_is_not_read_is_named_when_it_is_lost(tmp_path):
    got, _ = read(tmp_path, riff(fmt(), chunk(b"cue ", b"\x01" * 28), chunk(b"data", b"ab")))
    with pytest.warns(cs.io.FileWarning, match="could not be kept: cue chunk$"):
        cs.io.write(tmp_path / "x.wav", got.samples, rate=8000, tags=got.tags)


@pytest.mark.parametrize("streamed", [False, True])
def test_the_largest_wav_header_is_whole(tmp_path, streamed):
    tags = {"bwf_coding_history": "h" * 20_000, "comment": "c" * 19_000, "id3": b"ID3\x04" * 60}
    write(tmp_path / "x.wav", X, streamed, rate=8000, tags=tags)
    assert cs.io.read(tmp_path / "x.wav").tags == tags
    np.testing.assert_array_equal(scipy.io.wavfile.read(tmp_path / "x.wav")[1], X)


TEXT = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), min_size=1)


@given(
    st.dictionaries(st.sampled_from(["title", "artist", "comment"]), TEXT | st.tuples(TEXT, TEXT)),
    st.sampled_from(["x.wav", "x.flac"]),
)
def test_any_text_comes_back(folder, tags, name):
    cs.io.write(folder / name, X, rate=8000, tags=tags)
    got = cs.io.read(folder / name)
    assert got.tags == tags
    np.testing.assert_array_equal(got.samples, X)


def test_flac_keeps_any_comment_and_its_pictures(tmp_path):
    image = bytes(range(256)) * 999
    picture = struct.pack(">II9sI4II", 3, 9, b"image/png", 0, 1, 1, 24, 0, len(image)) + image
    tags = {"albumartist": "a", "replaygain_track_gain": "-3 dB", "picture": picture}
    cs.io.write(tmp_path / "x.flac", np.tile(X, 200), rate=8000, tags=tags)
    with cs.io.Reader(tmp_path / "x.flac") as reader:
        assert reader.info.tags == tags
        reader.seek(30_000)
        np.testing.assert_array_equal(reader.read(200), X)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4"])
@pytest.mark.parametrize("name", ["x.wav", "x.flac", "x.sigmf-meta"])
def test_integers_keep_their_level(tmp_path, dtype, name):
    limits = np.iinfo(dtype)
    levels = np.tile(np.arange(256), 300) * 2 ** (limits.bits - 8) + limits.min
    format = "int24" if name == "x.flac" and limits.bits == 32 else None
    report = cs.io.write(tmp_path / name, levels.astype(dtype), rate=8000, format=format)
    assert report.clipped == 0
    assert report.format.endswith(format or str(limits.bits))
    got = cs.io.read(tmp_path / name).samples
    np.testing.assert_array_equal(got, np.tile(np.arange(-128, 128), 300) / 128)


def test_floats_far_past_full_scale_are_not_clipped(tmp_path):
    with pytest.raises(cs.io.FileError, match="reaches 30000, but full scale is 1"):
        cs.io.write(tmp_path / "x.flac", LEVELS.astype(float), rate=8000)
    assert not list(tmp_path.iterdir())
