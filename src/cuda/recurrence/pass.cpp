#include "cuda/recurrence/pass.hpp"

#include "core/layout.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

std::span<const double> RecurrencePass::coefficients(const backend::Bindings& bindings) const {
  const std::size_t each =
      (filter.order + std::size_t{1}) * (is_complex(filter.coefficients_dtype) ? 4 : 2);
  return {static_cast<const double*>(bindings.buffers[filter.coefficients_buffer]) +
              first_section * each,
          filter.sections * each};
}

KernelWriter RecurrencePass::writer(std::int64_t overhang, int load_run, int store_run) const {
  std::vector programs = {&filter.load, &filter.store};
  if (filter.initial_state) programs.push_back(&*filter.initial_state);
  if (filter.final_state) programs.push_back(&*filter.final_state);
  KernelWriter writer(fits_32_bits(programs, overhang));
  writer.type("Output", type_name(output));
  writer.constant("has_initial_state", filter.initial_state ? 1 : 0);
  writer.constant("has_final_state", filter.final_state ? 1 : 0);
  writer.index("rows", core::element_count(row_axes(filter.load)));
  writer.index("length", filter.load.shape.back());
  writer.index("first_section", first_section);
  write_rows(writer, filter.load, filter.store, load_run, store_run);
  if (filter.initial_state) writer.program("initial_state", *filter.initial_state, 0);
  if (filter.final_state) writer.program("final_state", *filter.final_state, 1);
  return writer;
}

}  // namespace cisoid::cuda
