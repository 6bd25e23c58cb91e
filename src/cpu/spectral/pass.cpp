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

}  // namespace cisoid::cpu
