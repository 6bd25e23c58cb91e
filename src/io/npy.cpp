// The elements of NPY files.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "io/npy_header.hpp"
#include "io/samples.hpp"

namespace cisoid::io {
namespace {

float widen_half(std::uint16_t bits) {
  using Limits = std::numeric_limits<float>;
  const int exponent = (bits >> 10) & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float magnitude = exponent == 0    ? std::ldexp(fraction, -24)
                          : exponent != 31 ? std::ldexp(1024 + fraction, exponent - 25)
                          : fraction == 0  ? Limits::infinity()
                                           : Limits::quiet_NaN();
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

class NpySource : public Source {
 public:
  explicit NpySource(const std::string& path) : file_(path) {
    file_.check_not_empty();
    header_ = read_npy_header(file_);
    const std::int64_t held = file_.size() - header_.data_offset;
    if (header_.data_bytes > held) {
      file_.fail("the file is cut short: its header promises {} bytes of data, and it holds {}",
                 header_.data_bytes, held);
    }
    is_scalar = header_.shape.empty();
    info.type = FileType::npy;
    info.frames = is_scalar ? 1 : header_.shape[0];
    info.frame_shape.assign(header_.shape.begin() + !is_scalar, header_.shape.end());
    info.channels = std::accumulate(info.frame_shape.begin(), info.frame_shape.end(),
                                    std::int64_t{1}, std::multiplies());
    info.dtype = header_.is_half ? float32 : header_.dtype;
    if (held > header_.data_bytes) check_rest(held - header_.data_bytes);
  }

  Array read(std::int64_t first, std::int64_t count) override {
    Shape shape = info.frame_shape;
    shape.insert(shape.begin(), count);
    if (header_.fortran_order) std::ranges::reverse(shape);
    const Array stored = empty(shape, {.dtype = header_.dtype, .device = Device::cpu()});
    auto* bytes = static_cast<std::uint8_t*>(stored.data<void>());
    const int width = itemsize(header_.dtype);
    if (header_.fortran_order && stored.size() > 0) {
      read_columns(first * width, count * width, bytes);
    } else {
      file_.read(header_.data_offset + first * info.channels * width, bytes, stored.size() * width);
    }
    const Array block = interpret(stored);
    return header_.fortran_order ? transpose(block) : block;
  }

 private:
  // What could be samples must not be left out.
  void check_rest(std::int64_t bytes) {
    if (file_.peek(file_.size() - bytes, 6) == "\x93NUMPY") {
      file_.fail("a second array follows the first; save each in a file of its own");
    }
    if (bytes / itemsize(header_.dtype) >= info.channels) {
      file_.fail("the header counts {} frames, but {} more bytes follow; mend its shape",
                 info.frames.value_or(0), bytes);
    }
    warnings.push_back(
        file_.message("ignored {} bytes after the array, which make no frame", bytes));
  }

  // In Fortran order each channel lies whole, so a block takes a stretch from each.
  void read_columns(std::int64_t offset, std::int64_t length, std::uint8_t* bytes) const {
    // Reading through a gap this short costs less than another call.
    constexpr std::int64_t max_gap_bytes = 1 << 12;
    constexpr std::int64_t slab_bytes = 1 << 20;
    const std::int64_t pitch = header_.data_bytes / info.channels;
    const std::int64_t start = header_.data_offset + offset;
    const std::int64_t group = pitch - length <= max_gap_bytes ? slab_bytes / pitch : 0;
    if (group <= 1) {
      for (std::int64_t column = 0; column < info.channels; ++column) {
        file_.read(start + column * pitch, bytes + column * length, length);
      }
      return;
    }
    for (std::int64_t column = 0; column < info.channels; column += group) {
      const std::int64_t columns = std::min(group, info.channels - column);
      std::vector<std::uint8_t> slab((columns - 1) * pitch + length);
      file_.read(start + column * pitch, slab.data(), std::ssize(slab));
      for (std::int64_t k = 0; k < columns; ++k) {
        std::memcpy(bytes + (column + k) * length, &slab[k * pitch], length);
      }
    }
  }

  // From the file's bytes to values of info.dtype.
  [[nodiscard]] Array interpret(const Array& stored) const {
    if (header_.big_endian) {
      swap_bytes(stored.data<void>(), number_count(stored),
                 itemsize(header_.dtype) / (is_complex(header_.dtype) ? 2 : 1));
    }
    if (header_.dtype == bool_) {
      const std::span flags(static_cast<std::uint8_t*>(stored.data<void>()), stored.size());
      for (std::uint8_t& flag : flags) flag = flag != 0;  // A C++ bool may hold nothing else.
    }
    if (!header_.is_half) return stored;
    const Array wide = empty(stored.shape(), {.dtype = float32, .device = Device::cpu()});
    const auto* halves = stored.data<const std::uint16_t>();
    std::transform(halves, halves + stored.size(), wide.data<float>(), widen_half);
    return wide;
  }

  InputFile file_;
  NpyHeader header_{};
};

class NpySink : public Sink {
 public:
  explicit NpySink(const std::string& path) : file_(path) {}

  void start(const BlockLayout& layout) override {
    layout_ = layout;
    file_.write(format_npy_header(layout_, 0));
  }

  void append(const Array& block) override {
    file_.write(block.data<const void>(), block.size() * itemsize(block.dtype()));
  }

  void commit() override {
    file_.write_at(0, format_npy_header(layout_, report.frames));
    OutputFile::commit({&file_});
  }

 private:
  OutputFile file_;
  BlockLayout layout_;
};

}  // namespace

std::unique_ptr<Source> open_npy(const std::string& path) {
  return std::make_unique<NpySource>(path);
}

std::unique_ptr<Sink> create_npy(const std::string& path) {
  return std::make_unique<NpySink>(path);
}

}  // namespace cisoid::io
