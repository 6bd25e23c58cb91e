#include "io/output.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cisoid/cisoid.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"
#include "text.hpp"

namespace cisoid::cli {

using io::FileType;

namespace {

// A glob that matches two files puts the second in OUT's place.
void check_is_new(const std::string& path, FileType type) {
  std::vector<std::filesystem::path> files = {path};
  if (type == FileType::sigmf) {
    for (const char* extension : {".sigmf-meta", ".sigmf-data"}) {
      files.push_back(std::filesystem::path(path).replace_extension(extension));
    }
  }
  for (const std::filesystem::path& file : files) {
    std::error_code absent;
    if (!is_regular_file(file, absent)) continue;
    fail("{}: the file exists, and as OUT it would be replaced; give --force if that is meant",
         file.native());
  }
}

// The real and imaginary parts each have to fit a format.
double largest_part(const Array& samples) {
  const auto largest = fuse([](const Array& x) {
    return max(is_complex(x.dtype()) ? maximum(abs(real(x)), abs(imag(x))) : abs(x));
  });
  return largest(samples).item<double>();
}

// Still past full scale, so that the writer counts them as clipped, but not far past.
Array limited(const Array& x) {
  if (!is_complex(x.dtype())) return clip(x, -io::max_clipped_peak, io::max_clipped_peak);
  return make_complex(limited(real(x)), limited(imag(x)));
}

}  // namespace

Output::Output(const CommandLine& given)
    : path_(*given.output), asked_(given[out_format_option].value_or(value::OutputFormat())) {
  if (given.command->writes_results) expect_results();
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path_, absent);
  is_pipe_ = path_ == "-" || (exists(status) && !is_regular_file(status));
  is_standard_output_ = path_ == "-" || (is_pipe_ && platform::is_standard_output(path_));

  if (!given.inputs.empty()) gain_ = given[gain_option].value_or(0);

  // An unknown extension promises something, so it gets raw samples only if they are asked for.
  std::optional raw_format = asked_.raw;
  if (!raw_format && (is_pipe_ || !std::filesystem::path(path_).has_extension())) {
    raw_format = given[format_option];
    if (!raw_format && !given.inputs.empty()) raw_format = io::raw_format_of(given.inputs[0]);
  }
  type_ = io::file_type(path_, raw_format);
  const auto lock = guard();
  io::check_output(path_, raw_format);
  const auto declared = std::ranges::find(given.command->options, "OUT", &Declaration::name);
  if (!declared->rules.is_required && !given[force_option] && !is_pipe_) check_is_new(path_, type_);
  if (asked_.raw && needs_rate()) {
    throw UsageError(fmt::format("--out-format {} is for SigMF and raw outputs; for {} give {}",
                                 asked_.raw->name(), path_, Choice(asked_.raw->format).name()));
  }
  const std::optional named = io::raw_format_of(path_);
  if (named && asked_.samples && *asked_.samples != named->format) {
    fail("{}: the name says {}, and --out-format says {}; change one", path_, named->name(),
         asked_.samples->name());
  }
  if (is_standard_output_ && platform::is_terminal(stdout)) {
    fail("{}: raw samples would go to the terminal; redirect them, or name a file", path_);
  }
}

Output::~Output() {
  const auto lock = guard();
  if (writer_) writer_->discard();
  writer_.reset();
}

void Output::expect_results() {
  holds_results_ = true;
  const std::string extension = extension_of(path_);
  for (const char* allowed : {".npy", ".csv", ".tsv", ".txt"}) {
    if (extension == allowed) return;
  }
  fail("{}: OUT must end in .npy, .csv, .tsv or .txt{}", path_,
       has_image_extension(path_) || extension == ".svg" ? "; for a picture give --plot FILE" : "");
}

bool Output::needs_rate() const { return io::is_sound(type_); }
bool Output::needs_time_first() const { return type_ != FileType::npy && type_ != FileType::text; }
bool Output::holds_raw_samples() const {
  return type_ == FileType::raw || type_ == FileType::sigmf;
}

// A write to a pipe may wait for ever, so an interrupt does not wait for that.
std::unique_lock<std::mutex> Output::guard() const {
  return is_pipe_ ? std::unique_lock<std::mutex>() : platform::defer_interrupts();
}

void Output::choose_format(DType dtype) {
  if (asked_.samples || asked_.raw) {
    options_.format = asked_.samples;
    options_.raw_format = asked_.raw;
  } else if (const auto named = io::raw_format_of(path_)) {
    options_.raw_format = named;
  } else if (options_.raw_format) {
    options_.raw_format->complex = is_complex(dtype);
  }
  if (!holds_raw_samples()) options_.raw_format.reset();
  if (options_.raw_format || !has_full_scale()) options_.format.reset();
}

bool Output::stores_integers() const {
  const std::optional format = options_.raw_format ? options_.raw_format->format : options_.format;
  return type_ == FileType::flac ||
         (format && *format != io::SampleFormat::float32 && *format != io::SampleFormat::float64);
}

void Output::write(const Array& block) {
  const auto lock = guard();
  if (!writer_) {
    choose_format(block.dtype());
    writer_.emplace(path_, options_);
    facts_ = {path_, block.shape(), block.dtype(), options_.rate, {}, options_.frequency};
  }
  try {
    writer_->write(clips_at_any_level_ && stores_integers() ? limited(block) : block);
  } catch (const io::FullScaleError&) {
    const double peak = largest_part(block);
    const double gain = std::floor(10 * (gain_.value_or(0) - 20 * std::log10(peak)) - 0.1) / 10;
    fail("{}: the samples reach {:.6g}, far past this format's full scale of 1; {}write floats",
         path_, peak,
         gain_ && std::isfinite(gain) ? fmt::format("give --gain {} or lower, or ", gain) : "");
  }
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
  facts_.shape[0] = report.frames;
  if (needs_rate()) facts_.rate = std::round(*facts_.rate);
  facts_.format = format_name(report.format, report.raw_format);
  return {facts_, report.clipped};
}

}  // namespace cisoid::cli
