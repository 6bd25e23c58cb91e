// Both forms of firls, since one solver serves them.
#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "checks.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/matlab.hpp"

namespace cisoid::test {
namespace {

using matlab::FilterType;
using Column = std::vector<long double>;

CISOID_DEVICE_SUITE(Firls);

struct Problem {
  std::int64_t numtaps;
  Reals edges;
  Reals amplitudes;
  Reals weights;
  std::optional<FilterType> type{};
};

struct Node {
  long double f;
  long double root_weight;
  long double desired;
};

// Three-point Gauss-Legendre panels, which shrink towards 0 under a differentiator's weight.
std::vector<Node> quadrature(const Problem& problem) {
  std::vector<Node> nodes;
  for (std::size_t i = 0; i < problem.edges.size(); i += 2) {
    const long double first = problem.amplitudes[i];
    const long double last = problem.amplitudes[i + 1];
    const bool relative = problem.type == FilterType::differentiator && (first != 0 || last != 0);
    const long double start = relative && problem.edges[i] == 0 ? 2e-5 : problem.edges[i];
    const long double stop = problem.edges[i + 1];
    for (long double left = start; left < stop;) {
      const long double right =
          std::min(stop, left + (relative ? std::min(left / 40, 1e-3L) : 1e-3L));
      for (const int side : {-1, 0, 1}) {
        const long double f = (left + right + side * std::sqrt(0.6L) * (right - left)) / 2;
        const long double weight =
            (right - left) * (side == 0 ? 8 : 5) / 18 * problem.weights[i / 2];
        nodes.push_back({f, std::sqrt(weight) / (relative ? f / 2 : 1),
                         first + (last - first) * (f - start) / (stop - start)});
      }
      left = right;
    }
  }
  return nodes;
}

// Least squares by modified Gram-Schmidt. The last column is the right-hand side.
Column fit(std::vector<Column> columns) {
  const std::size_t n = columns.size() - 1;
  const auto dot = [](const Column& a, const Column& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L);
  };
  std::vector<Column> shares(n, Column(n + 1));
  for (std::size_t i = 0; i < n; ++i) {
    const long double energy = dot(columns[i], columns[i]);
    for (std::size_t j = i + 1; j <= n; ++j) {
      shares[i][j] = dot(columns[i], columns[j]) / energy;
      for (std::size_t k = 0; k < columns[j].size(); ++k)
        columns[j][k] -= shares[i][j] * columns[i][k];
    }
  }
  Column x(n);
  for (std::size_t i = n; i-- > 0;) {
    x[i] = shares[i][n];
    for (std::size_t j = i + 1; j < n; ++j) x[i] -= shares[i][j] * x[j];
  }
  return x;
}

// The definition, with no closed form and no normal equations.
Reals numerical_design(const Problem& problem) {
  const std::vector<Node> nodes = quadrature(problem);
  const std::int64_t unknowns = (problem.numtaps + (problem.type ? 0 : 1)) / 2;
  std::vector<Column> columns(unknowns + 1);
  for (const auto& [f, root_weight, desired] : nodes) {
    for (std::int64_t k = 0; k < unknowns; ++k) {
      const long double t = k - (problem.numtaps - 1) / 2.0L;
      const long double term = !problem.type                         ? std::cos(pi * f * t)
                               : problem.type == FilterType::hilbert ? std::sin(pi * f * t)
                                                                     : -std::sin(pi * f * t);
      columns[k].push_back(root_weight * (t == 0 ? 1 : 2) * term);
    }
    columns.back().push_back(root_weight * desired);
  }
  const Column x = fit(columns);
  Reals half(x.begin(), x.end());
  half.resize((problem.numtaps + 1) / 2);
  return mirrored(half, problem.numtaps, problem.type ? -1 : 1);
}

// Bands with narrow gaps, so that the taps are well determined.
Problem random_problem(std::mt19937_64& random, std::optional<FilterType> type) {
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Problem problem{static_cast<std::int64_t>(2 + random() % 24), {}, {}, {}, type};
  const int count = 1 + static_cast<int>(random() % 4);
  for (int band = 0; band < count; ++band) {
    const bool from_zero = band == 0 && random() % 2 == 0;
    const bool stops = band % 2 == 1 && random() % 2 == 0;
    problem.edges.push_back(1.0 * band / count + (from_zero ? 0 : uniform(0.001, 0.05)));
    problem.edges.push_back((band + 1.0) / count - uniform(0.001, 0.05));
    problem.amplitudes.push_back(stops || (type && from_zero) ? 0 : uniform(0, 2));
    problem.amplitudes.push_back(stops ? 0 : uniform(0, 2));
    problem.weights.push_back(uniform(0.1, 10));
  }
  return problem;
}

Reals matlab_taps(std::int64_t n, const Reals& f, const Reals& a, matlab::FirlsOptions options,
                  Device device) {
  options.device = device;
  return reals_of(matlab::firls(n, f, a, options));
}

TEST_P(Firls, MatchesSciPy) {
  const Array taps = firls(9, {0, 100, 150, 300, 400, 500}, {0, 0, 1, 2, 0, 0},
                           {.weight = {1, 3, 2}, .fs = 1000, .device = device()});
  EXPECT_EQ(taps.device(), device());
  EXPECT_THAT(reals_of(taps),
              is_near(mirrored({0.07978966125546164, 0.04527426912446311, -0.4623680466581696,
                                -0.02148201058564824, 0.694821743010647},
                               9)));
  EXPECT_EQ(firls(3, {0, 1}, {1, 0}, {.dtype = float32, .device = device()}).dtype(), float32);
}

TEST_P(Firls, MinimisesTheErrorAtOddAndEvenLengths) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 16; ++trial) {
    const Problem problem = random_problem(random, {});
    const Array taps = firls(problem.numtaps, problem.edges, problem.amplitudes,
                             {.weight = problem.weights, .device = device()});
    EXPECT_THAT(reals_of(taps), is_near(numerical_design(problem), 1e-12)) << trial;
  }
}

