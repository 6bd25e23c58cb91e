#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "cisoid/device.hpp"
#include "cisoid/dtype.hpp"
#include "cisoid/error.hpp"
#include "cisoid/options.hpp"
#include "cisoid/view.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

using Shape = std::vector<std::int64_t>;
using Strides = std::vector<std::int64_t>;

/// A Shape as an argument. Its braces take integers of any type, as in `zeros({v.size(), 2})`.
struct ShapeLike : Shape {
  ShapeLike() = default;
  ShapeLike(Shape shape) : Shape(std::move(shape)) {}
  ShapeLike(std::initializer_list<Count> lengths) : Shape(lengths.begin(), lengths.end()) {}
  template <std::input_iterator Iterator>
  ShapeLike(Iterator first, Iterator last) : Shape(first, last) {}
};

/// The most axes that an array may have.
inline constexpr int max_ndim = 32;

/// Python's start:stop:step. `Slice{1}` is `1:`, and `Slice{.step = -1}` is `::-1`.
struct Slice {
  OptionalCount start{};
  OptionalCount stop{};
  Count step = 1;
};

struct Ellipsis {};
struct NewAxis {};
inline constexpr Ellipsis ellipsis{};
inline constexpr NewAxis newaxis{};

/// One entry of NumPy's basic indexing.
using Index = std::variant<std::int64_t, Slice, Ellipsis, NewAxis>;

class Operand;

namespace detail {
struct ArrayState;
}

/// A handle on an N-dimensional array. Copies of the handle, and views, share the elements.
class Array {
 public:
  /// An empty float64 array of shape (0,), on the CPU.
  Array();
  Array(const Array&) = default;
  ~Array() = default;

  /// Rebinds the handle and writes no element; see assign.
  Array& operator=(const Array&) & = default;
  // The compiler quotes the next line when it refuses x[i] = value.
  Array& operator=(const Operand&) && = delete;  // To write elements, use x[i].assign(value).

  [[nodiscard]] const Shape& shape() const;
  /// In elements, not bytes.
  [[nodiscard]] const Strides& strides() const;
  [[nodiscard]] int ndim() const;
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] DType dtype() const;
  [[nodiscard]] Device device() const;
  /// Whether the elements lie in row-major order with no gaps.
  [[nodiscard]] bool is_contiguous() const;
  /// False for broadcasts, sliding windows and wrapped const memory.
  [[nodiscard]] bool is_writable() const;

  /// A view by NumPy's basic indexing. Throws std::out_of_range for an index past its axis.
  ///
  ///     x[2];  x[Slice{1, -1}];  x(ellipsis, Slice{.step = 2}, newaxis)
  [[nodiscard]] Array index(std::span<const Index> indices) const;
  Array operator[](std::int64_t position) const { return (*this)(position); }
  template <std::unsigned_integral T>
  Array operator[](T position) const {
    return (*this)(position);
  }
  template <std::floating_point T>
  Array operator[](T position) const = delete;
  Array operator[](const Slice& range) const { return (*this)(range); }
  template <typename First, typename... Rest>
  Array operator()(const First& first, const Rest&... rest) const {
    const Index indices[] = {to_index(first), to_index(rest)...};
    return index(indices);
  }

  /// Writes source, broadcast to this shape and cast to this dtype, into these elements. Where the
  /// two overlap, it acts as if source were copied first. Complex into real throws DTypeError.
  ///
  ///     x[Slice{1}].assign(x[Slice{0, -1}]);  // x[1:] = x[:-1]
  void assign(const Operand& source);

  /// In place. A result of a wider kind, such as float into integer, throws DTypeError.
  Array& operator+=(const Operand& other);
  Array& operator-=(const Operand& other);
  Array& operator*=(const Operand& other);
  Array& operator/=(const Operand& other);

  /// This array if it is on the device already, otherwise a copy there.
  [[nodiscard]] Array to(Device device) const;

  /// The elements in row-major order, converted to T. Waits for them. Complex to real throws
  /// DTypeError.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector() const {
    if constexpr (std::is_same_v<T, bool>) {
      const auto flags = std::make_unique<bool[]>(static_cast<std::size_t>(size()));
      copy_to_host(flags.get(), bool_);
      return std::vector<bool>(flags.get(), flags.get() + size());
    } else {
      std::vector<T> values(static_cast<std::size_t>(size()));
      copy_to_host(values.data(), dtype_of<T>);
      return values;
    }
  }

  /// The only element, converted to T. Throws std::invalid_argument unless the size is 1, and
  /// std::overflow_error for an integer that an integer T cannot hold.
  template <Element T>
  [[nodiscard]] T item() const {
    check_single();
    if constexpr (is_integer(dtype_of<T>)) {
      if (is_integer(dtype())) return static_cast<T>(integer_item(dtype_of<T>));
    }
    T value{};
    copy_to_host(&value, dtype_of<T>);
    return value;
  }

  /// Fills host memory with size() elements of a type, in row-major order, and waits for them.
  void copy_to_host(void* destination, DType dtype) const;

  /// The first element's address on the array's device, ready for work on the current stream. T
  /// must match the dtype, or be void. A T that is not const needs a writable array.
  template <typename T>
  [[nodiscard]] T* data() const {
    std::optional<DType> expected;
    if constexpr (!std::is_void_v<T>) expected = dtype_of<T>;
    return static_cast<T*>(expose(expected, std::nullopt, !std::is_const_v<T>));
  }

  /// As data(), with the shape and strides. N must be ndim().
  template <Element T, int N>
  [[nodiscard]] View<T, N> view() const {
    View<T, N> result{static_cast<T*>(expose(dtype_of<T>, N, !std::is_const_v<T>)), {}, {}};
    for (int axis = 0; axis < N; ++axis) {
      result.shape[axis] = shape()[axis];
      result.strides[axis] = strides()[axis];
    }
    return result;
  }

 private:
  friend struct detail::ArrayState;
  explicit Array(std::shared_ptr<const detail::ArrayState> state);

  template <typename T>
  static Index to_index(const T& entry) {
    if constexpr (std::is_unsigned_v<T>) {
      return unsigned_position(entry);
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<std::int64_t>(entry);
    } else {
      return entry;
    }
  }

  static std::int64_t unsigned_position(std::uint64_t position);
  void check_single() const;
  // The only element, checked to fit a type. A uint64 keeps its bits.
  [[nodiscard]] std::int64_t integer_item(DType wanted) const;
  [[nodiscard]] void* expose(std::optional<DType> dtype, std::optional<int> ndim,
                             bool for_writing) const;

  std::shared_ptr<const detail::ArrayState> state_;
};

/// An argument that may be an array or a plain number.
class Operand {
 public:
  Operand(const Array& array) : value_(array) {}
  template <std::convertible_to<Scalar> T>
  Operand(const T& number) : value_(Scalar(number)) {}

  /// Null for a number.
  [[nodiscard]] const Array* array() const { return std::get_if<Array>(&value_); }
  /// Null for an array.
  [[nodiscard]] const Scalar* scalar() const { return std::get_if<Scalar>(&value_); }

 private:
  std::variant<Array, Scalar> value_;
};

/// Nested rows, as `[6+4i, 10+20i]`, each number in the fewest digits that read back the same. An
/// array of more than 1000 elements shows three at each end of each axis.
[[nodiscard]] std::string to_string(const Array& x);
std::ostream& operator<<(std::ostream& stream, const Array& x);

}  // namespace cisoid
#pragma GCC visibility pop
