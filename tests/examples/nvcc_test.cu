// The library beside code that nvcc compiles: CUDA's types, Thrust, CUB and kernels of one's own.
#include <cufft.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>

#include <cub/device/device_reduce.cuh>

#include "cisoid/cisoid.hpp"
#include "cisoid/complex.hpp"
#include "examples/example.hpp"

namespace {

using namespace cisoid;
using namespace cisoid::test;
using testing::ElementsAre;

template <typename T>
std::vector<T> download(const thrust::device_vector<T>& values) {
  std::vector<T> host(values.size());
  thrust::copy(values.begin(), values.end(), host.begin());
  return host;
}

template <typename Z>
Z product_by_cub(const std::vector<Z>& factors) {
  const thrust::device_vector<Z> values(factors.begin(), factors.end());
  thrust::device_vector<Z> result(1);
  std::size_t bytes = 0;
  const auto reduce = [&](void* scratch) {
    return cub::DeviceReduce::Reduce(scratch, bytes, values.data().get(), result.data().get(),
                                     static_cast<int>(values.size()), ComplexProduct{},
                                     ComplexProduct::identity<Z>());
  };
  EXPECT_EQ(reduce(nullptr), cudaSuccess);
  thrust::device_vector<char> scratch(bytes);
  EXPECT_EQ(reduce(scratch.data().get()), cudaSuccess);
  return result[0];
}

constexpr int result_count = 7;

__host__ __device__ void use_operators(const std::complex<float>& two, cuDoubleComplex* results) {
  const cuComplex z = make_cuComplex(3, 4);
  cuComplex square = z;
  square *= square;
  results[0] = complex_cast<cuDoubleComplex>(z * 2 + 0.5);
  results[1] = complex_cast<cuDoubleComplex>(square);
  results[2] = make_cuDoubleComplex(0, 1) * -z;
  results[3] = complex_cast<cuDoubleComplex>(z * 0x1p100F / (make_cuComplex(4, -3) * 0x1p100F));
  results[4] = make_cuDoubleComplex(0x1p1023, 0x1p1023) / make_cuDoubleComplex(0x1p1023, -0x1p1023);
  results[5] = complex_cast<cuDoubleComplex>(z - two * 3);
  results[6] = complex_cast<cuDoubleComplex>(z == z && z != 3);
}

__global__ void use_operators_once(const std::complex<float>* two, cuDoubleComplex* results) {
  use_operators(*two, results);
}

void expect_operator_results(const std::vector<cuDoubleComplex>& results) {
  EXPECT_THAT(results, ElementsAre(double2{6.5, 8}, double2{-7, 24}, double2{4, -3}, double2{0, 1},
                                   double2{0, 1}, double2{-3, 4}, double2{1, 0}));
}

__global__ void add_row_number(View<cufftComplex, 2> x) {
  x(blockIdx.x, threadIdx.x) += blockIdx.x;
}

TEST(CudaTypesOnTheHost, HaveOperatorsAndWrap) {
  std::vector<cuDoubleComplex> results(result_count);
  use_operators(2, results.data());
  expect_operator_results(results);
  EXPECT_EQ(to_string(wrap(results)[0] * make_cuComplex(2, 0)), "13+16i");
  EXPECT_EQ(thrust::complex<float>(0, 5) * 2.0F, thrust::complex<float>(0, 10));
}

class OnAGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (test_devices().back().is_cpu()) GTEST_SKIP() << "needs a GPU";
  }
};

TEST_F(OnAGpu, OperatorsWorkInAKernel) {
  const Array two = full({1}, 2, {.dtype = complex64, .device = Device::cuda()});
  thrust::device_vector<cuDoubleComplex> results(result_count);
  use_operators_once<<<1, 1>>>(two.data<const std::complex<float>>(), results.data().get());
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  expect_operator_results(download(results));
}

TEST_F(OnAGpu, TheFunctorWorksInCub) {
  EXPECT_EQ(product_by_cub<cuComplex>({}), (cuComplex{1, 0}));
  EXPECT_EQ(product_by_cub(std::vector(1'000'003, cuComplex{0, 1})), (cuComplex{0, -1}));
  std::vector<cuDoubleComplex> factors;
  for (int k = 1; k <= 128; ++k) factors.push_back(make_cuDoubleComplex(k, 1));
  const auto product = complex_cast<std::complex<double>>(product_by_cub(factors));
  EXPECT_LT(std::abs(product / product_of_128 - 1.0), 1e-14);
}

TEST_F(OnAGpu, ADeviceVectorIsWrappedWithNoCopy) {
  thrust::device_vector<cuDoubleComplex> values(3, cuDoubleComplex{0, 5});
  Array z = wrap(values);
  EXPECT_EQ(z.device(), Device::cuda());
  EXPECT_EQ(z.data<cuDoubleComplex>(), values.data().get());
  z *= 2;
  EXPECT_THAT(download(values), testing::Each(cuDoubleComplex{0, 10}));

  const thrust::device_vector<thrust::complex<float>> fixed(4, thrust::complex<float>(0, 1));
  EXPECT_FALSE(wrap(fixed).is_writable());
  EXPECT_THAT(values_of(fft(wrap(fixed))), ElementsAre(std::complex(0.0, 4.0), 0.0, 0.0, 0.0));
}

TEST_F(OnAGpu, AKernelTakesAStridedViewOfCufftComplex) {
  thrust::device_vector<cufftComplex> values(6, cufftComplex{0, 1});
  const Array z = wrap(values.data().get(), {2, 3});
  add_row_number<<<3, 2>>>(flip(transpose(z), 0).view<cufftComplex, 2>());
  ASSERT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(to_string(sum(z, {.axis = 0})), "[4+2i, 2+2i, 0+2i]");
}

TEST_F(OnAGpu, TheCubExample) {
  const std::string printed = run_example("cub_product", Device::cuda());
  std::complex<double> first_eight = 1;
  for (int k = 1; k <= 8; ++k) first_eight *= std::complex<double>(k, 1);
  EXPECT_EQ(complex_after(printed, "by CUB: "), first_eight);
  EXPECT_LT(std::abs(complex_after(printed, "all 128: ") / product_of_128 - 1.0), 1e-14);
}

TEST_F(OnAGpu, TheKernelExample) {
  EXPECT_EQ(run_example("own_kernel", Device::cuda()), "[0+10i, 2+4i, 6+8i]\n(0,10) (1,2) (3,4)\n");
}

}  // namespace
