// spectrum and spectrogram.
#include "cisoid/spectra.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cisoid/cisoid.hpp"
#include "design.hpp"
#include "failure.hpp"
#include "measurements.hpp"
#include "plot/signal_figures.hpp"
#include "segments.hpp"

namespace cisoid::cli {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double decibels(double power) { return 10 * std::log10(power); }

Window window_named(const std::string& text) {
  try {
    return parse_window(text);
  } catch (const std::invalid_argument& error) {
    fail("--window: {}", cause_of(error));
  }
}

// What the two commands share.
class Analysis {
 public:
  Analysis(Job& job, Segments::Default usual)
      : job_(job),
        given_(job.arguments.spectrum),
        window_(window_named(given_.window)),
        input(open_input(job)),
        segments(input, job.arguments, usual, job.progress) {}

  // Calls welch or spectrogram. The bins, on axis 1, are put in rising order.
  template <typename Options, typename Result>
  Array power(Result (*estimate)(const Array&, const Options&), const Array& samples) const {
    const Options options{.fs = input->info().rate.value_or(1),
                          .window = window_,
                          .nperseg = segments.length(),
                          .noverlap = segments.overlap(),
                          .detrend = Choice<Trend>(detrend()),
                          .scaling = given_.scaling};
    const Array values = naming(input->path(), [&] { return estimate(samples, options).values; });
    check_overflow(samples, values);
    return is_two_sided() ? fftshift(values, {1}) : values;
  }

  [[nodiscard]] Grid frequency() const {
    const io::FileInfo& info = input->info();
    const std::int64_t below_centre = is_two_sided() ? segments.length() / 2 : 0;
    const double step = info.rate.value_or(1) / static_cast<double>(segments.length());
    const double centre = is_two_sided() && info.rate ? info.frequency.value_or(0) : 0;
    return {centre - static_cast<double>(below_centre) * step, step,
            info.rate ? "Hz" : "cycles/sample"};
  }

  [[nodiscard]] Level level() const {
    if (given_.scaling == "spectrum") return {"Power", "dB"};
    return {"Power density", input->info().rate ? "dB/Hz" : "dB per cycle/sample"};
  }

  // To a hundredth of a bin.
  [[nodiscard]] std::string peak_text(double at, double level_db) const {
    const int decimals =
        std::max(2 - static_cast<int>(std::floor(std::log10(frequency().step))), 0);
    return fmt::format("peak {} {} at {} {}", fixed(level_db, 1), level().unit, fixed(at, decimals),
                       frequency().unit);
  }

  // Once the input has ended.
  void report(const std::vector<double>& frequencies, const std::vector<double>& levels) const {
    job_.note(*input);
    job_.found.warn(input->axis_warning());
    warn_of_biased_peaks(frequencies);
    Json& json = job_.found.json;
    json["nperseg"] = segments.length();
    json["noverlap"] = segments.overlap();
    json["segments"] = segments.count();
    json["first_frequency"] = frequency().first;
    json["frequency_step"] = frequency().step;
    json["peak_frequency"] = by_channel(frequencies);
    json["peak_db"] = by_channel(levels);
  }

  [[nodiscard]] bool is_two_sided() const { return is_complex(input->info().dtype); }

  [[nodiscard]] bool is_single() const {
    return input->info().dtype == float32 || input->info().dtype == complex64;
  }

  // Any less has lost its digits to underflow.
  [[nodiscard]] double least_power() const {
    return is_single() ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  }

  [[nodiscard]] std::string no_peak() const {
    return fmt::format(
        "no peak: the signal is silent, constant, not finite, or too faint for {} precision",
        is_single() ? "single" : "double");
  }

 private:
  static std::shared_ptr<Input> open_input(const Job& job) {
    const InputArguments& source = job.arguments.source;
    auto opened = std::make_shared<Input>(*job.arguments.input, source, job.device, true);
    check_given_rate(opened->path(), opened->info().rate, source.rate);
    return opened;
  }

  // The mean of a complex signal is its centre frequency, as much a part of it as any other.
  [[nodiscard]] std::string detrend() const {
    return given_.detrend.value_or(is_two_sided() ? "none" : "constant");
  }

  void check_overflow(const Array& samples, const Array& power) const {
    const auto finite_channels = fuse([](const Array& x) {
      return x.ndim() == 2 ? all(isfinite(x), {1}) : all(isfinite(x), {.axis = {1, 2}});
    });
    const Array is_finite = finite_channels(power);
    if (all(is_finite).item<bool>() || all(is_finite || !finite_channels(samples)).item<bool>())
      return;
    fail("{}: the power overflows {}", input->path(),
         is_single() ? "single precision; scale the signal down, or store it in double precision"
                     : "double precision; scale the signal down");
  }

