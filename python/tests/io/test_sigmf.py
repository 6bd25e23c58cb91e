"""SigMF recordings, against the format's own package."""

import hashlib
import io
import json
import tarfile

import numpy as np
import pytest

import cisoid as cs

sigmf = pytest.importorskip("sigmf")

SOURCE = {
    "global": {
        "core:datatype": "cf32_le",
        "core:version": "1.0.0",
        "core:sample_rate": 1000,
        "core:offset": 5000,
        "core:sha512": "0" * 128,
        "core:author": 'A. "Nonymous"',
        "core:hw": 7,
        "core:geolocation": {"type": "Point", "coordinates": [4.5, 52.0]},
        "core:extensions": [{"name": "antenna", "version": "1.0.0", "optional": True}],
        "antenna:model": "dipole",
        "undeclared:field": 1,
    },
    "captures": [
        {"core:sample_start": 5000, "core:frequency": 1e6, "core:datetime": "2020-01-02T03:04:05Z"},
        {"core:sample_start": 5600, "core:frequency": 2e6, "core:datetime": "2020-01-02T03:04:06Z"},
    ],
    "annotations": [
        {"core:sample_start": 5700, "core:sample_count": 300, "core:label": "late"},
        {"core:sample_start": 5100, "core:sample_count": 200, "core:label": "early"},
    ],
}


def validated(path):
    """The recording as the package reads it, once the JSON as written has passed its validator."""
    metadata = json.loads(path.read_text())
    sigmf.validate.validate(metadata)
    return sigmf.fromfile(str(path)), metadata


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("part", ["u8", "i8", "i16_le", "u16_be", "i32_be", "f32_le", "f64_be"])
@pytest.mark.parametrize("kind", "rc")
@pytest.mark.parametrize("shape", [(20,), (10, 2)])
def test_what_we_write_is_valid_and_reads_the_same(tmp_path, kind, part, shape):
    real, imag = np.random.default_rng(1).integers(-128, 128, (2, *shape)) / 128
    x = real + 1j * imag if kind == "c" else real
    path = tmp_path / "x.sigmf-meta"
    cs.io.write(path, x, raw_format=kind + part, rate=2.4e6, frequency=433.92e6)
    recording, metadata = validated(path)
    np.testing.assert_array_equal(recording.read_samples(), x)
    assert metadata["global"]["core:datatype"] == kind + part
    assert metadata["global"]["core:sample_rate"] == 2.4e6
    assert metadata["captures"] == [{"core:sample_start": 0, "core:frequency": 433.92e6}]


def test_it_is_valid_with_no_rate_or_frequency(tmp_path):
    cs.io.write(tmp_path / "x.sigmf-data", np.ones(3, np.complex64))
    recording, _ = validated(tmp_path / "x.sigmf-meta")
    assert recording.read_samples().tolist() == [1, 1, 1]


def test_we_read_what_the_package_writes(tmp_path):
    x = np.exp(1j * np.arange(9)).astype(np.complex64)
    x.tofile(tmp_path / "x.sigmf-data")
    recording = sigmf.SigMFFile(
        data_file=tmp_path / "x.sigmf-data",
        global_info={"core:datatype": "cf32_le", "core:sample_rate": 48000},
    )
    recording.add_capture(0, metadata={"core:frequency": 915e6})
    recording.tofile(tmp_path / "x.sigmf-meta")
    got = cs.io.read(tmp_path / "x.sigmf-meta")
    np.testing.assert_array_equal(got.samples, x, strict=True)
    assert (got.rate, got.frequency, got.raw_format) == (48000, 915e6, "cf32_le")


def derive(folder, frames, source=SOURCE, **options):
    path = folder / "x.sigmf-meta"
    cs.io.write(path, np.zeros(frames, np.complex64), sigmf_json=json.dumps(source), **options)
    return validated(path)[1]


def places(metadata):
    return [
        (a["core:label"], a["core:sample_start"], a["core:sample_count"])
        for a in metadata["annotations"]
    ]


