"""Chirp z-transforms as objects, and their points."""

from collections.abc import Sequence
from typing import SupportsIndex

from cisoid import _core
from cisoid._binding import compiled, publish
from cisoid._typing import ArrayLike, DeviceLike, Result


@compiled
def czt_points(
    m: SupportsIndex, w: complex | None = None, a: complex = 1 + 0j, *, device: DeviceLike = None
) -> Result:
    """The `m` points `a * w**-k` at which `czt` evaluates the z-transform.

    >>> print(cs.signal.czt_points(3, w=2).real)
    [1.   0.5  0.25]
    """


class CZT:
    """`czt` for signals of `n` samples.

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
        """The transform of `x`, which is `n` long on `axis`."""
        return _core.signal.along_contour(x, axis, self.n, m=self.m, w=self._given_w, a=self.a)

    def points(self) -> Result:
        """The points at which the z-transform is evaluated."""
        return czt_points(self.m, self._given_w, self.a)


class ZoomFFT(CZT):
    """`zoom_fft` for signals of `n` samples.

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
        """The transform of `x`, which is `n` long on `axis`."""
        return _core.signal.along_arc(
            x, axis, self.n, (self.f1, self.f2), m=self.m, fs=self.fs, endpoint=self._endpoint
        )


publish(globals())
