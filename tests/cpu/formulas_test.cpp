// The vector formulas of the floating-point functions, on each vector set.
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

using Real = long double;
using Long = std::complex<Real>;
constexpr double inf = std::numeric_limits<double>::infinity();

// A shuffle of ordinary numbers, all magnitudes, the ends of each formula's range, and the rest.
Array reals(DType dtype, unsigned seed) {
  const double octaves = dtype == float32 ? 150 : 1075;
  const std::array special = {0.0, 1.0, 2.0, 3.0, 0.5, inf, std::nan("")};
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Values values(3001);
  for (auto& value : values) {
    const std::array kinds = {uniform(0, 1),
                              uniform(0, 4),
                              uniform(0, 0.75 * octaves),
                              std::exp2(uniform(-octaves, octaves)),
                              std::exp2(uniform(-30, 45)),
                              1 + uniform(-1, 1) * std::exp2(uniform(-53, 0)),
                              std::floor(std::exp2(uniform(0, 42))) * std::numbers::pi / 2,
                              special[random() % special.size()]};
    value = kinds[random() % kinds.size()] * (random() % 3 == 0 ? -1 : 1);
  }
  return make(values, dtype, cpu);
}

bool is_same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

bool is_close(std::complex<double> got, Long expected, DType dtype, Real epsilons) {
  const bool is_single = dtype == float32 || dtype == complex64;
  const auto rounded = [&](Real x) -> double {
    return is_single ? static_cast<float>(x) : static_cast<double>(x);
  };
  const double re = rounded(expected.real());
  if (!is_complex(dtype) && (!std::isfinite(re) || expected.real() == 0)) {
    return is_same_number(got.real(), re);
  }
  if (!std::isfinite(re) || !std::isfinite(rounded(expected.imag()))) return true;
  const Real unit = is_single ? 0x1p-23 * std::abs(expected) + 0x1p-149
                              : 0x1p-52 * std::abs(expected) + 0x1p-1074;
  return std::abs(Long(got) - expected) <= epsilons * unit;
}

// Also that each result is the same with other neighbours, in another lane.
template <typename Ours, typename Reference>
void expect_formula(const char* name, const Array& x, const Array& y, const Ours& ours,
                    const Reference& reference, Real epsilons) {
  const Array result = ours(x, y);
  const Values got = values_of(result);
  const Slice thinned = {.step = -3};
  const Values moved = values_of(ours(x[thinned], y[thinned]));
  const Values a = values_of(x);
  const Values b = values_of(y);
  for (std::size_t k = 0; k < got.size(); ++k) {
    const bool is_covered =
        !is_complex(x.dtype()) || std::isfinite(std::abs(a[k]) + std::abs(b[k]));
    ASSERT_TRUE(!is_covered || is_close(got[k], reference(a[k], b[k]), result.dtype(), epsilons))
        << name << " of " << x.dtype() << a[k] << b[k] << " is " << got[k];
  }
  for (std::size_t k = 0; k < moved.size(); ++k) {
    const std::complex<double> first = got[got.size() - 1 - 3 * k];
    ASSERT_TRUE(is_same_number(first.real(), moved[k].real()) &&
                is_same_number(first.imag(), moved[k].imag()))
        << name << " of " << x.dtype() << " is both " << first << " and " << moved[k];
  }
}

struct Function {
  const char* name;
  Array (*ours)(const Array&, const OutOptions&);
  Real (*real)(Real);
  Long (*complex)(const Long&);
};

constexpr Function functions[] = {
    {"sqrt", sqrt, std::sqrt, std::sqrt},
    {"exp", exp, std::exp, std::exp},
    {"expm1", expm1, std::expm1, nullptr},
    {"log", log, std::log, std::log},
    {"log2", log2, std::log2, nullptr},
    {"log10", log10, std::log10, std::log10},
    {"log1p", log1p, std::log1p, nullptr},
    {"sin", sin, std::sin, std::sin},
    {"cos", cos, std::cos, std::cos},
    {"tan", tan, std::tan, std::tan},
    {"sinh", sinh, std::sinh, std::sinh},
    {"cosh", cosh, std::cosh, std::cosh},
    {"tanh", tanh, std::tanh, std::tanh},
    {"arcsin", arcsin, std::asin, std::asin},
    {"arccos", arccos, std::acos, std::acos},
    {"arctan", arctan, std::atan, std::atan},
    {"arcsinh", arcsinh, std::asinh, std::asinh},
    {"arccosh", arccosh, std::acosh, std::acosh},
    {"arctanh", arctanh, std::atanh, std::atanh},
    {"abs", abs, std::abs, [](const Long& z) { return Long(std::abs(z)); }}};

TEST_P(VectorSet, FunctionsOfOneOperandMatchLongDouble) {
  for (const DType dtype : {float32, float64}) {
    const Array x = reals(dtype, 1);
    const Array z = make_complex(x, reals(dtype, 2))[Slice{0, 700}];
    for (const Function& function : functions) {
      const auto ours = [&](const Array& a, const Array&) { return function.ours(a, {}); };
      expect_formula(
          function.name, x, x, ours, [&](Long a, Long) { return function.real(a.real()); }, 3);
      if (function.complex == nullptr) continue;
      expect_formula(
          function.name, z, z, ours, [&](Long a, Long) { return function.complex(a); }, 6);
    }
  }
}

Real floored_remainder(Real a, Real b) {
  const Real rest = std::fmod(a, b);
  return rest == 0 ? std::copysign(rest, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

TEST_P(VectorSet, FunctionsOfTwoOperandsMatchLongDouble) {
  for (const DType dtype : {float32, float64}) {
    const Array x = reals(dtype, 3);
    const Array y = reals(dtype, 4);
    const auto check = [&](const char* name, auto function, Real (*reference)(Real, Real),
                           Real epsilons) {
      expect_formula(
          name, x, y, [&](const Array& a, const Array& b) { return function(a, b, OutOptions()); },
          [&](Long a, Long b) { return reference(a.real(), b.real()); }, epsilons);
    };
    check("arctan2", arctan2, std::atan2, 3);
    check("hypot", hypot, std::hypot, 2);
    check("power", power, std::pow, 1);
    check("remainder", remainder, floored_remainder, 0.5);
    check(
        "nextafter", nextafter,
        dtype == float32
        ? +[](Real a, Real b)
              -> Real { return std::nextafter(static_cast<float>(a), static_cast<float>(b)); }
        : +[](Real a, Real b)
              -> Real { return std::nextafter(static_cast<double>(a), static_cast<double>(b)); },
        0);
  }
}

TEST_P(VectorSet, RoundResultsAreExact) {
  for (const DType dtype : {float32, float64}) {
    const auto holds = [](const Array& truths) { return all(truths).item<bool>(); };
    const Array k = arange(11, {dtype, cpu});
    const Array tens = astype(power(10, arange(11, {int64, cpu})), dtype);
    EXPECT_TRUE(holds(power(10, k) == tens));
    EXPECT_TRUE(holds(log10(tens) == k));
    EXPECT_TRUE(holds(log2(power(2, -9 * k)) == -9 * k));
    const Array n = arange(256, {dtype, cpu}) - 128;
    EXPECT_TRUE(holds(power(n, 3) == n * n * n));
    EXPECT_TRUE(holds(hypot(3 * n, 4 * n) == 5 * abs(n)));
    EXPECT_TRUE(holds(floor_divide(n, -7) * -7 + n % -7 == n));
    EXPECT_TRUE(holds(tanh(n * 30) == sign(n)));
  }
}

}  // namespace
}  // namespace cisoid::test
