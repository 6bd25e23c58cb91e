// What every command has: its device, its files and its report.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "findings.hpp"
#include "input.hpp"
#include "output.hpp"
#include "plot/plot_file.hpp"
#include "progress.hpp"

namespace cisoid::cli {

struct Job {
  // Refuses an absent device, and files that cannot be written, before any work.
  explicit Job(const Arguments& given);

  // Adds an input that has been read to the report.
  void note(const Input& input);
  // Labels for as many of an input's channels as a plot shows.
  std::vector<std::string> plotted_channels(const Input& input, std::int64_t channels);
  // Puts the files in place.
  void commit();

  const Arguments& arguments;
  Device device;
  Findings found;
  std::optional<Output> output;
  std::optional<PlotFile> plot;
  Progress progress;
};

// Opens inputs A and B, each with --format only if it can be meant for that one.
std::pair<Input, Input> open_both(const Job& job, InputArguments for_a, InputArguments for_b,
                                  InputUse use);

// Answers with one line for each channel, or for the first few of many.
void answer_by_channel(Job& job, const Input& input, const std::vector<std::string>& lines);

// A single number for one channel, and otherwise a list. What is not finite prints as null.
inline Json by_channel(const std::vector<double>& values) {
  return values.size() == 1 ? Json(values.front()) : Json(values);
}

// With so many decimals, and never as minus zero.
std::string fixed(double value, int decimals);

}  // namespace cisoid::cli
