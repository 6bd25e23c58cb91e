#pragma once

#include "io/input.hpp"
#include "io/prefetch.hpp"

namespace cisoid::cli {

constexpr Option<value::count> nperseg_option{"--nperseg", "N", ""};
constexpr Option<value::whole> noverlap_option{
    "--noverlap", "N", "Of neighbouring segments (default: half)", {.needs = "--nperseg"}};

void check_segments(const CommandLine& given);

// Cuts an input into overlapping segments, a few at a time, in memory that does not grow with it.
// If this throws, a thread may be left running; see Prefetch.
class Segments {
 public:
  // The length of a segment with no --nperseg: the longest, or for a short signal one that leaves
  // it so many whole segments.
  struct Default {
    std::int64_t longest;
    std::int64_t count;
  };

  Segments(const std::shared_ptr<Input>& input, const CommandLine& given, Default usual,
           Progress& progress);

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] std::int64_t overlap() const { return length_ - step_; }
  [[nodiscard]] std::int64_t step() const { return step_; }
  // How many have been given out.
  [[nodiscard]] std::int64_t count() const { return count_; }

  // The samples of the next segments as (channels, samples), or nothing at the end.
  std::optional<Array> next();

 private:
  std::shared_ptr<Input> input_;
  Progress& progress_;
  std::int64_t length_ = 0;
  std::int64_t step_ = 0;
  std::int64_t at_a_time_ = 0;
  std::int64_t count_ = 0;
  Array waiting_;  // From the start of the next segment.
  std::optional<Prefetch<Array>> blocks_;
};

}  // namespace cisoid::cli
