// Writes the one piece of a kernel that is generated: the struct `Params`.
//
// A template in kernels/ takes it as its argument. Its constants specialise the template,
// its fields carry the lengths, strides, addresses and scalars, and its methods are the programs.
// Only the smallest strides and divisors are written into the text, so a kernel serves arrays of
// any length.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/program.hpp"
#include "cuda/kernel.hpp"

namespace cisoid::cuda {

std::string_view type_name(DType dtype);

// Whether 32 bits hold every index of some programs, even `overhang` points past either end of the
// last axis. 64-bit index arithmetic takes two or three times the instructions.
bool fits_32_bits(const std::vector<const backend::Program*>& programs, std::int64_t overhang);

// Whether an access can move `run` neighbours on the last axis as one aligned vector.
bool is_vector_access(const backend::Access& access, DType dtype, int run);

class KernelWriter {
 public:
  // The kernel's type Index is int if `narrow`, and otherwise 64 bits wide.
  explicit KernelWriter(bool narrow);

  // Says that the kernel serves one length of the last axis, and that no lane lies before its
  // start. Programs then leave out the code for its second half, where that is all padding.
  void fix_last_axis() { is_last_axis_fixed_ = true; }

  void constant(std::string_view name, std::int64_t value);
  void type(std::string_view name, std::string_view definition);
  // A field of type Index.
  Word index(std::string_view name, std::int64_t value = 0);
  // A field of type double.
  void number(std::string_view name, double value);
  // A field of a type that is aligned to 16 bytes, which is set at each launch.
  Word structure(std::string_view name, std::string_view type, std::int64_t bytes);
  // A pointer that is set at each launch, or that is one of the bindings' buffers.
  Word pointer(std::string_view name, std::string_view element);
  void buffer(std::string_view name, std::string_view element, int slot);

  // A method with no program behind it. Each statement is a line.
  void method(std::string_view signature, std::span<const std::string> statements);

  // A method (flat, point) that sets point[first_axis...] from a row-major count over some lengths.
  // One of the point's axes may count fastest, in place of the last.
  void locator(std::string_view name, std::span<const std::int64_t> lengths, int first_axis = 0,
               std::optional<int> fastest_axis = std::nullopt);

  // A method (spread, point, mask, inputs...) that runs a program on a thread's lanes and returns
  // its result. With a run above 1, every first lane lies at a multiple of it.
  void program(std::string_view name, const backend::Program& program, int inputs, int run = 1);

  // Compiles the template `entry`, from the file of that name in kernels/ or else from `header`.
  Kernel build(Memory& memory, std::string_view entry, const BlockShape& block,
               std::string_view header = {}) &&;

 private:
  class ProgramWriter;

  Word field(std::string_view type, std::string_view name, std::int64_t value);
  // These add a field with a made-up name, and return the name.
  std::string unnamed_index(std::int64_t value);
  std::string unnamed_divisor(std::int64_t value);
  std::string unnamed_scalar(DType dtype, int slot);

  std::string declarations_;
  std::string methods_;
  Arguments arguments_;
  bool is_narrow_;
  bool is_last_axis_fixed_ = false;
};

}  // namespace cisoid::cuda
