#include "design.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "cisoid/cisoid.hpp"
#include "failure.hpp"

namespace cisoid::cli {
namespace {

template <typename Work>
auto designing(const Work& work) {
  try {
    return work();
  } catch (const std::invalid_argument& error) {
    fail("cannot design the filter: {}", cause_of(error));
  }
}

KaiserOrder kaiser_order(double ripple, double width, double rate) {
  return designing([&] { return kaiserord(ripple, width / (rate / 2)); });
}

Design design_by_window(const DesignArguments& arguments, double rate) {
  if (!arguments.numtaps && !arguments.ripple) {
    throw UsageError("design needs --numtaps N, or --ripple DB --width F");
  }
  const Choice<BandType> type = arguments.band_type;
  std::int64_t numtaps = arguments.numtaps.value_or(0);
  // A symmetric filter of even length has no gain at the Nyquist frequency.
  const bool passes_nyquist = type == BandType::highpass || type == BandType::bandstop;
  if (passes_nyquist && arguments.numtaps && numtaps % 2 == 0) {
    fail("--{} needs an odd --numtaps, not {}", arguments.band_type, numtaps);
  }
  std::optional<double> beta;
  if (arguments.ripple) {
    const KaiserOrder order = kaiser_order(*arguments.ripple, *arguments.width, rate);
    numtaps = passes_nyquist ? order.numtaps | 1 : order.numtaps;
    beta = order.beta;
  } else if (arguments.width) {
    beta = kaiser_beta(kaiser_atten(numtaps, *arguments.width / (rate / 2)));
  }
  const Window window =
      beta ? Window("kaiser", {*beta}) : parse_window(arguments.window.value_or("hamming"));
  return {firwin(numtaps, arguments.cutoffs,
                 {.window = window, .pass_zero = type, .fs = rate, .device = Device::cpu()}),
          "firwin", beta};
}

Design design_by_least_squares(const DesignArguments& arguments, double rate) {
  if (arguments.bands.empty()) {
    throw UsageError("design needs --lowpass, --highpass, --bandpass, --bandstop or --bands");
  }
  return {firls(*arguments.numtaps, arguments.bands, arguments.desired,
                {.weight = arguments.weight, .fs = rate, .device = Device::cpu()}),
          "firls"};
}

}  // namespace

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

Design design_filter(const DesignArguments& arguments, double rate) {
  const auto method = arguments.band_type.empty() ? design_by_least_squares : design_by_window;
  return designing([&] { return method(arguments, rate); });
}

Design filter_for(DesignArguments arguments, double rate) {
  double narrowest = rate / 2;  // Of the bands between 0, the cutoffs and Nyquist.
  double last = 0;
  for (const double cutoff : arguments.cutoffs) {
    if (!(cutoff > last && cutoff < rate / 2)) {
      fail("--{} {}: frequencies must rise between 0 and {} Hz, which is half the sample rate",
           arguments.band_type, fmt::join(arguments.cutoffs, ","), rate / 2);
    }
    narrowest = std::min({narrowest, cutoff - last, rate / 2 - cutoff});
    last = cutoff;
  }
  if (arguments.width > 2 * narrowest) {
    fail("--width {} would swallow the narrowest band, of {} Hz; give {} or less", *arguments.width,
         narrowest, 2 * narrowest);
  }
  if (arguments.numtaps) return design_filter(arguments, rate);

  constexpr std::int64_t max_chosen_taps = 1 << 24;
  // An offset is often far larger than the signal, so none of it should pass. With transitions
  // wider than the default, that would cost up to 5 dB of the stop band.
  const bool blocks_offset =
      !arguments.width && (arguments.band_type == "highpass" || arguments.band_type == "bandpass");
  const double width = arguments.width.value_or(narrowest / 4);
  const KaiserOrder order = kaiser_order(arguments.ripple.value_or(80), width, rate);
  if (order.numtaps > max_chosen_taps) {
    fail("a transition of {} Hz at {} Hz takes {} taps, over the limit of 2^24; resample first",
         width, rate, order.numtaps);
  }
  // An odd length has a delay of whole samples, which can be removed.
  arguments.numtaps = order.numtaps | 1;
  arguments.window = fmt::format("kaiser,{}", order.beta);
  arguments.ripple = arguments.width = std::nullopt;
  Design design = design_filter(arguments, rate);
  if (blocks_offset) design.taps = design.taps - mean(design.taps);
  return design;
}

}  // namespace cisoid::cli
