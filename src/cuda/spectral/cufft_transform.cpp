#include "cuda/spectral/cufft_transform.hpp"

#include <mutex>

#include "core/cache.hpp"
#include "core/check.hpp"

namespace cisoid::cuda {
namespace {

constexpr std::int64_t plan_cache_bytes = std::int64_t{2} << 30;

void check_cufft(cufftResult result, const RowBatch& batch) {
  if (result == CUFFT_SUCCESS) return;
  const std::string work =
      fmt::format("{} {} rows of {} points", batch.rows, name(batch.dtype), batch.length);
  if (result == CUFFT_ALLOC_FAILED)
    core::fail<OutOfMemory>("fft", "cuFFT ran out of memory for {}", work);
  core::fail<DeviceError>("fft", "cuFFT failed with error {} on {}", static_cast<int>(result),
                          work);
}

// cuFFT does not report what a plan holds, so this is a guess: a chirp and its spectrum.
std::int64_t estimated_bytes(const RowBatch& batch) {
  return 4 * batch.length * itemsize(batch.dtype);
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
  void run(Memory& memory, void* rows, bool inverse) const {
    const auto work =
        memory.allocate(std::max<std::int64_t>(1, static_cast<std::int64_t>(work_bytes_)));
    const int direction = inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    const std::lock_guard lease(mutex_);
    check_cufft(cufft().cufftSetStream(handle_, memory.stream()), batch_);
    check_cufft(cufft().cufftSetWorkArea(handle_, work->data()), batch_);
    check_cufft(batch_.dtype == complex64
                    ? cufft().cufftExecC2C(handle_, static_cast<cufftComplex*>(rows),
                                           static_cast<cufftComplex*>(rows), direction)
                    : cufft().cufftExecZ2Z(handle_, static_cast<cufftDoubleComplex*>(rows),
                                           static_cast<cufftDoubleComplex*>(rows), direction),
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
  CufftPass(Memory& memory, const RowBatch& batch, int buffer, bool inverse)
      : memory_(memory), batch_(batch), buffer_(buffer), inverse_(inverse) {}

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
    memory_.keep_for_graph(plan);
    plan->run(memory_, bindings.buffers[buffer_], inverse_);
  }

  [[nodiscard]] backend::Description describe() const override { return {"cuFFT"}; }
  [[nodiscard]] std::int64_t footprint_bytes() const override { return sizeof *this; }

 private:
  Memory& memory_;
  RowBatch batch_;
  int buffer_;
  bool inverse_;
};

}  // namespace

Prepared prepare_cufft(Memory& memory, const RowBatch& batch, int buffer, bool inverse) {
  return std::make_unique<CufftPass>(memory, batch, buffer, inverse);
}

}  // namespace cisoid::cuda
