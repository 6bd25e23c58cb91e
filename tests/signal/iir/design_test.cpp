#include <algorithm>
#include <random>

#include "../fir/checks.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/filter_response.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/iir_design.hpp"
#include "support/warnings.hpp"

namespace cisoid::test {
namespace {

using std::invalid_argument;
using testing::ElementsAre;
using testing::HasSubstr;

Array on_cpu(const Reals& values) { return array(values, {.device = Device::cpu()}); }

// A form's value at any z or s, from its definition.
Exact value_at(const Ba& filter, Exact x) {
  const auto horner = [&](const Array& p) {
    Exact sum = 0;
    for (const auto& c : values_of(p)) sum = sum * x + Exact(c);
    return sum;
  };
  return horner(filter.b) / horner(filter.a);
}

Exact value_at(const Zpk& filter, Exact x) {
  Exact value = filter.k;
  for (const auto& zero : values_of(filter.z)) value *= x - Exact(zero);
  for (const auto& pole : values_of(filter.p)) value /= x - Exact(pole);
  return value;
}

Exact value_at(const Sos& filter, Exact x) {
  const Reals c = reals_of(filter);
  const auto quadratic = [&](std::size_t i) {
    return (Exact(c[i]) * x + Exact(c[i + 1])) * x + Exact(c[i + 2]);
  };
  Exact value = 1;
  for (std::size_t i = 0; i < c.size(); i += 6) value *= quadratic(i) / quadratic(i + 3);
  return value;
}

// At a fraction of Nyquist.
double loss_db(const auto& filter, long double frequency) {
  return static_cast<double>(
      -20 * std::log10(std::abs(value_at(filter, std::polar(1.0L, pi * frequency)))));
}

double analog_loss_db(const auto& filter, long double w) {
  return static_cast<double>(-20 * std::log10(std::abs(value_at(filter, Exact(0, w)))));
}

long double chebyshev(int n, long double x) {
  return x <= 1 ? std::cos(n * std::acos(x)) : std::cosh(n * std::acosh(x));
}

TEST(IirDesign, FamiliesFollowTheirFormulasInEveryBand) {
  const long double low = std::tan(pi * 0.2 / 2);
  const long double high = std::tan(pi * 0.45 / 2);
  for (const BandType type :
       {BandType::lowpass, BandType::highpass, BandType::bandpass, BandType::bandstop}) {
    const bool one_edge = type == BandType::lowpass || type == BandType::highpass;
    const Reals edges = one_edge ? Reals{0.2} : Reals{0.2, 0.45};
    for (const int n : {1, 2, 7, 64}) {
      const Sos flat = butter(n, edges, {.btype = type});
      const Sos first = cheby1(n, 0.5, edges, {.btype = type});
      const Sos second = cheby2(n, 50, edges, {.btype = type});
      for (const double f : {0.03, 0.19, 0.21, 0.3, 0.44, 0.5, 0.9}) {
        SCOPED_TRACE(testing::Message() << static_cast<int>(type) << ", " << n << ", " << f);
        const long double w = std::tan(pi * f / 2);
        long double x = one_edge ? w / low : std::abs(w - low * high / w) / (high - low);
        if (type == BandType::highpass || type == BandType::bandstop) x = 1 / x;
        const auto db = [](long double excess) { return 10 * std::log10(1 + excess); };
        EXPECT_NEAR(loss_db(flat, f), db(std::pow(x, 2 * n)), 1e-9);
        EXPECT_NEAR(loss_db(first, f), db((std::pow(10, 0.05L) - 1) * std::pow(chebyshev(n, x), 2)),
                    1e-9);
        EXPECT_NEAR(loss_db(second, f), db((1e5L - 1) / std::pow(chebyshev(n, 1 / x), 2)), 1e-9);
      }
    }
  }
}

TEST(IirDesign, EllipticFiltersRippleEquallyInBothBands) {
  for (const int n : {2, 3, 6, 9}) {
    SCOPED_TRACE(n);
    const Zpk filter = ellipap(n, 0.5, 80);
    EXPECT_NEAR(analog_loss_db(filter, 1), 0.5, 1e-12);
    // The stop band mirrors the pass band about a centre, so it starts where the loss reaches rs.
    double edge = 1;
    for (int bit = 8; bit > -50; --bit) {
      const Values zeros = values_of(filter.z);
      const double trial = edge + std::ldexp(1.0, bit);
      if (trial < zeros[n / 2 - 1].imag() && analog_loss_db(filter, trial) < 80) edge = trial;
    }
    Reals pass;
    Reals stop;
    for (int i = 0; i <= 3000; ++i) {
      const long double w = std::sin(pi * (i + 1e-3L) / 6000);
      pass.push_back(analog_loss_db(filter, w));
      stop.push_back(-analog_loss_db(filter, edge / w));
    }
    for (const auto& [losses, level] : {std::pair(pass, 0.5), {stop, -80.0}}) {
      int peaks = 0;
      for (std::size_t i = 0; i < losses.size(); ++i) {
        if (i > 0 && losses[i - 1] > losses[i]) continue;
        if (i + 1 < losses.size() && losses[i + 1] > losses[i]) continue;
        EXPECT_NEAR(losses[i], level, 2e-4);
        ++peaks;
      }
      EXPECT_EQ(peaks, n / 2 + 1);
    }
    EXPECT_GT(std::ranges::min(pass), -1e-12);
  }
  const Sos extreme = ellip(60, 0.01, 600, 0.3);
  EXPECT_NEAR(loss_db(extreme, 0.3), 0.01, 1e-9);
  EXPECT_NEAR(loss_db(extreme, 1), 600, 1e-9);
  // Most of these roots are within rounding of each other.
  const CaughtWarnings caught;
  EXPECT_NEAR(loss_db(ellip(512, 1, 100, 0.3), 0), 1, 1e-9);
}

TEST(IirDesign, BesselPolesAreThoseOfItsPolynomial) {
  EXPECT_THAT(reals_of(bessel<Ba>(4, 1.0, {.analog = true, .norm = "delay"}).a),
              is_near({1, 10, 45, 105, 105}, 1e-13));
  for (const int n : {1, 2, 25, 151}) {
    SCOPED_TRACE(n);
    // The delay is the flattest there is: these sums of the poles' odd powers are 1, 0, 0, ...
    const Values poles = values_of(besselap(n).p);
    const auto power_sum = [&](int power) {
      Exact sum = 0;
      for (const auto& pole : poles) sum += std::pow(-Exact(pole), -power);
      return static_cast<double>(sum.real());
    };
    for (int power = 3; power < std::min(2 * n, 12); power += 2) {
      EXPECT_NEAR(power_sum(power), 0, 1e-12);
    }
    EXPECT_NEAR(besselap(n).k.real(), 1, 1e-13);
    EXPECT_NEAR(loss_db(bessel(n, 0.3, {.norm = "mag"}), 0.3), 10 * std::log10(2), 1e-10);
  }
}

TEST(IirDesign, TheThreeFormsAgreeAndConvert) {
  const IirOptions options{.btype = "stop"};
  const Sos sos = ellip(3, 1, 40, {0.3, 0.5}, options);
  const Ba ba = ellip<Ba>(3, 1, 40, {0.3, 0.5}, options);
  const Zpk zpk = ellip<Zpk>(3, 1, 40, {0.3, 0.5}, options);
  const Exact x(0.3, 1.1);
  for (const Exact value :
       {value_at(sos, x), value_at(ba, x), value_at(zpk2sos(zpk), x), value_at(zpk2tf(zpk), x),
        value_at(tf2sos(ba), x), value_at(tf2zpk(ba), x), value_at(sos2tf(sos), x),
        value_at(sos2zpk(sos), x)}) {
    EXPECT_LT(std::abs(value - value_at(zpk, x)), 1e-13);
  }
}

TEST(IirDesign, SmallCoefficientsAreNotZeros) {
  EXPECT_THAT(values_of(sos2zpk(butter(12, 0.004)).z), testing::Each(std::complex(-1.0)));
  EXPECT_EQ(normalize({on_cpu({0, 1e-30, 1}), on_cpu({2, 1})}).b.size(), 2);
  EXPECT_THAT(reals_of(sos2tf({on_cpu({0, 0, 1, 0, 1, 1})}).b), ElementsAre(0, 1));
}

TEST(IirDesign, AGainBeyondRangeIsSharedAmongSections) {
  const Sos sos = butter(512, 0.001);
  EXPECT_NEAR(loss_db(sos, 0.001), 10 * std::log10(2), 1e-7);
  EXPECT_NEAR(loss_db(butter(40, 0.02, {.dtype = float32}), 0), 0, 0.01);
  EXPECT_ERROR(butter<Zpk>(512, 0.001), invalid_argument, "use second-order sections");
}

TEST(IirDesign, RootsMultiplyBackToTheirPolynomial) {
  // Noise has roots that stand apart, and a binomial has them all in one place.
  for (const Array& b :
       {noise({4}, complex128, Device::cpu()), noise({40}, complex128, Device::cpu()),
        noise({301}, float64, Device::cpu()), butter<Ba>(20, 0.5).b,
        on_cpu({1e-9, 1, 1, 1e-9, 0})}) {
    const Ba filter{b, on_cpu({1})};
    const Zpk zpk = tf2zpk(filter);
    EXPECT_EQ(zpk.z.size(), b.size() - 1);
    for (const Exact x : {Exact(0.6, 0.8), Exact(0.96, -0.28)}) {
      EXPECT_LT(std::abs(value_at(zpk, x) / value_at(filter, x) - 1.0L), 1e-12) << b.size();
    }
  }
}

TEST(IirDesign, EveryPairingHoldsAnyRealFilter) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> part(-0.7, 0.7);
  const auto roots = [&](std::size_t count) {
    Values values;
    while (values.size() < count) {
      values.emplace_back(part(random),
                          values.size() + 1 < count && random() % 2 ? part(random) : 0);
      if (values.back().imag() != 0) values.push_back(std::conj(values.back()));
    }
    return make(values, complex128, Device::cpu());
  };
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t poles = 1 + random() % 7;
    const Zpk zpk{roots(random() % (poles + 1)), roots(poles), -3};
    for (const Pairing pairing : {Pairing::nearest, Pairing::keep_odd, Pairing::minimal}) {
      const Sos sos = zpk2sos(zpk, {.pairing = pairing});
      EXPECT_EQ(sos.sections.shape()[0], (poles + 1) / 2);
      EXPECT_NEAR(loss_db(sos, 0.37), loss_db(zpk, 0.37), 1e-12);
    }
  }
}

