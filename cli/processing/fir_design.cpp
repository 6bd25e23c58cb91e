#include "processing/fir_design.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "cisoid/cisoid.hpp"
#include "processing/filter_options.hpp"

namespace cisoid::cli {
namespace {

Array windowed_sinc(const Band& band, std::int64_t numtaps, const Window& window, double rate) {
  return firwin(numtaps, band.cutoffs,
                {.window = window,
                 .pass_zero = Choice<BandType>(band.type),
                 .fs = rate,
                 .device = Device::cpu()});
}

FirDesign design_by_window(const CommandLine& given, const Band& band, double rate) {
  std::optional<std::int64_t> numtaps = given[numtaps_option];
  // A symmetric filter of even length has no gain at the Nyquist frequency.
  const bool passes_nyquist = band.type == "highpass" || band.type == "bandstop";
  if (passes_nyquist && numtaps && *numtaps % 2 == 0) {
    fail("--{} needs an odd --numtaps, not {}", band.type, *numtaps);
  }
  const std::optional<double> width = given[width_option];
  std::optional<double> beta;
  if (const std::optional<double> ripple = given[ripple_option]) {
    const KaiserOrder order = kaiserord(*ripple, *width / (rate / 2));
    numtaps = passes_nyquist ? order.numtaps | 1 : order.numtaps;
    beta = order.beta;
  } else if (!numtaps) {
    throw UsageError("design needs --numtaps N, or --ripple DB --width F");
  } else if (width) {
    beta = kaiser_beta(kaiser_atten(*numtaps, *width / (rate / 2)));
  }
  const Window window =
      beta ? Window("kaiser", {*beta}) : parse_window(given[window_option].value_or("hamming"));
  return {windowed_sinc(band, *numtaps, window, rate), "firwin", beta};
}

}  // namespace

FirDesign design_fir(const CommandLine& given, double rate) try {
  if (const std::optional<Band> band = band_of(given)) return design_by_window(given, *band, rate);
  if (!given[bands_option]) {
    throw UsageError(
        "design needs --lowpass, --highpass, --bandpass, --bandstop, --bands or --notch");
  }
  const std::vector<double> weight = given[weight_option].value_or(std::vector<double>());
  return {firls(*given[numtaps_option], *given[bands_option], *given[desired_option],
                {.weight = weight, .fs = rate, .device = Device::cpu()}),
          "firls"};
} catch (const std::invalid_argument& error) {
  fail("cannot design the filter: {}", cause_of(error));
}

Array fir_for_filter(const CommandLine& given, double rate) try {
  const Band band = band_of(given).value_or(Band());
  check_cutoffs(band, rate);
  double narrowest = rate / 2;  // Of the bands between 0, the cutoffs and Nyquist.
  double last = 0;
  for (const double cutoff : band.cutoffs) {
    narrowest = std::min({narrowest, cutoff - last, rate / 2 - cutoff});
    last = cutoff;
  }
  const double width = given[width_option].value_or(narrowest / 4);
  if (width > 2 * narrowest) {
    fail("--width {} would swallow the narrowest band, of {} Hz; give {} or less", width, narrowest,
         2 * narrowest);
  }
  if (given[numtaps_option]) return design_fir(given, rate).taps;

  constexpr std::int64_t max_chosen_taps = 1 << 24;
  const KaiserOrder order = kaiserord(given[ripple_option].value_or(80), width / (rate / 2));
  if (order.numtaps > max_chosen_taps) {
    fail("a transition of {} Hz at {} Hz takes {} taps, over the limit of 2^24; resample first",
         width, rate, order.numtaps);
  }
  // An odd length has a delay of whole samples, which can be removed.
  const Array taps = windowed_sinc(band, order.numtaps | 1, Window("kaiser", {order.beta}), rate);
  // An offset is often far larger than the signal, so none of it should pass. With transitions
  // wider than the default, that would cost up to 5 dB of the stop band.
  const bool blocks_offset = band.type == "highpass" || band.type == "bandpass";
  return blocks_offset && !given[width_option] ? taps - mean(taps) : taps;
} catch (const std::invalid_argument& error) {
  fail("cannot design the filter: {}", cause_of(error));
}

Window parse_window(const std::string& text) {
  std::istringstream fields(text);
  std::string name;
  std::getline(fields, name, ',');
  std::vector<double> parameters;
  for (std::string field; std::getline(fields, field, ',');) {
    const char* end = field.data() + field.size();
    const auto [stop, error] = std::from_chars(field.data(), end, parameters.emplace_back());
    if (error != std::errc() || stop != end) {
      throw UsageError("--window takes a name and then numbers, as in kaiser,8, not " + text);
    }
  }
  return {name, parameters};
}

}  // namespace cisoid::cli
