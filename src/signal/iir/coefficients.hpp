// A recursive filter's coefficients: their checks, and the tables that the host makes of them.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "graph/trace/host_table.hpp"
#include "platform/wide.hpp"

namespace cisoid::signal {

// Ends an error about sections of two rows, which may be a design's b and a.
inline constexpr std::string_view ba_advice = R"(, or if this is (b, a), design with output="sos")";

// A caller's dtype if there is one, made complex if the arguments' own type is.
DType chosen_type(std::string_view function, DType own, std::optional<DType> dtype);

// Their shapes are checked at once, and their values by each table.
class Coefficients {
 public:
  // Errors carry `function`'s name.
  Coefficients(std::string_view function, const Array& sos);
  Coefficients(std::string_view function, const Array& b, const Array& a);

  [[nodiscard]] std::string_view function() const { return function_; }
  [[nodiscard]] bool are_sections() const { return arrays_.size() == 1; }
  [[nodiscard]] std::int64_t sections() const { return are_sections() ? b().size() / 6 : 1; }
  // Of one section: the length of its state.
  [[nodiscard]] std::int64_t order() const;
  // On the host. For sections, both are sos.
  [[nodiscard]] const Array& b() const { return arrays_.front(); }
  [[nodiscard]] const Array& a() const { return arrays_.back(); }
  // Where they were given: on a GPU, if any of them was.
  [[nodiscard]] Device device() const { return placed_.device(); }
  // Refuses a signal that they may not meet, as they are on another GPU.
  void check_can_join(const Array& x) const;

  // NumPy's common type of these and of other arrays, or float64 if all are whole numbers; and
  // then chosen_type.
  [[nodiscard]] DType result_type(const std::vector<Array>& others,
                                  std::optional<DType> dtype = {}) const;

  // The table is of the given precision, and complex if the coefficients are.
  [[nodiscard]] Array table(graph::TableMaker make, Shape shape, DType precision, Device device,
                            std::vector<std::int64_t> parameters = {}) const;

  // The (sections, order) state that a constant input of 1 leaves as it is, in double precision.
  [[nodiscard]] Array steady_state(Device device) const;

  // With values of their own, which no later write can change.
  [[nodiscard]] Coefficients copied() const;

 private:
  std::string_view function_;
  std::vector<Array> arrays_;
  Array placed_;  // The caller's array that tells their device.
};

// For the makers of tables.

using Wide = std::complex<platform::Extended>;

// b and a, padded to one length and divided by a[0].
struct Section {
  std::vector<Wide> b;
  std::vector<Wide> a;
};

// Refuses an a[0] of 0.
std::vector<Section> sections_of(const graph::TableRequest& request,
                                 const std::vector<graph::Numbers>& coefficients);

// Refuses a pole at 1.
graph::Numbers steady_state(const graph::TableRequest& request,
                            const std::vector<graph::Numbers>& coefficients);

}  // namespace cisoid::signal
