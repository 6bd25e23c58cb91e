// Windows, each as scipy.signal.windows' function of the same name.
//
// Each is computed on the host in double precision and comes back as a new 1-D array of M values.
// M = 0 gives an empty array and M = 1 gives [1]. A negative M, an M over 2^30 or a parameter that
// is not finite throws std::invalid_argument, and a dtype that is not floating-point DTypeError.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// A window of no particular length: what SciPy writes as "hann" or ("kaiser", 5.0).
///
///     firwin(31, 0.2, {.window = "hann"});  firwin(31, 0.2, {.window = Window("kaiser", {5.0})})
class Window {
 public:
  /// As the exponential window's `center`, stands for the middle at any length.
  static constexpr double middle = std::numeric_limits<double>::infinity();

  /// Takes the name of a function below, or one of SciPy's short forms, and that function's
  /// parameters in order. A name that ends in "_symmetric" or "_periodic" gives that form wherever
  /// the window is used. Throws std::invalid_argument for an unknown name or bad parameters.
  Window(const std::string& name, std::vector<double> parameters = {});
  Window(const char* name) : Window(std::string(name)) {}

  /// The full name, even if a short form was given, with any suffix.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// With defaults filled in.
  [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }

  friend bool operator==(const Window&, const Window&) = default;

 private:
  std::string name_;
  std::vector<double> parameters_;
};

struct GetWindowOptions {
  Flag fftbins = true;  ///< Periodic, for spectral analysis. False gives the symmetric window.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

///     get_window("hann", 4)  // [0, 0.5, 1, 0.5]
[[nodiscard]] Array get_window(const Window& window, Count Nx,
                               const GetWindowOptions& options = {});

struct WindowOptions {
  Flag sym = true;  ///< Symmetric, for filter design. False gives the first M values of M + 1.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

[[nodiscard]] Array boxcar(Count M, const WindowOptions& options = {});
/// A triangle that stops short of zero.
[[nodiscard]] Array triang(Count M, const WindowOptions& options = {});
/// A triangle with a zero at each end.
[[nodiscard]] Array bartlett(Count M, const WindowOptions& options = {});
/// sin(pi (k + 1/2) / M).
[[nodiscard]] Array cosine(Count M, const WindowOptions& options = {});
/// The main lobe of a sinc.
[[nodiscard]] Array lanczos(Count M, const WindowOptions& options = {});
/// The cubic B-spline.
[[nodiscard]] Array parzen(Count M, const WindowOptions& options = {});
/// Half a period of a cosine, convolved with itself.
[[nodiscard]] Array bohman(Count M, const WindowOptions& options = {});
/// A blend of bartlett and hann.
[[nodiscard]] Array barthann(Count M, const WindowOptions& options = {});

// These are sums of cosines.

///     hann(5)  // [0, 0.5, 1, 0.5, 0]
[[nodiscard]] Array hann(Count M, const WindowOptions& options = {});
[[nodiscard]] Array hamming(Count M, const WindowOptions& options = {});
[[nodiscard]] Array blackman(Count M, const WindowOptions& options = {});
[[nodiscard]] Array blackmanharris(Count M, const WindowOptions& options = {});
[[nodiscard]] Array nuttall(Count M, const WindowOptions& options = {});
[[nodiscard]] Array flattop(Count M, const WindowOptions& options = {});
/// alpha + (1 - alpha) cos(pi t) for t from -1 to 1.
[[nodiscard]] Array general_hamming(Count M, double alpha, const WindowOptions& options = {});
/// The sum of a[k] cos(pi k t) for t from -1 to 1.
[[nodiscard]] Array general_cosine(Count M, const std::vector<double>& a,
                                   const WindowOptions& options = {});

struct TaylorOptions {
  Count nbar = 4;    ///< One more than the side lobes that are held level, from 1 to 4096.
  Number sll = 30;   ///< Their level, from 0 to 3000 dB down.
  Flag norm = true;  ///< Makes the peak 1. False makes the mean 1.
  Flag sym = true;
  DType dtype = float64;
  std::optional<Device> device{};
};

[[nodiscard]] Array taylor(Count M, const TaylorOptions& options = {});

struct TukeyOptions {
  Number alpha = 0.5;  ///< The part that is tapered: 0 or less is boxcar, and 1 or more is hann.
  Flag sym = true;
  DType dtype = float64;
  std::optional<Device> device{};
};

[[nodiscard]] Array tukey(Count M, const TukeyOptions& options = {});

/// I0(beta sqrt(1 - t^2)) / I0(beta) for t from -1 to 1. It does not overflow at any beta.
[[nodiscard]] Array kaiser(Count M, double beta, const WindowOptions& options = {});

/// sigma, which SciPy calls std, is the standard deviation in samples. It must not be 0.
[[nodiscard]] Array gaussian(Count M, double sigma, const WindowOptions& options = {});

/// The Dolph-Chebyshev window, whose side lobes are all `at` dB down (up to 3000). Its peak is 1.
[[nodiscard]] Array chebwin(Count M, double at, const WindowOptions& options = {});

/// exp(-|k / sig|^(2 p) / 2), k samples from the middle. sig must not be 0.
[[nodiscard]] Array general_gaussian(Count M, double p, double sig,
                                     const WindowOptions& options = {});

/// The MDCT's window: w[k]^2 + w[k + M / 2]^2 = 1. M must be even, and the window symmetric.
[[nodiscard]] Array kaiser_bessel_derived(Count M, double beta, const WindowOptions& options = {});

struct ExponentialOptions {
  std::optional<double> center{};  ///< Default: the middle, which a symmetric window must keep.
  Number tau = 1;                  ///< Not 0.
  Flag sym = true;
  DType dtype = float64;
  std::optional<Device> device{};
};

/// exp(-|k - center| / tau).
[[nodiscard]] Array exponential(Count M, const ExponentialOptions& options = {});

/// How dpss scales: to unit energy, spelt "2"; or to a peak of 1. At an even length the first
/// window's peak lies between two samples, and is estimated or interpolated.
enum class DpssNorm { energy, approximate, subsample };

template <>
struct ChoiceNames<DpssNorm> {
  static constexpr std::string_view argument = "norm";
  static constexpr std::string_view names[] = {"2", "approximate", "subsample"};
};

struct DpssOptions {
  OptionalCount Kmax{};  ///< How many windows, from 1 to M. Default: one, as 1-D.
  Flag sym = true;
  std::optional<Choice<DpssNorm>> norm{};  ///< Default: `energy` with Kmax, else `approximate`.
  DType dtype = float64;
  std::optional<Device> device{};
};

struct DpssWindows {
  Array windows;  ///< Of shape (Kmax, M), or (M,).
  Array ratios;   ///< Each window's share of energy in the band; of shape (Kmax,), or ().
};

/// The Slepian sequences, which have the most energy within NW / M cycles a sample of zero
/// frequency. NW lies strictly between 0 and M / 2.
[[nodiscard]] DpssWindows dpss(Count M, double NW, const DpssOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
