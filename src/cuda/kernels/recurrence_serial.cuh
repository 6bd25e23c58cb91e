// One section of a recursive filter, whose order or growth is too high for a matrix to carry its
// state.
//
// A block takes a row at a time from start to end, in double precision, and its threads share out
// the state. For each batch of samples, every thread works out all the outputs for itself, since
// they need only the first few states. It then moves its own states on by the whole batch, so a
// batch costs one barrier. The sums are the recursion's own, in the same order.
//
// Shared memory holds a tile of inputs and a tile of outputs. The state may be of any size, so it
// goes back and forth between two arrays in global memory. They and the coefficients are padded
// with a batch of zeros.
#pragma once

#include "cuda/kernels/multiply_add.cuh"

namespace cisoid::kernels {

// Filters the first `count` samples of a batch, and takes the state from z to `next`.
template <typename Params, typename Value>
CISOID_INLINE void filter_batch(const Params& params, const Value* inputs, Value* outputs,
                                int count, const Value* z, Value* next) {
  const auto* b = params.coefficients;
  const auto* minus_a = b + params.order + 1 + Params::batch;
  Value u[Params::batch] = {};
  Value v[Params::batch] = {};
  // State k after the first `done` samples.
  const auto state = [&](int k, int done) {
    Value sum = z[k + done];
    CISOID_UNROLL
    for (int j = 0; j < Params::batch; ++j) {
      const int tap = k + done - j;
      if (j < done) sum = multiply_add(minus_a[tap], v[j], multiply_add(b[tap], u[j], sum));
    }
    return sum;
  };

  CISOID_UNROLL
  for (int j = 0; j < Params::batch; ++j) {
    u[j] = inputs[j];
    v[j] = multiply_add(b[0], u[j], state(0, j));
    if (thread_index() == 0) outputs[j] = v[j];
  }
  for (int k = thread_index(); k < params.order; k += Params::threads) next[k] = state(k, count);
}

template <typename Params>
CISOID_INLINE void recurrence_serial(const Params& params) {
  using Index = typename Params::Index;
  using Value = typename Params::Value;
  using One = Spread<1, 1, 1>;
  constexpr int last = Params::rank - 1;
  const int thread = thread_index();
  const Index pitch = params.order + Params::batch;
  Value* const inputs = shared_memory<Value>();
  Value* const outputs = inputs + Params::threads;
  Value* z = params.states + Int64{2} * block_index() * pitch;
  Value* next = z + pitch;

  for (auto row = static_cast<Index>(block_index()); row < params.rows; row += params.blocks) {
    Lanes<Index, Params::rank + 1> point;
    params.locate_row(row, point);
    point[last] = params.first_section;
    for (Index k = thread; k < pitch; k += Params::threads) {
      z[k] = next[k] = {};
      point[last + 1] = k;
      if constexpr (Params::has_initial_state) {
        if (k < params.order) z[k] = params.initial_state(One(), point, AllLanes())[0];
      }
    }

    for (Index start = 0; start < params.length; start += Params::threads) {
      const auto count =
          static_cast<int>(math::minimum<Index>(params.length - start, Params::threads));
      const LanesWithin<int> mask{0, count - thread};
      point[last] = start + thread;
      inputs[thread] = math::cast<Value>(params.load(One(), point, mask)[0]);
      barrier();
      for (int first = 0; first < count; first += Params::batch) {
        filter_batch(params, inputs + first, outputs + first,
                     math::minimum(count - first, Params::batch), z, next);
        Value* const old = z;
        z = next;
        next = old;
        barrier();
      }
      using Output = typename Params::Output;
      params.store(One(), point, mask, Lanes<Output, 1>{{math::cast<Output>(outputs[thread])}});
    }

    if constexpr (Params::has_final_state) {
      point[last] = params.first_section;
      for (Index k = thread; k < params.order; k += Params::threads) {
        point[last + 1] = k;
        params.final_state(One(), point, AllLanes(), Lanes<Value, 1>{{z[k]}});
      }
    }
  }
}

}  // namespace cisoid::kernels
