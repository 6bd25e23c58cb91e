// A GPU's memory: the stream-ordered pool, the users' own memory, and the order of work on both.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "backend/backend.hpp"
#include "cuda/capture.hpp"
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

  // A new buffer whose bits the current stream sets to 1. Its size is a multiple of 4.
  std::shared_ptr<core::Buffer> allocate_all_ones(std::int64_t bytes);

  // Each also lets go of the owners whose work has ended.
  void synchronize();
  void synchronize(CUstream stream);

  // If the current stream is being captured, its graph keeps this alive.
  template <typename T>
  void keep_for_graph(const std::shared_ptr<T>& used) {
    if (visit().is_captured()) captures_.keep(stream(), used);
  }

  // Throws DeviceError if the current stream is being captured.
  void check_not_captured(std::string_view work);

  // See detail::end_loan.
  void end_loan(std::shared_ptr<core::Buffer> buffer, bool is_on_default_stream);

 private:
  class DeviceBuffer;

  struct HeldOwner {
    std::shared_ptr<const void> owner;
    std::shared_ptr<StreamVisit> work;
  };

  std::shared_ptr<core::Buffer> allocate_on(StreamVisit& visit, std::int64_t bytes);
  std::shared_ptr<core::Buffer> allocate_for_graph(std::int64_t bytes);
  void postpone(std::shared_ptr<core::Buffer> buffer, bool needs_idle_device);
  // Carries out the releases that were put off. The current stream is not being captured.
  void release_postponed();
  void hold(std::shared_ptr<const void> owner);
  void release_owners();

  const Gpu& gpu_;
  backend::MemoryUse& use_;
  CUmemoryPool pool_ = nullptr;  // Null on a GPU that has none, as some virtual ones.
  std::shared_ptr<StreamVisit> default_visit_;
  Staging staging_{gpu_};
  std::mutex held_mutex_;
  std::list<HeldOwner> held_;
  Captures captures_;
  std::mutex postponed_mutex_;
  std::vector<std::shared_ptr<core::Buffer>> postponed_;
  bool postponed_need_idle_device_ = false;
  std::atomic<bool> has_postponed_ = false;
};

}  // namespace cisoid::cuda
