// The recurrence's kernels and schedules, on each vector set and at each number of threads.
#include <cmath>
#include <limits>
#include <numbers>

#include "cisoid/iir.hpp"
#include "vector_set.hpp"

namespace cisoid::test {
namespace {

using std::int64_t;

struct Section {
  Values b;
  Values a;
};
using Filter = std::vector<Section>;

Section resonator(double radius, double angle) {
  return {{0.5, -0.3, 0.2}, {1, -2 * radius * std::cos(angle), radius * radius}};
}

Filter settles() { return {resonator(0.9, 0.3), resonator(0.8, 2.9)}; }
Filter rings() { return {resonator(0.99999, 0.001), resonator(0.9999, 1.5)}; }

// Stable, since the feedback's magnitudes add up to less than 1.
Filter dense(int order, DType dtype) {
  Section section = {values_of(noise({order + 1}, dtype, cpu, 3)),
                     values_of(noise({order + 1}, dtype, cpu, 4) * (0.3 / order))};
  section.a[0] = 1;
  return {section};
}

// sosfilt or lfilter along the last axis. A state is (rows, sections * order).
Filtered filtered(const Filter& filter, const Array& x, const Array& state) {
  Values all;
  for (const auto& [b, a] : filter) {
    all.insert(all.end(), b.begin(), b.end());
    all.insert(all.end(), a.begin(), a.end());
  }
  const bool is_real = std::ranges::all_of(all, [](auto term) { return term.imag() == 0; });
  const Array terms = make(all, is_real ? float64 : complex128, cpu);
  if (filter.size() == 1) {
    const Array halves = reshape(terms, {2, -1});
    return lfilter(halves[0], halves[1], x, state, {.dtype = x.dtype()});
  }
  const Array zi = moveaxis(reshape(state, {x.shape()[0], -1, 2}), 1, 0);
  const auto [y, zf] = sosfilt(reshape(terms, {-1, 6}), x, zi, {.dtype = x.dtype()});
  return {y, reshape(moveaxis(zf, 0, 1), state.shape())};
}

Array state_for(const Filter& filter, const Array& x) {
  const int64_t states = std::ssize(filter) * (std::ssize(filter[0].a) - 1);
  return noise({x.shape()[0], states}, is_complex(x.dtype()) ? complex128 : float64, cpu, 2);
}

void expect_the_recursion(const Filter& filter, const Array& x, double tolerance) {
  const Array state = state_for(filter, x);
  const Values samples = values_of(x);
  const Values initial = values_of(state);
  std::vector<Exact> y(samples.begin(), samples.end());
  std::vector<Exact> final(initial.begin(), initial.end());
  Exact* z = final.data();
  const int64_t n = x.shape()[1];
  for (int64_t first = 0; first < x.size(); first += n) {
    for (const auto& [b, a] : filter) {
      const std::size_t order = a.size() - 1;
      for (int64_t t = first; t < first + n; ++t) {
        const Exact u = y[t];
        y[t] = Exact(b[0]) * u + z[0];
        for (std::size_t k = 1; k <= order; ++k) {
          z[k - 1] = Exact(b[k]) * u - Exact(a[k]) * y[t] + (k < order ? z[k] : 0);
        }
      }
      z += order;
    }
  }
  const Filtered got = filtered(filter, x, state);
  SCOPED_TRACE(testing::Message() << filter.size() << " of order " << filter[0].a.size() - 1
                                  << " on " << x.shape()[0] << " x " << n << " "
                                  << name(x.dtype()));
  const bool is_single = x.dtype() == float32 || x.dtype() == complex64;
  EXPECT_LT(relative_l2_error(got.y, y), is_single ? 6e-8 : tolerance);
  EXPECT_LT(relative_l2_error(got.zf, final), 10 * tolerance);
}

// One row alone, rows in lanes, segments in lanes, and rows in lanes that are cut too; each with
// the samples of a row together, and with the rows interleaved.
std::vector<Array> every_layout(DType dtype, int64_t long_row) {
  std::vector<Array> layouts;
  for (const auto& [rows, n] : {std::pair<int64_t, int64_t>(1, 1027),
                                {37, 301},
                                {300, 3},
                                {1, 2 * long_row},
                                {3, long_row},
                                {16, long_row / 2}}) {
    layouts.push_back(noise({rows, n}, dtype, cpu));
    if (rows == 16) layouts.push_back(flip(layouts.back(), 1));
    if (rows > 1) layouts.push_back(transpose(noise({n, rows}, dtype, cpu)));
  }
  return layouts;
}

TEST_P(VectorSet, SectionsFollowTheRecursionInEveryLayout) {
  for (const DType dtype : {float32, complex128}) {
    for (const Array& x : every_layout(dtype, 9001)) {
      expect_the_recursion(dtype == float32 ? rings() : settles(), x,
                           dtype == float32 ? 1e-11 : 1e-14);
    }
  }
  Filter many;
  for (int count = 1; count <= 6; ++count) {
    many.push_back(resonator(0.9, 0.5 * count));
    expect_the_recursion(many, noise({1, 100}, float64, cpu), 1e-14);
  }
}

TEST_P(VectorSet, EveryOrderFollowsTheRecursion) {
  for (const int order : {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 33}) {
    for (const DType dtype : {float64, complex128}) {
      const Filter filter = dense(order, dtype);
      for (const int64_t n : {5, 1031})
        expect_the_recursion(filter, noise({1, n}, dtype, cpu), 1e-14);
      expect_the_recursion(filter, noise({19, 35}, dtype, cpu), 1e-14);
    }
  }
  Section comb = {Values(1204), Values(1204)};
  comb.b[0] = comb.b[77] = comb.a[0] = 1;
  comb.a[1203] = -0.9;
  expect_the_recursion({comb}, noise({1, 1500}, float64, cpu), 1e-14);
}

TEST(Recurrence, CarriesStatesOfAnyOrderAndType) {
  const Section turning = {{1, 0.5}, {1, -std::polar(0.9999, 1.0)}};
  const Section third = {{1, 0, 0, 0.5}, {1, 0, 0, -0.9999}};
  const Section integrator = {{1, 0}, {1, -1}};
  for (const Section& section : {turning, third, integrator}) {
    expect_the_recursion({section}, noise({1, 30011}, complex128, cpu), 1e-13);
  }
}

// Its poles are 1e-7 from the circle, where the direct form in double has an error of 1e-9.
TEST(Recurrence, StaysAccurateNearOneAndMinusOne) {
  for (const double angle : {1e-5, std::numbers::pi - 1e-5}) {
    expect_the_recursion({resonator(1 - 1e-7, angle)}, noise({1, 30011}, float64, cpu), 1e-11);
  }
}

TEST(Recurrence, IsNotCutIntoBatchesThatLeaveLanesUnused) {
  const Array sos = reshape(array({1.0, 0.5, 0.2, 1.0, -0.3, 0.1}, {.device = cpu}), {1, 6});
  const auto both_ways = fuse([&](const Array& x) { return sosfiltfilt(sos, x); });
  EXPECT_THAT(both_ways.explain(empty({256, 16000}, {float32, cpu})),
              testing::Not(testing::HasSubstr("one row at a time")));
}

TEST(Recurrence, ANanReachesEveryLaterSegmentOfItsOwnRow) {
  for (const Filter& filter : {settles(), rings()}) {
    Array x = noise({2, 200'000}, float32, cpu);
    const Array state = state_for(filter, x);
    const Array clean = filtered(filter, x, state).y;
    x(0, 50'001).assign(std::numeric_limits<double>::quiet_NaN());
    const Array y = filtered(filter, x, state).y;
    EXPECT_TRUE(all(isnan(y(0, Slice{50'001, 200'000}))).item<bool>());
    EXPECT_EQ(values_of(y(0, Slice{0, 50'001})), values_of(clean(0, Slice{0, 50'001})));
    EXPECT_EQ(values_of(y[1]), values_of(clean[1]));
  }
}

TEST(Recurrence, ATailEndsInZerosAndLeavesTheModeAlone) {
  for (const int64_t rows : {1, 40}) {
    Array x = zeros({rows, 3000}, {float64, cpu});
    x(ellipsis, 0).assign(1e-290);
    const Array y = lfilter(make({1}, float64, cpu), make({1, -0.9}, float64, cpu), x);
    EXPECT_NEAR(y(0, 300).item<double>() / 1e-290 / std::pow(0.9, 300), 1, 1e-12);
    // Rounding alone would hold it at a subnormal number for ever.
    EXPECT_TRUE(all(y(ellipsis, -1) == 0).item<bool>());
    EXPECT_GT((x(0, 0) * 1e-25).item<double>(), 0);
  }
}

TEST(Recurrence, AFaintSignalKeepsItsSubnormalStates) {
  const Array b = make({1e-3}, float64, cpu);
  const Array a = make({1, -0.9}, float64, cpu);
  for (const int64_t rows : {1, 40}) {
    const Array x = noise({rows, 20'000}, float64, cpu);
    EXPECT_LT(relative_l2_error(lfilter(b, a, x * 1e-306) * 1e306, lfilter(b, a, x)), 1e-12);
  }
}

TEST(Recurrence, TheNumberOfThreadsChangesNoBit) {
  const int usual = get_num_threads();
  const std::vector<Array> layouts = {
      noise({1, 300'007}, float64, cpu), noise({200, 1500}, float64, cpu),
      transpose(noise({1500, 200}, float64, cpu)), transpose(noise({10'000, 30}, float64, cpu))};
  for (const Filter& filter : {settles(), rings()}) {
    for (const Array& x : layouts) {
      const Array state = state_for(filter, x);
      set_num_threads(1);
      const Filtered alone = filtered(filter, x, state);
      for (const int threads : {2, 7}) {
        set_num_threads(threads);
        const Filtered shared = filtered(filter, x, state);
        EXPECT_TRUE(all(shared.y == alone.y).item<bool>() &&
                    all(shared.zf == alone.zf).item<bool>());
      }
    }
  }
  set_num_threads(usual);
}

}  // namespace
}  // namespace cisoid::test