TEST_P(Firls, MinimisesTheErrorForAntisymmetricTypes) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 24; ++trial) {
    const FilterType type = trial % 2 == 0 ? FilterType::hilbert : FilterType::differentiator;
    const Problem problem = random_problem(random, type);
    EXPECT_THAT(matlab_taps(problem.numtaps - 1, problem.edges, problem.amplitudes,
                            {.w = problem.weights, .ftype = type}, device()),
                is_near(numerical_design(problem), 1e-10))
        << trial;
  }
}

TEST_P(Firls, FollowsASlopeAcrossAVeryNarrowBand) {
  const Problem problem{11, {0, 0.4, 0.5, 0.5 + 1e-9, 0.6, 1}, {1, 1, 0, 3, 0, 0}, {1, 1e7, 1}};
  const Array taps =
      firls(11, problem.edges, problem.amplitudes, {.weight = problem.weights, .device = device()});
  EXPECT_THAT(reals_of(taps), is_near(numerical_design(problem), 1e-11));
}

TEST_P(Firls, IllConditionedDesignsHoldInAndBetweenTheirBands) {
  for (const Problem& problem :
       std::vector<Problem>{{101, {0, 0.1, 0.5, 1}, {1, 1, 0, 0}, {1, 1}},
                            {100, {0, 0.1, 0.5, 1}, {1, 1, 0, 0}, {1e-300, 1e-300}},
                            {1001, {0, 0.2, 0.3, 1}, {1, 1, 0, 0}, {1, 10}},
                            {201, {0, 0.1, 0.3, 0.5, 0.8, 1}, {0, 0, 1, 1, 0, 0}, {1, 1, 1}},
                            {201, {0.2, 0.3, 0.6, 0.7}, {1, 1, 0, 0}, {1e308, 1e308}}}) {
    const Values taps = values_of(firls(problem.numtaps, problem.edges, problem.amplitudes,
                                        {.weight = problem.weights, .device = device()}));
    for (int i = 0; i <= 2000; ++i) {
      const double f = i / 2000.0;
      const double gain = gain_at(taps, f);
      ASSERT_LT(gain, 1 + 1e-6) << problem.numtaps << " taps at " << f;
      for (std::size_t k = 0; k < problem.edges.size(); k += 2) {
        if (f < problem.edges[k] || f > problem.edges[k + 1]) continue;
        ASSERT_NEAR(gain, problem.amplitudes[k], 1e-6) << problem.numtaps << " taps at " << f;
      }
    }
  }
}

