#include "io/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace cisoid::io {
namespace {

static_assert(std::endian::native == std::endian::little);

// Calls a function with a value of the type that holds a format. int24 is held in an int32.
template <typename Function>
void with_stored_type(SampleFormat format, const Function& function) {
  switch (format) {
    case SampleFormat::int8: return function(std::int8_t{});
    case SampleFormat::uint8: return function(std::uint8_t{});
    case SampleFormat::int16: return function(std::int16_t{});
    case SampleFormat::uint16: return function(std::uint16_t{});
    case SampleFormat::int24:
    case SampleFormat::int32: return function(std::int32_t{});
    case SampleFormat::uint32: return function(std::uint32_t{});
    case SampleFormat::float32: return function(float{});
    case SampleFormat::float64: return function(double{});
  }
}

// Flipping this bit turns offset binary into two's complement, and back.
template <typename Stored>
constexpr Stored offset_bit = Stored{std::is_unsigned_v<Stored>} << (8 * sizeof(Stored) - 1);

template <typename Word>
void swap_each(void* numbers, std::int64_t count, Word (*swapped)(Word)) {
  for (auto* next = static_cast<char*>(numbers); count > 0; --count, next += sizeof(Word)) {
    Word word{};
    std::memcpy(&word, next, sizeof word);
    word = swapped(word);
    std::memcpy(next, &word, sizeof word);
  }
}

// Rounds to nearest, with ties to even, into the top bits of each stored number. Returns how many
// were clipped. Work must hold the levels exactly, with two bits to spare.
template <typename Work, typename Real, typename Stored>
int quantise(std::span<const Real> numbers, int bits, Stored* __restrict stored) {
  // Adding this leaves no bits for a fraction. Unlike nearbyint, that runs on any vector unit.
  constexpr Work rounder = Work{1.5} / std::numeric_limits<Work>::epsilon();
  const Work full_scale = std::ldexp(Work{1}, bits - 1);
  const int shift = 8 * static_cast<int>(sizeof(Stored)) - bits;
  int clipped = 0;
  for (const Real number : numbers) {
    const Work level = (static_cast<Work>(number) * full_scale + rounder) - rounder;
    const Work kept = std::min(std::max(level, -full_scale), full_scale - 1);
    clipped += kept != level;
    *stored++ = static_cast<Stored>(static_cast<std::int32_t>(kept) << shift) ^ offset_bit<Stored>;
  }
  return clipped;
}

}  // namespace

int bits_of(SampleFormat format) {
  int bits = 24;
  if (format != SampleFormat::int24) {
    with_stored_type(format, [&](auto stored) { bits = 8 * sizeof stored; });
  }
  return bits;
}

bool is_float(SampleFormat format) {
  return format == SampleFormat::float32 || format == SampleFormat::float64;
}

DType exact_dtype(SampleFormat format, bool complex) {
  if (format == SampleFormat::float32 || bits_of(format) <= 24) {
    return complex ? complex64 : float32;
  }
  return complex ? complex128 : float64;
}

void swap_bytes(void* numbers, std::int64_t count, int width) {
  if (width == 2) swap_each(numbers, count, +[](std::uint16_t x) { return __builtin_bswap16(x); });
  if (width == 4) swap_each(numbers, count, +[](std::uint32_t x) { return __builtin_bswap32(x); });
  if (width == 8) swap_each(numbers, count, +[](std::uint64_t x) { return __builtin_bswap64(x); });
}

void decode(SampleFormat format, const void* stored, std::int64_t count, void* numbers) {
  with_stored_type(format, [&]<typename Stored>(Stored) {
    const auto* from = static_cast<const Stored*>(stored);
    if constexpr (std::is_floating_point_v<Stored>) {
      std::copy_n(from, count, static_cast<Stored*>(numbers));
    } else {
      using Real = std::conditional_t<sizeof(Stored) == 4, double, float>;
      constexpr Real step = Real{1} / (std::uint32_t{1} << (8 * sizeof(Stored) - 1));
      std::transform(from, from + count, static_cast<Real*>(numbers), [](Stored level) {
        return step * static_cast<std::make_signed_t<Stored>>(level ^ offset_bit<Stored>);
      });
    }
  });
}

