#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "backend/primitives.hpp"

namespace cisoid::backend {

// Transforms each row of one or two operands. With `middle`, it combines the spectra and transforms
// that the other way. No transform is scaled, and n may be any length from 1 up.
struct Spectral {
  DType dtype = complex64;  // Or complex128: the type of the points that programs are handed.
  bool inverse = false;     // Whether the first transform's exponent is positive.
  // (rows..., n). Each result is of dtype or of its real type. Two only with `middle`.
  std::vector<Program> loads;
  // (rows..., n), in natural order. Input k is the spectrum of loads[k]; the result is of dtype.
  std::optional<Program> middle;
  Program store;  // (rows..., n). Input 0 is the last transform's output.
  // 2 makes each row a matrix, (rows..., m, n), where Backend::filter_cost allows it.
  int axes = 1;
  // Where Backend::takes_real_transform allows it: the samples are real, and programs see only
  // bins 0 to n / 2 of the last axis. An inverse ignores the parts of bins that must be zero, and
  // has no `middle`.
  bool is_real = false;
};

inline std::int64_t transform_length(const Spectral& spectral) {
  return (spectral.inverse ? spectral.store : spectral.loads.front()).shape.back();
}

// Whether the first axis is summed. There is then at least one other row axis.
inline bool sums_rows(const Spectral& spectral) {
  return !spectral.store.stores.empty() && spectral.store.stores.front().is_sum;
}

// Calls visit(Program&) on each one of a spectral primitive, which may be const.
template <typename AnySpectral, typename Visit>
void for_each_program(AnySpectral& spectral, const Visit& visit) {
  for (auto& load : spectral.loads) visit(load);
  if (spectral.middle) visit(*spectral.middle);
  visit(spectral.store);
}

}  // namespace cisoid::backend
