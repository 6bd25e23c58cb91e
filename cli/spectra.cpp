// spectrum and spectrogram.
#include "cisoid/spectra.hpp"

#include <algorithm>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "design.hpp"
#include "failure.hpp"
#include "measurements.hpp"
#include "plot/signal_figures.hpp"
#include "segments.hpp"
#include "spectral_peaks.hpp"

namespace cisoid::cli {
namespace {

double decibels(double power) { return 10 * std::log10(power); }

// With so many more digits than a step needs.
std::string value_on(const Grid& grid, double index, int digits) {
  const int decimals = std::max(digits - static_cast<int>(std::floor(std::log10(grid.step))), 0);
  return fixed(grid.at(index), decimals);
}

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

  // As Segments::next.
  std::optional<Array> next() {
    const std::int64_t first_new = segments.count() == 0 ? 0 : segments.overlap();
    std::optional<Array> samples = segments.next();
    if (samples && sets_offset_apart()) {
      const auto add = fuse([](const Array& total, const Array& x) {
        return total +
               sum(astype(where(isfinite(x), x, 0), complex128), {.axis = 1, .keepdims = true});
      });
      sums_ = add(sums_, slice(*samples, {first_new}));
    }
    return samples;
  }

  // Calls welch or spectrogram. The bins, on axis 1, are put in rising order.
  template <typename Options, typename Result>
  Array power(Result (*estimate)(const Array&, const Options&), const Array& samples) const {
    const Options options{.fs = input->info().rate.value_or(1),
                          .window = window_,
                          .nperseg = segments.length(),
                          .noverlap = segments.overlap(),
                          .detrend = Choice<Trend>(detrend()),
                          .return_onesided = !is_two_sided(),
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

  [[nodiscard]] std::int64_t bins() const {
    return is_two_sided() ? segments.length() : segments.length() / 2 + 1;
  }

  // Once the input has ended. A spectrogram gives its segments' times.
  void report(const SpectralPeaks& strongest, const std::optional<Grid>& time = {}) const {
    job_.note(*input);
    std::optional<Array> offset_power;
    std::vector<double> offsets(input->channels(), SpectralPeak::unknown);
    if (sets_offset_apart()) {
      const Array means = sums_ / (segments.count() * segments.step() + segments.overlap());
      offsets = (20 * log10(abs(means))).to_vector<double>();
      offset_power = power(welch, broadcast_to(astype(means, input->info().dtype),
                                               {input->channels(), segments.length()}));
    }
    std::vector<double> frequencies;
    std::vector<double> levels;
    std::vector<double> times;
    std::vector<std::string> lines;
    for (const SpectralPeak& peak : strongest.find({is_single(), is_two_sided(), offset_power})) {
      const Place place = place_of(peak);
      frequencies.push_back(place.frequency);
      levels.push_back(decibels(peak.power));
      std::string line =
          fmt::format("peak {} {} {}", fixed(levels.back(), 1), level().unit, place.text);
      if (time) {
        times.push_back(time->at(peak.segment));
        line += fmt::format("{} {} {}", std::isnan(place.frequency) ? ", at" : " and",
                            value_on(*time, peak.segment, 1), time->unit);
      }
      if (peak.power == 0) line = peak.avoids_offset ? "no peak" : no_peak();
      if (peak.avoids_offset) {
        line += fmt::format("; constant offset {} dB", fixed(offsets[lines.size()], 1));
      }
      lines.push_back(line);
    }
    answer_by_channel(job_, *input, lines);

    Json& json = job_.found.json;
    json["nperseg"] = segments.length();
    json["noverlap"] = segments.overlap();
    json["segments"] = segments.count();
    json["first_frequency"] = frequency().first;
    json["frequency_step"] = frequency().step;
    json["peak_frequency"] = by_channel(frequencies);
    json["peak_db"] = by_channel(levels);
    json["offset_db"] = by_channel(offsets);
    if (!time) return;
    json["peak_time"] = by_channel(times);
    json["first_time"] = time->first;
    json["time_step"] = time->step;
  }

 private:
  [[nodiscard]] bool is_two_sided() const { return is_complex(input->info().dtype); }

  [[nodiscard]] bool is_single() const {
    return input->info().dtype == float32 || input->info().dtype == complex64;
  }

  [[nodiscard]] std::string no_peak() const {
    return fmt::format(
        "no peak: the signal is silent, constant, not finite, or too faint for {} precision",
        is_single() ? "single" : "double");
  }

  static std::shared_ptr<Input> open_input(const Job& job) {
    const InputArguments& source = job.arguments.source;
    auto opened = std::make_shared<Input>(*job.arguments.input, source, job.device,
                                          InputUse{OnNan::warn, true});
    check_given_rate(opened->path(), opened->info().rate, source.rate);
    return opened;
  }

  // A complex signal's segments keep their means, or a tone near the centre would go with them.
  [[nodiscard]] std::string detrend() const {
    return given_.detrend.value_or(is_two_sided() ? "none" : "constant");
  }

  // So only the whole signal's mean counts as its offset. A receiver always adds one.
  [[nodiscard]] bool sets_offset_apart() const { return is_two_sided() && !given_.detrend; }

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

  struct Place {
    double frequency;
    std::string text;
  };

  // A tone's main lobe may overlap its mirror image's or the offset's, or lose a part of itself to
  // the detrending. Where that hides its frequency, only a range is given.
  [[nodiscard]] Place place_of(const SpectralPeak& peak) const {
    const Grid grid = frequency();
    const double half = static_cast<double>(segments.length()) / 2;
    const double edge = is_two_sided() ? std::floor(half) : peak.bin < half / 2 ? 0 : half;
    const double distance = std::abs(peak.bin - edge);
    const bool is_biased =
        distance < 2.75 && (!is_two_sided() || detrend() != "none" || peak.avoids_offset);
    const bool is_hidden = is_biased && (distance < 1.5 || peak.avoids_offset);
    if (is_biased) {
      job_.found.warn({fmt::format(
          "{}: a peak lies within 3 bins of {}, where {} unreliable; {}", input->path(),
          is_two_sided() ? "the centre"
          : edge == 0    ? "0"
                         : "half the rate",
          is_hidden ? "its frequency cannot be told and its level is"
                    : "the last digits of its frequency and level are",
          is_two_sided() ? "give --detrend none, or raise --nperseg" : "raise --nperseg")});
    }
    if (!is_hidden)
      return {grid.at(peak.bin), fmt::format("at {} {}", value_on(grid, peak.bin, 2), grid.unit)};
    const double last = is_two_sided() ? 2 * half : half;
    return {SpectralPeak::unknown,
            fmt::format("between {} and {} {}", value_on(grid, std::max(edge - 3, 0.0), 1),
                        value_on(grid, std::min(edge + 3, last), 1), grid.unit)};
  }

  Job& job_;
  const SpectrumArguments& given_;
  Window window_;
  Array sums_ = zeros({}, {complex128, job_.device});  // Of each channel's samples.

 public:
  std::shared_ptr<Input> input;
  Segments segments;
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
  const Grid frequency = analysis.frequency();
  const Axis shown = frequency_axis(frequency, analysis.bins(), job.arguments.view);
  Array total = zeros({}, {float64, job.device});
  std::int64_t done = 0;
  while (const std::optional<Array> samples = analysis.next()) {
    const std::int64_t count = analysis.segments.count() - done;
    total = total + astype(analysis.power(welch, *samples), float64) * count;
    done += count;
  }
  const Array power = total / done;

  SpectralPeaks peaks;
  peaks.add(power(Slice{}, newaxis), 0);
  analysis.report(peaks);

  if (job.output) write_spectrum(job, input, power, frequency);
  if (!job.plot) return;
  const Names channels = job.plotted_channels(input, input.channels());
  job.plot->write(spectrum_figure(input.path(), channels, power[Slice{0, std::ssize(channels)}],
                                  frequency, shown, analysis.level(), job.arguments.view.decibels));
}

void measure_spectrogram(Job& job) {
  Analysis analysis(job, {.longest = 1024, .count = 16});
  const Input& input = *analysis.input;
  const Segments& segments = analysis.segments;
  const Grid samples_time = input.time();
  const Grid time{samples_time.at(static_cast<double>(segments.length()) / 2),
                  samples_time.step * static_cast<double>(segments.step()), samples_time.unit};
  const Grid frequency = analysis.frequency();
  const std::int64_t bins = analysis.bins();
  if (job.output) job.output->describe(spectrogram_table(job, input, time, frequency, bins));

  const Names channels = job.plot ? job.plotted_channels(input, input.channels()) : Names();
  SpectrogramPicture picture(frequency, bins, job.arguments.view);
  SpectralPeaks peaks;
  std::int64_t done = 0;
  while (const std::optional<Array> samples = analysis.next()) {
    const Array power = swapaxes(analysis.power(spectrogram, *samples), 1, 2);
    peaks.add(power, done);
    done = segments.count();
    const Array by_time = swapaxes(power, 0, 1);
    if (job.output) job.output->write(input.channels() == 1 ? power[0] : by_time);
    if (job.plot) picture.add(slice(by_time, {0, std::ssize(channels)}, 1));
  }
  analysis.report(peaks, time);
  if (job.plot) job.plot->write(picture.figure(input.path(), channels, time, analysis.level()));
}

}  // namespace cisoid::cli
