#include <set>
#include <tuple>

#include "cisoid/iir_design.hpp"
#include "signal/iir/recursion.hpp"
#include "signal/streams/schedule.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;
using reference::Row;

constexpr Device cpu = Device::cpu();
constexpr long double pi = std::numbers::pi_v<long double>;

// Feeds x in pieces of these lengths and then the rest, and joins what comes out on the host.
Array through(SignalStream stream, const Array& x, const Shape& lengths, int axis = 0) {
  std::vector<Array> outputs;
  std::int64_t done = 0;
  for (const std::int64_t length : lengths) {
    outputs.push_back(stream.process(slice(x, {done, done + length}, axis)));
    done += length;
  }
  outputs.push_back(stream.process(slice(x, {done}, axis)));
  outputs.push_back(stream.flush());
  for (Array& y : outputs) {
    EXPECT_EQ(y.device(), x.device());
    EXPECT_EQ(y.dtype(), outputs.back().dtype());
    y = y.to(cpu);
  }
  return concatenate(outputs, {axis});
}

struct Rates {
  std::int64_t up;
  std::int64_t down;
  std::int64_t delay;
  std::int64_t outputs;
};

// y[j] = up * sum over i of x[i] * h[j * down + delay - i * up].
Grid filtered(const Array& x, const Row& h, int axis, Rates rates) {
  return reference::map_rows(x, axis, [&](const Row& row) {
    Row y(rates.outputs);
    for (std::int64_t j = 0; j < rates.outputs; ++j) {
      const std::int64_t centre = j * rates.down + rates.delay;
      for (std::int64_t i = std::min(centre / rates.up, std::ssize(row) - 1);
           i >= 0 && centre - i * rates.up < std::ssize(h); --i) {
        y[j] += row[i] * h[centre - i * rates.up] * static_cast<long double>(rates.up);
      }
    }
    return y;
  });
}

// A signal of any layout, and where to cut it: pieces that are empty, of one sample, and longer.
struct Case {
  Array x;
  int axis;
  Shape lengths;

  Case(Draws& draws, DType dtype, Device device) {
    const std::int64_t n = draws.one_of({draws.between(1, 9), draws.between(10, 400)});
    const Shape shape = draws.one_of<Shape>({{n}, {n, 3}, {2, n}, {2, n, 2}});
    axis = shape.front() == n ? 0 : 1;
    x = draws.view(shape, dtype, device);
    for (int piece = 0; piece < 4; ++piece) {
      lengths.push_back(draws.one_of<std::int64_t>({0, 1, draws.between(0, n / 2)}));
    }
  }

  [[nodiscard]] std::int64_t samples() const { return x.shape()[axis]; }
};

// A GPU compiles kernels for nearly every case.
int cases_on(Device device) { return device.is_cpu() ? 300 : 8; }

CISOID_DEVICE_SUITE(SignalStreams);

TEST_P(SignalStreams, AFilterGivesAnOutputForEachSampleAndThenTheTail) {
  FirFilter filter(array({1.0, 10.0}, {.device = cpu}));
  expect_values(filter.process(make({1, 2}, float64, device())), {1, 12});
  expect_values(filter.process(make({3}, float64, device())), {23});
  expect_values(filter.flush(), {30});
}

TEST_P(SignalStreams, AFilterCutAnywhereIsTheConvolution) {
  Draws draws(1);
  for (int round = 0; round < cases_on(device()); ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({int16, float32, float64, complex64}), device());
    const std::int64_t taps = draws.one_of<std::int64_t>({1, 2, 7, 32, 33, 150});
    const Array h = draws.view({taps}, draws.one_of({float32, float64, complex64}), cpu);
    const Mode mode = modes[round % 3];
    const std::int64_t n = signal.samples();
    const Rates rates = mode == Mode::full ? Rates{1, 1, 0, n + taps - 1}
                        : mode == Mode::same
                            ? Rates{1, 1, (taps - 1) / 2, n}
                            : Rates{1, 1, taps - 1, std::max<std::int64_t>(n - taps + 1, 0)};

    const Array y = through(FirFilter(h, {signal.axis - signal.x.ndim(), mode}), signal.x,
                            signal.lengths, signal.axis);

    EXPECT_EQ(y.dtype(), upfirdn(h, signal.x.to(cpu)).dtype());
    expect_filtered(y, filtered(signal.x, Grid(h).values, signal.axis, rates), signal.x, h);
  }
}

