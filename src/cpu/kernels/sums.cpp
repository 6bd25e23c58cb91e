// Sums and products, compiled for each vector set.
#include "cpu/kernels/branchless.hpp"
#include "cpu/kernels/reducers.hpp"
#include "cpu/kernels/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sums.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cisoid::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/kernels/loops.inl"
// These two use the one above.
#include "cpu/kernels/reducers.inl"
#include "cpu/kernels/sums.inl"

template <typename T>
struct SumOfProducts : math::Sum<T> {
  CISOID_INLINE void push(math::Complex<T> factors, int64_t position) {
    math::Sum<T>::push(factors.re * factors.im, position);
  }
};

template <typename T, bool Compensated, typename D>
HWY_INLINE math::Sum<T> sum_of_lanes(Sums<Compensated, D> sums) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return {hn::GetLane(sums.total), hn::GetLane(sums.error)};
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    Sums<Compensated, hn::Half<D>> lower = {hn::LowerHalf(half, sums.total),
                                            hn::LowerHalf(half, sums.error)};
    lower.merge({hn::UpperHalf(half, sums.total), hn::UpperHalf(half, sums.error)});
    return sum_of_lanes<T>(lower);
#endif
  }
}

template <typename T, bool OfProducts>
HWY_NOINLINE void fold_floats(Accumulators accumulators, int64_t number, const Run& run) {
  const Doubles d;
  const AnyParts x = run.values;
  const auto terms = [&](int64_t i) HWY_ATTR {
    return widened(OfProducts ? load_terms<T>(x.re, i) * load_terms<T>(x.im, i)
                              : load_terms<T>(x.re, i));
  };
  auto sum = get<math::Sum<T>>(accumulators, number);
  if (run.count < double_lanes) {
    for (int64_t i = 0; i < run.count; ++i) {
      sum.push(OfProducts ? get<T>(x, i) * get<T>(x.im, nullptr, i) : get<T>(x, i), 0);
    }
    return put(accumulators, number, sum);
  }
  // Enough chains of additions to keep the processor busy.
  constexpr bool compensated = math::Sum<T>::compensated;
  constexpr int chains = compensated ? 2 : 4;
  // With braces, since g++ does not compile an implicit constructor for NEON.
  Sums<compensated> sums[chains] = {};
  CISOID_UNROLL
  for (int k = 0; k < chains; ++k) sums[k] = {hn::Zero(d), hn::Zero(d)};
  int64_t i = 0;
  for (; i + chains * double_lanes <= run.count; i += chains * double_lanes) {
    CISOID_UNROLL
    for (int k = 0; k < chains; ++k) sums[k].push(terms(i + k * double_lanes));
  }
  for (; i + double_lanes <= run.count; i += double_lanes) sums[0].push(terms(i));
  if (i < run.count) {
    const int64_t last = run.count - double_lanes;
    sums[1].push(hn::IfThenZeroElse(hn::FirstN(d, i - last), terms(last)));
  }
  CISOID_UNROLL
  for (int k = chains - 1; k > 0; --k) sums[(k - 1) / 2].merge(sums[k]);
  sum.merge(sum_of_lanes<T>(sums[0]));
  put(accumulators, number, sum);
}

template <typename T>
void fold_integers(Accumulators accumulators, int64_t number, const Run& run) {
  // No run of narrow numbers overflows 32 bits.
  using Narrow = math::If<math::is_same<T, bool>, std::uint16_t, std::int32_t>;
  static_assert(most_run_points <= 1 << 15);
  math::If<sizeof(T) <= 2, Narrow, std::uint64_t> total = 0;
  const AnyParts x = run.values;
  const int64_t count = run.count;
  for (int64_t i = 0; i < count; ++i) total += fetch<T>(x, i);
  put(accumulators.leading, number, get<std::uint64_t>(accumulators.leading, number) + total);
}

template <typename T>
void push_parts(Accumulators accumulators, AnyParts values, int64_t position, const Walk& walk) {
  push<math::Sum<T>, T>(accumulators, values, position, walk);
  push<math::Sum<T>, T>(imaginary_part(accumulators), {values.im}, position, walk);
}

template <typename T>
void fold_parts(Accumulators accumulators, int64_t number, const Run& run) {
  fold_floats<T, false>(accumulators, number, run);
  fold_floats<T, false>(imaginary_part(accumulators), number, {{run.values.im}, run.count});
}

template <typename Reducer>
ReduceKernels kernels_with(decltype(ReduceKernels::push) push, decltype(ReduceKernels::fold) fold) {
  return {reset<Reducer>, push, fold, merge<Reducer>, finish<Reducer>};
}

ReduceKernels find_sum(DType dtype, bool of_products) {
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) {
    using Sum = math::Sum<T>;
    if constexpr (math::Integer<T>) {
      return kernels_with<math::Sum<std::uint64_t>>(push<math::Sum<math::Wide<T>>, T>,
                                                    fold_integers<T>);
    } else if constexpr (math::ComplexFloat<T>) {
      return kernels_with<Sum>(push_parts<math::RealOf<T>>, fold_parts<math::RealOf<T>>);
    } else {
      return of_products
                 ? kernels_with<Sum>(push<SumOfProducts<T>, math::Complex<T>>, fold_floats<T, true>)
                 : kernels_with<Sum>(push<Sum, T>, fold_floats<T, false>);
    }
  });
}

// math::Product with no branch. Its mantissa is only near 1, until it is merged or finished.
template <typename T>
struct LooseProduct : math::Product<T> {
  CISOID_INLINE void push(T x, int64_t /*position*/) {
    auto factor = math::cast<math::Wide<T>>(x);
    if constexpr (math::is_same<math::RealOf<T>, double>) this->exponent += rescale(factor);
    this->mantissa = math::multiply(this->mantissa, factor);
  }
  CISOID_INLINE void settle() { this->exponent += rescale(this->mantissa); }

 private:
  // Brings the larger part to between 2^-52 and 4, and returns the power of two that it took out.
  static CISOID_INLINE int64_t rescale(math::Wide<T>& x) {
    const auto field = [](double part) {
      return static_cast<int64_t>(std::bit_cast<std::uint64_t>(part) << 1 >> 53);
    };
    int64_t biased = 0;
    if constexpr (math::ComplexFloat<T>) {
      biased = std::max(field(x.re), field(x.im));
    } else {
      biased = field(x);
    }
    biased = std::min<int64_t>(biased, 2045);
    x = x * std::bit_cast<double>((2046 - biased) << 52);
    return biased - 1023;
  }
};

ReduceKernels find_product(DType dtype) {
  return visit_number(dtype, []<typename T>(std::type_identity<T>) {
    using Product = math::Product<math::If<math::Integer<T>, std::uint64_t, math::Wide<T>>>;
    constexpr auto pusher = push < math::If<math::Integer<T>, Product, LooseProduct<T>>, T,
                   math::Integer<T> ? 1 : math::settle_every > ;
    return kernels_with<Product>(pusher, fold_as_rows<Product, T, pusher>);
  });
}

}  // namespace
}  // namespace cisoid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cisoid::cpu {

HWY_EXPORT(find_sum);
HWY_EXPORT(find_product);

ReduceKernels sum_kernels(DType dtype, bool of_products) {
  return HWY_DYNAMIC_DISPATCH(find_sum)(dtype, of_products);
}
ReduceKernels product_kernels(DType dtype) { return HWY_DYNAMIC_DISPATCH(find_product)(dtype); }

}  // namespace cisoid::cpu
#endif
