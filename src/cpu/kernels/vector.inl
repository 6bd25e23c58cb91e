// A vector of floats or doubles, with the notation of a scalar. It is two of the machine's vectors,
// since a formula is one long chain of steps, and one chain alone would leave the processor
// waiting.
//
// This file has no include guard and opens no namespace; see points.inl.

namespace hn = hwy::HWY_NAMESPACE;

// A friend does not inherit the target of the code around it.
#undef CISOID_FRIEND
#define CISOID_FRIEND friend HWY_INLINE HWY_ATTR

template <typename T>
struct Mask {
  using D = hn::ScalableTag<T>;
  hn::Mask<D> low;
  hn::Mask<D> high;

  CISOID_FRIEND Mask operator&(Mask a, Mask b) {
    return {hn::And(a.low, b.low), hn::And(a.high, b.high)};
  }
  CISOID_FRIEND Mask operator|(Mask a, Mask b) {
    return {hn::Or(a.low, b.low), hn::Or(a.high, b.high)};
  }
  CISOID_FRIEND Mask operator^(Mask a, Mask b) {
    return {hn::Xor(a.low, b.low), hn::Xor(a.high, b.high)};
  }
  CISOID_FRIEND Mask operator!(Mask a) { return {hn::Not(a.low), hn::Not(a.high)}; }
  CISOID_FRIEND bool all(Mask a) { return hn::AllTrue(D(), hn::And(a.low, a.high)); }
  CISOID_FRIEND bool any(Mask a) { return !hn::AllFalse(D(), hn::Or(a.low, a.high)); }
};

template <typename T>
struct Vector {
  using D = hn::ScalableTag<T>;
  using Half = hn::Vec<D>;
  using Bits = hn::RebindToUnsigned<D>;
  using M = Mask<T>;
  static constexpr int64_t half_lanes = hn::MaxLanes(D());

  Half low;
  Half high;

  HWY_INLINE Vector(Half first, Half second) : low(first), high(second) {}
  HWY_INLINE Vector(double value) : low(hn::Set(D(), static_cast<T>(value))), high(low) {}

#define CISOID_UNARY(name, function) \
  CISOID_FRIEND Vector name(Vector a) { return {hn::function(a.low), hn::function(a.high)}; }
#define CISOID_BINARY(Result, name, function)                          \
  CISOID_FRIEND Result name(Vector a, Vector b) {                      \
    return {hn::function(a.low, b.low), hn::function(a.high, b.high)}; \
  }
#define CISOID_TERNARY(First, name, function)                                         \
  CISOID_FRIEND Vector name(First a, Vector b, Vector c) {                            \
    return {hn::function(a.low, b.low, c.low), hn::function(a.high, b.high, c.high)}; \
  }
  CISOID_UNARY(operator-, Neg)
  CISOID_UNARY(abs, Abs)
  CISOID_UNARY(sqrt, Sqrt)
  CISOID_UNARY(rint, Round)
  CISOID_UNARY(floor, Floor)
  CISOID_BINARY(Vector, operator+, Add)
  CISOID_BINARY(Vector, operator-, Sub)
  CISOID_BINARY(Vector, operator*, Mul)
  CISOID_BINARY(Vector, operator/, Div)
  CISOID_BINARY(Vector, operator&, And)
  CISOID_BINARY(Vector, operator|, Or)
  CISOID_BINARY(Vector, operator^, Xor)
  CISOID_BINARY(Vector, copysign, CopySign)
  // What these two make of a NaN depends on the machine.
  CISOID_BINARY(Vector, min, Min)
  CISOID_BINARY(Vector, max, Max)
  CISOID_BINARY(M, operator==, Eq)
  CISOID_BINARY(M, operator<, Lt)
  CISOID_BINARY(M, operator<=, Le)
  CISOID_BINARY(M, operator>, Gt)
  CISOID_BINARY(M, operator>=, Ge)
  CISOID_TERNARY(Vector, fma, MulAdd)      // a * b + c, rounded once
  CISOID_TERNARY(Vector, fms, MulSub)      // a * b - c
  CISOID_TERNARY(Vector, fnma, NegMulAdd)  // c - a * b
  CISOID_TERNARY(M, where, IfThenElse)
#undef CISOID_UNARY
#undef CISOID_BINARY
#undef CISOID_TERNARY

  // The rest treat the bits of each number as an unsigned integer.
  using Word = hn::TFromD<Bits>;
  static HWY_INLINE auto bits(Half v) { return hn::BitCast(Bits(), v); }
  static HWY_INLINE Vector of_bits(hn::Vec<Bits> first, hn::Vec<Bits> second) {
    return {hn::BitCast(D(), first), hn::BitCast(D(), second)};
  }

