// sosfilt, lfilter, their states, and the functions that run them both ways.
#include <fmt/ranges.h>

#include <limits>

#include "cisoid/iir_design.hpp"
#include "signal/iir/recursion.hpp"

namespace cisoid::test {
namespace {

using namespace std::complex_literals;
using reference::Grid;
using reference::Recursion;
using reference::Row;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Device cpu = Device::cpu();

CISOID_DEVICE_SUITE(Iir);
CISOID_DEVICE_SUITE(ZeroPhase);
CISOID_DEVICE_SUITE(IirFusion);

Array host(const std::vector<double>& values) { return array(values, {.device = cpu}); }
Array rows_of(const std::vector<double>& values) { return reshape(host(values), {-1, 6}); }

// Its gain is all in the first section.
Array butterworth(int order, double cutoff, Btype btype = "low") {
  return butter(order, cutoff, {btype}).sections;
}

const Array& gentle() {
  static const Array sos = butterworth(4, 0.3);
  return sos;
}

// Sections, or b and a.
struct AnyFilter {
  Array b;
  std::optional<Array> a{};

  [[nodiscard]] Recursion exact() const { return a ? Recursion(b, *a) : Recursion(b); }
  [[nodiscard]] Array from_rest(const Array& x, const FilterOptions& options) const {
    return a ? lfilter(b, *a, x, options) : sosfilt(b, x, options);
  }
  [[nodiscard]] Filtered from(const Array& zi, const Array& x, const FilterOptions& options) const {
    return a ? lfilter(b, *a, x, zi, options) : sosfilt(b, x, zi, options);
  }
  [[nodiscard]] Shape state_shape(Shape shape, int axis) const {
    shape[axis] = exact().order();
    if (!a) shape.insert(shape.begin(), exact().sections());
    return shape;
  }
};

// Poles within 0.75 of the origin, so that a result in double precision is good to nearly all bits.
AnyFilter draw_filter(Draws& draws, DType dtype) {
  const auto around = [&](std::int64_t rows, std::int64_t length, double first) {
    Array values = noise({rows, length}, dtype, cpu, draws.between(0, 1 << 30));
    values = values * (0.55 * first / sum(abs(values), {.axis = 1, .keepdims = true}));
    values(ellipsis, 0).assign(first);
    return values;
  };
  if (draws.between(0, 1) == 0) {
    const std::int64_t sections = draws.one_of({1, 2, 3, 9});
    return {concatenate({around(sections, 3, 1), around(sections, 3, 1)}, {1})};
  }
  return {around(1, draws.one_of({1, 2, 3, 6, 40}), 3)[0],
          around(1, draws.one_of({1, 2, 3, 5}), draws.one_of({1.0, -0.5}))[0]};
}

struct Case {
  Array x;
  int axis;
  AnyFilter filter;
  DType dtype;

  Case(Draws& draws, Device device, std::int64_t n) {
    const DType samples = draws.one_of({float32, float64, complex64, complex128, int16});
    const Shape shape = draws.one_of<Shape>({{n}, {n, 3}, {2, n}, {2, n, 2}});
    axis = shape.front() == n ? 0 : 1;
    x = draws.view(shape, samples, device);
    filter = draw_filter(draws, draws.one_of({float32, float32, float64, complex64}));
    dtype = result_type(samples, filter.b.dtype());
  }