// As the gap widens, the design passes from the quick solver to the careful one.
TEST_P(Firls, GetsSteadilyBetterAsItsEquationsGetWorse) {
  double last_ripple = 1;
  for (int hundredths = 1; hundredths <= 24; ++hundredths) {
    const double stop = 0.3 + hundredths / 100.0;
    const Values taps =
        values_of(firls(151, {0, 0.3, stop, 1}, {1, 1, 0, 0}, {.device = device()}));
    double ripple = 0;
    for (int i = 0; i <= 200; ++i) {
      ripple = std::max({ripple, std::abs(gain_at(taps, 0.3 * i / 200) - 1),
                         gain_at(taps, stop + (1 - stop) * i / 200),
                         gain_at(taps, 0.3 + (stop - 0.3) * i / 200) - 1});
    }
    EXPECT_LT(ripple, std::max(last_ripple, 1e-6)) << stop;
    last_ripple = ripple;
  }
}

TEST_P(Firls, SeamlessBandsGiveTheSincPastTheSolversLimit) {
  std::vector<Exact> sinc;
  for (int k = -20000; k <= 20000; ++k)
    sinc.emplace_back(0.3 * exact_sinc(0.3 * static_cast<long double>(k)));
  const Array taps = firls(40001, {0, 0.3, 0.3, 1}, {1, 1, 0, 0}, {.device = device()});
  EXPECT_LT(relative_l2_error(taps, sinc), 1e-14);
}

TEST_P(Firls, MatlabCountsTheRestAsAStopBandIfBandsAreSeamless) {
  const Reals whole{0, 0.2, 0.2, 0.4, 0.4, 0.7, 0.7, 1};
  for (const std::int64_t n : {8, 9}) {
    Problem problem{n + 1, whole, {0, 0, 1, 2, 2, -1, 0, 0}, {3, 3, 3, 3}};
    EXPECT_THAT(matlab_taps(n, {0.2, 0.4, 0.4, 0.7}, {1, 2, 2, -1}, {.w = {3, 3}}, device()),
                is_near(numerical_design(problem), 1e-12));
    problem.type = FilterType::hilbert;
    EXPECT_THAT(matlab_taps(n, {0.2, 0.4, 0.4, 0.7}, {1, 2, 2, -1}, {.ftype = "h"}, device()),
                is_near(numerical_design(problem), 1e-12));
  }
  EXPECT_THAT(matlab_taps(4, {0.2, 0.4, 0.4, 0.7}, {1, 2, 2, 1}, {.w = {1, 2}}, device()),
              is_near(numerical_design({5, {0.2, 0.4, 0.4, 0.7}, {1, 2, 2, 1}, {1, 2}}), 1e-12));
}

TEST_P(Firls, MatlabSymmetricCheckValues) {
  // MATLAB's own output, as published in SciPy's tests.
  EXPECT_THAT(matlab_taps(10, {0, 0.5, 0.5, 1}, {1, 1, 0, 0}, {.w = {1, 2}}, device()),
              is_near(mirrored({0.058545300496815, -0.014233383714318, -0.104688258464392,
                                0.012403323025279, 0.317930861136062, 0.488047220029700},
                               11)));
  EXPECT_THAT(matlab_taps(5, {0, 0.4, 0.6, 1}, {1, 1, 0, 0}, {}, device()),
              is_near(mirrored({-0.082194823128844, 0.129942881778176, 0.456577692597279}, 6)));
  EXPECT_THAT(matlab_taps(5, {0, 0.4, 0.6, 1}, {0, 0, 1, 1}, {}, device()),
              is_near(mirrored({0.081506566744126, 0, -0.309638121143694, 0.5}, 7)));
}

