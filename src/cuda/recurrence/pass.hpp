// One pass over memory, through some of a Recurrence's sections.
#pragma once

#include <span>

#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {

// The highest order that prepare_tiled takes for real samples, and the most sections of order 1 or
// 2. Complex samples have half of each. More would not fit a thread's registers.
inline constexpr int most_tiled_order = 32;
inline constexpr int most_tiled_sections = 8;

struct RecurrencePass {
  // Its `sections` counts this pass's own, but its states and coefficients are those of them all.
  backend::Recurrence filter;
  int first_section;
  DType output;  // Of the store's input. It and the load's result may differ in precision.

  // This pass's part of them, with a complex number as two.
  [[nodiscard]] std::span<const double> coefficients(const backend::Bindings& bindings) const;

  // A writer that holds the programs and what else both kernels read. Tiles hang `overhang` points
  // over the end of a row.
  [[nodiscard]] KernelWriter writer(std::int64_t overhang, int load_run = 1,
                                    int store_run = 1) const;
};

// Above order 2, it takes one section.
Prepared prepare_tiled(Memory& memory, const RecurrencePass& pass);
// The first takes one section, and the second runs it for each of any number.
Prepared prepare_serial(Memory& memory, const RecurrencePass& pass);
Prepared prepare_serial_sections(Memory& memory, const RecurrencePass& pass);

}  // namespace cisoid::cuda
