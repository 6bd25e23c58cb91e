// Compiles, with the real NVRTC, the kernels that the emulated tests generated.
//
// All are compiled for sm_75, which allows the least. The later architectures differ only in the
// templates' own code, so they get several kernels of each template.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

// The compiler's log, if it fails or warns.
std::string complaints(const fs::path& file, const std::string& source,
                       const std::string& architecture) {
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

TEST_P(Nvrtc, CompilesKernelsWithNoWarning) {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  if (GetParam() == "sm_120" && std::pair(major, minor) < std::pair(12, 8))
    GTEST_SKIP() << "sm_120 needs CUDA 12.8";
  const std::set<fs::path> files(
      fs::recursive_directory_iterator(std::getenv("CISOID_EMULATOR_DIR")), {});
  std::map<std::string, int> kernels;  // By their template's name.
  for (const fs::path& file : files) {
    if (file.extension() != ".cu") continue;
    std::string source;
    std::getline(std::ifstream(file), source, '\0');
    const std::size_t entry = source.rfind("CISOID_KERNEL(");
    const int seen = kernels[source.substr(entry, source.find(',', entry) - entry)]++;
    if (GetParam() == "sm_75" || seen < 12) {
      EXPECT_EQ(complaints(file, source, GetParam()), "") << file;
    }
  }
  EXPECT_FALSE(kernels.empty());
}

}  // namespace
