// The floating-point functions, against the standard library in long double.
#include <cfloat>

#include "ops/common.hpp"

namespace cisoid::test {
namespace {

using Real = long double;
constexpr Real long_pi = std::numbers::pi_v<Real>;

struct Limits {
  Real epsilon;
  Real tiniest;
  Real smallest_normal;
  Real largest;
};

Limits limits_of(DType dtype) {
  if (dtype == float32 || dtype == complex64) return {FLT_EPSILON, FLT_TRUE_MIN, FLT_MIN, FLT_MAX};
  return {DBL_EPSILON, DBL_TRUE_MIN, DBL_MIN, DBL_MAX};
}

// Both signs of zero, of the ends of the range, of branch points and of where e^x overflows.
std::vector<double> awkward_reals(DType dtype) {
  const Limits limits = limits_of(dtype);
  std::vector<double> values;
  for (const Real x : std::initializer_list<Real>{0,
                                                  3 * limits.tiniest,
                                                  limits.smallest_normal,
                                                  1e-30,
                                                  1e-9,
                                                  1e-4,
                                                  0.3,
                                                  0.5,
                                                  0.75,
                                                  1 - limits.epsilon,
                                                  1,
                                                  1 + limits.epsilon,
                                                  1.5,
                                                  long_pi / 2,
                                                  2.5,
                                                  long_pi,
                                                  9,
                                                  23,
                                                  std::log(limits.largest) + 0.2,
                                                  1001.25,
                                                  1e9,
                                                  2e9,
                                                  1e30,
                                                  limits.largest}) {
    values.insert(values.end(), {static_cast<double>(x), static_cast<double>(-x)});
  }
  return values;
}

Values grid(const std::vector<double>& parts) {
  Values values;
  for (const double re : parts) {
    for (const double im : parts) values.emplace_back(re, im);
  }
  return values;
}

// Whether each part is within some roundings of the whole's magnitude, or overflows as it should.
bool is_close(Exact got, Exact expected, DType dtype, Real roundings) {
  const Limits limits = limits_of(dtype);
  const auto finite = [](Real x) { return std::isfinite(x) ? x : 0; };
  const Real size = std::hypot(finite(expected.real()), finite(expected.imag()));
  const Real tolerance = roundings * (limits.epsilon * size + limits.tiniest);
  const auto part_is_close = [&](Real x, Real wanted) {
    if (std::isnan(wanted)) return std::isnan(x);
    if (x == wanted || std::abs(x - wanted) <= tolerance) return true;
    return std::isinf(x) && (x < 0 ? -wanted : wanted) + tolerance > limits.largest;
  };
  return part_is_close(got.real(), expected.real()) && part_is_close(got.imag(), expected.imag());
}

// `reference` takes the position of an element. Only the first few faults are reported.
template <typename Reference>
void expect_close(const Array& result, const Values& inputs, const Reference& reference,
                  Real roundings = 6) {
  const Values got = values_of(result);
  ASSERT_EQ(got.size(), inputs.size());
  int faults = 0;
  for (std::size_t k = 0; k < got.size() && faults < 4; ++k) {
    const Exact expected = reference(k);
    if (is_close(got[k], expected, result.dtype(), roundings)) continue;
    ++faults;
    ADD_FAILURE() << result.dtype() << " at " << inputs[k] << ": " << got[k] << ", not "
                  << expected;
  }
}

struct Function {
  const char* name;
  Array (*ours)(const Array&, const OutOptions&);
  Real (*real)(Real);
  Exact (*complex)(Exact);  // Null if there is no complex form.
};

#define CISOID_BOTH(name, expression)                       \
  Function {                                                \
    #name, name, [](Real x) -> Real { return expression; }, \
        [](Exact x) -> Exact { return expression; }         \
  }
#define CISOID_REAL(name, expression, complex)                      \
  Function {                                                        \
    #name, name, [](Real x) -> Real { return expression; }, complex \
  }

Exact complex_expm1(Exact z) {
  return std::abs(z) < 1 ? 2.0L * std::exp(z / 2.0L) * std::sinh(z / 2.0L) : std::exp(z) - 1.0L;
}

Exact complex_log1p(Exact z) {
  return std::abs(z) < 0.5 ? 2.0L * std::atanh(z / (z + 2.0L)) : std::log(z + 1.0L);
}

Exact complex_rint(Exact z) { return {std::rint(z.real()), std::rint(z.imag())}; }

Real real_sinc(Real x) {
  if (x == 0) return 1;
  const Real turn = std::remainder(x, 2.0L);
  const Real folded = std::abs(turn) > 0.5 ? std::copysign(1.0L, turn) - turn : turn;
  return std::sin(long_pi * folded) / (long_pi * x);
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): that would fail the tests.
const Function functions[] = {
    CISOID_BOTH(sqrt, std::sqrt(x)),
    CISOID_BOTH(exp, std::exp(x)),
    CISOID_BOTH(log, std::log(x)),
    CISOID_BOTH(log2, std::log(x) / std::numbers::ln2_v<Real>),
    CISOID_BOTH(log10, std::log10(x)),
    CISOID_BOTH(sin, std::sin(x)),
    CISOID_BOTH(cos, std::cos(x)),
    CISOID_BOTH(tan, std::tan(x)),
    CISOID_BOTH(arcsin, std::asin(x)),
    CISOID_BOTH(arccos, std::acos(x)),
    CISOID_BOTH(arctan, std::atan(x)),
    CISOID_BOTH(sinh, std::sinh(x)),
    CISOID_BOTH(cosh, std::cosh(x)),
    CISOID_BOTH(tanh, std::tanh(x)),
    CISOID_BOTH(arcsinh, std::asinh(x)),
    CISOID_BOTH(arccosh, std::acosh(x)),
    CISOID_BOTH(arctanh, std::atanh(x)),
    CISOID_BOTH(abs, std::abs(x)),
    CISOID_BOTH(angle, std::arg(Exact(x))),
    CISOID_BOTH(negative, -x),
    CISOID_BOTH(real, std::real(x)),
    CISOID_BOTH(imag, std::imag(x)),
    CISOID_REAL(conj, x, [](Exact z) { return std::conj(z); }),
    CISOID_REAL(sign, std::isnan(x) || x == 0 ? x : std::copysign(1.0L, x),
                [](Exact z) { return z == 0.0L ? z : z / std::abs(z); }),
    CISOID_REAL(expm1, std::expm1(x), complex_expm1),
    CISOID_REAL(log1p, std::log1p(x), complex_log1p),
    CISOID_REAL(rint, std::rint(x), complex_rint),
    CISOID_REAL(floor, std::floor(x), nullptr),
    CISOID_REAL(ceil, std::ceil(x), nullptr),
    CISOID_REAL(trunc, std::trunc(x), nullptr),
    CISOID_REAL(reciprocal, 1 / x, nullptr),
    CISOID_REAL(square, x* x, nullptr),
    CISOID_REAL(sinc, real_sinc(x), nullptr)};

class EachFunction : public testing::TestWithParam<std::tuple<Device, int>> {
 protected:
  static Device device() { return std::get<0>(GetParam()); }
  static const Function& function() { return functions[std::get<1>(GetParam())]; }
};

INSTANTIATE_TEST_SUITE_P(EveryDevice, EachFunction,
                         testing::Combine(testing::ValuesIn(test_devices()),
                                          testing::Range(0,
                                                         static_cast<int>(std::size(functions)))),
                         [](const auto& info) {
                           return device_label({std::get<0>(info.param), 0}) + "_" +
                                  functions[std::get<1>(info.param)].name;
                         });

TEST_P(EachFunction, MatchesLongDoubleOverTheWholeRange) {
  for (const DType dtype : {float32, float64, complex64, complex128}) {
    if (is_complex(dtype) && function().complex == nullptr) continue;
    const std::vector<double> parts = awkward_reals(dtype);
    Values values = is_complex(dtype) ? grid(parts) : Values(parts.begin(), parts.end());
    if (!is_complex(dtype)) values.insert(values.end(), {inf, -inf, nan});
    for (const auto& z : values_of(noise({500}, dtype, device()))) values.push_back(3.0 * z);
    const Array x = make(values, dtype, device());
    const Values inputs = values_of(x);
    expect_close(function().ours(x, {}), inputs, [&](std::size_t k) {
      return is_complex(dtype) ? function().complex(inputs[k]) : function().real(inputs[k].real());
    });
  }
}

CISOID_ARRAY_SUITE(Functions);

TEST_P(Functions, ComplexAbsAndDivisionSquareNothing) {
  const auto copies = [](std::complex<double> z) { return of(Values(33, z), complex64); };
  EXPECT_LT(relative_l2_error(abs(copies(3e30 + 4e30i)), Values(33, 5e30)), 2e-7);
  EXPECT_LT(relative_l2_error(abs(copies(3e-30 + 4e-30i)), Values(33, 5e-30)), 2e-7);
  EXPECT_LT(relative_l2_error(copies(3e30 + 4e30i) / copies(4e30 - 3e30i), Values(33, 1i)), 2e-7);
  EXPECT_LT(relative_l2_error(copies(3e-30 + 4e-30i) / copies(4e-30 - 3e-30i), Values(33, 1i)),
            2e-7);
}

TEST_P(Functions, ComplexDivisionOverTheWholeRange) {
  for (const DType dtype : {complex64, complex128}) {
    const auto top = static_cast<double>(limits_of(dtype).largest);
    const Array points = of(grid({0, 1e-30, -0.3, 7, -1e30, top, -top}), dtype)[Slice{1}];
    const Values z = values_of(points);
    Values numerators;
    for (const auto& numerator : z) numerators.insert(numerators.end(), z.size(), numerator);
    expect_close(points(Slice{}, newaxis) / points, numerators,
                 [&](std::size_t k) { return Exact(numerators[k]) / Exact(z[k % z.size()]); });
  }
  EXPECT_EQ(typed(of({1. - 1i}, complex64) / of({0}, complex64)), "complex64 [inf-infi]");
}

TEST_P(Functions, ComplexInfinitiesAndNans) {
  const Array z = of({{inf, 1}, {-inf, 1}, {1, -inf}, {nan, inf}, {nan, 1}, {1, 1}}, complex128);
  const Values inputs = values_of(z);
  for (const Function& function : functions) {
    const std::string_view which = function.name;
    if (which != "sqrt" && which != "exp" && which != "log" && which != "abs" &&
        !which.starts_with("arc")) {
      continue;
    }
    SCOPED_TRACE(which);
    expect_close(function.ours(z, {}), inputs,
                 [&](std::size_t k) { return function.complex(inputs[k]); });
  }
  EXPECT_EQ(typed(sign(z[Slice{0, 3}])), "complex128 [1+0i, -1+0i, 0-1i]");
  EXPECT_EQ(typed(isnan(z)), "bool [false, false, false, true, true, false]");
  EXPECT_EQ(typed(isinf(z)), "bool [true, true, true, true, false, false]");
  EXPECT_EQ(typed(isfinite(z)), "bool [false, false, false, false, false, true]");
  EXPECT_EQ(typed(isfinite(of({inf, nan, 1}, float32))), "bool [false, false, true]");
  EXPECT_EQ(typed(isnan(counting({1}))), "bool [false]");
}

TEST_P(Functions, OfTwoRealOperands) {
  for (const DType dtype : {float32, float64}) {
    std::vector<double> parts = awkward_reals(dtype);
    parts.insert(parts.end(), {inf, -inf, nan});
    const Array pairs = of(grid(parts), dtype == float32 ? complex64 : complex128);
    const Values z = values_of(pairs);
    const auto check = [&](const char* label, auto ours, Real (*reference)(Real, Real)) {
      SCOPED_TRACE(label);
      expect_close(ours(real(pairs), imag(pairs), OutOptions()), z,
                   [&](std::size_t k) { return reference(z[k].real(), z[k].imag()); });
    };
    check("arctan2", arctan2, std::atan2);
    check("hypot", hypot, std::hypot);
    check("copysign", copysign, std::copysign);
    check("power", power, std::pow);
    check("divide", divide, [](Real a, Real b) { return a / b; });
    expect_close(make_complex(real(pairs), imag(pairs)), z, [&](std::size_t k) { return z[k]; }, 0);
  }
}

TEST_P(Functions, LogaddexpDoesNotOverflow) {
  const Array pairs =
      of(grid({-inf, -1e30, -800, -3, 0, 0.5, 40, 800, 1e30, inf, nan}), complex128);
  const Values z = values_of(pairs);
  expect_close(logaddexp(real(pairs), imag(pairs)), z, [&](std::size_t k) -> Real {
    const Real a = z[k].real();
    const Real b = z[k].imag();
    if (a == b) return a + std::numbers::ln2_v<Real>;
    return a > b ? a + std::log1p(std::exp(b - a)) : b + std::log1p(std::exp(a - b));
  });
  EXPECT_EQ(typed(logaddexp(of({100}, int16), -inf)), "float64 [100]");
  EXPECT_THROW(logaddexp(pairs, 1), DTypeError);
}

TEST_P(Functions, SignsAndNeighbours) {
  const Array x = of({0.0, -0.0, -inf, -nan, 1}, float32);
  EXPECT_EQ(typed(signbit(x)), "bool [false, true, true, true, false]");
  EXPECT_EQ(typed(signbit(of({-1, 0}, int64))), "bool [true, false]");
  EXPECT_EQ(typed(copysign(2, x)), "float32 [2, -2, -2, -2, 2]");
  EXPECT_EQ(typed(nextafter(x, 0.5)), "float32 [1e-45, 1e-45, -3.4028235e+38, nan, 0.99999994]");
  EXPECT_EQ(typed(nextafter(of({0.0, 1}), of({-0.0, inf}))), "float64 [-0, 1.0000000000000002]");
  EXPECT_THROW(signbit(of({1i}, complex64)), DTypeError);
}

TEST_P(Functions, ComplexPowerAndSinc) {
  for (const DType dtype : {complex64, complex128}) {
    const Array x = noise({200}, dtype, device(), 1);
    const Array y = noise({200}, dtype, device(), 2);
    const Values a = values_of(x);
    const Values b = values_of(y);
    // Both take an exponential, which magnifies the rounding of its argument.
    expect_close(
        power(x, y), a, [&](std::size_t k) { return std::pow(Exact(a[k]), Exact(b[k])); }, 30);
    expect_close(
        sinc(x), a,
        [&](std::size_t k) { return std::sin(long_pi * Exact(a[k])) / (long_pi * Exact(a[k])); },
        30);
  }
  EXPECT_EQ(values_of(power(of({1. + 1i, 0, 2i, 0}, complex64), of({8, 0, -2, 2.5}, complex64))),
            (Values{16, 1, -0.25, 0}));
}

TEST_P(Functions, PlainPowers) {
  const Array x = of({4, 0.25, -inf}, float32);
  EXPECT_EQ(typed(power(x, 2)), "float32 [16, 0.0625, inf]");
  EXPECT_EQ(typed(power(x, 0.5)), "float32 [2, 0.5, nan]");
  EXPECT_EQ(typed(power(x, -1)), "float32 [0.25, 4, -0]");
  EXPECT_EQ(typed(power(x, 0)), "float32 [1, 1, 1]");
  EXPECT_EQ(typed(power(of({4}, int8), 0.5)), "float64 [2]");
  EXPECT_EQ(typed(power(2, counting({4}))), "int32 [1, 2, 4, 8]");
}

TEST_P(Functions, LdexpTakesAnyExponent) {
  EXPECT_EQ(typed(ldexp(of({3}, float32), of({2, -1, 0x1p40, -0x1p40}, int64))),
            "float32 [12, 1.5, inf, 0]");
  EXPECT_EQ(values_of(ldexp(of({{0x1p-1000, 0x1p-1074}}, complex128), 2000)),
            (Values{{0x1p1000, 0x1p926}}));
  EXPECT_EQ(typed(ldexp(1.0, of({0x1p63}, uint64))), "float64 [inf]");
}

TEST_P(Functions, ALongTonesPhaseDoesNotStall) {
  constexpr int64_t last = (1 << 24) + 1;
  const auto tone_end = fuse(
      [] { return astype(exp(arange(last + 1, here()) * (pi / 2 * 1i)), complex64)[Slice{-2}]; });
  EXPECT_LT(relative_l2_error(tone_end(), Values{1, 1i}), 2e-7);
}

}  // namespace
}  // namespace cisoid::test