  [[nodiscard]] std::string label() const {
    return fmt::format("{} {} axis {}, b {} {}, a {}", x.shape(), name(x.dtype()), axis,
                       filter.b.shape(), name(filter.b.dtype()), filter.a ? filter.a->size() : 0);
  }
};

// A GPU compiles kernels for nearly every case.
int cases_on(Device device) { return device.is_cpu() ? 150 : 10; }

TEST_P(Iir, MatchesTheRecursionFromAnyStateAtAnyCut) {
  Draws draws(16);
  for (int trial = 0; trial < cases_on(device()); ++trial) {
    const std::int64_t n = draws.one_of({draws.between(4, 9), draws.between(10, 300)});
    const Case c(draws, device(), n);
    SCOPED_TRACE(c.label());
    const Recursion exact = c.filter.exact();
    expect_matches(c.filter.from_rest(c.x, {c.axis}), exact.from_rest(c.x, c.axis), c.dtype);

    // With time last, each row's states lie together.
    const Array zi = draws.view(c.filter.state_shape(c.x.shape(), c.axis), c.dtype, device());
    const auto by_rows = [&](const Array& z) {
      return Grid(c.filter.a ? moveaxis(z, c.axis, -1)
                             : moveaxis(moveaxis(z, c.axis + 1, -1), 0, -2));
    };
    Grid states = by_rows(zi);
    auto next = states.values.begin();
    const Grid expected = reference::map_rows(c.x, c.axis, [&](const Row& row) {
      Row state(next, next + exact.sections() * exact.order());
      const Row y = exact.run(row, state);
      next = std::ranges::copy(state, next).out;
      return y;
    });
    const std::int64_t cut = draws.one_of<std::int64_t>({0, 1, draws.between(0, n), n});
    const Filtered first = c.filter.from(zi, slice(c.x, {0, cut}, c.axis), {c.axis});
    const Filtered second = c.filter.from(first.zf, slice(c.x, {cut}, c.axis), {c.axis});
    expect_matches(concatenate({first.y, second.y}, {c.axis}), expected, c.dtype);
    EXPECT_EQ(second.zf.device(), device());
    EXPECT_EQ(second.zf.dtype(), c.dtype);
    ASSERT_EQ(second.zf.shape(), zi.shape());
    const Grid got = by_rows(second.zf);
    const double level = c.x.dtype() == int16 ? 100 : 1;
    for (std::size_t k = 0; k < got.values.size(); ++k) {
      ASSERT_LE(std::abs(got.values[k] - states.values[k]), 10 * level * epsilon(c.dtype));
    }
  }
}

TEST_P(Iir, WorksAtEveryLength) {
  for (const std::int64_t n : {1, 2, 31, 33, 1000, 4097, 100'000}) {
    Values expected;
    for (std::int64_t k = 1; k <= n; ++k) {
      expected.emplace_back((1 - std::pow(0.99, k)) / (1 - 0.99));
    }
    expect_values(lfilter(host({1}), host({1, -0.99}), ones({n}, {float64, device()})), expected);
  }
}

TEST_P(Iir, IsRightInSinglePrecisionHoweverHardTheFilter) {
  const Array x = noise({40'000}, float32, device());
  for (const Array& sos :
       {butterworth(4, 10 / 24e3), butterworth(20, 0.002), butterworth(4, 20 / 24e3, "high"),
        butterworth(8, 1e-4), butterworth(6, 0.999, "high"),
        rows_of({1, 0, 0, 1, -1.998, 0.998001}), rows_of({1, -1.9999, 1, 1, -1.9998, 0.9999})}) {
    SCOPED_TRACE(to_string(sos));
    const Grid expected = Recursion(sos).from_rest(x, 0);
    expect_matches(sosfilt(sos, x, {.dtype = float32}), expected, float32);

    // The state keeps the coefficients' precision.
    const Array rest = zeros({sos.shape()[0], 2}, {float32, device()});
    const Filtered first = sosfilt(sos, x[Slice{0, 20'000}], rest, {.dtype = float32});
    const Filtered second = sosfilt(sos, x[Slice{20'000}], first.zf, {.dtype = float32});
    EXPECT_EQ(second.zf.dtype(), float64);
    expect_matches(concatenate({first.y, second.y}), expected, float32);
  }
}

TEST_P(Iir, AppliesManyZerosApartWithNoLossToSlowPoles) {
  const Array x = noise({3000}, float32, device());
  // Two of the zeros nearly cancel the poles, which would lay bare any rounding between them.
  const Array b = convolve(noise({600}, float64, cpu), host({1, -2, 1}));
  const Array a = host({1, -1.998, 0.998001});
  expect_matches(lfilter(b, a, x, {.dtype = float32}), Recursion(b, a).from_rest(x, 0), float32);
}

TEST_P(Iir, AnEmptyPieceKeepsTheState) {
  const Array none = zeros({0}, {float64, device()});
  for (const Array& a : {host({1, -0.5}), host({2})}) {
    const auto [y, zf] = lfilter(host({1, 2}), a, none, host({7}));
    EXPECT_EQ(y.shape(), Shape{0});
    EXPECT_THAT(zf.to_vector<double>(), ElementsAre(7));
  }
  const Array no_rows = zeros({0, 50}, {float32, device()});
  EXPECT_EQ(sosfilt(gentle(), no_rows, zeros({2, 0, 2}, {float64, cpu})).zf.shape(),
            (Shape{2, 0, 2}));
  EXPECT_EQ(sosfiltfilt(gentle(), no_rows).shape(), no_rows.shape());
  EXPECT_EQ(filtfilt(host({1}), host({1, 0.5}), no_rows, {.method = "gust"}).dtype(), float64);
}

TEST_P(Iir, ANanReachesOnlyForwardsAndOnlyInItsRow) {
  for (const DType dtype : {float32, float64}) {
    for (const AnyFilter& filter :
         {AnyFilter{gentle()}, AnyFilter{host({1, 2}), host({1, 0.1, 0.2, 0.3})},
          AnyFilter{noise({700}, float64, cpu), host({1, 0.5})}}) {
      const Array x = noise({2, 20'000}, dtype, device());
      const Array clean = filter.from_rest(x, {.dtype = dtype});
      x(0, 10'001).assign(std::numeric_limits<double>::quiet_NaN());
      const Array y = filter.from_rest(x, {.dtype = dtype});
      expect_values(y(0, Slice{0, 10'001}), values_of(clean(0, Slice{0, 10'001})));
      EXPECT_TRUE(all(isnan(y(0, Slice{10'001}))).item<bool>());
      EXPECT_TRUE(all(y[1] == clean[1]).item<bool>());
    }
  }
}

TEST_P(Iir, AnUnstableFilterGrowsOnlyOnceItIsStruck) {
  for (const DType dtype : {float32, float64}) {
    for (const std::int64_t quiet : {4000, 100'000}) {
      const Array x = pad(ones({1}, {dtype, device()}), {{quiet, 2}});
      for (const AnyFilter& filter :
           {AnyFilter{host({1}), host({1, -3})}, AnyFilter{rows_of({1, 0, 0, 1, -3, 0})},
            AnyFilter{host({1}), host({1, -3, 0, 0})}}) {
        const Array y = filter.from_rest(x, {.dtype = dtype});
        EXPECT_TRUE(all(y[Slice{0, quiet}] == 0).item<bool>());
        expect_values(y[Slice{quiet}], {1, 3, 9});
      }
    }
  }
}

TEST_P(Iir, SteadyStatesStayAsTheyAre) {
  const Array zi = lfilter_zi(array({2, 4, 0}, {.device = device()}), host({2, 0, -1}));
  EXPECT_EQ(zi.device(), device());
  EXPECT_THAT(zi.to_vector<double>(), ElementsAre(5, 3));
  EXPECT_EQ(lfilter_zi(host({2}), host({1})).shape(), Shape{0});

  const Array steady = sosfilt_zi(gentle());
  const auto [y, zf] = sosfilt(gentle(), ones({9}, {float64, device()}), steady);
  expect_values(y, Values(9, 1));
  expect_values(zf, values_of(steady));
  EXPECT_EQ(sosfilt_zi(gentle(), {float32}).dtype(), float32);
}

TEST_P(Iir, LfilticGivesTheStateAfterThoseSamples) {
  const Array b = host({0.5, 1, 0.2, -3});
  for (const Array& a : {host({2}), host({2, 1, 0.3}), host({1, 0, 0, 0, 0, 0.5})}) {
    for (const std::int64_t n : {2, 9}) {
      const Array x = noise({n}, complex128, device());
      const auto [y, zf] = lfilter(b, a, x, zeros_like(lfilter_zi(b, a)));
      expect_values(lfiltic(b, a, flip(y), {.x = flip(x)}), values_of(zf));
    }
  }
  expect_values(lfiltic(host({1}), host({2, 1, 4}), host({1})), {-0.5, -2});
}

TEST_P(Iir, TypesAreSciPysUnlessOneIsGiven) {
  const auto type = [&](DType coefficients, DType samples, std::optional<DType> dtype = {}) {
    const Array both = ones({2}, {coefficients, cpu});
    return lfilter(both, both, ones({3}, {samples, device()}), {.dtype = dtype}).dtype();
  };
  EXPECT_EQ(type(float32, int16), float32);
  EXPECT_EQ(type(float32, int32), float64);
  EXPECT_EQ(type(int8, uint8), float64);
  EXPECT_EQ(type(float64, complex64, float32), complex64);
  EXPECT_EQ(type(float32, float32, complex128), complex128);
}

TEST_P(Iir, DeconvolveUndoesAConvolution) {
  const auto [quotient, remainder] =
      deconvolve(array({1, 2, 3}, {.device = device()}), host({1, 1}));
  expect_values(quotient, {1, 1});
  expect_values(remainder, {0, 0, 2});

  const Array divisor = concatenate({host({40}), noise({30}, float64, cpu)});
  for (const std::int64_t n : {1, 5, 200}) {
    const Array x = noise({n}, complex128, device());
    expect_values(deconvolve(convolve(x, divisor.to(device())), divisor).quotient, values_of(x));
  }
  const Deconvolved too_short = deconvolve(host({1, 2}).to(device()), host({0, 1, 2}));
  EXPECT_EQ(too_short.quotient.size(), 0);
  expect_values(too_short.remainder, {1, 2});
}

TEST_P(Iir, NamesWhatIsWrong) {
  using std::invalid_argument;
  const Array x = ones({3, 12}, {float64, device()});
  const Array one = host({1});
  EXPECT_ERROR(sosfilt(host({1, 2}), x), invalid_argument, "sosfilt: sos has shape (2,)");
  EXPECT_ERROR(sosfilt(gentle() * 2, x), invalid_argument, "should be all ones");
  for (const int order : {4, 5}) {
    const Ba design = butter<Ba>(order, 0.1);
    EXPECT_ERROR(sosfilt(stack({design.b, design.a}), x), invalid_argument, "if this is (b, a)");
  }
  EXPECT_ERROR(sosfilt(gentle(), x, host({0, 0})), invalid_argument, "has shape (2, 3, 2)");
  EXPECT_ERROR(sosfilt(gentle(), x, {.axis = 2}), AxisError, "sosfilt");
  EXPECT_ERROR(sosfilt(gentle(), x(0, 0)), invalid_argument, "x has 0 axes");
  EXPECT_ERROR(sosfilt(gentle(), x, {.dtype = int32}), DTypeError, "dtype is int32");
  EXPECT_ERROR(lfilter(host({}), one, x), invalid_argument, "b has shape (0,)");
  EXPECT_ERROR(lfilter(one, host({0, 1}), x), invalid_argument, "lfilter: a[0] is 0");
  EXPECT_ERROR(lfilter(one, host({0}), x), invalid_argument, "a[0] is 0");
  EXPECT_ERROR(lfilter_zi(one, host({1, -1})), invalid_argument, "pole at z = 1");
  EXPECT_ERROR(lfiltic(one, one, x), invalid_argument, "y has shape (3, 12)");
  EXPECT_ERROR(sosfiltfilt(gentle(), x), invalid_argument, "padlen, which is 15");
  EXPECT_ERROR(sosfiltfilt(gentle(), x, {.padlen = -1}), invalid_argument, "padlen is -1");
  EXPECT_ERROR(filtfilt(one, one, x, {.method = "gust", .irlen = 0}), invalid_argument, "irlen");
  EXPECT_ERROR(filtfilt(ones({2000}), one, x, {.method = "gust"}), invalid_argument, "up to 1024");
  if (device().is_cuda()) {
    EXPECT_ERROR(sosfilt(gentle().to(device()), one), invalid_argument, "sosfilt");
  }
  EXPECT_ERROR(deconvolve(x, one), invalid_argument, "signal has shape (3, 12)");
  const auto divide = [](const Array& u, const Array& v) { return deconvolve(u, v).quotient; };
  EXPECT_ERROR(divide(x[0], host({0, 1})), invalid_argument, "deconvolve: divisor[0] is 0");
  EXPECT_ERROR(fuse(divide)(x[0], host({0, 1})), invalid_argument, "deconvolve: divisor[0] is 0");
}

TEST_P(ZeroPhase, MatchesTheRecursionOnThePaddedSignal) {
  Draws draws(17);
  for (int trial = 0; trial < cases_on(device()) / 2; ++trial) {
    // Large signals have their pads filtered apart.
    const std::int64_t n = trial % 7 == 0 ? draws.between(4096, 4200) : draws.between(4, 200);
    const Case c(draws, device(), n);
    const PadType padtype = draws.one_of({PadType::odd, PadType::even, PadType::constant});
    const std::int64_t padlen = draws.one_of<std::int64_t>({0, 1, draws.between(1, n - 1), n - 1});
    SCOPED_TRACE(fmt::format("{}, padlen {}", c.label(), padlen));
    const Array y = c.filter.a ? filtfilt(c.filter.b, *c.filter.a, c.x, {c.axis, padtype, padlen})
                               : sosfiltfilt(c.filter.b, c.x, {c.axis, padtype, padlen});
    expect_matches(y, c.filter.exact().both_ways(c.x, c.axis, padtype, padlen), c.dtype);
  }
}

TEST_P(ZeroPhase, PadsByThreeTimesTheFiltersLength) {
  const Array x = noise({30}, float64, device());
  const Array third_order = rows_of({1, 2, 1, 1, -0.5, 0, 1, 1, 0, 1, -0.9, 0.5});
  expect_matches(sosfiltfilt(third_order, x),
                 Recursion(third_order).both_ways(x, 0, PadType::odd, 12), float64);
  const Array b = host({1, 2});
  const Array a = host({1, 0.5, 0.2});
  expect_matches(filtfilt(b, a, x), Recursion(b, a).both_ways(x, 0, PadType::odd, 9), float64);
  expect_matches(filtfilt(b, a, x, {.padtype = std::nullopt, .padlen = 99}),
                 Recursion(b, a).both_ways(x, 0, PadType::odd, 0), float64);
}

TEST_P(ZeroPhase, IntegersDoNotWrapInThePads) {
  const Array ramp = arange(0, 250, 5, {uint8, device()});
  const Array b = host({0.2, 0.2});
  const Array a = host({1, -0.6});
  expect_matches(filtfilt(b, a, ramp), Recursion(b, a).both_ways(ramp, 0, PadType::odd, 6),
                 float64);
}

TEST_P(ZeroPhase, KeepsSlowPolesRightInSinglePrecision) {
  const Array x = noise({20'000}, float32, device());
  for (const Array& sos : {butterworth(4, 0.001), butterworth(4, 0.001, "high")}) {
    expect_matches(sosfiltfilt(sos, x, {.dtype = float32}),
                   Recursion(sos).both_ways(x, 0, PadType::odd, 15), float32);
  }
}

// The least-squares problem of Gustafsson's method, by its normal equations.
Row gustafsson(const Recursion& filter, const Row& x) {
  const std::int64_t order = filter.order();
  const auto both = [&](Row y, const Row& states, bool starts_forwards) {
    for (const bool forwards : {starts_forwards, !starts_forwards}) {
      Row state(states.begin() + (forwards ? 0 : order), states.end() - (forwards ? order : 0));
      if (!forwards) std::ranges::reverse(y);
      y = filter.run(y, state);
      if (!forwards) std::ranges::reverse(y);
    }
    return y;
  };
  std::vector<Row> differences;  // From each unit state, and last from x.
  for (std::int64_t k = 0; k <= 2 * order; ++k) {
    Row states(2 * order);
    if (k < 2 * order) states[k] = 1;
    const Row input = k < 2 * order ? Row(x.size()) : x;
    Row& difference = differences.emplace_back(both(input, states, true));
    std::ranges::transform(difference, both(input, states, false), difference.begin(),
                           std::minus());
  }
  std::vector<Row> normal(2 * order, Row(2 * order + 1));
  for (std::int64_t i = 0; i < 2 * order; ++i) {
    for (std::int64_t j = 0; j <= 2 * order; ++j) {
      for (std::size_t t = 0; t < x.size(); ++t) {
        normal[i][j] += std::conj(differences[i][t]) * differences[j][t];
      }
    }
  }
  for (std::int64_t pivot = 0; pivot < 2 * order; ++pivot) {
    for (std::int64_t i = 0; i < 2 * order; ++i) {
      const Exact share = i == pivot ? 0 : normal[i][pivot] / normal[pivot][pivot];
      for (std::int64_t j = 0; j <= 2 * order; ++j) normal[i][j] -= share * normal[pivot][j];
    }
  }
  Row states;
  for (std::int64_t k = 0; k < 2 * order; ++k) states.push_back(-normal[k].back() / normal[k][k]);
  return both(x, states, true);
}

TEST_P(ZeroPhase, GustafssonsStatesBringBothOrdersNearest) {
  for (const AnyFilter& filter :
       {AnyFilter{host({0.1, 0.2, 0.1}), host({1, -1, 0.4})}, AnyFilter{host({1, 2, 3}), host({8})},
        AnyFilter{host({0.3}), make({1, -0.3 - 0.4i}, complex128, cpu)}}) {
    for (const std::int64_t n : {12, 400}) {
      const Array x = noise({n, 2}, float64, device());
      const Array y = filtfilt(filter.b, *filter.a, x, {.axis = 0, .method = "gust"});
      const auto exact = [&](const Row& row) { return gustafsson(filter.exact(), row); };
      expect_matches(y, reference::map_rows(x, 0, exact), filter.a->dtype());
    }
  }
}

TEST_P(ZeroPhase, DecimateKeepsEveryQthFilteredSample) {
  const Array x = noise({101, 2}, complex64, device());
  const auto thirds = [](const Grid& y, std::size_t first) {
    return reference::map_rows(y, 0, [&](const Row& row) {
      Row kept;
      for (std::size_t k = 0; k < 101; k += 3) kept.push_back(row[first + k]);
      return kept;
    });
  };
  const Recursion poles(cheby1(8, 0.05, 0.8 / 3));
  expect_matches(decimate(x, 3, {.axis = 0}), thirds(poles.both_ways(x, 0, PadType::odd, 27), 0),
                 complex64);
  expect_matches(decimate(x, 3, {.axis = 0, .zero_phase = false, .dtype = float64}),
                 thirds(poles.from_rest(x, 0), 0), complex128);
  const Grid full = reference::convolve(x, expand_dims(firwin(61, 1.0 / 3), 1));
  for (const bool zero_phase : {false, true}) {
    expect_matches(decimate(x, 3, {.ftype = "fir", .axis = 0, .zero_phase = zero_phase}),
                   thirds(full, zero_phase ? 30 : 0), complex64);
  }
  EXPECT_ERROR(decimate(x, 0), std::invalid_argument, "decimate: q");
  EXPECT_ERROR(decimate(x, 1 << 30, {.ftype = "fir"}), std::invalid_argument, "must be from 0 to");
}

TEST_P(ZeroPhase, DecimateDesignsInDoubleForSingleSamples) {
  // An even order starts at the bottom of its ripple, and the filter runs twice.
  const Array y = decimate(ones({20'000}, {float32, device()}), 500);
  EXPECT_EQ(y.dtype(), float32);
  expect_values(y, Values(40, std::pow(10, -2 * 0.05 / 20)));
}

TEST_P(Iir, TakesEachFormOfADesign) {
  const Array x = noise({50}, float64, device());
  const Values once = values_of(sosfilt(butter(2, 0.4), x));
  const Values twice = values_of(sosfiltfilt(butter(2, 0.4), x));
  expect_values(lfilter(butter<Ba>(2, 0.4), x), once);
  expect_values(lfilter(butter<Ba>(2, 0.4), x, host({0, 0})).y, once);
  expect_values(sosfilt(butter<Zpk>(2, 0.4), x), once);
  expect_values(filtfilt(butter<Ba>(2, 0.4), x), twice);
  expect_values(sosfiltfilt(butter<Zpk>(2, 0.4), x), twice);
}

TEST_P(IirFusion, ElementwiseWorkJoinsTheOneStep) {
  const Array x = noise({3, 500}, float32, device());
  const auto level = fuse([](const Array& sos, const Array& samples) {
    return abs(sosfilt(sos, samples * 2, {.dtype = float32}));
  });
  for (const Array& sos : {gentle(), astype(gentle(), float32), gentle().to(device())}) {
    EXPECT_THAT(level.explain(sos, x), HasSubstr("\n1. recurrence"));
    EXPECT_THAT(level.explain(sos, x), testing::Not(HasSubstr("\n2.")));
    expect_values(level(sos, x), values_of(abs(sosfilt(sos, x * 2, {.dtype = float32}))));
  }
  const auto step =
      fuse([](const Array& samples, const Array& zi) { return sosfilt(gentle(), samples, zi); });
  EXPECT_THAT(step.explain(x, zeros({2, 3, 2}, {float32, device()})),
              testing::Not(HasSubstr("\n2.")));
}

TEST_P(IirFusion, PaddingAndReversingTakeNoStep) {
  const auto smooth = fuse([](const Array& x) { return sosfiltfilt(gentle(), x); });
  for (const std::int64_t n : {100, 100'000}) {
    EXPECT_THAT(smooth.explain(zeros({n, 4}, {float32, device()})(ellipsis, 1)),
                testing::Not(HasSubstr("map")));
  }
}

TEST_P(IirFusion, CoefficientsMayBeMadeOrComputedInside) {
  const Array x = noise({60}, float64, device());
  const Array expected = sosfiltfilt(gentle(), x);
  const std::vector<double> values = gentle().to_vector<double>();
  const auto uploaded = fuse([&](const Array& samples) {
    return sosfiltfilt(reshape(array(values, {.device = device()}), {2, 6}), samples);
  });
  expect_values(uploaded(x), values_of(expected));
  const auto computed =
      fuse([](const Array& sos, const Array& samples) { return sosfiltfilt(sos * 0.5, samples); });
  expect_values(computed((gentle() * 2).to(device()), x), values_of(expected));
  EXPECT_ERROR(computed(gentle(), x), std::invalid_argument, "should be all ones");
}

TEST_P(IirFusion, APreparedCallReadsItsCoefficientsAnew) {
  const Array x = noise({300}, float64, device());
  Array sos = copy(gentle().to(device()));
  const auto all_ways = [&](const Array& samples) {
    const Array b = sos(0, Slice{0, 3});
    const Array a = sos(0, Slice{3});
    return std::vector{sosfilt(sos, samples), sosfiltfilt(sos, samples), lfilter_zi(b, a),
                       lfilter(b, a[0], samples), filtfilt(b, a, samples, {.method = "gust"})};
  };
  auto call = fuse(all_ways).prepare(x);
  for (const double cutoff : {0.3, 0.4}) {
    sos.assign(butterworth(4, cutoff).to(device()));
    const std::vector<Array> expected = all_ways(x);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      expect_values(call()[k], values_of(expected[k]));
    }
  }
  // What would change a shape is refused.
  sos.assign(butterworth(4, 0.05).to(device()));
  EXPECT_ERROR(call(), std::invalid_argument, "the impulse response has grown");
  sos.assign(rows_of({1, 1, 0, 1, 0.1, 0}).to(device()));
  EXPECT_ERROR(call(), std::invalid_argument, "give padlen");
}

}  // namespace
}  // namespace cisoid::test
