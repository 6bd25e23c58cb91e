#include <cmath>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"

namespace cisoid::cli {
namespace {

// A GPU that cannot be used is no error here: the report gives the reason.
void describe_devices(Run& run) {
  Json& json = *run.json;
  std::vector<std::string> faults;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const DeviceError& error) {
      if (std::ranges::count(faults, error.what()) == 0) faults.emplace_back(error.what());
    }
  };
  std::optional<Device> in_use;
  attempt([&] { in_use = usable_device(run.given); });
  std::vector<Device> devices = {Device::cpu()};
  attempt([&] { devices = available_devices(); });

  const auto role_of = [&](Device device) {
    if (device == (names_a_device(run.given) ? in_use : Device::cpu())) return " (in use)";
    return device == in_use ? " (for heavy work, or with --device cuda)" : "";
  };

  run.text = fmt::format("cisoid {}\n", version());
  json["version"] = version();
  json["device"] = in_use ? Json(name(*in_use)) : Json();
  for (const Device device : devices) {
    attempt([&] {
      const DeviceInfo facts = device_info(device);
      run.text += fmt::format("{}: {}, {:.1f} GiB{}\n", name(device), facts.description,
                              std::ldexp(facts.total_bytes, -30), role_of(device));
      json["devices"].push_back({{"name", name(device)},
                                 {"description", facts.description},
                                 {"total_bytes", facts.total_bytes},
                                 {"free_bytes", facts.free_bytes}});
    });
  }
  json["device_errors"] = faults;
  for (const std::string& fault : faults) run.text += printable("unusable: " + fault) + '\n';
  if (!in_use) run.text += "To work on the CPU, give --device cpu or set CISOID_DEVICE=cpu.\n";
}

// From its header; a table or an image is read to its end.
void describe_file(Run& run) {
  Json& json = *run.json;
  const std::string& path = run.given.inputs[0];
  const Source reader(path, run.given, Device::cpu());
  const io::FileInfo& info = reader.info();
  const std::optional<double> rate = rate_of(info, run.given[in_rate_option]);
  check_given_rate(path, rate, run.given);
  std::optional<double> duration;
  if (rate && info.frames) duration = static_cast<double>(*info.frames) / *rate;
  Json shape = info.frame_shape;
  shape.insert(shape.begin(), or_null(info.frames));

  const auto add = [&](const char* key, const Json& value, const char* unit = "") {
    json[key] = value;
    if (value.empty()) return;
    const std::string text = value.is_string() ? value.get<std::string>()
                             : value.is_number_float()
                                 ? fmt::to_string(value.get<double>())
                                 : value.dump(-1, ' ', false, Json::error_handler_t::replace);
    run.text += printable(fmt::format("{:<15}{}{}", key, text, unit)) + '\n';
  };
  add("path", path);
  add("type", reader.type_name());
  add("samples", or_null(info.frames));
  add("channels", info.channels);
  add("channel_names", info.channel_names);
  add("shape", shape);
  add("dtype", name(info.dtype));
  add("format", or_null(format_name(info.format, info.raw_format)));
  add("rate", or_null(rate), " Hz");
  add("duration", or_null(duration), " s");
  add("start_time", or_null(info.start_time), " s");
  add("frequency", or_null(info.frequency), " Hz");
  Json& tags = json["tags"] = Json::object();
  for (const auto& [key, value] : info.tags) {
    tags[key].push_back(value);
    constexpr std::size_t longest = 200;  // A tag may hold a picture.
    const std::string shown =
        value.size() > longest ? fmt::format("({} bytes)", value.size()) : value;
    run.text += printable(fmt::format("{:<15}{}: {}", "tag", key, shown)) + '\n';
  }
}

void check_info(const CommandLine& given) {
  if (!given.inputs.empty() || given.only(storage_options()).options.empty()) return;
  given.refuse("--format, --in-channels, --in-rate, --iq and --even need a FILE");
}

}  // namespace

Command info_command() {
  return {
      .name = "info",
      .purpose = "Describe a file, or else the version and the devices",
      .examples = R"(  cisoid info --json
  cisoid info capture.sigmf-meta
  cisoid info adsb.bin --format cu8 --in-rate 2M)",
      .options = {Declaration{"FILE", "", "A file of samples"}, storage_options(),
                  general_options()},
      .check = check_info,
      .execute =
          [](Run& run) { run.given.inputs.empty() ? describe_devices(run) : describe_file(run); },
      .needs_device = false};
}

}  // namespace cisoid::cli
