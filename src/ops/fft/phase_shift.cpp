#include "ops/fft/phase_shift.hpp"

#include <bit>
#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/array_state.hpp"
#include "core/dtypes.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/trace.hpp"
#include "ops/axes.hpp"
#include "ops/fft/pairs.hpp"

namespace cisoid::ops {
namespace {

using namespace graph;

// exp(i phase) by Taylor's series, which is several times as quick as cos and sin: those must
// first reduce any angle.
Array phasor_within_a_quarter_turn(const Array& phase) {
  const int degree = phase.dtype() == float32 ? 14 : 22;
  const Array square = phase * phase;
  const auto series = [&](int highest) {
    const auto term = [](int power) { return (power % 4 < 2 ? 1 : -1) / std::tgamma(power + 1); };
    Array sum = square * term(highest) + term(highest - 2);
    for (int power = highest - 4; power >= 0; power -= 2) sum = sum * square + term(power);
    return sum;
  };
  return make_complex(series(degree), series(degree - 1) * phase);
}

// The spectrum of the odd taps of a Hilbert filter of length 2 m, over m.
Array odd_taps_spectrum(std::int64_t m, const Array& x) {
  const DType dtype = x.dtype();
  const Device device = x.device();
  const auto formula = [&](DType real_type, Device where_to) {
    const Array k = positions(m, where_to);
    const double scale = 1 / static_cast<double>(m);
    const Array phase = astype(2 * k - m, real_type) * (std::numbers::pi / 2 * scale);
    return where(k == 0, 0, phasor_within_a_quarter_turn(phase) * scale);
  };
  // Reading a longer table would cost more than computing it in the kernel, and so would making one
  // for a small job whose length may never come again.
  const bool may_recur = x.size() >= 1 << 22 || std::has_single_bit(static_cast<std::uint64_t>(m));
  if (m > 1 << 20 || !may_recur) return formula(dtype, device);
  return graph::cached_table(core::Key(std::string_view("hilbert"), m), dtype, device, [&] {
    return astype(formula(float64, Device::cpu()), core::complex_type(dtype)).to(device);
  });
}

// At an even length the Hilbert filter's even taps are zero. So the odd samples give the even
// outputs and the even samples the odd ones, through one real filter. They go through it together,
// as the parts of a complex signal of half the length.
Array hilbert_transform(const Array& x, int axis) {
  const std::int64_t m = x.shape()[axis] / 2;
  const Array odd = alternate(x, axis, 1);
  Shape one_later(x.ndim());
  one_later[axis] = 1;
  const Array before = pad_zeros(slice(odd, {0, m - 1}, axis), one_later, odd.shape()) +
                       extend(slice(odd, {m - 1}, axis), axis, m);
  const Array pairs = make_complex(before, alternate(x, axis, 0));
  const Array filter = along(odd_taps_spectrum(m, x), axis, x.ndim());
  return interleaved_parts(transform(transform(pairs, {axis}, false) * filter, {axis}, true), axis);
}

// The node of the real samples whose first bins these are, as bins_from_real records them.
NodeId samples_of(const Graph& graph, NodeId bins, Period period) {
  const auto* view = graph[bins].as<kind::View>();
  if (view == nullptr) return no_node;
  const Node& all = graph[graph[bins].inputs[0]];
  const auto* transform = all.as<kind::Transform>();
  if (transform == nullptr || *transform != kind::Transform{{period.axis}, false}) return no_node;
  core::Layout half = core::contiguous_layout(all.shape);
  half.shape[period.axis] = period.length / 2 + 1;
  const bool fits = all.shape[period.axis] == period.length && view->layout == half;
  return fits && !is_complex(graph[all.inputs[0]].dtype) ? all.inputs[0] : no_node;
}

std::complex<double> value_of(const Trace& trace, const Node& constant) {
  const backend::ScalarBytes& scalar = trace.scalars[constant.as<kind::Constant>()->slot];
  const auto read = [&](auto parts) {
    std::memcpy(parts.data(), scalar.bytes.data(), itemsize(constant.dtype));
    return std::complex<double>(parts[0], parts[1]);
  };
  return core::real_type(constant.dtype) == float32 ? read(std::array<float, 2>())
                                                    : read(std::array<double, 2>());
}

// A node as another times a number.
struct Multiple {
  NodeId of;
  std::complex<double> gain;
  bool may_turn = false;  // By the numbers' types, so that a new value keeps the plan.
};

Multiple unscaled(const Trace& trace, const Multiple& multiple) {
  const auto& [id, gain, may_turn] = multiple;
  const Node& node = trace.graph[id];
  if (node.is<kind::Cast>() && trace.graph[node.inputs[0]].dtype == node.dtype) {
    return unscaled(trace, {node.inputs[0], gain, may_turn});
  }
  if (!node.is<kind::Apply>()) return multiple;
  const Op op = node.as<kind::Apply>()->op;
  if (op == Op::negative) return unscaled(trace, {node.inputs[0], -gain, may_turn});
  for (const int side : {0, 1}) {
    if (op != Op::multiply && (op != Op::divide || side == 0)) continue;
    const Node& factor = trace.graph[node.inputs[side]];
    if (!factor.is<kind::Constant>()) continue;
    const std::complex<double> value = value_of(trace, factor);
    return unscaled(trace, {node.inputs[1 - side], op == Op::divide ? gain / value : gain * value,
                            may_turn || is_complex(factor.dtype)});
  }
  return multiple;
}

}  // namespace

std::optional<Array> shift_phase(const Array& bins, Period period, double scale) {
  if (period.length % 2 != 0 || !is_computed(bins)) return std::nullopt;
  Trace& trace = *Trace::current();
  const auto [spectrum, gain, may_turn] =
      unscaled(trace, {trace.node_of(bins), scale * static_cast<double>(period.length)});
  const NodeId samples = samples_of(trace.graph, spectrum, period);
  // The factors are joined into one, which must not overflow or underflow where they do not.
  const bool fits = gain == 0.0 || std::isnormal(static_cast<float>(std::abs(gain)));
  if (samples == no_node || !may_turn || !fits) return std::nullopt;
  const Array x = trace.array_of(samples);
  return x * gain.real() - hilbert_transform(x, period.axis) * gain.imag();
}

}  // namespace cisoid::ops
