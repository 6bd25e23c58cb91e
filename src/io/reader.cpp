#include <algorithm>
#include <complex>
#include <cstring>
#include <limits>

#include "cisoid/creation.hpp"
#include "cisoid/warning.hpp"
#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

// The most that is allocated for frames that a pipe may never send.
constexpr std::int64_t pipe_step_bytes = 1 << 25;

std::unique_ptr<Source> open_source(const std::string& path, const ReadOptions& options) {
  FileType type = file_type(path, options.raw_format);
  if (type == FileType::sigmf && options.raw_format && !is_sigmf_archive(path) &&
      SigmfPaths(path).data == path) {
    type = FileType::raw;
  }
  if (type == FileType::raw) {
    if (const auto format = options.raw_format ? options.raw_format : raw_format_of(path)) {
      return open_raw(path, *format, options.channels.value_or(1));
    }
    if (names_pipe(path) && !options.channels) {
      if (auto wav = open_wav(path, type)) return wav;
    }
    throw FileError(input_name(path) + ": raw samples do not say how they are stored; give their " +
                    "format, such as cu8, ci16 or rf32");
  }
  if (options.raw_format || options.channels) {
    throw FileError(fmt::format("{}: a {} file says how it is stored; {} is for raw samples", path,
                                name(type), options.raw_format ? "a format" : "a channel count"));
  }
  if (type == FileType::npy) return open_npy(path);
  if (type == FileType::sigmf) return open_sigmf(path);
  return is_sound(type) ? open_sound(path, type) : open_table(path, type, options);
}

// The block is dense, in one order of axes or another.
template <typename Real>
void conjugate(const Array& block) {
  auto* values = block.data<std::complex<Real>>();
  std::transform(values, values + block.size(), values, [](auto z) { return std::conj(z); });
}

Array join(const std::vector<Array>& pieces, std::int64_t frames) {
  if (pieces.size() == 1) return pieces[0];
  Shape shape = pieces[0].shape();
  shape[0] = frames;
  const Array whole = empty(shape, {.dtype = pieces[0].dtype(), .device = Device::cpu()});
  auto* next = static_cast<char*>(whole.data<void>());
  for (const Array& piece : pieces) {
    const std::int64_t bytes = piece.size() * itemsize(piece.dtype());
    if (bytes > 0) std::memcpy(next, piece.data<const void>(), bytes);
    next += bytes;
  }
  return whole;
}

// A source, the place in it, and the options that every type of file shares.
class Cursor {
 public:
  Cursor(const std::string& path, const ReadOptions& options)
      : name_(input_name(path)),
        source_(open_source(path, options)),
        device_(options.device ? *options.device : default_device()),
        conjugates_(options.conjugate) {
    if (options.iq || source_->holds_iq) source_ = pair_as_iq(name_, std::move(source_));
    if (conjugates_ && !is_complex(source_->info.dtype)) {
      throw FileError(name_ + ": the samples are real, so they have no Q to invert");
    }
    issue_new_warnings();
  }

  [[nodiscard]] const Source& source() const { return *source_; }
  [[nodiscard]] std::int64_t position() const { return position_; }

  Array read(std::int64_t count) {
    check_not_negative("read", count);
    const std::optional<std::int64_t> frames = source_->info.frames;
    const Array block = frames ? take(std::min(count, *frames - position_)) : take_from_pipe(count);
    if (conjugates_) {
      block.dtype() == complex64 ? conjugate<float>(block) : conjugate<double>(block);
    }
    return block.to(device_);
  }

  void seek(std::int64_t frame) {
    check_not_negative("seek", frame);
    if (source_->info.frames) {
      position_ = std::min(frame, *source_->info.frames);
      return;
    }
    if (frame < position_) {
      throw FileError(
          fmt::format("{}: a pipe cannot go back from frame {} to {}", name_, position_, frame));
    }
    while (position_ < frame && take(std::min(frame - position_, pipe_step())).size() > 0) {
    }
  }

 private:
  static void check_not_negative(std::string_view function, std::int64_t frames) {
    if (frames >= 0) return;
    throw std::invalid_argument(fmt::format("{}: {} frames is below zero", function, frames));
  }

  [[nodiscard]] std::int64_t pipe_step() const {
    return pipe_step_bytes / (source_->info.channels * itemsize(source_->info.dtype));
  }

  void issue_new_warnings() {
    while (issued_ < source_->warnings.size()) {
      warn({source_->warnings[issued_++], Warning::Subject::file});
    }
  }

  Array take(std::int64_t count) {
    const Array block = source_->read(position_, count);
    position_ += block.shape()[0];
    issue_new_warnings();
    return block;
  }

  Array take_from_pipe(std::int64_t count) {
    std::vector<Array> pieces;
    std::int64_t taken = 0;
    do {
      pieces.push_back(take(std::min(count - taken, pipe_step())));
      taken += pieces.back().shape()[0];
    } while (taken < count && pieces.back().shape()[0] == pipe_step());
    return join(pieces, taken);
  }

  std::string name_;
  std::unique_ptr<Source> source_;
  Device device_;
  bool conjugates_;
  std::int64_t position_ = 0;
  std::size_t issued_ = 0;  // Of the source's warnings.
};

}  // namespace

void Source::set_channels(std::int64_t channels) {
  info.channels = channels;
  info.frame_shape = channels == 1 ? Shape{} : Shape{channels};
}

Array Source::new_block(std::int64_t frames) const {
  Shape shape = info.frame_shape;
  shape.insert(shape.begin(), frames);
  return empty(shape, {.dtype = info.dtype, .device = Device::cpu()});
}

struct Reader::State : Cursor {
  using Cursor::Cursor;
};

Reader::Reader(const std::string& path, const ReadOptions& options)
    : state_(std::make_unique<State>(path, options)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const FileInfo& Reader::info() const { return state_->source().info; }
Array Reader::read(std::int64_t frames) { return state_->read(frames); }
void Reader::seek(std::int64_t frame) { state_->seek(frame); }
std::int64_t Reader::position() const { return state_->position(); }
const std::vector<std::string>& Reader::warnings() const { return state_->source().warnings; }

Recording read(const std::string& path, const ReadOptions& options) {
  Cursor cursor(path, options);
  const Array samples = cursor.read(std::numeric_limits<std::int64_t>::max());
  const Source& source = cursor.source();
  return {.samples = source.is_scalar ? samples[0] : samples,
          .rate = source.info.rate,
          .format = source.info.format,
          .warnings = source.warnings,
          .raw_format = source.info.raw_format,
          .frequency = source.info.frequency,
          .start_time = source.info.start_time,
          .channel_names = source.info.channel_names,
          .sigmf_json = source.info.sigmf_json,
          .tags = source.info.tags};
}

}  // namespace cisoid::io
