// What the text around the numbers says of them.
#pragma once

#include "io/table/cell.hpp"

namespace cisoid::io::table {

// What a column's name, with any unit below it, says of time.
struct TimeUnit {
  double seconds = 0;       // 0 if it has no unit of time.
  bool is_assumed = false;  // It is named as time, with no unit.
  bool is_sure = false;     // As "Time (ms)" is, and not "RR (ms)" or "T".
  bool is_clock = false;    // Its cells are dates or times of day.
};
TimeUnit time_unit(std::string_view name);

// Whether the first two names show that the first column is a channel, whatever its values.
bool names_channel(std::string_view first, std::string_view second);

// A complex channel is written as "ch0 (real)" and "ch0 (imag)", or as "ch0 (real at 7100000 Hz)".
std::string part_name(std::string_view name, bool is_real, std::optional<double> frequency);
// If the names are all such pairs, makes one channel of each, with the frequency.
void pair_channels(FileInfo& info);

// What an instrument says of its axis, in seconds.
struct Settings {
  void read(std::string_view line, char separator);

  double step = 0;  // 0 if none is stated.
  std::optional<double> start, unit;
  double period = 0;  // Of a frequency under any name. If times fit it, they are in seconds.
};

}  // namespace cisoid::io::table
