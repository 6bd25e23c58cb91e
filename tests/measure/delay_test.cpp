#include <functional>
#include <map>

#include "cisoid/fft.hpp"
#include "measure/scenes.hpp"

namespace cisoid::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

// A time in seconds must not pass for a whole number of samples.
static_assert(!std::is_convertible_v<double, decltype(EstimateDelayOptions::max_lag)>);

constexpr Weighting weightings[] = {Weighting::automatic, Weighting::plain, Weighting::phat};

CISOID_DEVICE_SUITE(EstimateDelay);

TEST_P(EstimateDelay, FindsTheDelayOfABandLimitedExcerpt) {
  struct Band {
    double lowest;
    double highest;
  };
  Uniform draw(7);
  for (const DType dtype : {float32, complex128}) {
    for (const Band band : {Band{0, 0.03}, {0, 0.45}, {0.2, 0.3}}) {
      for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const double delay = draw(-150, 150);
        const double gain = seed % 2 == 0 ? 1e-3 : -40;
        SCOPED_TRACE(testing::Message() << name(dtype) << " " << band.highest << " " << delay);
        const Array a = on(device(), dtype, tones(509, 0, band.lowest, band.highest, seed));
        const Array b =
            on(device(), dtype, gain * tones(400, delay, band.lowest, band.highest, seed) + 1);
        for (const Weighting weighting : weightings) {
          const DelayEstimate estimate = estimate_delay(a, b, {weighting});
          EXPECT_NEAR(estimate.delay.item<double>(), delay, 0.01);
          EXPECT_GT(estimate.confidence.item<double>(), 0.8);
        }
      }
    }
  }
}

void expect_delay(const Array& a, const Array& b, double delay) {
  for (const Weighting weighting : weightings) {
    EXPECT_NEAR(estimate_delay(a, b, {weighting}).delay.item<double>(), delay, 0.01)
        << Choice<Weighting>(weighting).name();
  }
}

TEST_P(EstimateDelay, PrefersASmallExactOverlapToANearlyPeriodicLargeOne) {
  const auto note = [&](DType dtype, double delay) {
    const Array t = places(2000, delay);
    return on(device(), dtype,
              phasor(0.0123 * t) + 0.5 * phasor(0.0246 * t) + 0.01 * tones(2000, delay, 0, 0.1));
  };
  for (const DType dtype : {float32, complex64}) {
    for (const double delay : {1300.0, -1500.37, 1550.5}) {
      expect_delay(note(dtype, 0), note(dtype, delay), delay);
    }
  }
}

// Two samples at the near end always match exactly, at a smaller lag than the true one.
TEST_P(EstimateDelay, FindsAShortSignalAnywhereInALongOne) {
  constexpr std::int64_t rows = 64;
  const Array pings = noise({rows, 50}, float32, device());
  for (const std::int64_t at : {0, 47, 300, 450}) {
    const Array recordings =
        pad(pings, {{0, 0}, {at, 450 - at}}) + 0.1 * noise({rows, 500}, float32, device(), 2);
    for (const Weighting weighting : weightings) {
      EXPECT_LT(largest_miss(estimate_delay(pings, recordings, {weighting}).delay, at), 0.2);
      EXPECT_LT(largest_miss(estimate_delay(recordings, pings, {weighting}).delay, -at), 0.2);
    }
  }
}

TEST_P(EstimateDelay, FindsATransientAtEitherEnd) {
  const auto click = [&](double centre, std::uint64_t seed) {
    return on(device(), float32, exp(-square(places(1000, centre)) / 4)) +
           1e-3 * noise({1000}, float32, device(), seed);
  };
  for (const double centre : {4, 15, 958}) {
    const DelayEstimate estimate = estimate_delay(click(centre, 1), click(centre + 37.3, 2));
    EXPECT_NEAR(estimate.delay.item<double>(), 37.3, 0.01) << centre;
    EXPECT_GT(estimate.confidence.item<double>(), 0.95) << centre;
  }
}

