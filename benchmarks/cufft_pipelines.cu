#include <memory>
#include <stdexcept>
#include <string>

#include "cufft_pipelines.hpp"

namespace cisoid::benchmarks {
namespace {

constexpr int threads = 256;

void check(int status) {
  if (status != 0)
    throw std::runtime_error("CUDA or cuFFT failed with error " + std::to_string(status));
}

unsigned blocks_for(unsigned count) { return (count + threads - 1) / threads; }

std::shared_ptr<cufftComplex> zeroed(std::size_t count) {
  cufftComplex* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof *memory));
  check(cudaMemset(memory, 0, count * sizeof *memory));
  return {memory, cudaFree};
}

std::shared_ptr<cufftHandle> plan_rows(cufftType type, int rows, int length, int input_step) {
  cufftHandle plan = 0;
  check(cufftPlanMany(&plan, 1, &length, &length, 1, input_step, &length, 1,
                      type == CUFFT_R2C ? length / 2 + 1 : length, type, rows));
  return {new cufftHandle(plan), [](const cufftHandle* handle) {
            cufftDestroy(*handle);
            delete handle;
          }};
}

// Two bins a thread, as one 16-byte access. The length is a power of two.
__global__ void multiply_rows(float4* y, const float4* h, unsigned pairs, unsigned row_pairs,
                              float scale) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i >= pairs) return;
  const float4 a = y[i];
  const float4 b = h[i & (row_pairs - 1)];
  y[i] = {(a.x * b.x - a.y * b.y) * scale, (a.x * b.y + a.y * b.x) * scale,
          (a.z * b.z - a.w * b.w) * scale, (a.z * b.w + a.w * b.z) * scale};
}

void multiply(cufftComplex* y, const cufftComplex* h, int rows, int length) {
  const unsigned pairs = static_cast<unsigned>(rows) * length / 2;
  multiply_rows<<<blocks_for(pairs), threads>>>(reinterpret_cast<float4*>(y),
                                                reinterpret_cast<const float4*>(h), pairs,
                                                length / 2, 1.0F / length);
}

__global__ void one_sided(const cufftComplex* half, cufftComplex* y, unsigned count,
                          unsigned length) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i >= count) return;
  const unsigned row = i / length;
  const unsigned k = i - row * length;
  const cufftComplex bin = 2 * k > length ? cufftComplex{0, 0} : half[row * (length / 2 + 1) + k];
  const float gain = (k == 0 || 2 * k == length ? 1.0F : 2.0F) / length;
  y[i] = {bin.x * gain, bin.y * gain};
}

__global__ void keep_valid(const cufftComplex* frames, cufftComplex* y, unsigned count,
                           unsigned step, unsigned length) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i < count) y[i] = frames[i / step * length + (length - step) + i % step];
}

}  // namespace

Pipeline cufft_match_rows(const cufftComplex* x, const cufftComplex* h, cufftComplex* y, int rows,
                          int length) {
  return [=, plan = plan_rows(CUFFT_C2C, rows, length, length)] {
    check(cufftExecC2C(*plan, const_cast<cufftComplex*>(x), y, CUFFT_FORWARD));
    multiply(y, h, rows, length);
    check(cufftExecC2C(*plan, y, y, CUFFT_INVERSE));
  };
}

Pipeline cufft_hilbert_rows(const float* x, cufftComplex* y, int rows, int length) {
  const unsigned count = static_cast<unsigned>(rows) * length;
  return [=, forward = plan_rows(CUFFT_R2C, rows, length, length),
          inverse = plan_rows(CUFFT_C2C, rows, length, length),
          half = zeroed(static_cast<std::size_t>(rows) * (length / 2 + 1))] {
    check(cufftExecR2C(*forward, const_cast<float*>(x), half.get()));
    one_sided<<<blocks_for(count), threads>>>(half.get(), y, count, length);
    check(cufftExecC2C(*inverse, y, y, CUFFT_INVERSE));
  };
}

Pipeline cufft_convolve(const cufftComplex* x, int samples, const cufftComplex* h, int taps,
                        cufftComplex* y) {
  constexpr int length = 4096;
  const int step = length - taps + 1;
  const int outputs = samples + taps - 1;
  const int rows = (outputs + step - 1) / step;
  const auto padded = zeroed(static_cast<std::size_t>(rows) * step + length);
  check(cudaMemcpy(padded.get() + taps - 1, x, samples * sizeof *x, cudaMemcpyDeviceToDevice));
  const auto spectrum = zeroed(length);
  check(cudaMemcpy(spectrum.get(), h, taps * sizeof *h, cudaMemcpyDeviceToDevice));
  check(cufftExecC2C(*plan_rows(CUFFT_C2C, 1, length, length), spectrum.get(), spectrum.get(),
                     CUFFT_FORWARD));

  return [=, forward = plan_rows(CUFFT_C2C, rows, length, step),
          inverse = plan_rows(CUFFT_C2C, rows, length, length),
          frames = zeroed(static_cast<std::size_t>(rows) * length)] {
    check(cufftExecC2C(*forward, padded.get(), frames.get(), CUFFT_FORWARD));
    multiply(frames.get(), spectrum.get(), rows, length);
    check(cufftExecC2C(*inverse, frames.get(), frames.get(), CUFFT_INVERSE));
    keep_valid<<<blocks_for(outputs), threads>>>(frames.get(), y, outputs, step, length);
  };
}

}  // namespace cisoid::benchmarks
