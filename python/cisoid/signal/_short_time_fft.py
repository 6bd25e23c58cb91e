"""The short-time Fourier transform as a class."""

from __future__ import annotations

import operator
from collections.abc import Callable
from types import GenericAlias
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import numpy.typing as npt

from cisoid._binding import publish
from cisoid._core import signal as _library
from cisoid._typing import ArrayLike, Result
from cisoid.signal._spectra import _segment_by_segment
from cisoid.signal.windows import get_window

_Mode: TypeAlias = Literal["twosided", "centered", "onesided", "onesided2X"]
_Scaling: TypeAlias = Literal["magnitude", "psd"]
_Padding: TypeAlias = Literal["zeros", "edge", "even", "odd"]
_Detrend: TypeAlias = Literal["linear", "constant"] | Callable[[Any], Any] | None


def _frozen(values: Any) -> npt.NDArray[Any]:
    values = np.array(values)
    values.flags.writeable = False
    return values


class ShortTimeFFT:
    """The short-time Fourier transform and its inverse, for one window, hop and sample rate.

    A slice is the part of the signal under the window. Slice `p` is centred on sample `p * hop`, so
    the first slices have negative indices. The windows and the axes are NumPy arrays. The
    transforms run where their signal is, in double precision.

    Args:
        win: The window's values, 1-D and finite, real or complex.
        hop: Samples from one slice to the next.
        fs: The sample rate, in the unit that the frequencies should have. Times are in its inverse.
        fft_mode: Which bins to give. "onesided" leaves out the negative frequencies, and needs a
            real signal and window. "onesided2X" also scales each bin up for its mirror image, and
            needs `scale_to`. "twosided" gives all in `fft`'s order, and "centered" in rising order.
        mfft: The length to which each slice is padded with zeros. By default the window's.
        dual_win: The window for `istft`, as long as `win`. By default the one of least energy that
            inverts the transform.
        scale_to: "magnitude" makes a bin the amplitude of a complex tone, and "psd" the square root
            of the power for each unit of `fs`. None leaves the window as it is.
        phase_shift: Phase is counted from this many samples after a slice's centre. With None it is
            counted from the slice's start.

    Examples:
        >>> transform = cs.signal.ShortTimeFFT.from_window("hann", fs=8, nperseg=4, noverlap=2)
        >>> S = transform.stft([1, 2, 3, 4, 5])
        >>> print(S.shape, transform.f, transform.t(5))
        (3, 3) [0. 2. 4.] [0.   0.25 0.5 ]
        >>> print(transform.istft(S, k1=5).round(9))
        [1. 2. 3. 4. 5.]
    """

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(
        self,
        win: ArrayLike,
        hop: int,
        fs: float,
        *,
        fft_mode: _Mode = "onesided",
        mfft: int | None = None,
        dual_win: ArrayLike | None = None,
        scale_to: _Scaling | None = None,
        phase_shift: int | None = 0,
    ) -> None:
        self._adopt(_library.short_time_plan, **_settings(locals()))

    def _adopt(self, make: Callable[..., Any], **settings: Any) -> None:
        """Takes on the library's transform for these settings, and keeps what makes it again."""
        self._plan = plan = make(**settings)
        settings |= {"win": _frozen(_library.short_time_win(plan)), "mfft": plan.mfft}
        if plan.invertible:
            settings["dual_win"] = _frozen(_library.short_time_dual(plan))
        self._settings = settings | {"is_scaled": True}

    def _change(self, **settings: Any) -> None:
        self._adopt(_library.short_time_plan, **self._settings | settings)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_plan"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._change()

    @classmethod
    def _made_by(cls, make: Callable[..., Any], **settings: Any) -> Self:
        transform = cls.__new__(cls)
        transform._adopt(make, **settings)
        return transform

    @classmethod
    def from_window(
        cls,
        win_param: str | tuple[Any, ...] | float,
        fs: float,
        nperseg: int,
        noverlap: int,
        *,
        symmetric_win: bool = False,
        fft_mode: _Mode = "onesided",
        mfft: int | None = None,
        scale_to: _Scaling | None = None,
        phase_shift: int | None = 0,
    ) -> Self:
        """Makes a transform from a window's name, with a hop of `nperseg - noverlap`.

        Args:
            win_param: A window as `get_window` takes it.
            fs: The sample rate, in the unit that the frequencies should have. Times are in its
                inverse.
            nperseg: Samples in a slice.
            noverlap: Samples that neighbouring slices share, fewer than `nperseg`.
            symmetric_win: Whether to take the window's symmetric form, and not its periodic one.
            fft_mode: Which bins to give. "onesided" leaves out the negative frequencies, and needs
                a real signal and window. "onesided2X" also scales each bin up for its mirror image,
                and needs `scale_to`. "twosided" gives all in `fft`'s order, and "centered" in
                rising order.
            mfft: The length to which each slice is padded with zeros. By default the window's.
            scale_to: "magnitude" makes a bin the amplitude of a complex tone, and "psd" the square
                root of the power for each unit of `fs`. None leaves the window as it is.
            phase_shift: Phase is counted from this many samples after a slice's centre. With None
                it is counted from the slice's start.

        Returns:
            A new `ShortTimeFFT`.
        """
        return cls(
            get_window(win_param, nperseg, not symmetric_win),
            nperseg - noverlap,
            fs,
            fft_mode=fft_mode,
            mfft=mfft,
            scale_to=scale_to,
            phase_shift=phase_shift,
        )

    @classmethod
    def from_dual(
        cls,
        dual_win: ArrayLike,
        hop: int,
        fs: float,
        *,
        fft_mode: _Mode = "onesided",
        mfft: int | None = None,
        scale_to: _Scaling | None = None,
        phase_shift: int | None = 0,
    ) -> Self:
        """Makes a transform from its dual window, with the `win` of least energy that suits it.

        Args:
            dual_win: The values of the window for `istft`.
            hop: Samples from one slice to the next.
            fs: The sample rate, in the unit that the frequencies should have. Times are in its
                inverse.
            fft_mode: Which bins to give. "onesided" leaves out the negative frequencies, and needs
                a real signal and window. "onesided2X" also scales each bin up for its mirror image,
                and needs `scale_to`. "twosided" gives all in `fft`'s order, and "centered" in
                rising order.
            mfft: The length to which each slice is padded with zeros. By default the window's.
            scale_to: "magnitude" makes a bin the amplitude of a complex tone, and "psd" the square
                root of the power for each unit of `fs`. None leaves the window as it is.
            phase_shift: Phase is counted from this many samples after a slice's centre. With None
                it is counted from the slice's start.

        Returns:
            A new `ShortTimeFFT`.
        """
        return cls._made_by(_library.short_time_from_dual, **_settings(locals(), win=dual_win))

    @classmethod
    def from_win_equals_dual(
        cls,
        desired_win: ArrayLike,
        hop: int,
        fs: float,
        *,
        fft_mode: _Mode = "onesided",
        mfft: int | None = None,
        scale_to: _Scaling | Literal["unitary"] | None = None,
        phase_shift: int | None = 0,
    ) -> Self:
        """Makes a transform whose window, before it is scaled, is its own dual.

        Args:
            desired_win: Floating-point values. The nearest window that is its own dual is taken.
            hop: Samples from one slice to the next.
            fs: The sample rate, in the unit that the frequencies should have. Times are in its
                inverse.
            fft_mode: Which bins to give. "onesided" leaves out the negative frequencies, and needs
                a real signal and window. "onesided2X" also scales each bin up for its mirror image,
                and needs `scale_to`. "twosided" gives all in `fft`'s order, and "centered" in
                rising order.
            mfft: The length to which each slice is padded with zeros. By default the window's.
            scale_to: "magnitude" or "psd", as for the constructor; "unitary", with which the
                two-sided transform keeps the signal's energy; or None for no scaling.
            phase_shift: Phase is counted from this many samples after a slice's centre. With None
                it is counted from the slice's start.

        Returns:
            A new `ShortTimeFFT`.
        """
        if np.asarray(desired_win).dtype.kind in "iu":
            raise ValueError("ShortTimeFFT: desired_win holds integers; convert it to float")
        return cls._made_by(_library.short_time_own_dual, **_settings(locals(), win=desired_win))

    def stft(
        self,
        x: ArrayLike,
        p0: int | None = None,
        p1: int | None = None,
        *,
        k_offset: int = 0,
        padding: _Padding = "zeros",
        axis: int = -1,
    ) -> Result:
        """The spectrum of each slice of a signal.

        Args:
            x: The signal, at least half as long as the window.
            p0: The first slice. By default `p_min`.
            p1: One past the last slice. By default the signal's `p_max`.
            k_offset: The sample on which slice 0 is centred.
            padding: How the signal goes on past its ends: with "zeros", held ("edge"), mirrored
                ("even"), or turned about the end sample ("odd").
            axis: The axis of time.

        Returns:
            A complex128 array like `x`, with `f_pts` bins on `axis`, and the slices on a new last
            axis.
        """
        return self.stft_detrend(x, None, p0, p1, k_offset=k_offset, padding=padding, axis=axis)

    def stft_detrend(
        self,
        x: ArrayLike,
        detr: _Detrend,
        p0: int | None = None,
        p1: int | None = None,
        *,
        k_offset: int = 0,
        padding: _Padding = "zeros",
        axis: int = -1,
    ) -> Result:
        """The spectrum of each slice of a signal, with each slice's trend removed first.

        Args:
            x: The signal, at least half as long as the window.
            detr: What to subtract from each slice: its mean ("constant"), its least-squares line
                ("linear"), or nothing (None). A function is given one slice at a time to detrend.
            p0: The first slice. By default `p_min`.
            p1: One past the last slice. By default the signal's `p_max`.
            k_offset: The sample on which slice 0 is centred.
            padding: How the signal goes on past its ends: with "zeros", held ("edge"), mirrored
                ("even"), or turned about the end sample ("odd").
            axis: The axis of time.

        Returns:
            A complex128 array like `x`, with `f_pts` bins on `axis`, and the slices on a new last
            axis.
        """
        return _library.short_time_stft(self._plan, x, **_slicing(locals()))

    def spectrogram(
        self,
        x: ArrayLike,
        y: ArrayLike | None = None,
        detr: _Detrend = None,
        *,
        p0: int | None = None,
        p1: int | None = None,
        k_offset: int = 0,
        padding: _Padding = "zeros",
        axis: int = -1,
    ) -> Result:
        """The power in each bin, `abs(stft(x)) ** 2`, or the cross power of two signals.

        Args:
            x: The signal, at least half as long as the window.
            y: Another signal of `x`'s shape, to give `stft(x) * stft(y).conj()`.
            detr: What to subtract from each slice: its mean ("constant"), its least-squares line
                ("linear"), or nothing (None). A function is given one slice at a time to detrend.
            p0: The first slice. By default `p_min`.
            p1: One past the last slice. By default the signal's `p_max`.
            k_offset: The sample on which slice 0 is centred.
            padding: How the signal goes on past its ends: with "zeros", held ("edge"), mirrored
                ("even"), or turned about the end sample ("odd").
            axis: The axis of time.

        Returns:
            An array shaped as `stft`'s. It is float64, or complex128 if `y` is another object than
            `x`.
        """
        if y is None or y is x:
            return _library.short_time_power(self._plan, x, **_slicing(locals()))
        return _library.short_time_cross(self._plan, x, y, **_slicing(locals()))

    def istft(
        self,
        S: ArrayLike,
        k0: int = 0,
        k1: int | None = None,
        *,
        f_axis: int = -2,
        t_axis: int = -1,
    ) -> Result:
        """The signal that has the given spectra, from the sum of its slices under `dual_win`.

        Args:
            S: The spectra, as `stft` gives them. The first slice must be `p_min`.
            k0: The first sample to give.
            k1: One past the last sample. By default that is where the last slice ends, so pass the
                signal's length to get just the signal.
            f_axis: The axis of `S` that counts the bins.
            t_axis: The axis of `S` that counts the slices.

        Returns:
            The signal, with one axis fewer than `S`. Its samples are on the axis numbered `f_axis`,
            or `t_axis` if `f_axis` is the last of `S`. It is float64 for a one-sided transform, and
            otherwise complex128.
        """
        return _library.short_time_istft(self._plan, S, k0=k0, k1=k1, f_axis=f_axis, t_axis=t_axis)

    def scale_to(self, scaling: _Scaling) -> None:
        """Scales `win` and `dual_win` in this object, so that `stft`'s values have a physical unit.

        Args:
            scaling: "magnitude" makes a bin the amplitude of a complex tone, and "psd" the square
                root of the power for each unit of `fs`.
        """
        if scaling not in ("magnitude", "psd"):
            raise ValueError(f"ShortTimeFFT: scaling is {scaling!r}, but must be magnitude or psd")
        self._change(scale_to=scaling, is_scaled=scaling == self.scaling)

    @property
    def fs(self) -> float:
        """The sampling rate."""
        return self._settings["fs"]

    @fs.setter
    def fs(self, value: float) -> None:
        self._change(fs=value)

    @property
    def T(self) -> float:
        """The time between samples."""
        return 1 / self.fs

    @T.setter
    def T(self, value: float) -> None:
        if not value > 0:
            raise ValueError(f"ShortTimeFFT: T is {value}, but must be positive")
        self.fs = 1 / value

    @property
    def fft_mode(self) -> _Mode:
        """Which bins are given, and in what order."""
        return self._settings["fft_mode"]

    @fft_mode.setter
    def fft_mode(self, value: _Mode) -> None:
        self._change(fft_mode=value)

    @property
    def mfft(self) -> int:
        """The length to which each slice is padded."""
        return self._plan.mfft

    @mfft.setter
    def mfft(self, value: int) -> None:
        self._change(mfft=value)

    @property
    def phase_shift(self) -> int | None:
        """Phase is counted from this many samples after a slice's centre, or from its start."""
        return self._settings["phase_shift"]

    @phase_shift.setter
    def phase_shift(self, value: int | None) -> None:
        self._change(phase_shift=value)

    @property
    def win(self) -> npt.NDArray[Any]:
        """The window, as scaled. It is read-only."""
        return self._settings["win"]

    @property
    def dual_win(self) -> npt.NDArray[Any]:
        """The window of `istft`. It raises `ValueError` if there is none."""
        return _frozen(_library.short_time_dual(self._plan))

    @property
    def invertible(self) -> bool:
        """Whether there is a dual window."""
        return self._plan.invertible

    @property
    def hop(self) -> int:
        """The samples from one slice to the next."""
        return self._settings["hop"]

    @property
    def scaling(self) -> _Scaling | Literal["unitary"] | None:
        """What the window has been scaled to."""
        return self._settings["scale_to"]

    @property
    def fac_magnitude(self) -> float:
        """The factor that turns `stft`'s values into amplitudes."""
        return self._plan.fac_magnitude

    @property
    def fac_psd(self) -> float:
        """The factor that turns `stft`'s values into the roots of a power density."""
        return self._plan.fac_psd

    @property
    def m_num(self) -> int:
        """The window's length."""
        return self._plan.m_num

    @property
    def m_num_mid(self) -> int:
        """The index of the window's centre."""
        return self.m_num // 2

    @property
    def onesided_fft(self) -> bool:
        """Whether the negative frequencies are left out."""
        return self._plan.onesided_fft

    @property
    def f_pts(self) -> int:
        """The number of bins."""
        return self._plan.f_pts

    @property
    def delta_f(self) -> float:
        """The frequency from one bin to the next."""
        return 1 / (self.mfft * self.T)

    @property
    def f(self) -> npt.NDArray[np.float64]:
        """Each bin's frequency."""
        return _library.short_time_f(self._plan, None)

    @property
    def delta_t(self) -> float:
        """The time from one slice to the next."""
        return self.T * self.hop

    def t(
        self, n: int, p0: int | None = None, p1: int | None = None, k_offset: int = 0
    ) -> npt.NDArray[np.float64]:
        """The time of each slice's centre, where the signal's first sample is at time 0.

        Args:
            n: The signal's length, which is at least half the window's.
            p0: The first slice. By default `p_min`.
            p1: One past the last slice. By default the signal's `p_max`.
            k_offset: The sample on which slice 0 is centred.

        Returns:
            A float64 NumPy array, with a time for each slice from `p0` up to `p1`.
        """
        slices = np.arange(*self.p_range(n, p0, p1), dtype=np.float64)
        return slices * self.delta_t + k_offset * self.T

    @property
    def p_min(self) -> int:
        """The first slice."""
        return self._plan.p_min

    @property
    def k_min(self) -> int:
        """The sample at which the first slice starts."""
        return self._plan.k_min

    def p_max(self, n: int) -> int:
        """Where the slices of a signal end.

        Args:
            n: The signal's length, which is at least half the window's.

        Returns:
            The index of the last slice, plus 1.
        """
        return self.p_range(n)[1]

    def k_max(self, n: int) -> int:
        """Where a signal's last slice ends, which may be past the signal's own end.

        Args:
            n: The signal's length, which is at least half the window's.

        Returns:
            The index of the last slice's last sample, plus 1.
        """
        return _library.short_time_k_max(self._plan, n)

    def p_num(self, n: int) -> int:
        """The number of slices of a signal.

        Args:
            n: The signal's length, which is at least half the window's.

        Returns:
            `p_max(n) - p_min`, the length of the last axis that `stft` gives by default.
        """
        return self.p_max(n) - self.p_min

    def p_range(self, n: int, p0: int | None = None, p1: int | None = None) -> tuple[int, int]:
        """Checks a range of slices, and fills in its defaults.

        Args:
            n: The signal's length, which is at least half the window's.
            p0: The first slice. By default `p_min`.
            p1: One past the last slice. By default the signal's `p_max`.

        Returns:
            `(p0, p1)`, as integers. A range that is empty or passes the signal's raises ValueError.
        """
        return _library.short_time_range(self._plan, n, p0, p1)

    @property
    def lower_border_end(self) -> tuple[int, int]:
        """The first sample and the first slice that the padding before the signal leaves alone."""
        return _library.short_time_lower_border(self._plan)

    def upper_border_begin(self, n: int) -> tuple[int, int]:
        """Where the padding after a signal starts to affect the transform.

        Args:
            n: The signal's length, which is at least half the window's.

        Returns:
            `(k, p)`: the first sample and the first slice that it affects.
        """
        return _library.short_time_upper_border(self._plan, n)

    def nearest_k_p(self, k: int, left: bool = True) -> int:
        """The nearest sample on one side of `k` on which a slice is centred.

        Args:
            k: The index of a sample.
            left: True to look at and before `k`, and False to look at and after it.

        Returns:
            That sample's index, a multiple of `hop`.
        """
        k = operator.index(k)
        return k - k % self.hop if left else k + -k % self.hop

    def extent(
        self, n: int, axes_seq: Literal["tf", "ft"] = "tf", center_bins: bool = False
    ) -> tuple[float, float, float, float]:
        """The limits in time and frequency of `stft`'s result, as Matplotlib's `imshow` takes them.

        It raises ValueError for `fft_mode` "twosided", whose bins do not rise in order.

        Args:
            n: The signal's length, which is at least half the window's.
            axes_seq: "tf" if time runs across the picture, and "ft" if frequency does.
            center_bins: Whether each time and frequency lies at its pixel's centre, and not its
                corner.

        Returns:
            `(t0, t1, f0, f1)`, or `(f0, f1, t0, t1)` for "ft".
        """
        if axes_seq not in ("tf", "ft"):
            raise ValueError(f"ShortTimeFFT: axes_seq is {axes_seq!r}, but must be tf or ft")
        if self.fft_mode == "twosided":
            raise ValueError("ShortTimeFFT: twosided bins do not rise in order; use centered")
        margin = 0.5 if center_bins else 0
        lowest = 0 if self.onesided_fft else -(self.mfft // 2)
        t0, t1 = ((p - margin) * self.delta_t for p in self.p_range(n))
        f0, f1 = ((q - margin) * self.delta_f for q in (lowest, lowest + self.f_pts))
        return (t0, t1, f0, f1) if axes_seq == "tf" else (f0, f1, t0, t1)


def _settings(arguments: dict[str, Any], **more: Any) -> dict[str, Any]:
    names = "win", "hop", "fs", "fft_mode", "mfft", "dual_win", "scale_to", "phase_shift"
    return {name: arguments.get(name) for name in names} | {"is_scaled": False} | more


def _slicing(arguments: dict[str, Any]) -> dict[str, Any]:
    options = {name: arguments[name] for name in ("p0", "p1", "k_offset", "padding", "axis")}
    return options | {"detr": _segment_by_segment(arguments["detr"])}


publish(globals())
