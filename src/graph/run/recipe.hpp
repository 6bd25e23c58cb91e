#pragma once

#include <functional>

#include "cisoid/array.hpp"
#include "core/cache.hpp"

namespace cisoid::graph {

// formula(body), for a library function whose tracing would take longer than its kernels. It is
// traced once for each key and layout of x. So `body` may depend on nothing else, and must compute
// its whole result with no requirement.
Array formula_traced_once(core::Key key, const Array& x, const std::function<Array()>& body);
// The same with two arguments on one device. If they share a buffer, it is traced every time.
Array formula_traced_once(core::Key key, const Array& x, const Array& y,
                          const std::function<Array()>& body);
// y, or a copy of it if it shares x's buffer.
Array apart_from(const Array& x, const Array& y);

}  // namespace cisoid::graph
