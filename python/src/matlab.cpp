#include "binding.hpp"
#include "modules.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {

// MATLAB's numbers are doubles, so counts may come as whole floats.
void bind_matlab(nb::module_& module) {
  const auto optional_count = [](std::optional<Whole> count) {
    return count ? std::optional(count->value) : std::nullopt;
  };
  def(module, "resample", "x p q n beta b legacy_scaling",
      [](const Array& x, Whole p, Whole q, Whole n, double beta, const std::optional<Array>& b,
         bool legacy_scaling) {
        const matlab::Resampled result =
            b ? matlab::resample(x, p.value, q.value, *b)
              : matlab::resample(x, p.value, q.value, {n.value, beta, legacy_scaling});
        return std::pair(result.y, result.b);
      });
  def(module, "upfirdn", "x h p q", [](const Array& x, const Array& h, Whole p, Whole q) {
    return matlab::upfirdn(x, h, {p.value, q.value});
  });
  def(module, "firls", "n f a w ftype dtype device",
      [](Whole n, const Flattened& f, const Flattened& a, const std::optional<Flattened>& w,
         std::optional<Choice<matlab::FilterType>> ftype, std::optional<DType> dtype,
         Device device) {
        return matlab::firls(n.value, f.values, a.values,
                             {w.value_or(Flattened{}).values, ftype, design_type(dtype), device});
      });
  def(module, "kaiser", "L beta dtype device",
      [](Whole L, double beta, std::optional<DType> dtype, Device device) {
        return matlab::kaiser(L.value, {beta, design_type(dtype), device});
      });
  def(module, "hilbert", "x n", [=](const Array& x, std::optional<Whole> n) {
    return matlab::hilbert(x, {optional_count(n)});
  });
  def(module, "xcorr", "x y maxlag scaleopt",
      [=](const Array& x, const std::optional<Array>& y, std::optional<Whole> maxlag,
          Choice<matlab::Scaling> scaleopt) {
        const matlab::XcorrOptions options{optional_count(maxlag), scaleopt};
        const matlab::Correlation result =
            y ? matlab::xcorr(x, *y, options) : matlab::xcorr(x, options);
        return std::pair(result.r, result.lags);
      });
  def(module, "conv", "u v shape", [](const Array& u, const Array& v, Choice<Mode> shape) {
    return matlab::conv(u, v, {shape});
  });
  def(module, "conv2", "A B C shape",
      [](const Array& A, const Array& B, const std::optional<Array>& C, Choice<Mode> shape) {
        return C ? matlab::conv2(A, B, *C, {shape}) : matlab::conv2(A, B, {shape});
      });
  def(module, "xcorr2", "A B", [](const Array& A, const std::optional<Array>& B) {
    return matlab::xcorr2(A, B.value_or(A));
  });
}

}  // namespace cisoid::python
