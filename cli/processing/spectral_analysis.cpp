#include "processing/spectral_analysis.hpp"

#include <cmath>

#include "cisoid/cisoid.hpp"
#include "processing/fir_design.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::text> taper_option{"--window", "NAME",
                                           "hann (default), flattop, kaiser,8, ..."};
constexpr Option<value::text> detrend_option{
    "--detrend",
    "TREND",
    "What each segment loses (default: constant; if IN is complex, its offset is reported apart)",
    {.choices = ChoiceNames<Trend>::names}};
constexpr Option<value::text> scaling_option{"--scaling",
                                             "NAME",
                                             "Power for each hertz (default), or a tone's power",
                                             {.choices = ChoiceNames<Scaling>::names}};

// With so many more digits than a step needs.
std::string value_on(const Grid& grid, double index, int digits) {
  const int decimals = std::max(digits - static_cast<int>(std::floor(std::log10(grid.step))), 0);
  return fixed(grid.at(index), decimals);
}

Window window_of(const CommandLine& given) try {
  return parse_window(given[taper_option].value_or("hann"));
} catch (const std::invalid_argument& error) {
  fail("--window: {}", cause_of(error));
}

}  // namespace

Declarations spectral_options(const std::string& plotted, Segments::Default usual) {
  const std::string nperseg_help =
      fmt::format("Samples in a segment (default: {}, or fewer if IN is short)", usual.longest);
  return {input_file("IN"),
          results_file("the power"),
          Declarations(nperseg_option, nperseg_help),
          noverlap_option,
          taper_option,
          detrend_option,
          scaling_option,
          signal_options(),
          plot_with_view_of(plotted),
          general_options()};
}

SpectralAnalysis::SpectralAnalysis(Run& run, Segments::Default usual)
    : run_(run),
      window_(window_of(run.given)),
      input(open_one(run.given, run.device, {OnNan::warn, true})),
      segments(input, run.given, usual, run.progress),
      is_two_sided_(is_complex(input->info().dtype)),
      // A complex signal's segments keep their means, or a tone near the centre would go with them.
      detrend_(run.given[detrend_option].value_or(is_two_sided_ ? "none" : "constant")),
      scaling_(run.given[scaling_option].value_or("density")) {
  // So only the whole signal's mean counts as its offset. A receiver always adds one.
  if (is_two_sided_ && !run.given[detrend_option]) sums_ = zeros({}, {complex128, run.device});
  const io::FileInfo& info = input->info();
  bins = is_two_sided_ ? segments.length() : segments.length() / 2 + 1;
  const std::int64_t below_centre = is_two_sided_ ? bins / 2 : 0;
  const double step = info.rate.value_or(1) / static_cast<double>(segments.length());
  const double centre = is_two_sided_ && info.rate ? info.frequency.value_or(0) : 0;
  frequency = {centre - static_cast<double>(below_centre) * step, step,
               info.rate ? "Hz" : "cycles/sample"};
  if (scaling_ == "density") level = {"Power density", info.rate ? "dB/Hz" : "dB per cycle/sample"};
}

std::optional<Array> SpectralAnalysis::next() {
  const std::int64_t first_new = segments.count() == 0 ? 0 : segments.overlap();
  std::optional<Array> samples = segments.next();
  const auto add = fuse([](const Array& total, const Array& x) {
    return total + sum(astype(where(isfinite(x), x, 0), complex128), {.axis = 1, .keepdims = true});
  });
  if (samples && sums_) sums_ = add(*sums_, slice(*samples, {first_new}));
  return samples;
}

