// welch and its kin, stft and istft, against direct sums in long double.
#include <fstream>
#include <iterator>

#include "cisoid/spectra.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Row;

struct Cut {
  std::int64_t nperseg;
  std::int64_t noverlap;
  std::int64_t nfft;
  Trend trend;
};

Row row_of(const Array& x) { return reference::Grid(x).values; }

Row without_trend(Row segment, Trend trend) {
  const long double n = std::ssize(segment);
  Exact level = 0;
  Exact moment = 0;
  long double spread = 0;
  for (std::size_t j = 0; j < segment.size(); ++j) {
    const long double t = j - (n - 1) / 2;
    level += segment[j] / n;
    moment += segment[j] * t;
    spread += t * t;
  }
  for (std::size_t j = 0; j < segment.size(); ++j) {
    if (trend != Trend::none) segment[j] -= level;
    if (trend == Trend::linear && spread > 0) segment[j] -= moment / spread * (j - (n - 1) / 2);
  }
  return segment;
}

// Each whole segment's first bins, unscaled.
std::vector<Row> transforms(const Row& x, const Row& window, const Cut& cut, std::int64_t bins) {
  Row roots;
  for (std::int64_t k = 0; k < cut.nfft; ++k) {
    roots.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / cut.nfft));
  }
  std::vector<Row> all;
  for (auto start = 0L; start + cut.nperseg <= std::ssize(x); start += cut.nperseg - cut.noverlap) {
    const Row segment =
        without_trend({x.begin() + start, x.begin() + start + cut.nperseg}, cut.trend);
    Row& spectrum = all.emplace_back(bins);
    for (std::int64_t k = 0; k < bins; ++k) {
      for (std::int64_t j = 0; j < cut.nperseg; ++j) {
        spectrum[k] += segment[j] * window[j] * roots[j * k % cut.nfft];
      }
    }
  }
  return all;
}

long double gain_of(const Row& window, Scaling scaling, double fs) {
  long double total = 0;
  for (const Exact w : window) total += scaling == Scaling::density ? std::norm(w) : w.real();
  return scaling == Scaling::density ? total * fs : total * total;
}

Row cross_spectrum(const Row& x, const Row& y, const Row& window, const Cut& cut, bool onesided,
                   long double gain) {
  Row result(onesided ? cut.nfft / 2 + 1 : cut.nfft);
  const std::vector<Row> X = transforms(x, window, cut, std::ssize(result));
  const std::vector<Row> Y = transforms(y, window, cut, std::ssize(result));
  for (std::int64_t k = 0; k < std::ssize(result); ++k) {
    for (std::size_t s = 0; s < X.size(); ++s) result[k] += std::conj(X[s][k]) * Y[s][k];
    result[k] *= (onesided && k != 0 && 2 * k != cut.nfft ? 2 : 1) / gain / X.size();
  }
  return result;
}

Cut draw_cut(Draws& draws) {
  const auto nperseg = draws.one_of<std::int64_t>({5, 8, 17, 30, 64});
  return {nperseg, draws.between(-2, nperseg - 1), nperseg + draws.one_of({0, 0, 1, 7}),
          draws.one_of({Trend::none, Trend::constant, Trend::linear})};
}

// A GPU compiles kernels for nearly every draw.
int draw_count(Device device) { return device.is_cpu() ? 40 : 5; }

bool is_single(DType dtype) { return dtype == float32 || dtype == complex64 || dtype == int16; }

CISOID_DEVICE_SUITE(Welch);

TEST_P(Welch, DoublesOnlyTheBinsThatHaveAMirrorImage) {
  const WelchOptions options{.window = "boxcar", .detrend = "none"};
  for (const DType dtype : {float32, float64}) {
    const auto [f, odd] = welch(make({1, 0, 0, 0, 0}, dtype, device()), options);
    expect_values(f, {0, 0.2, 0.4});
    expect_values(odd, {0.2, 0.4, 0.4});
    expect_values(welch(make({1, 0, 0, 0}, dtype, device()), options).values, {0.25, 0.5, 0.25});
    expect_values(welch(make({3}, dtype, device()), options).values, {9});
  }
}

