// What every command works with: its options, its device, its files and its report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <variant>

#include "io/output.hpp"
#include "plot/plot_file.hpp"

namespace cisoid::cli {

// Its full header is slow to compile, so most commands only give values to Run::report.
using Json = nlohmann::ordered_json;
using Reported = std::variant<std::int64_t, double, std::string, Shape, std::vector<double>,
                              std::vector<std::vector<double>>>;

template <typename T, typename Result = Json>
Result or_null(const std::optional<T>& value) {
  return value ? Result(*value) : Result();
}

// A single number for one channel, and otherwise a list. What is not finite prints as null.
inline Reported by_channel(const std::vector<double>& values) {
  return values.size() == 1 ? Reported(values.front()) : Reported(values);
}

// A confidence or a score under this gets a warning.
inline constexpr double doubtful_confidence = 0.5;

struct Run {
  // Refuses an absent device, and files that cannot be written, before any work.
  explicit Run(const CommandLine& line);
  ~Run();

  // Adds keys to the JSON report.
  void report(std::initializer_list<std::pair<const char*, Reported>> values);
  // Changes to the default device, unless one was named. Starting a GPU and compiling its kernels
  // take seconds, so this is for work that would take the CPU longer.
  void prefer_gpu();
  // Adds an input that has been read to the report.
  void note(const Input& input);
  void warn(const std::string& warning);
  // Answers with one line for each channel, or for the first few of many.
  void answer_by_channel(const Input& input, const std::vector<std::string>& lines);
  // Labels for as many of an input's channels as a plot shows.
  std::vector<std::string> plotted_channels(const Input& input, std::int64_t channels);

  // The inputs' paths, for a message, and one's name for a plot.
  [[nodiscard]] std::string paths() const;
  [[nodiscard]] std::string title(int input) const { return title_of(given.inputs[input]); }
  // Calls the library on the whole inputs.
  auto compute(const auto& work) {
    progress.start("computing");
    return naming(paths(), work);
  }
  // Reports the plan that this gives, under --explain.
  void explain(const std::function<std::string()>& plan);

  const CommandLine& given;
  PlotView view;
  Device device = Device::cpu();
  std::string text;  // The report, unless it is in JSON.
  std::unique_ptr<Json> json;
  std::vector<std::string> warnings;
  std::optional<Output> output;
  std::optional<PlotFile> plot;
  Progress progress;
};

// Whether --device or CISOID_DEVICE is given. If not, a run starts on the CPU.
bool names_a_device(const CommandLine& given);

// That of --device, or else the default. Throws DeviceError if it cannot be used.
Device usable_device(const CommandLine& given);

// Does the work, puts the files in place and prints the report. If it throws, it prints nothing.
void run_command(const CommandLine& given);

// One line on standard error.
void say(const std::string& message);

}  // namespace cisoid::cli
