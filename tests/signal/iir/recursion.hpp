// Recursive filters by their definition, one sample at a time in long double.
#pragma once

#include "cisoid/iir.hpp"
#include "signal/fixture.hpp"

namespace cisoid::test::reference {

// Sections of one order, with their states.
class Recursion {
 public:
  explicit Recursion(const Array& sos) {
    const Row all = Grid(sos).values;
    for (auto row = all.begin(); row != all.end(); row += 6)
      add({row, row + 3}, {row + 3, row + 6});
  }
  Recursion(const Array& b, const Array& a) { add(Grid(b).values, Grid(a).values); }

  [[nodiscard]] std::int64_t sections() const { return std::ssize(b_); }
  [[nodiscard]] std::int64_t order() const { return std::ssize(b_[0]) - 1; }

  // `state` holds each section's in turn, and is moved on.
  Row run(Row x, Row& state) const {
    for (std::int64_t s = 0; s < sections(); ++s) {
      Exact* z = state.data() + s * order();
      const Exact* b = b_[s].data();
      const Exact* a = a_[s].data();
      const std::int64_t last = order();
      for (Exact& sample : x) {
        const Exact u = sample;
        sample = b[0] * u + (last > 0 ? z[0] : 0);
        for (std::int64_t k = 1; k <= last; ++k) {
          z[k - 1] = b[k] * u - a[k] * sample + (k < last ? z[k] : 0);
        }
      }
    }
    return x;
  }

  [[nodiscard]] Grid from_rest(const Grid& x, int axis) const {
    return map_rows(x, axis, [&](const Row& row) {
      Row state(sections() * order());
      return run(row, state);
    });
  }

  // From the steady state of x[0]. By linearity that is the response to x - x[0], and a constant.
  [[nodiscard]] Row settled(Row x) const {
    const Exact level = x[0];
    Exact output = level;
    for (std::int64_t s = 0; s < sections(); ++s) {
      output *= std::reduce(b_[s].begin(), b_[s].end()) / std::reduce(a_[s].begin(), a_[s].end());
    }
    for (Exact& sample : x) sample -= level;
    Row state(sections() * order());
    x = run(x, state);
    for (Exact& sample : x) sample += output;
    return x;
  }

  [[nodiscard]] Grid both_ways(const Grid& x, int axis, PadType padtype, std::int64_t pad) const {
    return map_rows(x, axis, [&](const Row& row) {
      const std::int64_t last = std::ssize(row) - 1;
      Row y;
      for (std::int64_t k = -pad; k <= last + pad; ++k) {
        const std::int64_t end = std::clamp<std::int64_t>(k, 0, last);
        const Exact image = row[2 * end - k];
        y.push_back(padtype == PadType::even  ? image
                    : padtype == PadType::odd ? row[end] + (row[end] - image)
                                              : row[end]);
      }
      for (int pass = 0; pass < 2; ++pass) std::ranges::reverse(y = settled(y));
      return Row(y.begin() + pad, y.end() - pad);
    });
  }

 private:
  void add(Row b, Row a) {
    const Exact first = a[0];
    for (Row* part : {&b, &a}) {
      part->resize(std::max(b.size(), a.size()));
      for (Exact& value : *part) value /= first;
    }
    b_.push_back(b);
    a_.push_back(a);
  }

  std::vector<Row> b_;
  std::vector<Row> a_;
};

}  // namespace cisoid::test::reference