TEST_P(EstimateDelay, KeepsItsLongTapersForACleanDecayThatAnEndCuts) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto decay = [&](double delay) {
      return on(device(), float32,
                exp(places(1000, delay) / -10) * tones(1000, delay, 0, 0.4, seed));
    };
    expect_delay(decay(0), decay(3.4), 3.4);
  }
}

TEST_P(EstimateDelay, FindsTheRightCrestOfANarrowBand) {
  const auto burst = [&](double frequency, double centre) {
    const Array t = places(1000, centre);
    return on(device(), float32, exp(-square(t) / 1800) * phasor(frequency * t));
  };
  for (const double frequency : {0.46, 0.48}) {
    expect_delay(burst(frequency, 400), burst(frequency, 420.25), 20.25);
  }
  Uniform draw(3);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const double delay = draw(-300, 300);
    const double gain = seed % 2 == 0 ? 1 : -1;
    expect_delay(on(device(), float32, tones(1000, 0, 0.46, 0.49, seed)),
                 on(device(), float32, gain * tones(1000, delay, 0.46, 0.49, seed)), delay);
  }
}

TEST_P(EstimateDelay, FindsTheDelayOfASmoothPulse) {
  const auto pulse = [&](double sigma, double centre) {
    return on(device(), float32, exp(-square(places(1000, centre) / sigma) / 2));
  };
  for (const double sigma : {80, 150}) expect_delay(pulse(sigma, 480), pulse(sigma, 506.7), 26.7);
}

// Rows of a tone, two harmonics, a pulse train, and a weak fundamental under a second or a third
// harmonic. Each has its own frequency, phase and delay, and no harmonic passes 0.44.
struct PeriodicWaves {
  static constexpr std::int64_t rows = 120;
  Uniform draw{5};
  Array frequency = draw.column(rows, 0.02, 0.14);
  Array phase = draw.column(rows, 0, 1);
  Array delay = draw.column(rows, -0.24, 0.24) / frequency;

  [[nodiscard]] Array at(std::int64_t length, const Array& by) const {
    const std::vector<std::vector<double>> kinds = {
        {1}, {1, 0, 1}, std::vector<double>(8, 1), {0.05, 1}, {0.1, 0, 1}};
    const Array turns = frequency * (places(length, 0) - by) + phase;
    std::vector<Array> waves;
    for (const std::vector<double>& amplitudes : kinds) {
      Array wave = phasor(turns) * amplitudes[0];
      for (int k = 2; k <= std::ssize(amplitudes); ++k) {
        wave = wave + where(k * frequency < 0.44, amplitudes[k - 1] * phasor(k * turns), 0);
      }
      waves.push_back(wave);
    }
    return stack(waves);
  }
};

TEST_P(EstimateDelay, GivesAPeriodicSignalItsSmallestLag) {
  const PeriodicWaves waves;
  const auto check = [&](DType dtype, std::int64_t length, Weighting weighting) {
    SCOPED_TRACE(testing::Message() << name(dtype) << " " << length);
    // A complex tone matches at every lag, so it is left out.
    const Slice kinds{is_complex(dtype) ? 1 : 0};
    const Array a = on(device(), dtype, waves.at(length, 0 * waves.delay)[kinds]);
    const Array b = on(device(), dtype, waves.at(length, waves.delay)[kinds]);
    const DelayEstimate estimate = estimate_delay(a, b, {weighting});
    EXPECT_LT(largest_miss(estimate.delay, ravel(waves.delay)), 0.01)
        << Choice<Weighting>(weighting).name();
    EXPECT_LT(max(estimate.confidence).item<double>(), 0.5);
  };
  check(float32, 1000, Weighting::automatic);
  for (const Weighting weighting : weightings) check(float32, 250, weighting);
  check(complex64, 250, Weighting::plain);
}

TEST_P(EstimateDelay, GivesAPeriodicSignalTheSmallestOfItsFullestOverlaps) {
  const PeriodicWaves waves;
  const Array delay = abs(waves.delay);
  const Array a = on(device(), float32, waves.at(250, 0 * delay));
  const Array b = on(device(), float32, waves.at(400, delay));
  EXPECT_LT(largest_miss(estimate_delay(a, b, {Weighting::plain}).delay, ravel(delay)), 0.01);
  EXPECT_LT(largest_miss(estimate_delay(b, a, {Weighting::plain}).delay, -ravel(delay)), 0.01);
}

