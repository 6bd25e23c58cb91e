// Changes to a program's axes and ends, for a back end that cuts one primitive into several.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/program.hpp"

namespace cisoid::backend {

// The whole of an aligned buffer, laid out over `shape` with its axes in `order`, slowest first.
// Axes that are left out are broadcast.
Access dense_access(int buffer, const Shape& shape, std::span<const int> order);

// A program whose result is what lies at `access`, and one that stores its input there.
Program loading(const Shape& shape, DType dtype, const Access& access);
Program storing(const Shape& shape, DType dtype, const Access& access);

// Appends an instruction, and returns its value.
Value append(Program& program, const Instruction& instruction);

// The program less the instructions that neither its result nor its stores need.
Program without_dead_code(Program program);

// The program with abs(z) * abs(z) as the sum of the parts' squares, which needs no square root.
// Where one part is infinite and the other NaN, that gives NaN.
Program with_squared_parts(Program program);

// A shape's axes in order, or with the last two exchanged.
std::vector<int> axes_of(const Shape& shape, bool swapped = false);

// New axis k is old axis order[k].
void permute_axes(Program& program, std::span<const int> order);

// One of the two axes that the last is cut into. A step along it is `step` along the old one.
struct Digit {
  std::int64_t length;
  std::int64_t step;
};

// Puts `across` before axis `position`, and `along` last.
void split_last_axis(Program& program, int position, Digit across, Digit along);

// Lengthens an axis. The new points touch no memory, and their result is zero.
void extend_axis(Program& program, int axis, std::int64_t length);

// Makes the program load one of its inputs. The later inputs move down.
void load_input(Program& program, int slot, const Access& access);

// Makes the program store its result, as dtype.
void store_result(Program& program, DType dtype, const Access& access);

// A program that runs `second` with the result of `first` as its only input.
Program chained(Program first, const Program& second);

}  // namespace cisoid::backend
