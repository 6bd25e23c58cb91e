// What fuse promises about calls, results and writing.
#include <thread>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;

CISOID_DEVICE_SUITE(Fuse);

TEST_P(Fuse, RunsTheFunctionOnEveryCallWithWhatItCapturesThen) {
  const Array x = array({1.0, 2.0}, {.device = device()});
  Array offset = array({10.0, 20.0}, {.device = device()});
  double gain = 2;
  int calls = 0;
  const auto scaled = fuse([&](const Array& a) {
    ++calls;
    return a * gain + offset;
  });
  EXPECT_THAT(scaled(x).to_vector<double>(), ElementsAre(12, 24));
  gain = -1;
  offset = array({5.0, 7.0}, {.device = device()});
  EXPECT_THAT(scaled(x).to_vector<double>(), ElementsAre(4, 5));
  EXPECT_EQ(calls, 2);
}

TEST_P(Fuse, OneFunctionServesOtherShapesLayoutsAndTypes) {
  const auto twice = fuse([](const Array& a) { return a + a; });
  const Array x = array({{1, 2}, {3, 4}}, {.device = device()});
  EXPECT_THAT(twice(x).to_vector<int>(), ElementsAre(2, 4, 6, 8));
  EXPECT_THAT(twice(transpose(x)).to_vector<int>(), ElementsAre(2, 6, 4, 8));
  EXPECT_THAT(twice(x[1]).to_vector<int>(), ElementsAre(6, 8));
  EXPECT_EQ(twice(astype(x, float32)).dtype(), float32);
  EXPECT_EQ(twice(x[Slice{0, 0}]).shape(), (Shape{0, 2}));
}

TEST_P(Fuse, TellsOneArrayPassedTwiceFromTwoArrays) {
  const auto difference = fuse([](const Array& a, const Array& b) { return a - b; });
  const Array x = array({5, 7}, {.device = device()});
  const Array y = array({1, 2}, {.device = device()});
  EXPECT_THAT(difference(x, x).to_vector<int>(), ElementsAre(0, 0));
  EXPECT_THAT(difference(x, y).to_vector<int>(), ElementsAre(4, 5));
}

TEST_P(Fuse, NestsAndReturnsSeveralArrays) {
  const auto power = fuse([](const Array& a) { return square(abs(a)); });
  const auto summary = fuse([&](const Array& a, int shift) {
    const Array p = power(fft(a));
    return std::tuple(p + shift, max(p), std::vector{argmax(p), a});
  });
  const Array x = array({1.0, 2.0, 3.0, 4.0}, {.device = device()});
  const auto [spectrum, peak, rest] = summary(x, 1);
  EXPECT_LT(relative_l2_error(spectrum, Values{101, 9, 5, 9}), 1e-14);
  EXPECT_DOUBLE_EQ(peak.item<double>(), 100);
  EXPECT_EQ(rest[0].item<int>(), 0);
  EXPECT_THAT(rest[1].to_vector<double>(), ElementsAre(1, 2, 3, 4));
}

TEST_P(Fuse, ResultsThatAreEqualButMadeApartDoNotShareMemory) {
  const auto both = fuse([](const Array& a) { return std::pair(a + 1, a + 1); });
  auto [first, second] = both(array({1, 2}, {.device = device()}));
  first.assign(0);
  EXPECT_THAT(second.to_vector<int>(), ElementsAre(2, 3));
}

TEST_P(Fuse, WritesIntoOutEvenWhereThatOverlapsAnArgument) {
  const Array start = noise({3, 4096}, complex64, device());
  const auto formula = [](const Array& a) { return ifft(fft(flip(a)) * 2) + a; };
  const Array x = copy(start);
  const Array returned = fuse(formula)(x, out(x));
  EXPECT_LT(relative_l2_error(x, formula(start)), 2e-6);
  EXPECT_EQ(returned.data<void>(), x.data<void>());
}

TEST_P(Fuse, SwapsTwoArraysThroughOut) {
  const Array a = array({1, 2}, {.device = device()});
  const Array b = array({3, 4}, {.device = device()});
  fuse([](const Array& x, const Array& y) { return std::pair(y, x); })(a, b, out(a, b));
  EXPECT_THAT(a.to_vector<int>(), ElementsAre(3, 4));
  EXPECT_THAT(b.to_vector<int>(), ElementsAre(1, 2));
}

