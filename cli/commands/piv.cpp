#include "commands/commands.hpp"
#include "image/measuring.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::count> side_option{"--window", "PX", "The side of a window (default: 32)"};
constexpr Option<value::whole> overlap_option{"--overlap", "PX",
                                              "Of neighbouring windows (default: half)"};
constexpr Option<value::narrow<value::count>> passes_option{
    "--passes", "N", "Each after the first moves the windows with the flow (default: 1)"};

constexpr double doubtful_peak_ratio = 1.15;  // Unrelated noise gives about 1.07.

// 2.4e9 pixels take 4.8 s on the 16 cores of an H200's host, and 6.5 s on the card, nearly all for
// its start and its first compiles.
constexpr double pixels_worth_a_gpu = 0x1p32;

// Of all the windows, in all the passes.
double pixels_correlated(const Array& image, const PivOptions& options) {
  const auto window = static_cast<double>(options.window);
  const double cover = window / static_cast<double>(options.window - *options.overlap);
  return static_cast<double>(image.size()) * cover * cover * options.passes;
}

PivOptions checked_options(const CommandLine& given) {
  const std::int64_t window = given[side_option].value_or(32);
  const std::int64_t overlap = given[overlap_option].value_or(window / 2);
  const int passes = given[passes_option].value_or(1);
  if (window < 8) given.refuse(fmt::format("--window is {}, but must be at least 8", window));
  if (overlap >= window)
    given.refuse(fmt::format("--overlap must be less than the window, {}", window));
  if (passes > 16) given.refuse(fmt::format("--passes is {}, over the limit of 16", passes));
  return {window, overlap, passes};
}

void write_flow(Run& run, const FlowField& flow) {
  std::vector<Array> fields = {flow.y(Slice{}, newaxis), flow.x,    flow.down, flow.right,
                               flow.peak_ratio,          flow.valid};
  const DType dtype = flow.down.dtype();
  for (Array& field : fields) field = broadcast_to(astype(field, dtype), flow.down.shape());
  const Array grid = stack(fields, {-1});
  run.output->describe({.channel_names = {"y", "x", "down", "right", "peak_ratio", "valid"}});
  run.output->write_all(run.output->is_npy() ? grid : reshape(grid, {-1, std::ssize(fields)}),
                        run.progress);
}

void run_piv(Run& run) {
  const PivOptions options = checked_options(run.given);
  // NaN may mask a part of the scene, and spoils only the windows over it.
  Array a = load_image(run, 0, OnNan::warn);
  Array b = load_image(run, 1, OnNan::warn);
  check_same_size(run, a, b);
  if (options.window > std::ranges::min(a.shape())) {
    fail("{}: a --window of {} px does not fit in {} pixels", run.paths(),
         std::int64_t{options.window}, size_of(a));
  }
  if (pixels_correlated(a, options) >= pixels_worth_a_gpu) run.prefer_gpu();
  a = a.to(run.device);
  b = b.to(run.device);
  const FlowField flow = run.compute([&] { return piv(a, b, options); });
  const Array valid = nonzero(ravel(flow.valid)).front();
  if (valid.size() == 0) fail("{}: no window gives a valid vector", run.paths());
  const auto typical = [&](const Array& x) { return median(take(x, valid)).item<double>(); };
  const std::vector shift = {typical(flow.down), typical(flow.right)};
  if (4 * valid.size() < flow.valid.size() || typical(flow.peak_ratio) < doubtful_peak_ratio) {
    run.warn(run.paths() +
             ": few windows match clearly, so the vectors may be guesses; try a larger --window");
  }

  run.report(
      {{"window", options.window}, {"overlap", *options.overlap}, {"passes", options.passes}});
  run.report({{"grid", flow.down.shape()}, {"valid", valid.size()}, {"median_shift", shift}});
  run.text = fmt::format("{} vectors, {} valid; median {} px down, {} px right\n",
                         size_of(flow.down), valid.size(), fixed(shift[0], 3), fixed(shift[1], 3));
  write_flow(run, flow);
  if (!run.plot) return;
  run.plot->write(flow_figure("Flow from " + run.title(0) + " to " + run.title(1), a, flow));
}

}  // namespace

Command piv_command() {
  return {
      .name = "piv",
      .purpose = "A field of displacements, from two images of particles",
      .examples = R"(  cisoid piv first.tif second.tif flow.csv --plot flow.png
  cisoid piv first.png second.png flow.npy --window 24 --overlap 12 --passes 3

For each window, OUT has y, x, down and right in pixels, then peak_ratio and valid.)",
      .options = {image_file("A"), image_file("B"),
                  results_file("the vectors", {.is_required = true}), side_option, overlap_option,
                  passes_option, plot_of("the vectors over image A"), general_options()},
      .check = [](const CommandLine& given) { checked_options(given); },
      .execute = run_piv,
      .writes_results = true};
}

}  // namespace cisoid::cli