TEST_P(EstimateDelay, FindsAnImpulseAmongAFewSamples) {
  const Array a = array({0, 1, 0, 0, 0}, {.device = device()});
  EXPECT_NEAR(estimate_delay(a, roll(a, 2)).delay.item<double>(), 2, 1e-6);
}

TEST_P(EstimateDelay, BroadcastsViewsAlongAnAxisInsideFuse) {
  const Array a = on(device(), float32, flip(tones(200, 0, 0, 0.3)));
  const Array b =
      on(device(), float32, stack({tones(200, -2.5, 0, 0.3), tones(200, 17.25, 0, 0.3)}));
  const DelayEstimate estimate =
      fuse([&] { return estimate_delay(flip(a), transpose(b), {.axis = 0}); })();
  EXPECT_EQ(estimate.delay.device(), device());
  EXPECT_EQ(estimate.confidence.dtype(), float64);
  EXPECT_THAT(doubles(estimate.delay),
              ElementsAre(DoubleNear(-2.5, 1e-3), DoubleNear(17.25, 1e-3)));
  EXPECT_EQ(estimate_delay(a, b[Slice{0, 0}]).delay.shape(), Shape{0});
}

TEST_P(EstimateDelay, LooksNoFurtherThanTheLargestLag) {
  const Array x = noise({3000}, float32, device());
  const Array echoes = roll(x, 700) + 0.6 * roll(x, -9);
  EXPECT_NEAR(estimate_delay(x, echoes).delay.item<double>(), 700, 0.1);
  EXPECT_NEAR(estimate_delay(x, echoes, {.max_lag = 20}).delay.item<double>(), -9, 0.1);
  EXPECT_EQ(estimate_delay(x, echoes, {.max_lag = 0}).delay.item<double>(), 0);
}

TEST_P(EstimateDelay, ThePhaseTransformIgnoresHum) {
  const Array x = noise({3000}, float32, device());
  const Array hum = on(device(), float32, 30 * phasor(0.011 * places(3000, 0)));
  const DelayEstimate estimate = estimate_delay(x + hum, roll(x, 33) + hum, {Weighting::phat});
  EXPECT_NEAR(estimate.delay.item<double>(), 33, 0.05);
}

TEST_P(EstimateDelay, SeesThroughWhatIsFarStrongerAndInBoth) {
  const Array t = places(4000, 0);
  const std::map<std::string, Array> intruders = {
      {"hum and a harmonic", 100 * phasor(0.001 * t) + 30 * phasor(0.003 * t)},
      {"a whistle", 30 * phasor(0.11 * t)},
      {"drift", 1e-4 * square(t - 900)},
      {"a step", where(t > 1500, 50.0, 0.0)},
      {"clicks", where(t == 1200 || t == 3100, 500.0, 0.0)}};
  Uniform draw(9);
  for (const auto& [intruder, samples] : intruders) {
    for (const DType dtype : {float32, complex64}) {
      const double delay = draw(20, 400) * (dtype == float32 ? 1 : -1);
      const Array scene = noise({8192}, dtype, device());
      const Array later = ifft(fourier_shift(fft(scene), {delay}));
      const auto spoilt = [&](const Array& x) {
        return on(device(), dtype, x[Slice{2000, 6000}]) + on(device(), dtype, samples);
      };
      const DelayEstimate estimate = estimate_delay(spoilt(scene), spoilt(later));
      EXPECT_NEAR(estimate.delay.item<double>(), delay, 0.05) << intruder;
      EXPECT_GT(estimate.confidence.item<double>(), 0.5) << intruder;
    }
  }
}

