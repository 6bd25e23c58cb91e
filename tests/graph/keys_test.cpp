// A call that skips tracing must never get the plan of a different call.
#include <set>

#include "cisoid/cisoid.hpp"
#include "core/key.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

TEST(Keys, DifferInEveryField) {
  const std::vector<StftOptions> all = {{},
                                        {.fs = 2},
                                        {.window = Window("kaiser", {3})},
                                        {.window = Window("kaiser", {4})},
                                        {.nperseg = 0},
                                        {.noverlap = 0},
                                        {.nfft = 0},
                                        {.detrend = Trend::linear},
                                        {.return_onesided = false},
                                        {.boundary = std::nullopt},
                                        {.boundary = StftBoundary::odd},
                                        {.padded = false},
                                        {.axis = 0},
                                        {.scaling = StftScaling::psd}};
  std::set<std::string> keys;
  for (const StftOptions& options : all) {
    EXPECT_EQ(core::Key(options).bytes(), core::Key(StftOptions(options)).bytes());
    keys.insert(core::Key(options).bytes());
  }
  EXPECT_EQ(keys.size(), all.size());
}

TEST(Keys, KeepListsApart) {
  EXPECT_NE(core::Key(Shape{1, 2}, Shape{3}).bytes(), core::Key(Shape{1}, Shape{2, 3}).bytes());
  EXPECT_NE(core::Key(Axes()).bytes(), core::Key(Axes(std::vector<int>())).bytes());
}

CISOID_DEVICE_SUITE(RepeatedCalls);

TEST_P(RepeatedCalls, ReadAWindowsValuesEachTime) {
  const Array x = noise({64}, float64, device());
  for (const std::uint64_t seed : {2, 3}) {
    const Array window = noise({64}, float64, device(), seed);
    const Array expected = square(abs(rfft(x * window) / sum(window)))[1] * 2;
    const Spectrum got =
        welch(x, {.window = window, .detrend = Trend::none, .scaling = Scaling::spectrum});
    EXPECT_LT(relative_l2_error(got.values[1], expected), 1e-12);
  }
}

TEST_P(RepeatedCalls, TellApartInputsThatShareMemory) {
  const Array rows = noise({3, 64}, float64, device());
  const auto cross = [](const Array& x, const Array& y) {
    return csd(x, y, {.nperseg = 16}).values;
  };
  for (const auto& [first, second] : {std::pair(0, 0), {0, 1}, {2, 0}, {1, 2}}) {
    const Array traced = fuse(cross)(copy(rows[first]), copy(rows[second]));
    EXPECT_LT(relative_l2_error(cross(rows[first], rows[second]), traced), 1e-14);
  }
}

}  // namespace
}  // namespace cisoid::test