TEST_P(Firls, MatlabAntisymmetricCheckValues) {
  EXPECT_THAT(matlab_taps(6, {0.1, 0.9}, {1, 1}, {.ftype = "hilbert"}, device()),
              is_near(mirrored({-0.163013133488247, 0, -0.619276242287389, 0}, 7, -1)));
  EXPECT_THAT(
      matlab_taps(5, {0.1, 1}, {1, 1}, {.ftype = "h"}, device()),
      is_near(mirrored({-0.103121646307433, -0.197249970883364, -0.631560317367301}, 6, -1)));
  // MATLAB's own output, as quoted in the README of archbugaboo/Octave_signal.
  const Reals f{0, 200.0 / 512, 300.0 / 512, 1};
  EXPECT_THAT(matlab_taps(10, f, {0, 1, 0, 0}, {.ftype = "d"}, device()),
              is_near(mirrored({0.035928864351330, -0.067308010314644, -0.050456898575185,
                                0.185894253348846, 0.280660645384262, 0},
                               11, -1),
                      1e-9));
  EXPECT_THAT(matlab_taps(11, f, {0, 1, 0, 0}, {.ftype = "differentiator"}, device()),
              is_near(mirrored({0.025308869942737, -0.018174108886369, -0.083194157264830,
                                0.063294222003005, 0.270747839846565, 0.167064335397056},
                               12, -1),
                      1e-9));
}

TEST_P(Firls, OneTapIsTheWeightedMean) {
  EXPECT_THAT(
      reals_of(firls(1, {0, 0.2, 0.8, 1}, {1, 1, 0, 0}, {.weight = {3, 1}, .device = device()})),
      is_near({0.75}));
  EXPECT_EQ(matlab_taps(0, {0.1, 0.9}, {1, 1}, {.ftype = "h"}, device()), Reals{0});
}

TEST(FirlsErrors, NameTheArgument) {
  using Error = std::invalid_argument;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Reals edges{0, 0.4, 0.6, 1};
  const Reals gains{1, 1, 0, 0};
  EXPECT_ERROR(firls(0, edges, gains), Error, "firls: numtaps is 0");
  EXPECT_ERROR(firls(8195, edges, gains), Error, "8195 taps are over the limit of 8193");
  EXPECT_ERROR(firls(9, {0, 0.5, 1}, {1, 1, 0}), Error, "must come in pairs");
  EXPECT_ERROR(firls(9, edges, {1, 0}), Error, "2 amplitudes for 4 band edges");
  EXPECT_ERROR(firls(9, edges, gains, {.weight = {1}}), Error, "1 weights for 2 bands");
  EXPECT_ERROR(firls(9, edges, gains, {.weight = {1, -1}}), Error, "a weight is -1");
  EXPECT_ERROR(firls(9, edges, gains, {.weight = {0, 0}}), Error, "no band has both");
  EXPECT_ERROR(firls(9, edges, gains, {.fs = 1}), Error, "band edge 0.6 is outside 0 to 0.5");
  EXPECT_ERROR(firls(9, {0, 0.6, 0.4, 1}, gains), Error, "edges must not fall");
  EXPECT_ERROR(firls(9, {0, 0, 0.4, 1}, gains), Error, "has no width");
  EXPECT_ERROR(firls(9, {0, nan}, {1, 1}), Error, "band edge nan");
  EXPECT_ERROR(firls(9, edges, {1, nan, 0, 0}), Error, "an amplitude is nan");
  EXPECT_ERROR(firls(9, edges, {1, -1, 0, 0}), Error, "a gain is -1");
  EXPECT_ERROR(matlab::firls(-1, edges, gains), Error, "matlab::firls: n is -1");
  EXPECT_ERROR(matlab::firls(8, edges, gains, {.ftype = "x"}), Error, "ftype: 'x' is not one of");
}

}  // namespace
}  // namespace cisoid::test
