// Cosine and sine transforms as Fourier transforms of rearranged samples, by Makhoul's method. The
// rearranging and the twiddle factors go into the transform's loads and stores.
//
// A sine transform of type 2 to 4 is the cosine one with one side reversed and every other sign on
// the other side changed.
#include "cisoid/cosine.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "graph/run/prepared.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "ops/axes.hpp"
#include "ops/fft/pairs.hpp"
#include "ops/fft/real.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using ops::Period;
using std::numbers::sqrt2;

enum class Basis { cosine, sine };
enum class Direction { forward, inverse };

// A transform in the forward direction. An inverse is one too, of another type and norm.
struct Transform {
  Basis basis;
  std::int64_t type;
  std::vector<Period> periods;
  Norm norm;
  bool orthogonal;
};

// One axis of it, for real samples that have its length there.
struct Stage {
  bool is_sine;
  int axis;
  std::int64_t n;
  double scale;
  double end_weight;  // The square root of 2 for an orthogonal matrix, and otherwise 1.
};

// gain * exp(i pi (start + k step)), with first_gain for k = 0.
struct Twiddles {
  std::int64_t count;
  double start;
  double step;
  double gain;
  double first_gain = gain;
};

// The twiddles in x's precision, to multiply it along an axis.
Array twiddles_for(const Array& x, int axis, const Twiddles& twiddles) {
  const auto formula = [&](DType real_type, Device device) {
    const Array k = ops::positions(twiddles.count, device);
    const Array phase = astype(k, real_type) * (std::numbers::pi * twiddles.step) +
                        std::numbers::pi * twiddles.start;
    const Array first = graph::constant(twiddles.first_gain, real_type, k.shape(), device);
    return make_complex(cos(phase), sin(phase)) * where(k == 0, first, twiddles.gain);
  };
  const DType dtype = core::complex_type(x.dtype());
  // The host makes a short table sooner than a GPU compiles its kernel.
  const Device maker = twiddles.count > 4096 ? x.device() : Device::cpu();
  const auto make = [&] {
    return graph::formula([&] { return astype(formula(float64, maker), dtype); }).to(x.device());
  };
  // A longer table would not stay in the cache.
  constexpr std::int64_t longest_table = 1 << 20;
  return ops::along(twiddles.count > longest_table
                        ? formula(core::real_type(dtype), x.device())
                        : graph::cached_table(core::Key(std::string_view("dct"), twiddles), dtype,
                                              x.device(), make),
                    axis, x.ndim());
}

// x from `start` on, in an axis of `length` zeros.
Array placed(const Array& x, int axis, std::int64_t start, std::int64_t length) {
  Shape before(x.ndim());
  Shape shape = x.shape();
  before[axis] = start;
  shape[axis] = length;
  return graph::pad_zeros(x, before, shape);
}

// The even samples in order, and then the odd ones backwards.
Array folded(const Array& x, int axis, bool negate_odd) {
  const std::int64_t n = x.shape()[axis];
  const Array even = ops::extend(ops::alternate(x, axis, 0), axis, n);
  const Array odd = placed(flip(ops::alternate(x, axis, 1), axis), axis, (n + 1) / 2, n);
  return negate_odd ? even - odd : even + odd;
}

// Undoes `folded`, given its two parts.
Array unfolded(const Array& even, const Array& odd_backwards, int axis, bool negate_odd) {
  Shape shape = even.shape();
  shape[axis] += odd_backwards.shape()[axis];
  Strides strides = core::contiguous_strides(shape);
  const std::int64_t one_sample = strides[axis];
  strides[axis] *= 2;
  const Array odd = flip(odd_backwards, axis);
  return graph::assemble(shape, {{even, {even.shape(), strides, 0}},
                                 {negate_odd ? -odd : odd, {odd.shape(), strides, one_sample}}});
}

