"""Runs clang-tidy on sources, with the commands of a build: tidy.py BUILD_FOLDER FILE...

Most of clang-tidy's time goes to the headers, so the sources of one folder are joined end to end
and checked together. If that finds anything, which may be a mere clash of names, they are checked
one by one, and only that verdict counts.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_FILES = 12
CONFIG = Path(__file__).parents[1] / ".clang-tidy"

Flags = tuple[str, ...]


def flags_by_file(build: Path) -> dict[Path, Flags]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = tuple(words[1 : words.index("-o")])
    return flags


def private_names(text: str) -> set[str]:
    """Roughly, what the unnamed namespaces declare."""
    bodies = re.findall(r"^namespace \{\n(.*?)^\}  // namespace$", text, re.M | re.S)
    declaration = r"^(?!template|using \w+::|using namespace)[a-zA-Z\[].* (\w+)(?:[(;{\[]| [={:])"
    heads = re.sub(r"(\w[(;{]| [={:]).*", r"\1", "".join(bodies))
    return set(re.findall(declaration, heads, re.M))


def batches_of(files: list[Path]) -> list[list[Path]]:
    """Keeps apart files with a private name in common, and those that define a macro."""
    batches: list[tuple[list[Path], set[str]]] = []
    alone = []
    for file in files:
        text = file.read_text()
        if re.search(r"^#define ", text, re.M):
            alone.append([file])
            continue
        names = private_names(text)
        for batch, taken in batches:
            if len(batch) < MOST_FILES and not names & taken:
                batch.append(file)
                taken |= names
                break
        else:
            batches.append(([file], names))
    return alone + [batch for batch, _ in batches]


def findings(file: Path, flags: Flags) -> str:
    command = ["clang-tidy-22", "--quiet", f"--config-file={CONFIG}", str(file), "--", *flags]
    run = subprocess.run(command, capture_output=True, text=True)
    return f"{run.stdout}{run.stderr}{file} failed\n" if run.returncode else ""


def check(batch: list[Path], flags: Flags) -> str:
    if len(batch) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            joined.write("".join(file.read_text() for file in batch))
            joined.flush()
            found = findings(Path(joined.name), (*flags, "-iquote", str(batch[0].parent)))
        if not found:
            return ""
        print(f"one by one in {batch[0].parent}, after: {found.splitlines()[0]}", flush=True)
    return "".join(findings(file, flags) for file in batch)


def main(build: str, *names: str) -> int:
    flags = flags_by_file(Path(build))
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for file in (Path(name).resolve() for name in names):
        # Such as the GPU back end, where there is no toolkit. Its command is not guessed at.
        if file not in flags:
            print(f"not built here, so not checked: {file}")
            continue
        groups[file.parent, flags[file]].append(file)
    work = [(batch, key[1]) for key, files in groups.items() for batch in batches_of(files)]
    work.sort(key=lambda task: -len(task[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(lambda task: check(*task), work))
    print(f"{found}clang-tidy: {sum(map(len, groups.values()))} files in {len(work)} batches")
    return 1 if found or not work else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
