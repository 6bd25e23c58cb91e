// The GPU back end of a build that had no CUDA toolkit.
#include "core/check.hpp"
#include "cuda/backend.hpp"
#include "cuda/peaks.hpp"

namespace cisoid {
namespace {

[[noreturn]] void refuse(int index) {
  core::fail<DeviceError>(name(Device::cuda(index)),
                          "this build has no GPU support; use the cpu device, or build again with "
                          "the CUDA toolkit installed");
}

}  // namespace

int cuda::device_count() { return 0; }
backend::Backend& cuda::backend(int index) { refuse(index); }
std::unique_ptr<backend::PeakFinder> cuda::peak_finder(int device) { refuse(device); }

Device cuda::locate(const void* /*address*/, std::optional<Device> claimed) {
  return claimed.value_or(Device::cpu());
}

void cuda::trim_started_devices() {}
bool cuda::is_captured(int device) { refuse(device); }
void cuda::check_not_captured(int device, std::string_view /*work*/) { refuse(device); }
// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
void cuda::end_loan(int device, std::shared_ptr<core::Buffer> /*buffer*/, bool /*is_on_default*/) {
  refuse(device);
}
std::shared_ptr<CUstream_st> cuda::create_stream(int device) { refuse(device); }
void cuda::synchronize_stream(int device, CUstream_st* /*stream*/) { refuse(device); }

std::shared_ptr<cuda::StreamVisit> cuda::enter_stream(const Stream& stream) {
  refuse(stream.device().index());
}

void cuda::leave_stream(const std::shared_ptr<StreamVisit>& /*visit*/) noexcept {}
Stream cuda::current_stream(int device) { refuse(device); }

void clear_disk_cache() {}

}  // namespace cisoid
