#include "io/sigmf_metadata.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "io/date_time.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 64;
constexpr const char* unknown_version = "0.0.0";  // Of an extension.
constexpr double max_hertz = 1e12;                // SigMF's own bound.
// Sums of two such indices, and their doubles, are exact.
constexpr std::int64_t max_index = std::int64_t{1} << 52;

// A null field counts as absent.
const Json* find(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

// To these two, so does one of the wrong type.
std::optional<std::string> text_in(const Json& object, const char* key) {
  const Json* value = find(object, key);
  return value != nullptr && value->is_string() ? value->get<std::string>()
                                                : std::optional<std::string>();
}

std::optional<double> hertz_in(const Json& object, const char* key) {
  const Json* value = find(object, key);
  const double hertz = value != nullptr && value->is_number() ? value->get<double>() : NAN;
  return std::abs(hertz) <= max_hertz ? std::optional(hertz) : std::nullopt;
}

// The library's own hook for this takes time quadratic in the number of annotations.
void check_depth(const File& file, std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      k += c == '\\';
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > max_depth) {
      file.fail("the JSON is nested deeper than the limit of {} levels", max_depth);
    }
  }
}

// Before version 1.0, core:extensions was an object, which gave for each name the version that is
// needed, or "optional".
void list_extensions(Json& global) {
  const auto named = global.find("core:extensions");
  if (named == global.end() || !named->is_object()) return;
  Json list = Json::array();
  for (const auto& [name, value] : named->items()) {
    const bool has_version = value.is_string() && value != "optional";
    list.push_back({{"name", name}, {"version", has_version ? value : Json(unknown_version)}});
  }
  *named = std::move(list);
}

// The parsed JSON, with checks on the types of its fields.
class Document {
 public:
  Document(const File& file, std::string_view text) : file_(file) {
    check_depth(file, text);
    try {
      root_ = Json::parse(text);
    } catch (const Json::exception& error) {
      // What follows "; last read" may be the whole file.
      const std::string_view cause = error.what();
      const std::size_t start = cause.find(' ') + 1;
      file.fail("the metadata is not JSON: {}",
                cause.substr(start, std::min<std::size_t>(cause.find("; last read") - start, 200)));
    }
    if (!root_.contains("global") || !root_["global"].is_object()) {
      file.fail("not SigMF metadata: it has no object named global");
    }
    list_extensions(root_["global"]);
    // Indices count from core:offset, but some recorders count from the start of the file.
    origin_ = index(global(), "core:offset").value_or(0);
    if (!captures().empty() && index(captures()[0], "core:sample_start") < origin_) origin_ = 0;
  }

  [[nodiscard]] const Json& global() const { return root_["global"]; }
  [[nodiscard]] const Json& captures() const { return objects(root_, "captures"); }
  [[nodiscard]] const Json& annotations() const { return objects(root_, "annotations"); }
  [[nodiscard]] const Json& extensions() const { return objects(global(), "core:extensions"); }

  [[nodiscard]] std::optional<std::string> text(const Json& object, const char* key) const {
    if (find(object, key) && !text_in(object, key)) refuse(key, "a string", object[key]);
    return text_in(object, key);
  }

  [[nodiscard]] std::optional<double> hertz(const Json& object, const char* key) const {
    if (find(object, key) && !hertz_in(object, key))
      refuse(key, "a number of up to 1e12 Hz", object[key]);
    return hertz_in(object, key);
  }

  [[nodiscard]] std::optional<std::int64_t> index(const Json& object, const char* key) const {
    const Json* value = find(object, key);
    if (value == nullptr) return std::nullopt;
    const double number = value->is_number() ? value->get<double>() : -1;
    if (number < 0 || number > max_index || number != std::floor(number)) {
      refuse(key, "a whole number from 0 to 2^52", *value);
    }
    return static_cast<std::int64_t>(number);
  }

  // Of a capture or an annotation, from the start of the data file.
  [[nodiscard]] std::int64_t first_frame(const Json& segment) const {
    return index(segment, "core:sample_start").value_or(origin_) - origin_;
  }

