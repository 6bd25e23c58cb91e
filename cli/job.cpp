#include "job.hpp"

#include <algorithm>
#include <filesystem>

#include "failure.hpp"
#include "printable.hpp"

namespace cisoid::cli {
namespace {

Json describe(const FileFacts& file) {
  return {{"path", file.path},
          {"shape", file.shape},
          {"dtype", name(file.dtype)},
          {"rate", or_null(file.rate)},
          {"format", or_null(file.format)},
          {"frequency", or_null(file.frequency)}};
}

// `info` says what is wrong with a GPU, and `design` needs none, so neither fails for want of one.
Device device_for(const Arguments& arguments) {
  if (arguments.command == Command::info) return Device::cpu();
  if (arguments.device) return Device(*arguments.device);
  return arguments.command == Command::design ? Device::cpu() : default_device();
}

}  // namespace

Job::Job(const Arguments& given)
    : arguments(given), device(device_for(given)), progress(!given.quiet) {
  static_cast<void>(device_info(device));
  found.json["command"] = given.command_name;
  if (given.output) {
    output.emplace(given);
  } else if (given.out_format || given.out_raw_format) {
    throw UsageError("--out-format applies only to a .wav output, or a FLAC, SigMF or raw one");
  }
  if (!given.plot) return;
  for (const std::string& input : {given.input.value_or(""), given.second_input}) {
    std::error_code if_either_is_absent;
    if (std::filesystem::equivalent(input, *given.plot, if_either_is_absent)) {
      fail("{}: the plot would replace an input; give --plot another name", *given.plot);
    }
  }
  plot.emplace(*given.plot);
}

void Job::note(const Input& input) {
  found.json["inputs"].push_back(describe(input.facts()));
  found.warn(input.warnings());
}

std::vector<std::string> Job::plotted_channels(const Input& input, std::int64_t channels) {
  if (channels > max_plotted_channels) {
    found.warn({fmt::format("{}: it shows the first {} of {} channels; choose others by --channel",
                            *arguments.plot, max_plotted_channels, channels)});
  }
  std::vector<std::string> labels(std::min<std::int64_t>(channels, max_plotted_channels));
  if (channels == 1) return labels;
  for (std::int64_t k = 0; k < std::ssize(labels); ++k) labels[k] = input.channel_label(k);
  return labels;
}

// Both files have been written by now, so little can fail between the two renamings.
void Job::commit() {
  if (output) {
    const auto [file, clipped] = output->commit();
    found.json["output"] = describe(file);
    found.json["output"]["clipped"] = clipped;
    if (!output->is_standard_output() && !arguments.quiet) {
      found.text += fmt::format("{}: {} {} {}{}\n", file.path, fmt::join(file.shape, " x "),
                                file.format.value_or(std::string(name(file.dtype))),
                                writes_results(arguments.command) ? "values" : "samples",
                                file.rate ? fmt::format(" at {} Hz", *file.rate) : "");
    }
  }
  if (plot) {
    plot->commit();
    found.json["plot"] = *arguments.plot;
  }
}

std::pair<Input, Input> open_both(const Job& job, InputArguments for_a, InputArguments for_b,
                                  InputUse use) {
  const std::string& a = *job.arguments.input;
  const std::string& b = job.arguments.second_input;
  if (a == "-" && b == "-") throw UsageError("only one input may be -");
  const auto drop_format = [](InputArguments& arguments) {
    arguments.format.reset();
    arguments.interleaved.reset();
  };
  if (!is_raw(b, job.arguments.source)) {
    drop_format(for_b);
  } else if (!is_raw(a, job.arguments.source)) {
    drop_format(for_a);
  } else if (io::raw_format_of(a).has_value() != io::raw_format_of(b).has_value()) {
    (io::raw_format_of(a) ? for_a : for_b).format.reset();
  }
  return {Input(a, for_a, job.device, use), Input(b, for_b, job.device, use)};
}

void answer_by_channel(Job& job, const Input& input, const std::vector<std::string>& lines) {
  constexpr std::int64_t max_lines = 16;
  const std::int64_t count = std::ssize(lines);
  for (std::int64_t k = 0; k < std::min(count, max_lines); ++k) {
    job.found.text += printable((count > 1 ? input.channel_label(k) + ": " : "") + lines[k]) + '\n';
  }
  if (count > max_lines) job.found.text += fmt::format("--json has all {} channels\n", count);
}

std::string fixed(double value, int decimals) {
  const std::string text = fmt::format("{:.{}f}", value, decimals);
  return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos
             ? text.substr(1)
             : text;
}

}  // namespace cisoid::cli
