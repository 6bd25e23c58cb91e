#include "cpu/kernels/arithmetic.hpp"

#include "cpu/kernels/portable.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

using backend::Op;
using Factor = Arithmetic::Factor;

template <typename T, Op Name, bool Reversed, bool ScalarY, Factor Times>
void compute(AnyParts result, const AnyParts* operands, int64_t count) {
  const AnyParts xs = operands[0];
  const AnyParts ys = operands[1];
  const AnyParts factors = operands[2];
  const T first_y = get<T>(ys, 0);
  const T first_factor = Times == Factor::scalar ? get<T>(factors, 0) : 1;
  for (int64_t first = 0; first < count; first += max_lanes) {
    CISOID_INDEPENDENT
    for (int64_t i = first; i < first + max_lanes; ++i) {
      T x = get<T>(xs, i);
      if constexpr (Times != Factor::none) {
        x *= Times == Factor::scalar ? first_factor : get<T>(factors, i);
      }
      const T y = ScalarY ? first_y : get<T>(ys, i);
      put(result, i, Reversed ? Function<Name>::call(y, x) : Function<Name>::call(x, y));
    }
  }
}

template <typename T, Op Name, bool Reversed, bool ScalarY>
ComputeKernel with_factor(Factor factor) {
  if constexpr (Name == Op::add || Name == Op::subtract) {
    if (factor == Factor::varying) return compute<T, Name, Reversed, ScalarY, Factor::varying>;
    if (factor == Factor::scalar) return compute<T, Name, Reversed, ScalarY, Factor::scalar>;
  }
  return factor == Factor::none ? compute<T, Name, Reversed, ScalarY, Factor::none> : nullptr;
}

template <typename T, Op Name>
ComputeKernel with_operands(const Arithmetic& arithmetic) {
  const auto choose = [&]<bool Reversed>() {
    return arithmetic.is_y_scalar ? with_factor<T, Name, Reversed, true>(arithmetic.factor)
                                  : with_factor<T, Name, Reversed, false>(arithmetic.factor);
  };
  constexpr bool has_order = Name != Op::add && Name != Op::multiply;
  return arithmetic.is_reversed ? choose.template operator()<has_order>()
                                : choose.template operator()<false>();
}

template <typename T>
ComputeKernel with_type(const Arithmetic& arithmetic) {
  switch (arithmetic.op) {
    case Op::add: return with_operands<T, Op::add>(arithmetic);
    case Op::subtract: return with_operands<T, Op::subtract>(arithmetic);
    case Op::multiply: return with_operands<T, Op::multiply>(arithmetic);
    case Op::divide: return with_operands<T, Op::divide>(arithmetic);
    case Op::minimum: return with_operands<T, Op::minimum>(arithmetic);
    case Op::maximum: return with_operands<T, Op::maximum>(arithmetic);
    default: return nullptr;
  }
}

ComputeKernel find_arithmetic(const Arithmetic& arithmetic) {
  if (arithmetic.dtype == float32) return with_type<float>(arithmetic);
  return arithmetic.dtype == float64 ? with_type<double>(arithmetic) : nullptr;
}

template <typename T, bool Conjugated, bool Scaled>
void product(AnyParts result, const AnyParts* operands, int64_t count) {
  using Z = math::Complex<T>;
  const AnyParts xs = operands[0];
  const AnyParts ys = operands[1];
  const T scale = Scaled ? get<T>(operands[2], 0) : 1;
  for (int64_t first = 0; first < count; first += max_lanes) {
    CISOID_INDEPENDENT
    for (int64_t i = first; i < first + max_lanes; ++i) {
      Z y = get<Z>(ys, i);
      if constexpr (Conjugated) y = Function<Op::conj>::call(y);
      if constexpr (Scaled) y = Function<Op::multiply>::call(y, scale);
      put(result, i, Function<Op::multiply>::call(get<Z>(xs, i), y));
    }
  }
}

template <typename T>
ComputeKernel product_of(bool is_conjugated, bool is_scaled) {
  if (!is_conjugated) return product<T, false, true>;
  return is_scaled ? product<T, true, true> : product<T, true, false>;
}

ComputeKernel find_product(DType dtype, bool is_conjugated, bool is_scaled) {
  return (dtype == complex64 ? product_of<float> : product_of<double>)(is_conjugated, is_scaled);
}

template <typename T>
void weighted_sum(AnyParts result, const AnyParts* operands, int64_t count) {
  using Z = math::Complex<T>;
  const AnyParts xs = operands[0];
  const AnyParts ys = operands[1];
  const AnyParts factors = operands[2];
  for (int64_t first = 0; first < count; first += max_lanes) {
    CISOID_INDEPENDENT
    for (int64_t i = first; i < first + max_lanes; ++i) {
      const Z term = Function<Op::multiply>::call(get<Z>(xs, i), get<T>(factors, i));
      put(result, i, Function<Op::add>::call(term, get<Z>(ys, i)));
    }
  }
}

ComputeKernel find_weighted_sum(DType dtype) {
  return dtype == complex64 ? weighted_sum<float> : weighted_sum<double>;
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_arithmetic);
HWY_EXPORT(find_product);
HWY_EXPORT(find_weighted_sum);

ComputeKernel arithmetic_kernel(const Arithmetic& arithmetic) {
  return HWY_DYNAMIC_DISPATCH(find_arithmetic)(arithmetic);
}

ComputeKernel product_kernel(DType dtype, bool is_conjugated, bool is_scaled) {
  return HWY_DYNAMIC_DISPATCH(find_product)(dtype, is_conjugated, is_scaled);
}

ComputeKernel weighted_sum_kernel(DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_weighted_sum)(dtype);
}

}  // namespace cisoid::cpu
#endif
