import shutil

import numpy as np
import pytest
from support import noise

import cisoid as cs


@pytest.fixture(scope="session")
def sample_files(tmp_path_factory):
    """A folder with the files that the manual's snippets read."""
    image_module = pytest.importorskip("PIL.Image")
    folder = tmp_path_factory.mktemp("samples")
    sound = np.cos(np.arange(48_000) / 10) / 4 + noise(48_000) / 20
    iq = np.exp(1j * np.arange(100_000)) / 4 + 0.1

    for name in "calls hum in master near recording take tone voice".split():
        cs.io.write(folder / f"{name}.wav", sound, rate=48_000, format="int16")
    cs.io.write(folder / "far.wav", np.roll(sound, 12), rate=48_000)
    cs.io.write(folder / "pulse.wav", sound[:100], rate=48_000)
    cs.io.write(folder / "pair.wav", np.stack([sound, np.roll(sound, 12)], 1), rate=48_000)
    cs.io.write(folder / "concert.flac", sound, rate=48_000, format="int16")
    cs.io.write(folder / "ecg.csv", noise((3600, 2)), rate=360)
    for name in "capture.sigmf-meta", "wide.sigmf-meta", "capture.bin", "weak.cu8":
        cs.io.write(folder / name, iq, rate=2e6, raw_format="cu8")
    for name, shape in {"ecg.npy": 3600, "in.npy": 1000, "taps.txt": 31}.items():
        cs.io.write(folder / name, noise(shape))
    np.save(folder / "rows.npy", noise((64, 4096), "float32"))

    scene = np.clip(128 + 40 * noise((140, 140)), 0, 255).astype("uint8")
    still, moved, chip = map(
        image_module.fromarray, [scene[4:132, :128], scene[:128, 3:131], scene[20:40, 30:50]]
    )
    for name in "before.png", "board.png", "first.tif":
        still.save(folder / name)
    for name in "after.png", "second.tif":
        moved.save(folder / name)
    chip.save(folder / "chip.png")
    still.save(folder / "pair.tif", save_all=True, append_images=[moved])

    for name in "script.py", "module.py", "neurokit2.py":
        (folder / name).write_text("import scipy.fft\nscipy.fft.fft([1.0, 2.0])\n")
    return folder


@pytest.fixture
def among_samples(sample_files, tmp_path, monkeypatch):
    """Makes a copy of that folder the working one."""
    shutil.copytree(sample_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
