// Gustafsson's method: the two passes start from the states that bring the results of going
// forwards first and of going backwards first nearest to each other, in least squares.
//
// Let H filter from rest, R reverse, and O's columns be the outputs that each unit state gives with
// no input. With S = H R O, the states s add [R S, R O] s to the forwards-first result, and
// M s = [R S - O, R O - S] s to the difference. Both are zero but within an impulse response of the
// ends, so only those rows are kept. The host makes M's columns orthonormal and does the same to
// the others, which leaves the device one projection and one sum.
#include <algorithm>
#include <cmath>
#include <span>

#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "core/check.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "ops/operands.hpp"
#include "signal/common/operands.hpp"
#include "signal/iir/zero_phase.hpp"

namespace cisoid::signal {
namespace {

using graph::Numbers;
using graph::TableRequest;
using platform::Extended;

constexpr std::int64_t max_order = 1024;  // The host's work grows as its cube.

Extended conjugate(Extended x) { return x; }
Wide conjugate(Wide x) { return std::conj(x); }

// T is Extended for a real filter, which is four times as quick, and otherwise Wide.
template <typename T>
class Equations {
 public:
  explicit Equations(const Section& section) : b_(narrowed(section.b)), a_(narrowed(section.a)) {}

  // How many outputs a state reaches, or `most` if that is fewer.
  [[nodiscard]] std::int64_t reach(std::int64_t most) const {
    constexpr Extended negligible = 0x1p-128L;  // As a share of the peak's square.
    std::vector<T> state = unit_state();
    Extended peak = 0;
    std::int64_t last = 0;
    for (std::int64_t k = 0; k < most; ++k) {
      const Extended power = std::norm(step(state, 0));
      peak = std::max(peak, power);
      if (!(power < negligible * peak)) last = k;
      if (k >= last + order()) return k;
    }
    return most;
  }

  // (2, 2 * order, rows): what takes the difference to coordinates, and those to the correction.
  // The states reach `reach` rows from each end.
  [[nodiscard]] Numbers solve(std::int64_t rows, std::int64_t reach) const {
    std::vector<Column> columns = unknowns(rows, reach);
    const std::int64_t rank = orthonormalise(columns, 0, {0, rows});
    // States that leave the difference alone are taken out, for the solution of least norm.
    orthonormalise(columns, rank, {2 * rows, 2 * order()});
    Numbers table(4 * order() * rows);
    for (std::int64_t k = 0; k < rank; ++k) {
      for (std::int64_t null = rank; null < 2 * order(); ++null) {
        remove(columns[k], columns[null], {2 * rows, 2 * order()});
      }
      for (std::int64_t i = 0; i < rows; ++i) {
        table[k * rows + i] = std::complex<double>(conjugate(columns[k][i]));
        table[(2 * order() + k) * rows + i] = std::complex<double>(columns[k][rows + i]);
      }
    }
    return table;
  }

 private:
  using Column = std::vector<T>;  // What one unknown adds to the difference, result and states.
  struct Rows {
    std::int64_t first;
    std::int64_t count;
  };

  static std::vector<T> narrowed(const std::vector<Wide>& values) {
    if constexpr (std::same_as<T, Wide>) {
      return values;
    } else {
      std::vector<T> parts(values.size());
      std::ranges::transform(values, parts.begin(), [](Wide value) { return value.real(); });
      return parts;
    }
  }

  [[nodiscard]] std::int64_t order() const { return std::ssize(b_) - 1; }

  [[nodiscard]] std::vector<T> unit_state() const {
    std::vector<T> state(order() + 1);
    state[0] = 1;
    return state;
  }

  T step(std::vector<T>& state, T input) const {
    const T output = b_[0] * input + state[0];
    for (std::int64_t k = 1; k <= order(); ++k) {
      state[k - 1] = b_[k] * input - a_[k] * output + state[k];
    }
    return output;
  }

  [[nodiscard]] std::vector<Column> unknowns(std::int64_t rows, std::int64_t reach) const {
    // Each column of O is the one before it, delayed.
    std::vector<T> response(reach);
    std::vector<T> state = unit_state();
    for (T& value : response) value = step(state, 0);
    std::vector<Column> columns(2 * order(), Column(2 * rows + 2 * order()));
    for (std::int64_t k = 0; k < order(); ++k) {
      Column& forwards = columns[k];
      Column& backwards = columns[order() + k];
      forwards[2 * rows + k] = backwards[2 * rows + order() + k] = 1;
      std::ranges::fill(state, T());
      for (std::int64_t i = reach; i-- > 0;) {
        const T once = i < k ? T() : response[i - k];
        const T twice = step(state, once);
        forwards[i] = twice - once;
        forwards[rows + i] = twice;
        backwards[rows - 1 - i] = once - twice;
        backwards[2 * rows - 1 - i] = once;
      }
    }
    return columns;
  }

