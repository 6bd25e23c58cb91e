#include "cuda/memory.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/check.hpp"

namespace cisoid::cuda {

class Memory::DeviceBuffer final : public core::Buffer,
                                   public std::enable_shared_from_this<DeviceBuffer> {
 public:
  // `pooled_bytes` is 0 for memory that is someone else's. Without an owner, the pool frees it.
  DeviceBuffer(Memory& memory, void* data, std::int64_t pooled_bytes,
               std::shared_ptr<StreamVisit> writer, std::shared_ptr<const void> owner)
      : Buffer(data),
        memory_(memory),
        pooled_bytes_(pooled_bytes),
        owner_(std::move(owner)),
        writer_(std::move(writer)) {
    memory_.use_.add(pooled_bytes_);
  }

  ~DeviceBuffer() override {
    memory_.use_.remove(pooled_bytes_);
    if (is_forked_child() || (pooled_bytes_ == 0 && !owner_)) return;
    try {
      release();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The GPU has faulted, which the next synchronisation reports, or the process is ending.
    }
  }

  void acquire(core::Use use) override {
    check_not_forked();
    StreamVisit& now = memory_.visit();
    if (now.is_captured()) {
      const ContextScope scope(memory_.gpu_);
      if (!is_born_on(now)) memory_.captures_.keep(now.stream().handle(), shared_from_this());
      return;
    }
    memory_.release_postponed();
    order(now, use);
  }

  // Makes a visit, which is not being captured, wait for the work that conflicts with a use.
  void order(StreamVisit& now, core::Use use) {
    const std::lock_guard lock(mutex_);
    const auto is_now = [&](const std::shared_ptr<StreamVisit>& visit) {
      return visit.get() == &now;
    };
    const bool has_seen_the_write = is_now(writer_) || std::ranges::any_of(readers_, is_now);
    if (use == core::Use::read ? has_seen_the_write : is_now(writer_) && readers_.empty()) return;

    const ContextScope scope(memory_.gpu_);
    if (!has_seen_the_write) writer_->make_wait(now.stream().handle());
    if (use == core::Use::read) {
      std::erase_if(readers_, [](const auto& reader) { return reader->is_done(); });
      readers_.push_back(now.shared_from_this());
    } else {
      for (const auto& reader : readers_) reader->make_wait(now.stream().handle());
      readers_.clear();
      writer_ = now.shared_from_this();
    }
  }

  // Where it was allocated, if that was during a capture.
  CaptureBranch birthplace;

 private:
  // If so, its graph keeps the memory, and may use it again as soon as this buffer goes.
  [[nodiscard]] bool is_born_on(const StreamVisit& captured) const {
    return birthplace == Captures::branch_of(captured.stream().handle());
  }

  // An array may go at any moment, so this must not spoil anyone's capture.
  void release() {
    const ContextScope scope(memory_.gpu_);
    const CaptureExemption exempt;
    StreamVisit& now = memory_.visit();
    const bool is_captured = now.is_captured();
    if (is_captured && is_born_on(now)) return;
    if (is_captured || !may_use_default_stream()) {
      auto heir = std::make_shared<DeviceBuffer>(memory_, data(), pooled_bytes_, std::move(writer_),
                                                 std::move(owner_));
      heir->readers_ = std::move(readers_);
      return memory_.postpone(std::move(heir), false);
    }
    order(now, core::Use::write);
    if (owner_) {
      memory_.hold(std::move(owner_));
    } else {
      driver().cuMemFreeAsync(device_pointer(data()), now.stream().handle());
    }
  }

  Memory& memory_;
  std::int64_t pooled_bytes_;
  std::shared_ptr<const void> owner_;
  std::mutex mutex_;
  std::shared_ptr<StreamVisit> writer_;
  std::vector<std::shared_ptr<StreamVisit>> readers_;  // Since the write.
};

Memory::Memory(const Gpu& gpu, backend::MemoryUse& use)
    : gpu_(gpu),
      use_(use),
      default_visit_(std::make_shared<StreamVisit>(gpu, Stream(nullptr, Device::cuda(gpu.index)))) {
  const ContextScope scope(gpu);
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = gpu.index;
  CUmemoryPool pool = nullptr;
  const CUresult made = driver().cuMemPoolCreate(&pool, &properties);
  if (made == CUDA_ERROR_NOT_SUPPORTED) return;
  check(made, "making a memory pool");
  pool_ = pool;
  // Above this, the pool hands what is free back to the driver at each synchronisation.
  cuuint64_t kept_bytes = gpu.total_bytes / 4;
  check(driver().cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes),
        "making a memory pool");
}

