// What the planner asks of a back end, beyond single primitives.
#pragma once

#include <cstdint>
#include <memory>

#include "backend/backend.hpp"

namespace cisoid::backend {

// The unit is one addition of single-precision numbers that are at hand.
struct Costs {
  double byte;            // To read it from memory.
  double strided_load;    // Of an element whose neighbour in the kernel is not next to it.
  double scattered_load;  // Of an element at a computed position.
  double hidden_work;     // What a load can do on top while it waits for memory.
  double step;            // To start one, whatever its size.
  double instruction;     // To have one in a program, whatever the number of points.
  // Steps gain by running as a RowGroup if they have so much memory in common.
  std::int64_t bytes_worth_grouping;
  // A filter loads a flattened matrix with no divisions, if its rows are no longer than this.
  std::int64_t longest_filter_period = 0;
};

struct RowGroup;
struct WindowSum;

// Every Backend is one of these too.
class Planning {
 public:
  virtual ~Planning() = default;

  [[nodiscard]] virtual const Costs& costs() const = 0;
  [[nodiscard]] virtual bool takes(const RowGroup& group) const = 0;
  virtual std::unique_ptr<Executable> prepare_group(const RowGroup& group) = 0;

  // Whether a Spectral of this complex type and length may have two operands and no middle.
  [[nodiscard]] virtual bool joins_transforms(DType /*dtype*/, std::int64_t /*n*/) const {
    return true;
  }

  // Whether a Reduce does such a filter faster than transforms would.
  [[nodiscard]] virtual bool sums_windows(const WindowSum& /*sum*/) const { return false; }
};

inline Planning& planning_of(Backend& backend) { return dynamic_cast<Planning&>(backend); }

}  // namespace cisoid::backend
