// Stands in for cuFFT, on FFTW.
#include <cufft.h>
#include <fftw3.h>

#include <complex>
#include <mutex>
#include <vector>

namespace {

struct Plan {
  int length;
  long long rows;
};

std::mutex mutex;  // FFTW's planner is not thread-safe.
std::vector<Plan> plans;

template <typename Complex>
cufftResult transform(cufftHandle handle, const Complex* source, Complex* destination,
                      int direction) {
  const std::lock_guard lock(mutex);
  const Plan plan = plans.at(handle);
  std::vector<std::complex<double>> row(plan.length);
  auto* data = reinterpret_cast<fftw_complex*>(row.data());
  fftw_plan fftw = fftw_plan_dft_1d(plan.length, data, data, direction, FFTW_ESTIMATE);
  for (long long first = 0; first < plan.rows * plan.length; first += plan.length) {
    for (int k = 0; k < plan.length; ++k) row[k] = {source[first + k].x, source[first + k].y};
    fftw_execute(fftw);
    for (int k = 0; k < plan.length; ++k) {
      destination[first + k].x = row[k].real();
      destination[first + k].y = row[k].imag();
    }
  }
  fftw_destroy_plan(fftw);
  return CUFFT_SUCCESS;
}

}  // namespace

cufftResult cufftCreate(cufftHandle* handle) {
  const std::lock_guard lock(mutex);
  *handle = static_cast<cufftHandle>(plans.size());
  plans.emplace_back();
  return CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int, long long* length, long long*, long long,
                                long long, long long*, long long, long long, cufftType,
                                long long rows, std::size_t* work_bytes) {
  const std::lock_guard lock(mutex);
  plans.at(handle) = {static_cast<int>(*length), rows};
  *work_bytes = 0;
  return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle) { return CUFFT_SUCCESS; }
cufftResult cufftSetAutoAllocation(cufftHandle, int) { return CUFFT_SUCCESS; }
cufftResult cufftSetStream(cufftHandle, cudaStream_t) { return CUFFT_SUCCESS; }
cufftResult cufftSetWorkArea(cufftHandle, void*) { return CUFFT_SUCCESS; }

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex* source, cufftComplex* destination,
                         int direction) {
  return transform(handle, source, destination, direction);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex* source,
                         cufftDoubleComplex* destination, int direction) {
  return transform(handle, source, destination, direction);
}