 private:
  [[noreturn]] void refuse(const char* key, const char* wanted, const Json& value) const {
    file_.fail("{} must be {}, not {}", key, wanted, excerpt(value.dump()));
  }

  [[nodiscard]] const Json& objects(const Json& object, const char* key) const {
    static const Json none = Json::array();
    const Json* list = find(object, key);
    if (list == nullptr) return none;
    if (!list->is_array() || !std::ranges::all_of(*list, &Json::is_object)) {
      refuse(key, "an array of objects", *list);
    }
    return *list;
  }

  const File& file_;
  Json root_;
  std::int64_t origin_ = 0;
};

RawFormat datatype_of(const File& file, const Document& document) {
  const std::optional<std::string> name = document.text(document.global(), "core:datatype");
  if (!name) file.fail("the metadata has no core:datatype");
  try {
    return *name;
  } catch (const std::invalid_argument& error) {
    file.fail("core:datatype: {}", error.what());
  }
}

// The metadata of an output, with what still holds of its source's. Only fields that are sure to
// be valid are carried over: reading does not need them, so a bad one is dropped, not refused.
class Derivation {
 public:
  Derivation(const File& file, const WriteOptions& options, std::int64_t frames)
      : options_(options),
        source_(file, options.sigmf_json.empty() ? R"({"global": {}})" : options.sigmf_json),
        source_rate_(source_.hertz(source_.global(), "core:sample_rate")),
        frames_(frames) {
    for (const Json& extension : source_.extensions()) {
      const auto name = text_in(extension, "name");
      const auto version = text_in(extension, "version");
      if (name && version) declare(*name, *version);
    }
    // Many programs add fields of their own, and do not declare them.
    const auto declare_fields = [&](const Json& object) {
      for (const auto& [key, value] : object.items()) {
        if (key.find(':') != key.npos) declare(key.substr(0, key.find(':')), unknown_version);
      }
    };
    declare_fields(source_.global());
    std::ranges::for_each(source_.captures(), declare_fields);
    std::ranges::for_each(source_.annotations(), declare_fields);
  }

  // With a rate on one side only, nothing tells whether the samples have been resampled.
  [[nodiscard]] bool keeps_places() const {
    if (options_.source_frames) return true;
    if (options_.rate) return source_rate_ > 0;
    return !source_rate_ && options_.start_time.value_or(0) == 0;
  }
  [[nodiscard]] bool loses_places() const {
    return !keeps_places() && (source_.captures().size() > 1 || !source_.annotations().empty());
  }

  [[nodiscard]] Json global() const {
    Json global = kept(source_.global(), {"core:author", "core:description", "core:hw",
                                          "core:license", "core:recorder"});
    if (!extensions_.empty()) global["core:extensions"] = extensions_;
    return global;
  }

  [[nodiscard]] Json captures() const {
    const Json& old = source_.captures();
    const auto old_frequency = old.empty() ? std::nullopt : source_.hertz(old[0], "core:frequency");
    const bool is_shifted = options_.frequency && old_frequency;
    Json captures = Json::array();
    std::optional<double> frequency;  // It holds until a capture gives another.
    for (const Json& before : old) {
      const double start = keeps_places() ? moved(source_.first_frame(before)) : 0;
      if (!captures.empty() && (!keeps_places() || (start > 0 && start >= frames_))) break;
      Json capture = kept(before, {});
      // A capture gives way to the next if none of its samples are left.
      if (!captures.empty() && captures.back()["core:sample_start"] >= within_file(start)) {
        captures.erase(captures.size() - 1);
      }
      const std::int64_t first = captures.empty() ? 0 : within_file(start);
      capture["core:sample_start"] = first;
      const auto stated = source_.hertz(before, "core:frequency");
      if (stated) frequency = stated;
      if (stated || (frequency && first == 0)) {
        const double shifted =
            is_shifted ? *options_.frequency + (*frequency - *old_frequency) : *frequency;
        capture["core:frequency"] = std::clamp(shifted, -max_hertz, max_hertz);
      }
      if (const auto time = date_time_of(before, first == 0)) capture["core:datetime"] = *time;
      captures.push_back(std::move(capture));
    }
    if (captures.empty()) captures.push_back({{"core:sample_start", 0}});
    if (options_.frequency && !is_shifted) captures[0]["core:frequency"] = *options_.frequency;
    return captures;
  }