TEST_P(Welch, AutoAndCrossSpectraMatchTheDefinition) {
  Draws draws(1);
  for (int trial = 0; trial < draw_count(device()); ++trial) {
    SCOPED_TRACE(trial);
    const Cut cut = draw_cut(draws);
    const DType dtype = draws.one_of({float32, float64, complex64, complex128, int16, int32});
    const Shape shape{cut.nperseg + draws.between(0, 90), 2};
    const Array x = draws.view(shape, dtype, device());
    const Array y = draws.view(shape, dtype, device());
    const Array taper = get_window("hamming", cut.nperseg, {.device = Device::cpu()});
    const Scaling scaling = draws.one_of({Scaling::density, Scaling::spectrum});
    WelchOptions options{
        7.5, "hamming", cut.nperseg, cut.noverlap, cut.nfft, cut.trend, trial % 3 != 0, scaling, 0};
    if (trial % 2 == 0) options.window = taper;
    const bool onesided = options.return_onesided && !is_complex(dtype);
    const auto expected = [&](const Array& a, const Array& b) {
      return cross_spectrum(row_of(a(ellipsis, 1)), row_of(b(ellipsis, 1)), row_of(taper), cut,
                            onesided, gain_of(row_of(taper), scaling, 7.5));
    };

    const Array power = welch(x, options).values;
    const Array cross = csd(x, y, options).values;

    EXPECT_EQ(power.device(), device());
    EXPECT_EQ(power.dtype(), is_single(dtype) ? float32 : float64);
    EXPECT_EQ(cross.dtype(), is_single(dtype) ? complex64 : complex128);
    EXPECT_LT(relative_l2_error(power(ellipsis, 1), expected(x, x)), epsilon(power.dtype()));
    EXPECT_LT(relative_l2_error(cross(ellipsis, 1), expected(x, y)), epsilon(power.dtype()));
  }
}

TEST_P(Welch, FindsTheMeansOfSegmentsThatShareBlocks) {
  const Array x = cumsum(noise({1013}, float64, device()));
  for (const Cut& cut : {Cut{128, 64, 128, Trend::constant}, Cut{160, 96, 161, Trend::linear}}) {
    const Array taper = get_window("hann", cut.nperseg, {.device = Device::cpu()});
    const Array power =
        welch(x, {1, "hann", cut.nperseg, cut.noverlap, cut.nfft, cut.trend}).values;
    const auto expected = cross_spectrum(row_of(x), row_of(x), row_of(taper), cut, true,
                                         gain_of(row_of(taper), Scaling::density, 1));
    EXPECT_LT(relative_l2_error(power, expected), epsilon(float64));
  }
}

TEST_P(Welch, RemovesTheOffsetOfIntegersWithNoRounding) {
  const Array steps = rint(noise({3000}, float64, device()));
  const Array counts = astype(steps + 32768, uint16);
  EXPECT_LT(relative_l2_error(welch(counts, {.nperseg = 1000}).values,
                              welch(steps, {.nperseg = 1000}).values),
            epsilon(float32));
  const StftOptions options{.nperseg = 1000, .detrend = "linear", .boundary = "even"};
  EXPECT_LT(relative_l2_error(stft(counts, options).values, stft(steps, options).values),
            epsilon(float32));
}

TEST_P(Welch, OverflowsOnlyIfThePowerDoes) {
  const Array tone =
      astype(cos(arange(4096, {float64, device()}) * (std::numbers::pi / 2)), float32);
  const WelchOptions options{.window = "boxcar", .nperseg = 2048, .scaling = "spectrum"};
  EXPECT_NEAR(max(welch(tone * 1e18, options).values).item<double>(), 5e35, 1e30);
  const PeriodogramOptions slow{.fs = 4096e-20};
  EXPECT_NEAR(max(periodogram(tone * 1e-27, slow).values).item<double>(), 5e-35, 1e-40);
}

