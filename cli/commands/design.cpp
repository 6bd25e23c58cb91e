#include "commands/commands.hpp"
#include "plot/signal_figures.hpp"
#include "processing/fir_design.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::positive_hertz> rate_option{
    "--rate,--fs", "HZ", "The sample rate (default: 2, so that 1 is the Nyquist frequency)"};

// The work is on the host, but a device that is named must exist.
void check(const CommandLine& given) {
  if (given[device_option]) usable_device(given);
}

void execute(Run& run) {
  const std::optional<double> rate = run.given[rate_option];
  if (run.output && run.output->needs_rate() && !rate) {
    fail("{}: an audio file needs a sample rate; give --rate HZ", run.output->path());
  }
  run.progress.start("designing");
  const FirDesign filter = design_fir(run.given, rate.value_or(2));
  run.report({{"method", filter.method}, {"numtaps", filter.taps.size()}});
  if (filter.kaiser_beta) run.report({{"beta", *filter.kaiser_beta}});
  if (run.plot) run.plot->write(response_figure(filter.taps, rate, run.view));
  if (run.output) {
    run.output->describe({.rate = rate});
    return run.output->write_all(filter.taps, run.progress);
  }
  const std::vector<double> taps = filter.taps.to_vector<double>();
  run.report({{"taps", taps}});
  run.text = fmt::format("{}\n", fmt::join(taps, "\n"));
}

}  // namespace

Command design_command() {
  return {.name = "design",
          .purpose = "Design an FIR filter, as scipy.signal's firwin or firls",
          .examples = R"(  cisoid design --lowpass 0.25 --numtaps 31
  cisoid design taps.npy --bandpass 300,3400 --rate 16000 --numtaps 201 --window hann
  cisoid design taps.wav --highpass 80 --rate 48000 --ripple 80 --width 40
  cisoid design taps.txt --numtaps 51 --bands 0,0.2,0.3,1 --desired 1,1,0,0 --weight 1,10)",
          .options = {Declaration{"OUT", "", "The file to write (default: the terminal)"},
                      force_option, rate_option, fir_options("--width"), out_format_option,
                      plot_with_view_of("the filter's response"), general_options()},
          .check = check,
          .execute = execute,
          .needs_device = false};
}

}  // namespace cisoid::cli
