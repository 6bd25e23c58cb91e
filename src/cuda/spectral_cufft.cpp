// A spectral primitive in passes: each program becomes a map to or from contiguous work arrays, and
// cuFFT transforms those in place.
#include <algorithm>

#include "core/layout.hpp"
#include "cuda/cufft_transform.hpp"
#include "cuda/primitives.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::Opcode;
using backend::Program;

// Axes of length 1 have no stride in a program.
backend::Affine row_major_index(const Shape& shape) {
  Strides strides = core::contiguous_strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) strides[axis] *= shape[axis] > 1 ? 1 : 0;
  return {0, std::move(strides)};
}

// Whether cuFFT can use the memory as it lies.
bool is_plain(const Access& access, const Shape& shape) {
  return access == Access{access.buffer, 16, row_major_index(shape)};
}

class SpectralPasses final : public backend::Executable {
 public:
  SpectralPasses(Memory& memory, const backend::Spectral& spectral)
      : memory_(memory),
        batch_{spectral.dtype, core::element_count(row_axes(spectral.store)),
               spectral.store.shape.back()},
        first_work_buffer_(buffer_count(spectral)) {
    const Program& store = spectral.store;
    const bool stores_plainly = store.code.size() == 1 && store.stores.size() == 1 &&
                                is_plain(store.stores[0].access, store.shape);
    std::vector<int> rows;
    for (std::size_t k = 0; k < spectral.loads.size(); ++k) {
      rows.push_back(k == 0 && stores_plainly ? store.stores[0].access.buffer
                                              : first_work_buffer_ + work_buffers_++);
    }

    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Program& load = spectral.loads[k];
      const backend::Instruction& only = load.code.front();
      const bool loads_plainly = load.code.size() == 1 && only.opcode == Opcode::load &&
                                 only.dtype == batch_.dtype && is_plain(only.access, load.shape);
      if (!loads_plainly) add_map(load, {}, rows[k]);
      passes_.push_back(
          {nullptr, loads_plainly ? only.access.buffer : rows[k], rows[k], spectral.inverse});
    }
    if (spectral.middle) {
      add_map(*spectral.middle, rows, rows[0]);
      passes_.push_back({nullptr, rows[0], rows[0], !spectral.inverse});
    }
    if (!stores_plainly) add_map(store, rows, -1);
  }

  void run(const backend::Bindings& bindings) const override {
    std::vector<void*> buffers(bindings.buffers.begin(),
                               bindings.buffers.begin() + first_work_buffer_);
    std::vector<std::shared_ptr<core::Buffer>> work;
    for (int k = 0; k < work_buffers_; ++k)
      buffers.push_back(work.emplace_back(memory_.allocate(array_bytes()))->data());
    for (const Pass& pass : passes_) {
      if (pass.map) {
        pass.map->run({buffers, bindings.scalars});
      } else {
        cufft_transform(memory_, batch_, buffers[pass.source], buffers[pass.destination],
                        pass.inverse);
      }
    }
  }

  [[nodiscard]] backend::Description describe() const override {
    std::string text;
    for (const Pass& pass : passes_)
      text += (text.empty() ? "in passes: " : ", ") + std::string(pass.map ? "map" : "cuFFT");
    return {text, static_cast<int>(passes_.size()), work_buffers_ * array_bytes()};
  }

  [[nodiscard]] std::int64_t footprint_bytes() const override {
    std::int64_t bytes = sizeof *this;
    for (const Pass& pass : passes_) bytes += pass.map ? pass.map->footprint_bytes() : 0;
    return bytes;
  }

 private:
  // A map, or else a transform.
  struct Pass {
    Prepared map;
    int source = -1;
    int destination = -1;
    bool inverse = false;
  };

  static int buffer_count(const backend::Spectral& spectral) {
    int count = 0;
    const auto note = [&](const Program& program) {
      for (const backend::Instruction& instruction : program.code)
        count = std::max(count, instruction.access.buffer + 1);
      for (const backend::Store& store : program.stores)
        count = std::max(count, store.access.buffer + 1);
    };
    std::ranges::for_each(spectral.loads, note);
    if (spectral.middle) note(*spectral.middle);
    note(spectral.store);
    return count;
  }

  [[nodiscard]] std::int64_t array_bytes() const {
    return batch_.rows * batch_.length * itemsize(batch_.dtype);
  }

  // Runs a program with its inputs loaded from some buffers, and its result stored in another.
  void add_map(Program program, const std::vector<int>& inputs, int result_buffer) {
    const backend::Affine index = row_major_index(program.shape);
    for (backend::Instruction& instruction : program.code) {
      if (instruction.opcode != Opcode::input) continue;
      instruction.opcode = Opcode::load;
      instruction.access = {inputs[instruction.slot], 16, index};
    }
    if (program.result != backend::no_value) {
      program.code.push_back({.opcode = Opcode::cast,
                              .dtype = batch_.dtype,
                              .operands = {program.result, backend::no_value, backend::no_value}});
      program.stores.push_back(
          {static_cast<backend::Value>(program.code.size()) - 1, {result_buffer, 16, index}});
      program.result = backend::no_value;
    }
    passes_.push_back({prepare(memory_, backend::Map{std::move(program)})});
  }

  Memory& memory_;
  RowBatch batch_;
  int first_work_buffer_;
  int work_buffers_ = 0;
  std::vector<Pass> passes_;
};

}  // namespace

Prepared prepare_with_cufft(Memory& memory, const backend::Spectral& spectral) {
  return std::make_unique<SpectralPasses>(memory, spectral);
}

}  // namespace cisoid::cuda
