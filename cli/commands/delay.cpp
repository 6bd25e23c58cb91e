#include <cmath>

#include "commands/commands.hpp"
#include "plot/signal_figures.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::text> weighting_option{
    "--weighting",
    "NAME",
    "auto (default), plain to follow the most power, or phat for close echoes",
    {.choices = ChoiceNames<Weighting>::names}};
constexpr Option<value::duration> max_lag_option{
    "--max-lag", "N|TIME",
    "The largest delay of either sign, in samples or as 10ms (default: any)"};

// Two signals of 2^25 samples take 10.7 s on the 16 cores of an H200's host, and 12.1 s on the
// card, nearly all for its start and its first compiles.
constexpr std::int64_t samples_worth_a_gpu = std::int64_t{1} << 27;

// How much later B's first sample is than A's, in seconds, if both files have times.
double start_difference(const Input& a, const Input& b) {
  const std::optional<double> a_start = a.file_info().start_time;
  const std::optional<double> b_start = b.file_info().start_time;
  return a_start && b_start ? *b_start - *a_start : 0;
}

void check_varies(const Input& input, const Array& rows) {
  const Array is_finite = all(isfinite(rows), {-1});
  if (!any(is_finite).item<bool>()) fail("{}: some samples are NaN or infinite", input.path());
  if (!any(is_finite && any(rows != slice(rows, {0, 1}), {-1})).item<bool>()) {
    fail("{}: the signal is silent or constant, so it has no delay", input.path());
  }
}

void warn_of_doubts(Run& run, const std::vector<double>& delays,
                    const std::vector<double>& confidences, std::optional<std::int64_t> limit) {
  const auto warn_of = [&](std::int64_t count, const char* cause, const char* effect) {
    if (count == 0) return;
    const std::string where =
        delays.size() > 1 ? fmt::format(" in {} of {} channels", count, delays.size()) : "";
    run.warn(fmt::format("{}: {}{}, so {}", run.paths(), cause, where, effect));
  };
  std::int64_t doubtful = 0;
  for (std::size_t k = 0; k < delays.size(); ++k) {
    doubtful += !std::isnan(delays[k]) && confidences[k] < doubtful_confidence ? 1 : 0;
  }
  warn_of(doubtful, "the confidence is low", "the delay may be wrong");
  if (!limit) return;
  const auto is_at_limit = [&](double delay) {
    return std::abs(delay) >= static_cast<double>(*limit);
  };
  warn_of(std::ranges::count_if(delays, is_at_limit), "the delay is at --max-lag",
          "the true one may be larger");
}

std::string line_for(double delay, double confidence, std::optional<double> rate,
                     double start_difference) {
  if (std::isnan(delay)) return "no delay: a signal is constant or not finite";
  const std::string samples = fixed(delay, 3);
  double lag = std::stod(samples);
  std::string time;
  if (rate && start_difference == 0) {
    time = fmt::format(" ({:.6g} s)", lag / *rate);
  } else if (rate) {
    lag = std::stod(fixed(delay + start_difference * *rate, 3));
    time = fmt::format(" from the first samples, and {:.12g} s by the files' times", lag / *rate);
  }
  return fmt::format("delay {} samples{}, {}; confidence {:.3f}", samples, time,
                     lag == 0  ? "aligned"
                     : lag > 0 ? "B is later"
                               : "B is earlier",
                     confidence);
}

// The correlation of the whole signals, under any weighting. Its highest peak need not be the
// delay.
void plot(Run& run, const Names& channels, const Array& a, const Array& b,
          std::vector<double> delays, std::optional<double> rate,
          std::optional<std::int64_t> max_lag) {
  const auto unit_rows = [&](const Array& x) {
    const Array rows = x[Slice{0, std::ssize(channels)}];
    const Array centred = rows - mean(rows, {.axis = -1, .keepdims = true});
    return centred / sqrt(sum(square(abs(centred)), {.axis = -1, .keepdims = true}));
  };
  const Array all_lags = fftconvolve(unit_rows(b), conj(flip(unit_rows(a), -1)), {.axes = -1});
  const std::int64_t zero = a.shape()[1] - 1;
  const std::int64_t reach = std::min(max_lag.value_or(all_lags.size()), all_lags.size());
  const std::int64_t first = std::max<std::int64_t>(zero - reach, 0);
  const Array r = slice(all_lags, {first, zero + reach + 1});

  delays.resize(channels.size());
  for (double& delay : delays) delay += static_cast<double>(zero - first);
  const bool is_real = !is_complex(r.dtype());
  run.plot->write(
      peak_figure(fmt::format("Delay of {} after {}", run.title(1), run.title(0)), channels,
                  is_real ? r : abs(r), lags_from(static_cast<double>(first - zero), rate),
                  is_real ? "Plain correlation" : "Plain correlation's magnitude", delays));
}

void run_delay(Run& run) {
  auto [a, b, rate] = open_both(run.given, run.given, run.device, {OnNan::warn, true});
  std::optional<std::int64_t> max_lag;
  if (const auto limit = run.given[max_lag_option])
    max_lag = (a.info().rate ? a : b).samples_in(*limit, "--max-lag");
  const std::int64_t channels = std::max(a.channels(), b.channels());
  if (a.channels() != b.channels() && std::min(a.channels(), b.channels()) != 1) {
    fail("{}: they have {} and {} channels; delay needs equally many, or one in either",
         run.paths(), a.channels(), b.channels());
  }
  Array x = a.as_rows(a.read_all(run.progress));
  Array y = b.as_rows(b.read_all(run.progress));
  if (!max_lag && x.size() + y.size() >= samples_worth_a_gpu) run.prefer_gpu();
  x = x.to(run.device);
  y = y.to(run.device);
  run.note(a);
  run.note(b);

  const std::string weighting = run.given[weighting_option].value_or("auto");
  const auto estimate = run.compute([&] { return estimate_delay(x, y, {weighting, max_lag}); });
  const auto delays = estimate.delay.to_vector<double>();
  const auto confidences = estimate.confidence.to_vector<double>();
  if (all(isnan(estimate.delay)).item<bool>()) {
    check_varies(a, x);
    check_varies(b, y);
    fail("{}: the signals are alike at no lag", run.paths());
  }
  warn_of_doubts(run, delays, confidences, max_lag);

  run.report({{"delay_samples", by_channel(delays)}});
  const double starts_apart = start_difference(a, b);
  if (rate) {
    std::vector<double> seconds = delays;
    for (double& each : seconds) each = each / *rate + starts_apart;
    run.report({{"delay_seconds", by_channel(seconds)}});
  }
  run.report({{"confidence", by_channel(confidences)}, {"weighting", weighting}});
  std::vector<std::string> lines(channels);
  for (std::int64_t k = 0; k < channels; ++k)
    lines[k] = line_for(delays[k], confidences[k], rate, starts_apart);
  const Input& wider = b.channels() == channels ? b : a;
  run.answer_by_channel(wider, lines);
  if (run.plot) plot(run, run.plotted_channels(wider, channels), x, y, delays, rate, max_lag);
}

}  // namespace

Command delay_command() {
  return {.name = "delay",
          .purpose = "How much later B is than A, to a fraction of a sample",
          .examples = R"(  cisoid delay near.wav far.wav
  cisoid delay source.wav room.wav --weighting phat --max-lag 4800 --json

The options that choose samples and channels apply to both inputs.)",
          .options = {input_file("A"), input_file("B"), weighting_option, max_lag_option,
                      input_options(), axis_option, plot_of("the correlation and its peak"),
                      general_options()},
          .execute = run_delay};
}

}  // namespace cisoid::cli