TEST_P(SignalStreams, ADiscriminatorLosesNoStepAtACut) {
  Draws draws(1);
  for (int round = 0; round < cases_on(device()) / 4; ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({complex64, complex128}), device());
    const Array y =
        through(FmDiscriminator({240, signal.axis}), signal.x, signal.lengths, signal.axis);
    const Grid expected = reference::map_rows(signal.x, signal.axis, [](const Row& z) {
      Row hertz;
      for (std::size_t k = 1; k < z.size(); ++k)
        hertz.emplace_back(std::arg(z[k] / z[k - 1]) * 120 / pi);
      return hertz;
    });
    EXPECT_LT(relative_l2_error(y, expected.values), epsilon(y.dtype()));
  }
  EXPECT_ERROR(FmDiscriminator().process(ones({4})), DTypeError, "FirHilbert");
}

TEST_P(SignalStreams, ARecursiveFilterCutAnywhereIsTheRecursion) {
  Draws draws(5);
  const Sos sos = butter(5, 0.4);
  for (int round = 0; round < cases_on(device()) / 3; ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({int16, float32, float64, complex64}), device());
    const DType dtype = draws.one_of({float32, float64});
    const IirFilterOptions options{.axis = signal.axis - signal.x.ndim(), .dtype = dtype};
    const Array b = draws.view({draws.one_of({1, 3, 20})}, float64, cpu);
    const Array a = array({2.0, -1.0, 0.5}, {.device = device()})[Slice{0, draws.between(1, 3)}];
    const bool has_sections = round % 2 == 0;

    const Array y = through(has_sections ? IirFilter(sos, options) : IirFilter(b, a, options),
                            signal.x, signal.lengths, signal.axis);

    const auto exact = has_sections ? reference::Recursion(sos) : reference::Recursion(b, a);
    expect_matches(y, exact.from_rest(signal.x, signal.axis),
                   is_complex(signal.x.dtype()) ? result_type(dtype, complex64) : dtype);
  }
}

