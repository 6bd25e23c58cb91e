#include "source.hpp"

#include <algorithm>

#include "failure.hpp"

namespace cisoid::cli {

bool is_raw(const std::string& path, const InputArguments& arguments) {
  if (!arguments.format && has_image_extension(path)) return false;
  return io::file_type(path, arguments.format) == io::FileType::raw;
}

Source::Source(const std::string& path, const InputArguments& arguments, Device device)
    : device_(device) {
  if (!arguments.format && has_image_extension(path)) {
    if (arguments.interleaved || arguments.conjugate) {
      fail("{}: --in-channels and --conjugate do not apply to an image", path);
    }
    image_ = read_image(path);
    const Shape& shape = image_.pixels.shape();
    info_ = {io::FileType::npy, shape[0], {shape[1]}, shape[1], image_.pixels.dtype()};
    return;
  }
  if (!arguments.format && is_raw(path, arguments)) {
    fail("{}: raw samples need --format, such as cu8, ci16 or rf32",
         path == "-" ? "standard input carries no header" : path);
  }
  reader_.emplace(path, io::ReadOptions{.device = device,
                                        .raw_format = arguments.format,
                                        .channels = arguments.interleaved,
                                        .conjugate = arguments.conjugate});
  info_ = reader_->info();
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
