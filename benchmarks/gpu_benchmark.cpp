// Times Cisoid on the GPU, beside the card's copy rate and hand-written cuFFT pipelines.
//
// A time is the wall clock over back-to-back calls with the card drained around them, so it
// includes tracing, allocation and launch. The floor is the time to read each input and write each
// output once at the copy rate. Every result is checked before it is timed.
#include <benchmark/benchmark.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <string>

#include "cisoid/cisoid.hpp"
#include "cufft_pipelines.hpp"

namespace {

namespace cs = cisoid;
using cs::Array;
using cs::benchmarks::Pipeline;

constexpr cs::Device gpu = cs::Device::cuda();
constexpr cs::Device cpu = cs::Device::cpu();
constexpr std::int64_t million = 1 << 20;

Array noise(const cs::Shape& shape, cs::DType dtype) {
  static std::mt19937 generator(1);
  // Drawing every value on the host would take longer than the benchmark, so this repeats a prime
  // number of them.
  std::vector<std::complex<float>> values(1'000'003);
  std::normal_distribution<float> normal;
  for (auto& value : values) value = {normal(generator), normal(generator)};
  const Array drawn = cs::array(values, {.device = gpu});
  const Array positions = cs::arange(cs::empty(shape, {cs::int8, gpu}).size(), {.device = gpu});
  const Array repeated =
      cs::take(cs::is_complex(dtype) ? drawn : cs::real(drawn), positions, {.mode = "wrap"});
  return cs::reshape(cs::astype(repeated, dtype), shape);
}

std::int64_t bytes_of(const Array& x) { return x.size() * cs::itemsize(x.dtype()); }

double relative_error(const Array& got, const Array& expected) {
  return std::sqrt(
      (cs::sum(cs::square(cs::abs(got - expected))) / cs::sum(cs::square(cs::abs(expected))))
          .item<double>());
}

struct Case {
  std::vector<Array> inputs;
  std::function<Array(const std::vector<Array>&)> call;
  // Makes the hand-written pipeline, which writes to its argument. Without one, the CPU checks the
  // result.
  std::function<Pipeline(const std::vector<Array>&, cufftComplex*)> by_hand{};
};

Case scale() {
  return {{noise({64 * million}, cs::complex64),
           cs::astype(9 * noise({64 * million}, cs::float32), cs::int32)},
          [](const auto& in) { return in[0] * in[1]; }};
}

Case prod() {
  return {{cs::exp(noise({128 * million}, cs::float32) * std::complex(0.0, 1.0))},
          [](const auto& in) { return cs::prod(in[0]); }};
}

Case reverse() {
  return {{noise({128 * million}, cs::float64)},
          [](const auto& in) { return cs::ascontiguousarray(cs::flip(in[0])); }};
}

Case match_rows() {
  const auto match =
      cs::fuse([](const Array& x, const Array& h) { return cs::ifft(cs::fft(x) * h); });
  return {{noise({16384, 4096}, cs::complex64), noise({4096}, cs::complex64)},
          [match](const auto& in) { return match(in[0], in[1]); },
          [](const std::vector<Array>& in, cufftComplex* y) {
            return cs::benchmarks::cufft_match_rows(
                in[0].data<const cufftComplex>(), in[1].data<const cufftComplex>(), y, 16384, 4096);
          }};
}

Case hilbert_rows() {
  return {{noise({16384, 4096}, cs::float32)},
          [](const auto& in) { return cs::hilbert(in[0]); },
          [](const std::vector<Array>& in, cufftComplex* y) {
            return cs::benchmarks::cufft_hilbert_rows(in[0].data<const float>(), y, 16384, 4096);
          }};
}

Case conv_257() {
  return {{noise({64 * million}, cs::complex64), noise({257}, cs::complex64)},
          [](const auto& in) { return cs::convolve(in[0], in[1]); },
          [](const std::vector<Array>& in, cufftComplex* y) {
            return cs::benchmarks::cufft_convolve(in[0].data<const cufftComplex>(), 64 * million,
                                                  in[1].data<const cufftComplex>(), 257, y);
          }};
}

Case resample_audio() {
  return {{noise({64, million}, cs::float32)},
          [](const auto& in) { return cs::resample_poly(in[0], 160, 147, {.axis = -1}); }};
}

double milliseconds_each(const std::function<void()>& call) {
  constexpr int calls = 20;
  cs::synchronize(gpu);
  const auto start = std::chrono::steady_clock::now();
  for (int k = 0; k < calls; ++k) call();
  cs::synchronize(gpu);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
             .count() /
         calls;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void measure(benchmark::State& state, Case (*make_case)()) {
  const Case job = make_case();
  const Array result = job.call(job.inputs);
  Array expected = cs::zeros_like(result);
  Pipeline by_hand;
  if (job.by_hand) {
    by_hand = job.by_hand(job.inputs, expected.data<cufftComplex>());
    by_hand();
  } else {
    std::vector<Array> on_cpu;
    on_cpu.reserve(job.inputs.size());
    for (const Array& input : job.inputs) on_cpu.push_back(input.to(cpu));
    expected = job.call(on_cpu).to(gpu);
  }
  const double error = relative_error(result, expected);
  if (!(error < 2e-6)) return state.SkipWithError("the result is wrong");

  const Array source = noise({256 * million}, cs::float32);
  const Array target = cs::zeros_like(source);
  const auto copy = [to = target.data<void>(), from = source.data<const void>(),
                     bytes = bytes_of(source)] {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, nullptr);
  };

  // The contestants take turns, so that drift in the card's clocks hits all alike.
  std::map<std::string, std::vector<double>> times;
  for ([[maybe_unused]] auto round : state) {
    times["copy"].push_back(milliseconds_each(copy));
    if (by_hand) times["cufft"].push_back(milliseconds_each(by_hand));
    times["cisoid"].push_back(
        milliseconds_each([&] { benchmark::DoNotOptimize(job.call(job.inputs)); }));
    state.SetIterationTime(times["cisoid"].back() / 1e3);
  }

  std::int64_t moved = bytes_of(result);
  for (const Array& input : job.inputs) moved += bytes_of(input);
  const double bytes_per_ms = 2 * static_cast<double>(bytes_of(source)) / median(times["copy"]);
  const double ours = median(times["cisoid"]);
  const double floor = static_cast<double>(moved) / bytes_per_ms;
  std::array<char, 160> label{};
  int used =
      std::snprintf(label.data(), label.size(),
                    "median %.3f ms, copy %.2f TB/s, floor %.3f ms, %.0f%% of floor, error %.1e",
                    ours, bytes_per_ms / 1e9, floor, 100 * floor / ours, error);
  if (by_hand) {
    std::snprintf(label.data() + used, label.size() - used, ", cuFFT %.3f ms, %.2fx",
                  median(times["cufft"]), median(times["cufft"]) / ours);
  }
  state.SetLabel(label.data());
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("gpu", cs::device_info(gpu).description);
  for (const auto& [name, make_case] : {std::pair("scale", &scale),
                                        {"prod", prod},
                                        {"reverse", reverse},
                                        {"match_rows", match_rows},
                                        {"hilbert_rows", hilbert_rows},
                                        {"conv_257", conv_257},
                                        {"resample_audio", resample_audio}}) {
    benchmark::RegisterBenchmark(name, measure, make_case)
        ->UseManualTime()
        ->Iterations(15)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
