// The design of recursive filters, each as scipy.signal's function of the same name.
//
// SciPy's `output` is a template argument here, and the default is second-order sections:
//
//     Sos sos = butter(4, 0.1);
//     auto [b, a] = butter<Ba>(4, {300, 3400}, {.btype = "bandpass", .fs = 16000});
//
// Filters are designed on the host in extended precision, and rounded once. They stay on the CPU
// unless `device` says otherwise, because that is where the filtering functions read them. Their
// arrays are never traced, so a fused function may design the filter that it applies.
//
// Digital frequencies are in the units of fs, and analog ones in rad/s. Orders run from 0 to 512.
// Bad values throw std::invalid_argument. A filter that rounding has made unstable gives a warning.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/filter_design.hpp"
#include "cisoid/filter_forms.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// A BandType, or any of SciPy's names for it, such as "highpass", "high" or "hp".
class Btype {
 public:
  constexpr Btype(BandType value) : value_(value) {}
  template <std::convertible_to<std::string_view> Text>
  Btype(const Text& text) : value_(parse(text)) {}

  constexpr operator BandType() const { return value_; }

 private:
  static BandType parse(std::string_view text);

  BandType value_;
};

enum class IirFamily { butter, cheby1, cheby2, ellip, bessel };

template <>
struct ChoiceNames<IirFamily> {
  static constexpr std::string_view argument = "ftype";
  static constexpr std::string_view names[] = {"butter", "cheby1", "cheby2", "ellip", "bessel"};
};

/// What a Bessel filter's frequency Wn stands for.
enum class BesselNorm {
  phase,  ///< Far above Wn, the gain is that of a Butterworth filter.
  delay,  ///< The group delay at 0 is 1 / Wn.
  mag,    ///< The gain at Wn is -3 dB.
};

template <>
struct ChoiceNames<BesselNorm> {
  static constexpr std::string_view argument = "norm";
  static constexpr std::string_view names[] = {"phase", "delay", "mag"};
};

struct IirOptions {
  /// A band-pass or band-stop filter takes two edges, and its order is 2 N.
  Btype btype = BandType::lowpass;
  Flag analog = false;
  std::optional<double> fs{};      ///< Default: 2. An analog filter has none.
  DType dtype = float64;           ///< Or float32, which moves poles that are near the unit circle.
  std::optional<Device> device{};  ///< Default: the CPU.
};

// Form is a FilterForm. It is not declared so, because clang and g++ would then give these
// functions different symbols, and a program could not link a library that the other had built.

/// The flattest pass band. The gain at Wn is -3 dB.
template <typename Form = Sos>
[[nodiscard]] Form butter(Count N, const OptionalList<double>& Wn, const IirOptions& options = {});

/// The pass band ripples between 0 and -rp dB, and ends at Wn.
template <typename Form = Sos>
[[nodiscard]] Form cheby1(Count N, double rp, const OptionalList<double>& Wn,
                          const IirOptions& options = {});

/// The stop band starts at Wn, and ripples up to -rs dB.
template <typename Form = Sos>
[[nodiscard]] Form cheby2(Count N, double rs, const OptionalList<double>& Wn,
                          const IirOptions& options = {});

/// The narrowest transition: both bands ripple, and the pass band ends at Wn.
template <typename Form = Sos>
[[nodiscard]] Form ellip(Count N, double rp, double rs, const OptionalList<double>& Wn,
                         const IirOptions& options = {});

struct BesselOptions {
  Btype btype = BandType::lowpass;
  Flag analog = false;
  Choice<BesselNorm> norm = BesselNorm::phase;
  std::optional<double> fs{};
  DType dtype = float64;
  std::optional<Device> device{};
};

/// The flattest group delay. A digital filter keeps that only well below fs / 4.
template <typename Form = Sos>
[[nodiscard]] Form bessel(Count N, const OptionalList<double>& Wn,
                          const BesselOptions& options = {});

struct IirfilterOptions {
  std::optional<double> rp{};  ///< For cheby1 and ellip.
  std::optional<double> rs{};  ///< For cheby2 and ellip.
  Btype btype = BandType::bandpass;
  Flag analog = false;
  Choice<IirFamily> ftype = IirFamily::butter;
  std::optional<double> fs{};
  Choice<BesselNorm> norm = BesselNorm::phase;  ///< For bessel.
  DType dtype = float64;
  std::optional<Device> device{};
};

/// Any of the five families, chosen at run time. Note that it is band-pass by default.
template <typename Form = Sos>
[[nodiscard]] Form iirfilter(Count N, const OptionalList<double>& Wn,
                             const IirfilterOptions& options = {});

