"""Prints the tables of accuracy in docs/reference/iir.md.

Each figure is the relative L2 error on white noise, beside the recursion in long double with the
very coefficients that the function was given. The GPU's columns need CuPy.
"""

import importlib.util
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.signal as design

import cisoid as cs

NOISE = np.random.default_rng(0).standard_normal(1 << 20).astype(np.float32)
SECTIONS = {
    "Low-pass, order 8, at 0.1": design.butter(8, 0.1, output="sos"),
    "High-pass, order 4, 20 Hz at 48 kHz": design.butter(4, 20, "high", fs=48000, output="sos"),
    "Low-pass, order 4, 10 Hz at 48 kHz": design.butter(4, 10, fs=48000, output="sos"),
    "Low-pass, order 8, at 0.0001": design.butter(8, 1e-4, output="sos"),
    "Low-pass, order 20, at 0.002": design.butter(20, 0.002, output="sos"),
    "Elliptic band, order 12, 0.01 to 0.012": design.ellip(
        6, 0.5, 80, [0.01, 0.012], "band", output="sos"
    ),
    "Notch, 50 Hz at 48 kHz, Q = 30": np.hstack(design.iirnotch(50, 30, fs=48000))[None],
    "Double pole at 0.999": np.array([[1, 0, 0, 1, -1.998, 0.998001]]),
}
POLYNOMIALS = {
    "Low-pass, order 2, at 0.001": design.butter(2, 0.001),
    "Low-pass, order 4, at 0.01": design.butter(4, 0.01),
    "Low-pass, order 8, at 0.1": design.butter(8, 0.1),
    "Elliptic, order 10, at 0.2": design.ellip(10, 0.5, 80, 0.2),
}

# Takes a function's name, its coefficients and the samples' type, and gives the filtered noise.
Library = Callable[[str, list[np.ndarray], str], Any]


def by_cisoid(device: str) -> Library:
    return lambda name, coefficients, dtype: getattr(cs.signal, name)(
        *coefficients, cs.asarray(NOISE, device=device), dtype=dtype
    )


def by_scipy(name: str, coefficients: list[np.ndarray], dtype: str) -> Any:
    return getattr(design, name)(*coefficients, NOISE.astype(dtype))


def by_cupy(name: str, coefficients: list[np.ndarray], dtype: str) -> Any:
    import cupy
    import cupyx.scipy.signal

    arguments = map(cupy.asarray, [*coefficients, NOISE.astype(dtype)])
    return getattr(cupyx.scipy.signal, name)(*arguments).get()


def libraries() -> dict[str, Library]:
    found = {"Cisoid, CPU": by_cisoid("cpu"), "SciPy": by_scipy}
    if len(cs.available_devices()) > 1:
        found["Cisoid, GPU"] = by_cisoid("cuda")
        if importlib.util.find_spec("cupy"):
            found["CuPy"] = by_cupy
    return found


def error(library: Library, name: str, coefficients: list[np.ndarray], dtype: str) -> str:
    exact = by_scipy(name, [x.astype(np.longdouble) for x in coefficients], "longdouble")
    if not exact.any():
        return "no gain left"
    off = np.linalg.norm(np.asarray(library(name, coefficients, dtype)) - exact)
    return f"{float(off / np.linalg.norm(exact)):.0e}".replace("e-0", "e-").replace("nan", "NaN")


def table(name: str, filters: dict[str, Any], dtype: str) -> None:
    """In single precision, Cisoid is also given the coefficients in double, which no peer takes."""
    columns = [(title, library, dtype) for title, library in libraries().items()]
    if dtype == "float32":
        columns += [
            (f"{title}, `dtype`", library, "float64")
            for title, library, _ in columns
            if title.startswith("Cisoid")
        ]
    print(f"\n`{name}` in `{dtype}`:\n")
    print("| Filter |", " | ".join(title for title, _, _ in columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for title, parts in filters.items():
        given = parts if isinstance(parts, tuple) else (parts,)
        cells = [
            error(library, name, [x.astype(precision) for x in given], dtype)
            for _, library, precision in columns
        ]
        print(f"| {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table("sosfilt", SECTIONS, "float32")
    table("sosfilt", SECTIONS, "float64")
    table("lfilter", POLYNOMIALS, "float64")
