#include "cisoid/fft.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/fft/real.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

enum class Kind { forward, inverse, real_forward, real_inverse };

bool is_real(Kind kind) { return kind == Kind::real_forward || kind == Kind::real_inverse; }

using ops::Period;

// `halved` says that x holds only the bins of non-negative frequency on this axis.
std::int64_t default_length(std::string_view function, const Array& x, int axis, bool halved) {
  const std::int64_t points = x.shape()[axis];
  const std::int64_t n = halved ? 2 * (points - 1) : points;
  if (n < 1) {
    core::fail(function,
               "axis {} of shape {} is too short to transform; give a length of at least 1", axis,
               core::format_shape(x.shape()));
  }
  return n;
}

double scale_of(const std::vector<Period>& periods, Norm norm, bool inverse) {
  double points = 1;
  for (const Period& period : periods) points *= static_cast<double>(period.length);
  if (norm == Norm::ortho) return 1 / std::sqrt(points);
  return inverse == (norm == Norm::backward) ? 1 / points : 1;
}

// The periods that one primitive does: the last, or the last two.
ops::Periods last_periods(const Array& x, ops::Periods periods) {
  return periods.last(periods.size() > 1 && ops::transforms_together(x, periods) ? 2 : 1);
}

// An inverse takes the axes in the opposite order, so that its first transform can fuse with the
// last of a forward one.
Array forward_stages(Array x, const std::vector<Period>& periods, bool halve, double scale) {
  const ops::Periods last = last_periods(x, periods);
  x = halve ? ops::bins_from_real(x, last) : ops::transform_complex(x, last, false);
  for (std::size_t k = periods.size() - last.size(); k-- > 0;)
    x = ops::transform_complex(x, {&periods[k], 1}, false);
  return scale == 1 ? x : x * scale;
}

Array inverse_stages(Array x, const std::vector<Period>& periods, bool halved, double scale) {
  const ops::Periods last = last_periods(x, periods);
  for (std::size_t k = 0; k < periods.size() - last.size(); ++k)
    x = ops::transform_complex(x, {&periods[k], 1}, true);
  if (halved) return ops::real_from_bins(x, last, scale);
  x = ops::transform_complex(x, last, true);
  return scale == 1 ? x : x * scale;
}

Array transform(std::string_view function, Kind kind, const Array& x, std::vector<Period> periods,
                Norm norm) {
  if (kind == Kind::real_forward) core::check_real(function, x);
  if (periods.empty()) {
    if (is_real(kind)) core::fail(function, "there must be at least one axis to transform");
    return astype(x, core::complex_type(x.dtype()));
  }
  Shape shape = x.shape();
  for (const Period& period : periods) shape[period.axis] = period.length;
  core::check_shape(function, shape);
  std::ranges::sort(periods.begin(), periods.end() - (is_real(kind) ? 1 : 0), {}, &Period::axis);

  Array used = x;
  for (const Period& period : periods) {
    const bool halved = kind == Kind::real_inverse && &period == &periods.back();
    const std::int64_t length = halved ? period.length / 2 + 1 : period.length;
    if (length < used.shape()[period.axis]) used = slice(used, {0, length}, period.axis);
  }
  struct Parameters {
    Kind kind;
    std::vector<Period> periods;
    Norm norm;
  };
  const auto body = [](const Parameters& p, const Array& samples) {
    const bool inverse = p.kind == Kind::inverse || p.kind == Kind::real_inverse;
    return (inverse ? inverse_stages : forward_stages)(
        ops::as_type(samples, core::inexact_type(samples.dtype())), p.periods, is_real(p.kind),
        scale_of(p.periods, p.norm, inverse));
  };
  return graph::prepared(body, Parameters{kind, std::move(periods), norm}, used);
}

Array transform_1d(std::string_view function, Kind kind, const Array& x,
                   const FftOptions& options) {
  const int axis = core::check_axis(function, x, options.axis);
  const std::int64_t n = options.n ? core::check_length(function, "n", *options.n)
                                   : default_length(function, x, axis, kind == Kind::real_inverse);
  return transform(function, kind, x, {{axis, n}}, options.norm);
}

Array transform_nd(std::string_view function, Kind kind, const Array& x, const FftnOptions& options,
                   const Axes& default_axes = {}) {
  const Axes& given = options.axes.has_value() ? options.axes : default_axes;
  std::vector<int> axes = core::check_axes(function, x.ndim(), given);
  if (options.s.has_value()) {
    const auto spare = std::ssize(axes) - std::ssize(options.s.value());
    if (spare < 0 || (spare > 0 && given.has_value())) {
      core::fail(function, "s is {}, but must have one length for each of the {} axes",
                 core::format_shape(options.s.value()), axes.size());
    }
    axes.erase(axes.begin(), axes.begin() + spare);
  }

  std::vector<Period> periods;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const bool has_length = options.s.has_value() && options.s.value()[k] != -1;
    // In SciPy's N-D forms a single bin stands for one sample, though its irfft refuses that.
    const bool halved = kind == Kind::real_inverse && k + 1 == axes.size() &&
                        !options.s.has_value() && x.shape()[axes[k]] != 1;
    periods.push_back(
        {axes[k], has_length ? core::check_length(function, "a length in s", options.s.value()[k])
                             : default_length(function, x, axes[k], halved)});
  }
  return transform(function, kind, x, std::move(periods), options.norm);
}

// A Hermitian transform is the real one of the other direction, with the complex side conjugated.
template <typename Options>
Options with_opposite_norm(Options options) {
  if (options.norm != Norm::ortho) {
    options.norm = options.norm == Norm::backward ? Norm::forward : Norm::backward;
  }
  return options;
}

