// Hands arrays to a back end's search for peaks.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/run/memory.hpp"
#include "graph/run/peaks.hpp"
#include "graph/trace/record.hpp"
#include "ops/operands.hpp"

namespace cisoid::signal {

// Keeps the operands of one search alive, dense and on its device.
class PeakOperands {
 public:
  // Integers are read as the narrowest floats that hold them.
  PeakOperands(std::string_view function, const Array& x, std::optional<double> wlen,
               double rel_height)
      : function_(function), device_(x.device()), dtype_(ops::floating_type(x.dtype())) {
    const double whole = 2 * static_cast<double>(x.size());
    search.samples = read(x, dtype_);
    search.length = x.size();
    search.reach = static_cast<math::Int64>(std::min(std::ceil(wlen.value_or(whole)), whole)) / 2;
    search.rel_height = rel_height;
  }

  template <typename T>
  const T* read(const Array& values) {
    return static_cast<const T*>(read(values, dtype_of<T>));
  }

  // Makes a result, and points a column at it.
  template <typename T>
  Array allocate(std::int64_t count, T*& column) const {
    Array values = graph::allocate({count}, dtype_of<T>, device_);
    column = static_cast<T*>(graph::expose(function_, values, core::Use::write));
    return values;
  }

  void find(const backend::AllocatePeaks& make_room) const {
    if (search.length < 3) return static_cast<void>(make_room(0));
    graph::peak_finder_for(device_)->find_peaks(dtype_, search, make_room);
  }

  [[nodiscard]] math::PeakFaults measure(const math::GivenPeaks& given,
                                         const math::PeakColumns& columns) const {
    if (given.count == 0) return {};
    return graph::peak_finder_for(device_)->measure_peaks(dtype_, search, given, columns);
  }

  math::PeakSearch search{};

 private:
  const void* read(const Array& values, DType dtype) {
    const Array moved = values.device() == device_ ? values : values.to(device_);
    return graph::expose(function_, kept_.emplace_back(graph::dense(ops::as_type(moved, dtype))),
                         core::Use::read);
  }

  std::string_view function_;
  Device device_;
  DType dtype_;
  std::vector<Array> kept_;
};

}  // namespace cisoid::signal
