#include "cisoid/cosine.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

// What sample j adds to output k, by the definition with no scaling.
long double matrix_entry(bool sine, int type, std::int64_t n, std::int64_t k, std::int64_t j) {
  const auto wave = [&](std::int64_t numerator, std::int64_t denominator) {
    const long double angle =
        std::numbers::pi_v<long double> * (numerator % (2 * denominator)) / denominator;
    return 2 * (sine ? std::sin(angle) : std::cos(angle));
  };
  const int one = sine ? 1 : 0;
  switch (type) {
    case 1:
      if (sine) return wave((k + 1) * (j + 1), n + 1);
      return wave(k * j, n - 1) / (j == 0 || j == n - 1 ? 2 : 1);
    case 2: return wave((k + one) * (2 * j + 1), 2 * n);
    case 3: return wave((2 * k + 1) * (j + one), 2 * n) / (j == (sine ? n - 1 : 0) ? 2 : 1);
    default: return wave((2 * k + 1) * (2 * j + 1), 4 * n);
  }
}

std::vector<Exact> by_definition(bool sine, int type, const Array& rows) {
  const std::int64_t n = rows.shape().back();
  const Values x = values_of(rows);
  std::vector<Exact> y(x.size());
  for (std::int64_t k = 0; k < n; ++k) {
    for (std::int64_t j = 0; j < n; ++j) {
      const long double entry = matrix_entry(sine, type, n, k, j);
      for (std::int64_t row = 0; row < rows.size(); row += n)
        y[row + k] += entry * Exact(x[row + j]);
    }
  }
  return y;
}

void for_each_kind(const std::function<void(bool sine, int type)>& test) {
  for (const bool sine : {false, true}) {
    for (const int type : {1, 2, 3, 4}) {
      SCOPED_TRACE(fmt::format("{} of type {}", sine ? "dst" : "dct", type));
      test(sine, type);
    }
  }
}

CISOID_DEVICE_SUITE(Cosine);

TEST_P(Cosine, MatchesTheDefinitionAndInverts) {
  const std::pair<std::int64_t, DType> cases[] = {{1, float64},   {2, float32},     {3, int16},
                                                  {6, complex64}, {97, float64},    {97, float32},
                                                  {128, float32}, {150, complex128}};
  for_each_kind([&](bool sine, int type) {
    for (const auto& [n, dtype] : cases) {
      if (n == 1 && type == 1 && !sine) continue;
      SCOPED_TRACE(fmt::format("{}, n = {}", name(dtype), n));
      const Array x = flip(transpose(noise({n, 3}, dtype, device())));
      const Array y = (sine ? dst : dct)(x, {.type = type});
      EXPECT_EQ(y.dtype(), is_inexact(dtype) ? dtype : float64);
      EXPECT_EQ(y.device(), device());
      EXPECT_TRUE(y.is_contiguous());
      EXPECT_LT(relative_l2_error(y, by_definition(sine, type, x)), epsilon(y.dtype()));
      const Array back = (sine ? idst : idct)(transpose(y), {.type = type, .axis = 0});
      EXPECT_LT(relative_l2_error(back, transpose(x)), epsilon(y.dtype()));
    }
  });
}

TEST_P(Cosine, IsOrthonormalWithNormOrtho) {
  const Array k = arange(6, {.device = device()});
  const Array identity = astype(k == expand_dims(k, 1), float64);
  for_each_kind([&](bool sine, int type) {
    // The matrix times the identity times its transpose.
    const Array product = (sine ? dstn : dctn)(identity, {.type = type, .norm = "ortho"});
    EXPECT_LT(relative_l2_error(product, identity), epsilon(float64));
  });
}

TEST_P(Cosine, KeepsItsDigitsWhereTheTwiddlesAreNotATable) {
  constexpr std::int64_t n = 5 << 18;
  constexpr std::int64_t k = n - 7;
  const Array j = arange(n, {int64, device()});
  const Array wave = cos(astype(k * (2 * j + 1) % (4 * n), float64) * (std::numbers::pi / (2 * n)));
  EXPECT_LT(relative_l2_error(dct(astype(wave, float32)), where(j == k, n, 0)), epsilon(float32));
}

TEST_P(Cosine, CutsPadsAndFuses) {
  const Array x = noise({2, 5, 4}, float64, device());
  const Array resized = pad(slice(x, {0, 3}, 1), {{0, 0}, {0, 0}, {0, 3}});
  const Array expected = dct(dct(resized), {.axis = 1});
  EXPECT_LT(relative_l2_error(dctn(x, {.s = {3, 7}}), expected), epsilon(float64));
  const auto fused =
      fuse([](const Array& x) { return 2 * idst(dst(x + 1), {.norm = "backward"}); });
  EXPECT_LT(relative_l2_error(fused(x), 2 * (x + 1)), epsilon(float64));
  EXPECT_EQ(dst(x[Slice{0, 0}], {.n = 9}).shape(), (Shape{0, 5, 9}));
}

TEST_P(Cosine, RefusesBadArguments) {
  const Array x = noise({4, 1}, float32, device());
  EXPECT_ERROR(dst(x, {.type = 0}), std::invalid_argument, "dst: type is 0");
  EXPECT_ERROR(idct(x, {.type = 1}), std::invalid_argument, "type 1 needs at least 2");
  EXPECT_ERROR(dct(x, {.n = -1}), std::invalid_argument, "the length on axis 1 is -1");
  EXPECT_ERROR(dctn(x, {.s = 2, .axes = {0, 1}}), std::invalid_argument, "s is (2,)");
}

}  // namespace
}  // namespace cisoid::test
