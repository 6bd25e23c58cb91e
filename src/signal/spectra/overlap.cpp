#include "signal/spectra/overlap.hpp"

#include <algorithm>
#include <cmath>

#include "cisoid/creation.hpp"
#include "cisoid/dual_windows.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "signal/spectra/segments.hpp"

namespace cisoid {
namespace {

using signal::WindowValues;

// A sum this far under the largest one is lost in its rounding.
constexpr double resolution = 1e-15;

// For each k under the hop, the sum of term(k), term(k + hop) and so on, up to the length.
template <typename Term>
auto folded(std::int64_t length, std::int64_t hop, const Term& term) {
  std::vector<decltype(term(0))> sums(hop);
  for (std::int64_t k = 0; k < length; ++k) sums[k % hop] += term(k);
  return sums;
}

std::vector<double> overlap_sums(std::string_view function,
                                 const std::variant<Window, Array>& window, std::int64_t nperseg,
                                 std::int64_t noverlap, bool squared) {
  core::check_length(function, "nperseg", nperseg);
  if (noverlap < 0) core::fail(function, "noverlap is {}, but must not be negative", noverlap);
  const std::int64_t hop = signal::check_hop(function, nperseg, noverlap);
  std::vector<double> values;
  if (const Array* given = std::get_if<Array>(&window)) {
    core::check_real(function, *given);
    if (given->shape() != Shape{nperseg}) {
      core::fail(function, "the window has shape {}, but must be 1-D with nperseg values, {}",
                 core::format_shape(given->shape()), nperseg);
    }
    const graph::Untraced untraced;
    values = astype(*given, float64).to_vector<double>();
  } else {
    values = design::window_values(function, std::get<Window>(window), nperseg, false);
  }
  return folded(nperseg, hop,
                [&](std::int64_t k) { return squared ? values[k] * values[k] : values[k]; });
}

}  // namespace

WindowValues signal::read_window(std::string_view function, std::string_view argument,
                                 const Array& window) {
  if (window.ndim() != 1 || window.size() == 0) {
    core::fail(function, "{} has shape {}, but must be 1-D and not empty", argument,
               core::format_shape(window.shape()));
  }
  const graph::Untraced untraced;
  WindowValues values = astype(window, complex128).to_vector<std::complex<double>>();
  for (const std::complex<double> value : values) {
    if (std::isfinite(value.real()) && std::isfinite(value.imag())) continue;
    core::fail(function, "{} holds a NaN or an infinity, but must be finite", argument);
  }
  return values;
}

Array signal::window_array(const WindowValues& values, bool is_complex, Device device) {
  const graph::Untraced untraced;
  if (is_complex) return array(values, {.device = device});
  std::vector<double> parts(values.size());
  std::ranges::transform(values, parts.begin(), [](std::complex<double> z) { return z.real(); });
  return array(parts, {.device = device});
}

std::optional<WindowValues> signal::over_coverage(WindowValues window, std::int64_t hop,
                                                  double exponent) {
  const std::int64_t length = std::ssize(window);
  if (hop > length) return std::nullopt;
  std::vector<double> sums =
      folded(length, hop, [&](std::int64_t k) { return std::norm(window[k]); });
  const auto [least, most] = std::ranges::minmax(sums);
  if (least <= resolution * most) return std::nullopt;
  for (double& sum : sums) sum = std::pow(sum, exponent);
  for (std::int64_t k = 0; k < length; ++k) window[k] /= sums[k % hop];
  return window;
}

void signal::refuse_uncovered(std::string_view function, std::int64_t hop) {
  core::fail(function,
             "at a hop of {} the windows are all zero at some samples, so the transform is not "
             "invertible; use a shorter hop or another window",
             hop);
}

bool check_COLA(const std::variant<Window, Array>& window, Count nperseg, Count noverlap,
                const OverlapOptions& options) {
  std::vector<double> sums = overlap_sums("check_COLA", window, nperseg, noverlap, false);
  if (std::ranges::any_of(sums, [](double sum) { return std::isnan(sum); })) return false;
  std::ranges::sort(sums);
  const double median = (sums[(sums.size() - 1) / 2] + sums[sums.size() / 2]) / 2;
  return sums.back() - median < options.tol && median - sums.front() < options.tol;
}

bool check_NOLA(const std::variant<Window, Array>& window, Count nperseg, Count noverlap,
                const OverlapOptions& options) {
  return std::ranges::all_of(overlap_sums("check_NOLA", window, nperseg, noverlap, true),
                             [&](double sum) { return sum > options.tol; });
}

// A dual d has folded(conj(w) d) = 1. So it is the canonical dual plus any window that folds to 0,
// and the desired window's part of that kind is what remains of it after its projection on w.
ClosestDual closest_STFT_dual_window(const Array& win, Count hop,
                                     const ClosestDualOptions& options) {
  constexpr std::string_view function = "closest_STFT_dual_window";
  const WindowValues w = signal::read_window(function, "win", win);
  const std::int64_t length = std::ssize(w);
  const WindowValues desired =
      options.desired_dual ? signal::read_window(function, "desired_dual", *options.desired_dual)
                           : WindowValues(length, 1);
  if (desired.size() != w.size()) {
    core::fail(function, "desired_dual has {} values, but must have win's {}", desired.size(),
               length);
  }
  const auto canonical = signal::over_coverage(w, core::check_length(function, "hop", hop), 1);
  if (!canonical) signal::refuse_uncovered(function, hop);
  WindowValues dual = *canonical;
  const WindowValues sums =
      folded(length, hop, [&](std::int64_t k) { return std::conj(w[k]) * desired[k]; });
  const auto projection = [&](std::int64_t k) { return dual[k] * sums[k % hop]; };

  std::complex<double> alpha = 1;
  if (options.scaled) {
    std::complex<double> product = 0;
    double energy = 0;
    double desired_energy = 0;
    for (std::int64_t k = 0; k < length; ++k) {
      product += std::conj(projection(k)) * dual[k];
      energy += std::norm(projection(k));
      desired_energy += std::norm(desired[k]);
    }
    if (product == 0.0 || energy <= resolution * resolution * desired_energy) {
      core::fail(function,
                 "desired_dual is orthogonal to the canonical dual, so no multiple of it is "
                 "nearest; turn `scaled` off");
    }
    alpha = product / energy;
  }
  for (std::int64_t k = 0; k < length; ++k) dual[k] += alpha * (desired[k] - projection(k));
  const bool has_phase =
      is_complex(win.dtype()) || is_complex(options.desired_dual.value_or(win).dtype());
  return {signal::window_array(dual, has_phase, win.device()), alpha};
}

}  // namespace cisoid
