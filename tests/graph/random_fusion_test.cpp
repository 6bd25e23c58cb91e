// Seeded random formulas around one transform, drawn to meet each rule of fusion there and to just
// miss it. Fused on a device, each equals its steps run one by one on the CPU.
#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "cisoid/cisoid.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(RandomFusions);

// Its choices depend only on the seed, so it is the same formula traced or not.
class RandomFusion {
 public:
  explicit RandomFusion(unsigned seed) : random_(seed) {}

  // Rows that a block holds or not, that are halved or not, and that are prime.
  Array input(Device device) {
    const std::int64_t n = one_of({16, 64, 64, 90, 128, 250, 256, 400, 521, 1024, 4096, 1 << 15});
    Shape shape = {one_of({1, 2, 3}), one_of({1, 5, n > 1024 ? 9 : 70}), n};
    const bool is_strided = below(4) == 0;
    if (is_strided) std::swap(shape[1], shape[2]);
    const Array x = noise(shape, below(2) == 0 ? float64 : complex128, device, random_());
    return is_strided ? swapaxes(x, 1, 2) : x;
  }

  std::vector<Array> operator()(const Array& input) {
    const Array y = transformed(input);
    if (below(4) == 0) return {overlapped(y)};
    std::vector<Array> results;
    const bool over_rows = below(2) == 0;
    for (int count = 1 + below(3); count > 0; --count) results.push_back(reduced(y, over_rows));
    if (below(8) == 0) results.push_back(y);
    return results;
  }

 private:
  int below(std::int64_t limit) { return static_cast<int>(random_() % limit); }
  std::int64_t one_of(const std::vector<std::int64_t>& values) {
    return values[below(std::ssize(values))];
  }

  Array loaded(const Array& x) {
    const Array part = slice(x, {below(3) == 0 ? 1 + below(5) : 0, {}});
    const auto along = [&](const Array& terms) {
      return mean(terms, {.axis = -1, .keepdims = true});
    };
    switch (below(6)) {
      case 0: return part;
      case 1: return part / sqrt(along(square(abs(part))));
      case 2: return part - flip(along(part), 1);
      case 3: return flip(part) - along(x * 3);
      default: return part + 5 - along(part + 5);
    }
  }

  Array transformed(const Array& x) {
    const FftOptions options{.n = x.shape().back(), .norm = "ortho"};
    const bool is_real = !is_complex(x.dtype()) && below(4) > 0;
    const auto forward = is_real ? rfft : fft;
    const auto back = is_real ? irfft : ifft;
    const int kind = below(7);
    if (kind == 6) return fft2(slice(loaded(x), {0, 64}), {.s = Shape{16, 64}, .norm = "ortho"});
    if (kind == 0) return back(loaded(x), options);
    const Array first = forward(loaded(x), options);
    if (kind == 1) return first;
    if (kind == 2) return back(first * abs(first), options);
    const Array second = forward(loaded(flip(x, 1) + x), options);
    if (kind == 3) return back(first * conj(second), options);
    return kind == 4 ? conj(first) * second : first + flip(second);
  }

  Array reduced(const Array& y, bool over_rows) {
    Array terms = below(3) == 0 ? y * 2 : abs(y);
    const int view = below(8);
    if (view == 0) terms = slice(terms, {1, -2});
    if (view == 1) terms = flip(terms);
    if (view == 2) terms = slice(terms, {terms.shape()[1] / 2, {}}, 1);
    if (view == 3) terms = swapaxes(terms, 0, 1);
    if (over_rows) return mean(terms, {.axis = 1});
    const Axes axes = std::array{Axes(2), Axes(2), Axes{1, 2}, Axes{0, 2}, Axes()}[below(5)];
    // A slope breaks the ties between a real signal's bins and their mirror images.
    const Array sloped = real(terms) + arange(terms.shape().back(), {float64, y.device()}) * 1e-6;
    switch (below(6)) {
      case 0: return max(sloped, {axes});
      case 1: return argmax(sloped, {axes});
      case 2: return argmin(abs(terms) < 1.5, {axes});
      case 3: return sum(abs(terms) > 1, {.axis = axes});
      case 4: return min(mean(abs(terms), {.axis = -1, .keepdims = true}));
      default: return mean(terms, {.axis = axes});
    }
  }

  Array overlapped(const Array& y) {
    const bool is_onesided = below(2) == 0;
    const std::int64_t nfft = is_onesided ? 2 * (y.shape().back() - 1) : y.shape().back();
    const std::int64_t length = nfft - (below(2) == 0 ? below(nfft / 2) : 0);
    const std::int64_t hop = 1 + (length - 1) / (2 + below(7));
    const Array bins = is_onesided && below(2) == 0 ? slice(y, {0, nfft / 4 + 1}) : y;
    const bool is_cropped = bins.shape() != y.shape();
    return istft(bins, {.window = "hamming",
                        .nperseg = is_cropped ? (length + 1) / 2 : length,
                        .noverlap = is_cropped ? (length - hop) / 2 : length - hop,
                        .nfft = is_cropped ? nfft / 2 : nfft,
                        .input_onesided = is_onesided,
                        .boundary = false,
                        .time_axis = 1,
                        .freq_axis = 2})
               .x /
           std::sqrt(nfft);
  }

  std::minstd_rand random_;
};

// Set CISOID_RANDOM_FORMULAS for a longer search, and CISOID_FIRST_SEED for another.
unsigned setting(const char* name, unsigned usual) {
  const char* asked = std::getenv(name);
  return asked != nullptr ? std::stoul(asked) : usual;
}

TEST_P(RandomFusions, FusedEqualsStepByStep) {
  const unsigned first = setting("CISOID_FIRST_SEED", 1);
  for (unsigned seed = first; seed < first + setting("CISOID_RANDOM_FORMULAS", 40); ++seed) {
    std::mt19937 mixer(seed);
    RandomFusion formula(mixer());
    const Array x = formula.input(device());
    const auto fused = fuse([formula](const Array& a) { return RandomFusion(formula)(a); });
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const std::vector<Array> expected = RandomFusion(formula)(x.to(Device::cpu()));
    std::vector<Array> got;
    ASSERT_NO_THROW(got = fused(x));
    for (std::size_t k = 0; k < expected.size(); ++k) {
      ASSERT_EQ(got[k].shape(), expected[k].shape());
      ASSERT_EQ(got[k].dtype(), expected[k].dtype());
      const Array error = abs(got[k].to(Device::cpu()) - expected[k]) / (1 + abs(expected[k]));
      EXPECT_LT(max(error).item<double>(), 1e-10) << "result " << k << " of " << explain(fused, x);
    }
  }
}

}  // namespace
}  // namespace cisoid::test
