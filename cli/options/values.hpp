// The kinds of value that options take. Each function reads one as it was typed, and throws
// UsageError with the reason why it cannot, or std::logic_error if it is no number of that type.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cisoid/io.hpp"

namespace cisoid::cli::value {

inline std::string text(const std::string& typed) { return typed; }

// These are decimal, so 010 is ten.
std::int64_t integer(const std::string& typed);
std::int64_t whole(const std::string& typed);  // 0 or more.
std::int64_t count(const std::string& typed);  // 1 or more.

double number(const std::string& typed);
double positive(const std::string& typed);

// 48000, 4.8e4, 48k or 48kHz.
double hertz(const std::string& typed);
double positive_hertz(const std::string& typed);

// -6 or -6dB.
double gain(const std::string& typed);
double level(const std::string& typed);

// A number of samples, or a time in its place: 1.5s, 20ms or 5us.
struct Duration {
  std::int64_t samples = 0;
  std::optional<double> seconds{};
};
Duration duration(const std::string& typed);
Duration positive_duration(const std::string& typed);

io::RawFormat raw_format(const std::string& typed);

// One or the other.
struct OutputFormat {
  std::optional<Choice<io::SampleFormat>> samples{};
  std::optional<io::RawFormat> raw{};
};
OutputFormat output_format(const std::string& typed);

std::string picture_path(const std::string& typed);

template <auto Read>
int narrow(const std::string& typed) {
  return std::stoi(std::to_string(Read(typed)));
}

// Between commas.
template <auto Read>
auto list(const std::string& typed) {
  std::vector<decltype(Read(typed))> values;
  for (std::size_t first = 0, end = 0; end != std::string::npos; first = end + 1) {
    end = typed.find(',', first);
    values.push_back(Read(typed.substr(first, end - first)));
  }
  return values;
}

}  // namespace cisoid::cli::value
