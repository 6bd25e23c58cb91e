"""Fourier, cosine and sine transforms of any length, as `scipy.fft`.

float32 and complex64 are transformed in single precision, and every other type in double. No input
is overwritten, whatever `overwrite_x` allows. `workers` is checked but sets nothing, since the
CPU's threads are set by cisoid.set_num_threads.

This module is also a back end for SciPy: `scipy.fft.set_backend(cisoid.fft)`.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, Literal, SupportsIndex, TypeAlias

from cisoid._binding import compiled, publish, worker_count
from cisoid._delegation import delegate
from cisoid._typing import ArrayLike, AxesLike, DeviceLike, DTypeLike, Result

_Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None

_thread = threading.local()

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Serves one call of SciPy's. Functions and types that are not here go to its next back end."""
    x = args[0] if args else kwargs.get("x")
    is_foreign_type = getattr(getattr(x, "dtype", None), "char", None) in ("e", "g", "G", "O")
    if method.__name__ not in globals() or is_foreign_type:
        return NotImplemented
    return globals()[method.__name__](*args, **kwargs)


@compiled
def fft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The discrete Fourier transform along one axis.

    `x` is cut or padded with zeros to `n` points. `norm` says which direction is divided by n:
    "backward" (the default) or "forward"; "ortho" divides both by its square root.

    >>> print(cs.fft.fft([1, 2 + 1j, 3, 4]))
    [10.+1.j -1.+2.j -2.-1.j -3.-2.j]
    """


@compiled
def ifft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The inverse of `fft`, with the same arguments.

    >>> print(cs.fft.ifft([4 + 4j, 8j], n=2))
    [2.+6.j 2.-2.j]
    """


@compiled
def rfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The `n // 2 + 1` bins of non-negative frequency in the `fft` of a real signal.

    >>> print(abs(cs.fft.rfft([4, 4, 1, 0])))
    [9. 5. 1.]
    """


@compiled
def irfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The real inverse of `rfft`.

    `n` is the output's length, by default `2 * (bins - 1)`, so an odd one must be given. The
    imaginary parts at DC and Nyquist are ignored.

    >>> print(cs.fft.irfft([10, -2 + 2j, -2]))
    [1. 2. 3. 4.]
    """


@compiled
def hfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The real spectrum of a signal with Hermitian symmetry, from its first half.

    `n` is the output's length, as in `irfft`.

    >>> print(cs.fft.hfft([1, 2 + 1j, 5]))
    [10. -2.  2. -6.]
    """


@compiled
def ihfft(
    x: ArrayLike,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """The inverse of `hfft`: `n // 2 + 1` samples from a real spectrum.

    >>> print(cs.fft.ihfft([10, -2, 2, -6]).real)
    [1. 2. 5.]
    """


@compiled
def fft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`fftn` over the last two axes by default.

    >>> print(cs.fft.fft2([[1, 2], [3, 10]]).real)
    [[ 16.  -8.]
     [-10.   6.]]
    """


@compiled
def fftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`fft` over several axes.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.fftn(np.ones((2, 3, 5))).shape
    (2, 3, 5)
    """


@compiled
def ifft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ifftn` over the last two axes by default.

    >>> print(cs.fft.ifft2([[1, 2], [3, 10]]).real)
    [[ 4.  -2. ]
     [-2.5  1.5]]
    """


@compiled
def ifftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ifft` over several axes.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.ifftn(np.ones((2, 3, 5))).shape
    (2, 3, 5)
    """


@compiled
def rfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`rfftn` over the last two axes by default.

    >>> print(cs.fft.rfft2([[1, 2], [3, 10]]).real)
    [[ 16.  -8.]
     [-10.   6.]]
    """


@compiled
def rfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`rfft` over several axes. The last of them is halved.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.rfftn(np.ones((2, 3, 5))).shape
    (2, 3, 3)
    """


@compiled
def irfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`irfftn` over the last two axes by default.

    >>> print(cs.fft.irfft2([[1, 2], [3, 10]]))
    [[ 4.  -2. ]
     [-2.5  1.5]]
    """


@compiled
def irfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`irfft` over several axes. The last of them is the halved one.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.irfftn(np.ones((2, 3, 5))).shape
    (2, 3, 8)
    """


@compiled
def hfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`hfftn` over the last two axes by default.

    >>> print(cs.fft.hfft2([[1, 2], [3, 10]]))
    [[ 16.  -8.]
     [-10.   6.]]
    """


@compiled
def hfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`hfft` over several axes. The last of them is the halved one.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.hfftn(np.ones((2, 3, 5))).shape
    (2, 3, 8)
    """


@compiled
def ihfft2(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = (-2, -1),
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ihfftn` over the last two axes by default.

    >>> print(cs.fft.ihfft2([[1, 2], [3, 10]]).real)
    [[ 4.  -2. ]
     [-2.5  1.5]]
    """


@compiled
def ihfftn(
    x: ArrayLike,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Result:
    """`ihfft` over several axes. The last of them is halved.

    `s` holds the length on each, where -1 keeps that of `x`. `axes` defaults to all, or to as many
    last ones as `s` has.

    >>> cs.fft.ihfftn(np.ones((2, 3, 5))).shape
    (2, 3, 3)
    """


@compiled
def dct(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The discrete cosine transform of type 1, 2, 3 or 4 along one axis.

    `n` and `norm` are as in `fft`. `orthogonalize` weights the end points so that the matrix is
    orthogonal, which is the default if `norm` is "ortho". The parts of complex input are
    transformed apart.

    >>> print(cs.fft.dct([1, 2, 3, 4]).round(3) + 0)
    [20.    -6.309  0.    -0.448]
    """


