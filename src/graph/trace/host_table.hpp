// Small tables that ordinary code computes on the host from a caller's arrays, such as a filter's
// coefficients.
//
// Arrays in memory are read at once, which adds nothing to a plan. Those that a formula computes,
// and all that a prepared call reads anew, make the table a step of the plan.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::graph {

using Numbers = std::vector<std::complex<double>>;

// Everything but arrays that a table depends on.
struct TableRequest {
  std::string function;  // The public one, for errors.
  Shape shape;
  DType dtype;
  std::vector<std::int64_t> parameters{};
};

// Gives a table's elements from those of the inputs, all in row-major order, or throws.
using TableMaker = Numbers (*)(const TableRequest& request, const std::vector<Numbers>& inputs);

// x on the CPU, contiguous. It may share x's memory.
Array on_host(const Array& x);

// The inputs come from on_host, and are not empty. The table may be cached: never write to it, or
// hand it to the user.
Array host_table(TableMaker make, const TableRequest& request, const std::vector<Array>& inputs,
                 Device device);

// x's elements as they are now, even if it is traced, for choosing a shape. A prepared call may
// meet others later, so a table that it needs must check that the choice still holds.
Numbers current_values(const Array& x);

}  // namespace cisoid::graph
