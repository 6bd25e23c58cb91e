// FIR filter design and frequency responses, each as scipy.signal's function of the same name.
//
// Filters are designed on the host in double precision, and come back as new 1-D arrays of a
// floating-point dtype. Frequencies are in the units of fs. Bad values throw std::invalid_argument.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <numbers>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"
#include "cisoid/windows.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

enum class BandType { lowpass, highpass, bandpass, bandstop };

template <>
struct ChoiceNames<BandType> {
  static constexpr std::string_view argument = "pass_zero";
  static constexpr std::string_view names[] = {"lowpass", "highpass", "bandpass", "bandstop"};
};

struct FirwinOptions {
  /// The width of the transitions. It chooses a Kaiser window, in place of `window`.
  std::optional<double> width{};
  Window window = "hamming";
  /// Whether the first band passes; or a type, such as "bandpass", that the cutoffs must suit.
  std::variant<bool, Choice<BandType>> pass_zero = true;
  /// Makes the gain 1 in the first pass band: at 0 or fs / 2 if it reaches there, else mid-band.
  Flag scale = true;
  Number fs = 2;
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// A linear-phase filter by the window method, of up to 2^30 taps. The cutoffs rise strictly
/// between 0 and fs / 2, and the bands between them pass and stop in turn. A filter that passes fs
/// / 2 needs an odd numtaps.
///
///     firwin(101, 0.25);  firwin(101, {300, 3400}, {.pass_zero = "bandpass", .fs = 16000})
[[nodiscard]] Array firwin(Count numtaps, const OptionalList<double>& cutoff,
                           const FirwinOptions& options = {});

struct Firwin2Options {
  /// The points at which the response is sampled, more than numtaps. Default: one more than the
  /// least power of two that is not under numtaps.
  OptionalCount nfreqs{};
  std::optional<Window> window = "hamming";  ///< nullopt applies none.
  Flag antisymmetric = false;
  Number fs = 2;
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// A linear-phase filter whose gain follows straight lines through the points (freq, gain). freq
/// rises from 0 to fs / 2; a frequency between those may appear twice, for a step.
///
/// The gain must be 0 where the symmetry forces it: at 0 if the filter is antisymmetric, and at
/// fs / 2 if it is symmetric with an even numtaps or antisymmetric with an odd one.
///
///     firwin2(101, {0, 0.5, 1}, {1, 1, 0})
[[nodiscard]] Array firwin2(Count numtaps, const std::vector<double>& freq,
                            const std::vector<double>& gain, const Firwin2Options& options = {});

struct FirlsOptions {
  std::vector<double> weight{};  ///< One for each band. Default: all 1.
  Number fs = 2;
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// The symmetric filter with the least weighted squared error. `bands` holds pairs of edges that
/// rise from 0 to fs / 2, and `desired` the gain at each edge, joined by a line across each band.
///
/// numtaps may be even; the gain at fs / 2 is then 0. It is at most 8193, or 2^30 if the bands
/// cover all of 0 to fs / 2 with one weight.
///
///     firls(51, {0, 0.2, 0.3, 1}, {1, 1, 0, 0}, {.weight = {1, 10}})
[[nodiscard]] Array firls(Count numtaps, const std::vector<double>& bands,
                          const std::vector<double>& desired, const FirlsOptions& options = {});

struct Firwin2dOptions {
  OptionalList<double> fc{};  ///< The cutoffs, as firwin's. They must be given.
  Number fs = 2;
  /// Whether the gain depends only on the distance from frequency (0, 0). If not, the filter is the
  /// outer product of two from firwin.
  Flag circular = false;
  std::variant<bool, Choice<BandType>> pass_zero = true;
  Flag scale = true;
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// A 2-D filter of shape hsize, by the window method. It takes a window for each axis, or only one
/// if it is circular.
///
///     firwin_2d({31, 31}, {"hamming"}, {.fc = 0.3, .circular = true})
[[nodiscard]] Array firwin_2d(const ShapeLike& hsize, const std::vector<Window>& window,
                              const Firwin2dOptions& options);

enum class RemezType { bandpass, differentiator, hilbert };

template <>
struct ChoiceNames<RemezType> {
  static constexpr std::string_view argument = "type";
  static constexpr std::string_view names[] = {"bandpass", "differentiator", "hilbert"};
};

struct RemezOptions {
  std::vector<double> weight{};  ///< One for each band. Default: all 1.
  /// The taps of the last two are antisymmetric. A differentiator's `desired` is its gain at fs.
  Choice<RemezType> type = RemezType::bandpass;
  Count maxiter = 25;
  Count grid_density = 16;  ///< The error is judged at about this many frequencies for each ripple.
  Number fs = 1;            ///< As in SciPy, this is not the 2 of the other designs.
  DType dtype = float64;
  std::optional<Device> device{};  ///< Default: default_device().
};

/// The linear-phase filter with the least largest weighted error, of 2 to 32769 taps. `bands` holds
/// pairs of edges that rise from 0 to fs / 2, and `desired` one gain for each band. It warns if the
/// ripples do not become equal.
///
///     remez(73, {0, 0.1, 0.15, 0.5}, {1, 0}, {.weight = {1, 10}})
[[nodiscard]] Array remez(Count numtaps, const std::vector<double>& bands,
                          const std::vector<double>& desired, const RemezOptions& options = {});

enum class MinimumPhaseMethod {
  homomorphic,
  hilbert,  ///< For an equiripple filter with gains of 1 and 0, which it first lifts by its ripple.
};

template <>
struct ChoiceNames<MinimumPhaseMethod> {
  static constexpr std::string_view argument = "method";
  static constexpr std::string_view names[] = {"homomorphic", "hilbert"};
};

struct MinimumPhaseOptions {
  Choice<MinimumPhaseMethod> method = MinimumPhaseMethod::homomorphic;
  /// Default: the least power of two that is not under 200 times the filter's order.
  OptionalCount n_fft{};
  /// Gives half as many taps, with the square root of the gain. "hilbert" always does.
  Flag half = true;
};

/// The minimum-phase filter with the gain of a real, linear-phase h of 3 taps or more. It is
/// computed on h's device in double precision, and is float32 if h is. It warns if h has no
/// symmetry.
[[nodiscard]] Array minimum_phase(const Array& h, const MinimumPhaseOptions& options = {});

struct KaiserOrder {
  std::int64_t numtaps;
  double beta;
};

/// Kaiser's estimate of the window that keeps the ripple `ripple` dB down (8 or more), for a
/// transition of `width` times the Nyquist frequency.
///
///     auto [numtaps, beta] = kaiserord(65, 0.048);  // 167, 6.20426
[[nodiscard]] KaiserOrder kaiserord(double ripple, double width);

/// The Kaiser window's beta for an attenuation of `a` dB.
[[nodiscard]] double kaiser_beta(double a);

/// The attenuation in dB of a Kaiser filter with a transition of `width` times Nyquist.
[[nodiscard]] double kaiser_atten(Count numtaps, double width);

struct FreqzOptions {
  std::optional<Array> a{};  ///< The denominator. Default: 1.
  /// How many evenly spaced frequencies, or a real array of the frequencies themselves.
  std::variant<std::int64_t, Array> worN = 512;
  Flag whole = false;  ///< A count spans 0 to fs, not 0 to fs / 2. The upper end is left out.
  Number fs = 2 * std::numbers::pi;
  Flag include_nyquist = false;  ///< A count that is not `whole` ends on fs / 2.
};

struct FrequencyResponse {
  Array w;  ///< The frequencies, as float64.
  Array h;

  /// Lets a fused function return this struct.
  auto arrays() { return std::tie(w, h); }
};

/// h = B(z) / A(z) at z = exp(2 pi i w / fs), where B(z) is the sum of b[k] z^-k.
///
/// Coefficients run along the first axis; any further axes of b and a broadcast with the
/// frequencies. All arrays must be on one device, and the results are there too. h is complex64 if
/// the coefficients are single precision, else complex128.
///
///     auto [w, h] = freqz(array({1.0, 1.0}), {.worN = 2});  // [0, pi/2], [2+0i, 1-1i]
[[nodiscard]] FrequencyResponse freqz(const Array& b, const FreqzOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