TEST_P(Welch, PeriodogramHoldsTheSignalsPower) {
  const Array x = noise({97}, float64, device());
  for (const std::int64_t nfft : {50, 97, 200}) {
    const Array density = periodogram(x, {.fs = 3, .nfft = nfft}).values;
    EXPECT_NEAR(sum(density).item<double>() * 3 / nfft, var(x[Slice{0, nfft}]).item<double>(),
                1e-14);
  }
}

TEST_P(Welch, MedianIgnoresABurstAndIsUnbiased) {
  Array x = noise({64 * 400}, float32, device());
  x[Slice{1000, 1100}].assign(1e4);
  const Array power = welch(x, {.nperseg = 64, .average = "median"}).values;
  EXPECT_NEAR(mean(power[Slice{2, -2}]).item<double>(), 2, 0.1);  // Uncorrected, it is 1.39.
  EXPECT_LT(relative_l2_error(csd(x, x, {.nperseg = 64, .average = "median"}).values, power), 2e-6);
}

TEST_P(Welch, CoherenceIsTheShareOfPowerThatIsExplained) {
  const Array x = noise({1 << 15}, float32, device(), 1);
  const Array y =
      x * array({{1.0F}, {3.0F}}, {.device = device()}) + noise({1 << 15}, float32, device(), 2);
  const auto shares =
      mean(coherence(x, y, {.nperseg = 64}).values, {.axis = 1}).to_vector<double>();
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(0.02), {0.5, 0.9}));
}

TEST_P(Welch, PadsTheShorterSignal) {
  const Array x = noise({40}, float64, device(), 1);
  const Array y = noise({25}, float64, device(), 2);
  EXPECT_LT(relative_l2_error(csd(x, y, {.nperseg = 8}).values,
                              csd(x, pad(y, {{0, 15}}), {.nperseg = 8}).values),
            1e-14);
}

TEST_P(Welch, TakesAFunctionToDetrendAndFuses) {
  const Array x = noise({3, 100}, float64, device());
  const Array expected = welch(x, {.nperseg = 16}).values;
  const WelchOptions options{.nperseg = 16, .detrend = [](const Array& segments) {
                               return segments - mean(segments, {.axis = -1, .keepdims = true});
                             }};
  EXPECT_LT(relative_l2_error(welch(x, options).values, expected), 1e-14);
  const auto fused =
      fuse([](const Array& rows, const Array& window) { return welch(rows, {.window = window}); });
  const Array window = get_window("hann", 16, {.device = device()});
  EXPECT_LT(relative_l2_error(fused(x, window).values, expected), 1e-14);
}

TEST_P(Welch, StoresNoSegments) {
  const Array x = noise({1 << 20}, float32, device());
  reset_peak_bytes(device());
  const std::int64_t before = device_info(device()).in_use_bytes;
  // The segments' powers alone would take 16 bytes a sample.
  EXPECT_EQ(welch(x, {.nperseg = 512, .noverlap = 448}).values.size(), 257);
  EXPECT_LT(device_info(device()).peak_bytes - before, 5 * x.size());
}

TEST_P(Welch, RefusesBadArguments) {
  using Invalid = std::invalid_argument;
  const Array x = noise({2, 16}, float32, device());
  const Array taps = ones({4}, {.device = device()});
  EXPECT_ERROR(welch(x, {.fs = 0}), Invalid, "welch: fs is 0");
  EXPECT_ERROR(welch(x, {.nperseg = 0}), Invalid, "nperseg");
  EXPECT_ERROR(welch(x, {.nperseg = 4, .noverlap = 4}), Invalid, "noverlap is 4");
  EXPECT_ERROR(welch(x, {.nperseg = 4, .nfft = 3}), Invalid, "nfft is 3");
  EXPECT_ERROR(welch(x, {.window = taps, .nperseg = 5}), Invalid, "shape (4,)");
  EXPECT_ERROR(welch(x, {.window = taps, .axis = 0}), Invalid, "the signal's 2");
  EXPECT_ERROR(welch(x, {.window = astype(taps, complex64)}), DTypeError, "must be real");
  EXPECT_ERROR(welch(x, {.detrend = [](const Array& s) { return s[0]; }}), Invalid, "keep their");
  EXPECT_ERROR(periodogram(x, {.axis = 2}), AxisError, "periodogram");
  EXPECT_ERROR(csd(x, noise({3, 16}, float32, device())), Invalid, "do not broadcast");
}

