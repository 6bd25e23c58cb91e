"""The manual's C++ runs and prints what it shows, its CUDA compiles, and its CMake configures."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from snippets import BUILD, ROOT, written_in

CONTEXT = Path(__file__).with_name("context.hpp")
COMPILER = os.environ.get("CXX", "c++")
SNIPPETS = written_in("cpp", "cuda")
CUDA = [each for each in SNIPPETS if re.search(r"\bcu(da|fft)[A-Z]|<<<", each.code)]
SHOWN = re.compile(r"^std::cout << (.*); +// ([-\d\[].*)$", re.MULTILINE)
NUMBER = re.compile(r"[-+]?\d[\d.]*(?:e[-+]\d+)?")

needs_build = pytest.mark.skipif(
    not (BUILD / "lib/libcisoid_io.so").exists(), reason="needs the libraries in build/"
)


def run(*words):
    result = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stderr
    return result.stdout


def as_struct(snippet, name):
    """The fragment as `name::run`, which prints what a comment shows beside what it gets."""
    base = Path(snippet.page).stem.title().replace("-", "") + "Page"
    kernel = r"^__global__.*\n"
    check = rf'std::cout << "\\n{snippet}\\t\2\\t" << \1 << std::endl;'
    body = re.sub(kernel, "\n", snippet.code, flags=re.MULTILINE)
    body = SHOWN.sub(check, body)
    return f"""
{"".join(re.findall(kernel, snippet.code, re.MULTILINE))}
struct {name} : {base if f"struct {base}" in CONTEXT.read_text() else "Context"} {{ void run(); }};
void {name}::run() {{ {"" if "cs::" in body else "using namespace cisoid;"}
#line {snippet.line} "{snippet.page}"
{body}}}"""


def write_program(snippets, name):
    """One file for them all, since the headers take most of the time."""
    structs = [as_struct(snippet, f"Snippet{k}") for k, snippet in enumerate(snippets)]
    calls = [f"Snippet{k}{{}}.run();" for k in range(len(snippets))]
    main = f"\nint main() {{ {''.join(calls)} }}\n"
    Path(name).write_text(f'#include "{CONTEXT}"' + "".join(structs) + main)
    return name


@needs_build
def test_the_fragments_run_and_print_what_they_show(among_samples):
    snippets = [each for each in SNIPPETS if each not in CUDA]
    source = write_program(snippets, "snippets.cpp")
    libraries = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lcisoid_io", "-lcisoid"]
    run(
        COMPILER, "-std=c++20", "-Werror", f"-I{ROOT}/include", source, *libraries, "-o", "snippets"
    )

    checks = re.findall(r"(.*)\t(.*)\t(.*)", run("./snippets"))
    assert len(checks) == sum(len(SHOWN.findall(each.code)) for each in snippets) > 0
    for place, shown, got in checks:
        assert NUMBER.sub("#", got) == NUMBER.sub("#", shown), place
        numbers = [list(map(float, NUMBER.findall(text))) for text in (got, shown)]
        assert numbers[0] == pytest.approx(numbers[1]), place


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_the_cuda_fragments_compile(tmp_path):
    source = write_program(CUDA, tmp_path / "snippets.cu")
    run("nvcc", "-std=c++20", f"-I{ROOT}/include", "--ptx", source, "-o", tmp_path / "snippets.ptx")


@needs_build
@pytest.mark.parametrize("snippet", written_in("cmake"), ids=str)
def test_a_project_gets_the_library(snippet, tmp_path):
    (tmp_path / "main.cpp").touch()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(mine CXX)\n"
        f"add_executable(my_program main.cpp)\n{snippet.code}"
        "target_link_libraries(my_program PRIVATE cisoid::cisoid)\n"
    )
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "P", "--component", "Unspecified")
    places = [f"-DCMAKE_PREFIX_PATH={tmp_path}/P", f"-DFETCHCONTENT_SOURCE_DIR_CISOID={ROOT}"]
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", "-DCISOID_CUDA=OFF", *places)
