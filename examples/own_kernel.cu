// Complex times real on a cuDoubleComplex buffer of your own, by the library and by your kernel.
#include <cuComplex.h>

#include <cisoid/cisoid.hpp>
#include <cisoid/complex.hpp>
#include <iostream>
#include <memory>

namespace cs = cisoid;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

__global__ void scale(cs::View<cuDoubleComplex, 1> z, double gain) {
  const std::int64_t k = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (k < z.size()) z(k) *= gain;
}

int main() try {
  cuDoubleComplex host[] = {{0, 5}, {1, 2}, {3, 4}};
  cuDoubleComplex* buffer = nullptr;
  check(cudaMalloc(&buffer, sizeof host));
  const std::shared_ptr<void> owner(buffer, cudaFree);
  check(cudaMemcpy(buffer, host, sizeof host, cudaMemcpyHostToDevice));

  cs::Array z = cs::wrap(buffer, {3}, {.owner = owner});  // No copy: z is the buffer.
  z *= 2;
  std::cout << z << '\n';

  const auto tail = z[cs::Slice{1}].view<cuDoubleComplex, 1>();
  const unsigned blocks = (tail.size() + 255) / 256;
  scale<<<blocks, 256, 0, cs::current_stream(z.device()).handle()>>>(tail, 0.5);
  check(cudaGetLastError());

  check(cudaMemcpy(host, buffer, sizeof host, cudaMemcpyDeviceToHost));
  std::cout << host[0] << ' ' << host[1] << ' ' << host[2] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
