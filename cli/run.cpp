#include "run.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cisoid/warning.hpp"

namespace cisoid::cli {
namespace {

// These are static, since a reading thread may outlive a failed run.
std::mutex library_warnings_mutex;
std::vector<std::string> library_warnings;

// A file that is opened twice warns once.
void add_once(std::vector<std::string>& warnings, const std::string& warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

Json describe(const FileFacts& file) {
  return {{"path", file.path},
          {"shape", file.shape},
          {"dtype", name(file.dtype)},
          {"rate", or_null(file.rate)},
          {"format", or_null(file.format)},
          {"frequency", or_null(file.frequency)}};
}

// Both files have been written by now, so little can fail between the two renamings.
void commit_files(Run& run) {
  if (run.output) {
    const auto [file, clipped] = run.output->commit();
    ((*run.json)["output"] = describe(file))["clipped"] = clipped;
    if (!run.output->is_standard_output() && !run.given[quiet_option]) {
      run.text += fmt::format("{}: {} {} {}{}\n", file.path, fmt::join(file.shape, " x "),
                              file.format.value_or(std::string(name(file.dtype))),
                              run.output->holds_results() ? "values" : "samples",
                              file.rate ? fmt::format(" at {} Hz", *file.rate) : "");
    }
  }
  if (!run.plot) return;
  run.plot->commit();
  run.report({{"plot", *run.given[plot_option]}});
}

}  // namespace

Run::Run(const CommandLine& line)
    : given(line),
      view{given[frequency_range_option], given[db_range_option], given[log_frequency_option]},
      json(std::make_unique<Json>()),
      progress(!given[quiet_option]) {
  const std::optional<std::string> picture = given[plot_option];
  if (!picture && (view.frequencies || view.decibels || view.has_log_frequency)) {
    given.refuse("--frequency-range, --db-range and --log-frequency need --plot FILE");
  }
  if (picture && picture == given.output) given.refuse("--plot and OUT name the same file");
  report({{"command", given.command->name}});
  if (given.command->needs_device) {
    if (names_a_device(given)) device = usable_device(given);
    report({{"device", name(device)}});
  }
  if (given.output) output.emplace(given);
  if (given[out_format_option] && !(output && output->has_full_scale())) {
    throw UsageError("--out-format applies only to a .wav output, or a FLAC, SigMF or raw one");
  }
  if (!picture) return;
  for (const std::string& input : given.inputs) {
    std::error_code if_either_is_absent;
    if (std::filesystem::equivalent(input, *picture, if_either_is_absent)) {
      fail("{}: the plot would replace an input; give --plot another name", *picture);
    }
  }
  plot.emplace(*picture);
}

Run::~Run() = default;

void Run::report(std::initializer_list<std::pair<const char*, Reported>> values) {
  for (const auto& [key, value] : values) {
    (*json)[key] = std::visit([](const auto& held) { return Json(held); }, value);
  }
}

void Run::prefer_gpu() {
  device = usable_device(given);
  report({{"device", name(device)}});
}

void Run::note(const Input& input) {
  (*json)["inputs"].push_back(describe(input.facts()));
  for (const std::string& warning : input.warnings()) warn(warning);
}

void Run::warn(const std::string& warning) { add_once(warnings, warning); }

void Run::answer_by_channel(const Input& input, const std::vector<std::string>& lines) {
  constexpr std::int64_t max_lines = 16;
  const std::int64_t count = std::ssize(lines);
  for (std::int64_t k = 0; k < std::min(count, max_lines); ++k) {
    text += printable((count > 1 ? input.channel_label(k) + ": " : "") + lines[k]) + '\n';
  }
  if (count > max_lines) text += fmt::format("--json has all {} channels\n", count);
}

std::vector<std::string> Run::plotted_channels(const Input& input, std::int64_t channels) {
  if (channels > max_plotted_channels) {
    warn(fmt::format("{}: it shows the first {} of {} channels; choose others by --channel",
                     *given[plot_option], max_plotted_channels, channels));
  }
  std::vector<std::string> labels(std::min<std::int64_t>(channels, max_plotted_channels));
  if (channels == 1) return labels;
  for (std::int64_t k = 0; k < std::ssize(labels); ++k) labels[k] = input.channel_label(k);
  return labels;
}

std::string Run::paths() const { return fmt::to_string(fmt::join(given.inputs, " and ")); }

void Run::explain(const std::function<std::string()>& plan) {
  if (!given[explain_option]) return;
  text = naming(paths(), plan);
  report({{"plan", text}});
  if (!text.ends_with('\n')) text += '\n';
}

bool names_a_device(const CommandLine& given) {
  const char* variable = std::getenv("CISOID_DEVICE");
  return given[device_option] || (variable != nullptr && *variable != '\0');
}

Device usable_device(const CommandLine& given) {
  const Device device = given[device_option] ? Device(*given[device_option]) : default_device();
  static_cast<void>(device_info(device));
  return device;
}

void run_command(const CommandLine& given) {
  set_warning_handler([](const Warning& warning) {
    const std::lock_guard lock(library_warnings_mutex);
    add_once(library_warnings, warning.message);
  });
  given.command->check(given);
  Run run(given);
  given.command->execute(run);
  commit_files(run);
  run.progress.erase();

  run.warnings.insert(run.warnings.begin(), library_warnings.begin(), library_warnings.end());
  for (const std::string& warning : run.warnings) say("warning: " + warning);
  (*run.json)["warnings"] = run.warnings;
  // A file's name need not be UTF-8, and JSON must be.
  if (given[json_option])
    run.text = run.json->dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  std::ostream& stream = run.output && run.output->is_standard_output() ? std::cerr : std::cout;
  // Once an output file is in place the run has succeeded, even if nobody hears of it.
  if (!(stream << run.text << std::flush) && !run.output && !run.plot && errno != EPIPE) {
    fail("cannot write to standard output");
  }
}

void say(const std::string& message) { std::cerr << "cisoid: " + printable(message) + '\n'; }

}  // namespace cisoid::cli
