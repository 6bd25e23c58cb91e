#include "cisoid/reduction.hpp"
#include "binding/binding.hpp"
#include "cisoid/differences.hpp"
#include "cisoid/error.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/quantiles.hpp"

namespace cisoid::python {
namespace {

Array deliver(const std::optional<Array>& target, const std::function<Array()>& compute) {
  return target ? fuse(compute)(out(*target)) : compute();
}

// NumPy's reductions take `out`, which the library's do only inside fuse.
template <Options ItsOptions>
void def_reduction(nb::module_& module, const char* name,
                   Array (*reduce)(const Array&, const ItsOptions&)) {
  def(module, name, "a out",
      [reduce](const Array& a, const std::optional<Array>& out, const ItsOptions& options) {
        return deliver(out, [&] { return reduce(a, options); });
      });
}

// q may have any shape.
void def_quantiles(nb::module_& module, const char* name,
                   Array (*find)(const Array&, const std::vector<double>&,
                                 const PercentileOptions&)) {
  const auto shaped = [name, find](const Array& a, const Array& q, const std::optional<Array>& out,
                                   const PercentileOptions& options) {
    if (is_complex(q.dtype())) throw DTypeError(std::string(name) + ": q must be real");
    const std::vector<double> parts = q.to_vector<double>();
    return deliver(out, [&] {
      const Array values = find(a, parts, options);
      Shape shape = q.shape();
      shape.insert(shape.end(), values.shape().begin() + 1, values.shape().end());
      return reshape(values, shape);
    });
  };
  def(module, name, "a q out", shaped, {.unmoved = "q"});
}

}  // namespace

CISOID_BIND() {
  def_reduction(module, "sum", sum);
  def_reduction(module, "mean", mean);
  def_reduction(module, "prod", prod);
  def_reduction(module, "var", var);
  def_reduction(module, "std", cisoid::std);
  def_reduction(module, "min", min);
  def_reduction(module, "max", max);
  def_reduction(module, "ptp", ptp);
  def_reduction(module, "argmin", argmin);
  def_reduction(module, "argmax", argmax);
  def_reduction(module, "any", any);
  def_reduction(module, "all", all);
  def_reduction(module, "median", median);
  def_reduction(module, "cumsum", cumsum);
  def_quantiles(module, "percentile", percentile);
  def_quantiles(module, "quantile", quantile);
  def(module, "scaled_prod", "a", scaled_prod);
  def(module, "unwrap", "p", unwrap);
  def(module, "nonzero", "a", nonzero);
}

}  // namespace cisoid::python
