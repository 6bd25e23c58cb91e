// A fixture that runs the tool in an empty folder, once for each device.
#pragma once

#include <iterator>
#include <nlohmann/json.hpp>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "cli/process.hpp"
#include "support/support.hpp"

namespace cisoid::test {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

inline constexpr Device cpu = Device::cpu();

inline Array tone(std::int64_t length, double cycles_per_sample) {
  const Array phase =
      arange(length, {float64, Device::cpu()}) * (2 * std::numbers::pi * cycles_per_sample);
  return make_complex(cos(phase), sin(phase));
}

class ToolTest : public DeviceTest {
 protected:
  // The words of a line that has no quotes, then more that are taken as they are.
  [[nodiscard]] Outcome run(const std::string& line,
                            const std::vector<std::string>& more = {}) const {
    std::vector<std::string> words = {"env", "CISOID_DEVICE=" + name(device()), program("cisoid")};
    std::istringstream stream(line);
    for (std::string word; stream >> word;) words.push_back(word);
    words.insert(words.end(), more.begin(), more.end());
    return run_process(words, scratch / ".");
  }

  // Runs a bash script in which `cisoid` is the tool.
  [[nodiscard]] Outcome shell(const std::string& script) const {
    return run_process({"env", "CISOID_DEVICE=" + name(device()), "bash", "-c",
                        "PATH=$0:$PATH; " + script, program("")},
                       scratch / ".");
  }

  // Expects success and no warning. Returns the standard output.
  std::string succeed(const std::string& line, const std::vector<std::string>& more = {}) const {
    const Outcome outcome = run(line, more);
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_EQ(outcome.err, "") << line;
    return outcome.out;
  }

  // Expects one line of error, and no new file. Returns that line.
  std::string refuse(const std::string& line) const {
    const auto before = scratch.names();
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_EQ(outcome.err.find('\n') + 1, outcome.err.size()) << outcome.err;
    EXPECT_EQ(scratch.names(), before) << line;
    return outcome.err;
  }

  void save(const std::string& file, const Array& x, const io::WriteOptions& options = {}) const {
    io::write(scratch / file, x, options);
  }

  [[nodiscard]] io::Recording load(const std::string& file) const {
    return io::read(scratch / file, {.device = Device::cpu()});
  }

  Scratch scratch;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a class.
#define CISOID_TOOL_SUITE(Suite)    \
  class Suite : public ToolTest {}; \
  INSTANTIATE_TEST_SUITE_P(EveryDevice, Suite, testing::ValuesIn(test_devices()), device_label)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace cisoid::test
