"""Times whole jobs, each written once with SciPy's names, and prints a Markdown table.

On a GPU the peer is CuPy. On the CPU it is SciPy, with every core, and the inputs are a sixteenth
as large. Each result is checked against the peer's before it is timed.
"""

import argparse
import functools
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import scipy.fft
import scipy.signal
from timing import median_ms, print_header, spelt

import cisoid as cs

Library = SimpleNamespace  # Of xp, fft, signal and windows, which is sliding_window_view.
MILLION = 1 << 20


@dataclass
class Job:
    title: str
    formula: Callable[..., Any]  # Of a library, the signal, and then the tables.
    shape: tuple[int, ...]  # On a GPU.
    dtype: str
    tables: tuple[np.ndarray, ...]


JOBS: list[Job] = []


def job(title: str, shape: tuple[int, ...], dtype: str, *tables: np.ndarray) -> Callable[..., None]:
    single = [t.astype("complex64" if np.iscomplexobj(t) else "float32") for t in tables]
    return lambda formula: JOBS.append(Job(title, formula, shape, dtype, tuple(single)))


def noise(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    random = np.random.default_rng(sum(shape))
    if dtype == "complex64":
        return random.standard_normal((*shape, 2), "float32").view(dtype)[..., 0]
    return (random.standard_normal(shape, "float32") * (300 if dtype == "int16" else 1)).astype(
        dtype
    )


def mel_bands(count: int, bins: int) -> np.ndarray:
    """Triangles of equal width in mels, up to 8 kHz."""
    mels = np.log1p(np.linspace(0, 8000, bins) / 700)
    place = mels / mels[-1] * (count + 1)
    return np.maximum(0, 1 - abs(place[:, None] - np.arange(1, count + 1)))


@job(
    "Matched filters, and the peak of each", (32768, 2048), "complex64", noise((2048,), "complex64")
)
def _(lib: Library, templates: Any, spectrum: Any) -> Any:
    return abs(lib.fft.ifft(spectrum * templates.conj())).max(axis=1)


@job(
    "Range-Doppler maps", (64, 128, 4096), "complex64", noise((4096,), "complex64"), np.hanning(127)
)
def _(lib: Library, echoes: Any, matched: Any, window: Any) -> Any:
    compressed = lib.fft.ifft(lib.fft.fft(echoes) * matched)
    moving = compressed[:, 1:] - compressed[:, :-1]
    return abs(lib.fft.fft(moving * window[:, None], 128, axis=1)) ** 2


@job(
    "Filter bank of 512 channels", (32 * MILLION,), "complex64", scipy.signal.firwin(2048, 1 / 512)
)
def _(lib: Library, x: Any, taps: Any) -> Any:
    weighted = lib.windows(x, 2048)[::512] * taps
    return lib.fft.fft(weighted.reshape(-1, 4, 512).sum(axis=1))


@job("Power in 16 beams", (2 * MILLION, 16), "complex64", noise((16, 16), "complex64"))
def _(lib: Library, antennas: Any, weights: Any) -> Any:
    return abs(antennas @ weights) ** 2


@job("Log-mel features", (512, 128_000), "float32", np.hanning(512), mel_bands(64, 257))
def _(lib: Library, clips: Any, window: Any, bands: Any) -> Any:
    power = abs(lib.fft.rfft(lib.windows(clips, 512, axis=1)[:, ::256] * window)) ** 2
    return lib.xp.log10(power @ bands + 0.1)


@job("Spectrogram in dB", (64, MILLION), "float32")
def _(lib: Library, x: Any) -> Any:
    return 10 * lib.xp.log10(lib.signal.spectrogram(x, nperseg=1024)[2] + 0.01)


@job("Noise gate: `stft`, a gain, `istft`", (32, MILLION), "float32")
def _(lib: Library, x: Any) -> Any:
    cells = lib.signal.stft(x, nperseg=512)[2]
    return lib.signal.istft(cells * abs(cells) / (abs(cells) + 0.05), nperseg=512)[1]


@job("Coherence of two channels", (32, 2, MILLION), "float32")
def _(lib: Library, pairs: Any) -> Any:
    return lib.signal.coherence(pairs[:, 0], pairs[:, 1], nperseg=512)[1]


@job("Z-scores of rows", (32768, 2000), "float32")
def _(lib: Library, x: Any) -> Any:
    return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)


@job("Detrend and smooth", (8192, 4000), "float32")
def _(lib: Library, x: Any) -> Any:
    return lib.signal.savgol_filter(lib.signal.detrend(x), 21, 2)


