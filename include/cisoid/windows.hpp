// Windows, each as scipy.signal.windows' function of the same name.
//
// Each is computed on the host in double precision and comes back as a new 1-D array of M values.
// M = 0 gives an empty array and M = 1 gives [1]. A negative M, an M over 2^30 or a parameter that
// is not finite throws std::invalid_argument, and a dtype that is not floating-point DTypeError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cisoid/array.hpp"

namespace cisoid {

/// A window of no particular length: what SciPy writes as "hann" or ("kaiser", 5.0).
///
///     firwin(31, 0.2, {.window = "hann"});  firwin(31, 0.2, {.window = Window("kaiser", {5.0})})
class Window {
 public:
  /// Takes the name of a function below, or one of SciPy's short forms, and that function's
  /// parameters in order. Throws std::invalid_argument for an unknown name or bad parameters.
  Window(const std::string& name, std::vector<double> parameters = {});
  Window(const char* name) : Window(std::string(name)) {}

  /// The full name, even if a short form was given.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// With defaults filled in.
  [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }

  friend bool operator==(const Window&, const Window&) = default;

 private:
  std::string name_;
  std::vector<double> parameters_;
};

struct GetWindowOptions {
  bool fftbins = true;  ///< Periodic, for spectral analysis. False gives the symmetric window.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

///     get_window("hann", 4)  // [0, 0.5, 1, 0.5]
[[nodiscard]] Array get_window(const Window& window, std::int64_t Nx,
                               const GetWindowOptions& options = {});

struct WindowOptions {
  bool sym = true;  ///< Symmetric, for filter design. False gives the first M values of M + 1.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

[[nodiscard]] Array boxcar(std::int64_t M, const WindowOptions& options = {});
/// A triangle that stops short of zero.
[[nodiscard]] Array triang(std::int64_t M, const WindowOptions& options = {});
/// A triangle with a zero at each end.
[[nodiscard]] Array bartlett(std::int64_t M, const WindowOptions& options = {});
/// sin(pi (k + 1/2) / M).
[[nodiscard]] Array cosine(std::int64_t M, const WindowOptions& options = {});

// These are sums of cosines.

///     hann(5)  // [0, 0.5, 1, 0.5, 0]
[[nodiscard]] Array hann(std::int64_t M, const WindowOptions& options = {});
[[nodiscard]] Array hamming(std::int64_t M, const WindowOptions& options = {});
[[nodiscard]] Array blackman(std::int64_t M, const WindowOptions& options = {});
[[nodiscard]] Array blackmanharris(std::int64_t M, const WindowOptions& options = {});
[[nodiscard]] Array nuttall(std::int64_t M, const WindowOptions& options = {});
[[nodiscard]] Array flattop(std::int64_t M, const WindowOptions& options = {});

struct TukeyOptions {
  double alpha = 0.5;  ///< The part that is tapered: 0 or less is boxcar, and 1 or more is hann.
  bool sym = true;
  DType dtype = float64;
  std::optional<Device> device{};
};

[[nodiscard]] Array tukey(std::int64_t M, const TukeyOptions& options = {});

/// I0(beta sqrt(1 - t^2)) / I0(beta) for t from -1 to 1. It does not overflow at any beta.
[[nodiscard]] Array kaiser(std::int64_t M, double beta, const WindowOptions& options = {});

/// sigma, which SciPy calls std, is the standard deviation in samples. It must not be 0.
[[nodiscard]] Array gaussian(std::int64_t M, double sigma, const WindowOptions& options = {});

/// The Dolph-Chebyshev window, whose side lobes are all `at` dB down (up to 3000). Its peak is 1.
[[nodiscard]] Array chebwin(std::int64_t M, double at, const WindowOptions& options = {});

}  // namespace cisoid
