// Parses the command line, and checks its options against each other.
#include <fmt/format.h>

#include "arguments.hpp"
#include "options/shared.hpp"

namespace cisoid::cli {
namespace {

constexpr const char* overview = R"(Examples:
  cisoid resample voice.wav voice-44k.wav --rate 44.1k
  cisoid filter ecg.csv clean.csv --bandpass 0.5,40
  rtl_sdr -s 2400000 - | cisoid resample - - --format cu8 --down 10 > slow.cu8
  cisoid envelope ecg.npy envelope.npy
  cisoid hilbert rows.npy analytic.npy --axis -1 --explain
  cisoid correlate recording.wav pulse.wav matches.npy --mode valid
  cisoid design --lowpass 4000 --rate 48000 --ripple 80 --width 500
  cisoid delay near.wav far.wav
  cisoid spectrogram voice.wav --plot voice.png
  cisoid piv first.tif second.tif flow.csv --passes 2 --plot flow.png

The extension chooses a file's type: WAV, FLAC, SigMF, NPY, CSV, TSV, TXT, or raw samples such as
.cu8 and .cf32. An input may also be AIFF, Ogg or MP3. `-` is standard input or output.
Time runs along the first axis. Rates and frequencies may end in k, M or G.
Images are PNG, TIFF, BMP, JPEG or NPY, of up to 2^27 pixels.
Each command has more in `cisoid COMMAND --help`.)";

class Parser {
 public:
  Parser() {
    app_.footer(overview)->require_subcommand(0, 1)->allow_extras();
    app_.set_version_flag("--version", fmt::format("cisoid {}", version()));
    // These may come before the command too.
    add_input_options(app_, values_);
    add_signal_options(app_, values_);
    add_shift(app_, values_);
    add_out_format(app_, values_);
    add_force(app_, values_);
    add_explain(app_, values_);
    add_plot(app_, values_, "a picture");
    add_general_options(app_, values_);

    add_signal_commands(app_, values_);
    add_measuring_commands(app_, values_);
  }

  std::optional<Arguments> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      fail(error.what());
    }
    if (!app_.remaining().empty()) fail("unknown command or option " + app_.remaining().front());
    if (app_.get_subcommands().empty()) fail("no command was given");
    const CLI::App& command = *app_.get_subcommands().front();
    for (const CLI::Option* early : app_.parse_order()) {
      if (command.get_option_no_throw(early->get_name()) == nullptr) {
        fail(fmt::format("{} does not apply to {}", early->get_name(), command.get_name()));
      }
    }
    check_needs(command);
    return values_;
  }

 private:
  // Those that CLI11 cannot express, some since an option may come before the command.
  void check_needs(const CLI::App& command) const {
    const DesignArguments& design = values_.design;
    if (values_.command == Command::resample &&
        command.count("--rate") + command.count("--up") + command.count("--down") == 0) {
      fail("resample needs --rate HZ, or --up P --down Q");
    }
    if (values_.command == Command::filter) {
      if (!values_.taps_file && design.band_type.empty() && design.bands.empty()) {
        fail("filter needs --lowpass, --highpass, --bandpass, --bandstop, --bands or --taps");
      }
      if (design.window && !design.numtaps) fail("--window needs --numtaps");
    }
    if (values_.fir_taps && values_.explain) fail("--explain does not go with --fir");
    if (values_.block && !values_.fir_taps && command.get_option_no_throw("--fir") != nullptr) {
      fail("--block needs --fir, since the exact transform takes the whole signal");
    }
    const auto& [window, overlap, passes] = values_.piv;
    if (window < 8) fail(fmt::format("--window is {}, but must be at least 8", window));
    if (overlap >= window) fail(fmt::format("--overlap must be less than the window, {}", window));
    if (passes > 16) fail(fmt::format("--passes is {}, over the limit of 16", passes));
    const SpectrumArguments& spectrum = values_.spectrum;
    if (spectrum.nperseg && (*spectrum.nperseg < 2 || *spectrum.nperseg > 1 << 24)) {
      fail(fmt::format("--nperseg is {}, but must be from 2 to 2^24", *spectrum.nperseg));
    }
    if (spectrum.noverlap && spectrum.noverlap >= spectrum.nperseg) {
      fail("--noverlap must be less than --nperseg");
    }
    if (values_.ends && values_.mode.value_or("same") != "same") fail("--ends needs --mode same");
    if (values_.ends && !values_.fir_taps && command.get_option_no_throw("--fir") != nullptr) {
      fail("--ends needs --fir, since the exact transform takes the signal as one period");
    }
    const PlotView& view = values_.view;
    if (!values_.plot && (view.frequencies || view.decibels || view.has_log_frequency)) {
      fail("--frequency-range, --db-range and --log-frequency need --plot FILE");
    }
    if (values_.plot && values_.plot == values_.output) fail("--plot and OUT name the same file");
    const InputArguments& source = values_.source;
    if (!values_.input &&
        (source.format || source.interleaved || source.rate || source.iq || source.even)) {
      fail("--format, --in-channels, --in-rate, --iq and --even need a FILE");
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const auto chosen = app_.get_subcommands();
    throw UsageError(fmt::format("{}; see cisoid {}--help", cause,
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }

  CLI::App app_{"Signal processing on the GPU or the CPU.", "cisoid"};
  Arguments values_;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace cisoid::cli
