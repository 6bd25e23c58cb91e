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

TEST_P(MatmulKernel, TilesAnOddWidthAndFoldsADeepSum) {
  const auto bands = [](const Array& x, const Array& h) { return log(abs(matmul(x, h)) + 100); };
  EXPECT_TRUE(matches_reference(bands, noise({140, 201}, float32, device()),
                                noise({201, 75}, float32, device(), 2)));
  EXPECT_TRUE(matches_reference(product, transposed_noise({140, 3, 1100}, float64, device()),
                                noise({140, 1100, 2}, complex128, device(), 2)));
}

TEST_P(MatmulKernel, SharesALongDepthAmongLayersAndBlocks) {
  const Array x = noise({5, 9001}, complex64, device());
  EXPECT_TRUE(matches_reference([](const Array& y) { return matmul(y, conj(transpose(y))); }, x));
}

}  // namespace
}  // namespace cisoid::test
