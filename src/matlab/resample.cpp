#include <cmath>
#include <numeric>
#include <utility>

#include "cisoid/creation.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/matlab.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "design/firwin.hpp"
#include "design/windows.hpp"
#include "graph/trace/formula.hpp"
#include "matlab/signals.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid::matlab {
namespace {

constexpr std::string_view resample_name = "matlab::resample";

struct Ratio {
  std::int64_t p;
  std::int64_t q;

  [[nodiscard]] bool is_one() const { return p == q; }
};

Ratio lowest_terms(std::int64_t p, std::int64_t q) {
  core::check_length(resample_name, "p", p);
  core::check_length(resample_name, "q", q);
  const std::int64_t divisor = std::gcd(p, q);
  return {p / divisor, q / divisor};
}

void check_filter_options(Ratio ratio, const ResampleOptions& options) {
  design::check_length(resample_name, "n", options.n, 0);
  if (!std::isfinite(options.beta)) {
    core::fail(resample_name, "beta is {}, but must be finite", options.beta);
  }
  const bool fits = options.n == 0
                        ? ratio.p <= signal::max_designed_taps
                        : std::max(ratio.p, ratio.q) <= signal::max_designed_taps / (2 * options.n);
  if (!fits && !ratio.is_one()) {
    core::fail(resample_name,
               "{}/{} with n = {} needs a filter over the limit of {} taps; round the ratio or "
               "lower n",
               ratio.p, ratio.q, options.n, signal::max_designed_taps);
  }
}

std::vector<double> design_filter(Ratio ratio, const ResampleOptions& options) {
  if (options.n == 0) return std::vector<double>(ratio.p, 1.0);
  const std::int64_t rate = std::max(ratio.p, ratio.q);
  std::vector<double> taps =
      design::firwin(resample_name, 2 * options.n * rate + 1, {1 / static_cast<double>(rate)},
                     Window("kaiser", {options.beta}), true, !options.legacy_scaling);
  for (double& tap : taps) tap *= static_cast<double>(ratio.p);
  return taps;
}

Resampled unchanged(const Array& x, DType dtype) {
  const std::vector<Array> results = graph::formulas([&] {
    return std::vector<Array>{astype(x, dtype),
                              ones({1}, {.dtype = core::real_type(dtype), .device = x.device()})};
  });
  return {results[0], results[1]};
}

Array filter_without_delay(const Array& x, Ratio ratio, const Array& taps) {
  const int axis = time_axis(x);
  const std::int64_t outputs =
      signal::resampled_length(resample_name, x.shape()[axis], ratio.p, ratio.q);
  return signal::polyphase_filter(resample_name, x, taps, axis,
                                  {ratio.p, ratio.q, taps.size() / 2, outputs});
}

}  // namespace

Resampled resample(const Array& x, Count p, Count q, const ResampleOptions& options) {
  const Array samples = check_signal(resample_name, "x", x);
  const Ratio ratio = lowest_terms(p, q);
  check_filter_options(ratio, options);
  const DType dtype = core::inexact_type(x.dtype());
  if (ratio.is_one()) return unchanged(samples, dtype);

  const core::Key key(resample_name, ratio.p, ratio.q, options.n, options.beta,
                      options.legacy_scaling);
  const Array taps = signal::cached_taps(key, core::real_type(dtype), x.device(),
                                         [&] { return design_filter(ratio, options); });
  return {filter_without_delay(samples, ratio, taps), copy(taps)};
}

Resampled resample(const Array& x, Count p, Count q, const Array& b) {
  const Array samples = check_signal(resample_name, "x", x);
  const Ratio ratio = lowest_terms(p, q);
  const Array taps = check_vector(resample_name, "b", b);
  if (taps.size() < 2) {
    core::fail(resample_name, "b has {} taps, but needs at least 2; pass a number as the option n",
               taps.size());
  }
  signal::check_taps(resample_name, samples, taps);
  if (ratio.is_one()) return unchanged(samples, signal::filter_type(x.dtype(), b.dtype()));
  return {filter_without_delay(samples, ratio, taps), b};
}

Array upfirdn(const Array& x, const Array& h, const UpfirdnOptions& options) {
  constexpr std::string_view function = "matlab::upfirdn";
  const Array samples = check_signal(function, "x", x);
  const Array filters = check_signal(function, "h", h);
  const std::int64_t p = core::check_length(function, "p", options.p);
  const std::int64_t q = core::check_length(function, "q", options.q);
  if (h.size() == 0) core::fail(function, "h is empty; give at least one tap");
  if (!is_vector(x) && !is_vector(h) && x.shape()[1] != h.shape()[1]) {
    core::fail(function, "x has shape {} and h has {}, but two matrices must be equally wide",
               core::format_shape(x.shape()), core::format_shape(h.shape()));
  }
  const int axis = time_axis(samples);
  const graph::PolyphaseRates rates{
      p, q, 0,
      signal::upfirdn_length(function, samples.shape()[axis], filters.shape()[time_axis(filters)],
                             p, q)};
  if (is_vector(h)) return signal::polyphase_filter(function, samples, ravel(h), axis, rates);

  return graph::formula([&] {
    std::vector<Array> columns;
    for (std::int64_t i = 0; i < h.shape()[1]; ++i) {
      const Array column = is_vector(x) ? ravel(x) : x(ellipsis, i);
      columns.push_back(signal::polyphase_filter(function, column, h(ellipsis, i), 0, rates));
    }
    return stack(columns, {.axis = 1});
  });
}

}  // namespace cisoid::matlab
