#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cisoid/convolution.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/spectra.hpp"
#include "extension.hpp"
#include "option_types.hpp"

namespace cisoid::cli {
namespace {

constexpr const char* overview = R"(Examples:
  cisoid resample voice.wav voice-44k.wav --rate 44100
  cisoid filter ecg.csv clean.csv --bandpass 0.5,40
  rtl_sdr -s 2400000 - | cisoid resample - - --format cu8 --down 10 > slow.cu8
  cisoid envelope ecg.npy envelope.npy
  cisoid hilbert rows.npy analytic.npy --axis -1 --explain
  cisoid correlate recording.wav pulse.wav matches.npy --mode valid
  cisoid design --lowpass 4000 --rate 48000 --ripple 80 --width 500
  cisoid delay near.wav far.wav
  cisoid spectrogram voice.wav --plot voice.png
  cisoid piv first.tif second.tif flow.csv --passes 2 --plot flow.png

The extension chooses a file's type: WAV, FLAC, SigMF, NPY, CSV, TSV, TXT, or raw samples with
--format. `-` is standard input or output, which carry raw samples. Time runs along the first axis.
Images are PNG, TIFF, BMP, JPEG or NPY, of up to 2^27 pixels.
Each command has more in `cisoid COMMAND --help`.)";

class Parser {
 public:
  Parser() {
    app_.footer(overview)->require_subcommand(0, 1)->allow_extras();
    app_.set_version_flag("--version", fmt::format("cisoid {}", version()));
    add_input_options(app_);
    add_signal_options(app_);
    add_shift(app_);
    add_out_format(app_);
    add_explain(app_);
    add_plot(app_, "a picture");
    add_general_options(app_);

    add_info();
    add_analytic(Command::hilbert, "hilbert", "The analytic signal, as scipy.signal.hilbert",
                 "  cisoid hilbert voice.wav analytic.npy\n"
                 "  cisoid hilbert rows.npy analytic.npy --axis -1 --explain\n\n"
                 "In a WAV output, each channel becomes two: real, then imaginary.");
    add_analytic(Command::envelope, "envelope", "The envelope, which is abs(hilbert)",
                 "  cisoid envelope voice.wav envelope.wav\n"
                 "  cisoid envelope ecg.npy envelope.npy --device cpu\n"
                 "  cisoid envelope long.flac envelope.flac --fir 2881");
    add_resample();
    add_filter();
    add_transform(Command::convert, "convert", "Change a file's type, or take a part of it",
                  "  cisoid convert voice.wav voice.flac\n"
                  "  cisoid convert scope.csv trace.npy --channel CH1 --start 1000 --count 4096\n"
                  "  cisoid convert adsb.bin adsb.sigmf-meta --format cu8 --in-rate 2e6 "
                  "--in-frequency 1090e6");
    add_correlate();
    add_design();
    add_delay();
    add_register();
    add_match();
    add_piv();
    add_spectral(Command::spectrum, "spectrum", "The power spectrum, as scipy.signal.welch",
                 "  cisoid spectrum voice.wav --plot spectrum.png\n"
                 "  cisoid spectrum ecg.csv power.csv --nperseg 1024\n"
                 "  rtl_sdr -n 24000000 - | cisoid spectrum - --format cu8 --in-rate 2048000",
                 4096);
    add_spectral(Command::spectrogram, "spectrogram", "The power spectrum of each segment in turn",
                 "  cisoid spectrogram voice.wav --plot voice.png\n"
                 "  cisoid spectrogram radio.sigmf-meta power.npy --nperseg 256 --noverlap 0",
                 1024);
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
    if (values_.plot && values_.plot == values_.output) fail("--plot and OUT name the same file");
    const InputArguments& source = values_.source;
    if (!values_.input && (source.format || source.interleaved || source.rate)) {
      fail("--format, --in-channels and --in-rate need a FILE");
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const auto chosen = app_.get_subcommands();
    throw UsageError(fmt::format("{}; see cisoid {}--help", cause,
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }

  CLI::App& add_command(Command command, const std::string& name, const std::string& purpose,
                        const std::string& examples) {
    CLI::App& app = *app_.add_subcommand(name, purpose);
    app.allow_extras(false)->footer("Examples:\n" + examples)->callback([this, command, name] {
      values_.command = command;
      values_.command_name = name;
    });
    return app;
  }

  void add_format_options(CLI::App& app) {
    InputArguments& source = values_.source;
    const auto set = [&source](const std::string& text) {
      source.format = raw_format("--format", "", text);
    };
    app.add_option_function<std::string>("--format", set,
                                         "How a raw input stores samples: cu8, ci16, rf32_le, ...")
        ->type_name("FORMAT");
    add_count(app, "--in-channels", "N", source.interleaved,
              "How many channels a raw input interleaves (default: 1)");
    add_positive(app, "--in-rate", "HZ", source.rate, "The rate of an input that carries none");
  }

  void add_input_options(CLI::App& app) {
    InputArguments& source = values_.source;
    add_format_options(app);
    app.add_flag("--conjugate", source.conjugate, "Negate Q, for receivers that invert it");
    add_whole(app, "--start", "N", source.start, "The first sample to take, counted from 0");
    add_count(app, "--count", "N", source.count, "How many samples to take (default: the rest)");
    add_list(app, "--channel", "C,C", source.channels,
             "The channels to take: numbers from 0, or a table's names");
  }

  void add_axis(CLI::App& app) {
    app.add_option("--axis", values_.source.axis, "The axis that time runs along (default: 0)")
        ->transform(decimal());
  }

  void add_signal_options(CLI::App& app) {
    add_axis(app);
    add_finite(app, "--in-frequency", values_.source.frequency,
               "The input's centre frequency, for a spectrum or a SigMF output");
    add_count(app, "--block", "N", values_.block, "How many samples to stream at a time");
  }

  void add_shift(CLI::App& app) {
    add_finite(app, "--shift", values_.shift,
               "Move every frequency up by this, or down if negative");
  }

  void add_out_format(CLI::App& app) {
    const auto set = [this](const std::string& text) {
      const auto& names = ChoiceNames<io::SampleFormat>::names;
      if (std::ranges::find(names, text) != std::end(names)) {
        values_.out_format = text;
      } else {
        const std::string others = fmt::format("{} or ", fmt::join(names, ", "));
        values_.out_raw_format = raw_format("--out-format", others, text);
      }
    };
    app.add_option_function<std::string>(
           "--out-format", set, "How the output stores samples: int16, float32, cu8, cf32, ...")
        ->type_name("FORMAT");
  }

  CLI::Option* add_explain(CLI::App& app) {
    return app.add_flag("--explain", values_.explain,
                        "Also print the plan: its kernels and temporaries");
  }

  void add_plot(CLI::App& app, const std::string& subject) {
    app.add_option("--plot", values_.plot, "Draw " + subject + ", in a PNG or SVG file")
        ->type_name("FILE")
        ->check([](const std::string& path) {
          const bool is_known = extension_of(path) == ".png" || extension_of(path) == ".svg";
          return is_known ? "" : "needs a name that ends in .png or .svg, not '" + path + "'";
        });
  }

  void add_mode(CLI::App& app, const std::string& help) {
    app.add_option("--mode", values_.mode, help)->type_name("MODE")->check(one_of<Mode>());
  }

  void add_general_options(CLI::App& app) {
    app.add_option("--device", values_.device,
                   "cpu, cuda or cuda:N (default: $CISOID_DEVICE, else the GPU if there is one)")
        ->type_name("DEVICE");
    app.add_flag("--json", values_.json, "Report as one JSON object");
  }

  void add_output(CLI::App& app) {
    app.add_option("OUT", values_.output, "The file to write or replace, or - for standard output")
        ->type_name("")
        ->required();
  }

  template <typename Path>
  static void add_input(CLI::App& app, const std::string& name, Path& path) {
    app.add_option(name, path, "A file, or - for standard input")->type_name("")->required();
  }

  CLI::App& add_transform(Command command, const std::string& name, const std::string& purpose,
                          const std::string& examples) {
    CLI::App& app = add_command(command, name, purpose, examples);
    add_input(app, "IN", values_.input);
    add_output(app);
    add_input_options(app);
    add_signal_options(app);
    if (command != Command::envelope) add_shift(app);
    add_out_format(app);
    if (command != Command::convert) add_explain(app);
    add_general_options(app);
    return app;
  }

  void add_info() {
    CLI::App& app =
        add_command(Command::info, "info", "Describe a file, or else the version and the devices",
                    "  cisoid info --json\n"
                    "  cisoid info capture.sigmf-meta\n"
                    "  cisoid info adsb.bin --format cu8 --in-rate 2e6");
    app.add_option("FILE", values_.input, "A file of samples")->type_name("");
    add_format_options(app);
    add_general_options(app);
  }

  void add_analytic(Command command, const std::string& name, const std::string& purpose,
                    const std::string& examples) {
    CLI::App& app = add_transform(command, name, purpose, examples);
    add_count(app, "--fir", "TAPS", values_.fir_taps,
              "Stream through an FIR transformer of this odd length, flat from 3 * rate / TAPS");
    add_plot(app, "the signal with its envelope");
  }

  void add_filter() {
    CLI::App& app =
        add_transform(Command::filter, "filter", "Apply an FIR filter, with its delay removed",
                      "  cisoid filter voice.wav phone.wav --bandpass 300,3400\n"
                      "  cisoid filter ecg.csv clean.csv --bandstop 58,62 --width 1\n"
                      "  cisoid filter in.npy out.npy --taps taps.txt --mode full\n\n"
                      "Frequencies are in hertz. With no --numtaps, --ripple is 80 and "
                      "--width is a quarter of the\nnarrowest band.");
    auto* taps =
        app.add_option("--taps", values_.taps_file, "A file with one column or row of taps")
            ->type_name("FILE");
    for (CLI::Option* other : add_design_options(app)) taps->excludes(other);
    add_mode(app,
             "same (default) keeps length and timing, full keeps the delay and tail, or valid");
    add_plot(app, "the filter's response");
  }

  void add_resample() {
    CLI::App& app = add_transform(
        Command::resample, "resample", "Change the sample rate, as scipy.signal.resample_poly",
        "  cisoid resample voice.wav voice-44k.wav --rate 44100\n"
        "  cisoid resample ecg.npy ecg-250.npy --in-rate 360 --rate 250\n"
        "  cisoid resample iq.npy slow.npy --up 1 --down 10\n"
        "  cisoid resample wide.sigmf-meta one.sigmf-meta --shift -250e3 --rate 48000");
    auto* up = add_count(app, "--up", "P", values_.up, "Multiply the rate by P (default: 1)");
    auto* down = add_count(app, "--down", "Q", values_.down, "Divide it by Q (default: 1)");
    add_positive(app, "--rate", "HZ", values_.rate, "The new rate")->excludes(up, down);
    app.add_option("--quality", values_.quality,
                   "The filter: SciPy's (default), or one that rejects 120 dB or 185 dB")
        ->type_name("LEVEL")
        ->check(CLI::IsMember({"standard", "high", "best"}));
  }

  void add_correlate() {
    CLI::App& app = add_command(Command::correlate, "correlate",
                                "Correlate over all axes, as scipy.signal.correlate",
                                "  cisoid correlate recording.wav pulse.wav out.npy --mode valid\n"
                                "  cisoid correlate image.npy patch.npy scores.npy --mode same");
    add_input(app, "A", values_.input);
    add_input(app, "B", values_.second_input);
    add_output(app);
    add_mode(app, "Every lag (default), A's shape, or whole overlaps");
    add_input_options(app);
    add_shift(app);
    add_out_format(app);
    add_explain(app);
    add_plot(app, "the plain correlation and the delay");
    add_general_options(app);
  }

  void add_design() {
    CLI::App& app = add_command(
        Command::design, "design", "Design an FIR filter, as scipy.signal's firwin or firls",
        "  cisoid design --lowpass 0.25 --numtaps 31\n"
        "  cisoid design taps.npy --bandpass 300,3400 --rate 16000 --numtaps 201 --window hann\n"
        "  cisoid design taps.wav --highpass 80 --rate 48000 --ripple 80 --width 40\n"
        "  cisoid design taps.txt --numtaps 51 --bands 0,0.2,0.3,1 --desired 1,1,0,0 --weight "
        "1,10");
    app.add_option("OUT", values_.output, "The file to write (default: the terminal)")
        ->type_name("");
    add_positive(app, "--rate,--fs", "HZ", values_.rate,
                 "The sample rate (default: 2, so that 1 is the Nyquist frequency)");
    add_design_options(app);
    app.get_option("--ripple")->needs("--width");
    add_out_format(app);
    add_plot(app, "the filter's response");
    add_general_options(app);
  }

  void add_delay() {
    CLI::App& app =
        add_command(Command::delay, "delay", "How much later B is than A, to a part of a sample",
                    "  cisoid delay near.wav far.wav\n"
                    "  cisoid delay source.wav room.wav --weighting phat --max-lag 4800 --json\n\n"
                    "The options that choose samples and channels apply to both inputs.");
    add_input(app, "A", values_.input);
    add_input(app, "B", values_.second_input);
    app.add_option("--weighting", values_.weighting,
                   "plain (default), or phat to count every frequency alike")
        ->type_name("NAME")
        ->check(one_of<Weighting>());
    add_whole(app, "--max-lag", "N", values_.max_lag,
              "The largest delay of either sign, in samples (default: any)");
    add_input_options(app);
    add_axis(app);
    add_plot(app, "the correlation and its peak");
    add_general_options(app);
  }

  void add_images(CLI::App& app, const std::string& first, const std::string& second) {
    const std::string help = "A PNG, TIFF, BMP, JPEG or NPY image";
    app.add_option(first, values_.input, help)->type_name("")->required();
    app.add_option(second, values_.second_input, help)->type_name("")->required();
  }

  CLI::Option* add_results(CLI::App& app, const std::string& contents) {
    return app.add_option("OUT", values_.output, "An NPY, CSV, TSV or TXT file for " + contents)
        ->type_name("");
  }

  void add_register() {
    CLI::App& app = add_command(Command::registration, "register",
                                "How far down and right image B lies from A, to a part of a pixel",
                                "  cisoid register before.png after.png\n"
                                "  cisoid register a.tif b.tif --json --plot peak.png");
    add_images(app, "A", "B");
    add_count(app, "--search-size", "PX", values_.registration.search_size,
              "Bin the images to this side for the search; raise it if the shift is wrong");
    add_count(app, "--fit-pixels", "N", values_.registration.fit_pixels,
              "Fit the fraction on about this many pixels; raise it for large, noisy images");
    add_plot(app, "the correlation around its peak");
    add_general_options(app);
  }

  void add_match() {
    CLI::App& app = add_command(Command::match, "match",
                                "Where a template lies in an image, by normalised correlation",
                                "  cisoid match board.png chip.png --plot found.png\n"
                                "  cisoid match board.png chip.png scores.npy");
    add_images(app, "IMAGE", "TEMPLATE");
    add_results(app, "every position's score");
    add_plot(app, "the match and the scores");
    add_general_options(app);
  }

  void add_piv() {
    CLI::App& app = add_command(
        Command::piv, "piv", "A field of displacements, from two images of particles",
        "  cisoid piv first.tif second.tif flow.csv --plot flow.png\n"
        "  cisoid piv first.png second.png flow.npy --window 24 --overlap 12 --passes 3\n\n"
        "For each window, OUT has y, x, down and right in pixels, then peak_ratio and valid.");
    add_images(app, "A", "B");
    add_results(app, "the vectors")->required();
    PivArguments& piv = values_.piv;
    add_count(app, "--window", "PX", piv.window, "The side of a window (default: 32)");
    add_whole(app, "--overlap", "PX", piv.overlap, "Of neighbouring windows (default: half)");
    add_count(app, "--passes", "N", piv.passes,
              "Each after the first moves the windows with the flow (default: 1)");
    add_plot(app, "the vectors over image A");
    add_general_options(app);
  }

  void add_spectral(Command command, const std::string& name, const std::string& purpose,
                    const std::string& examples, int usual_length) {
    CLI::App& app = add_command(command, name, purpose, examples);
    add_input(app, "IN", values_.input);
    add_results(app, "the power");
    SpectrumArguments& spectrum = values_.spectrum;
    auto* nperseg = add_count(
        app, "--nperseg", "N", spectrum.nperseg,
        fmt::format("Samples in a segment (default: {}, or fewer if IN is short)", usual_length));
    add_whole(app, "--noverlap", "N", spectrum.noverlap, "Of neighbouring segments (default: half)")
        ->needs(nperseg);
    app.add_option("--window", spectrum.window, "hann (default), flattop, kaiser,8, ...")
        ->type_name("NAME");
    app.add_option("--detrend", spectrum.detrend,
                   "What each segment loses (default: constant, or none if IN is complex)")
        ->type_name("TREND")
        ->check(one_of<Trend>());
    app.add_option("--scaling", spectrum.scaling,
                   "Power for each hertz (default), or a tone's power")
        ->type_name("NAME")
        ->check(one_of<Scaling>());
    add_input_options(app);
    add_signal_options(app);
    add_plot(app, "the " + name);
    add_general_options(app);
  }

  std::vector<CLI::Option*> add_design_options(CLI::App& app) {
    DesignArguments& design = values_.design;
    auto* numtaps = add_count(app, "--numtaps", "N", design.numtaps, "The filter's length");

    auto* bands =
        add_list(app, "--bands", "F,F", design.bands, "Least squares: band edges in pairs");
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
                       ->each([&design, type](const std::string&) { design.band_type = type; });
      for (CLI::Option* other : kinds) kind->excludes(other);
      kinds.push_back(kind);
    }
    auto* window =
        app.add_option("--window", design.window, "hamming (default), hann, kaiser,8, ...")
            ->type_name("NAME")
            ->excludes(bands);
    auto* width = add_positive(app, "--width", "F", design.width,
                               "Use the Kaiser window that gives transitions this wide")
                      ->excludes(bands, window);
    auto* ripple =
        add_positive(app, "--ripple", "DB", design.ripple, "Choose the length for this attenuation")
            ->excludes(numtaps);
    kinds.insert(kinds.end(), {numtaps, window, width, ripple});
    return kinds;
  }

  CLI::App app_{"Signal processing on the GPU or the CPU.", "cisoid"};
  Arguments values_;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace cisoid::cli
