// A file as the options cut it: by --start, --count and --channel, and with --in-rate and --gain.
#pragma once

#include <memory>

#include "io/source.hpp"
#include "progress.hpp"

namespace cisoid::cli {

// What the report says of a file.
struct FileFacts {
  std::string path;
  Shape shape;
  DType dtype = float64;
  std::optional<double> rate;
  std::optional<std::string> format;
  std::optional<double> frequency;
};

// SigMF's name for raw samples, and otherwise the sample format's, if there is one.
std::optional<std::string> format_name(const std::optional<Choice<io::SampleFormat>>& format,
                                       const std::optional<io::RawFormat>& raw_format);

// The file's rate, or --in-rate where that may stand for it.
std::optional<double> rate_of(const io::FileInfo& info, std::optional<double> given);

// Refuses an --in-rate that has had no effect on `rate`.
void check_given_rate(const std::string& path, std::optional<double> rate,
                      const CommandLine& given);

// What is done about NaN and infinite samples.
enum class OnNan { ignore, warn, refuse };

inline OnNan refuses_nan_unless_kept(const CommandLine& given) {
  return given[keep_nan_option] ? OnNan::warn : OnNan::refuse;
}

// What a command does with an input.
struct InputUse {
  OnNan on_nan = OnNan::ignore;
  bool needs_time_axis = false;   // If so, a file that leaves that in doubt needs --axis.
  bool needs_full_scale = false;  // If so, integers are scaled as those of audio files are.
};

class Input {
 public:
  Input(const std::string& path, const CommandLine& given, Device device, InputUse use);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Device device() const { return device_; }
  // The file's, with the chosen channels' names, the chosen start's time, and the given rate. Its
  // frequency is the given one or the chosen part's, and there is none if that part is retuned.
  [[nodiscard]] const io::FileInfo& info() const { return info_; }
  [[nodiscard]] const io::FileInfo& file_info() const { return reader_.info(); }
  [[nodiscard]] bool is_single() const {
    return info_.dtype == float32 || info_.dtype == complex64;
  }
  // The index in the file of the first sample that is taken, and the file's centre frequency there.
  [[nodiscard]] std::int64_t start() const { return start_; }
  [[nodiscard]] std::optional<double> first_frequency() const;
  // Of the arrays that read and read_all give.
  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] int ndim() const { return static_cast<int>(shape_.size()); }
  [[nodiscard]] Shape shape_with(std::int64_t samples) const;
  // On that axis. A pipe has none.
  [[nodiscard]] std::optional<std::int64_t> length() const { return length_; }
  // If not, only read_all can be used.
  [[nodiscard]] bool is_time_first() const { return file_axis_ == 0; }

  // Of the arrays that read and read_all give, where every axis but time counts as channels.
  [[nodiscard]] std::int64_t channels() const;
  [[nodiscard]] std::string channel_label(std::int64_t channel) const;
  // Such an array as (channels, samples), with integers in double precision.
  [[nodiscard]] Array as_rows(const Array& x) const;
  // When the samples were taken: in seconds, or with no rate by their index in the file.
  [[nodiscard]] Grid time() const;

  // The rate, or else an error that names what needs one.
  [[nodiscard]] double rate_for(const std::string& need) const;
  // An option's value, to the nearest sample.
  [[nodiscard]] std::int64_t samples_in(const value::Duration& duration,
                                        const std::string& option) const;

  // The next block of a file whose time runs along its first axis, or nothing at the end.
  std::optional<Array> read(std::int64_t frames);
  Array read_all(Progress& progress);

  // These are complete once everything has been read.
  [[nodiscard]] FileFacts facts() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void choose_axis();
  void choose_scale();
  void choose_channels();
  void choose_range();
  void choose_frequency();
  [[nodiscard]] std::int64_t find_channel(const std::string& word, std::int64_t channels) const;
  [[nodiscard]] Array chosen_channels(const Array& x) const;
  Array checked(const Array& x);
  void check_end(std::int64_t available);

  std::string path_;
  CommandLine given_;
  Device device_;
  InputUse use_;
  Source reader_;
  io::FileInfo info_;
  int file_axis_ = 0;
  int axis_ = 0;
  Shape shape_;  // Its length on the axis of time means nothing.
  std::int64_t start_ = 0;
  std::optional<std::int64_t> count_;
  std::optional<std::int64_t> length_;
  double zero_ = 0;  // Samples become (x - zero) * scale, if there is one.
  std::optional<double> scale_;
  std::vector<std::int64_t> channels_;
  std::int64_t samples_read_ = 0;
  std::vector<std::string> warnings_;
};

// The input of a command that has one. It is shared with the thread that reads it.
std::shared_ptr<Input> open_one(const CommandLine& given, Device device, InputUse use);

struct InputPair {
  Input a;
  Input b;
  std::optional<double> rate;  // That of either. If both have one, it is the same.
};

// Opens inputs A and B, each with --format only if it can be meant for that one.
InputPair open_both(CommandLine for_a, CommandLine for_b, Device device, InputUse use);

}  // namespace cisoid::cli
