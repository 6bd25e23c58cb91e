#include "io/sound/metadata.hpp"

#include <bit>
#include <cmath>

#include "io/bytes.hpp"
#include "io/date_time.hpp"

namespace cisoid::io {

void check_metadata_bytes(const File& file, std::int64_t bytes) {
  constexpr std::int64_t max_bytes = 1 << 26;
  if (bytes > max_bytes) file.fail("the tags and other metadata are over the limit of 64 MiB");
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  return parse_all(text, value) && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void add_channel_mask(Tags& tags, std::uint64_t mask, std::int64_t channels) {
  if (mask == 0 || (channels == 1 && mask == 4) || (channels == 2 && mask == 3)) return;
  tags.emplace("channel_mask", fmt::format("{:#x}", mask));
}

SoundMetadata::SoundMetadata(const WriteOptions& options, int channel_count, bool is_complex)
    : is_iq(is_complex),
      frequency(options.frequency),
      rate(std::round(options.rate.value_or(1))),
      seconds(static_cast<double>(options.max_frames.value_or(0)) / rate) {
  constexpr std::uint32_t all_speakers = (1 << 18) - 1;
  constexpr double day = 86400;
  const double cut = options.start_time.value_or(0);
  for (const auto& [given, text] : options.tags) {
    const std::string name = lower_case(given);
    std::string value = text;
    if (name == "channel_mask") {
      std::uint32_t mask = 0;
      const bool is_hex = lower_case(text).starts_with("0x") && parse_all(text.substr(2), mask, 16);
      if (is_hex && mask <= all_speakers && std::popcount(mask) == channel_count && !is_complex) {
        channel_mask = mask;
        continue;
      }
    } else if (name == "bwf_time_reference" && cut != 0) {
      if (const auto time = parse_number(text)) {
        value = fmt::format("{}", *time + cut < 0 ? *time + cut + day : *time + cut);
      }
    } else if (name == "receiver_start_time") {
      value = later_date_time(text, cut).value_or(text);
    }
    tags.emplace(name, std::move(value));
  }
}

}  // namespace cisoid::io
