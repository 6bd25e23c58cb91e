#include "commands/commands.hpp"
#include "processing/spectral_analysis.hpp"

namespace cisoid::cli {
namespace {

constexpr Segments::Default usual_segments{.longest = 1024, .count = 16};

void describe_table(Output& output, const SpectralAnalysis& analysis, const Grid& time) {
  if (analysis.input->channels() > 1) {
    fail("{}: a table holds one channel's spectrogram; give --channel, or write NPY",
         output.path());
  }
  io::WriteOptions options{.start_time = time.first};
  if (analysis.input->info().rate) options.rate = 1 / time.step;
  for (std::int64_t k = 0; k < analysis.bins; ++k) {
    const double frequency = analysis.frequency.at(static_cast<double>(k));
    options.channel_names.push_back(fmt::format("{} {}", frequency, analysis.frequency.unit));
  }
  output.describe(options);
}

void run_spectrogram(Run& run) {
  SpectralAnalysis analysis(run, usual_segments);
  const Input& input = *analysis.input;
  const Segments& segments = analysis.segments;
  const Grid samples_time = input.time();
  const Grid time{samples_time.at(static_cast<double>(segments.length()) / 2),
                  samples_time.step * static_cast<double>(segments.step()), samples_time.unit};
  if (run.output && !run.output->is_npy()) describe_table(*run.output, analysis, time);

  const Names channels = run.plot ? run.plotted_channels(input, input.channels()) : Names();
  SpectrogramPicture picture(analysis.frequency, analysis.bins, run.view);
  SpectralPeaks peaks;
  std::int64_t done = 0;
  while (const std::optional<Array> samples = analysis.next()) {
    const Array power = swapaxes(analysis.power(spectrogram, *samples), 1, 2);
    peaks.add(power, done);
    done = segments.count();
    const Array by_time = swapaxes(power, 0, 1);
    if (run.output) run.output->write(input.channels() == 1 ? power[0] : by_time);
    if (run.plot) picture.add(slice(by_time, {0, std::ssize(channels)}, 1));
  }
  analysis.report(peaks, time);
  if (run.plot) run.plot->write(picture.figure(input.path(), channels, time, analysis.level));
}

}  // namespace

Command spectrogram_command() {
  return {.name = "spectrogram",
          .purpose = "The power spectrum of each segment in turn",
          .examples = R"(  cisoid spectrogram voice.wav --plot voice.png --frequency-range 0,4k
  cisoid spectrogram radio.sigmf-meta power.npy --nperseg 256 --noverlap 0)",
          .options = spectral_options("the spectrogram", usual_segments),
          .check = check_segments,
          .execute = run_spectrogram,
          .writes_results = true};
}

}  // namespace cisoid::cli
