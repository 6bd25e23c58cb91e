#include "io/segments.hpp"

#include <algorithm>
#include <bit>

#include "cisoid/manipulation.hpp"

namespace cisoid::cli {
namespace {

std::int64_t default_length(Segments::Default usual, std::int64_t samples) {
  if (usual.count == 1) return std::min(usual.longest, samples);
  constexpr std::int64_t shortest = 16;
  const auto share =
      static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(samples / usual.count));
  return std::min(std::clamp(share, shortest, usual.longest), samples);
}

}  // namespace

void check_segments(const CommandLine& given) {
  const std::optional<std::int64_t> length = given[nperseg_option];
  if (length && (*length < 2 || *length > 1 << 24)) {
    given.refuse(fmt::format("--nperseg is {}, but must be from 2 to 2^24", *length));
  }
  if (length && given[noverlap_option] >= length)
    given.refuse("--noverlap must be less than --nperseg");
}

Segments::Segments(const std::shared_ptr<Input>& input, const CommandLine& given, Default usual,
                   Progress& progress)
    : input_(input), progress_(progress) {
  // A pipe tells its length only by ending, so the first read must be enough to choose by.
  const std::int64_t enough = given[nperseg_option].value_or(usual.longest * usual.count);
  waiting_ =
      input->as_rows(input->is_time_first() ? *input->read(enough) : input->read_all(progress));
  const std::int64_t samples = waiting_.shape()[1];
  length_ = given[nperseg_option].value_or(default_length(usual, samples));
  if (length_ > samples) {
    fail("{}: --nperseg is {}, but there are only {} samples", input->path(), length_, samples);
  }
  if (length_ < 2) fail("{}: a spectrum needs at least 2 samples", input->path());
  step_ = length_ - given[noverlap_option].value_or(length_ / 2);

  // A CPU's segments stay in its cache, and a GPU's outweigh the cost of a launch.
  const std::int64_t values = input->device().is_cpu() ? 1 << 19 : 1 << 23;
  at_a_time_ = std::max<std::int64_t>(values / input->channels() / length_, 1);
  progress.start(given.command->name, input->length());
  if (!input->is_time_first()) return;
  // The file's other channels are read too, before --channel drops them.
  const std::int64_t most = std::max<std::int64_t>(8 * values / input->info().channels, 1);
  const std::int64_t block = given[block_option].value_or(std::min(at_a_time_ * step_, most));
  blocks_.emplace([input, block] { return input->read(block); });
}

std::optional<Array> Segments::next() {
  while (waiting_.shape()[1] < length_) {
    const std::optional<Array> block = blocks_ ? blocks_->next() : std::nullopt;
    if (!block) return std::nullopt;
    waiting_ = concatenate({waiting_, input_->as_rows(*block)}, {1});
  }
  const std::int64_t count = std::min((waiting_.shape()[1] - length_) / step_ + 1, at_a_time_);
  Array samples = slice(waiting_, {0, count * step_ + overlap()});
  waiting_ = slice(waiting_, {count * step_});
  count_ += count;
  progress_.reach(count_ * step_);
  return samples;
}

}  // namespace cisoid::cli