TEST_P(SignalStreams, ARecursiveFilterKeepsSlowPolesRightThroughManyPieces) {
  const Sos sos = butter(4, 10, {.fs = 48000});
  const Array x = noise({20'000}, float32, device());
  const Grid expected = reference::Recursion(sos).from_rest(x, 0);
  for (const std::int64_t length : {20, 100, 2500}) {
    const Shape lengths(x.size() / length, length);
    expect_matches(through(IirFilter(sos, {.dtype = float32}), x, lengths), expected, float32);
  }
}

TEST_P(SignalStreams, ARecursiveFilterStartsAndRestartsFromACopyOfItsState) {
  Ba filter = butter<Ba>(2, 0.1);
  Array zi = expand_dims(lfilter_zi(filter), 1);
  IirFilter stream(filter, {.zi = zi});
  zi *= 0;
  filter.b *= 0;
  EXPECT_ERROR(stream.process(ones({4}, {float64, device()})), std::invalid_argument, "zi shape");
  for (int signal = 0; signal < 2; ++signal) {
    expect_values(stream.process(ones({4, 3}, {float64, device()})), Values(12, 1));
    EXPECT_EQ(stream.process(zeros({1, 3}, {float64, device()})).size(), 3);
    EXPECT_EQ(stream.flush().shape(), (Shape{0, 3}));
  }
  EXPECT_ERROR(IirFilter(filter.a, filter.b), std::invalid_argument, "IirFilter: a[0] is 0");
}

TEST_P(SignalStreams, AResamplerCutAnywhereIsTheDefinition) {
  Draws draws(2);
  for (int round = 0; round < cases_on(device()); ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({int16, float32, float64, complex128}), device());
    const auto [up, down] = draws.one_of<std::pair<int, int>>(
        {{1, 2}, {1, 10}, {3, 1}, {3, 2}, {5, 7}, {2, 101}, {147, 160}, {2051, 2050}});
    // Some filters are shorter than `up`, so that they skip samples.
    const std::int64_t taps = draws.one_of<std::int64_t>({1, 2, 4, 4 * up + 1, 9 * down});
    const Array h = draws.view({taps}, draws.one_of({float32, float64}), device());
    const std::int64_t outputs = (signal.samples() * up + down - 1) / down;

    const Array y = through(Resampler(3 * up, 3 * down, {signal.axis, h}), signal.x, signal.lengths,
                            signal.axis);

    const Rates rates{up, down, (taps - 1) / 2, outputs};
    expect_filtered(y, filtered(signal.x, Grid(h).values, signal.axis, rates), signal.x, h * up);
  }
}

TEST_P(SignalStreams, AResamplerHasTheFilterAndTypesOfResamplePoly) {
  for (const auto& [up, down, dtype] :
       {std::tuple(147, 160, float32), {1, 10, complex64}, {3, 2, int16}, {4, 4, int16}}) {
    const Array x = noise({30000, 2}, dtype, device());
    const Array whole = resample_poly(x.to(cpu), up, down);
    const Array y = through(Resampler(up, down), x, Shape(7, 4099));
    EXPECT_EQ(y.dtype(), whole.dtype());
    EXPECT_EQ(y.shape(), whole.shape());
    EXPECT_LT(relative_l2_error(y, whole), epsilon(dtype == int16 ? float64 : dtype));
  }
}

TEST_P(SignalStreams, OneSampleAtATimeGivesTheWholeResult) {
  const Array x = noise({50}, float64, device());
  const Array h = noise({40}, float64, cpu, 2);
  const Shape singles(50, 1);
  expect_matches(through(FirFilter(h), x, singles), reference::convolve(x, h), float64);
  expect_matches(through(Resampler(3, 2, {.window = h}), x, singles),
                 filtered(x, Grid(h).values, 0, {3, 2, 19, 75}), float64);
}

TEST_P(SignalStreams, ALongFilterKeepsItsAccuracyOnLongPieces) {
  const Array x = noise({20000}, float32, device());
  const Array h = noise({257}, float32, cpu, 2);
  expect_matches(through(FirFilter(h), x, {8192, 8192}),
                 filtered(x, Grid(h).values, 0, {1, 1, 0, 20256}), float32);
}

TEST_P(SignalStreams, AHilbertTransformerCutAnywhereIsTheDefinition) {
  Draws draws(3);
  for (int round = 0; round < cases_on(device()) / 2; ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({int16, float32, float64}), device());
    const std::int64_t half = draws.one_of({2, 5, 50});
    Row h;
    for (std::int64_t k = -half; k <= half; ++k) {
      const long double hann = (1 + std::cos(pi * k / half)) / 2;
      h.push_back(k % 2 == 0 ? Exact(k == 0 ? 1 : 0) : Exact(0, hann * 2 / (pi * k)));
    }

    const Array y = through(FirHilbert(2 * half + 1, {signal.axis, "hann"}), signal.x,
                            signal.lengths, signal.axis);

    expect_matches(y, filtered(signal.x, h, signal.axis, {1, 1, half, signal.samples()}),
                   signal.x.dtype() == float32 ? complex64 : complex128);
    EXPECT_EQ(values_of(real(y)), values_of(signal.x));
  }
}