std::optional<SampleFormat> format_of(DType dtype) {
  constexpr std::pair<DType, SampleFormat> formats[] = {
      {int8, SampleFormat::int8},       {uint8, SampleFormat::uint8},
      {int16, SampleFormat::int16},     {uint16, SampleFormat::uint16},
      {int32, SampleFormat::int32},     {uint32, SampleFormat::uint32},
      {float32, SampleFormat::float32}, {complex64, SampleFormat::float32},
      {float64, SampleFormat::float64}, {complex128, SampleFormat::float64}};
  for (const auto& [known, format] : formats) {
    if (known == dtype) return format;
  }
  return std::nullopt;
}

void check_samples(const File& file, std::string_view type, const BlockLayout& layout,
                   std::int64_t channels, std::int64_t limit) {
  if (!format_of(layout.dtype)) {
    file.fail(
        "{} takes floating-point samples with full scale at 1, or integers of up to 32 bits, not "
        "{}; use .npy",
        type, name(layout.dtype));
  }
  if (layout.ndim != 1 && layout.ndim != 2) {
    file.fail("{} holds 1 or 2 axes, not {}; use .npy", type, layout.ndim);
  }
  if (channels < 1 || channels > limit) {
    file.fail("{} holds 1 to {} channels, not {}; time runs along the first axis", type, limit,
              channels);
  }
}

template <typename Real>
void Encoder::note_peak(std::span<const Real> numbers) {
  // As integers, magnitudes keep their order and NaNs come last, and the loop runs on vectors.
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  Bits largest = 0;
  for (const Real number : numbers) {
    largest = std::max(largest, std::bit_cast<Bits>(number) & std::numeric_limits<Bits>::max());
  }
  const double peak = std::bit_cast<Real>(largest);
  if (peak <= std::numeric_limits<float>::max()) {
    peak_ = std::max(peak_, peak);
    return;
  }
  for (const double number : numbers) {
    if (std::isnan(number) && !is_float(format_)) {
      file_.fail("{}-bit integers cannot hold a NaN sample", bits_of(format_));
    }
    // A finite sample must not turn into an infinity.
    if (format_ == SampleFormat::float32 && std::isfinite(number) &&
        std::abs(number) > std::numeric_limits<float>::max()) {
      file_.fail("float32 cannot hold a sample of {}; scale the samples, or use float64", number);
    }
    peak_ = std::max(peak_, std::abs(number));
  }
}

template <typename Real>
void Encoder::encode(std::span<const Real> numbers, bool widened) {
  note_peak(numbers);
  if (peak_ > max_clipped_peak && !is_float(format_)) {
    throw FullScaleError(
        file_.message("a sample reaches {:.6g}, but full scale is 1, so {} would clip it; scale "
                      "the samples, or store them as floats",
                      peak_, Choice(format_).name()));
  }
  const int bits = bits_of(format_);
  const SampleFormat holder = widened && !is_float(format_) ? SampleFormat::int32 : format_;
  with_stored_type(holder, [&]<typename Stored>(Stored) {
    stored_.resize(numbers.size() * sizeof(Stored));
    auto* stored = reinterpret_cast<Stored*>(stored_.data());
    if constexpr (std::is_floating_point_v<Stored>) {
      std::ranges::copy(numbers, stored);
    } else {
      clipped_ += bits <= 16 ? quantise<Real>(numbers, bits, stored)
                             : quantise<double>(numbers, bits, stored);
    }
  });
}

std::span<std::byte> Encoder::encode(const Array& block, std::int64_t first, std::int64_t count,
                                     bool widened) {
  const void* numbers = block.data<const void>();
  const SampleFormat given = format_of(block.dtype()).value();
  const auto scale_and_encode = [&]<typename Real>(std::vector<Real>& scaled) {
    scaled.resize(count);
    decode(given, static_cast<const char*>(numbers) + first * itemsize(block.dtype()), count,
           scaled.data());
    encode(std::span<const Real>(scaled), widened);
  };
  if (!is_float(given)) {
    bits_of(given) == 32 ? scale_and_encode(doubles_) : scale_and_encode(singles_);
  } else if (given == SampleFormat::float32) {
    encode(std::span(static_cast<const float*>(numbers) + first, count), widened);
  } else {
    encode(std::span(static_cast<const double*>(numbers) + first, count), widened);
  }
  return stored_;
}

void Encoder::finish(WriteReport& report) const {
  report.clipped = clipped_;
  if (clipped_ == 0) return;
  report.warnings.push_back(
      file_.message("clipped {} samples to fit {}, with a peak of {:.6g}; float32 would keep them",
                    clipped_, Choice(format_).name(), peak_));
}

}  // namespace cisoid::io
