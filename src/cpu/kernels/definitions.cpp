// The scalar definitions of the floating-point formulas, compiled once.
#include <bit>

#include "cpu/kernels/formulas.hpp"
#include "cpu/kernels/portable.hpp"

namespace cisoid::cpu {
namespace {

using backend::Op;

template <Op Name, typename T>
void compute(AnyParts result, const AnyParts* operands, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (backend::info(Name).operands == 2) {
      put(result, i, Function<Name>::call(get<T>(operands[0], i), get<T>(operands[1], i)));
    } else {
      put(result, i, Function<Name>::call(get<T>(operands[0], i)));
    }
  }
}

template <Op Name, typename T>
constexpr ComputeKernel definition_of() {
  if constexpr (!math::Integer<T> && takes_type<T>(Name) && is_formula<T>(Name)) {
    return compute<Name, T>;
  } else {
    return nullptr;
  }
}

}  // namespace

ComputeKernel definition_kernel(Op op, DType dtype) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) {
#define CISOID_ENTRY(name, ...) definition_of<Op::name, T>(),
    static constexpr ComputeKernel kernels[] = {CISOID_FOR_EACH_OP(CISOID_ENTRY)};
#undef CISOID_ENTRY
    return kernels[static_cast<int>(op)];
  });
}

void apply_by_definition(Op op, DType dtype, AnyParts result, const AnyParts* operands,
                         int64_t first, std::uint64_t points) {
  const ComputeKernel kernel = definition_kernel(op, dtype);
  while (points != 0) {
    const int start = std::countr_zero(points);
    const int count = std::countr_one(points >> start);
    const int64_t bytes = (first + start) * part_bytes(dtype);
    const AnyParts rest[] = {operands[0].after_bytes(bytes), operands[1].after_bytes(bytes)};
    kernel(result.after_bytes(bytes), rest, count);
    points = points >> (start + count) << (start + count);
  }
}

}  // namespace cisoid::cpu
