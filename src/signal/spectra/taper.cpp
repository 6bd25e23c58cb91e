#include "signal/spectra/taper.hpp"

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"

namespace cisoid::signal {
namespace {

Array amplitude_gain(const Array& window, Scaling scaling, double fs) {
  return scaling == Scaling::density ? sqrt(sum(square(window)) * fs) : abs(sum(window));
}

}  // namespace

Taper::Taper(std::string_view function, std::variant<Window, Array> window, std::int64_t length,
             const Array& x)
    : function_(function), window_(std::move(window)), length_(length), device_(x.device()) {
  const Array* given = std::get_if<Array>(&window_);
  if (given == nullptr) return;
  if (given->shape() != Shape{length}) {
    core::fail(function, "the window has shape {}, but must be 1-D with a segment's length, {}",
               core::format_shape(given->shape()), length);
  }
  if (is_complex(given->dtype())) {
    core::fail<DTypeError>(function, "the window is {}, but must be real", name(given->dtype()));
  }
  core::check_can_join(function, x, *given);
}

Array Taper::values() const {
  if (named() == nullptr) return ops::as_type(std::get<Array>(window_), float64);
  return graph::cached_table(key("values"), float64, Device::cpu(), [&] {
    return array(design::window_values(function_, *named(), length_, false),
                 {.device = Device::cpu()});
  });
}

Array Taper::weights(DType dtype) const {
  return on_device(key("weights"), dtype, [&] { return ops::as_type(values(), dtype); });
}

Array Taper::amplitude_scale(Scaling scaling, double fs) const {
  return on_device(key("amplitude", scaling, fs), float64,
                   [&] { return 1 / amplitude_gain(values(), scaling, fs); });
}

Array Taper::scaled_weights(DType dtype, Scaling scaling, double fs) const {
  return on_device(key("scaled weights", scaling, fs), dtype, [&] {
    return ops::as_type(values() / amplitude_gain(values(), scaling, fs), dtype);
  });
}

core::Key Taper::key(std::string_view table, Scaling scaling, double fs) const {
  if (named() == nullptr) return core::Key();
  return core::Key(std::string_view("taper"), table, *named(), length_, scaling, fs);
}

Array Taper::on_device(core::Key key, DType dtype, const std::function<Array()>& derive) const {
  const auto make = [&] { return graph::formula(derive).to(device_); };
  return named() == nullptr ? make() : graph::cached_table(std::move(key), dtype, device_, make);
}

}  // namespace cisoid::signal