  // A tone's main lobe may overlap its mirror image's, or lose a part of itself to the detrending.
  void warn_of_biased_peaks(const std::vector<double>& frequencies) const {
    constexpr double margin_bins = 2.75;
    if (is_two_sided() && detrend() == "none") return;
    const double half = static_cast<double>(segments.length()) / 2;
    const double centre = is_two_sided() ? std::floor(half) : 0;
    const Grid grid = frequency();
    const auto has_peak_near = [&](double bin) {
      return std::ranges::any_of(frequencies, [&](double f) {
        return std::abs(f - grid.at(bin)) < margin_bins * grid.step;
      });
    };
    const auto warn = [&](const char* place, const char* remedy) {
      job_.found.warn({fmt::format(
          "{}: a peak lies within 3 bins of {}, where its frequency and level are unreliable; {}",
          input->path(), place, remedy)});
    };
    if (is_two_sided()) {
      if (has_peak_near(centre)) warn("the centre", "give --detrend none");
    } else if (has_peak_near(0)) {
      warn("0", "raise --nperseg");
    } else if (has_peak_near(half)) {
      warn("half the rate", "raise --nperseg");
    }
  }

  Job& job_;
  const SpectrumArguments& given_;
  Window window_;

 public:
  std::shared_ptr<Input> input;
  Segments segments;
};

// The strongest bin of each channel so far.
class Peaks {
 public:
  struct Peak {
    double power = 0;  // Until there is one.
    double bin = unknown;
    double segment = unknown;
  };

  explicit Peaks(const Analysis& analysis)
      : peaks_(analysis.input->channels()),
        least_power_(analysis.least_power()),
        wraps_(analysis.is_two_sided()) {}

  // `power` is (channels, segments, bins), of the segments from `first`.
  void add(const Array& power, std::int64_t first) {
    const std::int64_t bins = power.shape()[2];
    const Array rows = reshape(finite_or(power, 0), {power.shape()[0], -1});
    const Array best = argmax(rows, {-1});
    const Array starts = arange(rows.shape()[0], {int64, rows.device()}) * rows.shape()[1];
    const auto beside = [&](int by) {
      return take(rows, starts + best - best % bins + (best + by) % bins, {.mode = TakeMode::clip})
          .to_vector<double>();
    };
    const std::vector<double> below = beside(-1);
    const std::vector<double> top = beside(0);
    const std::vector<double> above = beside(1);
    const auto places = best.to_vector<std::int64_t>();
    for (std::size_t k = 0; k < peaks_.size(); ++k) {
      if (top[k] < least_power_ || top[k] <= peaks_[k].power) continue;
      const std::int64_t bin = places[k] % bins;
      const std::int64_t segment = first + places[k] / bins;
      const bool has_neighbours = wraps_ || (bin > 0 && bin < bins - 1);
      double place =
          static_cast<double>(bin) + (has_neighbours ? vertex(below[k], top[k], above[k]) : 0);
      // What lies below minus half the rate is just below plus half.
      if (place < 0 && bins % 2 == 0) place += static_cast<double>(bins);
      peaks_[k] = {top[k], place, static_cast<double>(segment)};
    }
  }

  [[nodiscard]] std::vector<double> levels() const {
    std::vector<double> values(peaks_.size());
    std::ranges::transform(peaks_, values.begin(), decibels, &Peak::power);
    return values;
  }

  [[nodiscard]] std::vector<double> on(const Grid& grid, double Peak::* index) const {
    std::vector<double> values(peaks_.size());
    std::ranges::transform(peaks_, values.begin(), [&](double k) { return grid.at(k); }, index);
    return values;
  }

 private:
  // Of the parabola through three levels. Beside a tone that fills one bin there is only rounding.
  static double vertex(double below, double top, double above) {
    const double offset = (decibels(above) - decibels(below)) /
                          (2 * (2 * decibels(top) - decibels(above) - decibels(below)));
    return std::isfinite(offset) && std::max(below, above) > 1e-6 * top ? offset : 0;
  }

  std::vector<Peak> peaks_;
  double least_power_;
  bool wraps_;  // Whether the last bin is next to the first.
};

void write_spectrum(Job& job, const Input& input, const Array& power, const Grid& frequency) {
  const Array bins = arange(power.shape()[1], {float64, job.device});
  std::vector<std::string> names = {input.info().rate ? "frequency_hz" : "cycles_per_sample"};
  for (std::int64_t k = 0; k < input.channels(); ++k) {
    names.push_back(input.channels() == 1 ? "power" : input.channel_label(k));
  }
  job.output->describe({.channel_names = names});
  job.output->write_all(
      transpose(concatenate({(frequency.first + frequency.step * bins)(newaxis), power})),
      job.progress);
}

io::WriteOptions spectrogram_table(const Job& job, const Input& input, const Grid& time,
                                   const Grid& frequency, std::int64_t bins) {
  if (job.output->is_npy()) return {};
  if (input.channels() > 1) {
    fail("{}: a table holds one channel's spectrogram; give --channel, or write NPY",
         job.output->path());
  }
  io::WriteOptions options{.start_time = time.first};
  if (input.info().rate) options.rate = 1 / time.step;
  for (std::int64_t k = 0; k < bins; ++k) {
    options.channel_names.push_back(
        fmt::format("{} {}", frequency.at(static_cast<double>(k)), frequency.unit));
  }
  return options;
}

}  // namespace