TEST_P(SignalStreams, AHilbertTransformerIsFlatWhereItIsSaidToBe) {
  for (const std::int64_t numtaps : {31, 101, 1023}) {
    Values impulse(numtaps);
    impulse[numtaps / 2] = 1;
    const Array h = imag(through(FirHilbert(numtaps), make(impulse, float64, device()), {}));
    const double edge = 3 / static_cast<double>(numtaps);
    const Array band = linspace(edge, 0.5 - edge, 4000, {.device = cpu});
    EXPECT_LT(max(abs(abs(freqz(h, {.worN = band, .fs = 1}).h) - 1)).item<double>(), 2e-4);
  }
}

// x[k] * exp(2 pi i (start + k) shift / fs), with the phase reduced in integers.
Grid shifted(const Array& x, int axis, std::int64_t shift, std::int64_t fs, std::int64_t start) {
  return reference::map_rows(x, axis, [&](Row row) {
    for (std::int64_t k = 0; k < std::ssize(row); ++k) {
      row[k] *= reference::phasor((start % fs + k) % fs * shift, fs);
    }
    return row;
  });
}

TEST_P(SignalStreams, AShifterCutAnywhereIsTheDefinition) {
  Draws draws(4);
  for (int round = 0; round < cases_on(device()) / 2; ++round) {
    SCOPED_TRACE(round);
    const Case signal(draws, draws.one_of({int16, float32, complex64, complex128}), device());
    const std::int64_t fs = draws.between(1, 4'000'000);
    const std::int64_t shift = draws.between(-3 * fs, 3 * fs);
    const std::int64_t start = draws.one_of<std::int64_t>({0, -77, draws.between(0, 1LL << 62)});
    const FrequencyShifter shifter(shift, {static_cast<double>(fs), signal.axis, start});
    const bool is_single = signal.x.dtype() == float32 || signal.x.dtype() == complex64;

    expect_matches(through(shifter, signal.x, signal.lengths, signal.axis),
                   shifted(signal.x, signal.axis, shift, fs, start),
                   is_single ? complex64 : complex128);
  }
}

