// Signal streams. A typed class in python/cisoid holds each one's handle, and its lock.
#include "binding/binding.hpp"
#include "cisoid/signal_stream.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {
namespace {

template <typename Kind, typename... Parameters>
SignalStream make_stream(const Parameters&... arguments) {
  return Kind(arguments...);
}

}  // namespace

CISOID_BIND(streams) {
  const nb::class_<SignalStream> handle(module, "Handle");

  def(module, "FirFilter", "taps", make_stream<FirFilter, Array, FirFilterOptions>,
      {.unmoved = "taps"});
  const auto recursive = [](const Array& b, const std::optional<Array>& a,
                            const IirFilterOptions& options) -> SignalStream {
    return a ? IirFilter(b, *a, options) : IirFilter(b, options);
  };
  def(module, "IirFilter", "b a", recursive, {.unmoved = "b a zi"});
  def(module, "Resampler", "up down", make_stream<Resampler, Count, Count, ResamplerOptions>,
      {.whole = "up down"});
  def(module, "FirHilbert", "numtaps", make_stream<FirHilbert, Count, FirHilbertOptions>,
      {.whole = "numtaps"});
  def(module, "FrequencyShifter", "shift",
      make_stream<FrequencyShifter, double, FrequencyShifterOptions>);
  def(module, "FmDiscriminator", "", make_stream<FmDiscriminator, FmDiscriminatorOptions>);
  def(module, "Channelizer", "h n_chans",
      make_stream<Channelizer, Array, Count, ChannelizerOptions>, {.unmoved = "h"});

  def(module, "process", "stream x",
      [](SignalStream* stream, const Array& x) { return stream->process(x); });
  const auto flush = [](SignalStream* stream) { return stream->flush(); };
  def(module, "flush_to_numpy", "stream", flush);
  def(module, "flush_to_array", "stream", flush, {.returns = Returns::arrays});
  def(module, "reset", "stream", [](SignalStream* stream) { stream->reset(); });
  def(module, "copy", "stream", [](SignalStream* stream) { return *stream; });
}

}  // namespace cisoid::python