void measure_spectrum(Job& job) {
  Analysis analysis(job, {.longest = 4096, .count = 1});
  const Input& input = *analysis.input;
  Array total = zeros({}, {float64, job.device});
  std::int64_t done = 0;
  while (const std::optional<Array> samples = analysis.segments.next()) {
    const std::int64_t count = analysis.segments.count() - done;
    total = total + astype(analysis.power(welch, *samples), float64) * count;
    done += count;
  }
  const Array power = total / done;

  const Grid frequency = analysis.frequency();
  Peaks peaks(analysis);
  peaks.add(power(Slice{}, newaxis), 0);
  const std::vector<double> frequencies = peaks.on(frequency, &Peaks::Peak::bin);
  const std::vector<double> levels = peaks.levels();
  analysis.report(frequencies, levels);
  std::vector<std::string> lines(levels.size(), analysis.no_peak());
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (std::isfinite(levels[k])) lines[k] = analysis.peak_text(frequencies[k], levels[k]);
  }
  answer_by_channel(job, input, lines);

  if (job.output) write_spectrum(job, input, power, frequency);
  if (!job.plot) return;
  const Names channels = job.plotted_channels(input, input.channels());
  job.plot->write(spectrum_figure(input.path(), channels, power[Slice{0, std::ssize(channels)}],
                                  frequency, analysis.level()));
}

void measure_spectrogram(Job& job) {
  Analysis analysis(job, {.longest = 1024, .count = 16});
  const Input& input = *analysis.input;
  const Segments& segments = analysis.segments;
  const Grid samples_time = input.time();
  const Grid time{samples_time.at(static_cast<double>(segments.length()) / 2),
                  samples_time.step * static_cast<double>(segments.step()), samples_time.unit};
  const Grid frequency = analysis.frequency();
  const std::int64_t bins =
      is_complex(input.info().dtype) ? segments.length() : segments.length() / 2 + 1;
  if (job.output) job.output->describe(spectrogram_table(job, input, time, frequency, bins));

  const Names channels = job.plot ? job.plotted_channels(input, input.channels()) : Names();
  const std::int64_t plotted_bins = bins > 1025 ? 1024 : bins;
  Maxima picture;
  Peaks peaks(analysis);
  std::int64_t done = 0;
  while (const std::optional<Array> samples = analysis.segments.next()) {
    const Array power = swapaxes(analysis.power(spectrogram, *samples), 1, 2);
    peaks.add(power, done);
    done = segments.count();
    const Array by_time = swapaxes(power, 0, 1);
    if (job.output) job.output->write(input.channels() == 1 ? power[0] : by_time);
    if (!job.plot) continue;
    const Array shown = slice(by_time, {0, std::ssize(channels)}, 1);
    picture.add(plotted_bins == bins ? shown : resized(shown, 2, plotted_bins, Pool::most));
  }

  const std::vector<double> frequencies = peaks.on(frequency, &Peaks::Peak::bin);
  const std::vector<double> times = peaks.on(time, &Peaks::Peak::segment);
  const std::vector<double> levels = peaks.levels();
  analysis.report(frequencies, levels);
  job.found.json["peak_time"] = by_channel(times);
  job.found.json["first_time"] = time.first;
  job.found.json["time_step"] = time.step;
  const int decimals = std::max(1 - static_cast<int>(std::floor(std::log10(time.step))), 0);
  std::vector<std::string> lines(levels.size(), analysis.no_peak());
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (!std::isfinite(levels[k])) continue;
    lines[k] = fmt::format("{} and {} {}", analysis.peak_text(frequencies[k], levels[k]),
                           fixed(times[k], decimals), time.unit);
  }
  answer_by_channel(job, input, lines);

  if (!job.plot) return;
  const double each = static_cast<double>(bins) / static_cast<double>(plotted_bins);
  job.plot->write(spectrogram_figure(
      input.path(), channels, picture, time,
      {frequency.at((each - 1) / 2), frequency.step * each, frequency.unit}, analysis.level()));
}

}  // namespace cisoid::cli
