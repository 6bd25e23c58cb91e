#include "cisoid/matlab.hpp"
#include "binding/binding.hpp"

namespace cisoid::python {
namespace {

using OptionalArray = std::optional<Array>;

auto resample(const Array& x, Count p, Count q, const OptionalArray& b,
              const matlab::ResampleOptions& options) {
  return b ? matlab::resample(x, p, q, *b) : matlab::resample(x, p, q, options);
}

auto xcorr(const Array& x, const OptionalArray& y, const matlab::XcorrOptions& options) {
  return y ? matlab::xcorr(x, *y, options) : matlab::xcorr(x, options);
}

Array conv2(const Array& A, const Array& B, const OptionalArray& C,
            const matlab::ConvOptions& options) {
  return C ? matlab::conv2(A, B, *C, options) : matlab::conv2(A, B, options);
}

Array xcorr2(const Array& A, const OptionalArray& B) { return matlab::xcorr2(A, B.value_or(A)); }

}  // namespace

// MATLAB's numbers are doubles, so counts may come as whole floats.
CISOID_BIND(matlab) {
  def(module, "resample", "x p q b", resample, {.defaulted = "n beta", .whole = "p q n"});
  def(module, "upfirdn", "x h", matlab::upfirdn, {.whole = "p q"});
  def(module, "filter", "b a x", matlab::filter, {.unmoved = "b a", .whole = "dim"});
  def(module, "filtfilt", "b a x", matlab::filtfilt, {.unmoved = "b a"});
  def(module, "firls", "n f a", matlab::firls,
      {.defaulted = "w", .flattened = "f a w", .whole = "n"});
  def(module, "kaiser", "L", matlab::kaiser, {.whole = "L"});
  def(module, "hilbert", "x", matlab::hilbert, {.whole = "n"});
  def(module, "xcorr", "x y", xcorr, {.defaulted = "scaleopt", .whole = "maxlag"});
  def(module, "conv", "u v", matlab::conv);
  def(module, "conv2", "A B C", conv2, {.defaulted = "shape"});
  def(module, "xcorr2", "A B", xcorr2);
}

}  // namespace cisoid::python
