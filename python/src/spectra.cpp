#include "cisoid/spectra.hpp"

#include "analysis.hpp"
#include "binding.hpp"
#include "cisoid/czt.hpp"
#include "cisoid/instantaneous.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {

// False or None, a name, or a function. That is given a copy of the segments, which it may change.
template <>
Detrend Parser<Detrend>::parse(Call& call, const Argument& argument) {
  if (PyCallable_Check(argument.object.ptr()) != 0) {
    return [&call, function = argument.object](const Array& segments) {
      const Array own = copy(segments);
      const WithGil locked;
      const nb::object given = call.result(own);
      PyObject* const returned = call_or_sleep(PyObject_CallOneArg, function.ptr(), given.ptr());
      if (returned == nullptr) throw nb::python_error();
      return call.input({nb::steal(returned), "what detrend returned"});
    };
  }
  const std::string text = choice_text(argument.object);
  if (text == "c" || text == "l") return text == "c" ? Trend::constant : Trend::linear;
  if (!is_sequence(argument.object) && !Parser<bool>::parse(call, argument)) return Trend::none;
  return Parser<Choice<Trend>>::parse(call, argument);
}

namespace {

using Length = std::optional<std::int64_t>;

void bind_averages(nb::module_& module) {
  def(module, "periodogram", "x fs window nfft detrend return_onesided scaling axis",
      [](const Array& x, double fs, const WindowOrArray& window, Length nfft,
         const Detrend& detrend, bool onesided, Choice<Scaling> scaling, int axis) {
        const Spectrum result =
            periodogram(x, {fs, window, nfft, detrend, onesided, scaling, axis});
        return std::pair(result.f, result.values);
      });
  def(module, "welch",
      "x fs window nperseg noverlap nfft detrend return_onesided scaling axis average",
      [](const Array& x, double fs, const WindowOrArray& window, Length nperseg, Length noverlap,
         Length nfft, const Detrend& detrend, bool onesided, Choice<Scaling> scaling, int axis,
         Choice<Average> average) {
        const Spectrum result = welch(
            x, {fs, window, nperseg, noverlap, nfft, detrend, onesided, scaling, axis, average});
        return std::pair(result.f, result.values);
      });
  def(module, "csd",
      "x y fs window nperseg noverlap nfft detrend return_onesided scaling axis average",
      [](const Array& x, const Array& y, double fs, const WindowOrArray& window, Length nperseg,
         Length noverlap, Length nfft, const Detrend& detrend, bool onesided,
         Choice<Scaling> scaling, int axis, Choice<Average> average) {
        const Spectrum result = csd(
            x, y, {fs, window, nperseg, noverlap, nfft, detrend, onesided, scaling, axis, average});
        return std::pair(result.f, result.values);
      });
  def(module, "coherence", "x y fs window nperseg noverlap nfft detrend axis",
      [](const Array& x, const Array& y, double fs, const WindowOrArray& window, Length nperseg,
         Length noverlap, Length nfft, const Detrend& detrend, int axis) {
        const Spectrum result =
            coherence(x, y, {fs, window, nperseg, noverlap, nfft, detrend, axis});
        return std::pair(result.f, result.values);
      });
}

void bind_short_time(nb::module_& module) {
  def(module, "spectrogram",
      "x fs window nperseg noverlap nfft detrend return_onesided scaling axis mode",
      [](const Array& x, double fs, const WindowOrArray& window, Length nperseg, Length noverlap,
         Length nfft, const Detrend& detrend, bool onesided, Choice<Scaling> scaling, int axis,
         Choice<SpectrogramMode> mode) {
        const TimeFrequency result = spectrogram(
            x, {fs, window, nperseg, noverlap, nfft, detrend, onesided, scaling, axis, mode});
        return std::tuple(result.f, result.t, result.values);
      });
  def(module, "stft",
      "x fs window nperseg noverlap nfft detrend return_onesided boundary padded axis scaling",
      [](const Array& x, double fs, const WindowOrArray& window, Length nperseg, Length noverlap,
         Length nfft, const Detrend& detrend, bool onesided,
         std::optional<Choice<StftBoundary>> boundary, bool padded, int axis,
         Choice<StftScaling> scaling) {
        const TimeFrequency result = stft(x, {fs, window, nperseg, noverlap, nfft, detrend,
                                              onesided, boundary, padded, axis, scaling});
        return std::tuple(result.f, result.t, result.values);
      });
  def(module, "istft",
      "Zxx fs window nperseg noverlap nfft input_onesided boundary time_axis freq_axis scaling",
      [](const Array& Zxx, double fs, const WindowOrArray& window, Length nperseg, Length noverlap,
         Length nfft, bool onesided, bool boundary, int time_axis, int freq_axis,
         Choice<StftScaling> scaling) {
        // SciPy only warns of samples that are lost.
        const auto lost = [](const std::string& message) { warn({message}); };
        const TimeSeries result = istft(Zxx, {fs, window, nperseg, noverlap, nfft, onesided,
                                              boundary, time_axis, freq_axis, scaling, lost});
        return std::pair(result.t, result.x);
      });
}

void bind_chirps(nb::module_& module) {
  def(module, "czt", "x m w a axis",
      [](const Array& x, const Checked<Length>& m, std::optional<std::complex<double>> w,
         std::complex<double> a, int axis) { return czt(x, {m.value, w, a, axis}); });
  def(module, "zoom_fft", "x fn m fs endpoint axis",
      [](const Array& x, const Flattened& fn, const Checked<Length>& m, double fs, bool endpoint,
         int axis) { return zoom_fft(x, fn.values, {m.value, fs, endpoint, axis}); });
}

}  // namespace

void bind_spectra(nb::module_& module) {
  bind_averages(module);
  bind_short_time(module);
  bind_chirps(module);
  def(module, "instantaneous_frequency", "x fs axis",
      [](const Array& x, double fs, int axis) { return instantaneous_frequency(x, {fs, axis}); });
}

}  // namespace cisoid::python