TEST_P(EstimateDelay, DoubtsWhatTheSignalsCannotDecide) {
  using Signal = std::function<Array(double delay, std::uint64_t seed)>;
  const auto hiss = [](std::uint64_t seed) { return noise({4000}, float64, Device::cpu(), seed); };
  const std::map<std::string, Signal> signals = {
      {"a tone", [](double by, auto) { return phasor(0.013 * places(4000, by)); }},
      {"a noisy tone",
       [&](double by, auto seed) { return phasor(0.07 * places(4000, by)) + hiss(seed); }},
      {"a pulse train", [](double by, auto) { return power(cos(0.04 * places(4000, by)), 40); }},
      {"a ring-down",
       [&](double by, auto seed) {
         const Array t = places(4000, by);
         return exp(t / -600) * phasor(0.02 * t) + 0.01 * hiss(seed);
       }},
      {"unrelated walks",
       [&](double, auto seed) { return cumsum(hiss(seed) - mean(hiss(seed))); }}};
  Uniform draw(11);
  for (const auto& [kind, signal] : signals) {
    for (std::uint64_t seed = 1; seed < 5; ++seed) {
      const DType dtype = seed == 4 ? complex64 : float32;
      const Array a = on(device(), dtype, signal(0, seed));
      const Array b = on(device(), dtype, signal(draw(-200, 200), 10 + seed));
      EXPECT_LT(estimate_delay(a, b).confidence.item<double>(), 0.5) << kind << " " << seed;
      EXPECT_LT(estimate_delay(a, b, {.max_lag = 300}).confidence.item<double>(), 0.5) << kind;
    }
  }
}

TEST_P(EstimateDelay, DoubtsTwoEqualEchoesAndADelayPastTheLargestLag) {
  const Array x = noise({3000}, float32, device());
  const auto confidence = [&](const Array& y, OptionalCount max_lag) {
    return estimate_delay(x, y, {.max_lag = max_lag}).confidence.item<double>();
  };
  EXPECT_LT(confidence(roll(x, 40) + roll(x, -90), {}), 0.5);
  EXPECT_GT(confidence(roll(x, 40) + 0.5 * roll(x, -90), {}), 0.5);
  EXPECT_LT(confidence(roll(x, 40) + 0.5 * roll(x, -9), 20), 0.5);
}

TEST_P(EstimateDelay, HasNoConfidenceInWhatIsSilentConstantUnrelatedOrNotFinite) {
  const Array x = noise({3000}, float32, device());
  Array rows = stack({0 * x, 0 * x + 0.1, x, x, noise({3000}, float32, device(), 2), x});
  rows(2, 5).assign(not_a_number);
  rows(3, 2999).assign(infinity);
  for (const Weighting weighting : weightings) {
    for (const DelayEstimate& estimate :
         {estimate_delay(x, rows, {weighting}), estimate_delay(rows, x, {weighting})}) {
      EXPECT_THAT(doubles(estimate.delay),
                  ElementsAre(IsNan(), IsNan(), IsNan(), IsNan(), testing::_, DoubleNear(0, 1e-4)));
      EXPECT_THAT(doubles(estimate.confidence),
                  ElementsAre(0, 0, 0, 0, testing::Lt(0.15), testing::Gt(0.99)));
    }
  }
  EXPECT_EQ(estimate_delay(x[Slice{0, 1}], x[Slice{0, 1}]).confidence.item<double>(), 0);
}

TEST_P(EstimateDelay, NamesWhatIsWrong) {
  const Array x = noise({3, 8}, float32, device());
  EXPECT_ERROR(estimate_delay(x, slice(x, {0, 0})), std::invalid_argument, "has no samples");
  EXPECT_ERROR(estimate_delay(x, x(0, 0)), std::invalid_argument, "has no samples");
  EXPECT_ERROR(estimate_delay(x, x[Slice{1}]), std::invalid_argument, "do not broadcast");
  EXPECT_ERROR(estimate_delay(x, x, {.max_lag = -1}), std::invalid_argument, "max_lag is -1");
  EXPECT_ERROR(estimate_delay(x, x, {.axis = 2}), AxisError, "estimate_delay");
}

}  // namespace
}  // namespace cisoid::test
