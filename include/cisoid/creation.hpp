// New arrays, and arrays over memory that you already have.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/stream.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct ArrayOptions {
  std::optional<DType> dtype{};    ///< Default: the values' own type, or float64 without values.
  std::optional<Device> device{};  ///< Default: default_device().
};

/// Copies row-major host memory of a dtype into a new array.
[[nodiscard]] Array array(const void* values, DType dtype, const ShapeLike& shape,
                          const ArrayOptions& options = {});

/// Copies a std::vector, std::array, std::span or C array into a new 1-D array.
template <typename Range>
  requires std::is_pointer_v<decltype(std::data(std::declval<const Range&>()))>
[[nodiscard]] Array array(const Range& values, const ArrayOptions& options = {}) {
  using T = std::remove_pointer_t<decltype(std::data(values))>;
  return array(std::data(values), dtype_of<T>, {std::ssize(values)}, options);
}

/// A template, so that no braced list becomes bools by way of it.
template <std::same_as<bool> T>
[[nodiscard]] Array array(const std::vector<T>& values, const ArrayOptions& options = {}) {
  const std::vector<std::uint8_t> bytes(values.begin(), values.end());
  return array(bytes.data(), bool_, {std::ssize(bytes)}, options);
}

///     array({2, 5, 3})  // int32
template <Element T>
[[nodiscard]] Array array(std::initializer_list<T> values, const ArrayOptions& options = {}) {
  return array(values.begin(), dtype_of<T>, {std::ssize(values)}, options);
}

///     array({{1.0, 2.0}, {3.0, 4.0}})  // float64, of shape (2, 2)
template <Element T>
[[nodiscard]] Array array(std::initializer_list<std::initializer_list<T>> rows,
                          const ArrayOptions& options = {}) {
  const std::int64_t width = rows.size() == 0 ? 0 : std::ssize(*rows.begin());
  const auto values = std::make_unique<T[]>(rows.size() * static_cast<std::size_t>(width));
  T* next = values.get();
  for (const auto& row : rows) {
    if (std::ssize(row) != width) throw std::invalid_argument("array: the rows differ in length");
    for (const T& value : row) *next++ = value;
  }
  return array(values.get(), dtype_of<T>, {std::ssize(rows), width}, options);
}

/// Numbers of several C++ types give the first of int64, float64 and complex128 that suits them
/// all.
///
///     array({1, -0.5})  // float64
[[nodiscard]] Array array(std::initializer_list<Scalar> values, const ArrayOptions& options = {});
[[nodiscard]] Array array(std::initializer_list<std::initializer_list<Scalar>> rows,
                          const ArrayOptions& options = {});

struct WrapOptions {
  std::optional<Strides> strides{};  ///< In elements. Default: row-major with no gaps.
  std::optional<Device> device{};    ///< Default: wherever the pointer points.
  /// Where the memory is being written now; our work waits for what is queued there. Default: the
  /// current stream.
  std::optional<Stream> stream{};
  /// Held until the array and its views are gone and the work queued on them has ended.
  std::shared_ptr<const void> owner{};
};

/// An array over existing host or device memory, at any alignment. Nothing is copied. Without an
/// owner, keep the memory alive yourself. Const memory gives a read-only array.
[[nodiscard]] Array wrap(void* data, DType dtype, const ShapeLike& shape,
                         const WrapOptions& options = {});
[[nodiscard]] Array wrap(const void* data, DType dtype, const ShapeLike& shape,
                         const WrapOptions& options = {});

///     cuDoubleComplex* samples = ...;  wrap(samples, {rows, columns})
template <Element T>
[[nodiscard]] Array wrap(T* data, const ShapeLike& shape, const WrapOptions& options = {}) {
  return wrap(data, dtype_of<T>, shape, options);
}

/// A 1-D array over a std::vector, std::span, thrust::device_vector or the like. It has the
/// container's length, so a stride other than 0 or 1 would leave the container, and throws.
template <typename Container>
  requires requires(Container& values) { values.data(), values.size(); }
[[nodiscard]] Array wrap(Container& values, const WrapOptions& options = {}) {
  const Shape shape{static_cast<std::int64_t>(values.size())};
  if (options.strides && options.strides->size() == 1 && shape[0] > 1) {
    const std::int64_t stride = options.strides->front();
    if (stride != 0 && stride != 1) {
      throw std::invalid_argument("wrap: a stride of " + std::to_string(stride) +
                                  " leaves the container of " + std::to_string(shape[0]) +
                                  " elements; wrap it whole and slice the array");
    }
  }
  if constexpr (std::is_pointer_v<decltype(values.data())>) {
    // An empty container has no address to tell where it lies.
    if (shape[0] == 0 && !options.device) {
      return wrap(values.data(), shape, {.device = Device::cpu()});
    }
    return wrap(values.data(), shape, options);
  } else {
    return wrap(values.data().get(), shape, options);
  }
}

/// An array whose elements are not yet set.
[[nodiscard]] Array empty(const ShapeLike& shape, const ArrayOptions& options = {});
[[nodiscard]] Array zeros(const ShapeLike& shape, const ArrayOptions& options = {});
[[nodiscard]] Array ones(const ShapeLike& shape, const ArrayOptions& options = {});
/// The default dtype is fill_value.dtype(). An empty shape gives a 0-D array.
[[nodiscard]] Array full(const ShapeLike& shape, const Scalar& fill_value,
                         const ArrayOptions& options = {});

/// The dtype and the device default to x's.
[[nodiscard]] Array zeros_like(const Array& x, const ArrayOptions& options = {});
[[nodiscard]] Array ones_like(const Array& x, const ArrayOptions& options = {});
[[nodiscard]] Array full_like(const Array& x, const Scalar& fill_value,
                              const ArrayOptions& options = {});

/// start, start + step, ... short of stop: int64 if all three are integers, else float64. Each
/// value is computed from its index at that width before it is cast, so none drifts.
[[nodiscard]] Array arange(const Scalar& stop, const ArrayOptions& options = {});
[[nodiscard]] Array arange(const Scalar& start, const Scalar& stop,
                           const ArrayOptions& options = {});
[[nodiscard]] Array arange(const Scalar& start, const Scalar& stop, const Scalar& step,
                           const ArrayOptions& options = {});

struct LinspaceOptions {
  Flag endpoint = true;
  std::optional<DType> dtype{};
  std::optional<Device> device{};
};

/// num evenly spaced values from start to stop.
[[nodiscard]] Array linspace(double start, double stop, Count num = 50,
                             const LinspaceOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
