"""Cisoid's methods for piv, register_translation and match_template, written in CuPy.

They transform real data in single precision, make no loop over windows or pixels, and leave the
few numbers of a Newton step to the host. They omit Cisoid's guards against flat and NaN input, and
register_translation follows one candidate where Cisoid's follows five, so they do less work.
"""

from typing import Any

import cupy as cp
import numpy as np
from cupy.lib.stride_tricks import as_strided
from cupyx.scipy import fft

VALUE = np.array([0, 1, 4, 1, 0]) / 6
SLOPE = np.array([-1, -2, 0, 2, 1])
BLUR = np.array([1, 4, 6, 4, 1])
FEATURE_TAPS = cp.asarray(
    np.float32([np.kron(VALUE, VALUE), np.kron(SLOPE, BLUR), np.kron(BLUR, SLOPE)])
)
RING = cp.asarray([0, 1, 2, 3, 5, 6, 7, 8])
NEIGHBOURS = cp.asarray([[-1, 1, 0, 0, 0], [0, 0, -1, 1, 0]])[:, :, None]


def windows(x: Any, shape: tuple[int, int], steps: tuple[int, int] = (1, 1)) -> Any:
    """A view of the windows on the last two axes."""
    counts = [(n - w) // s + 1 for n, w, s in zip(x.shape[-2:], shape, steps, strict=True)]
    moves = [stride * s for stride, s in zip(x.strides[-2:], steps, strict=True)]
    return as_strided(
        x, (*x.shape[:-2], *counts, *shape), (*x.strides[:-2], *moves, *x.strides[-2:])
    )


def running_moments(x: Any, margins: tuple[int, int] = (0, 0)) -> Any:
    """The sums of x and of its squares above and left of each corner, with zeros around x."""
    (height, width), (top, left) = x.shape[-2:], margins
    table = cp.zeros((2, *x.shape[:-2], height + 2 * top + 1, width + 2 * left + 1))
    inside = table[..., top + 1 : top + 1 + height, left + 1 : left + 1 + width]
    inside[...] = x
    inside[1] *= inside[0]
    return table.cumsum(-1).cumsum(-2)


def window_moments(table: Any, height: int, width: int) -> Any:
    rows = table[..., height:, :] - table[..., :-height, :]
    return rows[..., width:] - rows[..., :-width]


def correlate(a: Any, b: Any, least: tuple[int, int]) -> Any:
    shape = [fft.next_fast_len(n) for n in least]
    return fft.irfft2(fft.rfft2(a, shape).conj() * fft.rfft2(b, shape), shape)


def match_template(image: Any, template: Any) -> Any:
    image = image - image.mean()
    template = template - template.mean()
    template /= cp.sqrt((template * template).sum())
    sums, energies = window_moments(running_moments(image), *template.shape)
    spread = (energies - sums * sums / template.size).astype("float32")
    products = correlate(template, image, image.shape)[: spread.shape[0], : spread.shape[1]]
    return cp.clip(products / cp.sqrt(spread), -1, 1)


def search(a: Any, b: Any) -> np.ndarray:
    """The whole shift with the most evidence of a match."""
    height, width = a.shape
    top, left = height - 5, width - 5
    products = correlate(a, b, (height + top, width + left))
    products = cp.roll(products, (top, left), (0, 1))[: 2 * top + 1, : 2 * left + 1]
    table = running_moments(cp.stack([a[::-1, ::-1], b]), (top, left))
    sums, energies = window_moments(table, height, width)
    count = cp.asarray(np.float64(height - abs(np.arange(-top, top + 1))))[:, None] * cp.asarray(
        np.float64(width - abs(np.arange(-left, left + 1)))
    )
    spreads = energies - sums * sums / count
    coefficient = (products - sums[0] * sums[1] / count) / cp.sqrt(spreads[0] * spreads[1])
    coefficient = cp.clip(coefficient, 0, 1)
    shares = spreads / table[1, :, -1:, -1:]
    share = cp.maximum(count / a.size, cp.minimum(shares[0], shares[1]))
    evidence = share * cp.log1p(2 * coefficient / (1.0001 - coefficient))
    return np.subtract(divmod(int(evidence.argmax()), 2 * left + 1), (top, left)).astype(float)


def spline_taps(fraction: float) -> np.ndarray:
    """The cubic B-spline's five weights, and their derivatives."""
    distance = np.arange(-2, 3) - fraction
    outer, inner = np.maximum(2 - abs(distance), 0), np.maximum(1 - abs(distance), 0)
    return np.array(
        [(outer**3 - 4 * inner**3) / 6, np.sign(distance) * (outer**2 - 4 * inner**2) / 2]
    )


def cut_tiles(frames: Any, binned: Any, lag: np.ndarray, most_pixels: int) -> tuple[Any, Any]:
    """For square images: tiles of both that lie `lag` apart, and a mask of the pixels to fit."""
    side = frames.shape[1]
    count = -(-(side - 4) // 60)
    length = -(-(side - 4) // count)
    first, end = np.maximum(-lag, 0)[:, None], side - 4 - np.maximum(lag, 0)[:, None]
    regions = round(most_pixels**0.5 / (length + 4))
    if binned is None or count <= regions:
        starts = np.indices((count, count)).reshape(2, -1) * length
    else:
        a, size, bin_size = binned[0], (len(binned[0]) - 1) // regions, side // len(binned[0])
        slopes = abs(a[1:, :-1] - a[:-1, :-1]) + abs(a[:-1, 1:] - a[:-1, :-1])
        slopes = slopes[: regions * size, : regions * size].reshape(regions, size, regions, size)
        best = cp.asnumpy(slopes.transpose(0, 2, 1, 3).reshape(regions**2, -1).argmax(1))
        centres = np.indices((regions, regions)).reshape(2, -1) * size + np.divmod(best, size)
        starts = np.clip((centres + 1) * bin_size - length // 2 - 2, first, end - length)
    places = starts[..., None] + np.arange(length + 4)
    inside = (places >= first[..., None]) & (places < end[..., None])
    inside = cp.asarray(np.float32(inside & (np.arange(length + 4) < length)))
    rows, columns = np.stack([places, places + lag[:, None, None]], 1)
    rows, columns = cp.asarray(np.stack([(rows + [[[0]], [[side]]]) * side, columns]))
    tiles = frames.take((rows[..., None] + columns[..., None, :]) % frames.size)
    return tiles, inside[0, :, :, None] * inside[1, :, None, :]


def refine(
    frames: Any, binned: Any, shift: np.ndarray, most_pixels: int, rates: bool
) -> tuple[np.ndarray, float]:
    """A better shift, and if it `rates` that, the aligned images' correlation coefficient."""
    whole = np.rint(shift).astype(int)
    tiles, mask = cut_tiles(frames, binned, whole, most_pixels)
    mask = mask[:, :-4, :-4].ravel()
    # Row k of each holds every pixel's k-th neighbour of 25.
    a, b = windows(tiles, (5, 5)).transpose(0, 4, 5, 1, 2, 3).reshape(2, 25, -1)
    weights = mask / mask.sum()
    features = FEATURE_TAPS @ a
    features = (features - (features @ weights)[:, None]) * mask
    values = features[0]
    covariances = features @ values
    probes = features[1:] - (covariances[1:] / covariances[0])[:, None] * values
    table = cp.asnumpy(probes @ b.T).reshape(2, 5, 5).astype(float)
    fraction = shift - whole
    for _ in range(3):
        sums = spline_taps(fraction[0]) @ table @ spline_taps(fraction[1]).T
        fraction = fraction - np.linalg.solve(sums[:, [1, 0], [0, 1]], sums[:, 0, 0])
    if not rates:
        return whole + fraction, np.nan
    taps = np.outer(spline_taps(fraction[0])[0], spline_taps(fraction[1])[0])
    aligned = cp.asarray(np.float32(taps.ravel())) @ b
    aligned = (aligned - aligned @ weights) * mask
    coefficient = (aligned @ values) / cp.sqrt((aligned @ aligned) * covariances[0])
    return whole + fraction, float(coefficient)


def register_translation(a: Any, b: Any) -> tuple[np.ndarray, float]:
    """For square images whose side is a power of two, from 1024 up."""
    scales = [cp.stack([a, b])]
    while (side := scales[-1].shape[1]) > 128:
        frames, size = scales[-1], min(side // 128, 4)
        for _ in range(2):
            parts = [frames[:, k::size] for k in range(size)]
            frames = sum(parts[1:], parts[0]).swapaxes(1, 2)
        scales.append(cp.ascontiguousarray(frames))
    shift = search(*(scales[-1] - scales[-1].mean((1, 2), keepdims=True)))
    binned = None
    for frames in reversed(scales):
        shift *= 1 if binned is None else len(frames[0]) / len(binned[0])
        is_last = frames is scales[0]
        shift, confidence = refine(frames, binned, shift, 65536 if is_last else 16384, is_last)
        binned = frames
    return shift, confidence


def median_test(vectors: Any) -> Any:
    """For vectors of shape (2, pairs, rows, columns). Past an edge, the edge is repeated."""
    padded = cp.pad(vectors, ((0, 0), (0, 0), (1, 1), (1, 1)), "edge")
    around = windows(padded, (3, 3)).reshape(*vectors.shape, 9).take(RING, -1)
    medians = cp.sort(around)[..., 3:5].mean(-1)
    spreads = cp.sort(abs(around - medians[..., None]))[..., 3:5].mean(-1)
    residuals = (vectors - medians) / (spreads + 0.1)
    return residuals[0] * residuals[0] + residuals[1] * residuals[1] <= 4


def piv(a: Any, b: Any, window: int, overlap: int) -> tuple[Any, Any, Any, Any]:
    """Down, right, the peak ratio and validity, for images of shape (pairs, height, width)."""
    n, step = window, window - overlap
    first, second = (
        fft.rfft2(cp.ascontiguousarray(windows(x, (n, n), (step, step)), "float32")) for x in (a, b)
    )
    second *= first.conj()
    second[..., 0, 0] = 0
    planes = fft.irfft2(second, (n, n), norm="forward", overwrite_x=True)
    grid = planes.shape[:-2]
    planes = planes.reshape(-1, n, n)

    best = planes.reshape(-1, n * n).argmax(1)
    index = cp.stack([best // n, best % n])
    places = (index[:, None] + NEIGHBOURS) % n
    heights = planes[cp.arange(len(planes)), places[0], places[1]]
    sides = heights[:4] / heights[4]
    drops = cp.where(sides.min(0) > 0, -cp.log(sides), 1 - sides)
    before, after = drops[0::2], drops[1::2]
    vectors = ((index + n // 2) % n - n // 2) + (before - after) / (2 * (before + after))

    near = (index[..., None] + cp.arange(-2, 3)) % n
    planes[cp.arange(len(planes))[:, None, None], near[0, :, :, None], near[1, :, None, :]] = 0
    ratio = heights[4] / planes.reshape(-1, n * n).max(1)
    vectors = vectors.astype("float32").reshape(2, *grid)
    return vectors[0], vectors[1], ratio.reshape(grid), median_test(vectors)
