#include "design/iir/responses.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "cisoid/creation.hpp"
#include "cisoid/filter_response.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/placement.hpp"
#include "design/iir/roots.hpp"
#include "design/windows.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid {
namespace {

using design::Factored;
using design::Rational;
using signal::read_form;

// Where a response is wanted, and the shape and the device of the results.
struct Frequencies {
  std::vector<double> w;
  Shape shape;
  Device device;

  template <typename T>
  [[nodiscard]] Array result(const std::vector<T>& values) const {
    return array(values.data(), dtype_of<T>, shape, {.device = device});
  }

  // x and y are the filter's arrays.
  [[nodiscard]] FrequencyResponse with(const design::Response& h, const Array& x,
                                       const Array& y) const {
    const bool single = core::is_single(x.dtype()) && core::is_single(y.dtype());
    return {result(w),
            single ? result(std::vector<std::complex<float>>(h.begin(), h.end())) : result(h)};
  }

  [[nodiscard]] std::vector<double> radians(double fs) const {
    std::vector<double> omega = w;
    for (double& value : omega) value *= 2 * std::numbers::pi / fs;
    return omega;
  }
};

// The frequencies that are given, or `choose(count)`.
template <typename Choose>
Frequencies read_frequencies(std::string_view function,
                             const std::variant<std::int64_t, Array>& worN, Device device,
                             const Choose& choose) {
  if (const Array* given = std::get_if<Array>(&worN)) {
    core::check_real(function, *given);
    signal::check_untraced(function, "the array of frequencies", *given);
    return {given->to_vector<double>(), given->ndim() == 0 ? Shape{1} : given->shape(),
            core::result_device(device, given->device())};
  }
  const std::int64_t count = std::get<std::int64_t>(worN);
  design::check_length(function, "the number of frequencies", count, 0);
  return {choose(count), {count}, device};
}

Frequencies digital_frequencies(std::string_view function, const ResponseOptions& options,
                                Device device) {
  design::check_positive(function, "fs", options.fs);
  return read_frequencies(function, options.worN, device, [&](std::int64_t count) {
    const auto period = static_cast<double>(options.whole ? count : 2 * count);
    std::vector<double> w(count);
    for (std::int64_t k = 0; k < count; ++k) w[k] = static_cast<double>(k) / period * options.fs;
    return w;
  });
}

Factored roots_of(std::string_view function, const Rational& filter) {
  return {find_roots(function, filter.b), find_roots(function, filter.a)};
}

GroupDelay delay_of(const std::vector<Rational>& cascade, const ResponseOptions& options,
                    Device device) {
  Frequencies at = digital_frequencies("group_delay", options, device);
  auto [samples, singular] = design::group_delays(cascade, at.radians(options.fs));
  if (const auto first = std::ranges::find(singular, true); first != singular.end()) {
    warn(
        {fmt::format("group_delay: the delay is singular at {} of the frequencies, from {:.4g} on, "
                     "as a zero or a pole is too near; leave those out",
                     std::ranges::count(singular, true), at.w[first - singular.begin()])});
  }
  return {at.result(at.w), at.result(samples)};
}

Array spaced(const Factored& filter, std::int64_t count, Device device) {
  design::check_length("findfreqs", "N", count, 0);
  return array(design::telling_frequencies(filter, count), {.device = device});
}

}  // namespace

FrequencyResponse freqz_sos(const Sos& filter, const ResponseOptions& options) {
  Frequencies at = digital_frequencies("freqz_sos", options, filter.sections.device());
  return at.with(digital_response(read_form("freqz_sos", filter), at.radians(options.fs)), filter,
                 filter);
}

FrequencyResponse freqz_zpk(const Zpk& filter, const ResponseOptions& options) {
  Frequencies at = digital_frequencies("freqz_zpk", options, filter.z.device());
  return at.with(digital_response(read_form("freqz_zpk", filter), at.radians(options.fs)), filter.z,
                 filter.p);
}

GroupDelay group_delay(const Ba& filter, const ResponseOptions& options) {
  return delay_of({read_form("group_delay", filter, 1, design::max_length)}, options,
                  filter.b.device());
}

GroupDelay group_delay(const Sos& filter, const ResponseOptions& options) {
  return delay_of(read_form("group_delay", filter), options, filter.sections.device());
}

FrequencyResponse freqs(const Ba& filter, const FreqsOptions& options) {
  const Rational read = read_form("freqs", filter);
  Frequencies at = read_frequencies(
      "freqs", options.worN, filter.b.device(),
      [&](std::int64_t count) { return telling_frequencies(roots_of("freqs", read), count); });
  return at.with(analog_response(read, at.w), filter.b, filter.a);
}

FrequencyResponse freqs_zpk(const Zpk& filter, const FreqsOptions& options) {
  const Factored read = read_form("freqs_zpk", filter);
  Frequencies at =
      read_frequencies("freqs_zpk", options.worN, filter.z.device(),
                       [&](std::int64_t count) { return telling_frequencies(read, count); });
  return at.with(analog_response(read, at.w), filter.z, filter.p);
}

Array findfreqs(const Ba& filter, Count N) {
  return spaced(roots_of("findfreqs", read_form("findfreqs", filter)), N, filter.b.device());
}

Array findfreqs(const Zpk& filter, Count N) {
  return spaced(read_form("findfreqs", filter), N, filter.z.device());
}

}  // namespace cisoid