TEST(IirDesign, TransformationsAreChangesOfVariable) {
  const Zpk zpk = ellipap(3, 1, 30);
  const Ba ba = zpk2tf(zpk);
  const Exact s(0.4, 1.3);
  const auto check = [&](const Ba& moved_ba, const Zpk& moved_zpk, Exact old_s) {
    EXPECT_LT(std::abs(value_at(moved_ba, s) - value_at(zpk, old_s)), 1e-14);
    EXPECT_LT(std::abs(value_at(moved_zpk, s) - value_at(zpk, old_s)), 1e-14);
  };
  check(lp2lp(ba, 3), lp2lp_zpk(zpk, 3), s / 3.0L);
  check(lp2hp(ba, 3), lp2hp_zpk(zpk, 3), 3.0L / s);
  check(lp2bp(ba, 3, 2), lp2bp_zpk(zpk, 3, 2), (s * s + 9.0L) / (2.0L * s));
  check(lp2bs(ba, 3, 2), lp2bs_zpk(zpk, 3, 2), 2.0L * s / (s * s + 9.0L));
  check(bilinear(ba, 3), bilinear_zpk(zpk, 3), 6.0L * (s - 1.0L) / (s + 1.0L));
}

TEST(IirDesign, OrdersAreTheLeastThatMeetTheSpecification) {
  const std::pair<Reals, Reals> bands[] = {
      {{0.2}, {0.27}}, {{0.6}, {0.4}}, {{0.2, 0.5}, {0.1, 0.6}}, {{0.1, 0.6}, {0.2, 0.5}}};
  const std::pair<IirFamily, decltype(&buttord)> families[] = {{IirFamily::butter, buttord},
                                                               {IirFamily::cheby1, cheb1ord},
                                                               {IirFamily::cheby2, cheb2ord},
                                                               {IirFamily::ellip, ellipord}};
  for (int type = 0; type < 4; ++type) {
    const Reals& wp = bands[type].first;
    const Reals& ws = bands[type].second;
    const auto meets = [&](const Sos& filter) {
      return std::ranges::all_of(wp, [&](double f) { return loss_db(filter, f) < 1 + 1e-9; }) &&
             std::ranges::all_of(ws, [&](double f) { return loss_db(filter, f) > 60 - 1e-9; });
    };
    for (const auto& [family, find] : families) {
      SCOPED_TRACE(testing::Message() << type << ", " << static_cast<int>(family));
      const auto [N, Wn] = find(wp, ws, 1, 60, {});
      const IirfilterOptions options{
          .rp = 1, .rs = 60, .btype = static_cast<BandType>(type), .ftype = family};
      EXPECT_TRUE(meets(iirfilter(N, Wn, options)));
      EXPECT_FALSE(meets(iirfilter(N - 1, Wn, options)));
      EXPECT_TRUE(meets(iirdesign(wp, ws, 1, 60, {.ftype = family})));
    }
  }
}