TEST_P(SignalStreams, AShiftersPhaseDoesNotDrift) {
  const std::int64_t start = (std::int64_t{1} << 40) - 1000;
  for (const DType dtype : {complex64, complex128}) {
    const Array x = ones({300'000}, {dtype, device()});
    const FrequencyShifter shifter(333'337, {.fs = 2'048'001, .start = start});
    expect_matches(through(shifter, x, {1001}), shifted(x, 0, 333'337, 2'048'001, start), dtype);
  }
}

TEST_P(SignalStreams, FlushAndResetStartANewSignalAndACopyGoesOnByItself) {
  const Array x = noise({64}, float32, device());
  const Array other = noise({5, 2}, float64, device());
  for (SignalStream stream : std::vector<SignalStream>{FirFilter(x[Slice{0, 9}]), Resampler(3, 2),
                                                       FirHilbert(9), FrequencyShifter(0.1)}) {
    const Values first = values_of(stream.process(x));
    SignalStream twin = stream;
    EXPECT_EQ(values_of(stream.process(x)), values_of(twin.process(x)));
    static_cast<void>(stream.flush());
    EXPECT_EQ(stream.process(other).shape().back(), 2);
    stream.reset();
    EXPECT_EQ(values_of(stream.process(x)), first);
  }
}

TEST_P(SignalStreams, NoSamplesGiveNoOutputs) {
  FirFilter filter(noise({5}, float32, cpu));
  EXPECT_EQ(filter.flush().shape(), Shape{0});
  EXPECT_EQ(filter.process(noise({0, 3}, float32, device())).shape(), (Shape{0, 3}));
  EXPECT_EQ(filter.flush().shape(), (Shape{0, 3}));
  EXPECT_EQ(through(filter, noise({6, 0}, float32, device()), {2}).shape(), (Shape{10, 0}));
  EXPECT_EQ(through(Resampler(3, 2), noise({6, 0}, float32, device()), {2}).shape(), (Shape{9, 0}));
}

TEST_P(SignalStreams, TheCallerMayReuseItsArrays) {
  Array taps = make({1, 10}, float64, device());
  Array piece = make({1, 2}, float64, device());
  FirFilter filter(taps);
  taps.assign(0);
  Array y = filter.process(piece);
  piece.assign(3);
  y.assign(0);
  expect_values(filter.process(piece), {23, 33});
}

TEST_P(SignalStreams, APieceThatIsRefusedChangesNothing) {
  FirFilter filter(make({1, 10}, float32, cpu));
  static_cast<void>(filter.process(make({1, 2}, float32, device())));
  EXPECT_ERROR(filter.process(noise({2, 2}, float32, device())), std::invalid_argument,
               "FirFilter: a piece of shape (2, 2) cannot follow");
  EXPECT_ERROR(filter.process(noise({2}, complex64, device())), DTypeError, "gave float32");
  EXPECT_ERROR(filter.process(noise({}, float32, device())), AxisError, "FirFilter");
  const auto fused = fuse([&](const Array& x) { return filter.process(x); });
  EXPECT_ERROR(fused(noise({2}, float32, device())), TraceError, "fused function");
  if (device().is_cuda()) {
    EXPECT_ERROR(filter.process(noise({2}, float32, cpu)), std::invalid_argument, "on cpu");
  }
  expect_values(filter.process(make({3}, float32, device())), {23});
}

TEST_P(SignalStreams, MemoryDoesNotGrowWithTheSignal) {
  Resampler resampler(147, 160);
  const Array piece = noise({100'000}, float32, device());
  static_cast<void>(resampler.process(piece));
  synchronize(device());
  const std::int64_t before = device_info(device()).in_use_bytes;
  for (int round = 0; round < 20; ++round) static_cast<void>(resampler.process(piece));
  synchronize(device());
  EXPECT_LT(device_info(device()).in_use_bytes - before, 400'000);
}

TEST(SignalStreamArguments, AreCheckedAtOnce) {
  using std::invalid_argument;
  EXPECT_ERROR(FirFilter(noise({0}, float32, cpu)), invalid_argument, "FirFilter: the taps");
  EXPECT_ERROR(FirFilter(noise({2, 2}, float32, cpu)), invalid_argument, "must be 1-D");
  EXPECT_ERROR(Resampler(0, 1), invalid_argument, "Resampler: up and down");
  EXPECT_ERROR(Resampler(1, (1 << 20) + 1), invalid_argument, "only for terms up to");
  EXPECT_ERROR(Resampler(1, 2, {.window = Array()}), invalid_argument, "Resampler: the taps");
  EXPECT_ERROR(FirHilbert(1), invalid_argument, "FirHilbert: numtaps");
  EXPECT_ERROR(FirHilbert(64), invalid_argument, "must be odd");
  EXPECT_ERROR(FirHilbert(9).process(noise({4}, complex64, cpu)), DTypeError, "FirHilbert");
  EXPECT_ERROR(FrequencyShifter(NAN), invalid_argument, "not finite");
  EXPECT_ERROR(FrequencyShifter(1, {.fs = 0}), invalid_argument, "FrequencyShifter: fs");
}

TEST(StreamSchedule, PiecesOfOneLengthNeedFewPlans) {
  for (const auto& [up, down] : {std::pair(1, 1), {1, 10}, {147, 160}, {441, 80}}) {
    for (const std::int64_t piece : {257, 4096, 100'003}) {
      const std::int64_t delay = 10 * std::max(up, down);
      signal::StreamSchedule schedule(up, down, 2 * delay + 1, delay, delay);
      std::set<Shape> plans;
      schedule.advance(piece);
      for (int round = 0; round < 1000; ++round) {
        const signal::StreamStep step = schedule.advance(piece);
        plans.insert({step.samples, step.offset, step.computed});
      }
      EXPECT_LE(plans.size(), piece % down == 0 ? 1 : 3) << up << "/" << down << ", " << piece;
    }
  }
}

}  // namespace
}  // namespace cisoid::test
