// Compiles, with the real NVRTC, every kernel that the emulated tests generated.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

// The compiler's log, if it fails or warns.
std::string complaints(const fs::path& file, const std::string& architecture) {
  std::string source;
  std::getline(std::ifstream(file), source, '\0');
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, source.c_str(), file.c_str(), 0, nullptr, nullptr) !=
      NVRTC_SUCCESS)
    return "no program";
  const std::string target = "--gpu-architecture=" + architecture;
  const std::string headers = "--include-path=" + file.parent_path().string();
  const std::vector<const char*> options = {"--std=c++20", "--device-as-default-execution-space",
                                            target.c_str(), headers.c_str()};
  const nvrtcResult result =
      nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::vector<char> log(size + 1);
  nvrtcGetProgramLog(program, log.data());
  nvrtcDestroyProgram(&program);
  return (result == NVRTC_SUCCESS ? "" : "failed: ") + std::string(log.data());
}

class Nvrtc : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(EachArchitecture, Nvrtc, testing::Values("sm_75", "sm_90", "sm_120"),
                         [](const auto& info) { return info.param; });

TEST_P(Nvrtc, CompilesEveryKernelWithNoWarning) {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  if (GetParam() == "sm_120" && std::pair(major, minor) < std::pair(12, 8))
    GTEST_SKIP() << "sm_120 needs CUDA 12.8";
  int kernels = 0;
  for (const fs::path& file :
       fs::recursive_directory_iterator(std::getenv("CISOID_EMULATOR_DIR"))) {
    if (file.extension() != ".cu") continue;
    EXPECT_EQ(complaints(file, GetParam()), "") << file;
    ++kernels;
  }
  EXPECT_GT(kernels, 0);
}

}  // namespace
