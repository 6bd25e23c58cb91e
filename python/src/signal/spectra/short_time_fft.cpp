#include "cisoid/short_time_fft.hpp"

#include "binding/binding.hpp"
#include "cisoid/dual_windows.hpp"
#include "signal/common/arguments.hpp"

namespace cisoid::python {

// In spectra.cpp.
template <>
Detrend Parser<Detrend>::parse(Call& call, const Argument& argument);

namespace {

// A member function, as one that takes the object first.
template <typename Result, typename... Parameters>
auto method(Result (ShortTimeFFT::*member)(Parameters...) const) {
  return [member](ShortTimeFFT* plan, Parameters... values) { return (plan->*member)(values...); };
}

}  // namespace

CISOID_BIND(signal) {
  const Rules overlap{.truncated = "nperseg noverlap"};
  def(module, "check_COLA", "window nperseg noverlap", check_COLA, overlap);
  def(module, "check_NOLA", "window nperseg noverlap", check_NOLA, overlap);
  def(module, "closest_STFT_dual_window", "win hop", closest_STFT_dual_window,
      {.checked = "hop", .unmoved = "win desired_dual"});

  nb::class_<ShortTimeFFT>(module, "ShortTimePlan")
      .def_prop_ro("invertible", &ShortTimeFFT::invertible)
      .def_prop_ro("mfft", &ShortTimeFFT::mfft)
      .def_prop_ro("m_num", &ShortTimeFFT::m_num)
      .def_prop_ro("onesided_fft", &ShortTimeFFT::onesided_fft)
      .def_prop_ro("f_pts", &ShortTimeFFT::f_pts)
      .def_prop_ro("fac_magnitude", &ShortTimeFFT::fac_magnitude)
      .def_prop_ro("fac_psd", &ShortTimeFFT::fac_psd)
      .def_prop_ro("p_min", &ShortTimeFFT::p_min)
      .def_prop_ro("k_min", &ShortTimeFFT::k_min);

  const Rules made{.checked = "hop phase_shift", .unmoved = "win dual_win"};
  const auto make = [](const Array& win, Count hop, double fs, const ShortTimeFftOptions& options) {
    return ShortTimeFFT(win, hop, fs, options);
  };
  def(module, "short_time_plan", "win hop fs", make, made);
  def(module, "short_time_from_dual", "win hop fs", ShortTimeFFT::from_dual, made);
  def(module, "short_time_own_dual", "win hop fs", ShortTimeFFT::from_win_equals_dual, made);

  def(module, "short_time_stft", "plan x", method(&ShortTimeFFT::stft));
  def(module, "short_time_power", "plan x", method(&ShortTimeFFT::spectrogram));
  def(module, "short_time_cross", "plan x y", method(&ShortTimeFFT::cross_spectrogram));
  def(module, "short_time_istft", "plan S", method(&ShortTimeFFT::istft));
  def(module, "short_time_win", "plan", method(&ShortTimeFFT::win));
  def(module, "short_time_dual", "plan", method(&ShortTimeFFT::dual_win));
  def(module, "short_time_f", "plan device", method(&ShortTimeFFT::f));
  def(module, "short_time_lower_border", "plan", method(&ShortTimeFFT::lower_border_end));
  const Rules length{.checked = "n"};
  def(module, "short_time_upper_border", "plan n", method(&ShortTimeFFT::upper_border_begin),
      length);
  def(module, "short_time_k_max", "plan n", method(&ShortTimeFFT::k_max), length);
  def(module, "short_time_range", "plan n p0 p1", method(&ShortTimeFFT::p_range), length);
}

}  // namespace cisoid::python
