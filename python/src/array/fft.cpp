#include "cisoid/fft.hpp"
#include "binding/binding.hpp"
#include "cisoid/fast_lengths.hpp"

namespace cisoid::python {

CISOID_BIND(fft) {
  const auto def_kind = [&](const std::string& name, auto one, auto two, auto many) {
    def(module, name.c_str(), "x", one, {.defaulted = "norm"});
    const Rules rules{.checked = "s axes", .defaulted = "norm"};
    def(module, (name + "n").c_str(), "x", many, rules);
    // To SciPy, axes=None means all axes here too.
    const auto matrix = [=](const Array& x, const FftnOptions& options) {
      return (options.axes.has_value() ? two : many)(x, options);
    };
    def(module, (name + "2").c_str(), "x", matrix, rules);
  };
  def_kind("fft", fft, fft2, fftn);
  def_kind("ifft", ifft, ifft2, ifftn);
  def_kind("rfft", rfft, rfft2, rfftn);
  def_kind("irfft", irfft, irfft2, irfftn);
  def_kind("hfft", hfft, hfft2, hfftn);
  def_kind("ihfft", ihfft, ihfft2, ihfftn);
  def(module, "fftshift", "x", fftshift);
  def(module, "ifftshift", "x", ifftshift);
  def(module, "fftfreq", "n", fftfreq, {.checked = "n"});
  def(module, "rfftfreq", "n", rfftfreq, {.checked = "n"});
  def(module, "next_fast_len", "target", next_fast_len);
  def(module, "prev_fast_len", "target", prev_fast_len);
}

}  // namespace cisoid::python
