#include "binding.hpp"
#include "modules.hpp"
#include "numpy.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {
namespace {

using OptionalLength = std::optional<std::int64_t>;
using PassZero = std::variant<bool, Choice<BandType>>;
using CountOrFrequencies = std::variant<std::int64_t, Array>;

}  // namespace

template <>
PassZero Parser<PassZero>::parse(Call& call, const Argument& argument) {
  const nb::object flag = is_numpy_scalar(argument.object) ? argument.object.attr("item")()
                                                           : nb::borrow(argument.object);
  if (PyBool_Check(flag.ptr())) return flag.is(Py_True);
  return Parser<Choice<BandType>>::parse(call, argument);
}

template <>
CountOrFrequencies Parser<CountOrFrequencies>::parse(Call& call, const Argument& argument) {
  if (PyLong_Check(argument.object.ptr())) return Parser<std::int64_t>::parse(call, argument);
  return call.input(argument);
}

namespace {

void bind_convolution(nb::module_& module) {
  for (const auto& [name, function] :
       {std::pair("convolve", &convolve), {"correlate", &correlate}}) {
    def(module, name, "in1 in2 mode method",
        [function = function](const Array& in1, const Array& in2, Choice<Mode> mode,
                              Choice<Method> method) {
          return function(in1, in2, {mode, method});
        });
  }
  for (const auto& [name, function] :
       {std::pair("fftconvolve", &fftconvolve), {"oaconvolve", &oaconvolve}}) {
    def(module, name, "in1 in2 mode axes",
        [function = function](const Array& in1, const Array& in2, Choice<Mode> mode,
                              const Checked<Axes>& axes) {
          return function(in1, in2, {mode, axes.value});
        });
  }
  for (const auto& [name, function] :
       {std::pair("convolve2d", &convolve2d), {"correlate2d", &correlate2d}}) {
    def(module, name, "in1 in2 mode boundary fillvalue method",
        [function = function](const Array& in1, const Array& in2, Choice<Mode> mode,
                              Choice<Boundary> boundary, const Checked<Scalar>& fillvalue,
                              Choice<Method> method) {
          return function(in1, in2, {mode, boundary, fillvalue.value, method});
        });
  }
  for (const auto& [name, function] : {std::pair("circular_convolve", &circular_convolve),
                                       {"circular_correlate", &circular_correlate}}) {
    def(module, name, "in1 in2 axes",
        [function = function](const Array& in1, const Array& in2, const Axes& axes) {
          return function(in1, in2, {axes});
        });
  }
  def(module, "correlation_lags", "in1_len in2_len mode device",
      [](std::int64_t in1_len, std::int64_t in2_len, Choice<Mode> mode, Device device) {
        return correlation_lags(in1_len, in2_len, {mode, device});
      });
}

void bind_analytic(nb::module_& module) {
  def(module, "hilbert", "x N axis",
      [](const Array& x, OptionalLength N, int axis) { return hilbert(x, {N, axis}); });
  def(module, "hilbert2", "x N axes",
      [](const Array& x, const Lengths& N, const Axes& axes) { return hilbert2(x, {N, axes}); });
  def(module, "envelope", "z bp_in n_out squared residual axis",
      [](const Array& z, const Checked<std::pair<OptionalLength, OptionalLength>>& bp_in,
         const Checked<OptionalLength>& n_out, bool squared,
         std::optional<Choice<Residual>> residual, int axis) {
        return envelope(
            z, {{bp_in.value.first, bp_in.value.second}, n_out.value, squared, residual, axis});
      });
}

void bind_resampling(nb::module_& module) {
  def(module, "upfirdn", "h x up down axis mode cval",
      [](const Unmoved& h, const Array& x, Whole up, Whole down, int axis, Choice<Extension> mode,
         const Scalar& cval) {
        return upfirdn(h.array, x, up.value, down.value, {axis, mode, cval});
      });
  def(module, "resample_poly", "x up down axis window padtype cval",
      [](const Array& x, Whole up, Whole down, int axis, const WindowOrArray& window,
         Choice<Extension> padtype, const std::optional<Scalar>& cval) {
        return resample_poly(x, up.value, down.value, {axis, window, padtype, cval});
      });
  def(module, "resample", "x num t axis window domain",
      [](const Array& x, std::int64_t num, const std::optional<Unmoved>& t, int axis,
         const std::optional<WindowOrArray>& window, Choice<Domain> domain) -> std::vector<Array> {
        if (!t) return {resample(x, num, {axis, window, domain})};
        const TimedSamples result = resample(x, num, t->array, {axis, window, domain});
        return {result.x, result.t};
      });
}

void bind_design(nb::module_& module) {
  def(module, "firwin", "numtaps cutoff width window pass_zero scale fs dtype device",
      [](Whole numtaps, const Checked<OptionalList<double>>& cutoff, std::optional<double> width,
         const Window& window, const PassZero& pass_zero, bool scale, Checked<double> fs,
         std::optional<DType> dtype, Device device) {
        return firwin(numtaps.value, cutoff.value,
                      {width, window, pass_zero, scale, fs.value, design_type(dtype), device});
      });
  def(module, "firwin2", "numtaps freq gain nfreqs window antisymmetric fs dtype device",
      [](Whole numtaps, const std::vector<double>& freq, const std::vector<double>& gain,
         OptionalLength nfreqs, const std::optional<Window>& window, bool antisymmetric,
         Checked<double> fs, std::optional<DType> dtype, Device device) {
        return firwin2(numtaps.value, freq, gain,
                       {nfreqs, window, antisymmetric, fs.value, design_type(dtype), device});
      });
  def(module, "firls", "numtaps bands desired weight fs dtype device",
      [](Whole numtaps, const Flattened& bands, const Flattened& desired,
         const std::optional<Flattened>& weight, Checked<double> fs, std::optional<DType> dtype,
         Device device) {
        return firls(numtaps.value, bands.values, desired.values,
                     {weight.value_or(Flattened{}).values, fs.value, design_type(dtype), device});
      });
  def(module, "kaiserord", "ripple width", [](double ripple, double width) {
    const KaiserOrder order = kaiserord(ripple, width);
    return std::pair(order.numtaps, order.beta);
  });
  def(module, "kaiser_beta", "a", [](double a) { return kaiser_beta(a); });
  def(module, "kaiser_atten", "numtaps width",
      [](Whole numtaps, double width) { return kaiser_atten(numtaps.value, width); });
  def(module, "freqz", "b a worN whole fs include_nyquist",
      [](const Array& b, const std::optional<Array>& a, const CountOrFrequencies& worN, bool whole,
         Checked<double> fs, bool include_nyquist) {
        const FrequencyResponse response = freqz(b, {a, worN, whole, fs.value, include_nyquist});
        return std::pair(response.w, response.h);
      });
}

}  // namespace

void bind_signal(nb::module_& module) {
  bind_convolution(module);
  bind_analytic(module);
  bind_resampling(module);
  bind_design(module);
}

}  // namespace cisoid::python
