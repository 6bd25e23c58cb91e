#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/primitives.hpp"

namespace cisoid::backend {

// The most sums or folds that one transform's results go into.
inline constexpr int most_reductions = 4;

// A sum along each row that a load needs. The load's input 0 is the addend, and its input 1 the
// sum, of the wide_type.
struct LoadSum {
  Program addends;     // (rows..., n). The result is floating-point.
  std::int64_t count;  // Only so many, from the start of the row, are summed.
};

// Makes the store to `buffer` that of a reduction, over all the points that have the same index and
// are within its bounds. That index does not move along the transformed axes, and the bounds move
// only where it does not. `extra` is no part of the address: it is an index instruction, which
// gives a term's position among the `count` of its output.
struct Fold {
  Reduction reduction;  // Not a product. A sum's value is of a wide_type, and an extreme's is real.
  std::int64_t count;
  int buffer;
  int positions = -1;  // If not, a like store to this buffer gets each extreme's position.
};

// The last row axis counts frames, and the store program only hands back their samples. Frame f is
// added into a signal from sample f * hop on, in the order of the frames.
struct OverlapAdd {
  std::int64_t frame_length;  // The samples after these are left out.
  Program finish;  // (rows..., segments, hop). Input 0 is the signal, of the samples' wide_type.
};

// Transforms each row of one or two operands. With `middle`, it combines the spectra and transforms
// that the other way. No transform is scaled, and n may be any length from 1 up.
struct Spectral {
  DType dtype = complex64;  // Or complex128: the type of the points that programs are handed.
  bool inverse = false;     // Whether the first transform's exponent is positive.
  // (rows..., n). Each result is of dtype or of its real type. Two need `middle`, or else
  // Backend::joins_transforms.
  std::vector<Program> loads;
  // (rows..., n), in natural order. Input k is the spectrum of loads[k]; the result is of dtype.
  std::optional<Program> middle;
  // (rows..., n). Input 0 is the last transform's output. With no middle, input k is loads[k]'s.
  Program store;
  // 2 makes each row a matrix, (rows..., m, n), where Backend::filter_cost allows it.
  int axes = 1;
  // Where Backend::takes_real_transform allows it: the samples are real, and programs see only
  // bins 0 to n / 2 of the last axis. An inverse ignores the parts of bins that must be zero, and
  // has no `middle`.
  bool is_real = false;

  // Where Backend::fuses_around_transforms.
  std::array<std::optional<LoadSum>, 2> load_sums{};  // By operand, for one axis.
  std::vector<Fold> folds{};                          // If there are any, every store is in one.
  std::optional<OverlapAdd> overlap{};                // Where Backend::adds_overlaps.
};

inline std::int64_t transform_length(const Spectral& spectral) {
  return (spectral.inverse ? spectral.store : spectral.loads.front()).shape.back();
}

// Whether the first axis is summed, which all the stores do or none. There is then at least one
// other row axis.
inline bool sums_rows(const Spectral& spectral) {
  return !spectral.store.stores.empty() && spectral.store.stores.front().is_sum;
}

// What a store sums, before it is widened from single precision.
inline Value term_of(const Program& program, const Store& sum) {
  const Instruction& last = program.code[sum.value];
  if (last.opcode != Opcode::cast) return sum.value;
  const DType from = program.code[last.operands[0]].dtype;
  return is_inexact(from) && wide_type(from) == last.dtype ? last.operands[0] : sum.value;
}

// Calls visit(Program&) on each one of a spectral primitive, which may be const.
template <typename AnySpectral, typename Visit>
void for_each_program(AnySpectral& spectral, const Visit& visit) {
  for (auto& load : spectral.loads) visit(load);
  if (spectral.middle) visit(*spectral.middle);
  visit(spectral.store);
  for (auto& sum : spectral.load_sums) {
    if (sum) visit(sum->addends);
  }
  if (spectral.overlap) visit(spectral.overlap->finish);
}

}  // namespace cisoid::backend
