// Pairs of real channels as complex ones, over any source.
#include <cstring>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

class IqSource : public Source {
 public:
  explicit IqSource(std::unique_ptr<Source> parts) : parts_(std::move(parts)) {
    info = parts_->info;
    warnings = parts_->warnings;
    info.channels /= 2;
    info.frame_shape.back() /= 2;
    if (info.frame_shape.back() == 1) info.frame_shape.pop_back();
    const bool is_single = info.dtype == float32 || itemsize(info.dtype) <= 2;
    info.dtype = is_single ? complex64 : complex128;
    if (info.raw_format) info.raw_format->complex = true;
    info.tags.erase("channel_mask");
    info.channel_names.clear();
    const std::vector<std::string>& names = parts_->info.channel_names;
    for (std::size_t k = 0; k + 1 < names.size(); k += 2) {
      info.channel_names.push_back(names[k] + "/" + names[k + 1]);
    }
  }

  Array read(std::int64_t first, std::int64_t count) override {
    Array parts = parts_->read(first, count);
    warnings = parts_->warnings;
    const DType real = info.dtype == complex64 ? float32 : float64;
    parts = ascontiguousarray(parts.dtype() == real ? parts : astype(parts, real));
    const Array block = new_block(parts.shape()[0]);
    if (block.size() > 0) {
      std::memcpy(block.data<void>(), parts.data<const void>(), parts.size() * itemsize(real));
    }
    return block;
  }

 private:
  std::unique_ptr<Source> parts_;
};

}  // namespace

std::unique_ptr<Source> pair_as_iq(const std::string& name, std::unique_ptr<Source> source) {
  const FileInfo& info = source->info;
  if (is_complex(info.dtype)) return source;
  const std::int64_t channels = info.frame_shape.empty() ? 1 : info.frame_shape.back();
  if (channels % 2 == 1) {
    throw FileError(fmt::format("{}: I and Q need an even number of channels, and the file has {}",
                                name, channels));
  }
  return std::make_unique<IqSource>(std::move(source));
}

}  // namespace cisoid::io
