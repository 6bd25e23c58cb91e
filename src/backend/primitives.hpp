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
#include "backend/reduction.hpp"

namespace cisoid::backend {

// Runs a program for its stores. The last axis is the densest in the first store.
struct Map {
  Program program;
};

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

// These have headers of their own.
struct Spectral;
struct Order;
struct Matmul;

using Primitive = std::variant<Map, Reduce, Scan, Spectral, Polyphase, Recurrence, Order, Matmul>;

// The type of what a program hands back to its primitive.
inline DType result_dtype(const Program& program) { return program.code[program.result].dtype; }

}  // namespace cisoid::backend
