// The loops over a reducer of math/reducers.hpp, for the compiler to put on vectors.
//
// This file has no include guard and opens no namespace; see points.inl.

namespace hn = hwy::HWY_NAMESPACE;

template <typename Reducer, typename T, int Rows>
CISOID_INLINE void push_rows(Accumulators accumulators, AnyParts values, int64_t position,
                             Walk walk) {
  CISOID_INDEPENDENT
  for (int64_t i = 0; i < walk.count; ++i) {
    auto reducer = get<Reducer>(accumulators, i);
    CISOID_UNROLL
    for (int row = 0; row < Rows; ++row) {
      reducer.push(fetch<T>(values, row * walk.pitch + i), position + row * walk.row_stride);
    }
    reducer.settle();
    put(accumulators, i, reducer);
    position += walk.stride;
  }
}

// An accumulator goes through the cache once for so many rows.
template <typename Reducer, typename T, int Rows = math::settle_every>
HWY_NOINLINE void push(Accumulators accumulators, AnyParts values, int64_t position,
                       const Walk& walk) {
  for (int64_t row = 0; row < walk.rows;) {
    const AnyParts rest = values.after_bytes(row * walk.pitch * int64_t{sizeof(Lane<T>)});
    const int64_t first = position + row * walk.row_stride;
    if (Rows > 1 && walk.rows - row >= Rows) {
      push_rows<Reducer, T, Rows>(accumulators, rest, first, walk);
      row += Rows;
    } else {
      push_rows<Reducer, T, 1>(accumulators, rest, first, walk);
      ++row;
    }
  }
}

// Folds a run by pushing it as rows.
template <typename Reducer, typename T, auto Push>
void fold_as_rows(Accumulators accumulators, int64_t number, const Run& run) {
  constexpr int64_t width = max_lanes;
  alignas(64) std::byte storage[4][width * sizeof(double)];
  const Accumulators columns = {{storage[0], storage[1]}, {storage[2], storage[3]}};
  reset<Reducer>(columns, width);
  const int64_t rows = run.count / width;
  const int64_t done = rows * width;
  Push(columns, run.values, run.position, {rows, width, width, width * run.stride, run.stride});
  Push(columns, run.values.after_bytes(done * sizeof(Lane<T>)), run.position + done * run.stride,
       {1, run.count - done, width, 0, run.stride});
  merge_into_one<Reducer>(accumulators, number, columns, width);
}
