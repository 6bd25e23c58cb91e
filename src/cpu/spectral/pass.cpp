#include "cpu/spectral/pass.hpp"

#include "backend/rewrite.hpp"

namespace cisoid::cpu {

core::Cache& fft_tables() {
  static core::Cache* const cache = new core::Cache(256 << 20);
  return *cache;
}

double transform_cost(const backend::Spectral& spectral) {
  const int64_t n = backend::transform_length(spectral);
  const Shape& shape = spectral.store.shape;
  const double stages =
      std::log2(n) + (spectral.axes == 2 ? std::log2(shape[shape.size() - 2]) : 0);
  return stages * (is_smooth(n) ? 1 : 5) * itemsize(spectral.dtype) / (spectral.is_real ? 40 : 24);
}

backend::Program typed_load(const backend::Spectral& spectral, int operand) {
  backend::Program load = spectral.loads[operand];
  if (result_dtype(load) == spectral.dtype || (spectral.is_real && !spectral.inverse)) return load;
  load.result = append(load, {.opcode = backend::Opcode::cast,
                              .dtype = spectral.dtype,
                              .operands = {load.result, backend::no_value, backend::no_value}});
  return load;
}

backend::Program running_store(const backend::Spectral& spectral) {
  backend::Program program = spectral.store;
  if (!backend::sums_rows(spectral)) return program;
  backend::Store& store = program.stores.front();
  const DType dtype = program.code[store.value].dtype;
  backend::Access earlier = store.access;
  backend::Bound after_first{{-1, Strides(program.shape.size())}, program.shape.front()};
  after_first.index.strides.front() = 1;
  earlier.bounds.push_back(after_first);
  const backend::Value so_far =
      append(program, {.opcode = backend::Opcode::load, .dtype = dtype, .access = earlier});
  store.value = append(
      program,
      {backend::Opcode::apply, dtype, backend::Op::add, {so_far, store.value, backend::no_value}});
  return program;
}

}  // namespace cisoid::cpu
