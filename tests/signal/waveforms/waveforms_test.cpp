#include "cisoid/waveforms.hpp"

#include <cmath>
#include <numbers>

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

// exp(i phase) at each time, where the phase is the frequency's integral by Simpson's rule.
std::vector<Exact> swept(const Array& t, const std::function<double(double)>& frequency) {
  constexpr int steps = 2000;
  std::vector<Exact> phasors;
  for (const double end : t.to_vector<double>()) {
    long double total = frequency(0) + frequency(end);
    for (int k = 1; k < steps; ++k) total += (k % 2 == 0 ? 2 : 4) * frequency(end * k / steps);
    phasors.push_back(std::polar(1.0L, turn * total * end / (3 * steps)));
  }
  return phasors;
}

CISOID_DEVICE_SUITE(Waveforms);

TEST_P(Waveforms, ASweepsPhaseIsTheIntegralOfItsFrequency) {
  const Array t = transpose(abs(noise({7, 3}, float32, device())));
  const std::pair<ChirpOptions, double (*)(double)> sweeps[] = {
      {{"linear"}, [](double t) { return 2 + t / 2; }},
      {{"quadratic"}, [](double t) { return 2 + t * t / 16; }},
      {{.method = "quadratic", .vertex_zero = false},
       [](double t) { return 6 - (8 - t) * (8 - t) / 16; }},
      {{"logarithmic"}, [](double t) { return 2 * std::pow(3, t / 8); }},
      {{"hyperbolic"}, [](double t) { return 1 / (0.5 - t / 24); }}};
  for (auto [options, frequency] : sweeps) {
    const Array cosine = chirp(t, 2, 8, 6, options);
    EXPECT_EQ(cosine.dtype(), float64);
    options.complex = true;
    const Array z = chirp(t, 2, 8, 6, options);
    EXPECT_LT(relative_l2_error(z, swept(t, frequency)), 1e-13);
    EXPECT_LT(relative_l2_error(cosine, real(z)), 1e-14);
    EXPECT_LT(relative_l2_error(chirp(t, 2, 8, 2, options), swept(t, [](double) { return 2.0; })),
              1e-13);
  }
  const Array z =
      make_complex(sweep_poly(t, {0.25, -1, 0, 2}), sweep_poly(t, {0.25, -1, 0, 2}, {.phi = -90}));
  EXPECT_LT(relative_l2_error(z, swept(t, [](double t) { return (t / 4 - 1) * t * t + 2; })),
            1e-13);
}

TEST_P(Waveforms, ChirpsPhaseIsInDoublePrecision) {
  expect_values(chirp(array({1000.25F}, {.device = device()}), 0, 1, 2000), {-1});
}

TEST_P(Waveforms, GausspulseHasItsBandwidthAndCutoff) {
  const GausspulseOptions options{.fc = 5, .bw = 0.4, .bwr = -20, .retquad = true, .retenv = true};
  const Array t = linspace(-4, 4, 801, {.device = device()});
  const std::vector<Array> parts = gausspulse(t, options);
  ASSERT_EQ(parts.size(), 3U);
  const Array z = make_complex(parts[0], parts[1]);
  const auto level = [&](double f) {
    return abs(sum(z * exp(make_complex(0, -turn * f * t)))).item<double>();
  };
  EXPECT_NEAR(level(4) / level(5), 0.1, 1e-13);
  EXPECT_NEAR(level(6) / level(5), 0.1, 1e-13);
  EXPECT_LT(relative_l2_error(abs(z), parts[2]), 1e-14);
  const Array cutoff = full({}, gausspulse_cutoff(options), {.device = device()});
  expect_values(gausspulse(cutoff, options)[2], {1e-3});
}

TEST_P(Waveforms, PeriodicWavesTurnAtTheirShare) {
  const Array t = flip(array({2.75, 0.5, 0.125, 0.0, -1e-30}, {.device = device()})) * turn;
  expect_values(sawtooth(t), {1, -1, -0.75, 0, 0.5});
  expect_values(sawtooth(t, {.width = 0}), {-1, 1, 0.75, 0, -0.5});
  expect_values(sawtooth(t, {.width = 0.25}), {-1, -1, 0, 1.0 / 3, -1.0 / 3});
  expect_values(square_wave(t), {-1, 1, 1, -1, -1});
  const Array duty = array({1.0, 0.0, 0.1, 0.6, 0.8}, {.device = Device::cpu()});
  expect_values(square_wave(t, {.duty = duty}), {1, -1, -1, 1, 1});
  EXPECT_TRUE(all(isnan(square_wave(t, {.duty = 1.5}))).item<bool>());

  const Array late = 1e6 * noise({9}, float32, device());
  EXPECT_EQ(sawtooth(late).dtype(), float32);
  EXPECT_LT(relative_l2_error(sawtooth(late), sawtooth(astype(late, float64))), epsilon(float32));
}

TEST_P(Waveforms, UnitImpulseCountsFromEitherEnd) {
  expect_values(unit_impulse({2, 3}, {{1, -3}, int8, device()}), {0, 0, 0, 1, 0, 0});
  expect_values(unit_impulse({2, 2}, {.idx = -1, .device = device()}), {0, 0, 0, 1});
  expect_values(unit_impulse({}, {.device = device()}), {1});
}

TEST_P(Waveforms, MaxLenSeqHasAFlatCorrelationAndResumes) {
  for (const int nbits : {2, 5, 8, 13}) {
    const Array bits = max_len_seq(nbits, {.device = device()}).seq;
    const Array chips = 2 * bits - 1;
    const std::int64_t n = (1 << nbits) - 1;
    const Array expected = where(arange(n, {.device = device()}) == 0, n, -1);
    EXPECT_EQ(relative_l2_error(circular_correlate(chips, chips), expected), 0);

    const BitSequence head = max_len_seq(nbits, {.length = n / 3, .device = device()});
    const Array tail = max_len_seq(nbits, {head.state, n - n / 3, {}, device()}).seq;
    EXPECT_EQ(relative_l2_error(concatenate({head.seq, tail}), bits), 0);
  }
}

TEST_P(Waveforms, VectorstrengthIsTheMeanPhasor) {
  const Array events = array({1, 5, 9, 1'000'000'001}, {.device = device()});
  const auto [strength, phase] = vectorstrength(events, array({4.0, 8.0}, {.device = device()}));
  expect_values(strength, {1, 0.5});
  expect_values(phase, {turn / 4, turn / 8});
  EXPECT_EQ(vectorstrength(events, 4).phase.shape(), Shape());
}

TEST_P(Waveforms, RefusesBadArguments) {
  const Array t = noise({4}, float32, device());
  EXPECT_ERROR(chirp(t, 1, 0, 2), std::invalid_argument, "chirp: t1 is 0");
  EXPECT_ERROR(sweep_poly(astype(t, complex64), {1}), DTypeError, "sweep_poly: ");
  EXPECT_ERROR(gausspulse(t, {.bwr = 3}), std::invalid_argument, "bwr is 3");
  EXPECT_ERROR(unit_impulse({2, 0}), std::out_of_range, "position 0 is outside axis 1");
  EXPECT_ERROR(max_len_seq(64, {.taps = 1}), std::invalid_argument, "give a length");
  EXPECT_ERROR(vectorstrength(t, -1), std::invalid_argument, "must be positive");
}

}  // namespace
}  // namespace cisoid::test
