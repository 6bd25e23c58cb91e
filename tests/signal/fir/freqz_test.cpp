#include <algorithm>

#include "checks.hpp"
#include "cisoid/cisoid.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(Freqz);

std::vector<Exact> exact_response(const Array& b, const Values& a,
                                  const std::vector<long double>& omegas) {
  const Values taps = values_of(b);
  std::vector<Exact> h;
  h.reserve(omegas.size());
  for (const long double omega : omegas)
    h.push_back(response_at(taps, omega) / response_at(a, omega));
  return h;
}

std::vector<long double> multiples(long double step, std::int64_t count) {
  std::vector<long double> values(count);
  for (std::int64_t k = 0; k < count; ++k) values[k] = step * k;
  return values;
}

std::vector<long double> widened(const Array& w, long double factor = 1) {
  std::vector<long double> values;
  for (const double value : reals_of(w)) values.push_back(value * factor);
  return values;
}

TEST_P(Freqz, OfATwoTapSum) {
  const auto [w, h] = freqz(make({1, 1}, int16, device()), {.worN = 2});
  EXPECT_THAT(reals_of(w), is_near({0, std::numbers::pi / 2}));
  EXPECT_EQ(h.dtype(), complex128);
  EXPECT_EQ(h.device(), device());
  EXPECT_LT(relative_l2_error(h, Values{2, {1, -1}}), 1e-14);
}

void check_grids(const Array& b) {
  struct Grid {
    FreqzOptions options;
    long double step;  // In turns.
  };
  // The short grids have fewer points than the filter has taps.
  for (const auto& [options, step] : std::vector<Grid>{
           {{.fs = 100}, 1.0L / 1024},
           {{.worN = 97, .whole = true, .fs = 100, .include_nyquist = true}, 1.0L / 97},
           {{.worN = 5, .fs = 100, .include_nyquist = true}, 1.0L / 8},
           {{.worN = 1, .fs = 100, .include_nyquist = true}, 0}}) {
    const std::int64_t count = std::get<std::int64_t>(options.worN);
    SCOPED_TRACE(count);
    const auto [w, h] = freqz(b, options);
    const auto hertz = multiples(100 * step, count);
    EXPECT_THAT(reals_of(w), is_near(Reals(hertz.begin(), hertz.end()), 1e-13));
    EXPECT_EQ(h.dtype(), result_type(b.dtype(), complex64));
    EXPECT_LT(relative_l2_error(h, exact_response(b, {1}, multiples(2 * pi * step, count))),
              epsilon(b.dtype()));
  }
}

TEST_P(Freqz, RealTapsOnEachGrid) { check_grids(flip(noise({37}, float64, device()))); }
TEST_P(Freqz, ComplexTapsOnEachGrid) { check_grids(noise({37}, complex64, device())); }

TEST_P(Freqz, RecursiveFilterOnAGridAndAtGivenFrequencies) {
  const Values poles{2, -1.2, 0.5};
  const Array b = noise({4}, float64, device());
  const Array a = make(poles, float64, device());
  EXPECT_LT(relative_l2_error(freqz(b, {.a = a, .worN = 64}).h,
                              exact_response(b, poles, multiples(pi / 64, 64))),
            1e-14);

  const Array hertz = transpose(noise({5, 3}, int32, device()));
  const auto [w, h] = freqz(b, {.a = a, .worN = hertz, .fs = 250});
  EXPECT_EQ(reals_of(w), reals_of(hertz));
  EXPECT_EQ(h.shape(), (Shape{3, 5}));
  EXPECT_LT(relative_l2_error(h, exact_response(b, poles, widened(hertz, 2 * pi / 250))), 1e-14);
}

TEST_P(Freqz, LongFilterNeitherDriftsNorStoresItsTerms) {
  const Array b = noise({4000}, float64, device());
  const Array w = noise({300}, float64, device(), 2);
  synchronize(device());
  reset_peak_bytes(device());
  const std::int64_t before = device_info(device()).in_use_bytes;
  const Array h = freqz(b, {.worN = w}).h;
  EXPECT_LT(relative_l2_error(h, exact_response(b, {1}, widened(w))), 1e-14);
  EXPECT_LT(device_info(device()).peak_bytes - before, b.size() * w.size() * 2);
}

TEST_P(Freqz, FurtherAxesBroadcastWithTheFrequencies) {
  const Array filters = noise({20, 3}, float64, device());
  const Array each_on_all = freqz(expand_dims(filters, -1), {.worN = 8}).h;
  const Values each_on_one = values_of(freqz(filters, {.worN = 3}).h);
  ASSERT_EQ(each_on_all.shape(), (Shape{3, 8}));
  ASSERT_EQ(each_on_one.size(), 3);
  for (int i = 0; i < 3; ++i) {
    const Array b = filters(ellipsis, i);
    EXPECT_LT(relative_l2_error(each_on_all[i], exact_response(b, {1}, multiples(pi / 8, 8))),
              1e-14);
    EXPECT_LT(std::abs(Exact(each_on_one[i]) - response_at(values_of(b), pi * i / 3)), 1e-13);
  }
}

TEST_P(Freqz, WorksInsideFuse) {
  const Array b = noise({9}, float32, device());
  const auto [w, h] = fuse([](const Array& taps) { return freqz(taps * 2, {.worN = 16}); })(b);
  EXPECT_EQ(w.shape(), Shape{16});
  EXPECT_LT(relative_l2_error(h / 2, exact_response(b, {1}, multiples(pi / 16, 16))), 2e-6);
}

TEST_P(Freqz, TakesScalarsAndNoFrequencies) {
  const Array three = make({3}, float64, device(), Shape{});
  EXPECT_EQ(values_of(freqz(three, {.worN = three}).h), Values{3});
  EXPECT_EQ(freqz(three, {.worN = 0}).h.shape(), Shape{0});
}

TEST_P(Freqz, RefusesBadArguments) {
  using Error = std::invalid_argument;
  const Array b = noise({4}, float64, device());
  EXPECT_ERROR(freqz(b[Slice{0, 0}]), Error, "freqz: b is empty");
  EXPECT_ERROR(freqz(b, {.a = b[Slice{0, 0}]}), Error, "freqz: a is empty");
  EXPECT_ERROR(freqz(b, {.worN = -1}), Error, "freqz: worN is -1");
  EXPECT_ERROR(freqz(b, {.fs = 0}), Error, "freqz: fs is 0");
  EXPECT_ERROR(freqz(b, {.worN = noise({2}, complex64, device())}), DTypeError, "must be real");
  EXPECT_ERROR(freqz(reshape(b, {2, 2})), Error, "freqz: shapes (2,) and (512,) do not broadcast");
}

}  // namespace
}  // namespace cisoid::test
