#include "commands/commands.hpp"
#include "plot/image_figures.hpp"
#include "plot/signal_figures.hpp"
#include "processing/transform.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::text> mode_option{"--mode",
                                          "MODE",
                                          "Every lag (default), A's shape, or whole overlaps",
                                          {.choices = ChoiceNames<Mode>::names}};

Figure figure_of(const Run& run, const Array& result, const Shape& a, const Shape& b,
                 std::optional<double> rate) {
  const auto first_lag = [&](int axis) {
    // Every mode keeps the middle of the full correlation.
    const std::int64_t cut = (a[axis] + b[axis] - 1 - result.shape()[axis]) / 2;
    return static_cast<double>(cut - (b[axis] - 1));
  };
  const bool is_real = !is_complex(result.dtype());
  const Array r = !is_real                     ? abs(result)
                  : is_inexact(result.dtype()) ? result
                                               : astype(result, float64);
  const std::string label = is_real ? "Correlation" : "Correlation's magnitude";
  const std::string title = fmt::format("Correlation of {} with {}", run.title(0), run.title(1));
  const auto peak = argmax(r).item<std::int64_t>();
  if (r.size() == r.shape()[0]) {
    return peak_figure(title, {""}, reshape(r, {1, -1}), lags_from(first_lag(0), rate), label,
                       {static_cast<double>(peak)});
  }
  const Point first{first_lag(1), first_lag(0)};
  const auto [row, column] = std::div(peak, r.shape()[1]);
  return surface_figure(
      title, r, label, first,
      {first.x + static_cast<double>(column), first.y + static_cast<double>(row)});
}

void run_correlate(Run& run) {
  // The options that choose and change samples apply to A only.
  const InputUse use{refuses_nan_unless_kept(run.given), false, run.output->has_full_scale()};
  auto [a, b, rate] = open_both(run.given, run.given.only(storage_options()), run.device, use);
  if (run.plot && a.ndim() > 2) fail("{}: --plot draws 1 or 2 axes, not {}", a.path(), a.ndim());
  if (run.output->needs_rate() && !rate) rate = a.rate_for(run.output->path());
  std::optional<FrequencyShifter> shifter = shifter_for(run.given, a);
  const Array x = shifter ? shifter->process(a.read_all(run.progress)) : a.read_all(run.progress);
  const Array y = b.read_all(run.progress);
  run.note(a);
  run.note(b);

  const std::string mode = run.given[mode_option].value_or("full");
  run.report({{"mode", mode}});
  const auto formula =
      fuse([&](const Array& in1, const Array& in2) { return correlate(in1, in2, {.mode = mode}); });
  run.explain([&] { return formula.explain(x, y); });
  // Sums of products lie far past full scale, so the inputs' sample format is not kept.
  run.output->describe({.rate = rate, .tags = a.info().tags});
  const Array result = run.compute([&] { return formula(x, y); });
  run.output->write_all(result, run.progress);
  if (run.plot) run.plot->write(figure_of(run, result, x.shape(), y.shape(), rate));
}

}  // namespace

Command correlate_command() {
  return {.name = "correlate",
          .purpose = "Correlate over all axes, as scipy.signal.correlate",
          .examples = R"(  cisoid correlate recording.wav pulse.wav out.npy --mode valid
  cisoid correlate image.npy patch.npy scores.npy --mode same)",
          .options = {input_file("A"), input_file("B"), output_file(), mode_option, input_options(),
                      shift_option, out_format_option, keep_nan_option, explain_option,
                      plot_of("the correlation against lag"), general_options()},
          .execute = run_correlate};
}

}  // namespace cisoid::cli
