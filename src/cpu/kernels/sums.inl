// Vectors of partial sums in double precision.
//
// This file has no include guard and opens no namespace; see points.inl.

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
inline constexpr int64_t double_lanes = hn::MaxLanes(Doubles());

// As math::Sum, in each lane.
template <bool Compensated, typename D = Doubles>
struct Sums {
  hn::Vec<D> total;
  hn::Vec<D> error;

  HWY_INLINE void push(hn::Vec<D> x) {
    const hn::Vec<D> sum = total + x;
    if constexpr (Compensated) {
      const hn::Vec<D> taken = sum - total;
      error = error + ((total - (sum - taken)) + (x - taken));
    }
    total = sum;
  }

  HWY_INLINE void merge(const Sums& other) {
    if constexpr (Compensated) error = error + other.error;
    push(other.total);
  }
};

// As many floats or doubles as a vector has doubles.
template <typename T>
HWY_INLINE auto load_terms(const std::byte* part, int64_t i) {
  return hn::LoadU(hn::Rebind<T, Doubles>(), reinterpret_cast<const T*>(part) + i);
}

template <typename V>
HWY_INLINE hn::Vec<Doubles> widened(V terms) {
  if constexpr (math::is_same<hn::TFromV<V>, float>) {
    return hn::PromoteTo(Doubles(), terms);
  } else {
    return terms;
  }
}

// The two parts of a complex sum are two real sums.
HWY_INLINE Accumulators imaginary_part(Accumulators accumulators) {
  return {{accumulators.leading.im}, {accumulators.trailing.im}};
}
