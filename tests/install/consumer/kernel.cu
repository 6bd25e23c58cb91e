#include <cisoid/creation.hpp>
#include <cstdio>

__global__ void twice(cisoid::View<double, 1> x) { x(threadIdx.x) *= 2; }

int main() { std::puts(to_string(cisoid::ones({2}, {.device = cisoid::Device::cpu()})).c_str()); }
