#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "cisoid/convolution.hpp"
#include "cisoid/io.hpp"

namespace cisoid::cli {
namespace {

constexpr const char* overview = R"(Examples:
  cisoid resample voice.wav voice-44k.wav --rate 44100
  cisoid envelope ecg.npy envelope.npy
  cisoid hilbert rows.npy analytic.npy --axis -1 --explain
  cisoid correlate recording.wav pulse.wav matches.npy --mode valid
  cisoid design --lowpass 4000 --rate 48000 --ripple 80 --width 500

Files are WAV or NPY, chosen by extension; an output may also be TXT. Time runs along the first
axis. Each command has more in `cisoid COMMAND --help`.)";

// CLI11's own check lets NaN pass, and answers with a range of 309 digits.
std::string check_positive(const std::string& text) {
  const double value = std::strtod(text.c_str(), nullptr);
  return value > 0 && std::isfinite(value) ? "" : "needs a positive number, not '" + text + "'";
}

// CLI11 would read 010 as octal and 0x10 as hexadecimal.
CLI::Validator decimal() {
  const auto strip_zeros = [](std::string& text) -> std::string {
    const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    if (text.size() == first || text.find_first_not_of("0123456789", first) != std::string::npos) {
      return "needs a whole number, not '" + text + "'";
    }
    text.erase(first, std::min(text.find_first_not_of('0', first), text.size() - 1) - first);
    return "";
  };
  return {strip_zeros, ""};
}

template <typename Enum>
auto one_of() {
  const auto& names = ChoiceNames<Enum>::names;
  return CLI::IsMember(std::vector<std::string>(std::begin(names), std::end(names)));
}

class Parser {
 public:
  Parser() {
    app_.footer(overview)->require_subcommand(0, 1)->allow_extras();
    app_.set_version_flag("--version", fmt::format("cisoid {}", version()));
    add_axis(app_);
    add_file_options(app_);
    add_general_options(app_);

    add_general_options(add_command(Command::info, "info", "Show the version and the devices",
                                    "  cisoid info --json"));
    add_transform(Command::hilbert, "hilbert", "The analytic signal, as scipy.signal.hilbert",
                  "  cisoid hilbert voice.wav analytic.npy\n"
                  "  cisoid hilbert rows.npy analytic.npy --axis -1 --explain\n\n"
                  "In a WAV output, each channel becomes two: real, then imaginary.");
    add_transform(Command::envelope, "envelope", "The envelope, which is abs(hilbert)",
                  "  cisoid envelope voice.wav envelope.wav\n"
                  "  cisoid envelope ecg.npy envelope.npy --device cpu");
    add_resample();
    add_correlate();
    add_design();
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
    if (values_.command == Command::resample &&
        command.count("--rate") + command.count("--up") + command.count("--down") == 0) {
      fail("resample needs --rate HZ, or --up P --down Q");
    }
    return values_;
  }

 private:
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

  template <typename T>
  static CLI::Option* add_positive(CLI::App& app, const std::string& name, const std::string& unit,
                                   T& value, const std::string& help) {
    return app.add_option(name, value, help)->type_name(unit)->check(check_positive);
  }

  template <typename T>
  static CLI::Option* add_count(CLI::App& app, const std::string& name, const std::string& unit,
                                T& value, const std::string& help) {
    return add_positive(app, name, unit, value, help)->transform(decimal());
  }

  // Numbers between commas. They take one word, so that a file's name can follow.
  static CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& unit,
                               std::vector<double>& values, const std::string& help) {
    return app.add_option(name, values, help)
        ->type_name(unit)
        ->delimiter(',')
        ->allow_extra_args(false);
  }

  void add_axis(CLI::App& app) {
    app.add_option("--axis", values_.axis, "The axis that time runs along (default: 0)")
        ->transform(decimal());
  }

  void add_out_format(CLI::App& app) {
    app.add_option("--out-format", values_.out_format, "How a WAV output stores samples")
        ->type_name("FORMAT")
        ->check(one_of<io::SampleFormat>());
  }

  void add_file_options(CLI::App& app) {
    add_positive(app, "--in-rate", "HZ", values_.in_rate, "The rate of an input that carries none");
    add_out_format(app);
    app.add_flag("--explain", values_.explain, "Also print the plan: its kernels and temporaries");
  }

  void add_general_options(CLI::App& app) {
    app.add_option("--device", values_.device,
                   "cpu, cuda or cuda:N (default: $CISOID_DEVICE, else the GPU if there is one)")
        ->type_name("DEVICE");
    app.add_flag("--json", values_.json, "Report as one JSON object");
  }

  void add_output(CLI::App& app) {
    app.add_option("OUT", values_.output, "A .wav, .npy or .txt file to write or replace")
        ->type_name("")
        ->required();
  }

  static void add_input(CLI::App& app, const std::string& name, std::string& path) {
    app.add_option(name, path, "A .wav or .npy file")->type_name("")->required();
  }

  CLI::App& add_transform(Command command, const std::string& name, const std::string& purpose,
                          const std::string& examples) {
    CLI::App& app = add_command(command, name, purpose, examples);
    add_input(app, "IN", values_.input);
    add_output(app);
    add_axis(app);
    add_file_options(app);
    add_general_options(app);
    return app;
  }

  void add_resample() {
    CLI::App& app = add_transform(Command::resample, "resample",
                                  "Change the sample rate, as scipy.signal.resample_poly",
                                  "  cisoid resample voice.wav voice-44k.wav --rate 44100\n"
                                  "  cisoid resample ecg.npy ecg-250.npy --in-rate 360 --rate 250\n"
                                  "  cisoid resample iq.npy slow.npy --up 1 --down 10");
    auto* up = add_count(app, "--up", "P", values_.up, "Multiply the rate by P (default: 1)");
    auto* down = add_count(app, "--down", "Q", values_.down, "Divide it by Q (default: 1)");
    add_positive(app, "--rate", "HZ", values_.rate, "The new rate")->excludes(up, down);
  }

  void add_correlate() {
    CLI::App& app = add_command(Command::correlate, "correlate",
                                "Correlate over all axes, as scipy.signal.correlate",
                                "  cisoid correlate recording.wav pulse.wav out.npy --mode valid\n"
                                "  cisoid correlate image.npy patch.npy scores.npy --mode same");
    add_input(app, "A", values_.input);
    add_input(app, "B", values_.second_input);
    add_output(app);
    app.add_option("--mode", values_.mode, "Every lag (default), A's shape, or whole overlaps")
        ->type_name("MODE")
        ->check(one_of<Mode>());
    add_file_options(app);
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
    DesignArguments& design = values_.design;
    app.add_option("OUT", values_.output, "A .npy, .wav or .txt file (default: the terminal)")
        ->type_name("");
    add_positive(app, "--rate,--fs", "HZ", values_.rate,
                 "The sample rate (default: 2, so that 1 is the Nyquist frequency)");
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
    add_positive(app, "--ripple", "DB", design.ripple, "Choose the length for this attenuation")
        ->needs(width)
        ->excludes(numtaps);
    add_out_format(app);
    add_general_options(app);
  }

  CLI::App app_{"Signal processing on the GPU or the CPU.", "cisoid"};
  Arguments values_;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  return Parser().parse(argc, argv);
}

}  // namespace cisoid::cli
