#include "cisoid/reduction.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "graph/run/prepared.hpp"
#include "graph/trace/formula.hpp"
#include "ops/accumulation.hpp"
#include "ops/operands.hpp"

namespace cisoid {
namespace {

using graph::Reduction;

// The checked axes of one reduction.
class Reducer {
 public:
  Reducer(std::string_view function, const Array& x, const Axes& axes, bool keepdims)
      : axes_(core::check_axes(function, x.ndim(), axes)), kept_shape_(x.shape()) {
    std::ranges::sort(axes_);
    for (int axis = 0; axis < x.ndim(); ++axis) {
      const bool reduced = std::ranges::binary_search(axes_, axis);
      if (reduced) count_ *= std::exchange(kept_shape_[axis], 1);
      if (!reduced || keepdims) result_shape_.push_back(kept_shape_[axis]);
    }
  }

  [[nodiscard]] const std::vector<int>& axes() const { return axes_; }

  // The elements that make each result.
  [[nodiscard]] std::int64_t count() const { return count_; }

  // As graph::reduce. Over an empty axis the two values are `empty_first` and `empty_second`.
  [[nodiscard]] std::pair<Array, Array> run(Reduction reduction, const Array& x,
                                            const Scalar& empty_first = 0,
                                            const Scalar& empty_second = 0) const {
    if (count_ != 0) return graph::reduce(reduction, x, axes_);
    return {graph::constant(empty_first, backend::wide_type(x.dtype()), kept_shape_, x.device()),
            graph::constant(empty_second, int64, kept_shape_, x.device())};
  }

  [[nodiscard]] Array total(const Array& x) const { return run(Reduction::sum, x).first; }

  [[nodiscard]] std::pair<Array, Array> product(const Array& x) const {
    return is_inexact(x.dtype()) ? run(Reduction::product, x, 0.5, 1)
                                 : run(Reduction::product, x, 1);
  }

  // A value that run() led to, with the result's type and shape.
  [[nodiscard]] Array finish(const Array& value, DType dtype) const {
    return reshape(ops::as_type(value, dtype), result_shape_);
  }

