#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

#include "cisoid/creation.hpp"

namespace cisoid::test {
namespace {

template <typename T>
Array make_as(const Values& values, Device device, const Shape& shape) {
  const auto converted = std::make_unique<T[]>(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    if constexpr (is_complex(dtype_of<T>)) {
      converted[k] = T(values[k]);
    } else {
      converted[k] = static_cast<T>(values[k].real());
    }
  }
  return array(converted.get(), dtype_of<T>, shape, {.device = device});
}

}  // namespace

std::vector<Device> test_devices() {
  if (std::getenv("CISOID_DEVICE") != nullptr) return {default_device()};
  return available_devices();
}

std::string device_label(const testing::TestParamInfo<Device>& info) {
  std::string label = name(info.param);
  std::erase(label, ':');
  return label;
}

Array make(const Values& values, DType dtype, Device device, const std::optional<Shape>& shape) {
  constexpr std::array makers = {make_as<bool>,
                                 make_as<std::int8_t>,
                                 make_as<std::int16_t>,
                                 make_as<std::int32_t>,
                                 make_as<std::int64_t>,
                                 make_as<std::uint8_t>,
                                 make_as<std::uint16_t>,
                                 make_as<std::uint32_t>,
                                 make_as<std::uint64_t>,
                                 make_as<float>,
                                 make_as<double>,
                                 make_as<std::complex<float>>,
                                 make_as<std::complex<double>>};
  return makers.at(static_cast<std::size_t>(dtype))(values, device,
                                                    shape.value_or(Shape{std::ssize(values)}));
}

Array noise(const Shape& shape, DType dtype, Device device, std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  std::normal_distribution<double> normal;
  std::uniform_int_distribution<int> whole(dtype == bool_ || is_unsigned(dtype) ? 0 : -100,
                                           dtype == bool_ ? 1 : 100);
  Values values(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>()));
  for (auto& value : values) {
    value.real(is_inexact(dtype) ? normal(generator) : whole(generator));
    if (is_complex(dtype)) value.imag(normal(generator));
  }
  return make(values, dtype, device, shape);
}

Values values_of(const Array& x) { return x.to_vector<std::complex<double>>(); }

double epsilon(DType dtype) { return dtype == float32 || dtype == complex64 ? 2e-6 : 1e-14; }

double relative_l2_error(const Array& got, const std::vector<Exact>& expected) {
  const Values values = values_of(got);
  if (values.size() != expected.size()) return std::numeric_limits<double>::infinity();
  long double error = 0;
  long double size = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    error += std::norm(Exact(values[k]) - expected[k]);
    size += std::norm(expected[k]);
  }
  return static_cast<double>(std::sqrt(size == 0 ? error : error / size));
}

double relative_l2_error(const Array& got, const Values& expected) {
  return relative_l2_error(got, std::vector<Exact>(expected.begin(), expected.end()));
}

double relative_l2_error(const Array& got, const Array& expected) {
  if (got.shape() != expected.shape()) return std::numeric_limits<double>::infinity();
  return relative_l2_error(got, values_of(expected));
}

std::optional<std::filesystem::path> data_file(const std::string& relative_path) {
  const char* root = std::getenv("CISOID_DATA");
  if (root == nullptr) return std::nullopt;
  std::filesystem::path path = std::filesystem::path(root) / relative_path;
  if (!std::filesystem::exists(path)) return std::nullopt;
  return path;
}

testing::AssertionResult is_expected(const std::exception& error, bool has_type,
                                     std::string_view text) {
  if (has_type && std::string_view(error.what()).find(text) != std::string_view::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << (has_type ? "" : "another type of ")
                                     << "exception said: " << error.what() << "\nwanted: " << text;
}

}  // namespace cisoid::test