TEST(IirDesign, NotchesAndCombsHaveTheirWidths) {
  const double half_power = 10 * std::log10(2);
  // At a quarter of fs the band is symmetric.
  EXPECT_GT(loss_db(iirnotch(0.5, 10), 0.5), 250);
  EXPECT_NEAR(loss_db(iirnotch<Zpk>(0.5, 10), 0.525), half_power, 1e-12);
  EXPECT_NEAR(loss_db(iirpeak<Ba>(0.5, 10), 0.475), half_power, 1e-12);
  EXPECT_NEAR(loss_db(iirpeak(0.3, 10), 0.3), 0, 1e-12);
  for (const bool pass_zero : {false, true}) {
    for (const CombType type : {CombType::notch, CombType::peak}) {
      const Ba comb = iircomb(0.2, 10, {.ftype = type, .pass_zero = pass_zero});
      EXPECT_NEAR(loss_db(comb, pass_zero ? 0.4 : 0.5), 0, 1e-12);
      const double tooth = pass_zero == (type == CombType::peak) ? 0.4 : 0.5;
      EXPECT_NEAR(loss_db(comb, tooth + 0.01), half_power, 1e-12);
    }
  }
  EXPECT_NEAR(loss_db(gammatone(2000, "iir", {.fs = 16000}), 0.25), 0, 1e-7);
  EXPECT_NEAR(loss_db(gammatone(2000, "fir", {.fs = 16000}), 0.25), 0, 0.01);
}

