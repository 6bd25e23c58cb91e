#include "cisoid/windows.hpp"

#include <cmath>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "design/dpss.hpp"
#include "design/windows.hpp"
#include "signal/common/designed.hpp"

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

Array get_window(const Window& window, Count Nx, const GetWindowOptions& options) {
  design::check_length("get_window", "Nx", Nx, 1);
  return signal::designed_array("get_window", options.dtype, options.device, [&] {
    return design::window_values("get_window", window, Nx, !options.fftbins);
  });
}

Array boxcar(Count M, const WindowOptions& options) { return make_window("boxcar", M, options); }

Array triang(Count M, const WindowOptions& options) { return make_window("triang", M, options); }

Array bartlett(Count M, const WindowOptions& options) {
  return make_window("bartlett", M, options);
}

Array cosine(Count M, const WindowOptions& options) { return make_window("cosine", M, options); }

Array lanczos(Count M, const WindowOptions& options) { return make_window("lanczos", M, options); }

Array parzen(Count M, const WindowOptions& options) { return make_window("parzen", M, options); }

Array bohman(Count M, const WindowOptions& options) { return make_window("bohman", M, options); }

Array barthann(Count M, const WindowOptions& options) {
  return make_window("barthann", M, options);
}

Array hann(Count M, const WindowOptions& options) { return make_window("hann", M, options); }

Array hamming(Count M, const WindowOptions& options) { return make_window("hamming", M, options); }

Array blackman(Count M, const WindowOptions& options) {
  return make_window("blackman", M, options);
}

Array blackmanharris(Count M, const WindowOptions& options) {
  return make_window("blackmanharris", M, options);
}

Array nuttall(Count M, const WindowOptions& options) { return make_window("nuttall", M, options); }

Array flattop(Count M, const WindowOptions& options) { return make_window("flattop", M, options); }

Array tukey(Count M, const TukeyOptions& options) {
  return make_window({"tukey", {options.alpha}}, M, {options.sym, options.dtype, options.device});
}

Array kaiser(Count M, double beta, const WindowOptions& options) {
  return make_window({"kaiser", {beta}}, M, options);
}

Array gaussian(Count M, double sigma, const WindowOptions& options) {
  return make_window({"gaussian", {sigma}}, M, options);
}

Array chebwin(Count M, double at, const WindowOptions& options) {
  return make_window({"chebwin", {at}}, M, options);
}

Array general_hamming(Count M, double alpha, const WindowOptions& options) {
  return make_window({"general_hamming", {alpha}}, M, options);
}

Array general_cosine(Count M, const std::vector<double>& a, const WindowOptions& options) {
  return make_window({"general_cosine", a}, M, options);
}

Array taylor(Count M, const TaylorOptions& options) {
  const Window window("taylor",
                      {static_cast<double>(options.nbar), options.sll, options.norm ? 1.0 : 0.0});
  return make_window(window, M, {options.sym, options.dtype, options.device});
}

Array general_gaussian(Count M, double p, double sig, const WindowOptions& options) {
  return make_window({"general_gaussian", {p, sig}}, M, options);
}

Array kaiser_bessel_derived(Count M, double beta, const WindowOptions& options) {
  return make_window({"kaiser_bessel_derived", {beta}}, M, options);
}

Array exponential(Count M, const ExponentialOptions& options) {
  if (options.center && !std::isfinite(*options.center)) {
    core::fail("exponential", "center is {}, but must be finite", *options.center);
  }
  return make_window({"exponential", {options.center.value_or(Window::middle), options.tau}}, M,
                     {options.sym, options.dtype, options.device});
}

DpssWindows dpss(Count M, double NW, const DpssOptions& options) {
  design::check_length("dpss", "M", M, 0);
  const std::int64_t count = options.Kmax.value_or(1);
  const DpssNorm norm =
      options.norm.value_or(options.Kmax ? DpssNorm::energy : DpssNorm::approximate);
  design::Slepians slepians;
  const Array windows = signal::designed_array("dpss", options.dtype, options.device, [&] {
    slepians = design::dpss("dpss", M, NW, count, options.sym, norm);
    return std::move(slepians.values);
  });
  const Array ratios = array(slepians.ratios, {options.dtype, options.device});
  if (!options.Kmax) return {windows, ratios[0]};
  return {reshape(windows, {count, M}), ratios};
}

}  // namespace cisoid
