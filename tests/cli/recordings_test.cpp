// The tool on real recordings, against FFTW and direct sums in long double.
#include <fftw3.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "cli/tool.hpp"

namespace cisoid::test {
namespace {

void transform(std::vector<Exact>& x, int sign) {
  auto* data = reinterpret_cast<fftwl_complex*>(x.data());
  fftwl_plan plan = fftwl_plan_dft_1d(static_cast<int>(x.size()), data, data, sign, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
}

// The analytic signal of each row, one after another.
std::vector<Exact> analytic_rows(const Array& rows) {
  const std::int64_t n = rows.shape()[1];
  const Values values = values_of(rows);
  std::vector<Exact> result;
  for (auto first = values.begin(); first != values.end(); first += n) {
    std::vector<Exact> row(first, first + n);
    transform(row, FFTW_FORWARD);
    for (std::int64_t k = 0; k < n; ++k) {
      row[k] *= (k == 0 || 2 * k == n ? 1.0L : 2 * k < n ? 2.0L : 0.0L) / n;
    }
    transform(row, FFTW_BACKWARD);
    result.insert(result.end(), row.begin(), row.end());
  }
  return result;
}

// SciPy's resample_poly: a sinc under a Kaiser window with beta 5, whose taps sum to `up`.
std::vector<Exact> resampled(const std::vector<double>& x, std::int64_t up, std::int64_t down) {
  const std::int64_t period = std::max(up, down);
  const std::int64_t half = 10 * period;
  std::vector<long double> h;
  for (std::int64_t k = -half; k <= half; ++k) {
    const long double phase = std::numbers::pi_v<long double> * k / period;
    const long double t = static_cast<long double>(k) / half;
    h.push_back((k == 0 ? 1 : std::sin(phase) / phase) *
                std::cyl_bessel_il(0, 5 * std::sqrt(1 - t * t)));
  }
  const long double gain = up / std::accumulate(h.begin(), h.end(), 0.0L);
  const std::int64_t n = std::ssize(x);
  std::vector<Exact> y((n * up + down - 1) / down);
  for (std::int64_t j = 0; j < std::ssize(y); ++j) {
    const std::int64_t centre = j * down + half;
    long double total = 0;
    for (std::int64_t i = std::min(centre / up, n - 1); i >= 0 && centre - i * up <= 2 * half;
         --i) {
      total += x[i] * h[centre - i * up];
    }
    y[j] = gain * total;
  }
  return y;
}

Array samples_of(const std::string& path) {
  return io::read(path, {.device = Device::cpu()}).samples;
}

CISOID_TOOL_SUITE(Recordings);

TEST_P(Recordings, AGuitarIsResampledTo44100) {
  const auto guitar = data_file("audio/gc.wav");
  if (!guitar) GTEST_SKIP() << "needs audio/gc.wav under $CISOID_DATA";
  const std::vector<Exact> expected = resampled(samples_of(*guitar).to_vector<double>(), 147, 160);

  const std::string line = "resample --rate 44100 --quality standard --ends zeros";
  succeed(line, {*guitar, "out.npy"});
  EXPECT_EQ(load("out.npy").samples.dtype(), float32);
  EXPECT_LT(relative_l2_error(load("out.npy").samples, expected), epsilon(float32));

  EXPECT_EQ(run(line, {*guitar, "out.wav"}).status, 0);
  const io::Recording wav = load("out.wav");
  const Array in_range = clip(load("out.npy").samples, -1, 1 - 0x1p-15);
  EXPECT_LE(max(abs(wav.samples - in_range)).item<double>(), 0x1p-16);
  EXPECT_EQ(wav.rate, 44100);
  EXPECT_EQ(wav.format->name(), "int16");
}

TEST_P(Recordings, TheEnvelopeOfAnEcg) {
  const auto ecg = data_file("ecg/mitdb100_5min.npy");
  if (!ecg) GTEST_SKIP() << "needs ecg/mitdb100_5min.npy under $CISOID_DATA";
  std::vector<Exact> expected = analytic_rows(transpose(samples_of(*ecg)));
  for (Exact& value : expected) value = std::abs(value);

  succeed("envelope", {*ecg, "out.npy"});

  const Array got = load("out.npy").samples;
  EXPECT_EQ(got.shape(), (Shape{108000, 2}));
  EXPECT_EQ(got.dtype(), float64);
  EXPECT_LT(relative_l2_error(transpose(got), expected), epsilon(float64));
}

TEST_P(Recordings, RowsOfAGuitarTakeOneKernel) {
  const auto guitar = data_file("audio/gc.wav");
  if (!guitar) GTEST_SKIP() << "needs audio/gc.wav under $CISOID_DATA";
  const Array x = samples_of(*guitar);
  const Array rows = reshape(x[Slice{0, x.size() / 4096 * 4096}], {-1, 4096});
  save("rows.npy", rows);

  EXPECT_THAT(succeed("hilbert --axis -1 rows.npy out.npy --explain"), StartsWith("1 kernel"));

  EXPECT_EQ(load("out.npy").samples.dtype(), complex64);
  EXPECT_LT(relative_l2_error(load("out.npy").samples, analytic_rows(rows)), epsilon(float32));
}

}  // namespace
}  // namespace cisoid::test
