// The ways to run a Spectral. Each runs its programs on a piece while that is in the cache.
#pragma once

#include <memory>

#include "backend/backend.hpp"
#include "backend/spectral.hpp"
#include "cpu/fft/split_fft.hpp"

namespace cisoid::cpu {

using Route = std::unique_ptr<backend::Executable>;

// Short or strided rows, with neighbours along an axis in the lanes.
template <typename T>
Route across_rows(const backend::Spectral& spectral, int axis);

// One row at a time, which fits the cache.
template <typename T>
Route along_rows(const backend::Spectral& spectral);

// The same with no programs to run, or by a DenseFft. Null if its programs do more.
template <typename T>
Route contiguous_rows(const backend::Spectral& spectral, bool is_dense);

// Long rows as matrices, and matrices, whose columns run along the axis `down`.
template <typename T>
Route by_split(const backend::Spectral& spectral, const Split& split, int down);

// Long complex rows with a very large prime factor, by Bluestein's method.
template <typename T>
Route by_chirp(const backend::Spectral& spectral);

}  // namespace cisoid::cpu
