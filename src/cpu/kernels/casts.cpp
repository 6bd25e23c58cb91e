// Conversions between dtypes, compiled for each vector set.
#include <cstring>

#include "cpu/kernels/branchless.hpp"
#include "cpu/kernels/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/casts.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/loops.inl"

template <typename To>
struct Cast {
  template <typename From>
  static CISOID_INLINE To call(From x) {
    if constexpr (math::is_same<To, bool>) {
      return branchless::not_equal(x, From{});
    } else if constexpr (math::Float<From> && math::Integer<To>) {
      return branchless::saturated<To>(x);
    } else {
      return static_cast<To>(x);
    }
  }
};

template <typename To, typename From>
void to_complex(AnyParts result, const AnyParts* operands, int64_t count) {
  const auto convert = compute<Cast<To>, math::RealOf<From>>;
  convert(result, operands, count);
  if constexpr (math::ComplexFloat<From>) {
    const AnyParts imaginary[3] = {{operands[0].im}};
    convert({result.im}, imaginary, count);
  } else {
    std::memset(result.im, 0, count * sizeof(To));
  }
}

// Integers share a kernel wherever their signs make no difference.
template <typename To, typename From>
ComputeKernel cast_of() {
  constexpr bool is_integral = math::Integer<To> && math::Integer<From>;
  if constexpr (math::ComplexFloat<To>) {
    return to_complex<math::RealOf<To>, From>;
  } else if constexpr (math::ComplexFloat<From> && !math::is_same<To, bool>) {
    return nullptr;
  } else if constexpr (is_integral && math::Signed<To>) {
    return cast_of<BitsOf<To>, From>();
  } else if constexpr (is_integral && math::Signed<From> && sizeof(To) <= sizeof(From)) {
    return cast_of<To, BitsOf<From>>();
  } else {
    return compute<Cast<To>, From>;
  }
}

ComputeKernel find_cast(DType to, DType from) {
  return visit_number(to, [&]<typename To>(std::type_identity<To>) {
    return visit_number(
        from, []<typename From>(std::type_identity<From>) { return cast_of<To, From>(); });
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_cast);

ComputeKernel cast_kernel(DType to, DType from) {
  return HWY_DYNAMIC_DISPATCH(find_cast)(to, from);
}

}  // namespace cisoid::cpu
#endif
