#include "cisoid/convolution.hpp"
#include "binding/binding.hpp"
#include "cisoid/convolution_method.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "convolve", "in1 in2", convolve);
  def(module, "correlate", "in1 in2", correlate);
  def(module, "choose_conv_method", "in1 in2",
      [](const Array& in1, const Array& in2, const ChooseConvMethodOptions& options) {
        return choose_conv_method(in1, in2, options).name();
      });
  def(module, "fftconvolve", "in1 in2", fftconvolve, {.checked = "axes"});
  def(module, "oaconvolve", "in1 in2", oaconvolve, {.checked = "axes"});
  def(module, "convolve2d", "in1 in2", convolve2d, {.checked = "fillvalue"});
  def(module, "correlate2d", "in1 in2", correlate2d, {.checked = "fillvalue"});
  def(module, "circular_convolve", "in1 in2", circular_convolve);
  def(module, "circular_correlate", "in1 in2", circular_correlate);
  def(module, "correlation_lags", "in1_len in2_len", correlation_lags);
}

}  // namespace cisoid::python
