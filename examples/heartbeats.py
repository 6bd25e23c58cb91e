"""Finds the heartbeats in an electrocardiogram.

The file is any that cisoid.io reads, with one lead in each channel. With no file, the program makes
a minute of ECG with drift, mains hum and noise, and searches that.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cisoid as cs
from cisoid import signal

MADE_UP_RATE = 360
LEAST_RATE = 50  # In hertz: the band of a beat must lie under half of it.
SHORTEST_BEAT = 0.25  # In seconds, which is 240 beats a minute.


@cs.fuse
def beat_strength(ecg: cs.Array, fs: float) -> cs.Array:
    """The energy in the band of a beat's sharp spike, over its average in the nearby seconds."""
    band = signal.butter(2, [8, 20], "bandpass", fs=fs, output="sos")
    energy = signal.sosfiltfilt(band, ecg, dtype="float32") ** 2
    padlen = min(round(10 * fs), len(ecg) - 1)

    def smoothed(hertz: float) -> cs.Array:
        sos = signal.butter(1, hertz, fs=fs, output="sos")
        return signal.sosfiltfilt(sos, energy, padtype="even", padlen=padlen, dtype="float32")

    return smoothed(5) / smoothed(0.1)


def find_beats(ecg: cs.Array, fs: float) -> NDArray[np.int64]:
    """The sample at which each beat peaks."""
    beats, _ = signal.find_peaks(beat_strength(ecg, fs), height=2, distance=SHORTEST_BEAT * fs)
    return np.asarray(beats)


def made_up_ecg() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A minute of samples in millivolts, and the true times of its beats."""
    random = np.random.default_rng(1)
    beats = np.cumsum(random.uniform(0.7, 0.9, 73))
    t = np.arange(60 * MADE_UP_RATE) / MADE_UP_RATE
    ecg = 0.8 * np.sin(2 * np.pi * 0.3 * t) + 0.3 * np.sin(2 * np.pi * 50 * t)
    ecg += random.normal(0, 0.05, t.size)
    # The P, Q, R, S and T waves of a beat: when, how high and how wide.
    for delay, height, width in [
        (-0.2, 0.15, 0.025),
        (-0.03, -0.1, 0.008),
        (0, 1, 0.01),
        (0.03, -0.2, 0.008),
        (0.28, 0.35, 0.05),
    ]:
        ecg += height * np.exp(-0.5 * ((t - beats[:, None] - delay) / width) ** 2).sum(axis=0)
    return ecg, beats


def read_lead(path: Path, lead: int, fs: float | None) -> tuple[cs.Array, float]:
    recording = cs.io.read(path)
    fs = fs or recording.rate
    if fs is None or not fs >= LEAST_RATE:
        raise ValueError(f"{path} needs a sample rate of {LEAST_RATE} Hz or more; give it as --fs")
    if len(recording.samples) < 2 * fs:
        raise ValueError(f"{path} is under two seconds long")
    leads = cs.asarray(recording.samples).reshape(len(recording.samples), -1)
    if not 0 <= lead < leads.shape[1]:
        raise ValueError(f"{path} has leads 0 to {leads.shape[1] - 1}, and no lead {lead}")
    if leads.dtype.kind == "c" or not cs.all(cs.isfinite(leads[:, lead])):
        raise ValueError(f"lead {lead} of {path} must be real, with no samples missing")
    return leads[:, lead], fs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--fs", type=float, help="the sample rate in hertz, if the file has none")
    parser.add_argument("--lead", type=int, default=0, help="the channel, from 0")
    parser.add_argument("--times", action="store_true", help="list each beat's time in seconds")
    options = parser.parse_args()
    try:
        if options.file is None:
            ecg, fs = cs.asarray(made_up_ecg()[0]), float(MADE_UP_RATE)
        else:
            ecg, fs = read_lead(options.file, options.lead, options.fs)
    except (OSError, ValueError) as problem:
        parser.error(str(problem))

    times = find_beats(ecg, fs) / fs
    if options.times:
        print(*(f"{time:.3f}" for time in times), sep="\n")
    elif len(times) < 2:
        print("There are too few beats for a rate.")
    else:
        rate = 60 / np.diff(times).mean()
        print(f"{len(times)} beats in {len(ecg) / fs:.0f} s, at {rate:.1f} a minute")


if __name__ == "__main__":
    main()
