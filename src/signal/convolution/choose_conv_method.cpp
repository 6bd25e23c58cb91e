#include <algorithm>

#include "cisoid/convolution_method.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/trace/trace.hpp"
#include "signal/convolution/convolve.hpp"
#include "signal/convolution/modes.hpp"

namespace cisoid {

Choice<Method> choose_conv_method(const Array& in1, const Array& in2,
                                  const ChooseConvMethodOptions& options) {
  constexpr std::string_view function = "choose_conv_method";
  const std::vector<signal::Span> spans = signal::check_linear(function, in1, in2, options.mode);
  // The choice is made in several places, so the convolution is traced, and never run.
  graph::Trace trace;  // NOLINT(misc-const-correctness): the calls below add to it.
  const auto stand_in = [](const Array& x) {
    return graph::constant(0, x.dtype(), x.shape(), x.device());
  };
  signal::convolve_spans(function, stand_in(in1), stand_in(in2), spans,
                         signal::resolve_auto(Method::automatic, in1, in2, spans));
  const bool transforms =
      std::ranges::any_of(trace.graph.nodes, &graph::Node::is<graph::kind::Transform>);
  return transforms ? Method::fft : Method::direct;
}

}  // namespace cisoid
