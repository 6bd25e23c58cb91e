#include "support/matmul.hpp"

#include "cisoid/matmul.hpp"
#include "kernels/reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(MatmulKernel);

Array product(const Array& a, const Array& b) { return matmul(a, b); }

TEST_P(MatmulKernel, TilesAShortSideWithVectorsAndPrograms) {
  const auto power = [](const Array& w, const Array& x) { return square(abs(matmul(w, x + 1))); };
  EXPECT_TRUE(matches_reference(power, noise({30, 22}, complex64, device()),
                                noise({22, 302}, complex64, device(), 2)));
}

TEST_P(MatmulKernel, SkipsTheZerosOfABankOfOddWidth) {
  const Device cpu = Device::cpu();
  const Array distance =
      abs(reshape(arange(101, {.device = cpu}), {-1, 1}) - arange(75, {.device = cpu}));
  const Array bank = where(distance < 4, noise({101, 75}, float32, cpu), 0).to(device());
  const auto bands = [](const Array& x, const Array& h) { return log(abs(matmul(x, h)) + 1); };
  const Array x = noise({310, 101}, float32, cpu, 2);
  EXPECT_TRUE(matches_reference(bands, x.to(device()), bank));
  x(70, 100).assign(NAN);
  EXPECT_EQ(sum(isnan(fuse(bands)(x.to(device()), bank).to(cpu))).item<int>(), 75);
}

TEST_P(MatmulKernel, FoldsADeepSum) {
  EXPECT_TRUE(matches_reference(product, transposed_noise({70, 300}, float64, device()),
                                noise({300, 66}, complex128, device(), 2)));
}

TEST_P(MatmulKernel, SharesALongDepthAmongLayersAndBlocks) {
  const Array x = noise({5, 9001}, complex64, device());
  EXPECT_TRUE(matches_reference([](const Array& y) { return matmul(y, conj(transpose(y))); }, x));
}

}  // namespace
}  // namespace cisoid::test
