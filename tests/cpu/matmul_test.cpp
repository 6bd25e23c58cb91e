#include "support/matmul.hpp"

#include "cisoid/matmul.hpp"
#include "vector_set.hpp"

namespace cisoid::test {
namespace {

TEST_P(VectorSet, MultipliesStripsOfEveryWidth) {
  for (const DType dtype : {float32, complex128}) {
    for (const std::int64_t n : {1, 3, 16, 23, 40, 61, 270}) {
      const Array a = noise({11, n < 16 ? 1101 : 140}, dtype, cpu);
      const Array b = noise({a.shape()[1], n}, dtype, cpu, 2);
      EXPECT_LT(relative_l2_error(matmul(a, b), exact_product(a, b)), epsilon(dtype)) << n;
    }
  }
}

TEST(MatmulThreads, NeverChangeTheBits) {
  const int before = get_num_threads();
  for (const auto& [m, k] : {std::pair(150, 1100), {7, 70'000}}) {
    const Array a = noise({m, k}, float32, cpu);
    set_num_threads(1);
    const Values alone = values_of(matmul(a, transpose(a)));
    set_num_threads(5);
    EXPECT_EQ(values_of(matmul(a, transpose(a))), alone);
  }
  set_num_threads(before);
}

}  // namespace
}  // namespace cisoid::test
