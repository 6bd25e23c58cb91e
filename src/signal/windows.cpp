#include "cisoid/windows.hpp"

#include "cisoid/creation.hpp"
#include "core/check.hpp"
#include "design/windows.hpp"
#include "signal/designed.hpp"

namespace cisoid {
namespace {

Array make_window(const Window& window, std::int64_t M, const WindowOptions& options) {
  design::check_length(window.name(), "M", M, 0);
  return signal::designed_array(window.name(), options.dtype, options.device, [&] {
    return design::window_values(window.name(), window, M, options.sym);
  });
}

}  // namespace

Array signal::designed_array(std::string_view function, DType dtype, std::optional<Device> device,
                             const std::function<std::vector<double>()>& design) {
  if (!is_inexact(dtype)) {
    core::fail<DTypeError>(function, "dtype is {}, but must be floating-point, such as float32",
                           name(dtype));
  }
  return array(design(), {.dtype = dtype, .device = device});
}

Array get_window(const Window& window, std::int64_t Nx, const GetWindowOptions& options) {
  design::check_length("get_window", "Nx", Nx, 1);
  return signal::designed_array("get_window", options.dtype, options.device, [&] {
    return design::window_values("get_window", window, Nx, !options.fftbins);
  });
}

Array boxcar(std::int64_t M, const WindowOptions& options) {
  return make_window("boxcar", M, options);
}

Array triang(std::int64_t M, const WindowOptions& options) {
  return make_window("triang", M, options);
}

Array bartlett(std::int64_t M, const WindowOptions& options) {
  return make_window("bartlett", M, options);
}

Array cosine(std::int64_t M, const WindowOptions& options) {
  return make_window("cosine", M, options);
}

Array hann(std::int64_t M, const WindowOptions& options) { return make_window("hann", M, options); }

Array hamming(std::int64_t M, const WindowOptions& options) {
  return make_window("hamming", M, options);
}

Array blackman(std::int64_t M, const WindowOptions& options) {
  return make_window("blackman", M, options);
}

Array blackmanharris(std::int64_t M, const WindowOptions& options) {
  return make_window("blackmanharris", M, options);
}

Array nuttall(std::int64_t M, const WindowOptions& options) {
  return make_window("nuttall", M, options);
}

Array flattop(std::int64_t M, const WindowOptions& options) {
  return make_window("flattop", M, options);
}

Array tukey(std::int64_t M, const TukeyOptions& options) {
  return make_window({"tukey", {options.alpha}}, M, {options.sym, options.dtype, options.device});
}

Array kaiser(std::int64_t M, double beta, const WindowOptions& options) {
  return make_window({"kaiser", {beta}}, M, options);
}

Array gaussian(std::int64_t M, double sigma, const WindowOptions& options) {
  return make_window({"gaussian", {sigma}}, M, options);
}

Array chebwin(std::int64_t M, double at, const WindowOptions& options) {
  return make_window({"chebwin", {at}}, M, options);
}

}  // namespace cisoid
