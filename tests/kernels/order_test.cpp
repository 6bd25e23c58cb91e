#include "ops/order_reference.hpp"

namespace cisoid::test {
namespace {

CISOID_DEVICE_SUITE(OrderKernel);

TEST_P(OrderKernel, SelectsWithSeveralTeamsInAWarp) {
  expect_selects(awkward_noise({11, 100}, float32, device()), 1);
}

TEST_P(OrderKernel, SelectsWithTeamsInterleavedOverWarps) {
  expect_selects(noise({700, 5}, int64, device()), 0);  // Full of ties.
}

TEST_P(OrderKernel, SelectsInLongRowsByDigits) {
  expect_selects(awkward_noise({2, 40000}, float32, device()), 1);
}

TEST_P(OrderKernel, SortsSeveralRowsInABlock) {
  expect_argsorts(awkward_noise({70, 50}, float32, device()), 1);
}

TEST_P(OrderKernel, MergesAnOddNumberOfTiles) {
  expect_sorts(awkward_noise({9000, 2}, float64, device()), 0);
}

TEST_P(OrderKernel, SortsALongRowByDigits) {
  expect_argsorts(awkward_noise({66000}, float32, device()), 0);
}

TEST_P(OrderKernel, FiltersByANetwork) {
  expect_filters(awkward_noise({21, 150}, float32, device()), box({5, 5}), 12);
}

TEST_P(OrderKernel, FiltersBySliding) {
  expect_filters(awkward_noise({40, 45}, float64, device()), noise({19, 19}, bool_, Device::cpu()),
                 70);
}

}  // namespace
}  // namespace cisoid::test
