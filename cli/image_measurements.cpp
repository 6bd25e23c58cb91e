// register, match and piv.
#include <algorithm>
#include <cmath>

#include "cisoid/cisoid.hpp"
#include "cisoid/measure.hpp"
#include "cisoid/quantiles.hpp"
#include "extension.hpp"
#include "failure.hpp"
#include "measurements.hpp"
#include "plot/image_figures.hpp"

namespace cisoid::cli {
namespace {

constexpr double doubtful_confidence = 0.5;   // Of a shift, and of a match.
constexpr double doubtful_peak_ratio = 1.15;  // Unrelated noise gives about 1.07.

// Refuses what no measurement can be made on.
Array load(Job& job, const std::string& path, bool warns_of_nan = false) {
  if (!has_image_extension(path) && extension_of(path) != ".npy") {
    fail("{}: an image's name must end in .png, .tif, .tiff, .bmp, .jpg, .jpeg or .npy", path);
  }
  Input input(path, {}, job.device, {warns_of_nan ? OnNan::warn : OnNan::ignore});
  const Shape shape = input.shape_with(*input.length());
  if (shape.size() != 2) {
    fail("{}: an image has two axes, but the shape is ({}){}", path, fmt::join(shape, ", "),
         shape.size() == 3 && has_image_extension(path)
             ? "; take one page by cisoid convert FILE page.npy --page N"
             : "");
  }
  if (is_complex(input.info().dtype)) fail("{}: an image is real, and this is complex", path);
  naming(path, [&] { check_image_size(shape[0], shape[1]); });
  const Array stored = input.read_all(job.progress);
  job.note(input);
  const Array x = is_inexact(stored.dtype())
                      ? stored
                      : astype(stored, itemsize(stored.dtype()) > 2 ? float64 : float32);
  if (!warns_of_nan && !all(isfinite(x)).item<bool>()) {
    fail("{}: some pixels are NaN or infinite", path);
  }
  if ((min(x) == max(x)).item<bool>())
    fail("{}: the image is constant, with nothing to find", path);
  return x;
}

std::string both_paths(const Job& job) {
  return *job.arguments.input + " and " + job.arguments.second_input;
}

std::string title_for(const Job& job, const char* what) {
  return fmt::format("{} from {} to {}", what, title_of(*job.arguments.input),
                     title_of(job.arguments.second_input));
}

std::string size_of(const Array& image) { return fmt::to_string(fmt::join(image.shape(), " x ")); }

void check_same_size(const Job& job, const Array& a, const Array& b) {
  if (a.shape() == b.shape()) return;
  fail("{}: the sizes differ, {} and {} pixels{}", both_paths(job), size_of(a), size_of(b),
       job.arguments.command == Command::registration ? "; match finds a smaller image in a larger"
                                                      : "");
}

// The correlation at the whole shifts around the one that was found.
void plot_shift(Job& job, const Array& a, const Array& b, const std::vector<double>& shift) {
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
  job.plot->write(surface_figure(
      title_for(job, "Shift"), match_template(b(in_b[0], in_b[1]), a(in_a[0], in_a[1])),
      "Correlation coefficient", {first[1], first[0]}, {shift[1], shift[0]}));
}

void write_flow(Job& job, const FlowField& flow) {
  std::vector<Array> fields = {flow.y(Slice{}, newaxis), flow.x,    flow.down, flow.right,
                               flow.peak_ratio,          flow.valid};
  const DType dtype = flow.down.dtype();
  for (Array& field : fields) field = broadcast_to(astype(field, dtype), flow.down.shape());
  const Array grid = stack(fields, {-1});
  job.output->describe({.channel_names = {"y", "x", "down", "right", "peak_ratio", "valid"}});
  job.output->write_all(job.output->is_npy() ? grid : reshape(grid, {-1, std::ssize(fields)}),
                        job.progress);
}

}  // namespace

void measure_shift(Job& job) {
  const Array a = load(job, *job.arguments.input);
  const Array b = load(job, job.arguments.second_input);
  check_same_size(job, a, b);
  job.progress.start("computing");
  const RegisterArguments& given = job.arguments.registration;
  RegisterTranslationOptions options;
  options.search_size = given.search_size.value_or(options.search_size);
  options.fit_pixels = given.fit_pixels.value_or(options.fit_pixels);
  const Translation found =
      naming(both_paths(job), [&] { return register_translation(a, b, options); });
  const auto shift = found.shift.to_vector<double>();
  const auto confidence = found.confidence.item<double>();
  if (std::isnan(shift[0] + shift[1]))
    fail("{}: the images are alike at no shift", both_paths(job));
  if (confidence < doubtful_confidence) {
    job.found.warn({both_paths(job) + ": the confidence is low, so the shift may be wrong; if the "
                                      "images do overlap, try a larger --search-size"});
  }

  job.found.json["shift"] = shift;
  job.found.json["confidence"] = confidence;
  job.found.text = fmt::format("shift {} px down, {} px right; confidence {:.3f}\n",
                               fixed(shift[0], 3), fixed(shift[1], 3), confidence);
  if (job.plot) plot_shift(job, a, b, shift);
}

void measure_match(Job& job) {
  const Array image = load(job, *job.arguments.input);
  const Array pattern = load(job, job.arguments.second_input);
  if (pattern.shape()[0] > image.shape()[0] || pattern.shape()[1] > image.shape()[1]) {
    fail("{}: a template of {} pixels does not fit in an image of {}", both_paths(job),
         size_of(pattern), size_of(image));
  }
  job.progress.start("computing");
  const Array scores = naming(both_paths(job), [&] { return match_template(image, pattern); });
  const auto best = argmax(scores).item<std::int64_t>();
  const std::int64_t row = best / scores.shape()[1];
  const std::int64_t column = best % scores.shape()[1];
  const auto score = scores(row, column).item<double>();
  if (score < doubtful_confidence) {
    job.found.warn(
        {both_paths(job) + ": the score is low, so the template may not be in the image"});
  }

  job.found.json["position"] = {row, column};
  job.found.json["score"] = score;
  job.found.text = fmt::format("top left corner at row {} px, column {} px; score {}\n", row,
                               column, fixed(score, 3));
  if (job.output) job.output->write_all(scores, job.progress);
  if (!job.plot) return;
  job.plot->write(match_figure(
      fmt::format("{} in {}", title_of(job.arguments.second_input), title_of(*job.arguments.input)),
      image, pattern.shape(), scores, {static_cast<double>(column), static_cast<double>(row)}));
}

void measure_flow(Job& job) {
  const PivArguments& given = job.arguments.piv;
  const PivOptions options{given.window, given.overlap.value_or(given.window / 2), given.passes};
  // NaN may mask a part of the scene, and spoils only the windows over it.
  const Array a = load(job, *job.arguments.input, true);
  const Array b = load(job, job.arguments.second_input, true);
  check_same_size(job, a, b);
  if (options.window > std::ranges::min(a.shape())) {
    fail("{}: a --window of {} px does not fit in {} pixels", both_paths(job), options.window,
         size_of(a));
  }
  job.progress.start("computing");
  const FlowField flow = naming(both_paths(job), [&] { return piv(a, b, options); });
  const Array valid = nonzero(ravel(flow.valid)).front();
  if (valid.size() == 0) fail("{}: no window gives a valid vector", both_paths(job));
  const auto typical = [&](const Array& x) { return median(take(x, valid)).item<double>(); };
  const double down = typical(flow.down);
  const double right = typical(flow.right);
  if (4 * valid.size() < flow.valid.size() || typical(flow.peak_ratio) < doubtful_peak_ratio) {
    job.found.warn(
        {both_paths(job) +
         ": few windows match clearly, so the vectors may be guesses; try a larger --window"});
  }

  Json& json = job.found.json;
  json["window"] = std::int64_t{options.window};
  json["overlap"] = options.overlap.value();
  json["passes"] = std::int64_t{options.passes};
  json["grid"] = flow.down.shape();
  json["valid"] = valid.size();
  json["median_shift"] = {down, right};
  job.found.text = fmt::format("{} vectors, {} valid; median {} px down, {} px right\n",
                               size_of(flow.down), valid.size(), fixed(down, 3), fixed(right, 3));
  write_flow(job, flow);
  if (job.plot) job.plot->write(flow_figure(title_for(job, "Flow"), a, flow));
}

}  // namespace cisoid::cli
