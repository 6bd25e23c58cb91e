// Whether a column is a table's axis, and the even grid that it lies on.
#pragma once

#include <map>

#include "io/table/labels.hpp"

namespace cisoid::io::table {

struct Grid {
  std::int64_t count = 0;
  std::optional<double> rate{};
  std::optional<double> start_time{};
  double step = 1;            // In the column's own unit.
  bool interpolates = false;  // The rows do not lie on it.
};

double rate_of(double step);

// Takes a column cell by cell, in memory that does not grow with the rows.
class Axis {
 public:
  Axis(std::size_t index, TimeUnit named) : column(index), unit(named) {}

  // How far a time lies past the first. A clock with no date may have passed midnight.
  [[nodiscard]] double offset_of(double time) const {
    return time - first_ + (unit.is_clock && first_ < 86400 && time < first_ - 3600 ? 86400 : 0);
  }
  void add(std::int64_t line, std::string_view cell);
  [[nodiscard]] bool is_index() const { return unit.is_sure || (least_ == 1 && greatest_ == 1); }
  // None if the column is a channel. Fails if it is an uneven axis, unless `even` is set.
  [[nodiscard]] std::optional<Grid> grid(const File& file, const Settings& settings,
                                         bool even) const;

  std::size_t column;
  TimeUnit unit;

 private:
  using Tally = std::pair<std::int64_t, double>;  // A number of steps, and their sum.

  // The height of the narrowest band of this slope that holds every point.
  [[nodiscard]] double spread(double step) const;
  [[nodiscard]] Tally steps_between(double low, double high) const;
  void set_rate(Grid& grid, const Settings& settings, double slack) const;

  std::int64_t count_ = 0;
  double first_ = 0, span_ = 0;
  double least_ = INFINITY, greatest_ = 0;  // Of the steps.
  std::int64_t greatest_line_ = 0, fall_line_ = 0;
  std::map<double, Tally> steps_;                    // The rises, by their size to 8 bits.
  std::vector<std::pair<double, double>> hulls_[2];  // Of rows and offsets: upper, then lower.
  double finest_place_ = 999;                        // The power of ten of any last digit.
  int most_digits_ = 1;
};

}  // namespace cisoid::io::table
