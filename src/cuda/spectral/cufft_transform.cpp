#include "cuda/spectral/cufft_transform.hpp"

#include <mutex>

#include "core/cache.hpp"
#include "core/check.hpp"

namespace cisoid::cuda {
namespace {

constexpr std::int64_t plan_cache_bytes = std::int64_t{512} << 20;

void check_cufft(cufftResult result, const RowBatch& batch) {
  if (result == CUFFT_SUCCESS) return;
  const std::string job =
      fmt::format("{} {} rows of {} points", batch.rows, name(batch.dtype), batch.length);
  if (result == CUFFT_ALLOC_FAILED)
    core::fail<OutOfMemory>("fft", "cuFFT ran out of memory for {}", job);
  core::fail<DeviceError>("fft", "cuFFT failed with error {} on {}", static_cast<int>(result), job);
}

// cuFFT does not report what a plan holds, so this is a generous guess: its code and small tables,
// and for a length with a large prime factor, a chirp and its spectrum.
std::int64_t estimated_bytes(const RowBatch& batch) {
  std::int64_t rough = batch.length;
  for (std::int64_t factor = 2; factor <= 127; ++factor) {
    while (rough % factor == 0) rough /= factor;
  }
  return (std::int64_t{4} << 20) + (rough == 1 ? 0 : 5 * batch.length * itemsize(batch.dtype));
}

class CufftPlan {
 public:
  CufftPlan(const Gpu& gpu, const RowBatch& batch) : gpu_(gpu), batch_(batch) {
    check_cufft(cufft().cufftCreate(&handle_), batch);
  }
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;

  ~CufftPlan() {
    if (is_forked_child()) return;
    const ContextScope scope(gpu_);
    driver().cuCtxSynchronize();  // Its tables may still be in use.
    cufft().cufftDestroy(handle_);
  }

  void make() {
    long long length = batch_.length;
    check_cufft(cufft().cufftSetAutoAllocation(handle_, 0), batch_);
    check_cufft(cufft().cufftMakePlanMany64(
                    handle_, 1, &length, nullptr, 1, length, nullptr, 1, length,
                    batch_.dtype == complex64 ? CUFFT_C2C : CUFFT_Z2Z, batch_.rows, &work_bytes_),
                batch_);
    // Its tables are filled on the default stream, which other streams do not wait for.
    check(driver().cuStreamSynchronize(nullptr), "planning a transform");
  }

  // Each call has a work area of its own, so calls on different streams may overlap on the card.
  void run(Memory& memory, void* source, void* destination, bool inverse) const {
    const auto work =
        memory.allocate(std::max<std::int64_t>(1, static_cast<std::int64_t>(work_bytes_)));
    const int direction = inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    const std::lock_guard lease(mutex_);
    check_cufft(cufft().cufftSetStream(handle_, memory.stream()), batch_);
    check_cufft(cufft().cufftSetWorkArea(handle_, work->data()), batch_);
    check_cufft(
        batch_.dtype == complex64
            ? cufft().cufftExecC2C(handle_, static_cast<cufftComplex*>(source),
                                   static_cast<cufftComplex*>(destination), direction)
            : cufft().cufftExecZ2Z(handle_, static_cast<cufftDoubleComplex*>(source),
                                   static_cast<cufftDoubleComplex*>(destination), direction),
        batch_);
  }

 private:
  const Gpu& gpu_;
  RowBatch batch_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
  mutable std::mutex mutex_;
};

class CufftPass final : public backend::Executable {
 public:
  CufftPass(Memory& memory, const RowBatch& batch, int source, int destination, bool inverse)
      : memory_(memory),
        batch_(batch),
        source_(source),
        destination_(destination),
        inverse_(inverse) {}

  void run(const backend::Bindings& bindings) const override {
    static auto* const cache = new core::Cache(plan_cache_bytes);
    const Gpu& gpu = memory_.gpu();
    const ContextScope scope(gpu);
    const auto plan =
        cache->get<CufftPlan>(core::Key(gpu.index, batch_.dtype, batch_.rows, batch_.length), [&] {
          auto made = std::make_shared<CufftPlan>(gpu, batch_);
          made->make();
          return core::Sized<CufftPlan>{std::move(made), estimated_bytes(batch_)};
        });
    plan->run(memory_, bindings.buffers[source_], bindings.buffers[destination_], inverse_);
  }

  [[nodiscard]] backend::Description describe() const override { return {"cuFFT"}; }
  [[nodiscard]] std::int64_t footprint_bytes() const override { return sizeof *this; }

 private:
  Memory& memory_;
  RowBatch batch_;
  int source_;
  int destination_;
  bool inverse_;
};

}  // namespace

Prepared prepare_cufft(Memory& memory, const RowBatch& batch, int source, int destination,
                       bool inverse) {
  return std::make_unique<CufftPass>(memory, batch, source, destination, inverse);
}

}  // namespace cisoid::cuda
