"""Finds moving targets in a pulse-Doppler radar's echoes, which it makes."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import cisoid as cs
from cisoid import fft, signal

LIGHT = 299_792_458.0
WAVELENGTH = 0.03  # In metres.
SAMPLE_RATE = 10e6
PULSE_RATE = 4e3
PULSES = 128
SAMPLES = 2000  # After each pulse.
THRESHOLD = 30  # Times the power around a cell.

# A chirp that sweeps 8 MHz in 20 us.
PULSE = np.exp(1j * np.pi * 0.8 * np.arange(-100, 100) ** 2 / 200).astype("complex64")
# Range in metres, closing speed in metres a second, and an echo's amplitude beside noise of 1.
TARGETS = [(6_000, 21.0, 0.3), (13_500, -15.0, 0.2), (21_000, 26.0, 0.1)]

RANGES = np.arange(SAMPLES - len(PULSE)) * LIGHT / (2 * SAMPLE_RATE)
SPEEDS = np.fft.fftshift(np.fft.fftfreq(PULSES, 1 / PULSE_RATE)) * WAVELENGTH / 2


@cs.fuse
def range_doppler(echoes: cs.Array, pulse: cs.Array) -> cs.Array:
    """The power at each speed and range, from echoes of shape (pulses, samples)."""
    matched = fft.fft(pulse * signal.windows.hamming(len(pulse), dtype="float32"), SAMPLES).conj()
    compressed = fft.ifft(fft.fft(echoes) * matched)[:, : len(RANGES)]
    moving = compressed[2:] - 2 * compressed[1:-1] + compressed[:-2]
    window = signal.windows.hamming(len(moving), dtype="float32")[:, None]
    return abs(fft.fftshift(fft.fft(moving * window, PULSES, axis=0), axes=0)) ** 2


@cs.fuse
def over_surroundings(power: cs.Array) -> cs.Array:
    """Each cell's power over the mean of those at its speed and nearly its range."""
    ring = np.ones((1, 41), "float32")
    ring[:, 16:25] = 0  # A target's own echo must not count.
    cells = signal.convolve2d(cs.ones_like(power[:1]), ring, "same")
    return power * cells / signal.convolve2d(power, ring, "same")


def detections(ratio: NDArray[np.float32]) -> list[tuple[float, float]]:
    """The range and speed of each cell that passes the threshold and all its neighbours."""
    neighbours = np.lib.stride_tricks.sliding_window_view(np.pad(ratio, 3), (7, 7))
    return sorted(
        (RANGES[column], SPEEDS[row])
        for row, column in np.argwhere(ratio > THRESHOLD)
        if ratio[row, column] == neighbours[row, column].max()
    )


def made_up_echoes() -> NDArray[np.complex64]:
    """The targets' echoes, under noise and the far stronger echo of the ground."""
    random = np.random.default_rng(1)

    def noise(*shape: int) -> NDArray[np.complex128]:
        return random.normal(0, 0.5**0.5, (*shape, 2)).view("complex128")[..., 0]

    scene = np.tile(2 * noise(SAMPLES), (PULSES, 1))
    times = np.arange(PULSES) / PULSE_RATE
    for distance, speed, amplitude in TARGETS:
        cell = round(distance / RANGES[1])
        scene[:, cell] += amplitude * np.exp(4j * np.pi * speed * times / WAVELENGTH)
    echoes = signal.fftconvolve(scene, PULSE[None])[:, :SAMPLES]
    return (echoes + noise(PULSES, SAMPLES)).astype("complex64")


def draw(power: NDArray[np.float32], found: list[tuple[float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 3.6), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Range (km)", "ylabel": "Closing speed (m/s)"})
    # The greatest of every four cells, so that no target falls between the pixels.
    pooled = power.reshape(PULSES, -1, 4).max(axis=-1)
    decibels = 10 * np.log10(pooled / np.median(power))
    image = axes.pcolormesh(RANGES[::4] / 1e3, SPEEDS, decibels, vmin=0, vmax=30)
    figure.colorbar(image, label="Power over the median (dB)")
    for distance, speed in found:
        axes.plot(distance / 1e3, speed, "o", markersize=16, fillstyle="none", color="white")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="draw the map into this file, with Matplotlib")
    options = parser.parse_args()

    power = range_doppler(cs.asarray(made_up_echoes()), cs.asarray(PULSE))
    found = detections(np.asarray(over_surroundings(power)))
    for distance, speed in found:
        print(f"{distance / 1e3:5.2f} km at {speed:+5.1f} m/s")
    if options.plot:
        draw(np.asarray(power), found, options.plot)


if __name__ == "__main__":
    main()
