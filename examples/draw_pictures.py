"""Makes a few signals and images, and has the tool draw the README's pictures of them.

python examples/draw_pictures.py build/bin/cisoid docs/pictures

It needs NumPy and Pillow.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

RATE = 16000


def calls():
    """A rising call and a warbling one, each with an overtone."""
    t = np.arange(3 * RATE) / RATE

    def call(hertz, middle, seconds):
        phase = 2 * np.pi * np.cumsum(hertz) / RATE
        loudness = np.exp(-((2 * (t - middle) / seconds) ** 8))
        return loudness * (np.sin(phase) + 0.1 * np.sin(2 * phase))

    rising = call(400 * 4.0**t, middle=0.8, seconds=1.2)
    warbling = call(2400 + 600 * np.sin(2 * np.pi * 4 * t), middle=2.2, seconds=1.1)
    return 0.4 * (rising + warbling)


def pulses():
    """A pulse and two echoes."""
    t = np.arange(RATE // 20) / RATE
    echoes = [(0.9, 0.012), (0.5, 0.026), (0.3, 0.038)]
    loudness = sum(gain * np.exp(-(((t - delay) / 0.004) ** 2)) for gain, delay in echoes)
    return loudness * np.sin(2 * np.pi * 900 * t)


def particle_images(rows=360, columns=640):
    """Particles before and after two opposed vortices have moved them."""
    random = np.random.default_rng(1)
    before = random.uniform(0, columns, 5000) + 1j * random.uniform(0, rows, 5000)
    after = before.copy()
    for centre, spin in [(200 + 180j, 1), (440 + 180j, -1)]:
        offset = before - centre
        after += spin * 0.1j * offset * np.exp(-((abs(offset) / 120) ** 2))

    def spots(length, centres):
        return np.exp(-((np.arange(length)[:, None] - centres) ** 2))

    return [spots(rows, z.imag) @ spots(columns, z.real).T for z in (before, after)]


def main(tool, folder):
    first, second = particle_images()
    inputs = {"calls": calls(), "pulses": pulses(), "first": first, "second": second}
    commands = {
        "spectrogram": f"spectrogram calls.npy --in-rate {RATE} --nperseg 256 --detrend none",
        "envelope": f"envelope pulses.npy out.npy --in-rate {RATE}",
        "response": f"design taps.npy --bandpass 1000,3400 --rate {RATE} --ripple 60 --width 400",
        "flow": "piv first.npy second.npy out.npy --passes 2",
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, values in inputs.items():
            np.save(Path(scratch, name), values)
        for name, line in commands.items():
            picture = folder / f"{name}.png"
            subprocess.run([tool, *line.split(), "--plot", picture], cwd=scratch, check=True)
            # A palette makes the file several times smaller.
            small = Image.open(picture).quantize(256, Image.Quantize.MAXCOVERAGE)
            small.save(picture, optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
