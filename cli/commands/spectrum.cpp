#include "commands/commands.hpp"
#include "processing/spectral_analysis.hpp"

namespace cisoid::cli {
namespace {

constexpr Segments::Default usual_segments{.longest = 4096, .count = 1};

void write_spectrum(Run& run, const Input& input, const Array& power, const Grid& frequency) {
  const Array bins = arange(power.shape()[1], {float64, run.device});
  std::vector<std::string> names = {input.info().rate ? "frequency_hz" : "cycles_per_sample"};
  for (std::int64_t k = 0; k < input.channels(); ++k) {
    names.push_back(input.channels() == 1 ? "power" : input.channel_label(k));
  }
  run.output->describe({.channel_names = names});
  const Array table = concatenate({(frequency.first + frequency.step * bins)(newaxis), power});
  run.output->write_all(transpose(table), run.progress);
}

void run_spectrum(Run& run) {
  SpectralAnalysis analysis(run, usual_segments);
  const Input& input = *analysis.input;
  const Axis shown = frequency_axis(analysis.frequency, analysis.bins, run.view);
  Array total = zeros({}, {float64, run.device});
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

  if (run.output) write_spectrum(run, input, power, analysis.frequency);
  if (!run.plot) return;
  const Names channels = run.plotted_channels(input, input.channels());
  run.plot->write(spectrum_figure(input.path(), channels, power[Slice{0, std::ssize(channels)}],
                                  analysis.frequency, shown, analysis.level, run.view.decibels));
}

}  // namespace

Command spectrum_command() {
  return {.name = "spectrum",
          .purpose = "The power spectrum, as scipy.signal.welch",
          .examples =
              R"(  cisoid spectrum voice.wav --plot spectrum.png --log-frequency --db-range -120,0
  cisoid spectrum ecg.csv power.csv --nperseg 1024
  rtl_sdr -n 24000000 - | cisoid spectrum - --format cu8 --in-rate 2.048M)",
          .options = spectral_options("the spectrum", usual_segments),
          .check = check_segments,
          .execute = run_spectrum,
          .writes_results = true};
}

}  // namespace cisoid::cli