@pytest.mark.filterwarnings("error")
def test_metadata_follows_resampling_and_shifting(tmp_path):
    metadata = derive(tmp_path, 100, rate=100, frequency=1e6 - 50)
    assert places(metadata) == [("early", 10, 20), ("late", 70, 30)]
    assert metadata["captures"] == [
        {**SOURCE["captures"][0], "core:sample_start": 0, "core:frequency": 1e6 - 50},
        {**SOURCE["captures"][1], "core:sample_start": 60, "core:frequency": 2e6 - 50},
    ]
    for key in ("core:author", "core:geolocation", "antenna:model", "undeclared:field"):
        assert metadata["global"][key] == SOURCE["global"][key]
    assert metadata["global"]["core:extensions"][:1] == SOURCE["global"]["core:extensions"]
    assert metadata["global"].keys().isdisjoint({"core:offset", "core:sha512", "core:hw"})


def test_metadata_follows_a_cut(tmp_path):
    early = derive(tmp_path, 50, rate=1000, frequency=1e6, start_time=0.2)
    assert places(early) == [("early", 0, 50)]
    assert early["captures"] == [
        {"core:sample_start": 0, "core:frequency": 1e6, "core:datetime": "2020-01-02T03:04:05.2Z"}
    ]
    late = derive(tmp_path, 350, rate=1000, frequency=1e6, start_time=0.65)
    assert places(late) == [("late", 50, 300)]
    assert late["captures"] == [
        {"core:sample_start": 0, "core:frequency": 2e6, "core:datetime": "2020-01-02T03:04:06.05Z"}
    ]


def test_with_no_rate_annotations_are_dropped_with_a_warning(tmp_path):
    with pytest.warns(cs.io.FileWarning, match="annotations and later captures are dropped"):
        assert derive(tmp_path, 1000)["annotations"] == []


@pytest.mark.filterwarnings("error")
def test_undeclared_fields_and_old_descriptions_are_kept(tmp_path):
    note = {"core:sample_start": 1, "core:description": "burst", "lab:snr": 3}
    source = {"global": {"core:datatype": "cf32_le", "site:name": "roof"}, "annotations": [note]}
    metadata = derive(tmp_path, 10, source)
    assert metadata["global"]["site:name"] == "roof"
    assert {e["name"] for e in metadata["global"]["core:extensions"]} == {"site", "lab"}
    assert metadata["annotations"] == [
        {"core:sample_start": 1, "core:comment": "burst", "lab:snr": 3}
    ]


@pytest.mark.filterwarnings("error")
def test_source_frames_place_annotations_with_no_rate(tmp_path):
    metadata = derive(tmp_path, 400, source_frames=(200, 2))
    assert places(metadata) == [("early", 0, 50), ("late", 250, 150)]
    with pytest.raises(cs.io.FileError, match="step above 0"):
        derive(tmp_path, 400, source_frames=(200, 0))


@pytest.mark.filterwarnings("error")
def test_with_no_rate_on_either_side_annotations_keep_their_frames(tmp_path):
    source = {**SOURCE, "global": {"core:datatype": "cf32_le", "core:offset": 5000}}
    assert places(derive(tmp_path, 1000, source)) == [("early", 100, 200), ("late", 700, 300)]


@pytest.mark.parametrize(
    ("time", "cut", "later"),
    [
        ("2023-12-31T23:59:59.75Z", 0.25, "2024-01-01T00:00:00Z"),
        ("2024-02-28T12:00:00.123456789Z", 86400, "2024-02-29T12:00:00.123456789Z"),
        ("2024-03-01T00:00:00Z", -0.001, "2024-02-29T23:59:59.999Z"),
        ("1955-11-05T14:00:00.000Z", 1e-6, "1955-11-05T14:00:00.000001Z"),
    ],
)
def test_the_date_and_time_move_on_by_the_cut(tmp_path, time, cut, later):
    source = {"global": {"core:sample_rate": 1e6}, "captures": [{"core:datetime": time}]}
    captures = derive(tmp_path, 4, source, rate=1000, start_time=cut)["captures"]
    assert captures == [{"core:sample_start": 0, "core:datetime": later}]


