#!/usr/bin/env python3
"""Prints the coefficients in src/cpu/kernels/polynomials.hpp, each with its error in epsilons.

Each polynomial stands for a power series. Its first terms are kept, and Lawson's iteration fits
the sum of the others, which is small enough for double precision, by a polynomial of that degree.
"""

from collections.abc import Callable
from math import comb, factorial, log, pi, sqrt

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

HALF_LN2 = 1.001 * log(2) / 2
OCTANT = (1.02 * pi / 4) ** 2
LOG_RANGE = (3 - 2 * sqrt(2)) ** 2

# The series' k-th coefficient, the range, the power of the variable that turns an error of the
# polynomial into a relative error of the function, and the terms in single and double precision.
SERIES: dict[str, tuple[Callable[[int], float], float, float, int, tuple[int, int]]] = {
    "exp": (lambda k: 1 / factorial(k + 2), -HALF_LN2, HALF_LN2, 1, (5, 10)),
    "log": (lambda k: 2 / (2 * k + 3), 0, LOG_RANGE, 1, (3, 7)),
    "log_tail": (lambda k: 2 / (2 * k + 5), 0, LOG_RANGE, 2, (3, 7)),
    "sin": (lambda k: (-1) ** (k + 1) / factorial(2 * k + 3), 0, OCTANT, 1, (3, 6)),
    "cos": (lambda k: (-1) ** (k + 1) / factorial(2 * k + 2), 0, OCTANT, 1, (4, 7)),
    "arctan": (lambda k: (-1) ** (k + 1) / (2 * k + 3), 0, (sqrt(2) - 1) ** 2, 1, (4, 10)),
    "arcsin": (lambda k: comb(2 * k + 2, k + 1) / 4 ** (k + 1) / (2 * k + 3), 0, 0.25, 1, (5, 12)),
}


def main() -> None:
    for name, (coefficient, low, high, power, counts) in SERIES.items():
        x = low + (high - low) * (1 - np.cos(np.linspace(0, pi, 1000))) / 2
        weight = abs(x) ** power
        for dtype, count in zip((np.float32, np.float64), counts, strict=True):
            rest = sum(coefficient(k) * x**k for k in range(count, 60))
            emphasis = np.ones_like(x)
            for _ in range(200):
                fit = Chebyshev.fit(x, rest, count - 1, w=weight * np.sqrt(emphasis))
                error = abs(fit(x) - rest) * weight
                emphasis *= error / (emphasis @ error)
            terms = fit.convert(kind=Polynomial).coef + [coefficient(k) for k in range(count)]
            print(f"{name}, {dtype.__name__}, {error.max() / np.finfo(dtype).eps:.2g}:", end=" ")
            print(", ".join(str(dtype(term)) for term in terms))


if __name__ == "__main__":
    main()