  static T inner(const Column& u, const Column& v, Rows rows) {
    T sum = 0;
    for (std::int64_t i = rows.first; i < rows.first + rows.count; ++i) {
      sum += conjugate(u[i]) * v[i];
    }
    return sum;
  }

  static void remove(Column& column, const Column& unit, Rows rows) {
    const T share = inner(unit, column, rows);
    if (share == T()) return;
    for (std::size_t i = 0; i < column.size(); ++i) column[i] -= share * unit[i];
  }

  // Gram-Schmidt on some rows, largest column first. Returns the first that rounding alone is left
  // of.
  static std::int64_t orthonormalise(std::vector<Column>& columns, std::int64_t first, Rows rows) {
    Extended least = 0x1p-52L;
    for (std::int64_t k = first; k < std::ssize(columns); ++k) {
      const std::span rest = std::span(columns).subspan(k);
      Extended norm = 0;
      for (Column& column : rest) {
        const Extended own = std::sqrt(std::real(inner(column, column, rows)));
        if (own <= norm) continue;
        norm = own;
        column.swap(rest.front());
      }
      if (norm <= least) return k;
      if (first == 0) least = std::max(least, 0x1p-52L * norm);
      for (T& value : rest.front()) value /= norm;
      for (Column& column : rest.subspan(1)) remove(column, rest.front(), rows);
    }
    return std::ssize(columns);
  }

  std::vector<T> b_;
  std::vector<T> a_;
};

auto with_equations(const TableRequest& request, const std::vector<Numbers>& coefficients,
                    const auto& use) {
  const Section section = sections_of(request, coefficients).front();
  return is_complex(request.dtype) ? use(Equations<Wide>(section))
                                   : use(Equations<Extended>(section));
}

// The parameter is the most that it may be.
Numbers reach_table(const TableRequest& request, const std::vector<Numbers>& coefficients) {
  return with_equations(request, coefficients, [&](const auto& equations) {
    return Numbers{static_cast<double>(equations.reach(request.parameters[0]))};
  });
}

// The parameters are the most that the reach may be, and what it was found to be.
Numbers solution_table(const TableRequest& request, const std::vector<Numbers>& coefficients) {
  const std::int64_t reach = request.parameters[1];
  return with_equations(request, coefficients, [&](const auto& equations) {
    if (equations.reach(request.parameters[0]) > reach) {
      core::fail(request.function,
                 "the impulse response has grown since this call was prepared; prepare it again");
    }
    return equations.solve(request.shape.back(), reach);
  });
}

}  // namespace

Array filter_by_gustafsson(const Coefficients& coefficients, const Array& x,
                           const FiltfiltOptions& options) {
  const std::string_view function = coefficients.function();
  const int axis = check_signal(coefficients, x, options.axis);
  const std::int64_t n = x.shape()[axis];
  const std::int64_t irlen = core::check_length(function, "irlen", options.irlen.value_or(n + 1));
  if (coefficients.order() > max_order) {
    core::fail(function, "the order is {}, and method gust takes up to {}; use method pad",
               coefficients.order(), max_order);
  }
  const DType dtype = coefficients.result_type({x}, options.dtype);
  const Filter filter = make_filter(coefficients, dtype, x.device());

  return graph::formula([&] {
    const auto forwards = [&](const Array& samples) {
      return run_filter(filter, samples, axis, {}).y;
    };
    const auto backwards = [&](const Array& samples) {
      return flip(forwards(flip(samples, axis)), axis);
    };
    const Array samples = ops::as_type(x, dtype);
    const Array y = backwards(forwards(samples));
    if (x.size() == 0 || coefficients.order() == 0) return y;

    const std::int64_t most = n > 2 * irlen ? irlen : n;
    const auto reach = static_cast<std::int64_t>(
        graph::current_values(coefficients.table(reach_table, {}, float64, Device::cpu(), {most}))
            .front()
            .real());
    const std::int64_t rows = std::min(2 * reach, n);
    Shape shape(x.ndim() + 1, 1);
    shape[0] = 2 * coefficients.order();
    shape[axis + 1] = rows;
    const Array solution =
        coefficients.table(solution_table, {2, shape[0], rows}, float64, x.device(), {most, reach});

    // The first half of the rows and the last, moved to the ends of another length.
    const auto at_ends = [&](const Array& values, std::int64_t length) {
      if (rows == n) return values;
      return excerpt(slice(values, {0, reach}, axis), {{axis, 0, length}}) +
             excerpt(slice(values, {-reach}, axis), {{axis, reach - length, length}});
    };
    const Array difference = at_ends(forwards(backwards(samples)) - y, rows);
    const Array coordinates =
        sum(reshape(solution[0], shape) * difference, {.axis = axis + 1, .keepdims = true});
    const Array correction = sum(reshape(solution[1], shape) * coordinates, {.axis = 0});
    return y + at_ends(ops::as_type(correction, dtype), n);
  });
}

}  // namespace cisoid::signal
