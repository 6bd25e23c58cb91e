// The options of the commands that answer a question.
#include "cisoid/measure.hpp"
#include "cisoid/spectra.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {
namespace {

void add_images(CLI::App& app, Arguments& values, const std::string& first,
                const std::string& second) {
  const std::string help = "A PNG, TIFF, BMP, JPEG or NPY image";
  app.add_option(first, values.input, help)->type_name("")->required();
  app.add_option(second, values.second_input, help)->type_name("")->required();
}

CLI::Option* add_results(CLI::App& app, Arguments& values, const std::string& contents) {
  add_force(app, values);
  return app.add_option("OUT", values.output, "An NPY, CSV, TSV or TXT file for " + contents)
      ->type_name("");
}

void add_info(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(tool, values, Command::info, "info",
                              "Describe a file, or else the version and the devices",
                              "  cisoid info --json\n"
                              "  cisoid info capture.sigmf-meta\n"
                              "  cisoid info adsb.bin --format cu8 --in-rate 2M");
  app.add_option("FILE", values.input, "A file of samples")->type_name("");
  add_format_options(app, values);
  add_general_options(app, values);
}

void add_delay(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(
      tool, values, Command::delay, "delay", "How much later B is than A, to a part of a sample",
      "  cisoid delay near.wav far.wav\n"
      "  cisoid delay source.wav room.wav --weighting phat --max-lag 4800 --json\n\n"
      "The options that choose samples and channels apply to both inputs.");
  add_input(app, "A", values.input);
  add_input(app, "B", values.second_input);
  app.add_option("--weighting", values.weighting,
                 "auto (default), plain to follow the most power, or phat for close echoes")
      ->type_name("NAME")
      ->check(one_of<Weighting>());
  add_duration(app, "--max-lag", values.max_lag,
               "The largest delay of either sign, in samples or as 10ms (default: any)");
  add_input_options(app, values);
  add_axis(app, values);
  add_plot(app, values, "the correlation and its peak");
  add_general_options(app, values);
}

void add_register(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(tool, values, Command::registration, "register",
                              "How far down and right image B lies from A, to a part of a pixel",
                              "  cisoid register before.png after.png\n"
                              "  cisoid register a.tif b.tif --json --plot peak.png");
  add_images(app, values, "A", "B");
  add_count(app, "--search-size", "PX", values.registration.search_size,
            "Bin the images to this side for the search; raise it if the shift is wrong");
  add_count(app, "--fit-pixels", "N", values.registration.fit_pixels,
            "Fit the fraction on about this many pixels; raise it for large, noisy images");
  add_plot(app, values, "the correlation around its peak");
  add_general_options(app, values);
}

void add_match(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(tool, values, Command::match, "match",
                              "Where a template lies in an image, by normalised correlation",
                              "  cisoid match board.png chip.png --plot found.png\n"
                              "  cisoid match board.png chip.png scores.npy");
  add_images(app, values, "IMAGE", "TEMPLATE");
  add_results(app, values, "every position's score");
  add_plot(app, values, "the match and the scores");
  add_general_options(app, values);
}

void add_piv(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(
      tool, values, Command::piv, "piv", "A field of displacements, from two images of particles",
      "  cisoid piv first.tif second.tif flow.csv --plot flow.png\n"
      "  cisoid piv first.png second.png flow.npy --window 24 --overlap 12 --passes 3\n\n"
      "For each window, OUT has y, x, down and right in pixels, then peak_ratio and valid.");
  add_images(app, values, "A", "B");
  add_results(app, values, "the vectors")->required();
  PivArguments& piv = values.piv;
  add_count(app, "--window", "PX", piv.window, "The side of a window (default: 32)");
  add_whole(app, "--overlap", "PX", piv.overlap, "Of neighbouring windows (default: half)");
  add_count(app, "--passes", "N", piv.passes,
            "Each after the first moves the windows with the flow (default: 1)");
  add_plot(app, values, "the vectors over image A");
  add_general_options(app, values);
}

void add_spectral(CLI::App& tool, Arguments& values, Command command, const std::string& name,
                  const std::string& purpose, const std::string& examples, int usual_length) {
  CLI::App& app = add_command(tool, values, command, name, purpose, examples);
  add_input(app, "IN", values.input);
  add_results(app, values, "the power");
  SpectrumArguments& spectrum = values.spectrum;
  auto* nperseg = add_count(
      app, "--nperseg", "N", spectrum.nperseg,
      fmt::format("Samples in a segment (default: {}, or fewer if IN is short)", usual_length));
  add_whole(app, "--noverlap", "N", spectrum.noverlap, "Of neighbouring segments (default: half)")
      ->needs(nperseg);
  app.add_option("--window", spectrum.window, "hann (default), flattop, kaiser,8, ...")
      ->type_name("NAME");
  app.add_option("--detrend", spectrum.detrend,
                 "What each segment loses (default: constant; if IN is complex, its offset is "
                 "reported apart)")
      ->type_name("TREND")
      ->check(one_of<Trend>());
  app.add_option("--scaling", spectrum.scaling, "Power for each hertz (default), or a tone's power")
      ->type_name("NAME")
      ->check(one_of<Scaling>());
  add_input_options(app, values);
  add_signal_options(app, values);
  add_plot(app, values, "the " + name);
  add_plot_view(app, values);
  add_general_options(app, values);
}

}  // namespace

void add_measuring_commands(CLI::App& tool, Arguments& values) {
  add_info(tool, values);
  add_delay(tool, values);
  add_register(tool, values);
  add_match(tool, values);
  add_piv(tool, values);
  add_spectral(tool, values, Command::spectrum, "spectrum",
               "The power spectrum, as scipy.signal.welch",
               "  cisoid spectrum voice.wav --plot spectrum.png --log-frequency --db-range -120,0\n"
               "  cisoid spectrum ecg.csv power.csv --nperseg 1024\n"
               "  rtl_sdr -n 24000000 - | cisoid spectrum - --format cu8 --in-rate 2.048M",
               4096);
  add_spectral(tool, values, Command::spectrogram, "spectrogram",
               "The power spectrum of each segment in turn",
               "  cisoid spectrogram voice.wav --plot voice.png --frequency-range 0,4k\n"
               "  cisoid spectrogram radio.sigmf-meta power.npy --nperseg 256 --noverlap 0",
               1024);
}

}  // namespace cisoid::cli