Array hermitian_forward(std::string_view function, const Array& x, const FftnOptions& options,
                        const Axes& default_axes = {}) {
  return graph::formula([&] {
    return transform_nd(function, Kind::real_inverse, conj(x), with_opposite_norm(options),
                        default_axes);
  });
}

Array hermitian_inverse(std::string_view function, const Array& x, const FftnOptions& options,
                        const Axes& default_axes = {}) {
  return graph::formula([&] {
    return conj(
        transform_nd(function, Kind::real_forward, x, with_opposite_norm(options), default_axes));
  });
}

Array shift_halves(std::string_view function, const Array& x, const Axes& axes, int direction) {
  Shape shifts(x.ndim());
  for (const int axis : core::check_axes(function, x.ndim(), axes)) {
    shifts[axis] = direction * (x.shape()[axis] / 2);
  }
  return ops::rotate(x, shifts);
}

Array frequencies(std::string_view function, std::int64_t n, bool one_sided,
                  const FrequencyOptions& options) {
  core::check_length(function, "n", n);
  if (options.d == 0) core::fail(function, "the sample spacing d must not be 0");
  if (!is_inexact(options.dtype)) {
    core::fail<DTypeError>(function, "dtype is {}, but must be floating-point",
                           name(options.dtype));
  }
  return graph::formula([&] {
    Array k = ops::positions(one_sided ? n / 2 + 1 : n,
                             options.device ? *options.device : default_device());
    if (!one_sided) k = where(k < (n + 1) / 2, k, k - n);
    return ops::as_type(k / (static_cast<double>(n) * options.d), options.dtype);
  });
}

// The least multiple of `factor`, not under target, whose other factors are 2 and these primes.
std::int64_t least_smooth_multiple(std::int64_t factor, std::int64_t target,
                                   std::span<const std::int64_t> primes) {
  std::int64_t best = factor;
  while (best < target) best *= 2;
  if (primes.empty()) return best;
  for (std::int64_t odd = factor; odd < best; odd *= primes.front()) {
    best = std::min(best, least_smooth_multiple(odd, target, primes.subspan(1)));
  }
  return best;
}

}  // namespace

Array fft(const Array& x, const FftOptions& options) {
  return transform_1d("fft", Kind::forward, x, options);
}

Array ifft(const Array& x, const FftOptions& options) {
  return transform_1d("ifft", Kind::inverse, x, options);
}

Array rfft(const Array& x, const FftOptions& options) {
  return transform_1d("rfft", Kind::real_forward, x, options);
}

Array irfft(const Array& x, const FftOptions& options) {
  return transform_1d("irfft", Kind::real_inverse, x, options);
}

Array hfft(const Array& x, const FftOptions& options) {
  return graph::formula([&] {
    return transform_1d("hfft", Kind::real_inverse, conj(x), with_opposite_norm(options));
  });
}

Array ihfft(const Array& x, const FftOptions& options) {
  return graph::formula([&] {
    return conj(transform_1d("ihfft", Kind::real_forward, x, with_opposite_norm(options)));
  });
}

Array fft2(const Array& x, const FftnOptions& options) {
  return transform_nd("fft2", Kind::forward, x, options, {-2, -1});
}

Array ifft2(const Array& x, const FftnOptions& options) {
  return transform_nd("ifft2", Kind::inverse, x, options, {-2, -1});
}

Array rfft2(const Array& x, const FftnOptions& options) {
  return transform_nd("rfft2", Kind::real_forward, x, options, {-2, -1});
}

Array irfft2(const Array& x, const FftnOptions& options) {
  return transform_nd("irfft2", Kind::real_inverse, x, options, {-2, -1});
}

Array fftn(const Array& x, const FftnOptions& options) {
  return transform_nd("fftn", Kind::forward, x, options);
}

Array ifftn(const Array& x, const FftnOptions& options) {
  return transform_nd("ifftn", Kind::inverse, x, options);
}

Array rfftn(const Array& x, const FftnOptions& options) {
  return transform_nd("rfftn", Kind::real_forward, x, options);
}

Array irfftn(const Array& x, const FftnOptions& options) {
  return transform_nd("irfftn", Kind::real_inverse, x, options);
}

Array hfft2(const Array& x, const FftnOptions& options) {
  return hermitian_forward("hfft2", x, options, {-2, -1});
}

Array ihfft2(const Array& x, const FftnOptions& options) {
  return hermitian_inverse("ihfft2", x, options, {-2, -1});
}

Array hfftn(const Array& x, const FftnOptions& options) {
  return hermitian_forward("hfftn", x, options);
}

Array ihfftn(const Array& x, const FftnOptions& options) {
  return hermitian_inverse("ihfftn", x, options);
}

Array fftshift(const Array& x, const ShiftOptions& options) {
  return shift_halves("fftshift", x, options.axes, 1);
}

Array ifftshift(const Array& x, const ShiftOptions& options) {
  return shift_halves("ifftshift", x, options.axes, -1);
}

Array fftfreq(Count n, const FrequencyOptions& options) {
  return frequencies("fftfreq", n, false, options);
}

Array rfftfreq(Count n, const FrequencyOptions& options) {
  return frequencies("rfftfreq", n, true, options);
}

std::int64_t next_fast_len(Count target, const FastLengthOptions& options) {
  if (target == 0) return 0;
  core::check_length("next_fast_len", "target", target);
  static constexpr std::int64_t odd_primes[] = {3, 5, 7, 11};
  return least_smooth_multiple(1, target, std::span(odd_primes, options.real ? 2 : 4));
}

}  // namespace cisoid
