#include "source.hpp"

#include <algorithm>
#include <filesystem>

#include "failure.hpp"
#include "interrupts.hpp"

namespace cisoid::cli {

bool is_raw(const std::string& path, const InputArguments& arguments) {
  if (!arguments.format && has_image_extension(path)) return false;
  return io::file_type(path, arguments.format) == io::FileType::raw;
}

Source::Source(const std::string& path, const InputArguments& arguments, Device device)
    : device_(device) {
  if (!arguments.format && has_image_extension(path)) {
    if (arguments.interleaved || arguments.conjugate || arguments.iq) {
      fail("{}: --in-channels, --conjugate and --iq do not apply to an image", path);
    }
    image_ = read_image(path);
    if (arguments.page) {
      const Array pages = image_.pixels.ndim() == 2 ? image_.pixels(newaxis) : image_.pixels;
      if (*arguments.page >= pages.shape()[0]) {
        fail("{}: there is no page {}; they are 0 to {}", path, *arguments.page,
             pages.shape()[0] - 1);
      }
      image_.pixels = pages[*arguments.page];
    }
    const Shape& shape = image_.pixels.shape();
    const Array frame = image_.pixels[0];
    info_ = {io::FileType::npy, shape[0], frame.shape(), frame.size(), frame.dtype()};
    return;
  }
  if (arguments.page) fail("{}: --page applies only to an image", path);
  // A pipe with no format may carry WAV.
  std::error_code absent;
  const bool is_pipe = path == "-" || std::filesystem::is_other(path, absent);
  if (!arguments.format && !is_pipe && is_raw(path, arguments) && !io::raw_format_of(path)) {
    fail("{}: raw samples need --format, such as cu8, cs16 or rf32", path);
  }
  try {
    reader_.emplace(path, io::ReadOptions{.device = device,
                                          .raw_format = arguments.format,
                                          .channels = arguments.interleaved,
                                          .conjugate = arguments.conjugate,
                                          .iq = arguments.iq,
                                          .even = arguments.even});
  } catch (const io::FileError& error) {
    if (arguments.format || !is_pipe) throw;
    fail("{}; with no --format, a pipe must carry WAV", error.what());
  }
  info_ = reader_->info();
  if (!info_.frames) note_live_input();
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
  if (reader_) {
    reader_->seek(frame);
  } else {
    row_ = std::min(frame, *info_.frames);
  }
}

}  // namespace cisoid::cli
