#include "signal/iir/coefficients.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "core/placement.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

using graph::Numbers;

Array checked_sections(std::string_view function, const Array& sos) {
  if (sos.ndim() < 1 || sos.ndim() > 2 || sos.shape().back() != 6 || sos.size() == 0) {
    core::fail(function,
               "sos has shape {}, but must be (n_sections, 6), with b0, b1, b2, a0, a1, a2 in "
               "each row{}",
               core::format_shape(sos.shape()),
               sos.ndim() == 2 && sos.shape()[0] == 2 ? ba_advice : "");
  }
  return graph::on_host(sos);
}

Array checked_polynomial(std::string_view function, std::string_view argument, const Array& x) {
  if (x.ndim() > 1 || x.size() == 0) {
    core::fail(function, "{} has shape {}, but must be 1-D and not empty", argument,
               core::format_shape(x.shape()));
  }
  return graph::on_host(x);
}

Section normalised(std::string_view function, std::span<const std::complex<double>> b,
                   std::span<const std::complex<double>> a) {
  if (a[0] == 0.0) core::fail(function, "a[0] is 0, but every output is divided by it");
  const auto divided = [&](std::span<const std::complex<double>> values) {
    std::vector<Wide> result(values.begin(), values.end());
    if (a[0] != 1.0) {
      for (Wide& value : result) value /= Wide(a[0]);
    }
    result.resize(std::max(b.size(), a.size()));
    return result;
  };
  return {divided(b), divided(a)};
}

}  // namespace

DType chosen_type(std::string_view function, DType own, std::optional<DType> dtype) {
  if (!dtype) return own;
  if (!is_inexact(*dtype)) {
    core::fail<DTypeError>(function,
                           "dtype is {}, but must be float32, float64, complex64 or complex128",
                           name(*dtype));
  }
  return is_complex(own) ? core::complex_type(*dtype) : *dtype;
}

Coefficients::Coefficients(std::string_view function, const Array& sos)
    : function_(function), arrays_{checked_sections(function, sos)}, placed_(sos) {}

Coefficients::Coefficients(std::string_view function, const Array& b, const Array& a)
    : function_(function),
      arrays_{checked_polynomial(function, "b", b), checked_polynomial(function, "a", a)},
      placed_(core::result_device(b.device(), a.device()) == b.device() ? b : a) {}

void Coefficients::check_can_join(const Array& x) const {
  core::check_can_join(function_, x, placed_);
}

std::int64_t Coefficients::order() const {
  return are_sections() ? 2 : std::max(b().size(), a().size()) - 1;
}

DType Coefficients::result_type(const std::vector<Array>& others,
                                std::optional<DType> dtype) const {
  DType common = float32;
  bool is_whole = true;
  for (const std::vector<Array>* arrays : {&arrays_, &others}) {
    for (const Array& x : *arrays) {
      common = filter_type(common, x.dtype());
      is_whole = is_whole && !is_inexact(x.dtype());
    }
  }
  return chosen_type(function_, is_whole ? float64 : common, dtype);
}

Array Coefficients::table(graph::TableMaker make, Shape shape, DType precision, Device device,
                          std::vector<std::int64_t> parameters) const {
  const DType dtype = result_type({}, core::real_type(precision));
  return graph::host_table(make,
                           {std::string(function_), std::move(shape), dtype, std::move(parameters)},
                           arrays_, device);
}

Array Coefficients::steady_state(Device device) const {
  return table(signal::steady_state, {sections(), order()}, float64, device);
}

Coefficients Coefficients::copied() const {
  Coefficients result = *this;
  for (Array& x : result.arrays_) x = copy(x);
  return result;
}

std::vector<Section> sections_of(const graph::TableRequest& request,
                                 const std::vector<Numbers>& coefficients) {
  if (coefficients.size() == 2) {
    return {normalised(request.function, coefficients[0], coefficients[1])};
  }
  std::vector<Section> sections;
  for (std::span rest(coefficients[0]); !rest.empty(); rest = rest.subspan(6)) {
    sections.push_back(normalised(request.function, rest.first(3), rest.subspan(3, 3)));
  }
  return sections;
}

Numbers steady_state(const graph::TableRequest& request, const std::vector<Numbers>& coefficients) {
  Numbers states;
  Wide input = 1;
  for (const auto& [b, a] : sections_of(request, coefficients)) {
    const Wide a_sum = std::accumulate(a.begin(), a.end(), Wide());
    if (a_sum == Wide()) {
      core::fail(request.function,
                 "sum(a) is 0: the filter has a pole at z = 1, so it is not stable and has no "
                 "steady state");
    }
    const Wide output = input * std::accumulate(b.begin(), b.end(), Wide()) / a_sum;
    const std::size_t first = states.size();
    states.resize(first + b.size() - 1);
    Wide state = 0;
    for (std::size_t k = b.size() - 1; k > 0; --k) {
      state += b[k] * input - a[k] * output;
      states[first + k - 1] = std::complex<double>(state);
    }
    input = output;
  }
  return states;
}

}  // namespace cisoid::signal