// A part of the spectrum of x with zeros in place of its mirror image. The known ways to halve this
// length lose digits as the length grows.
Array type_1(const Array& x, const Stage& stage) {
  const auto [is_sine, axis, n, scale, end_weight] = stage;
  if (is_sine) {
    const Period period{axis, 2 * (n + 1)};
    const Array bins = ops::bins_from_real(placed(x, axis, 1, period.length), {&period, 1});
    return slice(imag(bins), {1, n + 1}, axis) * (-2 * scale);
  }
  const Array k = ops::along(ops::positions(n, x.device()), axis, x.ndim());
  const Array is_end = k == 0 || k == n - 1;
  const auto weights = [&](double at_ends, double between) {
    return where(is_end, graph::constant(at_ends, x.dtype(), k.shape(), k.device()), between);
  };
  const Period period{axis, 2 * (n - 1)};
  return real(ops::bins_from_real(x * weights(end_weight, 2), {&period, 1})) *
         weights(scale / end_weight, scale);
}

// A real transform would do half the arithmetic, but takes longer: each of its bins holds two
// distant outputs, which then need a pass of their own.
Array type_2(const Array& x, const Stage& stage) {
  const auto [is_sine, axis, n, scale, end_weight] = stage;
  const Twiddles after{n, 0, -0.5 / static_cast<double>(n), 2 * scale, 2 * scale / end_weight};
  const Array y = real(graph::transform(folded(x, axis, is_sine), {axis}, false) *
                       twiddles_for(x, axis, after));
  return is_sine ? copy(flip(y, axis)) : y;
}

Array type_3(const Array& samples, const Stage& stage) {
  const auto [is_sine, axis, n, scale, end_weight] = stage;
  const Array x = is_sine ? flip(samples, axis) : samples;
  const std::int64_t bins = n / 2 + 1;
  const std::int64_t evens = (n + 1) / 2;
  const Array mirrored = placed(flip(slice(x, {evens}, axis), axis), axis, 1, bins);
  const Twiddles before{bins, 0, 0.5 / static_cast<double>(n), scale, scale * end_weight};
  const Period period{axis, n};
  const Array y = ops::real_from_bins(
      make_complex(slice(x, {0, bins}, axis), -mirrored) * twiddles_for(x, axis, before),
      {&period, 1}, 1);
  return unfolded(slice(y, {0, evens}, axis), slice(y, {evens}, axis), axis, is_sine);
}

Array type_4(const Array& x, const Stage& stage) {
  const auto [is_sine, axis, n, scale, end_weight] = stage;
  const double step = -1 / static_cast<double>(n);
  if (n % 2 != 0) {
    const Array z = folded(x, axis, !is_sine) * twiddles_for(x, axis, {n, 0, step, 1});
    const Array y = real(graph::transform(z, {axis}, false) *
                         twiddles_for(x, axis, {n, step / 4, step / 2, 2 * scale}));
    return is_sine ? copy(flip(y, axis)) : y;
  }
  // At an even length, the two parts of the fold share a transform of half the length.
  const Array even = ops::alternate(x, axis, 0);
  const Array odd = flip(ops::alternate(x, axis, 1), axis);
  const Array z = (is_sine ? make_complex(odd, even) : make_complex(even, odd)) *
                  twiddles_for(x, axis, {n / 2, 0, step, 1});
  const Array y = graph::transform(z, {axis}, false) *
                  twiddles_for(x, axis, {n / 2, step / 4, step, 2 * scale});
  return unfolded(real(y), imag(y), axis, !is_sine);
}

Array transform_part(const Transform& transform, Array x) {
  const bool is_sine = transform.basis == Basis::sine;
  const std::int64_t extra = transform.type != 1 ? 0 : is_sine ? 1 : -1;
  for (const auto& [axis, n] : transform.periods) {
    const double period = 2 * static_cast<double>(n + extra);
    const double scale = transform.norm == Norm::backward ? 1
                         : transform.norm == Norm::ortho  ? 1 / std::sqrt(period)
                                                          : 1 / period;
    const Array used = ops::extend(slice(x, {0, n}, axis), axis, n);
    x = std::array{type_1, type_2, type_3, type_4}[transform.type - 1](
        used, {is_sine, axis, n, scale, transform.orthogonal ? sqrt2 : 1});
  }
  return x;
}

