#include <algorithm>

#include "cisoid/iir_design.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "design/firwin.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "ops/operands.hpp"
#include "signal/iir/zero_phase.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid {
namespace {

constexpr std::string_view function = "decimate";

struct Decimation {
  std::int64_t q;
  std::int64_t order;
  int axis;
  bool zero_phase;
  DType dtype;
};

Array by_taps(const Decimation& decimation, const Array& x) {
  const auto& [q, order, axis, zero_phase, dtype] = decimation;
  const Array taps = signal::cached_taps(
      core::Key(function, decimation.q, decimation.order), core::real_type(dtype), x.device(), [&] {
        const double cutoff = 1 / static_cast<double>(decimation.q);
        return design::firwin(function, decimation.order + 1, {cutoff}, "hamming");
      });
  return signal::polyphase_filter(
      function, ops::as_type(x, dtype), taps, axis,
      {1, q, zero_phase ? order / 2 : 0, core::ceil_div(x.shape()[axis], q)});
}

Array by_sections(const Decimation& decimation, const Array& x) {
  const auto& [q, order, axis, zero_phase, dtype] = decimation;
  const Array sos = graph::cached_table(
      core::Key(function, q, order, DecimationFilter::iir), float64, Device::cpu(), [&] {
        return cheby1(decimation.order, 0.05, 0.8 / static_cast<double>(decimation.q)).sections;
      });
  const signal::Coefficients coefficients(function, sos);
  const Array y = zero_phase ? filter_both_ways(coefficients, x, {.axis = axis, .dtype = dtype})
                             : filter_forwards(coefficients, x, {}, {axis, dtype}).y;
  return copy(slice(y, {.step = q}, axis));
}

}  // namespace

Array decimate(const Array& x, Count q, const DecimateOptions& options) {
  const int axis = core::check_axis(function, x, options.axis);
  core::check_length(function, "q", q);
  const bool is_fir = options.ftype == DecimationFilter::fir;
  if (is_fir && q == 1) core::fail(function, "q is 1, but ftype fir needs 2 or more");
  const std::int64_t most = is_fir ? signal::max_designed_taps - 1 : 512;
  const std::int64_t order = options.n.value_or(is_fir ? 20 * q : 8);
  if (order < 0 || order > most) {
    core::fail(function, "the order n is {}, but must be from 0 to {} for ftype {}", order, most,
               options.ftype.name());
  }
  const DType dtype = signal::chosen_type(function, core::inexact_type(x.dtype()), options.dtype);
  const Decimation decimation{q, order, axis, options.zero_phase, dtype};
  return is_fir ? graph::prepared(by_taps, decimation, x) : by_sections(decimation, x);
}

}  // namespace cisoid
