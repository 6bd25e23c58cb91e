// The file that a command writes. It is gone without a trace unless commit is reached.
#pragma once

#include "io/input.hpp"

namespace cisoid::cli {

class Output {
 public:
  // Refuses a path that cannot be written, an --out-format that does not suit it, and an existing
  // file that needs --force.
  explicit Output(const CommandLine& given);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool needs_rate() const;
  // Audio, SigMF and raw files, whose full scale is 1.
  [[nodiscard]] bool has_full_scale() const { return needs_rate() || holds_raw_samples(); }
  [[nodiscard]] bool is_npy() const { return type_ == io::FileType::npy; }
  [[nodiscard]] bool needs_time_first() const;
  [[nodiscard]] bool is_standard_output() const { return is_standard_output_; }

  // Whether it gets numbers that are no signal. Saying so refuses any file but NPY and tables.
  [[nodiscard]] bool holds_results() const { return holds_results_; }
  void expect_results();

  // Comes before the first block. The formats in it are the input's: they are kept unless
  // --out-format or the extension names another, and become real or complex to suit the samples.
  void describe(io::WriteOptions options) { options_ = std::move(options); }

  // Has samples far past an integer format's range clipped, and not refused.
  void clip_at_any_level() { clips_at_any_level_ = true; }

  void write(const Array& block);
  void write_all(const Array& samples, Progress& progress);

  struct Result {
    FileFacts facts;
    std::int64_t clipped;
  };
  Result commit();

 private:
  [[nodiscard]] bool holds_raw_samples() const;
  [[nodiscard]] std::unique_lock<std::mutex> guard() const;
  void choose_format(DType dtype);
  [[nodiscard]] bool stores_integers() const;

  std::string path_;
  value::OutputFormat asked_;
  std::optional<double> gain_;  // In decibels, if the command takes one.
  bool holds_results_ = false;
  bool clips_at_any_level_ = false;
  io::FileType type_ = io::FileType::raw;
  bool is_standard_output_ = false;
  bool is_pipe_ = false;  // Or a device: neither leaves anything to remove.
  io::WriteOptions options_;
  FileFacts facts_;
  std::optional<io::Writer> writer_;
  platform::InterruptCleanup cleanup_{[this] {
    if (writer_ && !is_pipe_) writer_->discard();
  }};
};

}  // namespace cisoid::cli