  [[nodiscard]] HWY_INLINE Vector plus_bits(Word addend) const {
    return of_bits(bits(low) + hn::Set(Bits(), addend), bits(high) + hn::Set(Bits(), addend));
  }
  [[nodiscard]] HWY_INLINE Vector and_bits(Word kept) const {
    return of_bits(bits(low) & hn::Set(Bits(), kept), bits(high) & hn::Set(Bits(), kept));
  }
  // To the left, or if the count is negative to the right.
  template <int Count>
  [[nodiscard]] HWY_INLINE Vector shifted() const {
    if constexpr (Count < 0) {
      return of_bits(hn::ShiftRight<-Count>(bits(low)), hn::ShiftRight<-Count>(bits(high)));
    } else {
      return of_bits(hn::ShiftLeft<Count>(bits(low)), hn::ShiftLeft<Count>(bits(high)));
    }
  }
  [[nodiscard]] HWY_INLINE M has_bit(int number) const {
    const auto bit = hn::Set(Bits(), Word{1} << number);
    return {hn::RebindMask(D(), hn::TestBit(bits(low), bit)),
            hn::RebindMask(D(), hn::TestBit(bits(high), bit))};
  }
};

template <typename T>
struct ComplexVector {
  Vector<T> re;
  Vector<T> im;

  CISOID_FRIEND ComplexVector operator*(ComplexVector a, ComplexVector b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  CISOID_FRIEND ComplexVector operator*(ComplexVector a, Vector<T> b) {
    return {a.re * b, a.im * b};
  }
  CISOID_FRIEND ComplexVector where(Mask<T> holds, ComplexVector a, ComplexVector b) {
    return {where(holds, a.re, b.re), where(holds, a.im, b.im)};
  }
};

// What a formula gives, and the lanes where that is accurate.
template <typename T, template <typename> typename Value = Vector>
struct Attempt {
  Value<T> value;
  Mask<T> good;
};

// Where the halves of a vector lie in a block. At the block's end they may coincide.
struct Halves {
  int64_t low;
  int64_t high;
};

template <typename T>
HWY_INLINE Vector<T> load(const std::byte* part, Halves at) {
  const hn::ScalableTag<T> d;
  const T* const numbers = reinterpret_cast<const T*>(part);
  return {hn::LoadU(d, numbers + at.low), hn::LoadU(d, numbers + at.high)};
}

template <typename T>
HWY_INLINE void store(Vector<T> v, std::byte* part, Halves at) {
  const hn::ScalableTag<T> d;
  hn::StoreU(v.low, d, reinterpret_cast<T*>(part) + at.low);
  hn::StoreU(v.high, d, reinterpret_cast<T*>(part) + at.high);
}

template <typename T>
HWY_INLINE void store(Vector<T> v, AnyParts parts, Halves at) {
  store(v, parts.re, at);
}

template <typename T>
HWY_INLINE void store(ComplexVector<T> z, AnyParts parts, Halves at) {
  store(z.re, parts.re, at);
  store(z.im, parts.im, at);
}

// The kernel of a formula. Lanes outside its range are done again by the scalar definition, one by
// one, so that no value depends on its neighbours.
template <backend::Op Name, typename Number, typename Formula>
void guarded(AnyParts result, const AnyParts* operands, int64_t count) {
  using T = math::RealOf<Number>;
  constexpr int64_t lanes = Vector<T>::half_lanes;
  const AnyParts first = operands[0];
  const AnyParts second = operands[1];
  for (int64_t i = 0; i < count; i += 2 * lanes) {
    const Halves at = {i, 2 * lanes <= max_lanes || i + lanes < count ? i + lanes : i};
    const auto operand = [&](AnyParts parts) HWY_ATTR __attribute__((always_inline)) {
      if constexpr (math::ComplexFloat<Number>) {
        return ComplexVector<T>{load<T>(parts.re, at), load<T>(parts.im, at)};
      } else {
        return load<T>(parts.re, at);
      }
    };
    auto [value, good] = Formula::call(operand(first), operand(second));
    store(value, result, at);
    if (HWY_LIKELY(all(good))) continue;
    if constexpr (math::Float<Number> && backend::info(Name).operands == 1) {
      const Vector<T> x = operand(first);
      store(where(x == x, value, x), result, at);
      good = good | !(x == x);
    }
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    hn::StoreMaskBits(hn::ScalableTag<T>(), hn::Not(good.low),
                      reinterpret_cast<std::uint8_t*>(&low));
    hn::StoreMaskBits(hn::ScalableTag<T>(), hn::Not(good.high),
                      reinterpret_cast<std::uint8_t*>(&high));
    const std::uint64_t present = (std::uint64_t{1} << std::min(2 * lanes, count - i)) - 1;
    apply_by_definition(Name, dtype_of_number<Number>, result, operands, i,
                        (low | high << lanes) & present);
  }
}

// Cases of a switch that return the kernel of the formula with an operation's name, for `Number`.
#undef CISOID_FORMULA_CASE
#define CISOID_FORMULA_CASE(name, ...)                                              \
  case backend::Op::name: {                                                         \
    struct Formula {                                                                \
      static HWY_INLINE HWY_ATTR auto call(Operand x, [[maybe_unused]] Operand y) { \
        return name(__VA_ARGS__);                                                   \
      }                                                                             \
    };                                                                              \
    return guarded<backend::Op::name, Number, Formula>;                             \
  }
