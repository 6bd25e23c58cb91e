// The product of cuComplex values by CUB, with the functor of <cisoid/complex.hpp>.
#include <cuComplex.h>
#include <thrust/device_vector.h>

#include <cisoid/cisoid.hpp>
#include <cisoid/complex.hpp>
#include <cub/device/device_reduce.cuh>
#include <iostream>
#include <vector>

namespace cs = cisoid;

cuComplex cub_product(const cuComplex* values, int count) {
  thrust::device_vector<cuComplex> result(1);
  std::size_t scratch_bytes = 0;
  const auto reduce = [&](void* scratch) {
    const cudaError_t status =
        cub::DeviceReduce::Reduce(scratch, scratch_bytes, values, result.data().get(), count,
                                  cs::ComplexProduct{}, cs::ComplexProduct::identity<cuComplex>());
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  reduce(nullptr);  // Only sets scratch_bytes.
  thrust::device_vector<char> scratch(scratch_bytes);
  reduce(scratch.data().get());
  return result[0];
}

int main() try {
  std::vector<cuComplex> host;
  for (int k = 1; k <= 128; ++k) host.push_back(make_cuComplex(0, 1) + k);
  thrust::device_vector<cuComplex> values(host.begin(), host.end());

  // A cuComplex overflows at the 34th factor. scaled_prod takes them all, from the same memory.
  std::cout << "first 8, by CUB: " << cub_product(values.data().get(), 8) << '\n';
  std::cout << "all 128: " << cs::scaled_prod(cs::wrap(values)).value() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
