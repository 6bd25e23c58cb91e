#include "cpu/spectral/streaming.hpp"

#include <algorithm>

#include "core/layout.hpp"
#include "cpu/memory.hpp"

namespace cisoid::cpu {

Streaming::Streaming(const backend::Spectral& spectral) {
  constexpr std::int64_t fewest_bytes = 12 << 20;
  const backend::Program& program = spectral.store;
  // Rows that are cropped go through the store's program.
  if (program.stores.empty() || !program.stores.front().access.bounds.empty()) return;
  const backend::Store& store = program.stores.front();
  element_bytes_ = itemsize(program.code[store.value].dtype);
  if (core::element_count(program.shape) < fewest_bytes / element_bytes_) return;
  store_ = store.access;
  backend::for_each_program(spectral, [&](const backend::Program& one) {
    for (const backend::Instruction& instruction : one.code) {
      if (instruction.opcode == backend::Opcode::load)
        loaded_buffers_.push_back(instruction.access.buffer);
    }
  });
}

bool Streaming::pays(const backend::Bindings& bindings, int axis) const {
  if (!store_) return false;
  const void* const address = bindings.buffers[store_->buffer];
  // A result that overwrites an operand is in the cache already.
  const auto is_overwritten = [&](int buffer) { return bindings.buffers[buffer] == address; };
  if (std::ranges::any_of(loaded_buffers_, is_overwritten)) return false;
  auto bits = reinterpret_cast<std::intptr_t>(address) + store_->index.offset * element_bytes_;
  for (int k = 0; k < std::ssize(store_->index.strides); ++k) {
    if (k != axis) bits |= store_->index.strides[k] * element_bytes_;
  }
  return bits % cache_line_bytes == 0;
}

}  // namespace cisoid::cpu
