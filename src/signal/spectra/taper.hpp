// The window that weights a signal's segments.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <variant>

#include "cisoid/spectra.hpp"
#include "core/cache.hpp"

namespace cisoid::signal {

class Taper {
 public:
  // Refuses values that are not real, 1-D and of this length, or are on a GPU other than x's.
  Taper(std::string_view function, std::variant<Window, Array> window, std::int64_t length,
        const Array& x);

  // Null for a window's values.
  [[nodiscard]] const Window* named() const { return std::get_if<Window>(&window_); }

  // In float64: where the user's values are, or else on the CPU.
  [[nodiscard]] Array values() const;

  // These are on x's device. Never write to them, or hand them to the user.

  [[nodiscard]] Array weights(DType dtype) const;
  // The 0-D float64 factor for a windowed transform.
  [[nodiscard]] Array amplitude_scale(Scaling scaling, double fs) const;
  // The weights times that factor, under which a power overflows only if its result does.
  [[nodiscard]] Array scaled_weights(DType dtype, Scaling scaling, double fs) const;

 private:
  [[nodiscard]] core::Key key(std::string_view table, Scaling scaling = {}, double fs = 0) const;
  // What follows from a named window is cached.
  Array on_device(core::Key key, DType dtype, const std::function<Array()>& derive) const;

  std::string_view function_;
  std::variant<Window, Array> window_;
  std::int64_t length_;
  Device device_;
};

}  // namespace cisoid::signal
