"""The z-transform along an arc or a spiral, as functions and as objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DeviceLike, Result


@compiled
def czt(
    x: ArrayLike,
    m: SupportsIndex | None = None,
    w: complex | None = None,
    a: complex = 1 + 0j,
    *,
    axis: SupportsIndex = -1,
) -> Result:
    """The chirp z-transform: the z-transform at the points `a * w**-k`, for k from 0 to `m - 1`.

    By default it is `fft(x)`.

    Args:
        x: The signal, real or complex.
        m: The number of points. By default the signal's length.
        w: The factor by which each point is divided to give the next. By default
            `exp(-2j * pi / m)`, which spreads them evenly around a circle.
        a: The first point. Neither it nor `w` may be 0.
        axis: The axis of time.

    Returns:
        A complex128 array like `x`, but `m` long on `axis`.

    Examples:
        >>> print(cs.signal.czt([1, 1], m=3, w=2).real)
        [2. 3. 5.]
    """


@compiled
def zoom_fft(
    x: ArrayLike,
    fn: float | Sequence[float] | ArrayLike,
    m: SupportsIndex | None = None,
    *,
    fs: float = 2,
    endpoint: bool = False,
    axis: SupportsIndex = -1,
) -> Result:
    """The Fourier transform at evenly spaced frequencies in one band.

    Args:
        x: The signal, real or complex.
        fn: The band's start and end, or the end of a band that starts at 0.
        m: The number of frequencies. By default the signal's length.
        fs: The sample rate, in the unit of `fn`.
        endpoint: Whether the band's end is the last frequency. If not, they stop one step short.
        axis: The axis of time.

    Returns:
        A complex128 array like `x`, but `m` long on `axis`.

    Examples:
        >>> print(abs(cs.signal.zoom_fft([1, 0, -1, 0], [0.25, 0.75], m=2)).round(3))
        [1.414 2.   ]
    """


@compiled
def czt_points(
    m: SupportsIndex, w: complex | None = None, a: complex = 1 + 0j, *, device: DeviceLike = None
) -> Result:
    """The points `a * w**-k` at which `czt` evaluates the z-transform.

    Args:
        m: The number of points.
        w: The factor by which each point is divided to give the next. By default
            `exp(-2j * pi / m)`, which spreads them evenly around a circle.
        a: The first point. Neither it nor `w` may be 0.
        device: The device on which to give the result as an Array. None gives a NumPy array.

    Returns:
        The points, as complex128 of shape `(m,)`.

    Examples:
        >>> print(cs.signal.czt_points(3, w=2).real)
        [1.   0.5  0.25]
    """


class CZT:
    """`czt` with its arguments fixed, as an object to call with signals of one length.

    It has the attributes `n`, `m`, `w` and `a`, with the defaults filled in.

    Args:
        n: The length of the signals that it will transform.
        m: The number of points. By default the signal's length.
        w: The factor by which each point is divided to give the next. By default
            `exp(-2j * pi / m)`, which spreads them evenly around a circle.
        a: The first point. Neither it nor `w` may be 0.

    Examples:
        >>> print(cs.signal.CZT(2, m=3, w=2)([1, 1]).real)
        [2. 3. 5.]
    """

    def __init__(
        self,
        n: SupportsIndex,
        m: SupportsIndex | None = None,
        w: complex | None = None,
        a: complex = 1 + 0j,
    ) -> None:
        self.n, self.m, self.w, self.a = _core.signal.contour(n, m=m, w=w, a=a)
        self._given_w = w  # The default ratio is exact only while it is not a number.

    def __call__(self, x: ArrayLike, *, axis: SupportsIndex = -1) -> Result:
        """The chirp z-transform of a signal.

        Args:
            x: The signal, which is `n` long on `axis`.
            axis: The axis of time.

        Returns:
            A complex128 array like `x`, but `m` long on `axis`.
        """
        return _core.signal.along_contour(x, axis, self.n, m=self.m, w=self._given_w, a=self.a)

    def points(self) -> Result:
        """The points at which the z-transform is evaluated.

        Returns:
            A complex128 NumPy array of shape `(m,)`.
        """
        return czt_points(self.m, self._given_w, self.a)


class ZoomFFT(CZT):
    """`zoom_fft` with its arguments fixed, as an object to call with signals of one length.

    Besides the attributes of `CZT`, it has `fs`, and the band's ends as `f1` and `f2`.

    Args:
        n: The length of the signals that it will transform.
        fn: The band's start and end, or the end of a band that starts at 0.
        m: The number of frequencies. By default the signal's length.
        fs: The sample rate, in the unit of `fn`.
        endpoint: Whether the band's end is the last frequency. If not, they stop one step short.

    Examples:
        >>> print(abs(cs.signal.ZoomFFT(4, [0.25, 0.75], m=2)([1, 0, -1, 0])).round(3))
        [1.414 2.   ]
    """

    def __init__(
        self,
        n: SupportsIndex,
        fn: float | Sequence[float] | ArrayLike,
        m: SupportsIndex | None = None,
        *,
        fs: float = 2,
        endpoint: bool = False,
    ) -> None:
        n, m, w, a, self.f1, self.f2 = _core.signal.arc(n, fn, m=m, fs=fs, endpoint=endpoint)
        super().__init__(n, m, w, a)
        self.fs, self._endpoint = fs, endpoint

    def __call__(self, x: ArrayLike, *, axis: SupportsIndex = -1) -> Result:
        """The Fourier transform of a signal in the band.

        Args:
            x: The signal, which is `n` long on `axis`.
            axis: The axis of time.

        Returns:
            A complex128 array like `x`, but `m` long on `axis`.
        """
        return _core.signal.along_arc(
            x, axis, self.n, (self.f1, self.f2), m=self.m, fs=self.fs, endpoint=self._endpoint
        )


publish(globals())
