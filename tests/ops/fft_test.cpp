#include <cisoid/fft.hpp>

#include "ops/common.hpp"

namespace cisoid::test {
namespace {

// An array on the host, for transforms by their defining sums.
struct Table {
  Shape shape;
  std::vector<Exact> values;
};

Table table_of(const Array& x) {
  const Values values = values_of(x);
  return {x.shape(), {values.begin(), values.end()}};
}

Exact root_of_unity(int64_t power, int64_t n) {
  return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * (power % n) / n);
}

// A table with `length` points on an axis, each made by point(line, k) from a line of x.
template <typename Point>
Table map_lines(const Table& x, int axis, int64_t length, const Point& point) {
  Table y{x.shape, {}};
  y.shape[axis] = length;
  const int64_t inner =
      std::accumulate(x.shape.begin() + axis + 1, x.shape.end(), int64_t{1}, std::multiplies<>());
  const int64_t lines = std::ssize(x.values) / x.shape[axis];
  y.values.resize(lines * length);
  std::vector<Exact> line(x.shape[axis]);
  for (int64_t row = 0; row < lines; ++row) {
    const auto at = [&](int64_t k, int64_t n) {
      return (row / inner * n + k) * inner + row % inner;
    };
    for (int64_t k = 0; k < x.shape[axis]; ++k) line[k] = x.values[at(k, x.shape[axis])];
    for (int64_t k = 0; k < length; ++k) y.values[at(k, length)] = point(line, k);
  }
  return y;
}

// The first `bins` points of the n-point transform, divided by n if it is the inverse.
Table dft(const Table& x, int axis, int64_t n, bool inverse, std::optional<int64_t> bins = {}) {
  std::vector<Exact> roots(n);
  for (int64_t k = 0; k < n; ++k) roots[k] = root_of_unity(inverse ? k : -k, n);
  return map_lines(x, axis, bins.value_or(n), [&](const std::vector<Exact>& line, int64_t k) {
    Exact total;
    for (int64_t j = 0; j < std::min(n, std::ssize(line)); ++j) total += line[j] * roots[j * k % n];
    return inverse ? total / static_cast<long double>(n) : total;
  });
}

// The inverse transform of the Hermitian spectrum that starts with x.
Table real_inverse_dft(const Table& x, int axis, int64_t n) {
  const Table whole = map_lines(x, axis, n, [&](const std::vector<Exact>& line, int64_t k) {
    const int64_t bin = std::min(k, n - k);
    const Exact value = bin < std::ssize(line) ? line[bin] : 0;
    return k == 0 || 2 * k == n ? value.real() : k == bin ? value : std::conj(value);
  });
  return dft(whole, axis, n, true);
}

void expect_matches(const Array& got, const Table& expected, DType dtype) {
  EXPECT_EQ(got.dtype(), dtype);
  EXPECT_EQ(got.shape(), expected.shape);
  EXPECT_LT(relative_l2_error(got, expected.values), epsilon(dtype));
}

class Fft : public ArrayTest {
 protected:
  static void check_lengths(std::initializer_list<int64_t> lengths, DType real_dtype) {
    const DType complex_dtype = result_type(real_dtype, complex64);
    for (const int64_t n : lengths) {
      SCOPED_TRACE(fmt::format("n = {}", n));
      const Array z = noise({2, n}, complex_dtype, device());
      const Array x = noise({2, n}, real_dtype, device());
      expect_matches(fft(z), dft(table_of(z), 1, n, false), complex_dtype);
      expect_matches(ifft(z), dft(table_of(z), 1, n, true), complex_dtype);
      expect_matches(rfft(x), dft(table_of(x), 1, n, false, n / 2 + 1), complex_dtype);
      expect_matches(irfft(z, {.n = n}), real_inverse_dft(table_of(z), 1, n), real_dtype);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(EveryDevice, Fft, testing::ValuesIn(test_devices()), device_label);

TEST_P(Fft, PowersOfTwoInSingle) { check_lengths({1, 2, 4, 32, 512}, float32); }
TEST_P(Fft, PowersOfTwoInDouble) { check_lengths({1, 8, 256}, float64); }
TEST_P(Fft, OtherLengthsInSingle) { check_lengths({3, 6, 35, 97, 360}, float32); }
TEST_P(Fft, OtherLengthsInDouble) { check_lengths({5, 12, 143, 202}, float64); }

TEST_P(Fft, RandomViewsAxesAndLengths) {
  Random random(13);
  for (int trial = 0; trial < 12; ++trial) {
    const bool real_input = trial % 4 == 2;
    const Sample x = random.view(random.shape(3, 9), real_input ? float64 : complex128, device());
    const std::vector<int> axes = random.axes(x.array.ndim());
    Shape lengths(axes.size());
    for (int64_t& n : lengths) n = random.between(1, 10);
    SCOPED_TRACE(fmt::format("trial {}: {}, axes {}, s {}", trial, describe(x.array),
                             testing::PrintToString(axes), testing::PrintToString(lengths)));

    const bool inverse = trial % 2 == 1;
    const bool real_output = trial % 4 == 3;
    Table expected{x.array.shape(), {x.values.begin(), x.values.end()}};
    for (std::size_t k = 0; k < axes.size(); ++k) {
      const bool last = k + 1 == axes.size();
      const int64_t n = lengths[k];
      expected = last && real_output
                     ? real_inverse_dft(expected, axes[k], n)
                     : dft(expected, axes[k], n, inverse, last && real_input ? n / 2 + 1 : n);
    }
    const auto ours = std::array{fftn, ifftn, rfftn, irfftn}[trial % 4];
    expect_matches(ours(x.array, {.s = lengths, .axes = axes}), expected,
                   real_output ? float64 : complex128);
  }
}

TEST_P(Fft, HermitianSignals) {
  const Array z = transpose(noise({4, 3}, complex128, device()));
  for (const int64_t n : {6, 7}) {
    Table spectrum = real_inverse_dft(table_of(conj(z)), 1, n);
    for (Exact& value : spectrum.values) value *= n;
    expect_matches(hfft(z, {.n = n}), spectrum, float64);

    const Array x = noise({3, n}, float32, device());
    expect_matches(ihfft(x), dft(table_of(x), 1, n, true, n / 2 + 1), complex64);
    expect_matches(ihfft2(x), dft(dft(table_of(x), 1, n, true, n / 2 + 1), 0, 3, true), complex64);
    for (const char* norm : {"backward", "ortho", "forward"}) {
      const FftnOptions options{.s = {3, n}, .norm = norm};
      expect_matches(hfft2(ihfftn(x, options), options), table_of(x), float32);
    }
  }
  expect_matches(hfftn(z, {.norm = "forward"}), table_of(hfft2(z) / 18), float64);
  EXPECT_ERROR(ihfft(z), DTypeError, "ihfft: the input is complex128");
}

TEST_P(Fft, DefaultAxesAndLengths) {
  const Array x = noise({3, 4, 6}, float64, device());
  const Table last_two = dft(dft(table_of(x), 2, 6, false), 1, 4, false);
  expect_matches(fft2(x), last_two, complex128);
  expect_matches(fftn(x, {.s = {-1, 6}}), last_two, complex128);
  expect_matches(fftn(x), dft(last_two, 0, 3, false), complex128);
  expect_matches(ifft2(fft2(x)), table_of(x), complex128);
  expect_matches(irfftn(rfftn(x)), table_of(x), float64);
  expect_matches(fft(x, {.n = 5, .axis = 0}), dft(table_of(x), 0, 5, false), complex128);
  expect_matches(fftn(x, {.axes = std::vector<int>()}), table_of(x), complex128);
  EXPECT_EQ(rfft2(x, {.axes = {2, 0}}).shape(), (Shape{2, 4, 6}));
}

TEST_P(Fft, NormSaysWhichDirectionIsScaled) {
  const Array impulse = of({1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, float32, Shape{4, 4});
  const std::pair<Norm, double> cases[] = {
      {Norm::backward, 1}, {Norm::ortho, 0.25}, {Norm::forward, 0.0625}};
  for (const auto& [norm, gain] : cases) {
    EXPECT_EQ(values_of(fft2(impulse, {.norm = norm})), Values(16, gain));
    EXPECT_EQ(values_of(rfft(ravel(impulse), {.norm = norm})), Values(9, gain));
    EXPECT_EQ(values_of(ifft(ravel(impulse), {.norm = norm})), Values(16, 1 / (16 * gain)));
    EXPECT_EQ(values_of(irfft2(impulse, {.s = {4, 4}, .norm = norm})), Values(16, 1 / (16 * gain)));
  }
}

TEST_P(Fft, IntegersTransformInDouble) {
  const Array spectrum = fft(of({1, 2, 3, 4}, int8));
  EXPECT_EQ(spectrum.dtype(), complex128);
  EXPECT_EQ(values_of(spectrum), (Values{10, -2. + 2i, -2, -2. - 2i}));
}

TEST_P(Fft, ANanOrALargeRowLeavesOtherRowsAlone) {
  for (const double intruder : {nan, 1e30}) {
    const Array x = of({1, intruder, 0, 0, 1, 2, 3, 4}, float32, Shape{2, 4});
    EXPECT_EQ(values_of(rfft(x)[1]), (Values{10, -2. + 2i, -2}));
    EXPECT_EQ(values_of(irfft(rfft(x))[1]), (Values{1, 2, 3, 4}));
    const Array odd = rfft(x, {.n = 3})[1];
    EXPECT_LT(relative_l2_error(odd, Values{6, {-1.5, std::sqrt(0.75)}}), 2e-6);
  }
}

TEST_P(Fft, StridesAndAlignmentAreRespected) {
  EXPECT_EQ(values_of(fft(broadcast_to(of({2}), {4}))), (Values{8, 0, 0, 0}));
  const Array offset = arange(5, here(float32))[Slice{1}];
  EXPECT_EQ(values_of(rfft(offset)), (Values{10, -2. + 2i, -2}));

  const Array bytes = zeros({4 * 12 + 1}, here(uint8));
  Array skewed = wrap(bytes.data<std::uint8_t>() + 1, float32, {12});
  skewed.assign(noise({12}, float32, device()));
  expect_matches(rfft(skewed), dft(table_of(skewed), 0, 12, false, 7), complex64);
  const Array frames = sliding_window_view(skewed, {8})[Slice{.step = 2}];
  expect_matches(rfft(frames), dft(table_of(frames), 1, 8, false, 5), complex64);
}

TEST_P(Fft, EmptyAndOneSampleInputs) {
  EXPECT_EQ(fft(zeros({0, 8}, here())).shape(), (Shape{0, 8}));
  EXPECT_EQ(rfft(zeros({0, 8}, here())).shape(), (Shape{0, 5}));
  EXPECT_EQ(irfft(zeros({0, 5}, here())).shape(), (Shape{0, 8}));
  EXPECT_ERROR(fft(zeros({8, 0}, here())), std::invalid_argument,
               "fft: axis 1 of shape (8, 0) is too short");
  EXPECT_ERROR(irfft(of({5})), std::invalid_argument, "irfft: axis 0 of shape (1,) is too short");
  EXPECT_EQ(typed(irfft(of({5}), {.n = 1})), "float64 [5]");
  EXPECT_EQ(typed(irfft2(of({5, 1}, float64, Shape{2, 1}))), "float64 [[3], [2]]");
  EXPECT_EQ(values_of(fft(of({}), {.n = 2})), Values(2));
  EXPECT_EQ(values_of(irfft(of({}), {.n = 2})), Values(2));
}

TEST_P(Fft, TheRealInverseLeavesItsInputIntact) {
  for (const Shape& shape : {Shape{4, 6}, {256, 512}, {150, 1000}}) {
    const Array spectrum = rfft2(ones(shape, here(float32)));
    const Values before = values_of(spectrum);
    for (int repeat = 0; repeat < 2; ++repeat) {
      EXPECT_LT(relative_l2_error(irfft2(spectrum), Values(shape[0] * shape[1], 1)), 2e-6);
    }
    EXPECT_TRUE(values_of(spectrum) == before);
  }
}

TEST_P(Fft, TheRealInverseIgnoresImaginaryDcAndNyquist) {
  EXPECT_EQ(typed(irfft(of({4. + 9i, 0, 8. + 5i}, complex128))), "float64 [3, -1, 3, -1]");
  EXPECT_EQ(typed(irfft(of({{4, nan}, 0, {8, inf}}, complex128))), "float64 [3, -1, 3, -1]");
  for (const int64_t n : {8192, 8190, 97}) {
    Values bins(n / 2 + 1);
    bins.front() = {static_cast<double>(n), 9e20};
    EXPECT_LT(relative_l2_error(irfft(of(bins, complex64), {.n = n}), Values(n, 1)), 2e-6) << n;
  }
}

TEST_P(Fft, LongAndPrimeLengthsKeepTheirAccuracy) {
  for (const int64_t n : {65537, 1 << 17, 100'000}) {
    Values impulse(n);
    impulse[1] = 1;
    std::vector<Exact> expected(n);
    for (int64_t k = 0; k < n; ++k) expected[k] = root_of_unity(-k, n);
    for (const DType dtype : {complex64, complex128}) {
      EXPECT_LT(relative_l2_error(fft(of(impulse, dtype)), expected), epsilon(dtype)) << n;
    }
  }
}

TEST_P(Fft, RealFilteringFusesWithNoTemporary) {
  const auto filter = [](const Array& x, const Array& h) { return irfft(rfft(x) * h); };
  const Array x = noise({512, 1024}, float32, device());
  const Array h = noise({513}, complex64, device(), 2);
  const Array expected = filter(x, h);
  const Array y = fuse(filter)(x, h);
  EXPECT_LT(relative_l2_error(y, expected), 2e-6);

  reset_peak_bytes(device());
  const int64_t before = device_info(device()).in_use_bytes;
  fuse(filter)(x, h, out(y));
  EXPECT_LT(device_info(device()).peak_bytes - before, x.size());
}

TEST_P(Fft, ShiftsAndFrequencies) {
  EXPECT_EQ(typed(fftshift(counting({5}))), "int32 [3, 4, 0, 1, 2]");
  EXPECT_EQ(typed(ifftshift(counting({5}))), "int32 [2, 3, 4, 0, 1]");
  EXPECT_EQ(typed(fftshift(counting({2, 3}))), "int32 [[5, 3, 4], [2, 0, 1]]");
  EXPECT_EQ(typed(fftshift(counting({2, 3}), {.axes = 0})), "int32 [[3, 4, 5], [0, 1, 2]]");
  EXPECT_EQ(typed(fftfreq(4, {.device = device()})), "float64 [0, 0.25, -0.5, -0.25]");
  EXPECT_EQ(typed(fftfreq(5, {.d = 0.1, .dtype = float32, .device = device()})),
            "float32 [0, 2, 4, -4, -2]");
  EXPECT_EQ(typed(rfftfreq(4, {.device = device()})), "float64 [0, 0.25, 0.5]");
  EXPECT_EQ(typed(rfftfreq(1, {.device = device()})), "float64 [0]");
}

TEST_P(Fft, RefusesBadArguments) {
  const Array x = counting({2, 4});
  using std::invalid_argument;
  EXPECT_ERROR(fft(x, {.n = 0}), invalid_argument, "fft: n is 0, but must be at least 1");
  EXPECT_ERROR(fft(x, {.n = 1LL << 58}), invalid_argument, "over the limit");
  EXPECT_ERROR(ifft(x, {.axis = 2}), AxisError, "ifft: axis 2");
  EXPECT_ERROR(fft(x(0, 0)), AxisError, "dimension 0");
  EXPECT_ERROR(fft(x, {.norm = "unit"}), invalid_argument, "'unit' is not one of");
  EXPECT_ERROR(rfft(of({1i}, complex64)), DTypeError, "rfft: the input is complex64");
  EXPECT_ERROR(fft2(x[0]), AxisError, "fft2: axis -2");
  EXPECT_ERROR(fft2(x, {.s = 4}), invalid_argument, "one length for each of the 2 axes");
  EXPECT_ERROR(fftn(x, {.s = {2, 2, 2}}), invalid_argument, "fftn: s is (2, 2, 2)");
  EXPECT_ERROR(fftn(x, {.s = {2, -2}}), invalid_argument, "a length in s is -2");
  EXPECT_ERROR(fftn(x, {.axes = {0, -2}}), invalid_argument, "repeat axis 0");
  EXPECT_ERROR(rfftn(x, {.axes = std::vector<int>()}), invalid_argument, "at least one axis");
  EXPECT_ERROR(fftfreq(0), invalid_argument, "fftfreq: n is 0");
  EXPECT_ERROR(fftfreq(4, {.d = 0}), invalid_argument, "must not be 0");
  EXPECT_ERROR(rfftfreq(4, {.dtype = int32}), DTypeError, "must be floating-point");
}

TEST(NextFastLen, IsTheNextNumberWithSmallFactors) {
  for (const bool real : {false, true}) {
    int64_t expected = 2000;
    for (int64_t target = 2000; target > 0; --target) {
      int64_t rest = target;
      for (const int factor : {2, 3, 5, 7, 11}) {
        while (rest % factor == 0 && (!real || factor <= 5)) rest /= factor;
      }
      if (rest == 1) expected = target;
      ASSERT_EQ(next_fast_len(target, {.real = real}), expected);
    }
    EXPECT_EQ(next_fast_len((1LL << 58) - 1, {.real = real}), 1LL << 58);
  }
  EXPECT_EQ(next_fast_len(1100), 1100);
  EXPECT_EQ(next_fast_len(0), 0);
  EXPECT_ERROR(next_fast_len(-1), std::invalid_argument, "next_fast_len: target is -1");
}

}  // namespace
}  // namespace cisoid::test
