// Chirp z-transforms as objects, and their points, each as scipy.signal's of the same name.
//
// A length under 1 or a parameter that is not finite throws std::invalid_argument.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct CztPointsOptions {
  std::optional<std::complex<double>> w{};  ///< Not 0. Default: exp(-2 pi i / m).
  std::complex<double> a = 1;               ///< The first point. Not 0.
  std::optional<Device> device{};
};

/// The m points a * w^-k at which czt evaluates the z-transform, as complex128.
///
///     czt_points(3, {.w = 2})  // [1+0i, 0.5+0i, 0.25+0i]
[[nodiscard]] Array czt_points(Count m, const CztPointsOptions& options = {});

/// The fields are as in CztOptions.
struct ContourOptions {
  OptionalCount m{};
  std::optional<std::complex<double>> w{};
  std::complex<double> a = 1;
};

/// czt for signals of n samples.
///
///     const CZT transform(2, {.m = 3, .w = 2});
///     transform(array({1.0, 1.0}))  // [2+0i, 3+0i, 5+0i]
class CZT {
 public:
  explicit CZT(Count n, const ContourOptions& options = {});

  /// Throws std::invalid_argument unless x is n long on the axis.
  [[nodiscard]] Array operator()(const Array& x, int axis = -1) const;
  [[nodiscard]] Array points(std::optional<Device> device = {}) const;

  [[nodiscard]] std::int64_t n() const { return n_; }
  [[nodiscard]] std::int64_t m() const { return options_.m.value_or(n_); }
  [[nodiscard]] std::complex<double> w() const;
  [[nodiscard]] std::complex<double> a() const { return options_.a; }

 private:
  std::int64_t n_;
  ContourOptions options_;
};

/// The fields are as in ZoomFftOptions.
struct ArcOptions {
  OptionalCount m{};
  Number fs = 2;
  Flag endpoint = false;
};

/// zoom_fft for signals of n samples. `fn` is {start, end}, or the end of a band from 0.
class ZoomFFT {
 public:
  ZoomFFT(Count n, const OptionalList<double>& fn, const ArcOptions& options = {});

  /// Throws std::invalid_argument unless x is n long on the axis.
  [[nodiscard]] Array operator()(const Array& x, int axis = -1) const;
  [[nodiscard]] Array points(std::optional<Device> device = {}) const;

  [[nodiscard]] std::int64_t n() const { return n_; }
  [[nodiscard]] std::int64_t m() const { return options_.m.value_or(n_); }
  [[nodiscard]] std::complex<double> w() const;
  [[nodiscard]] std::complex<double> a() const;
  [[nodiscard]] double f1() const { return f1_; }
  [[nodiscard]] double f2() const { return f2_; }

 private:
  std::int64_t n_;
  ArcOptions options_;
  double f1_ = 0;
  double f2_ = 0;
};

}  // namespace cisoid
#pragma GCC visibility pop
