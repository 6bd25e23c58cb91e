// The driver, NVRTC and cuFFT, each loaded on first use. Nothing links against them, so one build
// serves machines with and without a GPU.
#pragma once

#include <cuda.h>
#include <cufft.h>
#include <nvrtc.h>

namespace cisoid::cuda {

// clang-format off
#define CISOID_DRIVER_FUNCTIONS(X) \
  X(cuInit) X(cuGetErrorString) X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) \
  X(cuDeviceGetAttribute) X(cuDevicePrimaryCtxRetain) X(cuCtxPushCurrent) X(cuCtxPopCurrent) \
  X(cuCtxSynchronize) X(cuMemGetInfo) X(cuMemPoolCreate) X(cuMemPoolSetAttribute) \
  X(cuMemPoolTrimTo) X(cuMemAllocFromPoolAsync) X(cuMemFreeAsync) X(cuMemcpyHtoDAsync) \
  X(cuMemcpyDtoHAsync) X(cuPointerGetAttributes) X(cuStreamCreate) X(cuStreamDestroy) \
  X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuEventCreate) X(cuEventDestroy) \
  X(cuEventRecord) X(cuEventQuery) X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) \
  X(cuFuncSetAttribute) X(cuFuncGetAttribute) X(cuLaunchKernel) X(cuEventSynchronize) \
  X(cuMemHostAlloc) X(cuMemFreeHost) X(cuStreamIsCapturing) X(cuStreamGetCaptureInfo) \
  X(cuThreadExchangeStreamCaptureMode) X(cuUserObjectCreate) X(cuGraphRetainUserObject) \
  X(cuMemAlloc) X(cuMemFree) X(cuDriverGetVersion) X(cuMemsetD32Async) X(cuLaunchKernelEx)

#define CISOID_NVRTC_FUNCTIONS(X) \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) \
  X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)

#define CISOID_CUFFT_FUNCTIONS(X) \
  X(cufftCreate) X(cufftDestroy) X(cufftSetAutoAllocation) X(cufftMakePlanMany64) \
  X(cufftSetStream) X(cufftSetWorkArea) X(cufftExecC2C) X(cufftExecZ2Z)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define CISOID_FUNCTION_POINTER(function) decltype(&::function) function;

struct Driver {
  CISOID_DRIVER_FUNCTIONS(CISOID_FUNCTION_POINTER)
};

struct Nvrtc {
  CISOID_NVRTC_FUNCTIONS(CISOID_FUNCTION_POINTER)
};

struct Cufft {
  CISOID_CUFFT_FUNCTIONS(CISOID_FUNCTION_POINTER)
};

#undef CISOID_FUNCTION_POINTER

// Whether the machine has a driver.
bool has_driver();
// Whether anything in this process has loaded it yet. If not, no memory can be a GPU's.
bool is_driver_in_use();

// Each throws DeviceError if its library is missing, or NVRTC or cuFFT too old. A function that the
// driver lacks returns CUDA_ERROR_NOT_SUPPORTED.
const Driver& driver();
const Nvrtc& nvrtc();
const Cufft& cufft();

// The newest CUDA that the driver supports, as 12040 for 12.4. It is 0 if the driver does not say.
int driver_version();

// Throws DeviceError unless the result is success.
void check(CUresult result, const char* action);

}  // namespace cisoid::cuda
