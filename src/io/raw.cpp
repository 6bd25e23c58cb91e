#include "io/raw.hpp"

#include <algorithm>

namespace cisoid::io {

RawSource::RawSource(std::unique_ptr<InputFile> file, RawFormat format, std::int64_t channels)
    : file_(std::move(file)),
      format_(format),
      width_(bits_of(format.format) / 8),
      frame_numbers_(channels * (format.complex ? 2 : 1)) {
  if (format.format == SampleFormat::int24) file_->fail("raw samples of 24 bits are not supported");
  if (channels < 1 || channels > max_channels) {
    file_->fail("there may be 1 to {} channels, not {}", max_channels, channels);
  }
  set_channels(channels);
  info.dtype = exact_dtype(format.format, format.complex);
  info.format = format.format;
  info.raw_format = format;
}

void RawSource::add_gap(std::int64_t frame, std::int64_t bytes) {
  runs_.push_back({frame, runs_.back().gap_bytes + bytes});
}

void RawSource::warn_of_partial_frame(std::int64_t bytes) {
  if (bytes == 0) return;
  warnings.push_back(file_->message(
      "the last frame is cut short, and was dropped: it has {} of its {} bytes as {}", bytes,
      frame_bytes(), format_.name()));
}

Array RawSource::read(std::int64_t first, std::int64_t count) {
  const Array block = new_block(has_ended_ ? 0 : count);
  auto* frames = static_cast<std::byte*>(block.data<void>());
  const std::int64_t block_frame_bytes = info.channels * itemsize(info.dtype);
  std::int64_t done = 0;
  while (done < count && !has_ended_) {
    done += read_batch(first + done, count - done, frames + done * block_frame_bytes);
  }
  return done == count ? block : block[Slice{0, done}];
}

std::int64_t RawSource::read_batch(std::int64_t first, std::int64_t count, void* numbers) {
  const auto next_run = std::ranges::upper_bound(runs_, first, {}, &Run::first_frame);
  if (next_run != runs_.end()) count = std::min(count, next_run->first_frame - first);
  count = std::min(count, std::max<std::int64_t>(4 * batch_numbers / frame_numbers_, 1));

  const std::int64_t bytes = count * frame_bytes();
  void* stored = numbers;  // Floats need no room of their own.
  if (!is_float(format_.format)) {
    stored_.resize(bytes);
    stored = stored_.data();
  }
  const std::int64_t offset = first * frame_bytes() + std::prev(next_run)->gap_bytes;
  if (!file_->is_pipe()) {
    file_->read(offset, stored, bytes);
    inspect(first, offset,
            {static_cast<const std::byte*>(stored), static_cast<std::size_t>(bytes)});
  } else if (const std::int64_t got = file_->read_some(offset, stored, bytes); got < bytes) {
    has_ended_ = true;
    count = got / frame_bytes();
    warn_of_partial_frame(got % frame_bytes());
  }
  if (format_.big_endian) swap_bytes(stored, count * frame_numbers_, width_);
  if (stored != numbers) decode(format_.format, stored, count * frame_numbers_, numbers);
  return count;
}

RawSink::RawSink(const std::string& path, Pipes pipes, const WriteOptions& options)
    : file_(path, pipes) {
  report.format = options.format;
  report.raw_format = options.raw_format;
  const std::optional<RawFormat> named = raw_format_of(path);
  if (!named) return;
  if (options.raw_format && options.raw_format != named) {
    file_.fail("the name says {}, and the format given is {}; use a name that suits, or .raw",
               named->name(), options.raw_format->name());
  }
  if (options.format && !options.raw_format && *options.format != named->format) {
    report.warnings.push_back(
        file_.message("the samples are stored as {}, as the name says, and not as {}",
                      named->name(), options.format->name()));
  }
  report.raw_format = named;
}

void RawSink::start(const BlockLayout& layout) {
  check_samples(file_, "raw or SigMF output", layout, layout.channels(), max_channels);
  const bool complex = is_complex(layout.dtype);
  RawFormat format = report.raw_format.value_or(
      RawFormat(report.format.value_or(format_of(layout.dtype).value()), complex));
  if (format.complex != complex) {
    file_.fail("the samples are {}, and {} is not; use {}", complex ? "complex" : "real",
               format.name(), RawFormat(format.format, complex, format.big_endian).name());
  }
  if (format.format == SampleFormat::int24) {
    format.format = SampleFormat::int32;
    report.warnings.push_back(
        file_.message("SigMF names no 24-bit format, so the samples are {}", format.name()));
  }
  report.format = format.format;
  report.raw_format = format;
  encoder_.emplace(file_, format.format);
}

void RawSink::append(const Array& block) {
  const std::int64_t total = number_count(block);
  for (std::int64_t first = 0; first < total; first += batch_numbers) {
    const std::int64_t count = std::min(batch_numbers, total - first);
    const std::span<std::byte> stored = encoder_->encode(block, first, count, false);
    if (report.raw_format->big_endian) {
      swap_bytes(stored.data(), count, bits_of(*report.format) / 8);
    }
    file_.write(stored.data(), stored.size());
  }
}

void RawSink::commit() {
  encoder_->finish(report);
  OutputFile::commit({&file_});
}

std::unique_ptr<Source> open_raw(const std::string& path, RawFormat format, int channels) {
  auto source = std::make_unique<RawSource>(std::make_unique<InputFile>(path, Pipes::allowed),
                                            format, channels);
  if (const auto tuning = tuning_in_name(path)) {
    source->info.rate = tuning->rate;
    source->info.frequency = tuning->frequency;
  }
  if (!source->file().is_pipe()) {
    source->info.frames = source->file().size() / source->frame_bytes();
    source->warn_of_partial_frame(source->file().size() % source->frame_bytes());
  }
  return source;
}

std::unique_ptr<Sink> create_raw(const std::string& path, const WriteOptions& options) {
  return std::make_unique<RawSink>(path, Pipes::allowed, options);
}

}  // namespace cisoid::io
