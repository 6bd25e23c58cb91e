"""Times piv, register_translation and match_template beside their peers, as a Markdown table.

On the CPU the peers are OpenPIV and scikit-image, with every core for SciPy's transforms. On a GPU
they are the same methods written in CuPy. Both sides' answers are checked before they are timed.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

import cisoid as cs

SHIFT = (3.3, -5.6)
WINDOW, OVERLAP = 32, 16
TURNS, CALLS = 7, 5


@dataclass
class Case:
    work: str
    size: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], bool]


def cpu_peers() -> SimpleNamespace:
    from openpiv import pyprocess
    from skimage.feature import match_template
    from skimage.registration import phase_cross_correlation

    def flow(a: Any, b: Any) -> Any:
        # Its faster search for peaks, and no median test, which would take it far longer.
        right, down, ratio = pyprocess.extended_search_area_piv(
            a,
            b,
            WINDOW,
            OVERLAP,
            sig2noise_method="peak2peak",
            normalized_correlation=True,
            use_vectorized=True,
        )
        return down, right, ratio

    return SimpleNamespace(
        name="OpenPIV or scikit-image",
        piv=lambda a, b: np.stack([flow(*pair) for pair in zip(a, b, strict=True)], 1),
        register=lambda a, b: phase_cross_correlation(b, a, upsample_factor=100),
        match=match_template,
        upload=lambda x: (x, x),
        download=np.asarray,
        wait=lambda: None,
        flows=[(1, 512), (1, 1024)],
        shifts=[256, 512, 1024, 2048],
        matches=[(512, 32), (1024, 32), (2048, 128)],
    )


def gpu_peers() -> SimpleNamespace:
    import cupy as cp
    import measure_in_cupy as methods

    return SimpleNamespace(
        name=f"CuPy {cp.__version__}",
        piv=partial(methods.piv, window=WINDOW, overlap=OVERLAP),
        register=methods.register_translation,
        match=methods.match_template,
        upload=lambda x: (cs.asarray(x), cp.asarray(x)),
        download=lambda x: np.asarray(x) if isinstance(x, cs.Array) else cp.asnumpy(x),
        wait=cp.cuda.runtime.deviceSynchronize,
        flows=[(1, 1024), (16, 1024)],
        shifts=[1024, 2048],
        matches=[(1024, 32), (4096, 64)],
    )


def image_pair(side: int, blur: float, kept: float) -> tuple[np.ndarray, np.ndarray]:
    """Blurred specks on a share of the pixels, and the same moved by SHIFT, in float32."""
    random = np.random.default_rng(side)
    specks = random.random((side, side), "float32") * (
        random.random((side, side), "float32") < kept
    )
    down, right = np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)
    spectrum = np.fft.rfft2(specks) * np.exp(-2 * (np.pi * blur) ** 2 * (down**2 + right**2))
    ramp = np.exp(-2j * np.pi * down * SHIFT[0]) * np.exp(-2j * np.pi * right * SHIFT[1])
    return np.float32(np.fft.irfft2(spectrum)), np.float32(np.fft.irfft2(spectrum * ramp))


def cases(peers: SimpleNamespace) -> Iterator[Case]:
    def case(work: str, size: str, theirs: Any, inputs: Any, agree: Any, *options: Any) -> Case:
        ours, others = zip(*map(peers.upload, inputs), strict=True)
        function = partial(getattr(cs.signal, work), *ours, *options)
        return Case(work, size, function, partial(theirs, *others), agree)

    def flows_agree(ours: Any, theirs: Any) -> bool:
        down, right = (peers.download(ours[2 + k]) - peers.download(theirs[k]) for k in (0, 1))
        return bool(np.mean(np.hypot(down, right) < 0.01) > 0.99)

    def shifts_are_right(ours: Any, theirs: Any) -> bool:
        return all(abs(peers.download(x[0]) - SHIFT).max() < 0.02 for x in (ours, theirs))

    def matches_agree(ours: Any, theirs: Any) -> bool:
        # scikit-image's sums, in single precision, cost it digits.
        return bool(np.mean(abs(peers.download(ours) - peers.download(theirs))) < 1e-3)

    for pairs, side in peers.flows:
        frames = [np.uint8(np.clip(600 * x, 0, 255)) for x in image_pair(side, 0.9, 0.05)]
        inputs = [np.repeat(x[None], pairs, 0) for x in frames]
        size = f"{pairs} × {side} × {side} uint8"
        yield case("piv", size, peers.piv, inputs, flows_agree, WINDOW, OVERLAP)
    for side in peers.shifts:
        size = f"{side} × {side} float32"
        inputs = image_pair(side, 0.9, 1)
        yield case("register_translation", size, peers.register, inputs, shifts_are_right)
    for side, width in peers.matches:
        image = np.random.default_rng(side).standard_normal((side, side), "float32")
        inputs = [image, image[100 : 100 + width, 200 : 200 + width].copy()]
        size = f"{side} × {side} float32, with {width} × {width}"
        yield case("match_template", size, peers.match, inputs, matches_agree)


def median_ms(case: Case, peers: SimpleNamespace) -> list[float]:
    """The two take turns of several calls, since a library's threads spin on after it returns."""
    times: list[list[float]] = [[], []]
    for _ in range(TURNS):
        for call, taken in zip((case.ours, case.theirs), times, strict=True):
            peers.wait()
            start = time.perf_counter()
            for _ in range(CALLS):
                call()
            peers.wait()
            taken.append((time.perf_counter() - start) * 1e3 / CALLS)
    return [statistics.median(taken) for taken in times]


def compare(peers: SimpleNamespace) -> None:
    all_cases = list(cases(peers))
    # A first call on a GPU compiles its kernels, which threads can do side by side.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = [(pool.submit(case.ours), pool.submit(case.theirs)) for case in all_cases]
    print(f"| Work | Input | Cisoid, ms | {peers.name}, ms | Speed-up |\n" + "| --- " * 5 + "|")
    for case, (ours, theirs) in zip(all_cases, answers, strict=True):
        if not case.agree(ours.result(), theirs.result()):
            raise SystemExit(f"{case.work} of {case.size}: the answers differ")
        our_ms, their_ms = median_ms(case, peers)
        ratio = their_ms / our_ms
        print(f"| `{case.work}` | {case.size} | {our_ms:.2f} | {their_ms:.2f} | {ratio:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    device = os.environ["CISOID_DEVICE"] = parser.parse_args().device
    print(cs.device_info(device).description)
    if device == "cuda":
        compare(gpu_peers())
    else:
        import scipy.fft

        with scipy.fft.set_workers(cs.get_num_threads()):
            compare(cpu_peers())


if __name__ == "__main__":
    main()
