#include "cuda/memory.hpp"

#include <algorithm>
#include <vector>

#include "core/check.hpp"

namespace cisoid::cuda {

class Memory::DeviceBuffer final : public core::Buffer {
 public:
  // `pooled_bytes` is 0 for memory that is someone else's.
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
      DeviceBuffer::acquire(core::Use::write);
      if (owner_) {
        memory_.hold(std::move(owner_));
      } else {
        const ContextScope scope(memory_.gpu_);
        driver().cuMemFreeAsync(device_pointer(data()), memory_.stream());
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The GPU has faulted, which the next synchronisation reports, or the process is ending.
    }
  }

  void acquire(core::Use use) override {
    check_not_forked();
    StreamVisit& now = memory_.visit();
    const std::lock_guard lock(mutex_);
    const auto is_now = [&](const std::shared_ptr<StreamVisit>& visit) {
      return visit.get() == &now;
    };
    const bool has_seen_the_write = is_now(writer_) || std::ranges::any_of(readers_, is_now);
    if (use == core::Use::read ? has_seen_the_write : is_now(writer_) && readers_.empty()) return;

    const ContextScope scope(memory_.gpu_);
    if (now.is_captured()) return;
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

 private:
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
  check(driver().cuMemPoolCreate(&pool_, &properties), "making a memory pool");
  // Above this, the pool hands what is free back to the driver at each synchronisation.
  cuuint64_t kept_bytes = gpu.total_bytes / 4;
  check(driver().cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes),
        "making a memory pool");
}

std::shared_ptr<core::Buffer> Memory::allocate(std::int64_t bytes) {
  check_not_forked();
  release_owners();
  const ContextScope scope(gpu_);
  CUdeviceptr address = 0;
  CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
  if (bytes <= gpu_.total_bytes) {
    result = driver().cuMemAllocFromPoolAsync(&address, bytes, pool_, stream());
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      trim();  // Other streams may have releases in their queues.
      result = driver().cuMemAllocFromPoolAsync(&address, bytes, pool_, stream());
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
  return std::make_shared<DeviceBuffer>(*this, reinterpret_cast<void*>(address), bytes,
                                        visit().shared_from_this(), nullptr);
}

std::shared_ptr<core::Buffer> Memory::adopt(void* data, const Stream* producer,
                                            std::shared_ptr<const void> owner) {
  auto writer =
      producer != nullptr ? StreamVisit::until_now(gpu_, *producer) : visit().shared_from_this();
  return std::make_shared<DeviceBuffer>(*this, data, 0, std::move(writer), std::move(owner));
}

void Memory::upload(void* destination, const void* host, std::int64_t bytes) {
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
  const ContextScope scope(gpu_);
  if (pointer_info(host).is_known() || !staging_.download(host, source, bytes, stream())) {
    check(driver().cuMemcpyDtoHAsync(host, device_pointer(source), bytes, stream()),
          "copying from the GPU");
  }
  synchronize(stream());
}

void Memory::trim() {
  synchronize();
  staging_.trim();
  const ContextScope scope(gpu_);
  check(driver().cuMemPoolTrimTo(pool_, 0), "releasing pooled memory");
}

void Memory::synchronize() {
  const ContextScope scope(gpu_);
  check(driver().cuCtxSynchronize(), "waiting for the GPU");
  release_owners();
}

void Memory::synchronize(CUstream stream) {
  const ContextScope scope(gpu_);
  check(driver().cuStreamSynchronize(stream), "waiting for the GPU");
  release_owners();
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
  for (auto held = held_.begin(); held != held_.end();) {
    const auto candidate = held++;
    if (candidate->work->is_done()) done.splice(done.end(), held_, candidate);
  }
}

}  // namespace cisoid::cuda
