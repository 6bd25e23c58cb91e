#include "input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "failure.hpp"

namespace cisoid::cli {
namespace {

constexpr std::int64_t values_per_read = 1 << 22;

bool is_table(io::FileType type) {
  return type == io::FileType::csv || type == io::FileType::tsv || type == io::FileType::text;
}

bool may_hold_nan(const io::FileInfo& info) {
  if (!info.format) return is_inexact(info.dtype);
  return *info.format == io::SampleFormat::float32 || *info.format == io::SampleFormat::float64;
}

}  // namespace

std::optional<std::string> format_name(const std::optional<Choice<io::SampleFormat>>& format,
                                       const std::optional<io::RawFormat>& raw_format) {
  if (raw_format) return raw_format->name();
  if (format) return std::string(format->name());
  return std::nullopt;
}

std::optional<double> rate_of(const io::FileInfo& info, std::optional<double> given) {
  // A table's rate comes from rounded times, so a close one is a correction.
  const bool is_correction =
      is_table(info.type) && info.rate && given && std::abs(*given / *info.rate - 1) < 0.01;
  return !info.rate || is_correction ? given : info.rate;
}

void check_given_rate(const std::string& path, std::optional<double> rate,
                      std::optional<double> given) {
  if (!given || !rate || rate == given) return;
  fail("{}: the file says {} Hz, and --in-rate is for files that carry no rate", path, *rate);
}

Input::Input(const std::string& path, const InputArguments& arguments, Device device,
             bool warns_of_nan)
    : path_(path),
      arguments_(arguments),
      device_(device),
      reader_(path, arguments, device),
      info_(reader_.info()),
      shape_(info_.frame_shape) {
  looks_for_nan_ = warns_of_nan && may_hold_nan(info_);
  if (info_.frames == 0 || info_.channels == 0) fail("{}: the file holds no samples", path);
  shape_.insert(shape_.begin(), info_.frames.value_or(0));
  const int axis = arguments.axis.value_or(0);
  if (axis < -ndim() || axis >= ndim()) {
    fail("{}: --axis {} is out of range for the shape ({})", path, axis, fmt::join(shape_, ", "));
  }
  axis_ = file_axis_ = (axis + ndim()) % ndim();
  if (runs_across_channels()) {
    warnings_.push_back(
        fmt::format("{}: --axis {} runs across the channels, not time", path, axis));
  }
  info_.rate = rate_of(info_, arguments.rate);
  if (arguments.frequency) info_.frequency = arguments.frequency;
  choose_range();
  choose_channels();
}

bool Input::runs_across_channels() const {
  return file_axis_ != 0 && (reader_.info().rate || info_.format);
}

std::string Input::axis_hint() const {
  constexpr std::int64_t usual_channels = 64;
  if (arguments_.axis || info_.type != io::FileType::npy || info_.frame_shape.empty()) return "";
  const std::int64_t last = info_.frame_shape.back();
  if (last <= usual_channels || last / 8 < info_.frames.value_or(last)) return "";
  return fmt::format("; if time runs along the last axis, of {} samples, give --axis -1", last);
}

std::vector<std::string> Input::axis_warning() const {
  const std::string hint = axis_hint();
  if (hint.empty()) return {};
  return {fmt::format("{}: taken as {} channels of {} samples{}", path_, info_.channels,
                      info_.frames.value_or(0), hint)};
}

void Input::choose_range() {
  const std::optional available = file_axis_ == 0 ? info_.frames : shape_[file_axis_];
  if (available) {
    check_end(*available);
    length_ = std::min(*available - arguments_.start, arguments_.count.value_or(*available));
  }
  if (arguments_.start == 0) return;
  if (file_axis_ == 0) reader_.seek(arguments_.start);
  if (!info_.rate) {
    info_.sigmf_json.clear();  // Its annotations could not be moved.
  } else if (!runs_across_channels()) {
    info_.start_time =
        info_.start_time.value_or(0) + static_cast<double>(arguments_.start) / *info_.rate;
  }
}

void Input::check_end(std::int64_t available) {
  if (available == 0) fail("{}: the file holds no samples", path_);
  if (arguments_.start >= available) {
    fail("{}: --start {} is past the end; the file holds {} samples", path_, arguments_.start,
         available);
  }
  if (arguments_.count > available - arguments_.start) {
    warnings_.push_back(fmt::format("{}: --count is {}, but only {} samples are there", path_,
                                    *arguments_.count, available - arguments_.start));
  }
}

void Input::choose_channels() {
  if (arguments_.channels.empty()) return;
  if (ndim() > 2) fail("{}: --channel needs 1 or 2 axes, and the file has {}", path_, ndim());
  if (runs_across_channels()) fail("{}: --channel does not go with this --axis", path_);
  std::vector<std::string> names;
  for (const std::string& word : arguments_.channels) {
    channels_.push_back(find_channel(word, ndim() == 1 ? 1 : shape_[1 - axis_]));
    if (axis_ == 0 && !info_.channel_names.empty()) {
      names.push_back(info_.channel_names[channels_.back()]);
    }
  }
  info_.channel_names = names;
  if (channels_.size() == 1) {
    shape_ = {0};
    axis_ = 0;
  } else {
    shape_.resize(2);
    shape_[1 - axis_] = std::ssize(channels_);
  }
}

std::int64_t Input::find_channel(const std::string& word, std::int64_t channels) const {
  const auto& names = info_.channel_names;
  std::int64_t index = -1;
  const char* end = word.data() + word.size();
  if (std::from_chars(word.data(), end, index).ptr != end) {
    const auto matches = axis_ == 0 ? std::ranges::count(names, word) : 0;
    if (matches > 1) fail("{}: {} channels are named {}; give a number", path_, matches, word);
    index = matches == 1 ? std::ranges::find(names, word) - names.begin() : -1;
  }
  if (index < 0 || index >= channels) {
    fail("{}: there is no channel {}; they are 0 to {}{}", path_, word, channels - 1,
         names.empty() ? "" : fmt::format(", named {}", fmt::join(names, ", ")));
  }
  return index;
}

Array Input::chosen_channels(const Array& x) const {
  if (channels_.empty()) return x;
  const Array table = x.ndim() == 1 ? expand_dims(x, 1) : x;
  const int across = 1 - file_axis_;
  if (channels_.size() == 1) return moveaxis(table, across, 0)[channels_.front()];
  return take(table, array(channels_, {.device = device_}), {across, TakeMode::clip});
}

Shape Input::shape_with(std::int64_t samples) const {
  Shape shape = shape_;
  shape[axis_] = samples;
  return shape;
}

std::int64_t Input::channels() const {
  std::int64_t count = 1;
  for (const std::int64_t length : shape_with(1)) count *= length;
  return count;
}

std::string Input::channel_label(std::int64_t channel) const {
  const auto& names = info_.channel_names;
  if (is_time_first() && !names.empty() && !names[channel].empty()) return names[channel];
  return fmt::format("channel {}", channels_.empty() ? channel : channels_[channel]);
}

Array Input::as_rows(const Array& x) const {
  const Array rows = reshape(moveaxis(x, axis_, -1), {-1, x.shape()[axis_]});
  return is_inexact(x.dtype()) ? rows : astype(rows, float64);
}

Grid Input::time() const {
  if (!info_.rate) return {static_cast<double>(arguments_.start), 1, "samples"};
  return {info_.start_time.value_or(0), 1 / *info_.rate, "s"};
}

double Input::rate_for(const std::string& need) const {
  if (!info_.rate) {
    fail("{}: the file carries no sample rate, which {} needs; give --in-rate HZ", path_, need);
  }
  return *info_.rate;
}

Array Input::checked(const Array& x) {
  const Array chosen = chosen_channels(x);
  const auto all_finite = fuse([](const Array& samples) { return all(isfinite(samples)); });
  if (looks_for_nan_ && !all_finite(chosen).item<bool>()) {
    warnings_.push_back(path_ + ": some samples are NaN or infinite, and spread to others");
    looks_for_nan_ = false;
  }
  samples_read_ += chosen.shape()[axis_];
  return chosen;
}

std::optional<Array> Input::read(std::int64_t frames) {
  const std::optional limit = length_ ? length_ : arguments_.count;
  if (limit == samples_read_) return std::nullopt;
  const Array block = reader_.read(limit ? std::min(frames, *limit - samples_read_) : frames);
  if (block.shape()[0] > 0) return checked(block);
  check_end(reader_.position());
  return std::nullopt;
}

Array Input::read_all(Progress& progress) {
  const std::int64_t step = std::max<std::int64_t>(values_per_read / info_.channels, 1);
  const auto next = [&]() -> std::optional<Array> {
    if (is_time_first()) return read(step);
    const Array block = reader_.read(step);
    return block.shape()[0] > 0 ? std::optional(block) : std::nullopt;
  };
  const std::optional frames = is_time_first() ? length_ : info_.frames;
  progress.start("reading", frames);

  // Where the length is known, the blocks go straight to their place, and are not held twice.
  std::vector<Array> blocks;
  std::int64_t done = 0;
  while (const std::optional<Array> block = next()) {
    const std::int64_t end = done + block->shape()[0];
    if (!frames || (done == 0 && end == frames)) {
      blocks.push_back(*block);
    } else {
      Shape shape = block->shape();
      shape[0] = *frames;
      if (done == 0) {
        blocks.push_back(naming(path_, [&] { return empty(shape, {info_.dtype, device_}); }));
      }
      blocks.front()[Slice{done, end}].assign(*block);
    }
    progress.reach(done = end);
  }
  if (done == 0) fail("{}: the file holds no samples", path_);
  const Array whole = blocks.size() == 1 ? blocks.front()[Slice{0, done}] : concatenate(blocks);
  if (is_time_first()) return whole;
  return checked(slice(whole, {arguments_.start, arguments_.start + *length_}, file_axis_));
}

FileFacts Input::facts() const {
  Shape shape = shape_with(samples_read_);
  if (file_axis_ != 0 && !info_.frames) shape[0] = reader_.position();
  return {
      path_,          shape, info_.dtype, info_.rate, format_name(info_.format, info_.raw_format),
      info_.frequency};
}

}  // namespace cisoid::cli
