// Sorting and rank filters on each vector set.
#include "ops/order_reference.hpp"
#include "vector_set.hpp"

namespace cisoid::test {
namespace {

void expect_orders(const Array& x) {
  expect_sorts(x, 0);
  expect_argsorts(x, 0);
  expect_selects(x, 0);
  expect_partitions(x, 0, x.shape()[0] / 3);
}

TEST_P(VectorSet, OrdersEverySizeOfLeaf) {
  for (const DType dtype : {float32, float64}) {
    for (std::int64_t n = 1; n < 700; n += 1 + n / 3) {
      SCOPED_TRACE(testing::Message() << dtype << ", n = " << n);
      expect_orders(awkward_noise({n, 7}, dtype, cpu));
    }
  }
}

TEST_P(VectorSet, OrdersDataThatAreHardForAQuicksort) {
  const Array k = arange(5000, {int64, cpu});
  for (const Array& x : {k, -k, k * 0, k % 3, abs(k - 2500), left_shift(minimum(k, 100), 40),
                         astype(where(k % 2 == 0, k, 2147483647), int32), 1 + k % 77 * 0x1p-52}) {
    expect_orders(x);
  }
}

TEST_P(VectorSet, FiltersByNetworksAndBySliding) {
  for (const DType dtype : {float32, float64}) {
    expect_filters(awkward_noise({700}, dtype, cpu), box({31}), 15);
    expect_filters(awkward_noise({37, 70}, dtype, cpu), box({5, 7}), 3);
  }
  expect_filters(awkward_noise({1500}, float64, cpu), box({601}), 400);
}

TEST(OrderThreads, ShareOneLongRowWithoutChangingTheResult) {
  const int before = get_num_threads();
  const Array x = noise({300001}, float32, cpu);
  set_num_threads(1);
  const std::vector<double> alone = partition(x, 1000).to_vector<double>();
  set_num_threads(3);
  EXPECT_TRUE(are_same(partition(x, 1000).to_vector<double>(), alone));
  expect_orders(x);
  set_num_threads(before);
}

}  // namespace
}  // namespace cisoid::test
