// resample and hilbert, which both reweight a spectrum.
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using namespace std::complex_literals;
using reference::Grid;
using reference::Row;

// The tones of a spectrum that num samples can hold, summed at num points. A Nyquist bin is half a
// tone at each sign of its frequency.
Row sum_tones(const Row& spectrum, std::int64_t num) {
  const std::int64_t n = std::ssize(spectrum);
  const std::int64_t highest = std::min(n, num) / 2;
  Row y(num);
  for (std::int64_t k = -highest; k <= highest; ++k) {
    const Exact amplitude = spectrum[(k + n) % n] / (2 * std::abs(k) == n ? 2.0L * n : n);
    for (std::int64_t t = 0; t < num; ++t) y[t] += amplitude * reference::phasor(k * t, num);
  }
  return y;
}

Grid exact_resample(const Array& x, std::int64_t num, int axis, const Row& weights = {}) {
  return reference::map_rows(x, axis, [&](const Row& row) {
    Row spectrum = reference::dft(row);
    for (std::size_t k = 0; k < weights.size(); ++k) spectrum[k] *= weights[k];
    Row y = sum_tones(spectrum, num);
    if (!is_complex(x.dtype())) {
      for (Exact& value : y) value.imag(0);
    }
    return y;
  });
}

CISOID_DEVICE_SUITE(Resample);

void check_every_parity(DType dtype, Device device) {
  for (const int n : {1, 2, 9, 16}) {
    const Array x = noise({n, 3}, dtype, device);
    for (const int num : {1, 2, 9, 16, 21}) {
      SCOPED_TRACE(testing::Message() << n << " to " << num);
      expect_matches(resample(x, num), exact_resample(x, num, 0), dtype);
    }
  }
}

TEST_P(Resample, RealSignalsMatchTheDefinition) { check_every_parity(float64, device()); }
TEST_P(Resample, ComplexSignalsMatchTheDefinition) { check_every_parity(complex64, device()); }

TEST_P(Resample, SplitsAndJoinsTheNyquistBin) {
  for (const DType dtype : {float32, complex128}) {
    expect_values(resample(make({1, -1}, dtype, device()), 4), {1, 0, -1, 0});
    expect_values(resample(make({1, 0, -1, 0}, dtype, device()), 2), {1, -1});
  }
}

TEST_P(Resample, TakesAnyAxisViewAndType) {
  const Array x = flip(transpose(noise({2, 97, 3}, int16, device())));
  expect_matches(resample(x, 64, {.axis = -2}), exact_resample(x, 64, 1), float64);
  EXPECT_EQ(resample(noise({4, 0}, float32, device()), 6).shape(), (Shape{6, 0}));
}

TEST_P(Resample, WeightsTheSpectrum) {
  for (const DType dtype : {float32, complex128}) {
    for (const int n : {9, 16}) {
      SCOPED_TRACE(testing::Message() << dtype << ", " << n);
      const Array x = noise({n}, dtype, device());
      const Array weights = noise({n}, float64, Device::cpu(), 2);
      expect_matches(resample(x, 12, {.window = weights}),
                     exact_resample(x, 12, 0, Grid(weights).values), dtype);
      Row hann(n);
      for (int k = 0; k < n; ++k) hann[(k + n / 2) % n] = (1 - reference::phasor(k, n).real()) / 2;
      expect_matches(resample(x, 12, {.window = "hann"}), exact_resample(x, 12, 0, hann), dtype);
    }
  }
}

TEST_P(Resample, TakesASpectrum) {
  for (const auto& [given, result] : {std::pair{complex64, complex64}, {int32, complex128}}) {
    const Array spectrum = noise({16}, given, device());
    expect_matches(
        resample(spectrum, 21, {.domain = "freq"}),
        reference::map_rows(spectrum, 0, [](const Row& row) { return sum_tones(row, 21); }),
        result);
  }
}

TEST_P(Resample, UpThenDownInsideFuseGivesTheSignalBack) {
  const Array x = noise({3, 256}, float32, device());
  const auto round_trip = fuse([](const Array& a) {
    return resample(resample(a, 1000, {.axis = 1, .window = "boxcar"}), 256, {.axis = 1});
  });
  EXPECT_LT(relative_l2_error(round_trip(x), x), epsilon(float32));
}

