#include "cisoid/device.hpp"

#include <charconv>
#include <ostream>

#include "core/check.hpp"

namespace cisoid {

Device::Device(std::string_view text) : cuda_(text != "cpu"), index_(0) {
  if (text == "cpu" || text == "cuda") return;
  constexpr std::string_view prefix = "cuda:";
  if (text.starts_with(prefix)) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + prefix.size(), end, index_);
    if (error == std::errc() && stop == end && index_ >= 0) return;
  }
  core::fail("device", "'{}' is not cpu, cuda or cuda:N", text);
}

std::string name(Device device) {
  return device.is_cpu() ? "cpu" : fmt::format("cuda:{}", device.index());
}

std::ostream& operator<<(std::ostream& stream, Device device) { return stream << name(device); }

std::string_view version() { return CISOID_VERSION; }

}  // namespace cisoid
