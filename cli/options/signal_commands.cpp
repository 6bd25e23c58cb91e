// The options of the commands that write a signal or a filter.
#include "cisoid/convolution.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {
namespace {

void add_mode(CLI::App& app, Arguments& values, const std::string& help) {
  app.add_option("--mode", values.mode, help)->type_name("MODE")->check(one_of<Mode>());
}

void add_output(CLI::App& app, Arguments& values) {
  app.add_option("OUT", values.output, "The file to write or replace, or - for standard output")
      ->type_name("")
      ->required();
  add_force(app, values);
}

void add_keep_nan(CLI::App& app, Arguments& values) {
  app.add_flag("--keep-nan", values.keep_nan,
               "Take NaN and infinite samples, which spread to others");
}

void add_ends(CLI::App& app, Arguments& values) {
  app.add_option("--ends", values.ends,
                 "What the filter sees past each end: the signal reflected (default), or zeros")
      ->type_name("NAME")
      ->check(CLI::IsMember({"reflect", "zeros"}));
}

CLI::App& add_transform(CLI::App& tool, Arguments& values, Command command, const std::string& name,
                        const std::string& purpose, const std::string& examples) {
  CLI::App& app = add_command(tool, values, command, name, purpose, examples);
  add_input(app, "IN", values.input);
  add_output(app, values);
  add_input_options(app, values);
  add_signal_options(app, values);
  if (command != Command::envelope) add_shift(app, values);
  add_out_format(app, values);
  if (command != Command::convert) {
    add_ends(app, values);
    add_keep_nan(app, values);
    add_explain(app, values);
  }
  add_general_options(app, values);
  return app;
}

std::vector<CLI::Option*> add_design_options(CLI::App& app, Arguments& values) {
  DesignArguments& design = values.design;
  auto* numtaps = add_count(app, "--numtaps", "N", design.numtaps, "The filter's length");

  auto* bands = add_list(app, "--bands", "F,F", design.bands, "Least squares: band edges in pairs")
                    ->transform(hertz());
  auto* desired = add_list(app, "--desired", "G,G", design.desired, "The gain at each edge");
  add_list(app, "--weight", "W,W", design.weight, "A weight for each band")->needs(bands);
  bands->needs(desired, numtaps);
  desired->needs(bands);

  std::vector<CLI::Option*> kinds = {bands};
  for (const std::string type : {"lowpass", "highpass", "bandpass", "bandstop"}) {
    const bool band = type.starts_with("band");
    auto* kind = add_list(app, "--" + type, band ? "F1,F2" : "F", design.cutoffs,
                          "The window method: where the gain is a half")
                     ->expected(band ? 2 : 1)
                     ->transform(hertz())
                     ->each([&design, type](const std::string&) { design.band_type = type; });
    for (CLI::Option* other : kinds) kind->excludes(other);
    kinds.push_back(kind);
  }
  auto* window = app.add_option("--window", design.window, "hamming (default), hann, kaiser,8, ...")
                     ->type_name("NAME")
                     ->excludes(bands);
  auto* width = add_positive(app, "--width", "F", design.width,
                             "Use the Kaiser window that gives transitions this wide")
                    ->transform(hertz())
                    ->excludes(bands, window);
  auto* ripple =
      add_positive(app, "--ripple", "DB", design.ripple, "Choose the length for this attenuation")
          ->excludes(numtaps);
  kinds.insert(kinds.end(), {numtaps, window, width, ripple});
  return kinds;
}

void add_analytic(CLI::App& tool, Arguments& values, Command command, const std::string& name,
                  const std::string& purpose, const std::string& examples) {
  CLI::App& app = add_transform(tool, values, command, name, purpose, examples);
  add_count(app, "--fir", "TAPS", values.fir_taps,
            "Stream through an FIR transformer of this odd length, flat from 3 * rate / TAPS");
  add_plot(app, values, "the signal with its envelope");
}

void add_resample(CLI::App& tool, Arguments& values) {
  CLI::App& app =
      add_transform(tool, values, Command::resample, "resample", "Change the sample rate",
                    "  cisoid resample voice.wav voice-44k.wav --rate 44.1k\n"
                    "  cisoid resample ecg.npy ecg-250.npy --in-rate 360 --rate 250\n"
                    "  cisoid resample iq.npy slow.npy --up 1 --down 10\n"
                    "  cisoid resample wide.sigmf-meta one.sigmf-meta --shift -250k --rate 48k");
  auto* up = add_count(app, "--up", "P", values.up, "Multiply the rate by P (default: 1)");
  auto* down = add_count(app, "--down", "Q", values.down, "Divide it by Q (default: 1)");
  add_rate(app, "--rate", values.rate, "The new rate")->excludes(up, down);
  app.add_option("--quality", values.quality,
                 "high (default) rejects 120 dB, and best 185 dB; standard is SciPy's, and aliases")
      ->type_name("LEVEL")
      ->check(CLI::IsMember({"standard", "high", "best"}));
}

void add_filter(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_transform(tool, values, Command::filter, "filter",
                                "Apply an FIR filter, with its delay removed",
                                "  cisoid filter voice.wav phone.wav --bandpass 300,3400\n"
                                "  cisoid filter ecg.csv clean.csv --bandstop 58,62 --width 1\n"
                                "  cisoid filter in.npy out.npy --taps taps.txt --mode full\n\n"
                                "Frequencies are in hertz. With no --numtaps, --ripple is 80 and "
                                "--width is a quarter of the\nnarrowest band.");
  auto* taps = app.add_option("--taps", values.taps_file, "A file with one column or row of taps")
                   ->type_name("FILE");
  for (CLI::Option* other : add_design_options(app, values)) taps->excludes(other);
  add_mode(app, values,
           "same (default) keeps length and timing, full keeps the delay and tail, or valid");
  add_plot(app, values, "the filter's response");
  add_plot_view(app, values);
}

void add_correlate(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(tool, values, Command::correlate, "correlate",
                              "Correlate over all axes, as scipy.signal.correlate",
                              "  cisoid correlate recording.wav pulse.wav out.npy --mode valid\n"
                              "  cisoid correlate image.npy patch.npy scores.npy --mode same");
  add_input(app, "A", values.input);
  add_input(app, "B", values.second_input);
  add_output(app, values);
  add_mode(app, values, "Every lag (default), A's shape, or whole overlaps");
  add_input_options(app, values);
  add_shift(app, values);
  add_out_format(app, values);
  add_keep_nan(app, values);
  add_explain(app, values);
  add_plot(app, values, "the correlation against lag");
  add_general_options(app, values);
}

void add_design(CLI::App& tool, Arguments& values) {
  CLI::App& app = add_command(
      tool, values, Command::design, "design",
      "Design an FIR filter, as scipy.signal's firwin or firls",
      "  cisoid design --lowpass 0.25 --numtaps 31\n"
      "  cisoid design taps.npy --bandpass 300,3400 --rate 16000 --numtaps 201 --window hann\n"
      "  cisoid design taps.wav --highpass 80 --rate 48000 --ripple 80 --width 40\n"
      "  cisoid design taps.txt --numtaps 51 --bands 0,0.2,0.3,1 --desired 1,1,0,0 --weight "
      "1,10");
  app.add_option("OUT", values.output, "The file to write (default: the terminal)")->type_name("");
  add_force(app, values);
  add_rate(app, "--rate,--fs", values.rate,
           "The sample rate (default: 2, so that 1 is the Nyquist frequency)");
  add_design_options(app, values);
  app.get_option("--ripple")->needs("--width");
  add_out_format(app, values);
  add_plot(app, values, "the filter's response");
  add_plot_view(app, values);
  add_general_options(app, values);
}

}  // namespace