BAND_PASS = scipy.signal.butter(2, [0.05, 0.4], "band", output="sos").astype("float32")
LOW_PASS = scipy.signal.butter(8, 0.2, output="sos").astype("float32")


@job("Band-pass, less the channels' median", (200_000, 256), "int16")
def _(lib: Library, x: Any) -> Any:
    y = lib.signal.sosfiltfilt(lib.coefficients(BAND_PASS), x.astype("float32"), axis=0)
    return y - lib.xp.median(y, axis=1, keepdims=True)


@job("Low-pass of order 8", (64 * MILLION,), "float32")
def _(lib: Library, x: Any) -> Any:
    return lib.signal.sosfilt(lib.coefficients(LOW_PASS), x)


@job("Median filter, 5 × 5", (4096, 4096), "float32")
def _(lib: Library, image: Any) -> Any:
    return lib.signal.medfilt2d(image, 5)


def library(xp: Any, home: str, coefficients: Callable[..., Any]) -> Library:
    fft, signal = (importlib.import_module(f"{home}.{name}") for name in ("fft", "signal"))
    windows = (xp if xp is cs else xp.lib.stride_tricks).sliding_window_view
    return Library(xp=xp, fft=fft, signal=signal, windows=windows, coefficients=coefficients)


def measure(job: Job, peer: Library, shrink: int) -> dict[str, Any]:
    shape = (job.shape[0] // shrink, *job.shape[1:])
    inputs = [peer.xp.asarray(x) for x in (noise(shape, job.dtype), *job.tables)]
    formula = functools.partial(job.formula, library(cs, "cisoid", np.asarray))
    arrays = [cs.asarray(x) for x in inputs]
    theirs = functools.partial(job.formula, peer, *inputs)
    plain, fused = (functools.partial(f, *arrays) for f in (formula, cs.fuse(formula)))

    expected = theirs()
    for call in (plain, fused):
        error = peer.xp.linalg.norm((peer.xp.from_dlpack(call()) - expected).ravel())
        if not error < 1e-4 * peer.xp.linalg.norm(expected.ravel()):
            raise SystemExit(f"{job.title}: the result is not the peer's")
    times = median_ms(fused, plain, theirs, drain=cs.synchronize)
    moved = inputs[0].nbytes + fused().nbytes
    return dict(zip(("fused", "plain", "peer"), times, strict=True)) | {
        "title": job.title,
        "input": spelt(shape, job.dtype),
        "bytes": moved,
    }


def draw(rows: list[dict[str, Any]], labels: dict[str, str], machine: str, path: str) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(9, 6), layout="constrained")
    places = np.arange(len(rows))
    for shift, (key, label) in zip((-0.27, 0, 0.27), labels.items(), strict=True):
        axes.barh(places + shift, [100 * r["floor"] / r[key] for r in rows], 0.27, label=label)
    axes.set_yticks(places, [row["title"].replace("`", "") for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(f"Speed, in percent of the memory floor ({machine})")
    figure.legend(loc="outside upper right", ncols=3)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", metavar="FILE", help="also draw a chart, which needs Matplotlib")
    chart = parser.parse_args().chart

    if cs.default_device() == "cpu":
        name, peer, shrink = "SciPy", library(np, "scipy", np.asarray), 16
    else:
        cupy = importlib.import_module("cupy")
        name, peer, shrink = "CuPy", library(cupy, "cupyx.scipy", cupy.asarray), 1
    source, target = (cs.ones(256 * MILLION // shrink, "float32") for _ in range(2))
    [copy_ms] = median_ms(lambda: cs.negative(source, out=target), drain=cs.synchronize)
    bytes_per_ms = 2 * source.nbytes / copy_ms
    machine = cs.device_info().description
    print(f"{machine}, copying at {bytes_per_ms / 1e6:.0f} GB/s\n")

    print_header(
        "Job", "Input", "Fused, ms", "Of the floor", "Plain, ms", f"{name}, ms", "Speed-up"
    )
    rows = []
    for one in JOBS:
        with scipy.fft.set_workers(cs.get_num_threads()):
            rows.append(row := measure(one, peer, shrink))
        row["floor"] = row["bytes"] / bytes_per_ms
        line = "| {title} | {input} | {fused:.3g} | {0:.0%} | {plain:.3g} | {peer:.3g} | {1:.1f}× |"
        print(
            line.format(row["floor"] / row["fused"], row["peer"] / row["fused"], **row), flush=True
        )
    if chart:
        labels = {"fused": "Cisoid, fused", "plain": "Cisoid, plain", "peer": name}
        draw(rows, labels, machine, chart)


if __name__ == "__main__":
    main()
