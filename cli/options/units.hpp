// Numbers with units, as they are typed. Each gives nothing for other text, or if it is not finite.
#pragma once

#include <optional>
#include <string>

namespace cisoid::cli {

// 48000, 4.8e4, 48k or 48kHz.
std::optional<double> parse_hertz(const std::string& text);

// 1.5s, 20ms or 5us. A number alone is no time.
std::optional<double> parse_seconds(const std::string& text);

// -6 or -6dB.
std::optional<double> parse_decibels(const std::string& text);

}  // namespace cisoid::cli