 private:
  std::vector<int> axes_;
  Shape kept_shape_;
  Shape result_shape_;
  std::int64_t count_ = 1;
};

enum class Spread { variance, deviation };

struct SpreadOptions {
  std::string_view function;
  Spread kind;
  VarianceOptions options;
};

Array spread(std::string_view function, Spread kind, const Array& x,
             const VarianceOptions& options) {
  const auto body = [](const SpreadOptions& all, const Array& x) {
    const auto& [function, kind, options] = all;
    const Reducer reducer(function, x, options.axis, options.keepdims);
    const DType dtype = core::real_type(options.dtype.value_or(core::inexact_type(x.dtype())));
    if (!is_inexact(dtype)) {
      core::fail<DTypeError>(function, "dtype is {}, but must be floating-point", name(dtype));
    }
    const double divisor = std::max(static_cast<double>(reducer.count()) - options.ddof, 0.0);
    // Two passes, since the sum of squares alone loses a small spread around a large mean.
    const Array values = ops::as_type(x, core::inexact_type(x.dtype()));
    const Array deviation = values - reducer.total(values) / reducer.count();
    const Array squares = is_complex(x.dtype()) ? square(real(deviation)) + square(imag(deviation))
                                                : square(deviation);
    const Array variance = reducer.total(squares) / divisor;
    return reducer.finish(kind == Spread::deviation ? sqrt(variance) : variance, dtype);
  };
  return graph::prepared(body, SpreadOptions{function, kind, options}, x);
}

enum class Wanted { value, position };

struct Extreme {
  std::string_view function;
  Reduction reduction;
  Wanted wanted;
  ReduceOptions options;
};

Array extreme(std::string_view function, Reduction reduction, Wanted wanted, const Array& x,
              const ReduceOptions& options) {
  const auto body = [](const Extreme& all, const Array& x) {
    const auto& [function, reduction, wanted, options] = all;
    const Reducer reducer(function, x, options.axis, options.keepdims);
    if (reducer.count() == 0) {
      core::fail(function, "shape {} has no elements along the reduced axes",
                 core::format_shape(x.shape()));
    }
    const auto [value, position] = reducer.run(reduction, x);
    return wanted == Wanted::value ? reducer.finish(value, x.dtype())
                                   : reducer.finish(position, int64);
  };
  return graph::prepared(body, Extreme{function, reduction, wanted, options}, x);
}

Array truth(std::string_view function, Reduction reduction, const Array& x,
            const ReduceOptions& options) {
  const auto body = [](const Extreme& all, const Array& x) {
    const Reducer reducer(all.function, x, all.options.axis, all.options.keepdims);
    const bool if_empty = all.reduction == Reduction::minimum;
    return reducer.finish(reducer.run(all.reduction, ops::as_type(x, bool_), if_empty).first,
                          bool_);
  };
  return graph::prepared(body, Extreme{function, reduction, Wanted::value, options}, x);
}

}  // namespace

Array sum(const Array& x, const SumOptions& options) {
  const auto body = [](const SumOptions& options, const Array& x) {
    const Reducer reducer("sum", x, options.axis, options.keepdims);
    const DType dtype = ops::check_total_type("sum", x, options.dtype);
    return reducer.finish(reducer.total(ops::terms(x, dtype)), dtype);
  };
  return graph::prepared(body, options, x);
}

Array mean(const Array& x, const SumOptions& options) {
  const auto body = [](const SumOptions& options, const Array& x) {
    const Reducer reducer("mean", x, options.axis, options.keepdims);
    const DType dtype =
        ops::check_total_type("mean", x, options.dtype.value_or(core::inexact_type(x.dtype())));
    return reducer.finish(reducer.total(ops::terms(x, dtype)) / reducer.count(), dtype);
  };
  return graph::prepared(body, options, x);
}

Array prod(const Array& x, const SumOptions& options) {
  const Reducer reducer("prod", x, options.axis, options.keepdims);
  const DType dtype = ops::check_total_type("prod", x, options.dtype);
  return graph::formula([&] {
    const auto [mantissa, exponent] = reducer.product(ops::terms(x, dtype));
    return reducer.finish(is_inexact(dtype) ? ldexp(mantissa, exponent) : mantissa, dtype);
  });
}

ScaledProduct scaled_prod(const Array& x, const ReduceOptions& options) {
  const Reducer reducer("scaled_prod", x, options.axis, options.keepdims);
  const std::vector<Array> parts = graph::formulas([&] {
    const auto [mantissa, exponent] = reducer.product(ops::terms(x, float64));
    return std::vector<Array>{reducer.finish(mantissa, mantissa.dtype()),
                              reducer.finish(exponent, int64)};
  });
  return {parts[0], parts[1]};
}

Array ScaledProduct::value() const { return ldexp(mantissa, exponent); }

Array var(const Array& x, const VarianceOptions& options) {
  return spread("var", Spread::variance, x, options);
}

Array std(const Array& x, const VarianceOptions& options) {
  return spread("std", Spread::deviation, x, options);
}

Array min(const Array& x, const ReduceOptions& options) {
  return extreme("min", Reduction::minimum, Wanted::value, x, options);
}

Array max(const Array& x, const ReduceOptions& options) {
  return extreme("max", Reduction::maximum, Wanted::value, x, options);
}

Array argmin(const Array& x, const ReduceOptions& options) {
  return extreme("argmin", Reduction::minimum, Wanted::position, x, options);
}

Array argmax(const Array& x, const ReduceOptions& options) {
  return extreme("argmax", Reduction::maximum, Wanted::position, x, options);
}

Array any(const Array& x, const ReduceOptions& options) {
  return truth("any", Reduction::maximum, x, options);
}

Array all(const Array& x, const ReduceOptions& options) {
  return truth("all", Reduction::minimum, x, options);
}

}  // namespace cisoid
