// The three forms of a recursive filter, the conversions among them, and the transformations that
// move a filter in frequency. Each function is scipy.signal's of the same name.
//
// All work is on the host in extended precision, so the arguments must not be traced arrays.
// Results are on the first argument's device. They are in double precision unless a function says
// otherwise. Coefficients and roots must be finite; bad values throw std::invalid_argument.
#pragma once

#include <complex>
#include <concepts>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// A cascade of second-order sections: the form to filter with, as it stays accurate at any order.
struct Sos {
  Array sections;  ///< Of shape (n, 6). A row is b0, b1, b2, a0, a1, a2.

  operator const Array&() const { return sections; }
};

/// A ratio of two polynomials, each with its highest power of z or s first.
struct Ba {
  Array b;
  Array a;
};

/// Zeros, poles and gain: k (x - z[0]) (x - z[1]) ... / ((x - p[0]) (x - p[1]) ...).
struct Zpk {
  Array z;
  Array p;
  std::complex<double> k = 1;  ///< Real, unless the filter is complex.
};

template <typename T>
concept FilterForm = std::same_as<T, Sos> || std::same_as<T, Ba> || std::same_as<T, Zpk>;

enum class Pairing {
  nearest,   ///< Roots are added at 0 until every section has two poles and two zeros.
  keep_odd,  ///< The same, but an odd order keeps one section of first order.
  minimal,   ///< No roots are added, so a section may start with zeros.
};

template <>
struct ChoiceNames<Pairing> {
  static constexpr std::string_view argument = "pairing";
  static constexpr std::string_view names[] = {"nearest", "keep_odd", "minimal"};
};

struct SectionOptions {
  /// Default: "nearest", or "minimal" for an analog filter, which takes no other.
  std::optional<Choice<Pairing>> pairing{};
  Flag analog = false;
};

/// Pairs each pole with its nearest zero. The poles nearest the unit circle (or, if analog, the
/// imaginary axis) choose first, and come last. The first section has the gain. The filter must be
/// real: k is, and complex roots come in conjugate pairs.
///
///     zpk2sos({array({-1.0, -1.0}), array({0.5, 0.25}), 2})  // [[2, 4, 2, 1, -0.75, 0.125]]
[[nodiscard]] Sos zpk2sos(const Zpk& filter, const SectionOptions& options = {});

/// zpk2sos(tf2zpk(filter)), with no rounding between them.
[[nodiscard]] Sos tf2sos(const Ba& filter, const SectionOptions& options = {});

/// The roots of b and a, each of degree 2048 at most. Leading coefficients that are exactly 0 are
/// dropped. An array of roots is real if its polynomial and all its roots are. Single precision
/// stays single.
[[nodiscard]] Zpk tf2zpk(const Ba& filter);

/// Two zeros and two poles for each section, as complex128. Those that a section lacks are 0.
[[nodiscard]] Zpk sos2zpk(const Sos& filter);

/// The polynomials with these roots, which are real if the roots come in conjugate pairs. Each row
/// of a 2-D z gives a row of b. Single precision stays single.
[[nodiscard]] Ba zpk2tf(const Zpk& filter);

/// The products of the sections' polynomials. Single precision stays single.
[[nodiscard]] Ba sos2tf(const Sos& filter);

/// Drops the leading coefficients that are exactly 0, and scales the rest so that a[0] is 1. b may
/// have a row for each of several outputs. Single precision stays single.
[[nodiscard]] Ba normalize(const Ba& filter);

/// An analog low-pass filter with its edge at 1 rad/s, made a low-pass or a high-pass filter with
/// its edge at wo.
[[nodiscard]] Ba lp2lp(const Ba& filter, double wo = 1);
[[nodiscard]] Ba lp2hp(const Ba& filter, double wo = 1);
[[nodiscard]] Zpk lp2lp_zpk(const Zpk& filter, double wo = 1);
[[nodiscard]] Zpk lp2hp_zpk(const Zpk& filter, double wo = 1);

/// The same, made a band-pass or band-stop filter whose edges are bw apart, and have the geometric
/// mean wo.
[[nodiscard]] Ba lp2bp(const Ba& filter, double wo = 1, double bw = 1);
[[nodiscard]] Ba lp2bs(const Ba& filter, double wo = 1, double bw = 1);
[[nodiscard]] Zpk lp2bp_zpk(const Zpk& filter, double wo = 1, double bw = 1);
[[nodiscard]] Zpk lp2bs_zpk(const Zpk& filter, double wo = 1, double bw = 1);

/// An analog filter made digital by s = 2 fs (z - 1) / (z + 1), with no prewarping.
[[nodiscard]] Ba bilinear(const Ba& filter, double fs = 1);
[[nodiscard]] Zpk bilinear_zpk(const Zpk& filter, double fs);

}  // namespace cisoid
#pragma GCC visibility pop
