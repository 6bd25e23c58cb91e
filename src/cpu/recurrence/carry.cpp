#include "cpu/recurrence/carry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/cache.hpp"

namespace cisoid::cpu {
namespace {

using Wide = backend::DoubleDouble<double>;
using Matrix = backend::Matrix<Wide>;

core::Cache& tables() {
  static auto* const cache = new core::Cache(16 << 20);
  return *cache;
}

int64_t bytes_of(const Matrix& matrix) {
  return int64_t{sizeof(Wide)} * matrix.size() * matrix.size() + 64;
}

// Each column is where a step of silence takes one unit state.
Matrix state_matrix(const Cascade& cascade) {
  using Complex = backend::DoubleDouble<std::complex<double>>;
  const int states = cascade.states();
  const int order = cascade.order();
  Matrix matrix(cascade.is_complex() ? 2 * states : states);
  for (int column = 0; column < states; ++column) {
    Complex u;
    for (int section = column / order; section < cascade.sections(); ++section) {
      const int first = section * order;
      const auto b = [&](int k) {
        return Complex{
            {cascade.b(section)[k], cascade.is_complex() ? cascade.b(section, 1)[k] : 0}};
      };
      const auto minus_a = [&](int k) {
        return Complex{
            {-cascade.a(section)[k], cascade.is_complex() ? -cascade.a(section, 1)[k] : 0}};
      };
      const auto w = [&](int k) {
        const double factor = k < order ? 1 : cascade.centre(section);
        return Complex{first + std::min(k, order - 1) == column ? factor : 0};
      };
      const Complex v = b(0) * u + w(0);
      for (int k = 0; k < order; ++k) {
        const auto [high, low] = b(k + 1) * u + minus_a(k + 1) * v + w(k + 1);
        matrix(first + k, column) = {high.real(), low.real()};
        if (!cascade.is_complex()) continue;
        matrix(states + first + k, states + column) = {high.real(), low.real()};
        matrix(states + first + k, column) = {high.imag(), low.imag()};
        matrix(first + k, states + column) = {-high.imag(), -low.imag()};
      }
      u = v;
    }
  }
  return matrix;
}

// The state matrix to the powers 1, 2, 4 and so on, until they pass n or are negligible.
struct Squares {
  std::vector<Matrix> powers;
  bool has_settled = false;
  bool is_bounded = true;
};

Squares squares_of(const Cascade& cascade, int count) {
  // The recursion's errors grow as much as a section's state can, from 2^-53. Those of squaring
  // may grow as the cube of that, from 2^-106.
  constexpr double most_growth = 0x1p24;
  constexpr double negligible = 0x1p-56;
  Squares squares = {{state_matrix(cascade)}};
  const int size = squares.powers[0].size();
  // Sections differ in scale, so each entry is compared with its own peak.
  backend::Matrix<double> peaks(size);
  for (int k = 0; k < size; ++k) peaks(k, k) = 1;
  const auto section_of = [&](int k) { return k % cascade.states() / cascade.order(); };
  while (true) {
    const Matrix& power = squares.powers.back();
    squares.has_settled = true;
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        const double entry = std::abs(power(row, column).high);
        const double peak = peaks(row, column) = std::max(peaks(row, column), entry);
        squares.has_settled &= entry <= negligible * peak;
        squares.is_bounded &=
            std::isfinite(entry) && (entry <= most_growth || section_of(row) != section_of(column));
      }
    }
    if (squares.has_settled || !squares.is_bounded || std::ssize(squares.powers) == count) {
      return squares;
    }
    squares.powers.push_back(power * power);
  }
}

std::shared_ptr<const Squares> cached_squares(const Cascade& cascade, int64_t n) {
  const int count = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n)));
  core::Key key = cascade.key();
  key.add_all('s', count);
  return tables().get<Squares>(key, [&] {
    const auto made = std::make_shared<Squares>(squares_of(cascade, count));
    return core::Sized<Squares>{made, std::ssize(made->powers) * bytes_of(made->powers[0])};
  });
}

}  // namespace

std::optional<int64_t> settling_length(const Cascade& cascade, int64_t n) {
  const auto squares = cached_squares(cascade, n);
  if (!squares->is_bounded) return std::nullopt;
  return squares->has_settled ? int64_t{1} << (squares->powers.size() - 1) : n;
}

double table_cost(double states, int64_t n) {
  return 1e4 + 20 * std::pow(states, 3) * std::log2(static_cast<double>(n));
}

Transition::Transition(const Cascade& cascade, int64_t n, int64_t steps) {
  core::Key key = cascade.key();
  key.add_all('t', steps);
  matrix_ = tables().get<Matrix>(key, [&] {
    const auto squares = cached_squares(cascade, n);
    const std::vector<Matrix>& powers = squares->powers;
    const auto product = std::make_shared<Matrix>(powers[0].size());
    // Past the last power, nothing is left.
    if (steps >> powers.size() == 0) {
      for (int k = 0; k < product->size(); ++k) (*product)(k, k) = {1};
      for (std::size_t bit = 0; bit < powers.size(); ++bit) {
        if ((steps >> bit & 1) != 0) *product = *product * powers[bit];
      }
    }
    return core::Sized<Matrix>{product, bytes_of(*product)};
  });
}

void Transition::add(std::span<const double> earlier, std::span<double> later) const {
  const Matrix& matrix = *matrix_;
  const int size = matrix.size();
  for (int k = 0; k < std::ssize(later); ++k) {
    const int row = k % size;
    Wide sum = {later[k]};
    for (int column = 0; column < size; ++column) {
      const Wide& entry = matrix(row, column);
      if (entry.high != 0 || row == column) sum = sum + entry * Wide{earlier[k - row + column]};
    }
    later[k] = sum.high;
  }
}

}  // namespace cisoid::cpu
