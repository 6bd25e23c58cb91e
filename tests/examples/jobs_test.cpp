// The C++ jobs of docs/jobs: what each program prints, and what is too long for it to print.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <numeric>

#include "cisoid/cisoid.hpp"
#include "examples/example.hpp"

namespace cisoid::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;

std::vector<double> read_numbers(const std::filesystem::path& path) {
  std::ifstream file(path);
  return {std::istream_iterator<double>(file), {}};
}

CISOID_DEVICE_SUITE(Jobs);

TEST_P(Jobs, TheFirstProgramFindsTheEcho) {
  EXPECT_EQ(run_example("first_program", device()), "100\n");
}

TEST_P(Jobs, ComplexTimesIntegerAndTheHilbertMask) {
  const std::string printed = run_example("hilbert_mask", device());
  EXPECT_THAT(printed, testing::StartsWith("[6+4i, 10+20i, 30+21i]\n"));
  EXPECT_LT(numbers_after(printed, "from hilbert: ", 1)[0], epsilon(float32));
}

TEST_P(Jobs, TheFmReceiverHearsItsStationAlone) {
  const std::string printed = run_example("fm_receiver", device());
  const std::vector<double> tone = numbers_after(printed, "tone: ", 2);
  EXPECT_EQ(tone[0], 440);
  const double de_emphasis = 1 / std::hypot(1, 2 * std::numbers::pi * 440 * 75e-6);
  EXPECT_NEAR(tone[1], 0.5 * de_emphasis, 1e-3);
  // A sample lost or repeated between blocks would spread the tone far above this.
  EXPECT_LT(numbers_after(printed, "other: ", 1)[0], -90);
}

TEST_P(Jobs, TheMaskTurnsACosineIntoAComplexExponential) {
  constexpr int n = 1 << 20;
  std::vector<std::int32_t> mask(n);
  std::fill_n(mask.begin(), n / 2, 2);
  mask[0] = mask[n / 2] = 1;
  Values tone(n);
  for (std::int64_t k = 0; k < n; ++k) {
    tone[k] = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(k * 12345 % n) / n);
  }
  const Array x = make(tone, float32, device());

  const Array masked = ifft(fft(x) * array(mask, {.device = device()}));

  EXPECT_EQ(masked.dtype(), complex64);
  EXPECT_LT(relative_l2_error(masked, tone), epsilon(float32));
  EXPECT_LT(relative_l2_error(hilbert(x), tone), epsilon(float32));
}

TEST_P(Jobs, TheProductOfAComplexArray) {
  const std::string printed = run_example("complex_product", device());
  EXPECT_THAT(printed, HasSubstr(") * 2^717\n"));
  EXPECT_LT(std::abs(complex_after(printed, "as complex128: ") / product_of_128 - 1.0), 1e-14);
}

TEST_P(Jobs, CorrelationInTwoDimensions) {
  const std::string printed = run_example("correlate_2d", device());
  EXPECT_THAT(numbers_after(printed, "[[", 25), Each(DoubleNear(25, 25 * epsilon(float32))));
  EXPECT_THAT(printed, testing::EndsWith("]]\nmoved down 7 and right 20\n"));
}

TEST_P(Jobs, MatlabsResample) {
  const std::string printed = run_example("matlab_resample", device());
  // Current MATLAB's values for these samples. The older scaling is 6e-4 smaller.
  const std::vector<double> y = numbers_after(printed, "resampled: ", 6);
  EXPECT_NEAR(y[0], 1, 1e-14);
  EXPECT_NEAR(y[5], 2.850294067034501 / 1.000606173553778, 1e-14);
  EXPECT_LT(numbers_after(printed, "the filters: ", 1)[0], 1e-14);
  EXPECT_THAT(printed, HasSubstr("reversed: [999999, 999998, 999997, ..., 2, 1, 0]\n"
                                 "delayed: [999999, 999999, 999998, ..., 3, 2, 1]\n"));
}

TEST_P(Jobs, MatlabsOwnTapsAndOutputs) {
  const auto folder = data_file("matlab");
  if (!folder) GTEST_SKIP() << "needs matlab under $CISOID_DATA";
  const Array x = array(read_numbers(*folder / "resample_x.txt"), {.device = device()});
  for (const auto& [p, q] : {std::pair{1, 2}, {2, 1}, {3, 2}, {2, 3}}) {
    const auto [y, b] = matlab::resample(x, p, q, {.legacy_scaling = true});
    for (const auto& [got, part] : {std::pair{y, "y"}, {b, "taps"}}) {
      const std::string file = fmt::format("resample_{}_{}_{}.txt", part, p, q);
      EXPECT_THAT(got.to_vector<double>(),
                  testing::Pointwise(DoubleNear(1e-14), read_numbers(*folder / file)))
          << file;
    }
  }
}

TEST_P(Jobs, ReversingAndShiftingInPlaceAcrossManyBlocks) {
  std::vector<std::int32_t> expected(3'000'017);
  std::iota(expected.begin(), expected.end(), 0);
  Array line = array(expected, {.device = device()});

  line.assign(flip(line));
  std::ranges::reverse(expected);
  EXPECT_TRUE(line.to_vector<std::int32_t>() == expected);

  line[Slice{1}].assign(line[Slice{0, -1}]);
  std::copy_backward(expected.begin(), expected.end() - 1, expected.end());
  EXPECT_TRUE(line.to_vector<std::int32_t>() == expected);
}

TEST_P(Jobs, ComplexTimesRealOnYourOwnMemory) {
  EXPECT_EQ(run_example("own_memory", device()),
            "(0,10)\n[0+10i, 2+4i] and in the vector (0,10)\n[1+10i, 2+4i]\n");
}

}  // namespace
}  // namespace cisoid::test
