#include "io/input.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "cisoid/cisoid.hpp"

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
                      const CommandLine& given) {
  if (!given[in_rate_option] || !rate || rate == given[in_rate_option]) return;
  fail("{}: the file says {} Hz, and --in-rate is for files that carry no rate", path, *rate);
}

Input::Input(const std::string& path, const CommandLine& given, Device device, InputUse use)
    : path_(path),
      given_(given),
      device_(device),
      use_(use),
      reader_(path, given, device),
      info_(reader_.info()),
      shape_(info_.frame_shape) {
  if (!may_hold_nan(info_)) use_.on_nan = OnNan::ignore;
  if (info_.frames == 0 || info_.channels == 0) fail("{}: the file holds no samples", path);
  shape_.insert(shape_.begin(), info_.frames.value_or(0));
  choose_axis();
  info_.rate = rate_of(info_, given[in_rate_option]);
  choose_scale();
  choose_range();
  choose_frequency();
  choose_channels();
}

void Input::choose_axis() {
  const int axis = given_[axis_option].value_or(0);
  if (axis < -ndim() || axis >= ndim()) {
    fail("{}: --axis {} is out of range for the shape ({})", path_, axis, fmt::join(shape_, ", "));
  }
  axis_ = file_axis_ = (axis + ndim()) % ndim();
  const bool file_tells = info_.rate || info_.format || !info_.frames;
  if (file_tells && axis_ != 0) {
    fail("{}: --axis {} runs across the channels; time is this file's first axis", path_, axis);
  }
  if (!use_.needs_time_axis || given_[axis_option] || file_tells || !info_.channel_names.empty())
    return;
  const auto longest = std::ranges::max_element(shape_);
  if (longest == shape_.begin()) return;
  fail(
      "{}: the shape is ({}), so which axis is time? Give --axis {} for {} samples, or --axis 0 "
      "for {}",
      path_, fmt::join(shape_, ", "), longest + 1 == shape_.end() ? -1 : longest - shape_.begin(),
      *longest, shape_[0]);
}

void Input::choose_scale() {
  const DType stored = info_.dtype;
  if (!given_[gain_option] && (is_inexact(stored) || !use_.needs_full_scale)) return;
  scale_ = std::pow(10, given_[gain_option].value_or(0) / 20);
  if (is_inexact(stored)) return;
  info_.dtype = float64;
  // No recorder has 64 bits, so those integers are only numbers.
  if (!use_.needs_full_scale || !is_integer(stored) || itemsize(stored) > 4) return;
  const double full_scale = std::ldexp(1, 8 * static_cast<int>(itemsize(stored)) - 1);
  info_.format = name(stored);
  *scale_ /= full_scale;
  if (is_unsigned(stored)) zero_ = full_scale;
}

std::int64_t Input::samples_in(const value::Duration& duration, const std::string& option) const {
  if (!duration.seconds) return duration.samples;
  return std::llround(std::min(*duration.seconds * rate_for(option + " in seconds"), 0x1p62));
}

void Input::choose_range() {
  if (given_[start_option]) start_ = samples_in(*given_[start_option], "--start");
  if (given_[count_option]) count_ = samples_in(*given_[count_option], "--count");
  if (count_ == 0) fail("{}: --count is less than one sample at {} Hz", path_, *info_.rate);
  const std::optional available = file_axis_ == 0 ? info_.frames : shape_[file_axis_];
  if (available) {
    check_end(*available);
    length_ = std::min(*available - start_, count_.value_or(*available));
  }
  if (start_ == 0) return;
  if (file_axis_ == 0) reader_.seek(start_);
  if (info_.rate) {
    info_.start_time = info_.start_time.value_or(0) + static_cast<double>(start_) / *info_.rate;
  }
}

std::optional<double> Input::first_frequency() const {
  const auto next = info_.retunings.upper_bound(start_);
  return next == info_.retunings.begin() ? file_info().frequency : std::prev(next)->second;
}

void Input::choose_frequency() {
  info_.frequency = given_[in_frequency_option] ? given_[in_frequency_option] : first_frequency();
  const auto next = info_.retunings.upper_bound(start_);
  if (next == info_.retunings.end() || next->first - start_ >= length_) return;
  info_.frequency.reset();
  warnings_.push_back(
      fmt::format("{}: the part taken has several centre frequencies, so none is given for the "
                  "whole; --start {} --count {} takes the first",
                  path_, start_, next->first - start_));
}

