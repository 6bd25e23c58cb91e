"""`cisoid resample --quality` beside `sox rate -v`, from 48 to 44.1 kHz on float64 samples.

    python benchmarks/resample_beside_sox.py [--tool build/bin/cisoid] [--seconds 600]

Both tools get the same raw files. The response is measured with tones, a second of each. Speed is
the best of three whole runs on stereo noise, with the output thrown away. CISOID_DEVICE picks the
device. It needs NumPy, and leaves SoX out if that is not installed.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

RATE, NEW_RATE = 48000, 44100
LEVEL = 0.9  # SoX keeps samples as 32-bit integers between its effects, so stay near full scale.
PASS_BAND = np.arange(250, 20001, 250)
EDGE = np.arange(20000, 21500, 25)
STOP_BAND = np.concatenate([np.arange(22051, 22250, 3), np.arange(22250, 24000, 37)])

Command = Callable[[Path, int], list[str]]


def cisoid(tool: str, quality: str, source: Path, channels: int) -> list[str]:
    options = f"--format rf64 --in-channels {channels} --in-rate {RATE} --rate {NEW_RATE}"
    return [tool, "resample", str(source), "-", *options.split(), "--quality", quality]


def sox(source: Path, channels: int) -> list[str]:
    options = f"-D -t f64 -r {RATE} -c {channels}".split()
    return ["sox", *options, str(source), "-t", "f64", "-", "rate", "-v", str(NEW_RATE)]


def response(command: Command, source: Path, hertz: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each tone, in dB: what comes out at its own frequency, and the power of all else."""
    tones = LEVEL * np.sin(2 * np.pi * (np.outer(hertz, np.arange(RATE)) % RATE) / RATE)
    tones[:, :2400] *= np.hanning(4800)[:2400]  # Abrupt ends would ring past full scale.
    tones[:, -2400:] *= np.hanning(4800)[2400:]
    tones.tofile(source)
    output = subprocess.run(command(source, 1), check=True, stdout=subprocess.PIPE).stdout
    middle = np.arange(NEW_RATE // 4, 3 * NEW_RATE // 4)
    gains, others = [], []
    for f, y in zip(hertz, np.frombuffer(output).reshape(-1, NEW_RATE)[:, middle], strict=True):
        gain = 0.0
        if f < NEW_RATE / 2:
            phase = 2 * np.pi * (f * middle % NEW_RATE) / NEW_RATE
            basis = np.stack([np.sin(phase), np.cos(phase)], axis=1)
            fit = np.linalg.lstsq(basis, y)[0]
            gain, y = np.hypot(*fit), y - basis @ fit
        gains.append(gain)
        others.append(np.sqrt(2 * np.mean(y**2)))
    with np.errstate(divide="ignore"):
        return 20 * np.log10(np.array(gains) / LEVEL), 20 * np.log10(np.array(others) / LEVEL)


def seconds_of(words: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tool", default="build/bin/cisoid")
    parser.add_argument("--seconds", type=int, default=600, help="of audio to time")
    arguments = parser.parse_args()
    commands: dict[str, Command] = {
        f"`--quality {quality}`": partial(cisoid, arguments.tool, quality)
        for quality in ("standard", "high", "best")
    }
    if shutil.which("sox"):
        commands["`sox rate -v`"] = sox

    print("| Resampler | Flat to 20 kHz within | −3 dB at | Rejects | Spurs | Times real time |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        tones, noise = Path(folder, "tones.raw"), Path(folder, "noise.raw")
        np.random.default_rng(0).uniform(-0.25, 0.25, 2 * RATE * arguments.seconds).tofile(noise)
        for name, command in commands.items():
            gains, spurs = response(command, tones, PASS_BAND)
            edge = np.interp(3.01, -response(command, tones, EDGE)[0], EDGE)
            aliases = response(command, tones, STOP_BAND)[1]
            best = min(seconds_of(command(noise, 2)) for _ in range(3))
            print(
                f"| {name} | {np.abs(gains).max():.1e} dB | {edge / 1000:.2f} kHz "
                f"| {-aliases.max():.0f} dB | {spurs.max():.0f} dB "
                f"| {arguments.seconds / best:.0f} |"
            )


if __name__ == "__main__":
    main()