std::shared_ptr<core::Buffer> Memory::allocate(std::int64_t bytes) {
  check_not_forked();
  const ContextScope scope(gpu_);
  if (visit().is_captured()) return allocate_for_graph(bytes);
  captures_.sweep();
  release_postponed();
  release_owners();
  return allocate_on(visit(), bytes);
}

std::shared_ptr<core::Buffer> Memory::allocate_all_ones(std::int64_t bytes) {
  auto buffer = allocate(bytes);
  const ContextScope scope(gpu_);
  check(driver().cuMemsetD32Async(device_pointer(buffer->data()), ~0U, bytes / 4, stream()),
        "filling memory");
  return buffer;
}

// A graph's own allocations would exist only while it runs, and a result must outlast that.
std::shared_ptr<core::Buffer> Memory::allocate_for_graph(std::int64_t bytes) {
  const auto block = captures_.block(stream(), bytes, [&] {
    const CaptureExemption exempt;
    const auto aside =
        std::make_shared<StreamVisit>(gpu_, Stream::create(Device::cuda(gpu_.index)));
    auto buffer = allocate_on(*aside, bytes);
    check(driver().cuStreamSynchronize(aside->stream().handle()), "allocating memory");
    aside->end();
    return buffer;
  });
  auto buffer =
      std::make_shared<DeviceBuffer>(*this, block->data(), 0, visit().shared_from_this(), block);
  buffer->birthplace = Captures::branch_of(stream());
  return buffer;
}

std::shared_ptr<core::Buffer> Memory::allocate_on(StreamVisit& visit, std::int64_t bytes) {
  CUdeviceptr address = 0;
  const auto attempt = [&] {
    if (pool_ == nullptr) return driver().cuMemAlloc(&address, bytes);
    return driver().cuMemAllocFromPoolAsync(&address, bytes, pool_, visit.stream().handle());
  };
  CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
  if (bytes <= gpu_.total_bytes) {
    result = attempt();
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      trim();  // Other streams may have releases in their queues.
      result = attempt();
    }
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    core::fail<OutOfMemory>(name(Device::cuda(gpu_.index)),
                            "out of memory: {} bytes were asked for, and arrays hold {} of the "
                            "card's {}; drop some, or work in smaller pieces",
                            bytes, use_.in_use(), gpu_.total_bytes);
  }
  check(result, "allocating memory");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as integers.
  void* const data = reinterpret_cast<void*>(address);
  std::shared_ptr<const void> owner;
  if (pool_ == nullptr) {
    owner = std::shared_ptr<void>(data, [this](void* unused) {
      if (is_forked_child()) return;
      const ContextScope scope(gpu_);
      driver().cuMemFree(device_pointer(unused));
    });
  }
  return std::make_shared<DeviceBuffer>(*this, data, bytes, visit.shared_from_this(),
                                        std::move(owner));
}

std::shared_ptr<core::Buffer> Memory::adopt(void* data, const Stream* producer,
                                            std::shared_ptr<const void> owner) {
  auto writer =
      producer != nullptr ? StreamVisit::until_now(gpu_, *producer) : visit().shared_from_this();
  return std::make_shared<DeviceBuffer>(*this, data, 0, std::move(writer), std::move(owner));
}

void Memory::check_not_captured(std::string_view work) {
  if (!visit().is_captured()) return;
  core::fail<DeviceError>(name(Device::cuda(gpu_.index)),
                          "a CUDA graph cannot capture {}; put the call's arrays on the GPU, and "
                          "make it once before the capture",
                          work);
}

