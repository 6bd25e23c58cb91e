// Times plain forward transforms on the CPU beside FFTW's, planned with FFTW_MEASURE.
//
//   fft_beside_fftw [WISDOM_FOLDER [PATTERN]]
//
// Planning takes FFTW most of the time, so it keeps its plans in the folder. Only the cases whose
// names match the pattern run. Both libraries may use OMP_NUM_THREADS threads, and write into
// memory that exists: FFTW through a plan, and Cisoid through a prepared call. An ordinary call,
// which makes a new array, is timed too. The three take turns, and a time is the median of the
// rounds.
#include <fftw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cisoid/cisoid.hpp>
#include <cmath>
#include <complex>
#include <cstdio>
#include <functional>
#include <random>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace cs = cisoid;

namespace {

// Powers of two, products of 2, 3, 5 and 7, and primes.
constexpr int lengths[] = {
    16, 32,  64,  128,  256,  1024, 4096,  16384,  65536,   262144,  1048576, 4194304,  //
    20, 100, 360, 1000, 2187, 6000, 44100, 100000, 1000000, 1953125,                    //
    17, 61,  127, 257,  1009, 4099, 65537, 100003, 1000003, 4194301};
constexpr int batch_points = 1 << 20;
constexpr int fewest_batch_rows = 8;

template <typename T>
struct Fftw;

#define CISOID_FFTW(T, prefix)                                              \
  template <>                                                               \
  struct Fftw<T> {                                                          \
    using Complex = prefix##complex;                                        \
    static constexpr auto start = prefix##init_threads;                     \
    static constexpr auto use_threads = prefix##plan_with_nthreads;         \
    static constexpr auto plan_complex = prefix##plan_many_dft;             \
    static constexpr auto plan_real = prefix##plan_many_dft_r2c;            \
    static constexpr auto execute = prefix##execute;                        \
    static constexpr auto destroy = prefix##destroy_plan;                   \
    static constexpr auto read_plans = prefix##import_wisdom_from_filename; \
    static constexpr auto write_plans = prefix##export_wisdom_to_filename;  \
  }
CISOID_FFTW(float, fftwf_);
CISOID_FFTW(double, fftw_);

template <typename Call>
double seconds_of(std::int64_t repeats, Call& call) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t k = 0; k < repeats; ++k) call();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(repeats);
}

// A function that times the call over about two milliseconds.
template <typename Call>
std::function<double()> timer_of(Call call) {
  std::int64_t repeats = 1;
  call();
  while (seconds_of(repeats, call) * static_cast<double>(repeats) < 2e-3) repeats *= 2;
  return [=]() mutable {
    call();  // Wakes the threads, and warms the cache.
    return seconds_of(repeats, call);
  };
}

std::vector<double> medians_in_turn(const std::vector<std::function<double()>>& timers) {
  constexpr int rounds = 7;
  std::vector<std::vector<double>> times(timers.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < timers.size(); ++k) {
      times[k].push_back(timers[k]());
      // FFTW comes first, and its OpenMP threads spin for some milliseconds after it.
      if (k == 0 && cs::get_num_threads() > 1)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& taken : times) {
    std::ranges::sort(taken);
    medians.push_back(taken[rounds / 2]);
  }
  return medians;
}

