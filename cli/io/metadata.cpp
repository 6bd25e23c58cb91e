#include "io/metadata.hpp"

#include <nlohmann/json.hpp>

namespace cisoid::cli {
namespace {

void move_by(nlohmann::json& object, const char* key, double hertz) {
  const auto value = object.find(key);
  if (value != object.end() && value->is_number()) *value = value->get<double>() + hertz;
}

std::string retuned_sigmf(const Input& input, std::optional<double> centre,
                          std::optional<double> shift) {
  nlohmann::json metadata = nlohmann::json::parse(input.info().sigmf_json);
  if (const std::optional<double> first = input.first_frequency()) {
    // The writer counts from the first capture, which has this frequency or else is cut off.
    metadata["captures"][0]["core:frequency"] = *first;
    for (nlohmann::json& capture : metadata["captures"]) {
      move_by(capture, "core:frequency", centre.value_or(*first) - *first - shift.value_or(0));
    }
  } else if (const std::optional<double> offset = centre ? centre : shift) {
    // Until there is a centre frequency, annotations count from the centre.
    for (nlohmann::json& annotation : metadata["annotations"]) {
      move_by(annotation, "core:freq_lower_edge", *offset);
      move_by(annotation, "core:freq_upper_edge", *offset);
    }
  }
  return metadata.dump();
}

}  // namespace

io::WriteOptions metadata_of(const Input& input, const CommandLine& given, std::int64_t skipped) {
  const io::FileInfo& info = input.info();
  const std::optional<double> shift = given[shift_option];
  io::WriteOptions options{.format = info.format,
                           .raw_format = info.raw_format,
                           .start_time = info.start_time,
                           .tags = info.tags};
  if (input.is_time_first()) options.channel_names = info.channel_names;
  // What was at the centre is now `shift` above it.
  if (info.frequency) options.frequency = *info.frequency - shift.value_or(0);
  if (!info.sigmf_json.empty())
    options.sigmf_json = retuned_sigmf(input, given[in_frequency_option], shift);
  if (info.rate && skipped != 0) {
    options.start_time = info.start_time.value_or(0) + static_cast<double>(skipped) / *info.rate;
  }
  return options;
}

}  // namespace cisoid::cli
