"""Times calls on small Arrays on the CPU, where all that counts is the cost of a call."""

import timeit

import numpy as np

import cisoid as cs

LENGTH = 64
CALLS = [
    "x + x",
    "x * 2",
    "abs(z)",
    "cs.exp(x)",
    "cs.add(x, x, out=y)",
    "x + host",
    "x[1:]",
    "y[1:] = 0",
    "x.reshape(8, 8)",
    "x.sum()",
    "x.argmax()",
    "x.std()",
    "cs.cumsum(x)",
    "cs.zeros_like(x)",
    "float(x[0])",
    "cs.fft.fft(z)",
    "cs.fft.rfft(x)",
    "cs.fft.irfft(z)",
    "cs.signal.hilbert(x)",
    "cs.signal.convolve(x, taps)",
    "cs.signal.resample_poly(x, 3, 2)",
    "cs.signal.resample(x, 96)",
    "power(z)",
]


def microseconds(call: str, names: dict[str, object]) -> float:
    """The best of many short batches, since other programs can only add time."""
    count = 100
    return min(timeit.repeat(call, globals=names, number=count, repeat=300)) / count * 1e6


def main() -> None:
    host = np.linspace(0, 1, LENGTH, dtype="float32")
    x = cs.array(host, device="cpu")
    names = {"cs": cs, "host": host, "x": x, "y": x.copy(), "z": x * 1j}
    names["taps"] = x[:9].copy()
    names["power"] = cs.fuse(lambda z: abs(z) ** 2)
    print(f"{LENGTH} single-precision elements on {cs.device_info('cpu').description}")
    for call in CALLS:
        print(f"{call:<34}{microseconds(call, names):6.1f} µs")


if __name__ == "__main__":
    main()