CISOID_DEVICE_SUITE(Stft);

TEST_P(Stft, MatchesTheDefinition) {
  Draws draws(2);
  for (int trial = 0; trial < draw_count(device()); ++trial) {
    SCOPED_TRACE(trial);
    const Cut cut = draw_cut(draws);
    const DType dtype = draws.one_of({float32, float64, complex64, complex128});
    const Array x = draws.view({cut.nperseg + draws.between(0, 90), 2}, dtype, device());
    const Row window = row_of(get_window("hamming", cut.nperseg));
    const std::int64_t bins = is_complex(dtype) ? cut.nfft : cut.nfft / 2 + 1;
    Row expected;
    for (const Row& spectrum : transforms(row_of(x(ellipsis, 1)), window, cut, bins)) {
      for (const Exact bin : spectrum) {
        expected.push_back(bin / std::sqrt(gain_of(window, Scaling::density, 4)));
      }
    }

    const auto [f, t, Z] = stft(x, {4, "hamming", cut.nperseg, cut.noverlap, cut.nfft, cut.trend,
                                    true, std::nullopt, false, 0, "psd"});

    EXPECT_EQ(Z.shape(), (Shape{f.size(), 2, t.size()}));
    EXPECT_EQ(t[-1].item<double>(),
              (cut.nperseg / 2.0 + (t.size() - 1) * (cut.nperseg - cut.noverlap)) / 4);
    EXPECT_LT(relative_l2_error(transpose(Z(Slice{}, 1)), expected), epsilon(dtype));
  }
}

TEST_P(Stft, ExtendsTheSignalAtItsEnds) {
  const auto sums = [&](StftBoundary boundary) {
    const StftOptions options{
        .window = "boxcar", .nperseg = 4, .noverlap = 0, .boundary = boundary};
    return stft(make({1, 2, 4, 8}, float64, device()), options).values[0] * 4;
  };
  expect_values(sums(StftBoundary::even), {4 + 2 + 1 + 2, 4 + 8 + 4 + 2});
  expect_values(sums(StftBoundary::odd), {-2 + 0 + 1 + 2, 4 + 8 + 12 + 14});
  expect_values(sums(StftBoundary::constant), {1 + 1 + 1 + 2, 4 + 8 + 8 + 8});
  expect_values(sums(StftBoundary::zeros), {1 + 2, 4 + 8});
}

TEST_P(Stft, SpectrogramHasEveryMode) {
  const Array x = noise({200}, float64, device());
  const auto in = [&](SpectrogramMode mode) {
    return spectrogram(x, {.nperseg = 15, .mode = mode}).values;
  };
  const Array Z = in(SpectrogramMode::complex);
  const Array magnitude = in(SpectrogramMode::magnitude);
  for (const SpectrogramMode mode : {SpectrogramMode::angle, SpectrogramMode::phase}) {
    EXPECT_LT(relative_l2_error(magnitude * exp(make_complex(0, in(mode))), Z), 1e-14);
  }
  const Array phase = in(SpectrogramMode::phase);
  EXPECT_LE(max(abs(phase[Slice{1}] - phase[Slice{0, -1}])).item<double>(), std::numbers::pi);
  EXPECT_LT(relative_l2_error(in(SpectrogramMode::psd)[Slice{1}], 2 * square(magnitude[Slice{1}])),
            1e-14);
}

TEST_P(Stft, SpectrogramIsMatlabs) {
  if (!data_file("matlab/spectrogram_x.txt")) GTEST_SKIP() << "needs CISOID_DATA";
  const auto read = [&](const std::string& name) {
    std::ifstream file(*data_file("matlab/spectrogram_" + name + ".txt"));
    return array(std::vector<double>(std::istream_iterator<double>(file), {}),
                 {.device = device()});
  };
  const auto [f, t, p] = spectrogram(read("x"), {10, "boxcar", 256, 128, 256, Trend::none});
  EXPECT_EQ(p.shape(), (Shape{129, 3}));
  EXPECT_LT(relative_l2_error(f, read("f")), 1e-15);
  EXPECT_LT(relative_l2_error(t, read("t")), 1e-15);
  EXPECT_LT(relative_l2_error(ravel(p), read("p")), 1e-14);
}

