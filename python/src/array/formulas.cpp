// NumPy's functions that are short formulas over the others.
#include "binding/binding.hpp"
#include "cisoid/conversions.hpp"
#include "cisoid/differences.hpp"
#include "cisoid/error.hpp"
#include "cisoid/matmul.hpp"
#include "cisoid/search.hpp"
#include "cisoid/tiling.hpp"
#include "cisoid/typed_views.hpp"

namespace cisoid::python {
namespace {

// The counts are read in one piece, which on a GPU is one download.
Array repeat_by_array(const Array& a, const Array& repeats, const RepeatOptions& options) {
  if (is_inexact(repeats.dtype()) && repeats.size() != 0) {
    throw DTypeError("repeat: repeats must be integers");
  }
  if (repeats.ndim() > 1) throw std::invalid_argument("repeat: repeats must be one number, or 1-D");
  return repeat(a, repeats.to_vector<std::int64_t>(), options);
}

}  // namespace

CISOID_BIND() {
  def(module, "deg2rad", "x", deg2rad);
  def(module, "rad2deg", "x", rad2deg);
  def(module, "nan_to_num", "x", nan_to_num);
  def(module, "diff", "a", diff);
  def(module, "searchsorted", "a v", searchsorted);
  def(module, "interp", "x xp fp", interp);
  def(module, "tile", "A reps", tile);
  def(module, "repeat", "a repeats", repeat_by_array, {.unmoved = "repeats"});
  def(module, "outer", "a b", outer);
  def(module, "matmul", "x1 x2", matmul);
  def(module, "view_as", "x dtype", view_as, {.returns = Returns::views});
  def(module, "real_view", "x", real_view, {.returns = Returns::views});
  def(module, "imag_view", "x", imag_view, {.returns = Returns::views});
}

}  // namespace cisoid::python