  [[nodiscard]] Json annotations() const {
    std::multimap<std::int64_t, Json> by_start;
    if (!keeps_places()) return Json::array();
    for (const Json& before : source_.annotations()) {
      const std::int64_t first = source_.first_frame(before);
      const std::optional<std::int64_t> count = source_.index(before, "core:sample_count");
      const double start = moved(first);
      const double end = count ? std::max(moved(first + *count), start + (*count > 0)) : frames_;
      if (!(start < frames_) || (start < 0 && end <= 0)) continue;
      Json annotation = kept(before, {"core:comment", "core:generator", "core:label", "core:uuid"});
      // Early programs gave a description, which the format does not have here.
      if (const auto text = text_in(before, "core:description")) {
        annotation.emplace("core:comment", *text);
      }
      annotation["core:sample_start"] = within_file(start);
      if (count) annotation["core:sample_count"] = within_file(end) - within_file(start);
      // The edges are radio frequencies where there is a centre frequency, so a shift keeps them.
      const auto lower = hertz_in(before, "core:freq_lower_edge");
      const auto upper = hertz_in(before, "core:freq_upper_edge");
      if (lower && upper) {
        annotation["core:freq_lower_edge"] = *lower;
        annotation["core:freq_upper_edge"] = *upper;
      }
      by_start.emplace(within_file(start), std::move(annotation));
    }
    Json annotations = Json::array();
    for (auto& [start, annotation] : by_start) annotations.push_back(std::move(annotation));
    return annotations;
  }

 private:
  void declare(const std::string& name, const std::string& version) {
    if (name == "core" || !namespaces_.insert(name).second) return;
    extensions_.push_back({{"name", name}, {"version", version}, {"optional", true}});
  }

  // The named strings, the location, and the fields of extensions.
  [[nodiscard]] Json kept(const Json& object, std::initializer_list<std::string_view> names) const {
    Json fields = Json::object();
    for (const auto& [key, value] : object.items()) {
      if (key == "core:geolocation" && is_point(value)) {
        fields[key] = {{"type", "Point"}, {"coordinates", value["coordinates"]}};
      } else if ((value.is_string() && std::ranges::count(names, key) > 0) ||
                 namespaces_.contains(key.substr(0, key.find(':')))) {
        fields[key] = value;
      }
    }
    return fields;
  }

  static bool is_point(const Json& location) {
    const Json* numbers = find(location, "coordinates");
    return numbers != nullptr && numbers->is_array() &&
           (numbers->size() == 2 || numbers->size() == 3) &&
           std::ranges::all_of(*numbers, &Json::is_number);
  }

  // It is the time of a capture's first sample, which for the output's first may be another.
  [[nodiscard]] std::optional<std::string> date_time_of(const Json& capture, bool is_first) const {
    std::string time = text_in(capture, "core:datetime").value_or("");
    const double start = source_rate_ > 0 ? source_.first_frame(capture) / *source_rate_ : 0;
    double cut = is_first ? options_.start_time.value_or(0) - start : 0;
    if (is_first && options_.source_frames) {
      const auto [first, step] = *options_.source_frames;
      const double frames = first - source_.first_frame(capture);
      // With no rate, the time of another sample is unknown.
      cut = frames == 0 ? 0 : frames / source_rate_.value_or(options_.rate.value_or(NAN) * step);
    }
    if (cut == 0 && time.find_first_not_of("0123456789") == 4) return time;
    return later_date_time(time, cut);
  }

