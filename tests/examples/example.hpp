// Runs an example program and reads what it prints.
#pragma once

#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "cli/process.hpp"
#include "support/support.hpp"

namespace cisoid::test {

// The product of k + i for k from 1 to 128.
inline constexpr std::complex<double> product_of_128(3.171530264245956e215, -6.646960795342561e215);

inline std::string run_example(const std::string& example, Device device) {
  const Outcome outcome =
      run_process({"env", "CISOID_DEVICE=" + name(device), program("example_" + example)});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  return outcome.out;
}

// The first numbers after a label, with whatever is between them skipped. NaN for any that is not
// there.
inline std::vector<double> numbers_after(const std::string& text, const std::string& label,
                                         std::size_t count) {
  std::vector<double> numbers;
  const std::size_t position = text.find(label);
  const char* next = position == std::string::npos ? "" : text.c_str() + position + label.size();
  while (numbers.size() < count && *next != '\0') {
    char* end = nullptr;
    const double number = std::strtod(next, &end);
    if (end != next) numbers.push_back(number);
    next = end != next ? end : next + 1;
  }
  numbers.resize(count, NAN);
  return numbers;
}

inline std::complex<double> complex_after(const std::string& text, const std::string& label) {
  const std::vector<double> parts = numbers_after(text, label, 2);
  return {parts[0], parts[1]};
}

}  // namespace cisoid::test
