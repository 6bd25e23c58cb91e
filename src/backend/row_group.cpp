#include "backend/row_group.hpp"

#include "backend/each_program.hpp"

namespace cisoid::backend {
namespace {

int rank_of(const Program& program) { return static_cast<int>(program.shape.size()); }

template <typename AnyProgram, typename AnyPrimitive>
RowPrograms<AnyProgram> find_row_programs(AnyPrimitive& primitive) {
  RowPrograms<AnyProgram> rows{programs_of(primitive)};
  const int rank = rank_of(*rows.programs.front());
  if (std::holds_alternative<Map>(primitive)) {
    rows.rank = rank;
  } else if (const auto* reduce = std::get_if<Reduce>(&primitive)) {
    rows.rank = rank_of(reduce->finish);
  } else if (const auto* spectral = std::get_if<Spectral>(&primitive)) {
    // Frames that overlap are one row.
    rows.rank = sums_rows(*spectral) ? 0 : rank - spectral->axes - (spectral->overlap ? 1 : 0);
  } else if (const auto* order = std::get_if<Order>(&primitive)) {
    rows.rank = std::holds_alternative<RankFilter>(order->task) ? 0 : rank - 1;
  } else if (auto* matmul = std::get_if<Matmul>(&primitive)) {
    // Any few rows would need all of the right operand.
    constexpr std::int64_t small_matrix = 1 << 16;
    rows.rank = matmul->batch_rank();
    if (matmul->batches() == 1 && matmul->columns() * matmul->depth() <= small_matrix)
      rows = {{&matmul->left, &matmul->store}, rows.rank + 1};
  } else if (std::holds_alternative<Scan>(primitive) ||
             std::holds_alternative<Polyphase>(primitive) ||
             std::holds_alternative<Recurrence>(primitive)) {
    rows.rank = rank - 1;
  }
  return rows;
}

}  // namespace

std::vector<RowAxis> row_axes_in(const Shape& shape, std::span<const std::int64_t> rows) {
  std::vector<RowAxis> axes;
  RowAxis next{0, shape[0]};
  for (const std::int64_t length : rows) {
    while (next.step == 1) next.step = shape[++next.axis];
    next.step /= length;
    axes.push_back(next);
  }
  return axes;
}

RowPrograms<const Program> row_programs(const Primitive& primitive) {
  return find_row_programs<const Program>(primitive);
}
RowPrograms<Program> row_programs(Primitive& primitive) {
  return find_row_programs<Program>(primitive);
}

}  // namespace cisoid::backend