  // Where a frame of the source lies in the output, or would.
  [[nodiscard]] double moved(std::int64_t frame) const {
    if (const auto& place = options_.source_frames) {
      return std::round((frame - place->first) / place->second);
    }
    if (!options_.rate) return static_cast<double>(frame);
    return std::round((frame / *source_rate_ - options_.start_time.value_or(0)) * *options_.rate);
  }

  [[nodiscard]] std::int64_t within_file(double frame) const {
    return frame > 0 ? static_cast<std::int64_t>(std::min(frame, frames_)) : 0;
  }

  const WriteOptions& options_;
  Document source_;
  std::optional<double> source_rate_;
  double frames_;
  std::set<std::string> namespaces_;
  Json extensions_ = Json::array();
};

}  // namespace

SigmfMetadata parse_sigmf(const File& file, std::string_view json) {
  const Document document(file, json);
  const Json& global = document.global();
  SigmfMetadata metadata{
      .format = datatype_of(file, document),
      .channels = document.index(global, "core:num_channels").value_or(1),
      .rate = document.hertz(global, "core:sample_rate"),
      .trailing_bytes = document.index(global, "core:trailing_bytes").value_or(0),
      .dataset = document.text(global, "core:dataset"),
      .sha512 = document.text(global, "core:sha512").value_or("")};
  if (metadata.channels < 1 || metadata.channels > max_channels) {
    file.fail("there may be 1 to {} channels, not {}", max_channels, metadata.channels);
  }
  if (metadata.rate && *metadata.rate <= 0) {
    file.fail("core:sample_rate must be above 0, not {}", *metadata.rate);
  }
  for (const Json& extension : document.extensions()) {
    if (const Json* optional = find(extension, "optional");
        optional != nullptr && *optional == false) {
      file.fail("the extension '{}' is required, and not supported; read the data file as raw",
                excerpt(document.text(extension, "name").value_or("")));
    }
  }
  for (const Json& capture : document.captures()) {
    const std::int64_t first = document.first_frame(capture);
    if (first < (metadata.captures.empty() ? 0 : metadata.captures.back().first_frame)) {
      file.fail("the captures are not in the order of their core:sample_start");
    }
    metadata.captures.push_back({first, document.index(capture, "core:header_bytes").value_or(0),
                                 document.hertz(capture, "core:frequency")});
  }
  for (const Json& annotation : document.annotations()) {
    const std::int64_t count = document.index(annotation, "core:sample_count").value_or(0);
    metadata.annotated_frames =
        std::max(metadata.annotated_frames, document.first_frame(annotation) + count);
  }
  return metadata;
}

std::string format_sigmf(const File& file, const WriteOptions& options, std::int64_t channels,
                         WriteReport& report) {
  if (options.rate && !(*options.rate > 0 && *options.rate <= max_hertz)) {
    file.fail("SigMF holds rates above 0 and up to 1e12 Hz, not {}", *options.rate);
  }
  if (options.frequency && !(std::abs(*options.frequency) <= max_hertz)) {
    file.fail("SigMF holds frequencies of up to 1e12 Hz, not {}", *options.frequency);
  }
  const auto [first, step] = options.source_frames.value_or(std::pair(0.0, 1.0));
  if (!(std::isfinite(first) && std::isfinite(step) && step > 0)) {
    file.fail("source_frames needs a finite start and a step above 0, not {} and {}", first, step);
  }
  const Derivation derivation(file, options, report.frames);
  Json global = derivation.global();
  global["core:version"] = "1.2.0";
  global["core:datatype"] = report.raw_format->name();
  global["core:num_channels"] = channels;
  if (options.rate) global["core:sample_rate"] = *options.rate;
  if (derivation.loses_places()) {
    report.warnings.push_back(file.message(
        "the source's annotations and later captures are dropped: without both its rate and the "
        "output's, their places are unknown; give source_frames"));
  }
  const Json root = {{"global", global},
                     {"captures", derivation.captures()},
                     {"annotations", derivation.annotations()}};
  return root.dump(2) + '\n';
}

}  // namespace cisoid::io