void Input::check_end(std::int64_t available) {
  if (available == 0) fail("{}: the file holds no samples", path_);
  if (start_ >= available) {
    const std::optional<double> seconds = given_[start_option]->seconds;
    fail("{}: --start {} is past the end; the file holds {} samples{}", path_,
         seconds ? fmt::format("{}s", *seconds) : fmt::to_string(start_), available,
         seconds ? fmt::format(", or {:.6g} s", static_cast<double>(available) / *info_.rate) : "");
  }
  if (count_ > available - start_) {
    warnings_.push_back(fmt::format("{}: --count is {}, but only {} samples are there", path_,
                                    *count_, available - start_));
  }
}

void Input::choose_channels() {
  const auto words = given_[channel_option];
  if (!words) return;
  if (ndim() > 2) fail("{}: --channel needs 1 or 2 axes, and the file has {}", path_, ndim());
  std::vector<std::string> names;
  for (const std::string& word : *words) {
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
  if (!info_.rate) return {static_cast<double>(start_), 1, "samples"};
  return {info_.start_time.value_or(0), 1 / *info_.rate, "s"};
}

double Input::rate_for(const std::string& need) const {
  if (!info_.rate) {
    fail("{}: the file carries no sample rate, which {} needs; give --in-rate HZ", path_, need);
  }
  return *info_.rate;
}

Array Input::checked(const Array& x) {
  Array chosen = chosen_channels(x);
  const auto all_finite = fuse([](const Array& samples) { return all(isfinite(samples)); });
  if (use_.on_nan != OnNan::ignore && !all_finite(chosen).item<bool>()) {
    if (use_.on_nan == OnNan::refuse) {
      const Array is_spoilt = any(!isfinite(as_rows(chosen)), {0});
      fail(
          "{}: sample {} is NaN or infinite, and would spread to others; leave it out with "
          "--start, --count or --channel, or give --keep-nan",
          path_, start_ + samples_read_ + argmax(is_spoilt).item<std::int64_t>());
    }
    warnings_.push_back(path_ + ": some samples are NaN or infinite, and so is what they enter");
    use_.on_nan = OnNan::ignore;
  }
  if (scale_) {
    chosen =
        fuse([&](const Array& y) { return (astype(y, info_.dtype) - zero_) * *scale_; })(chosen);
  }
  samples_read_ += chosen.shape()[axis_];
  return chosen;
}

std::optional<Array> Input::read(std::int64_t frames) {
  const std::optional limit = length_ ? length_ : count_;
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
        blocks.push_back(naming(path_, [&] { return empty(shape, {block->dtype(), device_}); }));
      }
      blocks.front()[Slice{done, end}].assign(*block);
    }
    progress.reach(done = end);
  }
  if (done == 0) fail("{}: the file holds no samples", path_);
  const Array whole = blocks.size() == 1 ? blocks.front()[Slice{0, done}] : concatenate(blocks);
  if (is_time_first()) return whole;
  return checked(slice(whole, {start_, start_ + *length_}, file_axis_));
}

FileFacts Input::facts() const {
  const io::FileInfo& file = file_info();
  return {path_,
          shape_with(samples_read_),
          file.dtype,
          info_.rate,
          format_name(file.format, file.raw_format),
          info_.frequency};
}

std::shared_ptr<Input> open_one(const CommandLine& given, Device device, InputUse use) {
  auto input = std::make_shared<Input>(given.inputs[0], given, device, use);
  check_given_rate(input->path(), input->info().rate, given);
  return input;
}

InputPair open_both(CommandLine for_a, CommandLine for_b, Device device, InputUse use) {
  const std::string a = for_a.inputs[0];
  const std::string b = for_a.inputs[1];
  if (a == "-" && b == "-") throw UsageError("only one input may be -");
  if (!is_raw(b, for_b) || !is_raw(a, for_a)) {
    auto& options = (is_raw(b, for_b) ? for_a : for_b).options;
    for (const char* name : {format_option.name, in_channels_option.name}) options.erase(name);
  } else if (io::raw_format_of(a).has_value() != io::raw_format_of(b).has_value()) {
    (io::raw_format_of(a) ? for_a : for_b).options.erase(format_option.name);
  }
  InputPair both{Input(a, for_a, device, use), Input(b, for_b, device, use), {}};
  const std::optional<double> b_rate = both.b.info().rate;
  both.rate = both.a.info().rate ? both.a.info().rate : b_rate;
  if (b_rate && both.rate != b_rate) {
    fail("{} and {}: the rates differ, {} Hz and {} Hz; resample one first", a, b, *both.rate,
         *b_rate);
  }
  check_given_rate(a, both.rate, for_a);
  return both;
}

}  // namespace cisoid::cli
