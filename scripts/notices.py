"""Copies into an unpacked wheel the licence notices of what it carries or has compiled in.

They come from the folder NOTICES if that is set, or else from conda's or Debian's packages.
"""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# A file of each package whose code is compiled in.
HEADERS = ["CLI/CLI.hpp", "Eigen/Core", "fmt/format.h", "hwy/highway.h", "nlohmann/json.hpp"]


def carried_files(wheel: Path) -> list[str]:
    """Their names before auditwheel put a hash in each."""
    paths = [*wheel.glob("cisoid.libs/*"), *wheel.glob("cisoid/fonts/*.ttf")]
    return [re.sub(r"-[0-9a-f]{8}\.", ".", path.name) for path in paths]


def copy_conda_notices(prefix: Path, files: list[str], folder: Path) -> None:
    records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    notices = {each["name"]: Path(each["link"]["source"], "info/licenses") for each in records}
    notices["libfreetype6"] = notices["freetype"]  # The library's own package has none.
    for file in files:
        [owner] = [each for each in records if any(f.endswith(f"/{file}") for f in each["files"])]
        if all(re.search(r"\bA?GPL", choice) for choice in owner["license"].split(" OR ")):
            sys.exit(f"{file} is under the {owner['license']}, and must not go into a wheel.")
        package = "{name}-{version}-{build}".format_map(owner)
        shutil.copytree(notices[owner["name"]], folder / package, dirs_exist_ok=True)


def copy_debian_notices(files: list[str], folder: Path) -> None:
    search = ["dpkg-query", "--search", *(f"*/{file}" for file in files)]
    for line in subprocess.check_output(search, text=True).splitlines():
        package = line.split(":")[0]
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
    # The notices refer to these for their full text.
    for name in ["Apache-2.0", "GPL-2", "LGPL-2", "LGPL-2.1", "MPL-2.0"]:
        shutil.copy(f"/usr/share/common-licenses/{name}", folder)


def main(wheel: Path) -> None:
    folder = next(wheel.glob("*.dist-info")) / "licenses/third-party"
    folder.mkdir()
    files = HEADERS + carried_files(wheel)
    conda = Path(os.environ.get("CONDA_PREFIX", ""))
    if os.environ.get("NOTICES"):
        shutil.copytree(os.environ["NOTICES"], folder, dirs_exist_ok=True)
    elif any(conda.glob("conda-meta/libhwy-*")):
        copy_conda_notices(conda, files, folder)
    elif shutil.which("dpkg-query"):
        copy_debian_notices(files, folder)
    else:
        sys.exit(f"Set NOTICES to a folder with the licences of: {', '.join(files)}")
    nanobind = {file.name: file for file in importlib.metadata.files("nanobind") or []}
    (folder / "nanobind.txt").write_text(nanobind["LICENSE"].read_text())
    # nanobind holds this library, whose notice is only at the head of its sources.
    (folder / "robin-map.txt").write_text(nanobind["robin_map.h"].read_text().partition("*/")[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
