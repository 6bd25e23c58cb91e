// Signal streams. A typed class in python/cisoid holds each one's handle, and its lock.
#include "binding.hpp"
#include "modules.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {

template <>
SignalStream* Parser<SignalStream*>::parse(Call& /*call*/, const Argument& argument) {
  return &nb::cast<SignalStream&>(argument.object);
}

void bind_streams(nb::module_& module) {
  const nb::class_<SignalStream> handle(module, "Handle");

  def(module, "FirFilter", "taps axis mode",
      [](const Unmoved& taps, int axis, Choice<Mode> mode) -> SignalStream {
        return FirFilter(taps.array, {axis, mode});
      });
  def(module, "Resampler", "up down axis window",
      [](Whole up, Whole down, int axis, const WindowOrArray& window) -> SignalStream {
        return Resampler(up.value, down.value, {axis, window});
      });
  def(module, "FirHilbert", "numtaps axis window",
      [](Whole numtaps, int axis, const Window& window) -> SignalStream {
        return FirHilbert(numtaps.value, {axis, window});
      });
  def(module, "FrequencyShifter", "shift fs axis start",
      [](double shift, std::optional<double> fs, int axis, std::int64_t start) -> SignalStream {
        return FrequencyShifter(shift, {fs, axis, start});
      });

  def(module, "process", "stream x",
      [](SignalStream* stream, const Array& x) { return stream->process(x); });
  const auto flush = [](SignalStream* stream) { return stream->flush(); };
  def(module, "flush_to_numpy", "stream", flush);
  def(module, "flush_to_array", "stream", flush, Returns::arrays);
  def(module, "reset", "stream", [](SignalStream* stream) { stream->reset(); });
  def(module, "copy", "stream", [](SignalStream* stream) { return *stream; });
}

}  // namespace cisoid::python
