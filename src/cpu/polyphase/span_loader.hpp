// Runs a load on any stretch of a row.
//
// A load that sees its row as a matrix, such as a mixer's (x.reshape(-1, 4) * turns).ravel(), would
// divide each index by the matrix's width. Its whole periods run on that matrix instead, where the
// indices are affine and the periodic values are tables.
#pragma once

#include <optional>
#include <vector>

#include "cpu/invariants.hpp"

namespace cisoid::cpu {

class SpanLoader {
 public:
  explicit SpanLoader(const backend::Program& load);

  [[nodiscard]] Invariants::Tables tables(const backend::Bindings& bindings) const {
    return invariants_.compute(bindings);
  }
  [[nodiscard]] double cost() const { return (periods_ ? *periods_ : points_).cost(); }
  [[nodiscard]] int64_t footprint_bytes() const;

  class Worker {
   public:
    Worker(const SpanLoader& loader, const backend::Bindings& bindings,
           const Invariants::Tables& tables);

    // Loads the samples from `begin` up to `end` of the row at `origin`.
    void run(const std::vector<int64_t>& origin, int64_t begin, int64_t end, AnyParts to);

   private:
    const SpanLoader* loader_;
    std::span<const AnyParts> tables_;
    Evaluator points_;
    std::optional<Evaluator> periods_;
    std::vector<int64_t> origin_;
  };

 private:
  int last_;
  int part_bytes_;
  Routine points_;
  std::optional<Routine> periods_;
  Invariants invariants_{0};
  int64_t period_ = 1;
  int64_t phase_ = 0;  // The sample at which the first period starts.
  int64_t block_periods_ = 1;
};

}  // namespace cisoid::cpu