TEST_P(Stft, InverseKeepsTheTail) {
  const Array x = arange(1.0, 10.0, {.device = device()});
  const auto [t, y] = istft(stft(x, {.nperseg = 4, .noverlap = 2}).values, {.fs = 2});
  expect_values(y, {1, 2, 3, 4, 5, 6, 7, 8, 9, 0});
  expect_values(t, {0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5});
}

TEST_P(Stft, InverseReportsLostSamples) {
  const Array x = arange(1.0, 10.0, {.device = device()});
  const Array Z = stft(x, {.nperseg = 4, .noverlap = 0}).values;
  EXPECT_ERROR(istft(Z, {.noverlap = 0}), std::invalid_argument, "NOLA");
  EXPECT_ERROR(istft(Z, {.noverlap = -(1LL << 40)}), std::invalid_argument, "NOLA");
  EXPECT_ERROR(istft(Z, {.boundary = false}), std::invalid_argument, "a boundary");
  const auto fused =
      fuse([&](const Array& window) { return istft(Z, {.window = window, .noverlap = 0}); });
  EXPECT_ERROR(fused(get_window("hann", 4, {.device = device()})), std::invalid_argument, "NOLA");

  std::string warning;
  const Array y = istft(Z, {.noverlap = 0, .warn = [&](const auto& text) { warning = text; }}).x;
  EXPECT_THAT(warning, testing::HasSubstr("NOLA"));
  expect_values(y, {1, 2, 0, 4, 5, 6, 0, 8, 9, 0, 0, 0});
}

TEST_P(Stft, InverseRestoresAnySignal) {
  Draws draws(3);
  for (int trial = 0; trial < draw_count(device()); ++trial) {
    SCOPED_TRACE(trial);
    const auto [nperseg, overlap, nfft, trend] = draw_cut(draws);
    // Odd trials have fewer segments than overlap at one sample.
    const std::int64_t noverlap = trial % 2 == 1 ? nperseg - 1 : std::max(overlap, nperseg / 2);
    const std::int64_t n = nperseg + draws.between(0, trial % 2 == 1 ? 3 : 90);
    const DType dtype = draws.one_of({float32, float64, complex64, complex128});
    const StftScaling scaling = draws.one_of({StftScaling::spectrum, StftScaling::psd});
    const Array x = draws.view({n, 2}, dtype, device());
    StftOptions options{3, "hamming", nperseg, noverlap, nfft};
    options.axis = 0;
    options.scaling = scaling;
    if (trial % 2 == 1) options.boundary.reset();

    const auto [t, y] = istft(swapaxes(stft(x, options).values, 0, 2),
                              {3, "hamming", nperseg, noverlap, nfft, !is_complex(dtype),
                               options.boundary.has_value(), 0, 2, scaling});

    EXPECT_EQ(y.dtype(), dtype);
    EXPECT_EQ(y.shape(), (Shape{t.size(), 2}));
    EXPECT_LT(relative_l2_error(y[Slice{0, n}], x), epsilon(dtype));
  }
}

TEST_P(Stft, InverseRefusesBadArguments) {
  const Array Z = noise({5, 3}, complex64, device());
  EXPECT_ERROR(istft(Z[0]), std::invalid_argument, "shape (3,)");
  EXPECT_ERROR(istft(Z[Slice{0, 0}]), std::invalid_argument, "empty");
  EXPECT_ERROR(istft(Z[Slice{0, 1}]), std::invalid_argument, "one frequency");
  EXPECT_ERROR(istft(Z, {.time_axis = 0}), std::invalid_argument, "both axis 0");
  EXPECT_ERROR(istft(Z, {.nperseg = 12}), std::invalid_argument, "nfft is 8");
}

}  // namespace
}  // namespace cisoid::test
