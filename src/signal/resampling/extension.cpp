#include "signal/resampling/extension.hpp"

#include <algorithm>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/quantiles.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "signal/common/operands.hpp"
#include "signal/resampling/polyphase.hpp"

namespace cisoid::signal {
namespace {

// A floating-point signal, and how far it is to be extended along an axis that is not empty.
struct Padding {
  Array x;
  int axis;
  PadWidth width;

  [[nodiscard]] std::int64_t last() const { return x.shape()[axis] - 1; }
  [[nodiscard]] Array sample(std::int64_t k) const { return slice(x, {k, k + 1}, axis); }

  // Of each extended sample, counted from x's first.
  [[nodiscard]] Array positions() const {
    const std::int64_t length = width.before + x.shape()[axis] + width.after;
    return ops::along(ops::positions(length, x.device()) - width.before, axis, x.ndim());
  }

  [[nodiscard]] Array by(const PadOptions& options) const {
    std::vector<PadWidth> widths(x.ndim(), {0, 0});
    widths[axis] = width;
    return pad(x, widths, options);
  }
};

Array with_slopes(const Padding& padding, const Array& before, const Array& after) {
  const Array k = padding.positions();
  const std::int64_t last = padding.last();
  return where(k < 0, padding.sample(0) + before * k,
               where(k > last, padding.sample(last) + after * (k - last), padding.by({})));
}

// Every other image is upside down, and each starts where the one before it ended.
Array antireflected(const Padding& padding) {
  const Array images = padding.by({PadMode::reflect});
  const Array image = floor_divide(padding.positions(), padding.last());
  const Array end = padding.sample(padding.last());
  const Array rise = end - padding.sample(0);
  const Array turned = where((image & 1) == 0, images, end + padding.sample(0) - images);
  return where(image == 0, images, turned + rise * image);
}

Array extended(const Padding& padding, const Surroundings& surroundings) {
  const std::int64_t last = padding.last();
  switch (surroundings.extension) {
    case Extension::constant: {
      const std::complex<double> cval = surroundings.cval.value();
      return padding.by({.constant_values = cval.imag() == 0 ? Scalar(cval.real()) : Scalar(cval)});
    }
    case Extension::wrap: return padding.by({PadMode::wrap});
    case Extension::symmetric: return padding.by({PadMode::symmetric});
    case Extension::reflect: return padding.by({PadMode::reflect});
    case Extension::antisymmetric: {
      const Array images = padding.by({PadMode::symmetric});
      return where((floor_divide(padding.positions(), last + 1) & 1) == 0, images, -images);
    }
    default: break;
  }
  // The rest follow a slope, and one sample has none.
  if (surroundings.extension == Extension::edge || last == 0) return padding.by({PadMode::edge});
  if (surroundings.extension == Extension::antireflect) return antireflected(padding);
  if (surroundings.extension == Extension::smooth) {
    return with_slopes(padding, padding.sample(1) - padding.sample(0),
                       padding.sample(last) - padding.sample(last - 1));
  }
  const Array slope = (padding.sample(last) - padding.sample(0)) / last;
  return with_slopes(padding, slope, slope);
}

Array statistic(const Array& x, int axis, Extension which) {
  if (which == Extension::mean) return mean(x, {.axis = axis, .keepdims = true});
  if (which == Extension::median) return median(x, {.axis = axis, .keepdims = true});
  return (which == Extension::minimum ? min : max)(x, {.axis = axis, .keepdims = true});
}

void check_surroundings(std::string_view function, const Array& x, int axis, DType dtype,
                        const Surroundings& surroundings) {
  const auto& [extension, cval] = surroundings;
  if (extension == Extension::constant) {
    if (cval.value().imag() != 0 && !is_complex(dtype)) {
      core::fail<DTypeError>(
          function, "cval is complex, but the result is {}; convert x with astype", name(dtype));
    }
  } else if (x.shape()[axis] == 0) {
    core::fail(function, "axis {} is empty, so it cannot be extended as {}; use constant", axis,
               extension.name());
  } else if (extension == Extension::median && is_complex(x.dtype())) {
    core::fail<DTypeError>(function, "x is {}, which has no median; use padtype mean",
                           name(x.dtype()));
  }
}

}  // namespace

Array filter_extended(std::string_view function, const Array& x, const Array& taps, int axis,
                      graph::PolyphaseRates rates, const Surroundings& surroundings,
                      std::int64_t gain) {
  check_taps(function, x, taps);
  const DType dtype = filter_type(x.dtype(), taps.dtype());
  const auto filter = [&](const Array& samples) {
    const Array y = polyphase_filter(function, samples, taps, axis, rates);
    return gain == 1 ? y : y * gain;
  };
  const bool is_zero =
      surroundings.extension == Extension::constant && surroundings.cval.value() == 0.0;
  if (is_zero || rates.outputs == 0) return graph::formula([&] { return filter(x); });
  check_surroundings(function, x, axis, dtype, surroundings);

  return graph::formula([&] {
    if (is_statistic(surroundings.extension)) {
      const Array samples = at_precision(x, dtype);
      const Array background = statistic(samples, axis, surroundings.extension);
      return filter(samples - background) + background;
    }
    // The samples that the first and the last output reach.
    const std::int64_t before =
        std::max<std::int64_t>(taps.size() - 1 - rates.offset, 0) / rates.up;
    const std::int64_t end = ((rates.outputs - 1) * rates.down + rates.offset) / rates.up + 1;
    const PadWidth width{before, std::max<std::int64_t>(end - x.shape()[axis], 0)};
    rates.offset += before * rates.up;
    return filter(extended({x.dtype() == dtype ? x : astype(x, dtype), axis, width}, surroundings));
  });
}

}  // namespace cisoid::signal
