#include "cuda/backend.hpp"

#include <array>
#include <atomic>

#include "backend/all_primitives.hpp"
#include "core/cache.hpp"
#include "core/check.hpp"
#include "core/layout.hpp"
#include "cuda/memory.hpp"
#include "cuda/peaks.hpp"
#include "cuda/primitives.hpp"
#include "cuda/row_group.hpp"
#include "cuda/spectral/fused.hpp"
#include "cuda/window_sum.hpp"

namespace cisoid::cuda {
namespace {

class GpuBackend final : public backend::Backend {
 public:
  explicit GpuBackend(int index) : gpu(index), memory(gpu, memory_use) {}

  std::shared_ptr<core::Buffer> allocate(std::int64_t bytes) override {
    return memory.allocate(bytes);
  }

  std::shared_ptr<core::Buffer> adopt(void* data, const Stream* producer,
                                      std::shared_ptr<const void> owner) override {
    return memory.adopt(data, producer, std::move(owner));
  }

  void upload(void* destination, const void* host, std::int64_t bytes) override {
    memory.upload(destination, host, bytes);
  }
  void download(void* host, const void* source, std::int64_t bytes) override {
    memory.download(host, source, bytes);
  }

  std::unique_ptr<backend::Executable> prepare(const backend::Primitive& primitive) override {
    return std::visit([&](const auto& which) { return cuda::prepare(memory, which); }, primitive);
  }

  [[nodiscard]] std::optional<double> filter_cost(DType dtype, std::int64_t length,
                                                  std::int64_t width) const override {
    return cuda::filter_cost(gpu, dtype, length, width);
  }

  [[nodiscard]] std::int64_t fewest_filter_outputs() const override { return 1024; }

  // Longer rows pass through work arrays anyway, or through cuFFT.
  [[nodiscard]] std::optional<std::int64_t> partial_sums(std::int64_t row_points) const override {
    if (row_points > 1 << 16) return std::nullopt;
    // About what a multiprocessor's registers hold, so that all the blocks run in one wave.
    constexpr std::int64_t resident_points = 12288;
    return gpu.multiprocessors * core::ceil_div(resident_points, row_points) * row_points;
  }

  [[nodiscard]] std::optional<std::int64_t> concurrent_rows(
      const backend::Spectral& spectral) const override {
    return cuda::concurrent_rows(gpu, spectral);
  }

  [[nodiscard]] bool fuses_around_transforms() const override { return true; }

  [[nodiscard]] bool adds_overlaps(DType dtype, std::int64_t rows, std::int64_t n) const override {
    return cuda::adds_overlaps(gpu, dtype, rows, n);
  }

  // An H100 does some 30 million additions in the 2 microseconds of a launch.
  [[nodiscard]] const backend::Costs& costs() const override {
    static constexpr backend::Costs costs{.byte = 4,
                                          .strided_load = 8,
                                          .scattered_load = 8,
                                          .hidden_work = 24,
                                          .step = 3e7,
                                          .instruction = 3e5,
                                          .bytes_worth_grouping = 0};
    return costs;
  }
  [[nodiscard]] bool sums_windows(const backend::WindowSum& sum) const override {
    return suits_window_sum(sum);
  }
  [[nodiscard]] bool takes(const backend::RowGroup& group) const override {
    return cuda::takes(gpu, group);
  }
  std::unique_ptr<backend::Executable> prepare_group(const backend::RowGroup& group) override {
    return cuda::prepare_group(memory, group);
  }

  void synchronize() override { memory.synchronize(); }
  void trim() override { memory.trim(); }

  DeviceInfo info() override {
    const ContextScope scope(gpu);
    std::size_t free = 0;
    std::size_t total = 0;
    check(driver().cuMemGetInfo(&free, &total), "asking for the free memory");
    return {fmt::format("{} (sm_{})", gpu.model, gpu.architecture),
            static_cast<std::int64_t>(total), static_cast<std::int64_t>(free)};
  }

  Gpu gpu;
  Memory memory;
};

constexpr int max_gpus = 64;
// Never destroyed, since arrays may outlive the library's static objects.
std::array<std::atomic<GpuBackend*>, max_gpus> started;

GpuBackend& start(int index) {
  check_not_forked();
  if (index < 0 || index >= std::min(device_count(), max_gpus)) {
    core::fail<DeviceError>(name(Device::cuda(index)),
                            "there is no such GPU ({}); use another device",
                            has_driver() ? fmt::format("the driver reports {}", device_count())
                                         : "no NVIDIA driver is installed");
  }
  if (started[index] == nullptr) {
    static std::mutex starting;
    const std::lock_guard lock(starting);
    if (started[index] == nullptr) started[index] = new GpuBackend(index);
  }
  return *started[index];
}

}  // namespace

backend::Backend& backend(int index) { return start(index); }

std::unique_ptr<backend::PeakFinder> peak_finder(int device) {
  return peak_finder(start(device).memory);
}

void trim_started_devices() {
  if (is_forked_child()) return;
  for (GpuBackend* backend : started) {
    if (backend != nullptr) backend->trim();
  }
}

bool is_captured(int device) { return start(device).memory.visit().is_captured(); }

void check_not_captured(int device, std::string_view work) {
  start(device).memory.check_not_captured(work);
}

void end_loan(int device, std::shared_ptr<core::Buffer> buffer, bool is_on_default_stream) {
  start(device).memory.end_loan(std::move(buffer), is_on_default_stream);
}

std::shared_ptr<CUstream_st> create_stream(int device) {
  const Gpu& gpu = start(device).gpu;
  const ContextScope scope(gpu);
  CUstream stream = nullptr;
  check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "making a stream");
  return {stream, [&gpu](CUstream finished) {
            if (is_forked_child()) return;
            const ContextScope context(gpu);
            driver().cuStreamDestroy(finished);
          }};
}

void synchronize_stream(int device, CUstream_st* stream) {
  start(device).memory.synchronize(stream);
}

std::shared_ptr<StreamVisit> enter_stream(const Stream& stream) {
  auto visit = std::make_shared<StreamVisit>(start(stream.device().index()).gpu, stream);
  visit->begin_on_this_thread();
  return visit;
}

void leave_stream(const std::shared_ptr<StreamVisit>& visit) noexcept { visit->end(); }

Stream current_stream(int device) { return start(device).memory.visit().stream(); }

}  // namespace cisoid::cuda