void Memory::upload(void* destination, const void* host, std::int64_t bytes) {
  check_not_captured("a copy from the host");
  const ContextScope scope(gpu_);
  const bool is_pageable = !pointer_info(host).is_known();
  if (is_pageable && staging_.upload(destination, host, bytes, stream())) return;
  check(driver().cuMemcpyHtoDAsync(device_pointer(destination), host, bytes, stream()),
        "copying to the GPU");
  // The driver has staged pageable memory by now, but reads any that it knows when the copy's turn
  // comes.
  if (!is_pageable) synchronize(stream());
}

void Memory::download(void* host, const void* source, std::int64_t bytes) {
  check_not_captured("a call that reads values");
  const ContextScope scope(gpu_);
  if (pointer_info(host).is_known() || !staging_.download(host, source, bytes, stream())) {
    check(driver().cuMemcpyDtoHAsync(host, device_pointer(source), bytes, stream()),
          "copying from the GPU");
  }
  synchronize(stream());
}

void Memory::trim() {
  synchronize();
  synchronize();  // The first may have queued releases.
  staging_.trim();
  const ContextScope scope(gpu_);
  if (pool_ != nullptr) check(driver().cuMemPoolTrimTo(pool_, 0), "releasing pooled memory");
}

void Memory::synchronize() {
  const ContextScope scope(gpu_);
  captures_.sweep();
  release_postponed();
  check(driver().cuCtxSynchronize(), "waiting for the GPU");
  release_owners();
}

void Memory::synchronize(CUstream stream) {
  const ContextScope scope(gpu_);
  check(driver().cuStreamSynchronize(stream), "waiting for the GPU");
  release_owners();
}

void Memory::end_loan(std::shared_ptr<core::Buffer> buffer, bool is_on_default_stream) {
  const ContextScope scope(gpu_);
  if (is_on_default_stream && may_use_default_stream()) {
    static_cast<DeviceBuffer&>(*buffer).order(*default_visit_, core::Use::write);
  } else {
    // Only a wait for the whole device covers a stream that may be gone, and it would end a
    // capture.
    postpone(std::move(buffer), true);
  }
}

void Memory::postpone(std::shared_ptr<core::Buffer> buffer, bool needs_idle_device) {
  const std::lock_guard lock(postponed_mutex_);
  postponed_.push_back(std::move(buffer));
  postponed_need_idle_device_ = postponed_need_idle_device_ || needs_idle_device;
  has_postponed_ = true;
}

void Memory::release_postponed() {
  if (!has_postponed_) return;
  // Destroyed after the lock is released, since a release may be put off again.
  std::vector<std::shared_ptr<core::Buffer>> due;
  const std::lock_guard lock(postponed_mutex_);
  if (postponed_need_idle_device_) {
    const ContextScope scope(gpu_);
    check(driver().cuCtxSynchronize(), "waiting for the GPU");
    postponed_need_idle_device_ = false;
  }
  due.swap(postponed_);
  has_postponed_ = false;
}

// An owner's destructor may call CUDA, which a stream's callback may not, so owners are polled.
void Memory::hold(std::shared_ptr<const void> owner) {
  HeldOwner held{std::move(owner), StreamVisit::until_now(gpu_, visit().stream())};
  {
    const std::lock_guard lock(held_mutex_);
    held_.push_back(std::move(held));
  }
  release_owners();
}

void Memory::release_owners() {
  // Destroyed after the lock is released, since an owner may hold arrays.
  std::list<HeldOwner> done;
  const std::lock_guard lock(held_mutex_);
  if (held_.empty() || visit().is_captured()) return;
  const CaptureExemption exempt;
  for (auto held = held_.begin(); held != held_.end();) {
    const auto candidate = held++;
    if (candidate->work->is_done()) done.splice(done.end(), held_, candidate);
  }
}

}  // namespace cisoid::cuda
