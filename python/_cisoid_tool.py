"""Starts the command-line tool. It stands outside the package, so as not to import NumPy."""

import os
import signal
import sys


def main() -> None:
    package = os.path.join(os.path.dirname(__file__), "cisoid")
    tool = os.path.join(package, "cisoid")
    if not os.path.exists(tool):
        sys.exit(
            "cisoid: this package was built without the tool, which needs Cairo, CLI11, libjpeg, "
            "libpng and libtiff; install those with their headers, and build the package again"
        )
    # A portable wheel has its own font.
    font_settings = os.path.join(package, "fonts", "fonts.conf")
    if os.path.exists(font_settings):
        os.environ["FONTCONFIG_FILE"] = font_settings
    # Python ignores these, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(tool, ["cisoid", *sys.argv[1:]])
