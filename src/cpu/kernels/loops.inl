// Loops over the functions and reducers of src/math, for the compiler to put on vectors.
//
// This file has no include guard and opens no namespace: it is included once for the portable
// kernels and anew in each Highway target's namespace. The includer defines `on_vectors`.

template <typename F, typename A, typename B = void, typename C = void>
void compute(AnyParts result, const AnyParts* operands, int64_t count) {
  const AnyParts a = operands[0];
  const AnyParts b = operands[1];
  const AnyParts c = operands[2];
  const int64_t end = on_vectors ? (count + max_lanes - 1) & -max_lanes : count;
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < end; ++i) {
    if constexpr (std::is_void_v<B>) {
      put(result, i, F::call(get<A>(a, i)));
    } else if constexpr (std::is_void_v<C>) {
      put(result, i, F::call(get<A>(a, i), get<B>(b, i)));
    } else {
      put(result, i, F::call(get<A>(a, i), get<B>(b, i), get<C>(c, i)));
    }
  }
}

// Null if the kernel is the other includer's.
template <backend::Op Op, typename T>
ComputeKernel loop_for(bool real_second) {
  using enum backend::Op;
  using F = Function<Op>;
  constexpr backend::OpInfo op = backend::info(Op);
  if constexpr (math::ComplexFloat<T> && (Op == multiply || Op == divide) && on_vectors) {
    if (real_second) return compute<F, T, math::RealOf<T>>;
  }
  constexpr bool takes_type = Op == where || op.types.find(kind_of<T>) != std::string_view::npos;
  if constexpr (is_vectorised<T>(Op) != on_vectors || !takes_type) {
    return nullptr;
  } else if constexpr (Op == where) {
    return compute<F, bool, T, T>;
  } else if constexpr (Op == ldexp) {
    return compute<F, T, int64_t>;
  } else if constexpr (op.operands == 2) {
    return compute<F, T, T>;
  } else {
    return compute<F, T>;
  }
}

inline ComputeKernel apply_loop(backend::Op op, DType first, DType second) {
  const DType dtype = op == backend::Op::where ? second : first;
  return visit_number(dtype, [&]<typename T>(std::type_identity<T>) -> ComputeKernel {
    switch (op) {
#define CISOID_CASE(name, operands, types, cost) \
  case backend::Op::name: return loop_for<backend::Op::name, T>(!is_complex(second));
      CISOID_FOR_EACH_OP(CISOID_CASE)
#undef CISOID_CASE
    }
    return nullptr;
  });
}

template <typename To, typename From>
ComputeKernel cast_loop_for() {
  constexpr bool exists =
      !math::ComplexFloat<From> || math::ComplexFloat<To> || math::is_same<To, bool>;
  if constexpr (exists && is_vectorised_cast<To, From> == on_vectors) {
    return compute<Cast<To>, From>;
  } else {
    return nullptr;
  }
}

inline ComputeKernel cast_loop(DType to, DType from) {
  return visit_number(to, [&]<typename To>(std::type_identity<To>) {
    return visit_number(
        from, []<typename From>(std::type_identity<From>) { return cast_loop_for<To, From>(); });
  });
}

template <typename Reducer, typename T, int Rows>
CISOID_INLINE void push_rows(Accumulators accumulators, AnyParts values, int64_t position,
                             Walk walk) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < walk.count; ++i) {
    auto reducer = get<Reducer>(accumulators, i);
    CISOID_UNROLL
    for (int row = 0; row < Rows; ++row) {
      reducer.push(get<T>(values, row * walk.pitch + i), position + row * walk.row_stride);
    }
    reducer.settle();
    put(accumulators, i, reducer);
    position += walk.stride;
  }
}

template <typename Reducer, typename T>
void push(Accumulators accumulators, AnyParts values, int64_t position, const Walk& walk) {
  for (int64_t row = 0; row < walk.rows;) {
    const AnyParts rest = values.after_bytes(row * walk.pitch * sizeof(Lane<T>));
    const int64_t first = position + row * walk.row_stride;
    if (walk.rows - row >= math::settle_every) {
      push_rows<Reducer, T, math::settle_every>(accumulators, rest, first, walk);
      row += math::settle_every;
    } else {
      push_rows<Reducer, T, 1>(accumulators, rest, first, walk);
      ++row;
    }
  }
}
