// The loop of an element-wise kernel, for the compiler to put on vectors.
//
// This file has no include guard and opens no namespace; see points.inl.

// A bool comes as a byte that is 0 or 1, which compilers handle better.
template <typename T>
CISOID_INLINE auto fetch(const AnyParts& parts, int64_t i) {
  if constexpr (math::is_same<T, bool>) {
    return std::min<std::uint8_t>(get<std::uint8_t>(parts, i), 1);
  } else {
    return get<T>(parts, i);
  }
}

template <typename F, typename A, typename B = void, typename C = void>
void compute(AnyParts result, const AnyParts* operands, int64_t count) {
  const AnyParts a = operands[0];
  const AnyParts b = operands[1];
  const AnyParts c = operands[2];
  const int64_t end = (count + max_lanes - 1) & -max_lanes;
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < end; ++i) {
    if constexpr (std::is_void_v<B>) {
      put(result, i, F::call(fetch<A>(a, i)));
    } else if constexpr (std::is_void_v<C>) {
      put(result, i, F::call(fetch<A>(a, i), fetch<B>(b, i)));
    } else {
      put(result, i, F::call(fetch<A>(a, i), fetch<B>(b, i), fetch<C>(c, i)));
    }
  }
}
