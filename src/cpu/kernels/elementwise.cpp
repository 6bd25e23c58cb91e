// The element-wise operations that take a few instructions, compiled for each vector set.
#include "cpu/kernels/branchless.hpp"
#include "cpu/kernels/formulas.hpp"
#include "cpu/kernels/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/elementwise.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

using backend::Op;

#include "cpu/kernels/loops.inl"

// Whether signed and unsigned integers can share a kernel.
constexpr bool ignores_sign(Op op) {
  using enum Op;
  constexpr Op ops[] = {add,         subtract,   multiply,    negative, equal,      not_equal,
                        bitwise_and, bitwise_or, bitwise_xor, invert,   left_shift, where};
  return std::ranges::find(ops, op) != std::end(ops);
}

struct Not {
  static CISOID_INLINE std::uint8_t call(std::uint8_t x) { return x ^ 1; }
};

// Null if the operation has no kernel here.
template <Op Name, typename T>
ComputeKernel loop_for(bool real_second) {
  using enum Op;
  using F = Branchless<Name>;
  constexpr backend::OpInfo op = backend::info(Name);
  if constexpr (math::ComplexFloat<T> && (Name == multiply || Name == divide)) {
    if (real_second) return compute<F, T, math::RealOf<T>>;
  }
  if constexpr ((Name != where && !takes_type<T>(Name)) || is_formula<T>(Name)) {
    return nullptr;
  } else if constexpr (math::Integer<T> && ignores_sign(Name) && math::Signed<T>) {
    return loop_for<Name, BitsOf<T>>(real_second);
  } else if constexpr (Name == where) {
    using Value = math::If<math::ComplexFloat<T>, T, BitsOf<T>>;
    return compute<F, std::uint8_t, Value, Value>;
  } else if constexpr (math::is_same<T, bool> &&
                       (Name == add || Name == maximum || Name == multiply || Name == minimum)) {
    constexpr Op logical = Name == add || Name == maximum ? bitwise_or : bitwise_and;
    return loop_for<logical, T>(real_second);
  } else if constexpr (math::is_same<T, bool> && Name == invert) {
    return compute<Not, T>;
  } else if constexpr (Name == ldexp) {
    return compute<F, T, int64_t>;
  } else if constexpr (op.operands == 2) {
    return compute<F, T, T>;
  } else {
    return compute<F, T>;
  }
}

ComputeKernel find_loop(Op op, DType first, DType second) {
  const DType dtype = op == Op::where ? second : first;
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) -> ComputeKernel {
    switch (op) {
#define CISOID_CASE(name, operands, types, cost) \
  case Op::name: return loop_for<Op::name, T>(!is_complex(second));
      CISOID_FOR_EACH_OP(CISOID_CASE)
#undef CISOID_CASE
    }
    return nullptr;
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_loop);

ComputeKernel apply_kernel(backend::Op op, DType first, DType second) {
  if (const ComputeKernel loop = HWY_DYNAMIC_DISPATCH(find_loop)(op, first, second)) return loop;
  if (!is_inexact(first)) return integer_formula_kernel(op, first);
  const ComputeKernel formula =
      (is_complex(first) ? complex_formula_kernel : real_formula_kernel)(op, first);
  return formula != nullptr ? formula : definition_kernel(op, first);
}

}  // namespace cisoid::cpu
#endif
