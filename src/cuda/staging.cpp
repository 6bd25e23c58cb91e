#include "cuda/staging.hpp"

#include <algorithm>
#include <cstring>

#include "cisoid/threads.hpp"
#include "core/layout.hpp"
#include "core/parallel.hpp"

namespace cisoid::cuda {
namespace {

constexpr std::int64_t chunk_bytes = 2 << 20;
constexpr int most_threads = 12;
constexpr const char* action = "copying between the host and the GPU";

}  // namespace

class Staging::Chunk {
 public:
  explicit Chunk(const Gpu& gpu) : gpu_(gpu) {
    check(driver().cuEventCreate(&idle_, CU_EVENT_DISABLE_TIMING), action);
    if (driver().cuMemHostAlloc(&data_, chunk_bytes, 0) != CUDA_SUCCESS) data_ = nullptr;
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk() {
    const ContextScope scope(gpu_);
    driver().cuEventSynchronize(idle_);
    driver().cuEventDestroy(idle_);
    if (data_ != nullptr) driver().cuMemFreeHost(data_);
  }

  // Waits until the bus has finished with it.
  void* data() {
    check(driver().cuEventSynchronize(idle_), action);
    return data_;
  }

  void send(std::byte* destination, const std::byte* host, std::int64_t bytes, CUstream stream) {
    std::memcpy(data(), host, bytes);
    check(driver().cuMemcpyHtoDAsync(device_pointer(destination), data_, bytes, stream), action);
    check(driver().cuEventRecord(idle_, stream), action);
  }

  void request(const std::byte* source, std::int64_t bytes, CUstream stream) {
    check(driver().cuMemcpyDtoHAsync(data(), device_pointer(source), bytes, stream), action);
    check(driver().cuEventRecord(idle_, stream), action);
  }

  // False if the system would pin no more.
  [[nodiscard]] bool exists() const { return data_ != nullptr; }

 private:
  const Gpu& gpu_;
  void* data_ = nullptr;
  CUevent idle_ = nullptr;
};

Staging::Staging(const Gpu& gpu) : gpu_(gpu) {}
Staging::~Staging() = default;

// Calls copy(begin, end, one, other) for each thread's stretch of bytes, with its two chunks.
template <typename Copy>
bool Staging::share_out(std::int64_t bytes, const Copy& copy) {
  const std::int64_t count = core::ceil_div(bytes, chunk_bytes);
  if (count < 4) return false;
  // The other thread may be waiting for a stream that is held back.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  const int threads =
      static_cast<int>(std::min<std::int64_t>({get_num_threads(), most_threads, count / 2}));
  while (std::ssize(chunks_) < 2 * threads) {
    auto chunk = std::make_unique<Chunk>(gpu_);
    if (!chunk->exists()) return false;
    chunks_.push_back(std::move(chunk));
  }
  core::parallel_ranges(threads, threads, [&](int, std::int64_t first, std::int64_t last) {
    const ContextScope scope(gpu_);
    const auto start = [&](std::int64_t share) {
      return std::min(bytes, count * share / threads * chunk_bytes);
    };
    copy(start(first), start(last), chunks_[2 * first].get(), chunks_[2 * first + 1].get());
  });
  return true;
}

bool Staging::upload(void* destination, const void* host, std::int64_t bytes, CUstream stream) {
  return share_out(bytes, [&](std::int64_t at, std::int64_t end, Chunk* chunk, Chunk* other) {
    for (; at < end; at += chunk_bytes, std::swap(chunk, other)) {
      chunk->send(static_cast<std::byte*>(destination) + at,
                  static_cast<const std::byte*>(host) + at, std::min(chunk_bytes, end - at),
                  stream);
    }
  });
}

bool Staging::download(void* host, const void* source, std::int64_t bytes, CUstream stream) {
  return share_out(bytes, [&](std::int64_t at, std::int64_t end, Chunk* chunk, Chunk* other) {
    const auto request = [&](Chunk* into, std::int64_t from) {
      if (from >= end) return;
      into->request(static_cast<const std::byte*>(source) + from, std::min(chunk_bytes, end - from),
                    stream);
    };
    for (request(chunk, at); at < end; at += chunk_bytes, std::swap(chunk, other)) {
      request(other, at + chunk_bytes);
      std::memcpy(static_cast<std::byte*>(host) + at, chunk->data(),
                  std::min(chunk_bytes, end - at));
    }
  });
}

void Staging::trim() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) chunks_.clear();
}

}  // namespace cisoid::cuda
