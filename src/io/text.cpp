#include <fmt/format.h>

#include <complex>
#include <iterator>

#include "formats.hpp"

namespace cisoid::io {
namespace {

template <typename T>
void write_rows(const OutputFile& file, const Array& samples) {
  constexpr std::size_t flush_bytes = 1 << 16;
  const std::int64_t width = samples.ndim() == 2 ? samples.shape()[1] : 1;
  std::string text;
  std::int64_t count = 0;
  for (const T& value : samples.to_vector<T>()) {
    if constexpr (is_complex(dtype_of<T>)) {
      fmt::format_to(std::back_inserter(text), "{}{:+}j", value.real(), value.imag());
    } else {
      fmt::format_to(std::back_inserter(text), "{}", value);
    }
    text += ++count % width == 0 ? '\n' : ' ';
    if (text.size() >= flush_bytes) file.write(std::exchange(text, {}));
  }
  file.write(text);
}

}  // namespace

void write_text(const OutputFile& file, const Array& samples) {
  if (samples.ndim() > 2) file.fail("text holds up to 2 axes, not {}; use .npy", samples.ndim());
  switch (samples.dtype()) {
    case uint64: return write_rows<std::uint64_t>(file, samples);
    case float32: return write_rows<float>(file, samples);
    case float64: return write_rows<double>(file, samples);
    case complex64: return write_rows<std::complex<float>>(file, samples);
    case complex128: return write_rows<std::complex<double>>(file, samples);
    default: return write_rows<std::int64_t>(file, samples);
  }
}

}  // namespace cisoid::io