void SpectralAnalysis::report(const SpectralPeaks& strongest,
                              const std::optional<Grid>& time) const {
  run_.note(*input);
  std::optional<Array> offset_power;
  std::vector<double> offsets(input->channels(), SpectralPeak::unknown);
  if (sums_) {
    const Array means = *sums_ / (segments.count() * segments.step() + segments.overlap());
    offsets = (20 * log10(abs(means))).to_vector<double>();
    offset_power = power(welch, broadcast_to(astype(means, input->info().dtype),
                                             {input->channels(), segments.length()}));
  }
  const std::string no_peak = fmt::format(
      "no peak: the signal is silent, constant, not finite, or too faint for {} precision",
      input->is_single() ? "single" : "double");
  std::vector<double> frequencies;
  std::vector<double> levels;
  std::vector<double> times;
  std::vector<std::string> lines;
  for (const SpectralPeak& peak :
       strongest.find({input->is_single(), is_two_sided_, offset_power})) {
    const auto [place, in_words] = place_of(peak);
    frequencies.push_back(place);
    levels.push_back(10 * std::log10(peak.power));
    std::string line = fmt::format("peak {} {} {}", fixed(levels.back(), 1), level.unit, in_words);
    if (time) {
      times.push_back(time->at(peak.segment));
      line += fmt::format("{} {} {}", std::isnan(place) ? ", at" : " and",
                          value_on(*time, peak.segment, 1), time->unit);
    }
    if (peak.power == 0) line = peak.avoids_offset ? "no peak" : no_peak;
    if (peak.avoids_offset) line += "; constant offset " + fixed(offsets[lines.size()], 1) + " dB";
    lines.push_back(line);
  }
  run_.answer_by_channel(*input, lines);

  run_.report({{"nperseg", segments.length()},
               {"noverlap", segments.overlap()},
               {"segments", segments.count()},
               {"first_frequency", frequency.first},
               {"frequency_step", frequency.step},
               {"peak_frequency", by_channel(frequencies)},
               {"peak_db", by_channel(levels)},
               {"offset_db", by_channel(offsets)}});
  if (!time) return;
  run_.report(
      {{"peak_time", by_channel(times)}, {"first_time", time->first}, {"time_step", time->step}});
}

Array SpectralAnalysis::checked(const Array& samples, const Array& power) const {
  const auto finite_channels = fuse([](const Array& x) {
    return x.ndim() == 2 ? all(isfinite(x), {1}) : all(isfinite(x), {.axis = {1, 2}});
  });
  const Array is_finite = finite_channels(power);
  if (all(is_finite).item<bool>() || all(is_finite || !finite_channels(samples)).item<bool>()) {
    return is_two_sided_ ? fftshift(power, {1}) : power;
  }
  fail("{}: the power overflows {}", input->path(),
       input->is_single()
           ? "single precision; scale the signal down, or store it in double precision"
           : "double precision; scale the signal down");
}

// A tone's main lobe may overlap its mirror image's or the offset's, or lose a part of itself to
// the detrending. Where that hides its frequency, only a range is given.
std::pair<double, std::string> SpectralAnalysis::place_of(const SpectralPeak& peak) const {
  const Grid& grid = frequency;
  const double half = static_cast<double>(segments.length()) / 2;
  const double edge = is_two_sided_ ? std::floor(half) : peak.bin < half / 2 ? 0 : half;
  const double distance = std::abs(peak.bin - edge);
  const bool is_biased =
      distance < 2.75 && (!is_two_sided_ || detrend_ != "none" || peak.avoids_offset);
  const bool is_hidden = is_biased && (distance < 1.5 || peak.avoids_offset);
  if (is_biased) {
    const char* const real_edge = edge == 0 ? "0" : "half the rate";
    run_.warn(
        fmt::format("{}: a peak lies within 3 bins of {}, where {} unreliable; {}raise --nperseg",
                    input->path(), is_two_sided_ ? "the centre" : real_edge,
                    is_hidden ? "its frequency cannot be told and its level is"
                              : "the last digits of its frequency and level are",
                    is_two_sided_ ? "give --detrend none, or " : ""));
  }
  if (!is_hidden) return {grid.at(peak.bin), "at " + value_on(grid, peak.bin, 2) + " " + grid.unit};
  const double last = is_two_sided_ ? 2 * half : half;
  return {SpectralPeak::unknown,
          fmt::format("between {} and {} {}", value_on(grid, std::max(edge - 3, 0.0), 1),
                      value_on(grid, std::min(edge + 3, last), 1), grid.unit)};
}

}  // namespace cisoid::cli