def metadata_of(fields, captures=()):
    return json.dumps({"global": {"core:datatype": "ri8", **fields}, "captures": list(captures)})


def test_the_checksum_is_checked_when_all_is_read_in_order(tmp_path):
    path, data = tmp_path / "x.sigmf-meta", b"head" + bytes(300_000) + b"end"
    fields = {"core:sha512": hashlib.sha512(data).hexdigest().upper(), "core:trailing_bytes": 3}
    captures = [{"core:sample_start": k, "core:header_bytes": 2} for k in (0, 70)]
    path.write_text(metadata_of(fields, captures))
    (tmp_path / "x.sigmf-data").write_bytes(data)
    assert len(cs.io.read(path).samples) == 300_000
    with cs.io.Reader(path) as reader:
        reader.read(1000)
        reader.seek(10)
        assert sum(map(len, reader.blocks(7777))) == 299_990
    for at in (0, 73, 200_000, len(data) - 1):
        (tmp_path / "x.sigmf-data").write_bytes(data[:at] + b"!" + data[at + 1 :])
        for read in (cs.io.read, lambda path: list(cs.io.Reader(path).blocks(1000))):
            with pytest.raises(cs.io.FileError, match="x.sigmf-data: .* match core:sha512"):
                read(path)
    with cs.io.Reader(path) as reader:
        reader.seek(1)
        assert len(reader.read(300_000)) == 299_999


@pytest.mark.filterwarnings("error")
def test_extensions_may_be_an_object_as_before_version_1(tmp_path):
    fields = {"core:extensions": {"antenna": "optional"}, "antenna:model": "dipole"}
    (tmp_path / "old.sigmf-meta").write_text(metadata_of(fields))
    (tmp_path / "old.sigmf-data").write_bytes(b"\x40")
    got = cs.io.read(tmp_path / "old.sigmf-meta")
    assert got.samples.tolist() == [0.5]
    assert derive(tmp_path, 1, json.loads(got.sigmf_json))["global"]["antenna:model"] == "dipole"


def test_we_read_the_archive_that_the_package_writes(tmp_path):
    x = np.exp(1j * np.arange(999)).astype(np.complex64)
    cs.io.write(tmp_path / "x.sigmf-meta", x, rate=48000, frequency=915e6)
    sigmf.fromfile(str(tmp_path / "x.sigmf-meta")).archive(str(tmp_path / "packed.sigmf"))
    got = cs.io.read(tmp_path / "packed.sigmf")
    np.testing.assert_array_equal(got.samples, x, strict=True)
    assert (got.rate, got.frequency) == (48000, 915e6)
    assert "core:sha512" in got.sigmf_json
    with pytest.raises(cs.io.FileError, match="read but not written"):
        cs.io.write(tmp_path / "packed.sigmf", x)


@pytest.mark.parametrize(
    ("format", "stem"),
    [(tarfile.USTAR_FORMAT, "x"), (tarfile.GNU_FORMAT, "x" * 120), (tarfile.PAX_FORMAT, "é" * 99)],
)
def test_an_archive_in_any_tar_format_holds_one_recording(tmp_path, format, stem):
    path = tmp_path / "x.sigmf"

    def read(members, cut=None):
        with tarfile.open(path, "w", format=format) as archive:
            for name, data in members.items():
                member = tarfile.TarInfo(f"folder/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        path.write_bytes(path.read_bytes()[:cut])
        return cs.io.read(path).samples.tolist()

    meta = {f"{stem}.sigmf-meta": metadata_of({}).encode()}
    pair = {f"{stem}.sigmf-data": b"\x40" * 5000, **meta}
    assert read({"._x.sigmf-meta": b"attributes", **pair}) == [0.5] * 5000
    for members, cut, cause in [
        (meta, None, "lacks"),
        ({**pair, "y.sigmf-meta": b"{}"}, None, "holds 2 recordings"),
        (pair, 3000, "cut short"),
    ]:
        with pytest.raises(cs.io.FileError, match=cause):
            read(members, cut)
