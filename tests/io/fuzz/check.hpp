// What must hold for any bytes at all. The fuzzer looks for a breach, and tests replay its
// findings.
#pragma once

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>

#include "cisoid/io.hpp"
#include "io/scratch.hpp"

namespace cisoid::test {

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

inline std::string element_bytes(const Array& x) {
  std::string bytes(x.size() * itemsize(x.dtype()), '\0');
  x.copy_to_host(bytes.data(), x.dtype());
  return bytes;
}

// The bytes are refused by name, or give a recording that is no larger than they allow, reads the
// same in blocks, and can be written again. Returns whether they were read.
inline bool check_any_bytes(const Scratch& scratch, const std::string& extension,
                            const std::string& bytes, bool even = false) {
  constexpr std::size_t data_bytes = 960;
  const bool is_sigmf = extension == "sigmf-meta";
  if (is_sigmf) scratch.put("in.sigmf-data", std::string(data_bytes, '\x3c'));
  const std::string path = scratch.put("in." + extension, bytes);
  const io::ReadOptions on_cpu{.device = Device::cpu(), .even = even};
  io::Recording whole;
  try {
    whole = io::read(path, on_cpu);
  } catch (const io::FileError& error) {
    require(std::string_view(error.what()).starts_with(scratch / ""), "an error names the file");
    require(std::strlen(error.what()) < 1000, "an error is short");
    return false;
  }
  // GSM packs five samples into a byte, and `even` makes up to 100 frames of a row.
  require(std::size_t(whole.samples.size()) <= bytes.size() * (even ? 101 : 5) + data_bytes,
          "samples take bytes");
  if (whole.samples.size() < 2) return true;

  io::Reader reader(path, on_cpu);
  const std::int64_t middle = *reader.info().frames / 2;
  for (const std::int64_t first : {middle, std::int64_t{0}}) {
    reader.seek(first);
    const Array expected = whole.samples[Slice{first, first + middle}];
    require(element_bytes(reader.read(middle)) == element_bytes(expected), "blocks make the whole");
  }

  // One row's time gives no rate.
  const bool is_table = extension.ends_with("sv") && (middle > 0 || !whole.rate);
  if (!is_sigmf && !is_table) return true;
  const std::string copy = scratch / ("copy." + extension);
  io::write(copy, whole.samples,
            {.rate = whole.rate,
             .raw_format = whole.raw_format,
             .frequency = whole.frequency,
             .channel_names = whole.rate ? whole.channel_names : std::vector<std::string>{},
             .sigmf_json = whole.sigmf_json});
  const io::Recording again = io::read(copy, {.device = Device::cpu()});
  require(again.samples.shape() == whole.samples.shape(), "a copy has the shape");
  require(!again.warnings.empty() || element_bytes(again.samples) == element_bytes(whole.samples),
          "a copy has the samples");
  // A few interpolated times, such as 0.002778 and 0.005556, may read back as a rounder rate's.
  require(even || std::abs(again.rate.value_or(1) / whole.rate.value_or(1) - 1) < 1e-9,
          "a copy has the rate");
  require(!whole.rate || whole.channel_names.empty() || again.channel_names == whole.channel_names,
          "a copy has the names");
  return true;
}

}  // namespace cisoid::test
