#include "commands/commands.hpp"
#include "plot/filter_figures.hpp"
#include "processing/fir_design.hpp"
#include "processing/iir_design.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::positive_hertz> rate_option{
    "--rate,--fs", "HZ", "The sample rate (default: 2, so that 1 is the Nyquist frequency)"};

void check_design(const CommandLine& given) {
  if (designs_iir(given)) {
    check_iir_options(given);
  } else if (given[ripple_option] && !given[width_option]) {
    given.refuse("--ripple requires --width");
  }
  // The work is on the host, but a device that is named must exist.
  if (given[device_option]) usable_device(given);
}

void write_sections(Run& run) {
  if (run.output) run.output->expect_results();
  const std::optional<double> rate = run.given[rate_option];
  const Array sos = design_iir(run.given, rate.value_or(2));
  run.report(
      {{"method", run.given[iir_option].value_or("iirnotch")}, {"sections", sos.shape()[0]}});
  if (run.plot) run.plot->write(iir_figure(sos, rate, run.view));
  if (run.output) {
    // With a rate, a table would get a column of times.
    run.output->describe({.channel_names = {"b0", "b1", "b2", "a0", "a1", "a2"}});
    return run.output->write_all(sos, run.progress);
  }
  std::vector<std::vector<double>> rows;
  for (std::int64_t k = 0; k < sos.shape()[0]; ++k) {
    run.text += fmt::format("{}\n", fmt::join(rows.emplace_back(sos[k].to_vector<double>()), " "));
  }
  run.report({{"sos", rows}});
}

void write_taps(Run& run) {
  const std::optional<double> rate = run.given[rate_option];
  if (run.output && run.output->needs_rate() && !rate) {
    fail("{}: an audio file needs a sample rate; give --rate HZ", run.output->path());
  }
  run.progress.start("designing");
  const FirDesign filter = design_fir(run.given, rate.value_or(2));
  run.report({{"method", filter.method}, {"numtaps", filter.taps.size()}});
  if (filter.kaiser_beta) run.report({{"beta", *filter.kaiser_beta}});
  if (run.plot) run.plot->write(fir_figure(filter.taps, rate, run.view));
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
  return {
      .name = "design",
      .purpose = "Design a filter, as scipy.signal's firwin, firls, iirfilter or iirnotch",
      .examples = R"(  cisoid design --lowpass 0.25 --numtaps 31
  cisoid design taps.npy --bandpass 300,3400 --rate 16000 --numtaps 201 --window hann
  cisoid design taps.wav --highpass 80 --rate 48000 --ripple 80 --width 40
  cisoid design taps.txt --numtaps 51 --bands 0,0.2,0.3,1 --desired 1,1,0,0 --weight 1,10
  cisoid design sos.npy --iir ellip --order 6 --lowpass 4k --rate 48k --plot response.png

A recursive filter is written as second-order sections, b0 b1 b2 a0 a1 a2 on each row, for
`filter --sos` and scipy.signal.sosfilt.)",
      .options = {Declaration{"OUT", "", "The file to write (default: the terminal)"}, force_option,
                  rate_option, filter_options(), out_format_option,
                  plot_with_view_of("the filter's response"), general_options()},
      .check = check_design,
      .execute = [](Run& run) { designs_iir(run.given) ? write_sections(run) : write_taps(run); },
      .needs_device = false};
}

}  // namespace cisoid::cli
