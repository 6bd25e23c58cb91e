#include "io/source.hpp"

#include <algorithm>
#include <filesystem>

#include "platform/interrupts.hpp"

namespace cisoid::cli {

bool is_raw(const std::string& path, const CommandLine& given) {
  if (!given[format_option] && has_image_extension(path)) return false;
  return io::file_type(path, given[format_option]) == io::FileType::raw;
}

Source::Source(const std::string& path, const CommandLine& given, Device device) : device_(device) {
  const std::optional<std::int64_t> page = given[page_option];
  if (!given[format_option] && has_image_extension(path)) {
    if (given[in_channels_option] || given[conjugate_option] || given[iq_option]) {
      fail("{}: --in-channels, --conjugate and --iq do not apply to an image", path);
    }
    image_ = read_image(path);
    if (page) {
      const Array pages = image_.pixels.ndim() == 2 ? image_.pixels(newaxis) : image_.pixels;
      if (*page >= pages.shape()[0]) {
        fail("{}: there is no page {}; they are 0 to {}", path, *page, pages.shape()[0] - 1);
      }
      image_.pixels = pages[*page];
    }
    const Shape& shape = image_.pixels.shape();
    const Array frame = image_.pixels[0];
    info_ = {io::FileType::npy, shape[0], frame.shape(), frame.size(), frame.dtype()};
    return;
  }
  if (page) fail("{}: --page applies only to an image", path);
  // A pipe with no format may carry WAV.
  std::error_code absent;
  const bool is_pipe = path == "-" || std::filesystem::is_other(path, absent);
  if (!given[format_option] && !is_pipe && is_raw(path, given) && !io::raw_format_of(path)) {
    fail("{}: raw samples need --format, such as cu8, cs16 or rf32", path);
  }
  try {
    reader_.emplace(path, io::ReadOptions{.device = device,
                                          .raw_format = given[format_option],
                                          .channels = given[in_channels_option],
                                          .conjugate = given[conjugate_option],
                                          .iq = given[iq_option],
                                          .even = given[even_option]});
  } catch (const io::FileError& error) {
    if (given[format_option] || !is_pipe) throw;
    fail("{}; with no --format, a pipe must carry WAV", error.what());
  }
  info_ = reader_->info();
  if (!info_.frames) platform::note_live_input(io::end_pipe_input);
}

std::string Source::type_name() const {
  return reader_ ? std::string(io::name(info_.type)) : image_.type;
}

Array Source::read(std::int64_t frames) {
  if (reader_) return reader_->read(frames);
  const std::int64_t first = row_;
  row_ += std::min(frames, *info_.frames - row_);
  return image_.pixels[Slice{first, row_}].to(device_);
}

void Source::seek(std::int64_t frame) {
  if (reader_) return reader_->seek(frame);
  row_ = std::min(frame, *info_.frames);
}

}  // namespace cisoid::cli
