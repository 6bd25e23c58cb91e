// Running array code as one graph.
//
// Inside a formula, array functions record nodes and return traced arrays. When the outermost
// formula ends, the planner cuts the graph into primitives and runs them. Every public function
// that takes more than one step is a formula, and fuse is the public form of the same thing.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::graph {

using Body = std::function<std::vector<Array>()>;

bool is_tracing();

// Computed results come back as new contiguous arrays. A result that is an existing array, or a
// view of one, comes back as it is.
Array formula(const std::function<Array()>& body);
std::vector<Array> formulas(const Body& body);

// Writes the results into existing arrays, as if all were computed first. Each is checked with
// core::check_out under the function's name, and cast.
void formulas_into(std::string_view function, const std::vector<Array>& destinations,
                   const Body& body);

// The plan of a formula, which is not run.
std::string explain(const Body& body);

// Inside a formula: when the outermost one ends, it waits for `holds`, a bool array of one element,
// and throws `error` if that is false. No destination is written then.
void require(const Array& holds, std::exception_ptr error);

// While one lives, this thread's calls are eager even inside a formula. For tables that are cached.
class Untraced {
 public:
  Untraced();
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;
  ~Untraced();

 private:
  class Trace* suspended_;
};

}  // namespace cisoid::graph
