// Between floating-point samples with full scale at 1 and the numbers in audio and IQ files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {

// Numbers are converted this many at a time, so that they stay in cache.
inline constexpr std::int64_t batch_numbers = 1 << 15;

[[nodiscard]] int bits_of(SampleFormat format);
[[nodiscard]] bool is_float(SampleFormat format);
// The narrowest type that rounds nothing.
[[nodiscard]] DType exact_dtype(SampleFormat format, bool complex);

// Reverses the bytes of each of count numbers.
void swap_bytes(void* numbers, std::int64_t count, int width);

// From count stored numbers, in this machine's byte order, to real numbers of the exact dtype.
void decode(SampleFormat format, const void* stored, std::int64_t count, void* numbers);

// The format that holds a dtype's numbers as they are. None for bool and for 64-bit integers.
[[nodiscard]] std::optional<SampleFormat> format_of(DType dtype);

// Fails unless the blocks have such a format, and 1 to `limit` channels.
void check_samples(const File& file, std::string_view type, const BlockLayout& layout,
                   std::int64_t channels, std::int64_t limit);

// Converts blocks to one format, and keeps count of what does not fit.
class Encoder {
 public:
  Encoder(const File& file, SampleFormat format) : file_(file), format_(format) {}

  // A block of integers has full scale at its type's.
  // A batch of a block's real numbers, in this machine's byte order, valid until the next call.
  // Integers are in the format's own type, or if `widened` in the top bits of an int32.
  std::span<std::byte> encode(const Array& block, std::int64_t first, std::int64_t count,
                              bool widened);

  // Adds the count of clipped samples, with a warning if there are any.
  void finish(WriteReport& report) const;
  [[nodiscard]] double peak() const { return peak_; }

 private:
  template <typename Real>
  void encode(std::span<const Real> numbers, bool widened);
  template <typename Real>
  void note_peak(std::span<const Real> numbers);

  const File& file_;
  SampleFormat format_;
  std::vector<std::byte> stored_;
  std::vector<float> singles_;  // These two hold a block's integers, once scaled.
  std::vector<double> doubles_;
  std::int64_t clipped_ = 0;
  double peak_ = 0;
};

// How many real numbers an array holds.
[[nodiscard]] inline std::int64_t number_count(const Array& block) {
  return block.size() * (is_complex(block.dtype()) ? 2 : 1);
}

}  // namespace cisoid::io
