#include "cisoid/spectra.hpp"

#include "binding/binding.hpp"
#include "cisoid/czt.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/warning.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {

// False or None, a name, or a function. That is given a copy of the segments, which it may change.
template <>
Detrend Parser<Detrend>::parse(Call& call, const Argument& argument) {
  if (PyCallable_Check(argument.object.ptr()) != 0) {
    return [&call, function = argument.object](const Array& segments) {
      const Array own = copy(segments);
      const WithGil locked;
      const nb::object given = call.result(own);
      PyObject* const returned =
          call_or_sleep(PyObject_CallFunctionObjArgs, function.ptr(), given.ptr(), nullptr);
      if (returned == nullptr) throw nb::python_error();
      return call.input({nb::steal(returned), "what detrend returned"});
    };
  }
  const std::string text = choice_text(argument.object);
  if (text == "c" || text == "l") return text == "c" ? Trend::constant : Trend::linear;
  if (!is_sequence(argument.object) && !Parser<bool>::parse(call, argument)) return Trend::none;
  return Parser<Choice<Trend>>::parse(call, argument);
}

using Warn = decltype(IstftOptions::warn);

// True asks for a warning of Python's, in place of an error.
template <>
Warn Parser<Warn>::parse(Call& call, const Argument& argument) {
  if (!Parser<bool>::parse(call, argument)) return {};
  return [](const std::string& message) { warn({message}); };
}

CISOID_BIND(signal) {
  const Rules segments{.truncated = "nperseg noverlap nfft"};
  def(module, "welch", "x", welch, segments);
  def(module, "csd", "x y", csd, segments);
  def(module, "coherence", "x y", coherence, segments);
  def(module, "spectrogram", "x", spectrogram, segments);
  def(module, "stft", "x", stft, segments);
  def(module, "istft", "Zxx", istft, segments);
  def(module, "periodogram", "x", periodogram, {.defaulted = "window", .truncated = "nfft"});
  def(module, "czt", "x", czt, {.checked = "m"});
  // The library's `fn` would take None.
  const auto zoom = [](const Array& x, const std::vector<double>& fn,
                       const ZoomFftOptions& options) { return zoom_fft(x, fn, options); };
  def(module, "zoom_fft", "x fn", zoom, {.checked = "m", .flattened = "fn"});
}

}  // namespace cisoid::python
