// A fraction is never cut to a count, and a number is never taken for a flag.
#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

// Expects an expression of `number` to compile for every integer, and for no floating-point type.
#define EXPECT_WHOLE(...)                                                       \
  {                                                                             \
    const auto use = [](auto number) -> decltype(void(__VA_ARGS__)) {};         \
    EXPECT_TRUE((std::invocable<decltype(use), int>)) << #__VA_ARGS__;          \
    EXPECT_TRUE((std::invocable<decltype(use), std::int64_t>)) << #__VA_ARGS__; \
    EXPECT_FALSE((std::invocable<decltype(use), double>)) << #__VA_ARGS__;      \
    EXPECT_FALSE((std::invocable<decltype(use), float>)) << #__VA_ARGS__;       \
  }

TEST(Options, RefuseAFractionForACount) {
  EXPECT_WHOLE(WelchOptions{.noverlap = number});
  EXPECT_WHOLE(StftOptions{.nperseg = number});
  EXPECT_WHOLE(matlab::XcorrOptions{.maxlag = number});
  EXPECT_WHOLE(FftOptions{.n = number});
  EXPECT_WHOLE(FftnOptions{.s = number});
  EXPECT_WHOLE(Slice{0, number});
  EXPECT_WHOLE(hann(number));
  EXPECT_WHOLE(firwin(number, 0.5));
  EXPECT_WHOLE(resample(Array(), number));
  EXPECT_WHOLE(resample_poly(Array(), number, 1));
  EXPECT_WHOLE(roll(Array(), number));
}

TEST(Options, TakeOnlyABoolForAFlag) {
  EXPECT_TRUE((std::convertible_to<bool, decltype(WindowOptions::sym)>));
  EXPECT_FALSE((std::convertible_to<int, decltype(WindowOptions::sym)>));
  EXPECT_FALSE((std::convertible_to<const char*, decltype(IstftOptions::boundary)>));
}

TEST(Options, ReadACountAsAnOptionalInteger) {
  WelchOptions options{.nperseg = std::size_t{64}, .noverlap = std::optional<int>(16)};
  const std::optional<std::int64_t> nperseg = options.nperseg;
  EXPECT_EQ(nperseg, 64);
  EXPECT_EQ(*options.noverlap, 16);
  options.noverlap = std::nullopt;
  EXPECT_FALSE(options.noverlap);
}

}  // namespace
}  // namespace cisoid::test
