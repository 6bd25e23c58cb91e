#include "commands/hilbert.hpp"

#include "commands/commands.hpp"
#include "plot/signal_figures.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::count> fir_option{
    "--fir", "TAPS",
    "Stream through an FIR transformer of this odd length, flat from 3 * rate / TAPS"};

// Outlines what enters the stages and what leaves them, as the blocks pass.
void write_and_plot(Transform& transform) {
  const auto signal = std::make_shared<Trace>();
  const auto envelope = std::make_shared<Trace>();
  const auto shown = [input = transform.input](const Array& x) {
    return transpose(input->as_rows(x)[Slice{0, max_plotted_channels}]);
  };
  const Formula entering = [=](const Array& x) {
    signal->add(shown(x));
    return x;
  };
  transform.stages.insert(transform.stages.begin(), {entering});
  transform.stages.push_back({[=](const Array& y) {
    if (y.size() != 0) envelope->add(abs(shown(y)));
    return y;
  }});
  transform.write();
  const Input& input = *transform.input;
  const Names channels = transform.run.plotted_channels(input, input.channels());
  transform.run.plot->write(
      envelope_figure(input.path(), channels, *signal, *envelope, input.time(),
                      input.info().format ? "full scale is 1" : "as in the file"));
}

}  // namespace

Declarations analytic_options() {
  return {filtering_options(), fir_option, plot_of("the signal with its envelope")};
}

void check_analytic(const CommandLine& given) {
  if (given[fir_option]) {
    if (given[explain_option]) given.refuse("--explain does not go with --fir");
  } else if (given[block_option]) {
    given.refuse("--block needs --fir, since the exact transform takes the whole signal");
  } else if (given[ends_option]) {
    given.refuse("--ends needs --fir, since the exact transform takes the signal as one period");
  }
}

void write_analytic(Run& run, const Formula& finish) {
  Transform transform(run);
  const int axis = transform.input->axis();
  if (is_complex(transform.input->info().dtype)) {
    fail("{}: {} needs real samples, and these are complex", run.paths(), run.given.command->name);
  }
  if (const auto numtaps = run.given[fir_option]) {
    if (*numtaps < 3 || *numtaps % 2 == 0)
      fail("--fir is {}, but must be odd and at least 3", *numtaps);
    transform.add_centred(naming("--fir", [&] { return FirHilbert(*numtaps, {axis}); }), *numtaps);
    transform.stages.push_back({finish});
  } else {
    transform.needs_whole_signal = true;
    transform.explained = [=](const Array& x) { return finish(hilbert(x, {.axis = axis})); };
    transform.stages.push_back({fuse(transform.explained)});
  }
  // The transformer takes only real samples, and a shift makes them complex.
  transform.add_shift();
  run.plot ? write_and_plot(transform) : transform.write();
}

Command hilbert_command() {
  return {.name = "hilbert",
          .purpose = "The analytic signal, as scipy.signal.hilbert",
          .examples = R"(  cisoid hilbert voice.wav analytic.npy
  cisoid hilbert rows.npy analytic.npy --axis -1 --explain

In a WAV output, each channel becomes two: real, then imaginary.)",
          .options = {transform_files(), shift_option, analytic_options()},
          .check = check_analytic,
          .execute = [](Run& run) { write_analytic(run, std::identity()); }};
}

}  // namespace cisoid::cli
