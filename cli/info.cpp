#include "info.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cisoid/error.hpp"
#include "input.hpp"
#include "printable.hpp"

namespace cisoid::cli {

void describe_devices(const std::optional<std::string>& asked, Findings& findings) {
  std::vector<std::string> faults;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const DeviceError& error) {
      if (std::ranges::count(faults, error.what()) == 0) faults.emplace_back(error.what());
    }
  };
  std::optional<Device> in_use;
  attempt([&] {
    const Device device = asked ? Device(*asked) : default_device();
    static_cast<void>(device_info(device));
    in_use = device;
  });
  std::vector<Device> devices = {Device::cpu()};
  attempt([&] { devices = available_devices(); });

  findings.text = fmt::format("cisoid {}\n", version());
  findings.json["version"] = version();
  findings.json["device"] = in_use ? Json(name(*in_use)) : Json();
  for (const Device device : devices) {
    attempt([&] {
      const DeviceInfo facts = device_info(device);
      findings.text +=
          fmt::format("{}: {}, {:.1f} GiB{}\n", name(device), facts.description,
                      std::ldexp(facts.total_bytes, -30), device == in_use ? " (in use)" : "");
      findings.json["devices"].push_back({{"name", name(device)},
                                          {"description", facts.description},
                                          {"total_bytes", facts.total_bytes},
                                          {"free_bytes", facts.free_bytes}});
    });
  }
  findings.json["device_errors"] = faults;
  for (const std::string& fault : faults) findings.text += printable("unusable: " + fault) + '\n';
  if (!in_use) findings.text += "To work on the CPU, give --device cpu or set CISOID_DEVICE=cpu.\n";
}

void describe_file(const std::string& path, const InputArguments& arguments, Findings& findings) {
  const Source reader(path, arguments, Device::cpu());
  const io::FileInfo& info = reader.info();
  const std::optional<double> rate = rate_of(info, arguments.rate);
  check_given_rate(path, rate, arguments.rate);
  std::optional<double> duration;
  if (rate && info.frames) duration = static_cast<double>(*info.frames) / *rate;
  Json shape = info.frame_shape;
  shape.insert(shape.begin(), or_null(info.frames));

  const auto add = [&](const char* key, const Json& value, const char* unit = "") {
    findings.json[key] = value;
    if (value.empty()) return;
    const std::string text = value.is_string() ? value.get<std::string>()
                             : value.is_number_float()
                                 ? fmt::to_string(value.get<double>())
                                 : value.dump(-1, ' ', false, Json::error_handler_t::replace);
    findings.text += printable(fmt::format("{:<15}{}{}", key, text, unit)) + '\n';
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
  Json& tags = findings.json["tags"] = Json::object();
  for (const auto& [key, value] : info.tags) {
    tags[key].push_back(value);
    constexpr std::size_t longest = 200;  // A tag may hold a picture.
    const std::string shown =
        value.size() > longest ? fmt::format("({} bytes)", value.size()) : value;
    findings.text += printable(fmt::format("{:<15}{}: {}", "tag", key, shown)) + '\n';
  }
}

}  // namespace cisoid::cli
