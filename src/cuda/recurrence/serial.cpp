// A pass as one launch of kernels/recurrence_serial.cuh.
#include <fmt/format.h>

#include <algorithm>

#include "core/layout.hpp"
#include "cuda/recurrence/pass.hpp"
#include "cuda/recurrence/tables.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

Prepared prepare_serial(Memory& memory, const RecurrencePass& pass) {
  constexpr int threads = 128;
  constexpr int batch = 8;
  constexpr std::int64_t blocks_per_multiprocessor = 8;
  const backend::Recurrence& filter = pass.filter;
  const DType wide = backend::wide_type(pass.output);
  const std::int64_t blocks = std::min(core::element_count(row_axes(filter.load)),
                                       blocks_per_multiprocessor * memory.gpu().multiprocessors);
  const std::int64_t state_bytes = 2 * blocks * (filter.order + batch) * itemsize(wide);

  KernelWriter writer = pass.writer(blocks + threads);
  writer.type("Value", type_name(wide));
  writer.constant("batch", batch);
  writer.index("order", filter.order);
  writer.index("blocks", blocks);
  const Word states_word = writer.pointer("states", "Value");
  const Word coefficients_word =
      writer.pointer("coefficients", fmt::format("const {}", type_name(filter.coefficients_dtype)));
  const auto launch = [=, &memory](const Kernel& kernel, const backend::Bindings& bindings) {
    const auto coefficients = padded_coefficients(memory, pass.coefficients(bindings),
                                                  pass.filter.coefficients_dtype, batch);
    const auto states = memory.allocate(state_bytes);
    kernel.launch(bindings, blocks,
                  {{states_word, states.get()}, {coefficients_word, coefficients.get()}});
  };
  return executable(std::move(writer).build(memory, "recurrence_serial",
                                            {threads, std::int64_t{2} * threads * itemsize(wide)}),
                    {"a block for each row, in sequence"}, launch);
}

}  // namespace cisoid::cuda
