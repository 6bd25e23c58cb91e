// Seeded random formulas: fused on a device, each equals its steps run one by one on the CPU.
#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(RandomFormulas);

// Its choices depend only on the seed and on shapes, so it is the same formula traced or not.
class RandomFormula {
 public:
  explicit RandomFormula(unsigned seed) : random_(seed) {}

  std::vector<Array> operator()(const Array& input) {
    values_ = {input};
    const std::int64_t most_points = std::max<std::int64_t>(4000, 2 * input.size());
    for (int steps = 3 + below(7); steps > 0; --steps) {
      const Array x = below(4) == 0 ? any_value() : values_.back();
      values_.push_back(x.size() > most_points ? slice(ravel(x), {.step = 7}) : step(x));
    }
    return {values_.back(), any_value()};
  }

  std::string steps_taken;

 private:
  int below(std::int64_t limit) { return static_cast<int>(random_() % limit); }
  Array any_value() { return values_[below(std::ssize(values_))]; }

  // An earlier value that broadcasts against x.
  Array partner(const Array& x) {
    const Array other = any_value();
    return other.shape() == x.shape() ? other : slice(x, {0, 1}, below(x.ndim()));
  }

  Array step(const Array& x) {
    const int axis = below(x.ndim());
    const std::int64_t n = x.shape()[axis];
    const int kind = below(31);
    steps_taken += fmt::format(" {}(axis {})", kind, axis);
    switch (kind) {
      case 0: return x + partner(x) * 0.5;
      case 1: return x * conj(partner(x)) / (1 + abs(x));
      case 2: return flip(x, axis);
      case 3: return swapaxes(x, axis, below(x.ndim()));
      case 4: return slice(x, {below(n), {}, 1 + below(3)}, axis);
      case 5: return reshape(x, {-1, n});
      case 6: return roll(x, below(9) - 4, {axis});
      case 7: return pad(x, {{below(3), below(2)}});
      case 8: return pad(x, {{below(2), below(3)}}, {PadMode::symmetric});
      case 9: return concatenate({x, flip(x) * 2}, {axis});
      case 10: return fft(x, {.axis = axis, .norm = "ortho"});
      case 11: return ifft(x, {.n = 1 << below(6), .axis = axis, .norm = "ortho"});
      case 12: return ifft(fft(x, {.axis = axis}) * partner(x), {.axis = axis}) / x.size();
      case 13: return ifft(fft(x, {.axis = axis}) + fft(flip(x), {.axis = axis}), {.axis = axis});
      case 14: return x + mean(x, {.axis = axis, .keepdims = true});
      case 15: return max(abs(x), {axis, true});
      case 16: return cumsum(x, {axis}) / n;
      case 17: return hilbert(real(x), {.axis = axis});
      case 18: return upfirdn(array({0.5, 1.0, 0.25}, {.device = x.device()}), x, 1 + below(3), 2);
      case 19: return take(x, arange(n + 1, {.device = x.device()}) * 3, {axis, "wrap"});
      case 20: return x.ndim() > 3 ? x[0] : windows(x, axis);
      case 21: {
        Shape twice = x.shape();
        twice.insert(twice.begin() + axis, 2);
        return x.ndim() > 3 ? x[0] : broadcast_to(expand_dims(x, axis), twice) * 3;
      }
      case 22: return fft(sum(windows(x, axis), {.axis = -1}), {.norm = "ortho"});
      case 23: return cumsum(min(windows(abs(x), axis), {-1}), {axis}) / n;
      case 24: {
        const Array centred = x - mean(x, {.axis = -1, .keepdims = true});
        return centred / (1 + std(x, {.axis = -1, .keepdims = true}));
      }
      case 25: {
        const Array weights = exp(real(x) - max(real(x), {axis, true}));
        return weights / sum(weights, {.axis = axis, .keepdims = true});
      }
      case 26: {
        const Array y = log(1 + abs(x));
        return roll(y, 1, {axis}) + flip(y) - y * sin(real(partner(x)));
      }
      case 27: {
        const Array y = fft(x, {.n = x.shape().back() + 2, .norm = "ortho"});
        return slice(y, {2}, -1) - 2 * slice(y, {1, -1}, -1) + slice(y, {0, -2}, -1);
      }
      case 28: return overwritten(x, axis);
      case 29: return swapaxes(cumsum(x, {-1}), -1, axis) / x.shape().back();
      default: {
        Array y = x + 1;
        slice(y, {.step = 2}, axis).assign(slice(flip(y), {.step = 2}, axis));
        return y;
      }
    }
  }

