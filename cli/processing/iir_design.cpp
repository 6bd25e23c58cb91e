#include "processing/iir_design.hpp"

#include <algorithm>
#include <bit>

#include "cisoid/manipulation.hpp"

namespace cisoid::cli {
namespace {

constexpr std::int64_t max_order = 64;
// For an FIR filter, --ripple is an attenuation of at least this. So neither passes for the other.
constexpr double ripple_limit = 8;

// The ripple and the attenuation are there only for a family that has them.
IirfilterOptions family_of(const CommandLine& given) {
  IirfilterOptions options{.ftype = *given[iir_option]};
  const bool is_elliptic = options.ftype == IirFamily::ellip;
  if (is_elliptic || options.ftype == IirFamily::cheby1)
    options.rp = given[ripple_option].value_or(0.5);
  if (is_elliptic || options.ftype == IirFamily::cheby2)
    options.rs = given[attenuation_option].value_or(60);
  return options;
}

void check_family(const CommandLine& given) {
  const IirfilterOptions family = family_of(given);
  if (given[order_option] > max_order) {
    given.refuse(
        fmt::format("--order is {}, over the limit of {}", *given[order_option], max_order));
  }
  if (given[ripple_option] && !(family.rp && family.rp < ripple_limit)) {
    given.refuse(
        fmt::format("with --iir, --ripple is the pass band's, under {} dB, for cheby1 and "
                    "ellip; the stop band of cheby2 and ellip takes --attenuation",
                    ripple_limit));
  }
  if (given[attenuation_option] && !family.rs) {
    given.refuse("--attenuation is for cheby2 and ellip; for another family, raise --order");
  }
  if (family.rs && family.rs <= family.rp) given.refuse("--attenuation must be more than --ripple");
  if (given[width_option] && !given[notch_option]) {
    given.refuse("--width does not go with --iir, whose transitions narrow as --order rises");
  }
}

// A design ends with its sharpest sections, which amplify the rounding of all the others: a cheby1
// of order 64 keeps no digit. With their numbers' bits reversed, every run of sections is an even
// sample of the whole filter.
Array well_ordered(const Array& sos) {
  constexpr std::int64_t most_in_order = 8;
  const std::int64_t count = sos.shape()[0];
  if (count <= most_in_order) return sos;
  std::vector<std::int64_t> order = {0};
  for (auto bit = std::bit_ceil(static_cast<std::uint64_t>(count)) / 2; bit > 0; bit /= 2) {
    for (const std::int64_t k : std::vector(order))
      order.push_back(k + static_cast<std::int64_t>(bit));
  }
  std::vector<Array> rows;
  for (const std::int64_t k : order) {
    if (k < count) rows.push_back(sos[k]);
  }
  return stack(rows);
}

}  // namespace

void check_iir_options(const CommandLine& given, const Declarations& for_fir) {
  const auto unused = given.only({numtaps_option, bands_option, window_option, for_fir}).options;
  if (!unused.empty()) {
    given.refuse(
        fmt::format("{} is for an FIR filter, and this one is recursive", unused.begin()->first));
  }
  const std::optional<Band> band = band_of(given);
  if (given[iir_option]) {
    if (!band) given.refuse("--iir needs --lowpass, --highpass, --bandpass or --bandstop");
    check_family(given);
  } else if (band || given[ripple_option]) {
    given.refuse(
        fmt::format("--{} goes with --notch only under --iir", band ? band->type : "ripple"));
  }
}

Array design_iir(const CommandLine& given, double rate) try {
  std::vector<Array> sections;
  if (const std::optional<Band> band = band_of(given)) {
    check_cutoffs(*band, rate);
    IirfilterOptions options = family_of(given);
    options.btype = band->type;
    options.fs = rate;
    sections.push_back(
        well_ordered(iirfilter(given[order_option].value_or(4), band->cutoffs, options).sections));
  }
  for (const double frequency : given[notch_option].value_or(std::vector<double>())) {
    const double width = given[width_option].value_or(frequency / 30);
    if (std::max(frequency, width) >= rate / 2) {
      fail("--notch and its --width must be under {} Hz, which is half the sample rate, not {}",
           rate / 2, std::max(frequency, width));
    }
    sections.push_back(iirnotch(frequency, frequency / width, {.fs = rate}).sections);
  }
  Array sos = concatenate(sections);
  if (!is_stable(sos)) {
    fail("a band is too narrow for a stable filter at {} Hz; widen it, or resample first", rate);
  }
  return sos;
} catch (const std::invalid_argument& error) {
  fail("cannot design the filter: {}", cause_of(error));
}

bool is_stable(const Array& sos) {
  const std::vector<double> values = sos.to_vector<double>();
  for (std::size_t k = 0; k < values.size(); k += 6) {
    // The triangle in which both roots of z^2 + a1 z + a2 lie inside the unit circle.
    const double a1 = values[k + 4];
    const double a2 = values[k + 5];
    if (!(a2 < 1 && std::abs(a1) - 1 < a2)) return false;
  }
  return true;
}

}  // namespace cisoid::cli
