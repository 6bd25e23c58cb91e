"""SigMF recordings, against the format's own package."""

import json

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
    for key in ("core:author", "core:geolocation", "core:extensions", "antenna:model"):
        assert metadata["global"][key] == SOURCE["global"][key]
    assert metadata["global"].keys().isdisjoint({"core:offset", "core:sha512", "core:hw"})


def test_metadata_follows_a_cut(tmp_path):
    early = derive(tmp_path, 50, rate=1000, frequency=1e6, start_time=0.2)
    assert places(early) == [("early", 0, 50)]
    assert early["captures"] == [{"core:sample_start": 0, "core:frequency": 1e6}]
    late = derive(tmp_path, 350, rate=1000, frequency=1e6, start_time=0.65)
    assert places(late) == [("late", 50, 300)]
    assert late["captures"] == [{"core:sample_start": 0, "core:frequency": 2e6}]


def test_with_no_rate_annotations_are_dropped_with_a_warning(tmp_path):
    with pytest.warns(cs.io.FileWarning, match="annotations and later captures are dropped"):
        assert derive(tmp_path, 1000)["annotations"] == []