  Array windows(const Array& x, int axis) {
    const std::int64_t longest = std::min<std::int64_t>(x.shape()[axis], x.size() > 4000 ? 3 : 40);
    return sliding_window_view(x, {1 + below(longest)}, {axis});
  }

  // Writes to parts of one array in turn, while some of its old values are still wanted.
  Array overwritten(const Array& x, int axis) {
    const std::int64_t n = x.shape()[axis];
    const std::int64_t length = 1 + below(n);
    Array y = x * 2;
    const auto any_part = [&] {
      const std::int64_t start = below(n - length + 1);
      return slice(y, {start, start + length}, axis);
    };
    for (int writes = 2 + below(4); writes > 0; --writes) {
      if (below(3) == 0) values_.push_back(below(2) == 0 ? copy(y) : any_part() + 1);
      Array part = any_part();
      switch (below(4)) {
        case 0: part += slice(x, {0, length}, axis); break;
        case 1: part -= any_part(); break;
        case 2: part.assign(cumsum(any_part(), {axis}) / n); break;
        default: part.assign(part);
      }
    }
    return y;
  }

  std::minstd_rand random_;
  std::vector<Array> values_;
};

// Set CISOID_RANDOM_FORMULAS for a longer search, and --gtest_random_seed for another.
unsigned formula_count(Device device) {
  const char* asked = std::getenv("CISOID_RANDOM_FORMULAS");
  return asked != nullptr ? std::stoul(asked) : device.is_cpu() ? 1500 : 40;
}

void expect_fused_to_equal_steps(const Array& x, unsigned seed, double tolerance) {
  seed += GTEST_FLAG_GET(random_seed);
  RandomFormula stepwise(seed * 7919);
  const std::vector<Array> expected = stepwise(x.to(Device::cpu()));
  SCOPED_TRACE(fmt::format("seed {}, steps{}", seed, stepwise.steps_taken));
  std::vector<Array> got;
  ASSERT_NO_THROW(got = fuse(RandomFormula(seed * 7919))(x));
  for (std::size_t k = 0; k < expected.size(); ++k) {
    ASSERT_EQ(got[k].shape(), expected[k].shape());
    ASSERT_EQ(got[k].dtype(), expected[k].dtype());
    // Against the input's scale, since a result may cancel to nothing.
    const Array error = abs(got[k].to(Device::cpu()) - expected[k]) / (1 + abs(expected[k]));
    ASSERT_LT(max(error).item<double>(), tolerance);
  }
}

TEST_P(RandomFormulas, FusedEqualsStepByStep) {
  const Shape shapes[] = {{32}, {4, 16}, {3, 1, 10}, {7, 5}, {2, 8, 4}};
  for (unsigned seed = 1; seed <= formula_count(device()) && !HasFailure(); ++seed) {
    const DType dtype = seed % 2 == 0 ? float64 : complex128;
    expect_fused_to_equal_steps(noise(shapes[seed % 5], dtype, device(), seed), seed, 1e-11);
  }
}

// Only these are worth storing values for, and worth taking through the CPU's cache.
TEST_P(RandomFormulas, LargeFusedEqualsStepByStep) {
  const Array inputs[] = {noise({563, 500}, float64, device()),
                          noise({3, 211, 240}, complex128, device()),
                          noise({37, 30, 256}, float64, device())};
  for (unsigned seed = 1; seed <= formula_count(device()) / 30 && !HasFailure(); ++seed)
    expect_fused_to_equal_steps(inputs[seed % 3], seed, 1e-9);
}

}  // namespace
}  // namespace cisoid::test