Array run(std::string_view function, Direction direction, Transform transform, const Array& x) {
  if (transform.type < 1 || transform.type > 4) {
    core::fail(function, "type is {}, but must be 1, 2, 3 or 4", transform.type);
  }
  if (transform.periods.empty()) return copy(x);
  Shape shape = x.shape();
  const std::int64_t least = transform.type == 1 && transform.basis == Basis::cosine ? 2 : 1;
  for (const auto& [axis, n] : transform.periods) {
    if (n < least) {
      core::fail(function, "the length on axis {} is {}, but type {} needs at least {}", axis, n,
                 transform.type, least);
    }
    shape[axis] = n;
  }
  core::check_shape(function, shape);
  if (x.size() == 0) return graph::constant(0, core::inexact_type(x.dtype()), shape, x.device());

  if (direction == Direction::inverse) {
    if (transform.type == 2 || transform.type == 3) transform.type = 5 - transform.type;
    if (transform.norm != Norm::ortho) {
      transform.norm = transform.norm == Norm::backward ? Norm::forward : Norm::backward;
    }
  }
  const auto body = [](const Transform& transform, const Array& x) {
    if (is_complex(x.dtype())) {
      return make_complex(transform_part(transform, real(x)), transform_part(transform, imag(x)));
    }
    return transform_part(transform, ops::as_type(x, core::inexact_type(x.dtype())));
  };
  return graph::prepared(body, transform, x);
}

template <typename Options>
Transform described(Basis basis, const Options& options, std::vector<Period> periods) {
  return {basis, options.type, std::move(periods), options.norm,
          options.orthogonalize.value_or(options.norm == Norm::ortho)};
}

Array transform_1d(std::string_view function, Basis basis, Direction direction, const Array& x,
                   const DctOptions& options) {
  const int axis = core::check_axis(function, x, options.axis);
  return run(function, direction,
             described(basis, options, {{axis, options.n.value_or(x.shape()[axis])}}), x);
}

Array transform_nd(std::string_view function, Basis basis, Direction direction, const Array& x,
                   const DctnOptions& options) {
  const std::vector<int> axes = core::check_axes(function, x.ndim(), options.axes);
  const Shape lengths = options.s.has_value() ? options.s.value() : Shape(axes.size(), -1);
  if (lengths.size() > axes.size() || (lengths.size() < axes.size() && options.axes.has_value())) {
    core::fail(function, "s is {}, but must have one length for each of the {} axes",
               core::format_shape(lengths), axes.size());
  }
  std::vector<Period> periods;
  auto axis = axes.end() - std::ssize(lengths);
  for (const std::int64_t n : lengths) {
    periods.push_back({*axis, n == -1 ? x.shape()[*axis] : n});
    ++axis;
  }
  return run(function, direction, described(basis, options, std::move(periods)), x);
}

}  // namespace

Array dct(const Array& x, const DctOptions& options) {
  return transform_1d("dct", Basis::cosine, Direction::forward, x, options);
}

Array dctn(const Array& x, const DctnOptions& options) {
  return transform_nd("dctn", Basis::cosine, Direction::forward, x, options);
}

Array idct(const Array& x, const DctOptions& options) {
  return transform_1d("idct", Basis::cosine, Direction::inverse, x, options);
}

Array idctn(const Array& x, const DctnOptions& options) {
  return transform_nd("idctn", Basis::cosine, Direction::inverse, x, options);
}

Array dst(const Array& x, const DctOptions& options) {
  return transform_1d("dst", Basis::sine, Direction::forward, x, options);
}

Array dstn(const Array& x, const DctnOptions& options) {
  return transform_nd("dstn", Basis::sine, Direction::forward, x, options);
}

Array idst(const Array& x, const DctOptions& options) {
  return transform_1d("idst", Basis::sine, Direction::inverse, x, options);
}

Array idstn(const Array& x, const DctnOptions& options) {
  return transform_nd("idstn", Basis::sine, Direction::inverse, x, options);
}

}  // namespace cisoid
