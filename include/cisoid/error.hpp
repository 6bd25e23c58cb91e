// What the library throws besides std::invalid_argument (a bad value or shape), std::out_of_range
// (a bad index) and std::overflow_error (an integer that does not fit).
#pragma once

#include <new>
#include <stdexcept>
#include <string>

#include "cisoid/standard.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The function does not take this element type.
class DTypeError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The array has no such axis.
class AxisError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A fused function read a traced value, wrote to an outside array or kept a traced array.
class TraceError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A GPU is absent or unusable, or reported a fault.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An allocation failed. Existing arrays are intact, and later calls work.
class OutOfMemory : public std::bad_alloc {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): the member only holds the text.
  explicit OutOfMemory(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // A string that copies without throwing.
};

}  // namespace cisoid
#pragma GCC visibility pop
