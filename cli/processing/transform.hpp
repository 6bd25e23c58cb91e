// What the commands share that work along one axis of one file.
#pragma once

#include "processing/reflection.hpp"
#include "run.hpp"

namespace cisoid::cli {

constexpr std::string_view ends_names[] = {"reflect", "zeros"};
constexpr Option<value::text> ends_option{
    "--ends",
    "NAME",
    "What the filter sees past each end: the signal reflected (default), or zeros",
    {.choices = ends_names}};

// A command that filters has both groups, and usually --shift between them.
inline Declarations transform_files() {
  return {input_file("IN"), output_file(), signal_options()};
}
inline Declarations filtering_options() {
  return {out_format_option, ends_option, keep_nan_option, explain_option, general_options()};
}

// The stream that does --shift, if that is given.
std::optional<FrequencyShifter> shifter_for(const CommandLine& given, const Input& input);

using Formula = std::function<Array(const Array&)>;

struct Stage {
  Formula process;
  // Once the signal has ended, it gives what is left, a piece at a time and then Array().
  std::function<Array()> flush = [] { return Array(); };
};

// A command adds its stages, and then writes the output.
struct Transform {
  // Opens the input, by default for a command that filters.
  explicit Transform(Run& of, std::optional<InputUse> use = {});

  // It has SignalStream's process and flush.
  template <typename Stream>
  void add_stream(Stream&& stream) {
    const auto held = std::make_shared<std::decay_t<Stream>>(std::forward<Stream>(stream));
    stages.push_back(
        {[held](const Array& x) { return held->process(x); }, [held] { return held->flush(); }});
  }
  void add_shift();
  // For a filter whose delay is removed.
  void add_centred(const SignalStream& filter, std::int64_t length, Ratio rates = {});

  // Streams the input through the stages if it can. If this throws, threads may be left running;
  // see Prefetch.
  void write();

  Run& run;
  std::shared_ptr<Input> input;
  std::vector<Stage> stages;
  bool needs_whole_signal = false;
  Ratio ratio;                 // Of the rates.
  std::optional<double> rate;  // The output's.
  std::int64_t numtaps = 0;    // Of its filters.
  std::int64_t history = 0;    // The most input samples that one of them spans.
  std::int64_t skipped = 0;    // The input samples before the first output's.
  Formula explained;           // The whole-array function whose plan --explain shows.
};

}  // namespace cisoid::cli
