"""Searches a recording of the GPS L1 band for satellites.

The file holds int8 pairs I, Q at 4 MS/s and zero IF, where a sample is I - jQ. With no file, the
program hides two satellites in noise and searches that.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import cisoid as cs
from cisoid.fft import fft, ifft

SAMPLE_RATE = 4_000_000
BLOCK = SAMPLE_RATE // 1000  # Each code repeats every millisecond.
BLOCKS = 10
CHIPS = 1023
DOPPLERS = np.arange(-5000, 5001, 250, dtype=np.float32)
# Over ten blocks, noise alone peaks at 3 to 4 times its mean power.
THRESHOLD = 6
# The delay in chips of the second shift register, for PRN 1 to 32.
G2_DELAYS = [
    *(5, 6, 7, 8, 17, 18, 139, 140, 141, 251, 252, 254, 255, 256, 257, 258),
    *(469, 470, 471, 472, 473, 474, 509, 512, 513, 514, 515, 516, 859, 860, 861, 862),
]


class Satellite(NamedTuple):
    prn: int
    lag: int
    doppler: float
    strength: float


def shift_register(taps: tuple[int, ...]) -> NDArray[np.int64]:
    """One period of a 10-bit register that starts with all ones."""
    bits = [1] * 10
    while len(bits) < CHIPS:
        bits.append(sum(bits[-tap] for tap in taps) % 2)
    return np.array(bits)


def sampled_codes() -> NDArray[np.float32]:
    """One block of each satellite's C/A code, as +1 and -1."""
    g1, g2 = shift_register((3, 10)), shift_register((2, 3, 6, 8, 9, 10))
    chips = np.array([g1 ^ np.roll(g2, delay) for delay in G2_DELAYS])
    return (1 - 2 * chips[:, np.arange(BLOCK) * CHIPS // BLOCK]).astype(np.float32)


@cs.fuse
def correlation_power(blocks: cs.Array, codes: cs.Array, dopplers: cs.Array) -> cs.Array:
    """The mean power over the blocks, for each code, Doppler shift and lag."""
    seconds = cs.arange(BLOCK, dtype="float32", device=blocks.device) / SAMPLE_RATE
    carriers = cs.exp(-2j * cs.pi * dopplers[:, None, None] * seconds)
    spectra = fft(blocks * carriers) * fft(codes[:, None, None]).conj()
    return cs.mean(abs(ifft(spectra)) ** 2, axis=2)


def search(samples: NDArray[np.complex64]) -> list[Satellite]:
    """The satellites in the samples, strongest first."""
    power = correlation_power(cs.asarray(samples).reshape(-1, BLOCK), sampled_codes(), DOPPLERS)
    peaks = np.asarray(cs.argmax(power, axis=(1, 2)))
    strengths = np.asarray(cs.max(power, axis=(1, 2)) / cs.mean(power, axis=(1, 2)))
    return [
        Satellite(k + 1, peaks[k] % BLOCK, DOPPLERS[peaks[k] // BLOCK], strengths[k])
        for k in np.argsort(-strengths).tolist()
        if strengths[k] > THRESHOLD
    ]


def read_samples(path: Path) -> NDArray[np.complex64]:
    wanted = 2 * BLOCKS * BLOCK
    parts = np.fromfile(path, np.int8, wanted)
    if parts.size < wanted:
        raise ValueError(f"{path} has {parts.size} bytes, but the search needs {wanted}")
    return parts.astype(np.float32).view(np.complex64).conj()


def made_up_samples() -> NDArray[np.complex64]:
    """Two satellites, 20 and 23 dB under the noise."""
    count = BLOCKS * BLOCK
    samples = np.random.default_rng(1).normal(0, 0.5**0.5, 2 * count).view(np.complex128)
    codes = sampled_codes()
    for prn, lag, doppler, amplitude in [(7, 1234, -2000, 0.1), (19, 250, 3250, 0.07)]:
        carrier = np.exp(2j * np.pi * doppler * np.arange(count) / SAMPLE_RATE)
        samples += amplitude * np.tile(np.roll(codes[prn - 1], lag), BLOCKS) * carrier
    return samples.astype(np.complex64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    file = parser.parse_args().file
    try:
        samples = made_up_samples() if file is None else read_samples(file)
    except (OSError, ValueError) as problem:
        parser.error(str(problem))
    satellites = search(samples)
    for prn, lag, doppler, strength in satellites:
        print(f"PRN {prn:2}: lag {lag:4}, {doppler:+5.0f} Hz, {strength:4.1f} times the mean power")
    if not satellites:
        print("No satellite stands out from the noise.")


if __name__ == "__main__":
    main()
