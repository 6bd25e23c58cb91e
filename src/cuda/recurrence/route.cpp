// Cuts a Recurrence into as few passes as its kernels allow. Most are one.
#include <algorithm>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/passes.hpp"
#include "cuda/recurrence/pass.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

int buffer_count(const backend::Recurrence& filter) {
  int count = filter.coefficients_buffer + 1;
  const auto note = [&](const backend::Access& access, DType) {
    count = std::max(count, access.buffer + 1);
  };
  backend::for_each_access(filter.load, note);
  backend::for_each_access(filter.store, note);
  if (filter.initial_state) backend::for_each_access(*filter.initial_state, note);
  if (filter.final_state) backend::for_each_access(*filter.final_state, note);
  return count;
}

// With at most so many sections in each pass.
Prepared in_passes(Memory& memory, const RecurrencePass& whole, int most,
                   Prepared (*prepare_pass)(Memory&, const RecurrencePass&)) {
  const backend::Recurrence& recurrence = whole.filter;
  if (recurrence.sections <= most) return prepare_pass(memory, whole);

  // Later sections may amplify the rounding of the signal between passes, so that is in double
  // precision. Each pass overwrites it.
  const DType wide = backend::wide_type(whole.output);
  const Shape& shape = recurrence.load.shape;
  auto passes = std::make_unique<Passes>(memory, buffer_count(recurrence));
  const backend::Access between =
      backend::dense_access(passes->take_work(core::element_count(shape) * itemsize(wide)), shape,
                            backend::axes_of(shape, has_dense_columns(recurrence.load)));
  const auto each = static_cast<int>(
      core::ceil_div(recurrence.sections, core::ceil_div(recurrence.sections, most)));
  for (int first = 0; first < recurrence.sections; first += each) {
    RecurrencePass pass{recurrence, whole.first_section + first, whole.output};
    pass.filter.sections = std::min(each, recurrence.sections - first);
    if (first > 0) pass.filter.load = backend::loading(shape, wide, between);
    if (first + each < recurrence.sections) {
      pass.filter.store = backend::storing(shape, wide, between);
      pass.output = wide;
    }
    passes->add(prepare_pass(memory, pass));
  }
  return passes;
}

}  // namespace

Prepared prepare_serial_sections(Memory& memory, const RecurrencePass& pass) {
  return in_passes(memory, pass, 1, prepare_serial);
}

Prepared prepare(Memory& memory, const backend::Recurrence& recurrence) {
  const DType dtype = backend::result_dtype(recurrence.load);
  const int parts = is_complex(dtype) ? 2 : 1;
  return in_passes(memory, {recurrence, 0, dtype},
                   recurrence.order <= 2 ? most_tiled_sections / parts : 1,
                   recurrence.order * parts <= most_tiled_order ? prepare_tiled : prepare_serial);
}

}  // namespace cisoid::cuda