// The seconds of FFTW, a prepared call and an ordinary one.
template <typename T>
std::vector<double> measure(int rows, int n, bool is_real) {
  using Complex = std::complex<T>;
  const int bins = is_real ? n / 2 + 1 : n;
  const cs::DType dtype = is_real ? cs::dtype_of<T> : cs::dtype_of<Complex>;
  const cs::Array x = cs::empty({rows, n}, {dtype, cs::Device::cpu()});
  const cs::Array y = cs::empty({rows, bins}, {cs::dtype_of<Complex>, cs::Device::cpu()});
  T* const samples = is_real ? x.data<T>() : reinterpret_cast<T*>(x.data<Complex>());
  auto* const spectra = reinterpret_cast<typename Fftw<T>::Complex*>(y.data<Complex>());
  const auto plan =
      is_real ? Fftw<T>::plan_real(1, &n, rows, samples, nullptr, 1, n, spectra, nullptr, 1, bins,
                                   FFTW_MEASURE)
              : Fftw<T>::plan_complex(1, &n, rows, reinterpret_cast<decltype(spectra)>(samples),
                                      nullptr, 1, n, spectra, nullptr, 1, n, FFTW_FORWARD,
                                      FFTW_MEASURE);
  std::minstd_rand random(n);
  std::generate_n(samples, x.size() * (is_real ? 1 : 2),
                  [&] { return std::uniform_real_distribution<T>(-1, 1)(random); });

  const auto transform = [=](const cs::Array& a) { return is_real ? cs::rfft(a) : cs::fft(a); };
  auto prepared = cs::fuse(transform).prepare(x);
  Fftw<T>::execute(plan);
  const auto error =
      cs::sqrt(cs::sum(cs::square(cs::abs(prepared() - y))) / cs::sum(cs::square(cs::abs(y))))
          .template item<double>();
  if (!(error < (sizeof(T) == 4 ? 2e-6 : 1e-14))) {
    throw std::runtime_error(fmt::format("{} x {} is off FFTW's by {:.1e}", rows, n, error));
  }
  std::vector<double> seconds =
      medians_in_turn({timer_of([&] { Fftw<T>::execute(plan); }), timer_of([&] { prepared(); }),
                       timer_of([&] { return transform(x); })});
  Fftw<T>::destroy(plan);
  return seconds;
}

// Speeds as multiples of FFTW's.
class Ratios {
 public:
  void add(const std::string& name, double ratio) { all_.emplace_back(ratio, name); }

  void print(std::string_view title) const {
    if (all_.empty()) return;
    double logs = 0;
    for (const auto& [ratio, name] : all_) logs += std::log(ratio);
    const auto& [least, name] = *std::ranges::min_element(all_);
    fmt::print("{}: geometric mean {:.2f}x over {} cases; least {:.2f}x, at {}\n", title,
               std::exp(logs / static_cast<double>(all_.size())), all_.size(), least, name);
  }

 private:
  std::vector<std::pair<double, std::string>> all_;
};

template <typename T>
void run_cases(const std::string& folder, const std::regex& pattern, Ratios& prepared,
               Ratios& ordinary) {
  const std::string precision = sizeof(T) == 4 ? "single" : "double";
  const std::string plans =
      fmt::format("{}/{}-{}.wisdom", folder, precision, cs::get_num_threads());
  Fftw<T>::start();
  Fftw<T>::use_threads(cs::get_num_threads());
  if (!folder.empty()) Fftw<T>::read_plans(plans.c_str());
  for (const bool is_real : {false, true}) {
    for (const bool is_batch : {false, true}) {
      for (const int n : lengths) {
        const int rows = is_batch ? batch_points / n : 1;
        const std::string name =
            fmt::format("{} {} {} x {}", precision, is_real ? "real" : "complex", rows, n);
        if ((is_batch && rows < fewest_batch_rows) || !std::regex_search(name, pattern)) continue;
        const std::vector<double> seconds = measure<T>(rows, n, is_real);
        if (!folder.empty()) Fftw<T>::write_plans(plans.c_str());
        fmt::print("{:<28} {:>12.3f} {:>12.3f} {:>6.2f}x {:>12.3f} {:>6.2f}x\n", name,
                   seconds[0] * 1e6, seconds[1] * 1e6, seconds[0] / seconds[1], seconds[2] * 1e6,
                   seconds[0] / seconds[2]);
        std::fflush(stdout);
        prepared.add(name, seconds[0] / seconds[1]);
        ordinary.add(name, seconds[0] / seconds[2]);
      }
    }
  }
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string folder = count > 1 ? arguments[1] : "";
  const std::regex pattern(count > 2 ? arguments[2] : "");
  fmt::print("{}; {}; times in microseconds\n{:<28} {:>12} {:>20} {:>20}\n",
             cs::device_info(cs::Device::cpu()).description, fftw_version, "", "FFTW", "prepared",
             "ordinary");
  Ratios prepared;
  Ratios ordinary;
  run_cases<float>(folder, pattern, prepared, ordinary);
  run_cases<double>(folder, pattern, prepared, ordinary);
  prepared.print("Prepared calls");
  ordinary.print("Ordinary calls");
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
