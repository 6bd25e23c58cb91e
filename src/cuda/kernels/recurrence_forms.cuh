// The two forms in which recurrence.cuh runs a filter. Each holds its coefficients, as
// recurrence/tables.cpp lays them out, and says how a sample moves its state on.
//
// A filter is linear, so a state is carried over many samples by a matrix. Such a carried state is
// made of Carry, and the matrix of Entry.
#pragma once

#include "cuda/kernels/multiply_add.cuh"

namespace cisoid::kernels {

// A state or a matrix's column, which moves in vectors of 16 bytes.
template <typename T, int Count>
struct alignas(alignof(T) > 16 ? alignof(T) : 16) Vector : Lanes<T, Count> {};

// Sections of order 1 or 2, in the state form of backend/state_space.hpp.
template <typename AnyValue, typename Coefficient, int Sections, int Order, int Step>
struct alignas(16) Cascade {
  using Value = AnyValue;
  using Carry = Value;
  using Column = Vector<Coefficient, Sections * Order>;
  using Running = Lanes<Value, Sections * Order>;
  using Wide = WideOf<Value>;

  static constexpr int sections = Sections;
  static constexpr int order = Order;
  static constexpr int states = Sections * Order;
  static constexpr int step = Step;
  static constexpr bool is_unrolled = true;

  // A state reaches only those of its own section and of later ones.
  static constexpr int first_row(int column) { return column / Order * Order; }
  static CISOID_INLINE Carry carried(Value x) { return x; }

  CISOID_INLINE const Column* impulse_states(const Column* /*table*/) const { return impulse; }

  CISOID_INLINE Value advance(Running& w, Value u) const {
    CISOID_UNROLL
    for (int k = 0; k < Sections; ++k) {
      const auto& [s, g, e, input0, input1, direct] = section[k];
      const Value w0 = w[k * Order];
      // The largest term comes last, so that only one rounding error is of the state's size.
      if constexpr (Order == 1) {
        w[k] = multiply_add(s, w0, u * input0);
      } else {
        const Value w1 = w[2 * k + 1];
        w[2 * k] = multiply_add(s, w0, multiply_add(g, w1, u * input0));
        w[2 * k + 1] = multiply_add(s, w1, multiply_add(e, w0, u * input1));
      }
      u = multiply_add(direct, u, w0);
    }
    return u;
  }

  // Takes section k's state from SciPy's form to this one, or with Back the other way.
  template <bool Back>
  CISOID_INLINE Lanes<Wide, Order> change_basis(int k, Lanes<Wide, Order> x) const {
    const auto& [m00, m10, m11] = bases[k][Back ? 1 : 0];
    if constexpr (Order == 2) x[1] = multiply_add(m10, x[0], x[1] * m11);
    x[0] = x[0] * m00;
    return x;
  }

  Column impulse[Step];  // Here, and not in the table, so that it costs no loads.
  WideOf<Coefficient> bases[Sections][2][3];
  Coefficient section[Sections][6];
};

// One section of a higher order, in SciPy's own state and in double precision. The powers of its
// matrix may hold huge entries that cancel, so states are carried in twice that precision.
template <typename AnyValue, typename Coefficient, int Order, int Step>
struct alignas(16) DirectForm {
  using Value = AnyValue;
  using Carry = decltype(widened(Value()));
  using Column = Vector<decltype(widened(Coefficient())), Order>;
  using Running = Lanes<Value, Order>;

  static constexpr int sections = 1;
  static constexpr int order = Order;
  static constexpr int states = Order;
  static constexpr int step = Step;
  static constexpr bool is_unrolled = false;  // It would take many seconds to compile.

  static constexpr int first_row(int /*column*/) { return 0; }
  static CISOID_INLINE Carry carried(Value x) { return widened(x); }

  CISOID_INLINE const Column* impulse_states(const Column* table) const { return table; }

  CISOID_INLINE Value advance(Running& z, Value u) const {
    const Value v = multiply_add(b[0], u, z[0]);
    CISOID_UNROLL
    for (int k = 1; k <= Order; ++k)
      z[k - 1] = multiply_add(minus_a[k], v, multiply_add(b[k], u, k < Order ? z[k] : Value()));
    return v;
  }

  template <bool Back>
  CISOID_INLINE Running change_basis(int /*k*/, Running z) const {
    return z;
  }

  Coefficient b[Order + 1];
  Coefficient minus_a[Order + 1];
};

template <typename Form>
using StateOf = Vector<typename Form::Carry, Form::states>;

// Adds x times a column, from row `first` down.
template <typename Form>
CISOID_INLINE void add_column(StateOf<Form>& sum, const typename Form::Column column,
                              typename Form::Carry x, int first) {
  // An unstable filter's tables may have overflowed, and a state of zero must stay so. The host
  // keeps such filters out of single precision.
  if constexpr (!math::is_same<math::RealOf<typename Form::Value>, float>) {
    if (!math::cast<bool>(rounded(x))) return;
  }
  CISOID_UNROLL
  for (int row = 0; row < Form::states; ++row) {
    if (row >= first) sum[row] = multiply_add(column[row], x, sum[row]);
  }
}

template <typename Form>
CISOID_INLINE void add_product(StateOf<Form>& sum, const typename Form::Column* matrix,
                               const StateOf<Form> x) {
  CISOID_UNROLL_BY(Form::is_unrolled ? Form::states : 1)
  for (int column = 0; column < Form::states; ++column)
    add_column<Form>(sum, matrix[column], x[column], Form::first_row(column));
}

}  // namespace cisoid::kernels
