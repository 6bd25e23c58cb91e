// What the recurrence kernels need to know of a filter's coefficients. Each result is kept in a
// bounded cache under their values, and is ready to be read on the current stream.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cuda/memory.hpp"

namespace cisoid::cuda {

// One of the structs of kernels/recurrence_forms.cuh: a Cascade up to order 2, else a DirectForm.
struct Form {
  DType value;        // That the recursion runs in.
  DType coefficient;  // Of the same precision.
  int sections;
  int order;
  int step;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::int64_t bytes() const;
  [[nodiscard]] std::int64_t state_bytes() const;
};

struct FormTables {
  std::vector<std::byte> form;
  // Columns: the states that an impulse leaves over a step, and then the matrices that carry a
  // state over 1, 2, 4... steps. After `powers` of those comes one of zeros, which stands for all
  // the rest.
  std::shared_ptr<core::Buffer> columns;
  std::int64_t column_bytes = 0;
  int powers = 0;
  double largest_pole = 0;  // In magnitude. Only a Cascade has it.
  // Over a longer row, an unstable filter's state grows too much for a matrix to carry it.
  double longest_row = std::numeric_limits<double>::infinity();
};

// Null if the form is of single precision, and the filter would be inaccurate or overflow in it.
std::shared_ptr<const FormTables> tables_of(Memory& memory, std::span<const double> coefficients,
                                            const Form& form);

// One section's b and then -a, divided by a[0] and each followed by `padding` zeros.
std::shared_ptr<core::Buffer> padded_coefficients(Memory& memory,
                                                  std::span<const double> coefficients, DType dtype,
                                                  int padding);

}  // namespace cisoid::cuda
