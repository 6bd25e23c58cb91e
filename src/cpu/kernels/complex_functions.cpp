// The complex formulas, compiled for each vector set.
#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "cpu/kernels/formulas.hpp"
#include "cpu/kernels/polynomials.hpp"
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/complex_functions.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#if HWY_NATIVE_FMA
#include "cpu/kernels/vector.inl"
// Each of these uses those before it.
#include "cpu/kernels/real_functions.inl"
// This one too.
#include "cpu/kernels/complex_functions.inl"

template <typename T>
ComputeKernel formula_of(backend::Op op) {
  using Number = math::Complex<T>;
  using Operand = ComplexVector<T>;
  switch (op) {
    CISOID_FORMULA_CASE(abs, x)
    CISOID_FORMULA_CASE(sign, x)
    CISOID_FORMULA_CASE(sqrt, x)
    CISOID_FORMULA_CASE(exp, x)
    CISOID_FORMULA_CASE(expm1, x)
    CISOID_FORMULA_CASE(log, x)
    CISOID_FORMULA_CASE(log2, x)
    CISOID_FORMULA_CASE(log10, x)
    CISOID_FORMULA_CASE(log1p, x)
    CISOID_FORMULA_CASE(sin, x)
    CISOID_FORMULA_CASE(cos, x)
    CISOID_FORMULA_CASE(tan, x)
    CISOID_FORMULA_CASE(sinh, x)
    CISOID_FORMULA_CASE(cosh, x)
    CISOID_FORMULA_CASE(tanh, x)
    CISOID_FORMULA_CASE(arcsin, x)
    CISOID_FORMULA_CASE(arccos, x)
    CISOID_FORMULA_CASE(arctan, x)
    CISOID_FORMULA_CASE(arcsinh, x)
    CISOID_FORMULA_CASE(arccosh, x)
    CISOID_FORMULA_CASE(arctanh, x)
    CISOID_FORMULA_CASE(sinc, x)
    CISOID_FORMULA_CASE(divide, x, y)
    CISOID_FORMULA_CASE(power, x, y)
    default: return nullptr;
  }
}

ComputeKernel find_formula(backend::Op op, DType dtype) {
  return core::is_single(dtype) ? formula_of<float>(op) : formula_of<double>(op);
}
#else
ComputeKernel find_formula(backend::Op /*op*/, DType /*dtype*/) { return nullptr; }
#endif

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_formula);

ComputeKernel complex_formula_kernel(backend::Op op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(find_formula)(op, dtype);
}

}  // namespace cisoid::cpu
#endif
