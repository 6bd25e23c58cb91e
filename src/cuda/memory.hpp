// A GPU's memory: the stream-ordered pool, the users' own memory, and the order of work on both.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "backend/backend.hpp"
#include "cuda/ordering.hpp"
#include "cuda/staging.hpp"

namespace cisoid::cuda {

class Memory {
 public:
  Memory(const Gpu& gpu, backend::MemoryUse& use);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] StreamVisit& visit() { return StreamVisit::current(gpu_, *default_visit_); }
  [[nodiscard]] CUstream stream() { return visit().stream().handle(); }

  // These are backend::Backend's.
  std::shared_ptr<core::Buffer> allocate(std::int64_t bytes);
  std::shared_ptr<core::Buffer> adopt(void* data, const Stream* producer,
                                      std::shared_ptr<const void> owner);
  void upload(void* destination, const void* host, std::int64_t bytes);
  void download(void* host, const void* source, std::int64_t bytes);
  void trim();

  // Each also lets go of the owners whose work has ended.
  void synchronize();
  void synchronize(CUstream stream);

 private:
  class DeviceBuffer;

  struct HeldOwner {
    std::shared_ptr<const void> owner;
    std::shared_ptr<StreamVisit> work;
  };

  void hold(std::shared_ptr<const void> owner);
  void release_owners();

  const Gpu& gpu_;
  backend::MemoryUse& use_;
  CUmemoryPool pool_ = nullptr;
  std::shared_ptr<StreamVisit> default_visit_;
  Staging staging_{gpu_};
  std::mutex held_mutex_;
  std::list<HeldOwner> held_;
};

}  // namespace cisoid::cuda
