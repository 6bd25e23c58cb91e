// What the commands that work along one axis do to the samples.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "arguments.hpp"
#include "cisoid/signal_stream.hpp"
#include "input.hpp"
#include "reflection.hpp"
#include "resampling.hpp"

namespace cisoid::cli {

using Formula = std::function<Array(const Array&)>;

struct Operation {
  std::vector<std::variant<SignalStream, ReflectedStream, Formula>> stages;
  bool needs_whole_signal = false;
  Ratio ratio;                 // Of the rates.
  std::optional<double> rate;  // The output's.
  std::int64_t numtaps = 0;    // Of its filters.
  std::int64_t history = 0;    // The most input samples that one of them spans.
  std::optional<Array> taps;   // Those of `filter`.
  std::int64_t skipped = 0;    // The input samples before the first output's.
  Formula explained;           // The whole-array function whose plan --explain shows.

  Array process(const Array& x) { return process_from(0, x); }
  // What is left in the streams, in order. None of the pieces is empty.
  std::vector<Array> flush();
  void check_leaves_something(const std::string& path, std::int64_t samples) const;

 private:
  Array process_from(std::size_t first_stage, Array x);
};

// For `correlate`, that is only the shift.
Operation make_operation(const Arguments& arguments, const Input& input);

}  // namespace cisoid::cli