void add_signal_commands(CLI::App& tool, Arguments& values) {
  add_analytic(tool, values, Command::hilbert, "hilbert",
               "The analytic signal, as scipy.signal.hilbert",
               "  cisoid hilbert voice.wav analytic.npy\n"
               "  cisoid hilbert rows.npy analytic.npy --axis -1 --explain\n\n"
               "In a WAV output, each channel becomes two: real, then imaginary.");
  add_analytic(tool, values, Command::envelope, "envelope", "The envelope, which is abs(hilbert)",
               "  cisoid envelope voice.wav envelope.wav\n"
               "  cisoid envelope ecg.npy envelope.npy --device cpu\n"
               "  cisoid envelope long.flac envelope.flac --fir 2881");
  add_resample(tool, values);
  add_filter(tool, values);
  add_transform(tool, values, Command::convert, "convert",
                "Change a file's type, or take a part of it",
                "  cisoid convert voice.wav voice.flac\n"
                "  cisoid convert scope.csv trace.npy --channel CH1 --start 1000 --count 4096\n"
                "  cisoid convert concert.flac part.wav --start 90s --count 1.5s --gain -3\n"
                "  cisoid convert adsb.bin adsb.sigmf-meta --format cu8 --in-rate 2M "
                "--in-frequency 1090M");
  add_correlate(tool, values);
  add_design(tool, values);
}

}  // namespace cisoid::cli
