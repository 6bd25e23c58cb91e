"""The names of `scipy.signal` and `scipy.fft` that are left to SciPy."""

import importlib
from typing import Any

DELEGATED = {
    "signal": """
        lti dlti StateSpace TransferFunction ZerosPolesGain abcd_normalize cont2discrete place_poles
        ss2tf ss2zpk tf2ss zpk2ss bode dbode freqresp dfreqresp impulse dimpulse lsim dlsim step
        dstep residue residuez invres invresz unique_roots cspline1d cspline1d_eval cspline2d
        qspline1d qspline1d_eval qspline2d gauss_spline spline_filter sepfir2d symiirorder1
        symiirorder2 whittaker_henderson band_stop_obj
    """.split(),
    "fft": """
        fht ifht fhtoffset set_backend set_global_backend register_backend skip_backend
    """.split(),
}


def delegate(namespace: dict[str, Any]) -> None:
    """Makes a module look up its delegated names in SciPy, which is imported only then."""
    ours = namespace["__name__"]
    home = ours.removeprefix("cisoid.")

    def look_up(name: str) -> Any:
        if name not in DELEGATED[home]:
            raise AttributeError(f"module {ours!r} has no attribute {name!r}")
        try:
            theirs = importlib.import_module(f"scipy.{home}")
        except ModuleNotFoundError as error:
            # `from cisoid.signal import lti` would replace the text of an AttributeError.
            raise ModuleNotFoundError(
                f"{name}: {ours} leaves this to SciPy; install it with `pip install scipy`",
                name="scipy",
            ) from error
        return getattr(theirs, name)

    namespace["__getattr__"] = look_up
