#include "output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cisoid/warning.hpp"
#include "extension.hpp"
#include "failure.hpp"

namespace cisoid::cli {

using io::FileType;

namespace {

// Raw samples may go to a file of any name, so the name may promise something else.
bool misleads(const std::string& path, const io::RawFormat& stored) {
  std::string extension = std::filesystem::path(path).extension();
  if (extension.empty()) return false;
  // Other programs' names for SigMF's formats.
  if (extension == ".cs8" || extension == ".cs16") extension[2] = 'i';
  if (extension == ".cfile") extension = ".cf32";
  try {
    const io::RawFormat named = extension.substr(1);
    return named.format != stored.format || named.complex != stored.complex;
  } catch (const std::invalid_argument&) {
    try {
      return io::file_type(path) != FileType::raw;
    } catch (const io::FileError&) {
      return true;
    }
  }
}

void check_holds_results(const std::string& path) {
  const std::string extension = extension_of(path);
  for (const char* allowed : {".npy", ".csv", ".tsv", ".txt"}) {
    if (extension == allowed) return;
  }
  fail("{}: OUT must end in .npy, .csv, .tsv or .txt{}", path,
       has_image_extension(path) || extension == ".svg" ? "; for a picture give --plot FILE" : "");
}

}  // namespace

Output::Output(const Arguments& arguments)
    : path_(*arguments.output),
      asked_format_(arguments.out_format),
      asked_raw_format_(arguments.out_raw_format) {
  if (writes_results(arguments.command)) check_holds_results(path_);
  struct stat file{};
  struct stat standard{};
  const bool exists = stat(path_.c_str(), &file) == 0;
  is_standard_output_ =
      path_ == "-" || (exists && !S_ISREG(file.st_mode) && fstat(STDOUT_FILENO, &standard) == 0 &&
                       file.st_dev == standard.st_dev && file.st_ino == standard.st_ino);
  is_pipe_ = path_ == "-" || (exists && !S_ISREG(file.st_mode));

  const std::optional raw_format = asked_raw_format_ ? asked_raw_format_ : arguments.source.format;
  type_ = io::file_type(path_, raw_format);
  const auto lock = guard();
  io::check_output(path_, raw_format);
  if ((asked_format_ || asked_raw_format_) && !needs_rate() && !holds_raw_samples()) {
    throw UsageError("--out-format applies only to a .wav output, or a FLAC, SigMF or raw one");
  }
  if (asked_raw_format_ && needs_rate()) {
    throw UsageError(fmt::format("--out-format {} is for SigMF and raw outputs; for {} give {}",
                                 asked_raw_format_->name(), path_,
                                 Choice(asked_raw_format_->format).name()));
  }
  if (is_standard_output_ && isatty(STDOUT_FILENO) != 0) {
    fail("{}: raw samples would go to the terminal; redirect them, or name a file", path_);
  }
}

Output::~Output() {
  const auto lock = guard();
  writer_.reset();
}

bool Output::needs_rate() const { return type_ == FileType::wav || type_ == FileType::flac; }
bool Output::needs_time_first() const { return type_ != FileType::npy && type_ != FileType::text; }
bool Output::holds_raw_samples() const {
  return type_ == FileType::raw || type_ == FileType::sigmf;
}

// A write to a pipe may wait for ever, so an interrupt does not wait for that.
std::unique_lock<std::mutex> Output::guard() const {
  return is_pipe_ ? std::unique_lock<std::mutex>() : defer_interrupts();
}

void Output::choose_format(DType dtype) {
  if (asked_format_ || asked_raw_format_) {
    options_.format = asked_format_;
    options_.raw_format = asked_raw_format_;
  } else if (options_.raw_format) {
    options_.raw_format->complex = is_complex(dtype);
  }
  if (!holds_raw_samples()) options_.raw_format.reset();
  if (options_.raw_format || (!holds_raw_samples() && !needs_rate())) options_.format.reset();
}

void Output::write(const Array& block) {
  const auto lock = guard();
  if (!writer_) {
    choose_format(block.dtype());
    writer_.emplace(path_, options_);
    facts_ = {path_, block.shape(), block.dtype(), options_.rate, {}, options_.frequency};
  }
  writer_->write(block);
}

void Output::write_all(const Array& samples, Progress& progress) {
  constexpr std::int64_t values_per_write = 1 << 22;
  const std::int64_t frames = samples.shape()[0];
  const std::int64_t frame_values =
      std::max<std::int64_t>(samples.size() / std::max<std::int64_t>(frames, 1), 1);
  const std::int64_t step = std::max<std::int64_t>(values_per_write / frame_values, 1);
  options_.max_frames = frames;
  progress.start("writing", frames);
  for (std::int64_t done = 0; done == 0 || done < frames; done += step) {
    progress.reach(done);
    write(samples[Slice{done, done + step}]);
  }
}

Output::Result Output::commit() {
  const auto lock = guard();
  const io::WriteReport report = writer_->commit();
  if (type_ == FileType::raw && !is_pipe_ && !asked_raw_format_ &&
      misleads(path_, *report.raw_format)) {
    warn({fmt::format("{}: it holds raw {} samples, whatever its extension says; see --out-format",
                      path_, report.raw_format->name()),
          Warning::Subject::file});
  }
  facts_.shape[0] = report.frames;
  if (needs_rate()) facts_.rate = std::round(*facts_.rate);
  facts_.format = format_name(report.format, report.raw_format);
  return {facts_, report.clipped};
}

}  // namespace cisoid::cli