struct IirdesignOptions {
  Flag analog = false;
  Choice<IirFamily> ftype = IirFamily::ellip;  ///< Any but bessel.
  std::optional<double> fs{};
  DType dtype = float64;
  std::optional<Device> device{};
};

/// The filter of least order that loses at most gpass dB up to the pass band's edges wp, and at
/// least gstop dB from the stop band's edges ws on. The edges' order tells the type of band.
///
///     iirdesign(0.2, 0.3, 1, 60);                // low-pass
///     iirdesign({0.2, 0.5}, {0.1, 0.6}, 1, 60);  // band-pass
template <typename Form = Sos>
[[nodiscard]] Form iirdesign(const OptionalList<double>& wp, const OptionalList<double>& ws,
                             double gpass, double gstop, const IirdesignOptions& options = {});

struct OrderOptions {
  Flag analog = false;
  std::optional<double> fs{};
};

struct IirOrder {
  std::int64_t N;
  std::vector<double> Wn;  ///< One edge or two.
};

/// The arguments with which butter, cheby1, cheby2 or ellip meets a specification like iirdesign's.
///
///     auto [N, Wn] = buttord(0.2, 0.3, 3, 60);  // 16, {0.200028}
[[nodiscard]] IirOrder buttord(const OptionalList<double>& wp, const OptionalList<double>& ws,
                               double gpass, double gstop, const OrderOptions& options = {});
[[nodiscard]] IirOrder cheb1ord(const OptionalList<double>& wp, const OptionalList<double>& ws,
                                double gpass, double gstop, const OrderOptions& options = {});
[[nodiscard]] IirOrder cheb2ord(const OptionalList<double>& wp, const OptionalList<double>& ws,
                                double gpass, double gstop, const OrderOptions& options = {});
[[nodiscard]] IirOrder ellipord(const OptionalList<double>& wp, const OptionalList<double>& ws,
                                double gpass, double gstop, const OrderOptions& options = {});

/// The prototypes: analog low-pass filters with Wn = 1, on the CPU.
[[nodiscard]] Zpk buttap(Count N);
[[nodiscard]] Zpk cheb1ap(Count N, double rp);
[[nodiscard]] Zpk cheb2ap(Count N, double rs);
[[nodiscard]] Zpk ellipap(Count N, double rp, double rs);
[[nodiscard]] Zpk besselap(Count N, Choice<BesselNorm> norm = BesselNorm::phase);

struct NotchOptions {
  Number fs = 2;
  DType dtype = float64;
  std::optional<Device> device{};
};

/// One section that removes the frequency w0, or passes only that. Its -3 dB points are w0 / Q
/// apart.
///
///     iirnotch(50, 30, {.fs = 1000})
template <typename Form = Sos>
[[nodiscard]] Form iirnotch(double w0, double Q, const NotchOptions& options = {});
template <typename Form = Sos>
[[nodiscard]] Form iirpeak(double w0, double Q, const NotchOptions& options = {});

enum class CombType { notch, peak };

template <>
struct ChoiceNames<CombType> {
  static constexpr std::string_view argument = "ftype";
  static constexpr std::string_view names[] = {"notch", "peak"};
};

struct IircombOptions {
  Choice<CombType> ftype = CombType::notch;
  Number fs = 2;
  /// Whether the multiples of w0 pass. If not, they are removed and the frequencies midway pass.
  Flag pass_zero = false;
  DType dtype = float64;
  std::optional<Device> device{};
};

/// Notches or peaks that are w0 apart and w0 / Q wide. The order, fs / w0, must be a whole number
/// of at most 2^24.
[[nodiscard]] Ba iircomb(double w0, double Q, const IircombOptions& options = {});

enum class GammatoneType { fir, iir };

template <>
struct ChoiceNames<GammatoneType> {
  static constexpr std::string_view argument = "ftype";
  static constexpr std::string_view names[] = {"fir", "iir"};
};

struct GammatoneOptions {
  OptionalCount order{};    ///< Of an FIR filter: 1 to 24. Default: 4.
  OptionalCount numtaps{};  ///< Of an FIR filter. Default: 15 ms, and at least 15.
  Number fs = 2;            ///< In hertz, as the ear's bandwidths are.
  DType dtype = float64;
  std::optional<Device> device{};
};

/// A model of the ear's filter at freq hertz, with a gain of about 1 there: the sampled gammatone,
/// or Slaney's recursive filter with eight poles.
[[nodiscard]] Ba gammatone(double freq, Choice<GammatoneType> ftype,
                           const GammatoneOptions& options = {});

}  // namespace cisoid
#pragma GCC visibility pop
