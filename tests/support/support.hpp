// What every test needs: a fixture for each device, seeded noise and error measures.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid::test {

using Exact = std::complex<long double>;
using Values = std::vector<std::complex<double>>;

// Runs once on each device that CISOID_DEVICE allows: the one it names, or else all.
class DeviceTest : public testing::TestWithParam<Device> {
 protected:
  [[nodiscard]] static Device device() { return GetParam(); }
};

std::vector<Device> test_devices();
std::string device_label(const testing::TestParamInfo<Device>& info);

// Skipped unless CISOID_DEVICE allows a GPU.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (gpu().is_cpu()) GTEST_SKIP() << "needs a GPU";
  }
  [[nodiscard]] static Device gpu() { return test_devices().back(); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): a class's name cannot stand in parentheses.
#define CISOID_DEVICE_SUITE(Suite)                                                              \
  class Suite : public cisoid::test::DeviceTest {};                                             \
  INSTANTIATE_TEST_SUITE_P(EveryDevice, Suite, testing::ValuesIn(cisoid::test::test_devices()), \
                           cisoid::test::device_label)
// NOLINTEND(bugprone-macro-parentheses)

// Values of a dtype on a device, converted on the host. The default shape is 1-D.
Array make(const Values& values, DType dtype, Device device,
           const std::optional<Shape>& shape = {});

// Standard normal floats, integers from -100 (or 0) to 100, or random bools; the same for a seed.
Array noise(const Shape& shape, DType dtype, Device device, std::uint64_t seed = 1);

// The elements in row-major order.
Values values_of(const Array& x);

// The promised accuracy: 2e-6 in single precision and 1e-14 in double.
double epsilon(DType dtype);

// |got - expected| / |expected|, or |got| if that is zero. Infinite if the sizes differ, and NaN,
// which passes no comparison, if either holds a NaN.
double relative_l2_error(const Array& got, const std::vector<Exact>& expected);
double relative_l2_error(const Array& got, const Values& expected);
double relative_l2_error(const Array& got, const Array& expected);

// A file under $CISOID_DATA, if it is there. A test without its file calls GTEST_SKIP.
std::optional<std::filesystem::path> data_file(const std::string& relative_path);

testing::AssertionResult is_expected(const std::exception& error, bool has_type,
                                     std::string_view text);

// gmock's ThrowsMessage does the same, but adds half a second to each file's compilation.
template <typename Error, typename Statement>
testing::AssertionResult throws(const Statement& statement, std::string_view text) {
  try {
    statement();
  } catch (const std::exception& error) {
    return is_expected(error, dynamic_cast<const Error*>(&error) != nullptr, text);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace cisoid::test

// Expects a statement to throw an Error whose message contains a text.
#define EXPECT_ERROR(statement, Error, text) \
  EXPECT_TRUE(cisoid::test::throws<Error>([&] { static_cast<void>(statement); }, text))
