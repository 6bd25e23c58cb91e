#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <exception>
#include <set>

#include "cisoid/manipulation.hpp"
#include "cisoid/warning.hpp"
#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

// A block is gathered and downloaded in pieces of about this many samples.
constexpr std::int64_t piece_samples = 1 << 21;

FileType output_type(const std::string& path, const std::optional<RawFormat>& raw_format) {
  const FileType type = file_type(path, raw_format);
  if (is_sigmf_archive(path)) {
    throw FileError(path + ": a SigMF archive can be read but not written; use .sigmf-meta");
  }
  if (is_sound(type) && type != FileType::wav && type != FileType::flac) {
    throw FileError(fmt::format("{}: {} can be read but not written; use .wav or .flac", path,
                                upper_case(name(type))));
  }
  return type;
}

std::unique_ptr<Sink> create_sink(const std::string& path, const WriteOptions& options) {
  const FileType type = output_type(path, options.raw_format);
  if (is_sound(type)) return create_sound(path, type, options);
  std::unique_ptr<Sink> sink = type == FileType::npy     ? create_npy(path)
                               : type == FileType::raw   ? create_raw(path, options)
                               : type == FileType::sigmf ? create_sigmf(path, options)
                                                         : create_table(path, type, options);
  warn_of_dropped_tags(output_name(path), options.tags, sink->report);
  return sink;
}

BlockLayout layout_with_no_block(const std::string& path, const WriteOptions& options) {
  const auto format = options.raw_format ? options.raw_format : raw_format_of(path);
  return {format && format->complex ? complex64 : float32};
}

BlockLayout layout_of(const Array& block) {
  const Shape& shape = block.shape();
  return {block.dtype(), block.ndim(), Shape(shape.begin() + !shape.empty(), shape.end())};
}

std::string describe(const BlockLayout& layout) {
  return fmt::format("{} frames of shape ({})", name(layout.dtype),
                     fmt::join(layout.frame_shape, ", "));
}

void append(Sink& sink, const Array& frames) {
  const std::int64_t count = frames.shape()[0];
  if (frames.size() == 0) {
    sink.report.frames += count;
    return;
  }
  const std::int64_t step = std::max<std::int64_t>(piece_samples / (frames.size() / count), 1);
  for (std::int64_t first = 0; first < count; first += step) {
    const Array piece = frames[Slice{first, first + step}];
    sink.append(ascontiguousarray(ascontiguousarray(piece).to(Device::cpu())));
    sink.report.frames += piece.shape()[0];
  }
}

}  // namespace

void warn_of_dropped_tags(const std::string& name, const Tags& tags, WriteReport& report) {
  std::set<std::string> names;
  for (const auto& [tag, text] : tags) {
    if (tag != "software" && tag != "encoder")
      names.insert(excerpt(tag == unread_tag ? text : tag));
  }
  if (names.empty()) return;
  report.warnings.push_back(
      fmt::format("{}: these tags could not be kept: {}", name, fmt::join(names, ", ")));
}

struct Writer::State {
  std::string name;
  std::unique_ptr<Sink> sink;
  BlockLayout layout_if_no_block;
  std::optional<BlockLayout> layout{};
  int exceptions_at_start = std::uncaught_exceptions();

  ~State() {
    if (!sink || !layout || std::uncaught_exceptions() > exceptions_at_start) return;
    try {
      warn({name + ": the Writer was never committed, so its output is dropped; call commit() "
                   "after the last block, or discard()",
            Warning::Subject::file});
    } catch (...) {  // NOLINT(bugprone-empty-catch): a handler may throw, but a destructor may not.
    }
  }

  // Whoever takes the sink gives it back only on success, so that a failure discards the file.
  std::unique_ptr<Sink> take_sink() {
    if (!sink) throw FileError(name + ": the writer has failed or finished, and takes no more");
    return std::move(sink);
  }
};

Writer::Writer(const std::string& path, const WriteOptions& options)
    : state_(new State{output_name(path), create_sink(path, options),
                       layout_with_no_block(path, options)}) {}
Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

void Writer::write(const Array& block) {
  std::unique_ptr<Sink> sink = state_->take_sink();
  const BlockLayout layout = layout_of(block);
  if (!state_->layout) {
    sink->start(state_->layout.emplace(layout));
  } else if (layout.ndim == 0 || state_->layout->ndim == 0) {
    throw FileError(state_->name + ": an array with no axes cannot be joined to another");
  } else if (layout != *state_->layout) {
    throw FileError(fmt::format("{}: {} cannot follow {}", state_->name, describe(layout),
                                describe(*state_->layout)));
  }
  append(*sink, layout.ndim == 0 ? block(newaxis) : block);
  state_->sink = std::move(sink);
}

WriteReport Writer::commit() {
  const std::unique_ptr<Sink> sink = state_->take_sink();
  if (!state_->layout) sink->start(state_->layout_if_no_block);
  sink->commit();
  for (const std::string& message : sink->report.warnings) warn({message, Warning::Subject::file});
  return sink->report;
}

void Writer::discard() { state_->sink.reset(); }

WriteReport write(const std::string& path, const Array& samples, const WriteOptions& options) {
  WriteOptions bounded = options;
  bounded.max_frames = samples.ndim() == 0 ? 1 : samples.shape()[0];
  Writer writer(path, bounded);
  writer.write(samples);
  return writer.commit();
}

void check_output(const std::string& path, const std::optional<RawFormat>& raw_format) {
  const FileType type = output_type(path, raw_format);
  if (type == FileType::sigmf) {
    OutputFile::check(SigmfPaths(path).meta);
    OutputFile::check(SigmfPaths(path).data);
  } else {
    OutputFile::check(path, type == FileType::raw ? Pipes::allowed : Pipes::refused);
  }
}

}  // namespace cisoid::io
