// The things that a back end computes. None knows anything about signals.
//
// Where programs have the shape (rows..., n), they share the row axes, of which there is at least
// one. The planner has already merged the axes that can be merged.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "backend/program.hpp"

namespace cisoid::backend {

// Runs a program for its stores. The last axis is the densest in the first store.
struct Map {
  Program program;
};

// Each is a reducer in math/reducers.hpp, which gives `finish` these inputs:
enum class Reduction : std::uint8_t {
  sum,      // 0: the sum, as wide_type of the operand.
  product,  // 0: the mantissa, as wide_type of the operand. 1: the int64 exponent; 0 for integers.
  minimum,  // 0: the extreme. 1: its int64 position among the reduced points, in row-major order.
  maximum,
};

// float64, complex128, uint64 for the unsigned integers, and int64 for the others and for bool.
DType wide_type(DType dtype);

struct Reduce {
  Reduction reduction = Reduction::sum;
  Program load;    // (kept..., reduced...), with at least one axis of each sort.
  Program finish;  // (kept...)
};

// The inclusive running sum along each row.
struct Scan {
  Program load;   // (rows..., n)
  Program store;  // (rows..., n). Input 0 is the sum so far, as wide_type of load's result.
  // A sum of doubles need not make up for its rounding errors.
  bool is_naive = false;
};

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

// y[j] = sum over i of x[i] * taps[j * down + offset - i * up], in each row, where x and taps are
// zero outside their lengths. Unless up and down are both 1, a NaN may spread further along its row
// than that sum says.
struct Polyphase {
  Program load;          // (rows..., samples). The result is floating-point, real or complex.
  Program store;         // (rows..., outputs). Input 0 is y, of the same type as x.
  int taps_buffer = -1;  // Contiguous and aligned. Of x's type, or of its real type.
  DType taps_dtype = float32;
  std::int64_t taps = 1;
  std::int64_t up = 1;  // up and down may have a common factor.
  std::int64_t down = 1;
  std::int64_t offset = 0;  // Not negative.
};

// A cascade of recursive filters along each row. With b and a divided by a[0], a section turns its
// input u into v, and moves its state z on, in SciPy's transposed direct form:
//   v = b[0] u + z[0],    z[k] = b[k + 1] u - a[k + 1] v + z[k + 1],    z[order] = 0.
struct Recurrence {
  // (rows..., n). The result is floating-point, and complex if the coefficients are.
  Program load;
  // (rows..., n). Input 0 is the last section's output, of load's type. It may have no stores.
  Program store;
  // Both are (rows..., sections, order), and of the wide_type of load's result.
  std::optional<Program> initial_state;  // Gives z before the first sample. Without it, z is zero.
  std::optional<Program> final_state;    // Input 0 is z after the last.
  // In the host's memory, whatever the device: for each section, b and then a, of order + 1 numbers
  // each. They may differ from run to run.
  int coefficients_buffer = -1;
  DType coefficients_dtype = float64;  // Or complex128.
  int sections = 1;
  int order = 2;  // At least 1.
};

using Primitive = std::variant<Map, Reduce, Scan, Spectral, Polyphase, Recurrence>;

// Up to this length, a kernel of a row's own compiles quickly.
inline constexpr std::int64_t quickly_compiled_length = 64;

// Whether the work is too brief to be worth compiling a kernel that serves only its own length.
constexpr bool prefers_shared_kernel(std::int64_t length, std::int64_t rows) {
  return length > quickly_compiled_length && length * rows < (1 << 16) &&
         (length & (length - 1)) != 0;
}

// Calls visit(Program&) on each one of a spectral primitive, which may be const.
template <typename AnySpectral, typename Visit>
void for_each_program(AnySpectral& spectral, const Visit& visit) {
  for (auto& load : spectral.loads) visit(load);
  if (spectral.middle) visit(*spectral.middle);
  visit(spectral.store);
}

// The type of what a program hands back to its primitive.
inline DType result_dtype(const Program& program) { return program.code[program.result].dtype; }

}  // namespace cisoid::backend
