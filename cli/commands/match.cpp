#include "commands/commands.hpp"
#include "image/measuring.hpp"

namespace cisoid::cli {
namespace {

void run_match(Run& run) {
  const Array image = load_image(run, 0);
  const Array pattern = load_image(run, 1);
  if (pattern.shape()[0] > image.shape()[0] || pattern.shape()[1] > image.shape()[1]) {
    fail("{}: a template of {} pixels does not fit in an image of {}", run.paths(),
         size_of(pattern), size_of(image));
  }
  const Array scores = run.compute([&] { return match_template(image, pattern); });
  const auto [row, column] = std::div(argmax(scores).item<std::int64_t>(), scores.shape()[1]);
  const auto score = scores(row, column).item<double>();
  if (score < doubtful_confidence) {
    run.warn(run.paths() + ": the score is low, so the template may not be in the image");
  }

  run.report({{"position", Shape{row, column}}, {"score", score}});
  run.text = fmt::format("top left corner at row {} px, column {} px; score {}\n", row, column,
                         fixed(score, 3));
  if (run.output) run.output->write_all(scores, run.progress);
  if (!run.plot) return;
  run.plot->write(match_figure(run.title(1) + " in " + run.title(0), image, pattern.shape(), scores,
                               {static_cast<double>(column), static_cast<double>(row)}));
}

}  // namespace

Command match_command() {
  return {.name = "match",
          .purpose = "Where a template lies in an image, by normalised correlation",
          .examples = R"(  cisoid match board.png chip.png --plot found.png
  cisoid match board.png chip.png scores.npy)",
          .options = {image_file("IMAGE"), image_file("TEMPLATE"),
                      results_file("every position's score"), plot_of("the match and the scores"),
                      general_options()},
          .execute = run_match,
          .writes_results = true};
}

}  // namespace cisoid::cli
