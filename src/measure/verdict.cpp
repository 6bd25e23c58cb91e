#include "measure/verdict.hpp"

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "graph/trace/nodes.hpp"
#include "measure/inputs.hpp"

namespace cisoid::signal {

Array fisher_z(const Array& coefficient, const Array& count, const Operand& doubt) {
  const Array r = clip(coefficient, 0, 1);
  return log(1 + 2 * r / add(1 - r + square(6 / count), doubt)) / 2;
}

Array standard_error(const Array& z, const Array& freedom) {
  return sqrt(1 / freedom + square(0.07 * z));
}

Array farthest(const Array& lag) { return maximum(abs(slice(lag, {0, 1})), abs(slice(lag, {-1}))); }

Array vertex(const Array& before, const Array& peak, const Array& after) {
  const Array place = (after - before) / (2 * (2 * peak - after - before));
  return where(isfinite(place), clip(place, -0.5, 0.5), 0);
}

Decision decide(const std::vector<Verdict>& verdicts) {
  constexpr double same_peak = 0.55;  // Of the coefficient.
  // These are (rows, versions), with 0 for what is negative or NaN.
  const auto column = [&](const auto& of) {
    std::vector<Array> columns;
    for (const Verdict& verdict : verdicts) {
      const Array x = astype(std::invoke(of, verdict), float64);
      columns.push_back(where(x > 0, x, 0));
    }
    return concatenate(columns, {1});
  };
  const Array claims = column(&Verdict::claim);
  const Array first = argmax(claims, {1, true});
  const auto of_version = [&](const Array& version, const auto& of) {
    Array chosen = std::invoke(of, verdicts.front());
    for (std::size_t k = 1; k < verdicts.size(); ++k) {
      chosen = where(version == static_cast<int>(k), std::invoke(of, verdicts[k]), chosen);
    }
    return chosen;
  };
  const Array lag = of_version(first, &Verdict::lag);
  const ReduceOptions in_rows = {.axis = 1, .keepdims = true};
  const auto is_same = [&](const Verdict& other) {
    const auto support = [&](const Verdict& v) {
      return v.coefficient_at(other.lag) / v.coefficient_at(v.lag);
    };
    return farthest(other.lag - lag) <= 1 || of_version(first, support) > same_peak;
  };
  const Array agrees = column(is_same) > 0;

  const Array dissent = max(where(agrees, 0, claims), in_rows) / graph::gather(claims, first, 1);
  const Array margin = max(where(agrees, column(&Verdict::margin), 0), in_rows);
  const Array version = argmax(where(agrees, column(&Verdict::evidence), -1), {1, true});
  return {version, graph::stored(of_version(version, &Verdict::lag)),
          where(margin > 0, margin * (1 - square(square(dissent))), 0)};
}

Array confidence_of(const Array& margin) {
  return where(margin > 0, 1 - power(0.5, square(margin / 2)), 0);
}

}  // namespace cisoid::signal
