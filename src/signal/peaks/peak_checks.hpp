// The checks that find_peaks, peak_prominences and peak_widths share.
#pragma once

#include <optional>
#include <string_view>

#include "core/check.hpp"
#include "core/layout.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::signal {

inline void check_real_line(std::string_view function, std::string_view argument, const Array& x) {
  core::check_real(function, x);
  if (x.ndim() == 1) return;
  core::fail(function, "{} has shape {}, but must be a 1-D array", argument,
             core::format_shape(x.shape()));
}

inline void check_peak_search(std::string_view function, const Array& x, std::optional<double> wlen,
                              double rel_height = 0) {
  if (graph::is_tracing()) {
    core::fail<TraceError>(function, "its steps depend on the data; call it outside fuse");
  }
  check_real_line(function, "x", x);
  if (wlen && !(*wlen > 1)) core::fail(function, "wlen is {}, but must be above 1", *wlen);
  if (!(rel_height >= 0)) {
    core::fail(function, "rel_height is {}, but must be 0 or more", rel_height);
  }
}

}  // namespace cisoid::signal