TEST(IirDesign, WarnsIfRoundingMakesAFilterUnstable) {
  CaughtWarnings caught;
  static_cast<void>(butter<Ba>(8, 0.05));
  static_cast<void>(butter(16, 0.001));
  EXPECT_THAT(caught.messages, testing::IsEmpty());
  static_cast<void>(butter<Ba>(16, 0.001));
  static_cast<void>(butter(2, 1e-6, {.dtype = float32}));
  EXPECT_THAT(caught.messages,
              ElementsAre(HasSubstr("second-order sections"), HasSubstr("float64")));
}

TEST(IirDesign, RefusesBadArguments) {
  EXPECT_ERROR(butter(1'000'000'000, 0.1), invalid_argument, "from 0 to 512");
  EXPECT_ERROR(butter(4, 1000), invalid_argument, "give fs");
  EXPECT_ERROR(butter(4, std::nan("")), invalid_argument, "finite");
  EXPECT_ERROR(butter(4, {0.1, 0.2}), invalid_argument, "set btype");
  EXPECT_ERROR(butter(4, 0.1, {.btype = "notch"}), invalid_argument, "btype: 'notch'");
  EXPECT_ERROR(butter(4, 0.1, {.analog = true, .fs = 8}), invalid_argument, "no fs");
  EXPECT_ERROR(butter(4, 0.1, {.dtype = int32}), DTypeError, "float32");
  EXPECT_ERROR(ellip(4, 3, 2, 0.1), invalid_argument, "more than rp");
  EXPECT_ERROR(iirfilter(4, {0.1, 0.2}, {.ftype = "cheby1"}), invalid_argument, "needs rp");
  EXPECT_ERROR(iirdesign(0.2, 0.200001, 1, 60, {.ftype = "butter"}), invalid_argument, "widen");
  EXPECT_ERROR(buttord(0.2, 0.2, 1, 60), invalid_argument, "transition");
  EXPECT_ERROR(iircomb(1e-12, 30), invalid_argument, "2^24");
  EXPECT_ERROR(zpk2sos({make({{0, 1}}, complex128, Device::cpu()), Array()}), invalid_argument,
               "no conjugate");
  EXPECT_ERROR(tf2zpk({on_cpu(Reals(5000, 1)), on_cpu({1})}), invalid_argument, "up to 2048");
  EXPECT_ERROR(tf2zpk({on_cpu({1}), on_cpu({0})}), invalid_argument, "not 0");
  EXPECT_ERROR(freqz_sos({on_cpu({1, 2, 3})}), invalid_argument, "rows of 6");
}

CISOID_DEVICE_SUITE(IirResponse);

TEST_P(IirResponse, MatchesTheDefinition) {
  const Reals w{1e-4, 0.3, -2, 3.1, 9};
  const Array given = array(w, {.device = device()});
  const Sos sos = cheby1(6, 1, 1e-4, {.device = device()});
  const Zpk zpk = ellip<Zpk>(5, 1, 40, 0.3);
  const Ba ba{noise({3}, complex128, device()), noise({5}, float64, device())};
  const auto check = [&](const FrequencyResponse& got, const auto& filter, bool analog) {
    EXPECT_EQ(got.h.device(), device());
    EXPECT_EQ(reals_of(got.w), w);
    for (std::size_t i = 0; i < w.size(); ++i) {
      const Exact x = analog ? Exact(0, w[i]) : std::polar<long double>(1, w[i]);
      EXPECT_LT(std::abs(Exact(values_of(got.h)[i]) / value_at(filter, x) - 1.0L), 1e-10) << w[i];
    }
  };
  check(freqz_sos(sos, {.worN = given}), sos, false);
  check(freqz_zpk(zpk, {.worN = given}), zpk, false);
  check(freqs(ba, {.worN = given}), ba, true);
  check(freqs_zpk(zpk, {.worN = given}), zpk, true);
  EXPECT_THAT(reals_of(freqz_sos(sos, {.worN = 4, .whole = true, .fs = 8}).w),
              ElementsAre(0, 2, 4, 6));
  EXPECT_THAT(reals_of(findfreqs(buttap(1), 4)), is_near({0.01, 0.1, 1, 10}));
}

TEST_P(IirResponse, GroupDelayIsTheSlopeOfThePhase) {
  const Sos sos = cheby1(5, 1, 0.4, {.device = device()});
  for (const auto& [w, gd] :
       {group_delay(sos, {.worN = 19}), group_delay(sos2tf(sos), {.worN = 19})}) {
    for (int i = 0; i < 17; ++i) {
      const auto at = [&, omega = reals_of(w)[i]](long double offset) {
        return value_at(sos, std::polar(1.0L, omega + offset));
      };
      EXPECT_NEAR(reals_of(gd)[i], std::arg(at(-1e-6L) / at(1e-6L)) / 2e-6L, 1e-8);
    }
  }
  CaughtWarnings caught;
  EXPECT_THAT(reals_of(group_delay(Ba{on_cpu({1, -1}), on_cpu({1})}, {.worN = 2}).gd),
              is_near({0, 0.5}));
  EXPECT_THAT(caught.messages, ElementsAre(HasSubstr("singular at 1 ")));
}

TEST_P(IirResponse, DesignsInsideFuseCanBeRead) {
  const auto scaled = fuse([](const Array& x) {
    const Sos sos = tf2sos(butter<Ba>(1, 0.5));
    EXPECT_EQ(sos.sections.device(), Device::cpu());
    return x * reals_of(sos)[0] * abs(freqz_sos(sos, {.worN = 1}).h.to(x.device()));
  });
  EXPECT_THAT(reals_of(scaled(make({6}, float64, device()))), is_near({3}));
  EXPECT_ERROR(
      fuse([](const Array& b) { return tf2zpk({b, b}).z; })(make({1, 2}, float64, device())),
      TraceError, "capture");
}

}  // namespace
}  // namespace cisoid::test
