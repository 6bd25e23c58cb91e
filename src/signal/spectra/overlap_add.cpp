// No primitive adds into memory, so each sample gathers its terms. graph/plan/overlap_add.hpp knows
// this formula.
#include "signal/spectra/overlap_add.hpp"

#include "cisoid/elementwise.hpp"
#include "cisoid/reduction.hpp"
#include "core/array_state.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/memory.hpp"
#include "signal/common/operands.hpp"

namespace cisoid::signal {
namespace {

// Up to this many terms are added in one map, which is quicker than a reduction.
constexpr std::int64_t most_terms_unrolled = 4;

// A view of x whose last two axes are replaced by others. Each new axis, and the start, is given as
// a step down the rows and along the columns.
struct Step {
  std::int64_t rows;
  std::int64_t columns;
};

Array skewed(std::string_view function, const Array& x, Step start, const Shape& lengths,
             const std::vector<Step>& steps) {
  core::Layout layout = core::layout_of(x);
  const int kept = x.ndim() - 2;
  const auto distance = [&](Step step) {
    return step.rows * x.strides()[kept] + step.columns * x.strides()[kept + 1];
  };
  layout.offset += distance(start);
  layout.shape.resize(kept);
  layout.shape.insert(layout.shape.end(), lengths.begin(), lengths.end());
  layout.strides.resize(kept);
  for (const Step step : steps) layout.strides.push_back(distance(step));
  core::check_shape(function, layout.shape);
  return core::with_layout(x, std::move(layout), false);
}

// (..., segments, terms, samples)
Array terms_of(std::string_view function, const Array& frames, std::int64_t hop) {
  const int rows = frames.ndim() - 2;
  const std::int64_t count = frames.shape()[rows];
  const std::int64_t length = frames.shape().back();
  const std::int64_t depth = core::ceil_div(length, hop);

  if (count < depth) {
    // One segment, with a term from every frame.
    const std::int64_t reach = (count - 1) * hop;
    const Array padded = excerpt(frames, {{rows + 1, -reach, length + 2 * reach}});
    return skewed(function, padded, {0, reach}, {1, count, length + reach},
                  {{0, 0}, {1, -hop}, {0, 1}});
  }
  // In segments of `hop` samples, the signal's segment s sums the segments k of the frames s - k.
  const std::int64_t segments = count + depth - 1;
  const Array padded =
      excerpt(frames, {{rows, 1 - depth, segments + depth - 1}, {rows + 1, 0, depth * hop}});
  return skewed(function, padded, {depth - 1, 0}, {segments, depth, hop},
                {{1, 0}, {-1, hop}, {0, 1}});
}

Array total(const Array& terms) {
  const Array layers = moveaxis(terms, -2, 0);
  if (layers.shape().front() > most_terms_unrolled) return sum(terms, {.axis = -2});
  Array result = copy(layers[0]);
  for (std::int64_t k = 1; k < layers.shape().front(); ++k) result = result + layers[k];
  return result;
}

}  // namespace

Array overlap_add(std::string_view function, const Array& frames, std::int64_t hop) {
  const Array terms = terms_of(function, frames, hop);
  const std::int64_t length = frames.shape().back();
  const bool may_fuse = hop < length && graph::backend_for(frames.device())
                                            .adds_overlaps(core::complex_type(frames.dtype()),
                                                           frames.size() / length, length);
  return may_fuse ? sum(terms, {.axis = -2}) : total(terms);
}

Array overlap_add_copies(std::string_view function, const Array& frame, std::int64_t count,
                         std::int64_t hop) {
  return total(terms_of(function, broadcast_to(frame, {count, frame.size()}), hop));
}

Array joined(const Array& segments, const Slice& kept) {
  Shape shape(segments.shape().begin(), segments.shape().end() - 1);
  shape.back() *= segments.shape().back();
  return slice(reshape(segments, shape), kept);
}

}  // namespace cisoid::signal