@compiled
def idct(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dct` with the same `type` and `norm`.

    >>> print(cs.fft.idct([8, 0, 0, 0]))
    [1. 1. 1. 1.]
    """


@compiled
def dst(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The discrete sine transform of type 1, 2, 3 or 4. The arguments are as `dct`'s.

    >>> print(cs.fft.dst([1, 2, 3, 4]).round(3))
    [13.066 -5.657  5.412 -4.   ]
    """


@compiled
def idst(
    x: ArrayLike,
    type: SupportsIndex = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dst` with the same `type` and `norm`.

    >>> print(cs.fft.idst([0, 0, 0, 8]))
    [ 1. -1.  1. -1.]
    """


@compiled
def dctn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    orthogonalize: bool | None = None,
) -> Result:
    """`dct` along each of several axes. `s` and `axes` are as in `fftn`.

    >>> print(cs.fft.dctn([[1, 2], [3, 5]], norm="ortho"))
    [[ 5.5 -1.5]
     [-2.5  0.5]]
    """


@compiled
def idctn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dctn`.

    >>> print(cs.fft.idctn([[16, 0], [0, 0]]))
    [[1. 1.]
     [1. 1.]]
    """


@compiled
def dstn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """`dst` along each of several axes. `s` and `axes` are as in `fftn`.

    >>> print(cs.fft.dstn([[1, 2], [3, 5]], norm="ortho"))
    [[ 5.5 -1.5]
     [-2.5  0.5]]
    """


@compiled
def idstn(
    x: ArrayLike,
    type: SupportsIndex = 2,
    s: AxesLike = None,
    axes: AxesLike = None,
    norm: _Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Result:
    """The inverse of `dstn`.

    >>> print(cs.fft.idstn([[0, 0], [0, 16]]))
    [[ 1. -1.]
     [-1.  1.]]
    """


@compiled
def fftshift(x: ArrayLike, axes: AxesLike = None) -> Result:
    """Moves zero frequency to the centre of the axes, by default of all.

    >>> print(cs.fft.fftshift([0, 1, 2, -2, -1]))
    [-2 -1  0  1  2]
    """


@compiled
def ifftshift(x: ArrayLike, axes: AxesLike = None) -> Result:
    """The inverse of `fftshift`.

    >>> print(cs.fft.ifftshift([-2, -1, 0, 1, 2]))
    [ 0  1  2 -2 -1]
    """


@compiled
def fftfreq(
    n: SupportsIndex,
    d: float = 1.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The frequency of each bin of an n-point `fft`, for samples that are `d` apart.

    The result is a NumPy array, unless `device` is named or `xp` is `cisoid`.

    >>> print(cs.fft.fftfreq(4, d=0.125))
    [ 0.  2. -4. -2.]
    """


@compiled
def rfftfreq(
    n: SupportsIndex,
    d: float = 1.0,
    *,
    xp: ModuleType | None = None,
    device: DeviceLike = None,
    dtype: DTypeLike = None,
) -> Result:
    """The frequency of each bin of an n-point `rfft`, for samples that are `d` apart.

    The result is a NumPy array, unless `device` is named or `xp` is `cisoid`.

    >>> print(cs.fft.rfftfreq(4, d=0.125))
    [0. 2. 4.]
    """


@compiled
def next_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """The smallest length from `target` up with no prime factor above 11, or 5 if `real`.

    Complex transforms, too, are fastest at the lengths that `real` gives.

    >>> cs.fft.next_fast_len(97), cs.fft.next_fast_len(97, real=True)
    (98, 100)
    """


@compiled
def prev_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """The greatest length up to `target` that `next_fast_len` can give.

    >>> cs.fft.prev_fast_len(89), cs.fft.prev_fast_len(89, real=True)
    (88, 81)
    """


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """Sets what `get_workers` gives inside a `with` block, on this thread. -1 is every core.

    Like the argument `workers`, it changes no transform: `cisoid.set_num_threads` sets the threads.

    >>> with cs.fft.set_workers(4):
    ...     cs.fft.get_workers()
    4
    """
    earlier, _thread.workers = get_workers(), worker_count("set_workers", workers)
    try:
        yield
    finally:
        _thread.workers = earlier


def get_workers() -> int:
    """The count of this thread's innermost `set_workers`, or 1.

    >>> cs.fft.get_workers()
    1
    """
    return getattr(_thread, "workers", 1)


publish(globals())
delegate(globals())
