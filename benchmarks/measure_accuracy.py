"""Prints the tables of accuracy in docs/measuring, from shifts that it applies itself.

Inputs are float32 unless a row says otherwise. Rows on recordings need CISOID_DATA.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
import scipy.io.wavfile
from scipy.ndimage import fourier_shift, gaussian_filter

import cisoid as cs

DATA = Path(os.environ.get("CISOID_DATA", "absent"))
random = np.random.default_rng(0)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells: Any) -> None:
    print("|", " | ".join(x if isinstance(x, str) else f"{x:.2g}" for x in cells), "|", flush=True)


def moved(x: np.ndarray, shift: Any) -> np.ndarray:
    y = scipy.fft.ifftn(fourier_shift(scipy.fft.fftn(x), shift))
    return y if np.iscomplexobj(x) else y.real


def band(low: float, high: float, is_real: bool = True) -> np.ndarray:
    f = np.fft.fftfreq(1 << 14)
    x = np.fft.ifft(np.fft.fft(random.standard_normal(len(f))) * ((low <= f) & (f <= high)))
    x = x.real if is_real else x
    return x / x.std()


def signals() -> Iterator[tuple[str, np.ndarray, int, float]]:
    """A name, a long signal, the length of its excerpts, and the noise added to them."""
    yield "Noise up to 0.03", band(0, 0.03), 1000, 0
    yield "Noise up to 0.25", band(0, 0.25), 1000, 0
    yield "Noise up to 0.25", band(0, 0.25), 64, 0
    yield "Noise up to 0.45", band(0, 0.45), 1000, 0
    yield "Noise from 0.2 to 0.25", band(0.2, 0.25), 1000, 0
    yield "Complex noise from −0.1 to 0.4", band(-0.1, 0.4, False), 1000, 0
    yield "White noise", band(0, 0.5), 1000, 0
    yield "Noise up to 0.25, at an SNR of 10 dB", band(0, 0.25), 1000, 0.316
    if DATA.exists():
        for name, file in (("Speech", "voice"), ("A sung note", "voice-note"), ("A guitar", "gc")):
            x = scipy.io.wavfile.read(DATA / f"audio/{file}.wav")[1][: 1 << 17]
            yield f"{name} at 48 kHz", x.astype(float), 4800, 0


def delays() -> None:
    table("Signal", "Samples", "Worst error, `auto`", "`plain`", "`phat`")
    for name, x, length, noise in signals():
        truth = random.uniform(-length / 3, length / 3, 50)
        starts = random.integers(length, len(x) - 2 * length, len(truth))
        a, b = np.stack(
            [
                [y[t : t + length] for y in (x, moved(x, d))]
                for t, d in zip(starts, truth, strict=True)
            ],
            1,
        )
        dtype = "complex64" if np.iscomplexobj(x) else "float32"
        a, b = ((y + noise * random.standard_normal(y.shape)).astype(dtype) for y in (a, b))
        found = (
            cs.signal.estimate_delay(a, b, weighting) for weighting in ("auto", "plain", "phat")
        )
        row(name, str(length), *(abs(estimate.delay - truth).max() for estimate in found))


def eight_bits(x: np.ndarray) -> np.ndarray:
    return np.uint8(np.rint(255 * (x - x.min()) / np.ptp(x)))


def noisy(x: np.ndarray) -> np.ndarray:
    return np.float32(x + 0.1 * x.std() * random.standard_normal(x.shape))


def vignetted(x: np.ndarray) -> np.ndarray:
    """A contrast of 2%, and corners that are 10% darker."""
    squares = np.linspace(-1, 1, len(x)) ** 2
    return (1 + 0.02 * x / x.std()) * (1 - 0.05 * (squares + squares[:, None]))


def shifts() -> None:
    table("Blur σ, px", "Side, px", "Pixels", "Median error, px", "Worst error, px")
    exact: Callable[[Any], Any] = np.float32
    kinds = {"float32": exact, "8 bits": eight_bits, "10% noise": noisy, "Vignetted": vignetted}
    cases = [(blur, side, "float32") for side in (64, 600) for blur in (0, 1, 4, 12)]
    for blur, side, kind in [
        *cases,
        (4, 64, "8 bits"),
        (12, 64, "8 bits"),
        (4, 64, "10% noise"),
        (4, 600, "10% noise"),
        (1, 600, "Vignetted"),
        (4, 600, "Vignetted"),
    ]:
        truth = random.uniform(-side / 4, side / 4, (50 if side < 100 else 10, 2))
        errors = []
        for shift in truth:
            scene = gaussian_filter(random.standard_normal((2 * side,) * 2), blur, mode="wrap")
            a, b = (kinds[kind](x[:side, :side]) for x in (scene, 0.7 * moved(scene, shift) + 0.1))
            errors.append(abs(cs.signal.register_translation(a, b).shift - shift).max())
        row(str(blur), str(side), kind, np.median(errors), max(errors))


def spectra() -> None:
    table("Spectrum", "`complex64`", "`complex128`")
    for shape in ((1 << 20,), (509, 512)):
        x = np.complex64(scipy.fft.fftn(random.standard_normal(shape)))
        shift = [1000.375, -3.25][: len(shape)]
        expected = np.clongdouble(x)
        for axis, (n, by) in enumerate(zip(shape, shift, strict=True)):
            turns = np.longdouble(np.rint(np.fft.fftfreq(n) * n)) * by % n / n
            ramp = np.exp(-8j * np.arctan(np.longdouble(1)) * turns)
            expected *= ramp.reshape(-1, *[1] * (len(shape) - 1 - axis))
        misses = (cs.signal.fourier_shift(y, shift) - expected for y in (x, np.complex128(x)))
        row(" × ".join(map(str, shape)), *(np.linalg.norm(y) / np.linalg.norm(x) for y in misses))


def matches() -> None:
    from skimage.feature import match_template

    table("Offset", "Type", "Worst error", "scikit-image's")
    for offset, dtype in ((0, "float32"), (1e4, "float32"), (0, "float64"), (1e8, "float64")):
        image = (random.standard_normal((200, 200)) + offset).astype(dtype)
        template = image[50:66, 70:86]
        patches = np.lib.stride_tricks.sliding_window_view(np.float64(image) - offset, (16, 16))
        patches = patches - patches.mean((2, 3), keepdims=True)
        patches /= np.linalg.norm(patches, axis=(2, 3), keepdims=True)
        expected = (patches * patches[50, 70]).sum((2, 3))
        found = (match(image, template) for match in (cs.signal.match_template, match_template))
        row(offset, f"`{dtype}`", *(abs(x - expected).max() for x in found))


def flows() -> None:
    y, x = random.uniform(-32, 288, (2, 4900, 1))

    def image(down: Any, right: Any) -> np.ndarray:
        rows, columns = (np.exp(-((np.arange(256) - p) ** 2)) for p in (y + down, x + right))
        return np.float32(rows.T @ columns)

    table("Flow, px", "RMS error of 1 pass, px", "2 passes", "3 passes")
    for name, down, right, shear in (
        ("(0.3, −0.4)", 0.3, -0.4, 0),
        ("(2.3, −5.6)", 2.3, -5.6, 0),
        ("(0.3, 20.4)", 0.3, 20.4, 0),
        ("A shear from (0, −5) to (0, 5)", 0, -5, 10 / 256),
    ):
        errors = []
        for passes in (1, 2, 3):
            flow = cs.signal.piv(image(0, 0), image(down, right + shear * y), passes=passes)
            misses = np.hypot(flow.down - down, flow.right - right - shear * flow.y[:, None])
            errors.append(np.sqrt(np.mean(misses**2)))
        row(name, *errors)


def beside_openpiv() -> None:
    from openpiv.pyprocess import extended_search_area_piv
    from PIL import Image

    table("Pair", "Valid", "Of those, within 0.1 px", "Within 0.001 px")
    for name, files in (("Vortex street", "PIVlab_Karman_0?.png"), ("Jet", "Jet_0001?.tif")):
        a, b = (np.asarray(Image.open(x).convert("L")) for x in sorted(DATA.glob(f"piv/{files}")))
        right, down, _ = extended_search_area_piv(a, b, 32, 16, normalized_correlation=True)
        flow = cs.signal.piv(a, b)
        misses = np.hypot(flow.down - down, flow.right - right)[flow.valid]
        row(name, *(f"{x.mean():.2%}" for x in (flow.valid, misses < 0.1, misses < 0.001)))


if __name__ == "__main__":
    for print_table in (delays, shifts, spectra, matches, flows):
        print_table()
    if DATA.exists():
        beside_openpiv()
