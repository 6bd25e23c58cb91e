// A table's column of times: its name, its evenness and the rate that it gives.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "io/file.hpp"

namespace cisoid::io::table {

// The number t in the column stands for origin + t * seconds.
struct TimeScale {
  double seconds = 1;
  double origin = 0;
  bool is_assumed = false;  // The header names no unit.
};

bool names_time(std::string_view name);
// As "Time (ms)" does, and not "Response time" or "T".
bool surely_names_time(std::string_view name);
// Whether the first cell of a header's second line is the unit of the name above it.
bool is_row_of_units(std::string_view name, std::string_view cell_below);
// None if the name is not that of times. Fails if it is, and its unit is unknown.
std::optional<TimeScale> time_scale(const File& file, std::int64_t line, std::string_view name);

// Checks that times are evenly spaced, to within the rounding of their digits.
class Clock {
 public:
  Clock(const File& file, TimeScale scale) : file_(file), scale_(scale) {}

  void add(std::int64_t line, std::string_view cell, double time);
  // Sets the rate, if there were two times, and the start.
  void finish(FileInfo& info);

 private:
  struct Tick {
    std::int64_t line;
    double time;
  };

  // The steps that would give all the times so far.
  struct Steps {
    double low = 0;
    double high = std::numeric_limits<double>::infinity();

    void narrow(double span, double error, std::int64_t count);
    [[nodiscard]] bool is_empty() const { return low > high; }
  };

  void note_digits(std::string_view cell);
  [[nodiscard]] double rounding_of(double time) const;
  void check_waiting();
  void check(Tick tick);
  [[nodiscard]] double rate() const;

  const File& file_;
  TimeScale scale_;
  std::vector<Tick> waiting_;  // Checked in batches, once the digits of a whole batch are known.
  int finest_place_ = std::numeric_limits<int>::max();  // The power of ten of any last digit.
  int most_digits_ = 1;
  std::int64_t count_ = 0;
  double first_ = 0;
  double last_ = 0;
  double least_step_ = std::numeric_limits<double>::infinity();
  double greatest_step_ = 0;
  Steps exact_;
  Steps single_;  // Allows too for times that were computed in single precision.
};

}  // namespace cisoid::io::table