TEST_P(Resample, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(resample(x, 0), std::invalid_argument, "resample: num");
  EXPECT_ERROR(resample(x[Slice{0, 0}], 3), std::invalid_argument, "resample: the length of x");
  EXPECT_ERROR(resample(x, 3, {.axis = 1}), AxisError, "resample: ");
  EXPECT_ERROR(resample(x, 3, {.window = x[Slice{1}]}), std::invalid_argument, "shape (3,)");
  EXPECT_ERROR(resample(x, 3, {.domain = "space"}), std::invalid_argument, "space");
}

Grid exact_hilbert(const Array& x, int axis, std::int64_t n) {
  return reference::map_rows(x, axis, [&](Row row) {
    row.resize(n);
    Row spectrum = reference::dft(row);
    for (std::int64_t k = 1; k < n; ++k) spectrum[k] *= 2 * k < n ? 2.0L : 2 * k == n ? 1.0L : 0.0L;
    return sum_tones(spectrum, n);
  });
}

CISOID_DEVICE_SUITE(Hilbert);

TEST_P(Hilbert, MatchesTheDefinition) {
  for (const auto& [dtype, result] : {std::pair{float32, complex64}, {float64, complex128}}) {
    for (const int n : {1, 2, 3, 97, 250, 256}) {
      SCOPED_TRACE(testing::Message() << dtype << ", " << n);
      const Array x = transpose(noise({n, 3}, dtype, device()));
      const Array z = hilbert(x);
      EXPECT_EQ(z.device(), device());
      expect_matches(z, exact_hilbert(x, 1, n), result);
    }
  }
}

TEST_P(Hilbert, TheLastBinIsNyquistOnlyAtEvenLengths) {
  expect_values(hilbert(make({1, -1, 1, -1}, float64, device())), {1, -1, 1, -1});
  expect_values(hilbert(make({1, 0, 0}, float64, device())),
                {1, 1i / std::sqrt(3), -1i / std::sqrt(3)});
  expect_values(hilbert(make({1, 2, 3, 4}, float64, device())),
                {1. + 1i, 2. - 1i, 3. - 1i, 4. + 1i});
}

TEST_P(Hilbert, PadsOrCutsAnyAxis) {
  const Array x = flip(noise({2, 20, 3}, int16, device()));
  for (const int n : {15, 32}) {
    expect_matches(hilbert(x, {.N = n, .axis = 1}), exact_hilbert(x, 1, n), complex128);
  }
}

TEST_P(Hilbert, TurnsALongCosineIntoAPhasor) {
  for (const int n : {4096, 65537, 1 << 17}) {
    Row tone(n);
    for (int t = 0; t < n; ++t) tone[t] = reference::phasor(std::int64_t{1001} * t, n);
    const Array x = make(Values(tone.begin(), tone.end()), float32, device());
    EXPECT_LT(relative_l2_error(hilbert(x), tone), epsilon(float32)) << n;
  }
}

TEST_P(Hilbert, TakesMoreRowsThanAGridHasOrNone) {
  const Array z = hilbert(ones({70000, 2}, {.device = device()}));
  EXPECT_EQ(z.shape(), (Shape{70000, 2}));
  EXPECT_TRUE(all(z == 1).item<bool>());
  EXPECT_EQ(hilbert(noise({0, 8}, float32, device())).shape(), (Shape{0, 8}));
}

TEST_P(Hilbert, RowsDoNotAffectEachOther) {
  const Array x = make({1, NAN, 0, 0, 1, 2, 3, 4}, float32, device(), Shape{2, 4});
  expect_values(hilbert(x)[1], {1. + 1i, 2. - 1i, 3. - 1i, 4. + 1i});
}

TEST_P(Hilbert, AFusedEnvelopeHoldsNoLargeTemporary) {
  const Array x = noise({64, 4096}, float32, device());
  const auto envelope = fuse([](const Array& a) { return abs(hilbert(a)); });
  EXPECT_LT(relative_l2_error(envelope(x), abs(hilbert(x))), epsilon(float32));
  EXPECT_LT(peak_over_result(device(), [&] { return envelope(x); }), 1.2);
}

TEST_P(Hilbert, RefusesBadArguments) {
  const Array x = noise({4}, float64, device());
  EXPECT_ERROR(hilbert(noise({4}, complex64, device())), std::invalid_argument, "hilbert: ");
  EXPECT_ERROR(hilbert(x, {.N = 0}), std::invalid_argument, "hilbert: ");
  EXPECT_ERROR(hilbert(x[Slice{0, 0}]), std::invalid_argument, "hilbert: ");
  EXPECT_ERROR(hilbert(x, {.axis = 1}), AxisError, "hilbert: ");
}

}  // namespace
}  // namespace cisoid::test
