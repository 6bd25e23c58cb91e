#include "commands/commands.hpp"
#include "image/measuring.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::count> search_size_option{
    "--search-size", "PX",
    "Bin the images to this side for the search; raise it if the shift is wrong"};
constexpr Option<value::count> fit_pixels_option{
    "--fit-pixels", "N",
    "Fit the fraction on about this many pixels; raise it for large, noisy images"};

// The correlation at the whole shifts around the one that was found.
Figure figure_of(const Run& run, const Array& a, const Array& b, const std::vector<double>& shift) {
  Slice in_a[2];
  Slice in_b[2];
  double first[2];
  for (const int axis : {0, 1}) {
    const std::int64_t whole = std::llround(shift[axis]);
    const std::int64_t overlap = a.shape()[axis] - std::abs(whole);
    const std::int64_t reach = std::min<std::int64_t>(overlap / 4, 32);
    const std::int64_t start = std::max<std::int64_t>(whole, 0);
    in_b[axis] = {start, start + overlap};
    in_a[axis] = {start - whole + reach, start - whole + overlap - reach};
    first[axis] = static_cast<double>(whole - reach);
  }
  return surface_figure(fmt::format("Shift from {} to {}", run.title(0), run.title(1)),
                        match_template(b(in_b[0], in_b[1]), a(in_a[0], in_a[1])),
                        "Correlation coefficient", {first[1], first[0]}, {shift[1], shift[0]});
}

void run_register(Run& run) {
  const Array a = load_image(run, 0);
  const Array b = load_image(run, 1);
  check_same_size(run, a, b, "; match finds a smaller image in a larger");
  RegisterTranslationOptions options;
  options.search_size = run.given[search_size_option].value_or(options.search_size);
  options.fit_pixels = run.given[fit_pixels_option].value_or(options.fit_pixels);
  const Translation found = run.compute([&] { return register_translation(a, b, options); });
  const auto shift = found.shift.to_vector<double>();
  const auto confidence = found.confidence.item<double>();
  if (std::isnan(shift[0] + shift[1])) fail("{}: the images are alike at no shift", run.paths());
  if (confidence < doubtful_confidence) {
    run.warn(run.paths() +
             ": the confidence is low, so the shift may be wrong; if the images do overlap, try a "
             "larger --search-size");
  }

  run.report({{"shift", shift}, {"confidence", confidence}});
  run.text = fmt::format("shift {} px down, {} px right; confidence {:.3f}\n", fixed(shift[0], 3),
                         fixed(shift[1], 3), confidence);
  if (run.plot) run.plot->write(figure_of(run, a, b, shift));
}

}  // namespace

Command register_command() {
  return {.name = "register",
          .purpose = "How far down and right image B lies from A, to a fraction of a pixel",
          .examples = R"(  cisoid register before.png after.png
  cisoid register a.tif b.tif --json --plot peak.png)",
          .options = {image_file("A"), image_file("B"), search_size_option, fit_pixels_option,
                      plot_of("the correlation around its peak"), general_options()},
          .execute = run_register};
}

}  // namespace cisoid::cli