TEST_P(Fuse, AnOutThatDoesNotFitIsRefusedAndKeepsItsValues) {
  const auto half = fuse([](const Array& a) { return a / 2; });
  const Array x = array({1.0, 2.0}, {.device = device()});
  const Array longer = ones({3}, {.device = device()});
  const Array integers = ones({2}, {int32, device()});
  EXPECT_ERROR(half(x, out(longer)), std::invalid_argument, "(3,)");
  EXPECT_ERROR(half(x, out(integers)), DTypeError, "int32");
  EXPECT_ERROR(half(x, out(x, x)), std::invalid_argument, "2 destinations");
  EXPECT_THAT(longer.to_vector<int>(), ElementsAre(1, 1, 1));
  EXPECT_THAT(integers.to_vector<int>(), ElementsAre(1, 1));
}

TEST_P(Fuse, MayWriteToArraysThatItMade) {
  const auto formula = [](const Array& a) {
    Array y = a * 2;
    const Array before = y + 0;
    const Array view = y[Slice{.step = 2}];
    y[Slice{1}].assign(y[Slice{0, -1}]);
    y += 1;
    return concatenate({y, before, view});
  };
  const Array x = array({1, 2, 3}, {.device = device()});
  EXPECT_THAT(formula(x).to_vector<int>(), ElementsAre(3, 3, 5, 2, 4, 6, 3, 5));
  EXPECT_THAT(fuse(formula)(x).to_vector<int>(), ElementsAre(3, 3, 5, 2, 4, 6, 3, 5));
}

TEST_P(Fuse, ReadingATracedValueThrows) {
  const Array x = array({1.0, 2.0}, {.device = device()});
  EXPECT_ERROR(fuse([](const Array& a) { return a * sum(a).item<double>(); })(x), TraceError,
               "no values to read");
  EXPECT_ERROR(fuse([](const Array& a) { return a * a.to_vector<double>()[0]; })(x), TraceError,
               "no values to read");
  EXPECT_ERROR(fuse([](const Array& a) { return nonzero(a); })(x), TraceError, "nonzero");
  EXPECT_THAT((x + 1).to_vector<double>(), ElementsAre(2, 3)) << "the trace has ended";
}

TEST_P(Fuse, WritingToAnOutsideArrayThrows) {
  Array outside = array({1, 2}, {.device = device()});
  EXPECT_ERROR(fuse([&](const Array& a) { return outside += a; })(outside + 0), TraceError,
               "cannot write");
  EXPECT_ERROR(fuse([](Array a) { return a *= 2; })(outside), TraceError, "cannot write");
  EXPECT_THAT(outside.to_vector<int>(), ElementsAre(1, 2));
}

TEST_P(Fuse, AKeptTracedArrayThrowsWhenItIsUsed) {
  const Array x = array({1, 2}, {.device = device()});
  Array kept;
  fuse([&](const Array& a) { return (kept = a + 1) * 2; })(x);
  EXPECT_ERROR(kept + 1, TraceError, "kept after its call");
  EXPECT_THROW(static_cast<void>(kept.to_vector<int>()), TraceError);
  EXPECT_ERROR(fuse([&](const Array& a) { return a + kept; })(x), TraceError, "kept");
}

TEST_P(Fuse, TakesAVeryLongChain) {
  const auto count_up = fuse([](Array a) {
    for (int step = 0; step < 5000; ++step) a = a + 1;
    return a;
  });
  EXPECT_THAT(count_up(array({0, 7}, {.device = device()})).to_vector<int>(),
              ElementsAre(5000, 5007));
}

// Written out in full, this formula would have 2^24 terms.
TEST_P(Fuse, TakesRepeatedStencils) {
  const auto formula = [](Array a) {
    for (int step = 0; step < 24; ++step) a = a[Slice{1}] + a[Slice{0, -1}];
    return a;
  };
  EXPECT_THAT(fuse(formula)(ones({26}, {int32, device()})).to_vector<int>(),
              ElementsAre(1 << 24, 1 << 24));
}

TEST_P(Fuse, ManyThreadsShareAFunctionWhileCachesAreCleared) {
  const auto energy = fuse([](const Array& a) { return sum(square(abs(fft(a)))); });
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int t = 1; t <= 4; ++t) {
    threads.emplace_back([&, t] {
      for (int round = 0; round < 20; ++round) {
        const Array x = full({256}, t, {float64, device()});
        EXPECT_DOUBLE_EQ(energy(x).item<double>(), 65536.0 * t * t);
        if (t == 1 && round % 5 == 0) clear_caches();
      }
    });
  }
}

}  // namespace
}  // namespace cisoid::test
