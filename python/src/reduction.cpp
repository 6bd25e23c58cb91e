#include "binding.hpp"
#include "cisoid/quantiles.hpp"
#include "modules.hpp"

namespace cisoid::python {
namespace {

using OptionalType = std::optional<DType>;

Array deliver(const OutOptions& options, const std::function<Array()>& compute) {
  return options.out ? fuse(compute)(out(*options.out)) : compute();
}

}  // namespace

void bind_reduction(nb::module_& module) {
  for (const auto& [name, reduce] : {std::pair("sum", &sum), {"mean", &mean}, {"prod", &prod}}) {
    def(module, name, "a axis dtype out keepdims",
        [reduce = reduce](const Array& a, const Axes& axis, OptionalType dtype,
                          const OutOptions& out, bool keepdims) {
          return deliver(out, [&] { return reduce(a, {axis, dtype, keepdims}); });
        });
  }
  for (const auto& [name, reduce] : {std::pair("var", &var), {"std", &cisoid::std}}) {
    def(module, name, "a axis dtype out ddof keepdims",
        [reduce = reduce](const Array& a, const Axes& axis, OptionalType dtype,
                          const OutOptions& out, double ddof, bool keepdims) {
          return deliver(out, [&] { return reduce(a, {axis, dtype, ddof, keepdims}); });
        });
  }
  for (const auto& [name, reduce] : {std::pair("min", &min),
                                     {"max", &max},
                                     {"argmin", &argmin},
                                     {"argmax", &argmax},
                                     {"any", &any},
                                     {"all", &all}}) {
    def(module, name, "a axis out keepdims",
        [reduce = reduce](const Array& a, const Axes& axis, const OutOptions& out, bool keepdims) {
          return deliver(out, [&] { return reduce(a, {axis, keepdims}); });
        });
  }
  def(module, "median", "a axis out keepdims",
      [](const Array& a, const Axes& axis, const OutOptions& out, bool keepdims) {
        return deliver(out, [&] { return median(a, {axis, keepdims}); });
      });
  def(module, "percentile", "a q axis out method keepdims",
      [](const Array& a, const Unmoved& q, const Axes& axis, const OutOptions& out,
         Choice<PercentileMethod> method, bool keepdims) {
        if (is_complex(q.array.dtype())) throw DTypeError("percentile: q must be real");
        const std::vector<double> percents = q.array.to_vector<double>();
        return deliver(out, [&] {
          const Array values = percentile(a, percents, {axis, method, keepdims});
          Shape shape = q.array.shape();
          shape.insert(shape.end(), values.shape().begin() + 1, values.shape().end());
          return reshape(values, shape);
        });
      });
  def(module, "scaled_prod", "a axis keepdims",
      [](const Array& a, const Axes& axis, bool keepdims) {
        const ScaledProduct product = scaled_prod(a, {axis, keepdims});
        return std::pair(product.mantissa, product.exponent);
      });
  def(module, "cumsum", "a axis dtype out",
      [](const Array& a, std::optional<int> axis, OptionalType dtype, const OutOptions& out) {
        return deliver(out, [&] { return cumsum(a, {axis, dtype}); });
      });
  def(module, "unwrap", "p discont axis period",
      [](const Array& p, std::optional<double> discont, int axis, double period) {
        return unwrap(p, {discont, axis, period});
      });
  def(module, "nonzero", "a", nonzero);
}

}  // namespace cisoid::python
