// Recursive filters, one row and one sample at a time, in extended precision.
#include <complex>

#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"
#include "platform/wide.hpp"

namespace cisoid::cpu {
namespace {

using Wide = std::complex<platform::Extended>;

template <typename T>
Wide read(AnyParts parts, int64_t k, bool has_imag) {
  return {reinterpret_cast<T*>(parts.re)[k], has_imag ? reinterpret_cast<T*>(parts.im)[k] : 0};
}

template <typename T>
void write(AnyParts parts, int64_t k, Wide value) {
  reinterpret_cast<T*>(parts.re)[k] = static_cast<T>(value.real());
  reinterpret_cast<T*>(parts.im)[k] = static_cast<T>(value.imag());
}

class RecurrencePass final : public backend::Executable {
 public:
  explicit RecurrencePass(const backend::Recurrence& filter)
      : filter_(filter),
        last_(static_cast<int>(filter.load.shape.size()) - 1),
        load_(filter.load, no_axis, last_),
        store_(filter.store, no_axis, last_),
        grid_(filter.load.shape, 0, last_) {
    if (filter.initial_state) initial_.emplace(*filter.initial_state, last_, last_ + 1);
    if (filter.final_state) final_.emplace(*filter.final_state, last_, last_ + 1);
  }

  void run(const backend::Bindings& bindings) const override {
    const int terms = 2 * (filter_.order + 1) * filter_.sections;
    const void* const given = bindings.buffers[filter_.coefficients_buffer];
    std::vector<Wide> coefficients(terms);
    for (int k = 0; k < terms; ++k) {
      coefficients[k] = filter_.coefficients_dtype == float64
                            ? Wide(static_cast<const double*>(given)[k])
                            : Wide(static_cast<const std::complex<double>*>(given)[k]);
    }
    for (auto at = coefficients.begin(); at != coefficients.end();) {
      const Wide leading = at[filter_.order + 1];
      for (int k = 0; k < 2 * (filter_.order + 1); ++k) *at++ /= leading;
    }
    const bool is_single = core::real_type(result_dtype(filter_.load)) == float32;
    parallel_ranges(1, grid_.cells(), [&](int /*thread*/, int64_t first, int64_t last) {
      for (int64_t row = first; row < last; ++row) {
        is_single ? filter_row<float>(bindings, coefficients, row)
                  : filter_row<double>(bindings, coefficients, row);
      }
    });
  }

  [[nodiscard]] backend::Description describe() const override { return {"in sequence"}; }
  [[nodiscard]] int64_t footprint_bytes() const override {
    return 2 * (load_.footprint_bytes() + store_.footprint_bytes());
  }

 private:
  template <typename T>
  void filter_row(const backend::Bindings& bindings, const std::vector<Wide>& coefficients,
                  int64_t row) const {
    const int order = filter_.order;
    const int states = filter_.sections * order;
    const bool has_imag = is_complex(result_dtype(filter_.load));
    const ComplexArrays<double> parts(1, std::max<int64_t>(block_points, states));
    const AnyParts values = parts[0];
    std::vector<int64_t> origin(last_ + 2);
    grid_.locate(row, origin);
    const Tile state_tile = {origin.data(), {last_, filter_.sections}, {last_ + 1, order}};
    std::vector<Wide> z(states);
    if (initial_) {
      Evaluator(*initial_, bindings).run(state_tile, {}, values);
      for (int k = 0; k < states; ++k) z[k] = read<double>(values, k, has_imag);
    }
    Evaluator load(load_, bindings);
    Evaluator store(store_, bindings);
    const int64_t n = filter_.load.shape.back();
    for (; origin[last_] < n; origin[last_] += block_points) {
      stop_if_asked();
      const Tile tile = {origin.data(), {}, {last_, std::min(block_points, n - origin[last_])}};
      const AnyParts x = load.run_block(tile);
      for (int64_t i = 0; i < tile.inner.count; ++i) {
        Wide u = read<T>(x, i, has_imag);
        for (int section = 0; section < filter_.sections; ++section) {
          const Wide* const b = coefficients.data() + 2 * (order + 1) * section;
          const Wide* const a = b + order + 1;
          Wide* const state = z.data() + section * order;
          const auto times = [&](Wide p, Wide q) { return has_imag ? p * q : p.real() * q.real(); };
          const Wide v = times(b[0], u) + state[0];
          for (int k = 1; k <= order; ++k) {
            state[k - 1] = times(b[k], u) - times(a[k], v) + (k < order ? state[k] : 0);
          }
          u = v;
        }
        write<T>(values, i, u);
      }
      store.run_block(tile, {&values, 1});
    }
    origin[last_] = 0;
    if (final_) {
      for (int k = 0; k < states; ++k) write<double>(values, k, z[k]);
      Evaluator(*final_, bindings).run(state_tile, {&values, 1});
    }
  }

  backend::Recurrence filter_;
  int last_;
  Routine load_;
  Routine store_;
  std::optional<Routine> initial_;
  std::optional<Routine> final_;
  Grid grid_;
};

}  // namespace

std::unique_ptr<backend::Executable> prepare(const backend::Recurrence& recurrence) {
  return std::make_unique<RecurrencePass>(recurrence);
}

}  // namespace cisoid::cpu
