#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "backend/all_primitives.hpp"
#include "backend/host.hpp"
#include "cpu/kernels.hpp"
#include "cpu/memory.hpp"
#include "cpu/parallel.hpp"
#include "cpu/primitives.hpp"
#include "cpu/row_group.hpp"
#include "cpu/spectral/overlap_add.hpp"
#include "cpu/tile.hpp"
#include "platform/resources.hpp"

namespace cisoid::cpu {
namespace {

// Memory that lasts as long as its owner.
template <typename Owner>
class HostBuffer final : public core::Buffer {
 public:
  HostBuffer(void* data, Owner owner) : Buffer(data), owner_(std::move(owner)) {}

 private:
  Owner owner_;
};

class CpuBackend final : public backend::Backend {
 public:
  std::shared_ptr<core::Buffer> allocate(int64_t bytes) override {
    Block block(bytes, &memory_use);
    void* data = block.data();
    return std::make_shared<HostBuffer<Block>>(data, std::move(block));
  }

  std::shared_ptr<core::Buffer> adopt(void* data, const Stream* /*producer*/,
                                      std::shared_ptr<const void> owner) override {
    return std::make_shared<HostBuffer<std::shared_ptr<const void>>>(data, std::move(owner));
  }

  void upload(void* destination, const void* host, int64_t bytes) override {
    if (bytes > 0) std::memcpy(destination, host, bytes);
  }
  void download(void* host, const void* source, int64_t bytes) override {
    upload(host, source, bytes);
  }

  std::unique_ptr<backend::Executable> prepare(const backend::Primitive& primitive) override {
    return std::visit([](const auto& one) { return cpu::prepare(one); }, primitive);
  }

  [[nodiscard]] std::optional<double> filter_cost(DType /*dtype*/, int64_t length,
                                                  int64_t width) const override {
    return cpu::filter_cost(length, width);
  }
  [[nodiscard]] bool takes_real_transform(DType dtype, int64_t n) const override {
    return cpu::takes_real_transform(dtype, n);
  }
  [[nodiscard]] bool adds_overlaps(DType dtype, int64_t /*rows*/, int64_t n) const override {
    return cpu::adds_overlaps(dtype, n);
  }
  [[nodiscard]] bool joins_transforms(DType dtype, int64_t n) const override {
    return cpu::joins_transforms(dtype, n);
  }
  [[nodiscard]] int64_t fewest_filter_outputs() const override { return 8; }
  [[nodiscard]] std::optional<int64_t> partial_sums(int64_t row_points) const override {
    return std::clamp<int64_t>(128 * row_points, 1 << 16, 1 << 19);
  }

  // An addition in the first-level cache takes about 0.08 ns.
  [[nodiscard]] const backend::Costs& costs() const override {
    static constexpr backend::Costs costs{.byte = 1,
                                          .strided_load = 5,
                                          .scattered_load = 10,
                                          .hidden_work = 4,
                                          .step = 20000,
                                          .instruction = 600,
                                          .bytes_worth_grouping = 2 << 20,
                                          .longest_filter_period = block_points};
    return costs;
  }
  [[nodiscard]] bool takes(const backend::RowGroup& group) const override {
    return cpu::takes(group);
  }
  std::unique_ptr<backend::Executable> prepare_group(const backend::RowGroup& group) override {
    return cpu::prepare_group(group);
  }

  void synchronize() override {}
  void trim() override { trim_pool(); }

  DeviceInfo info() override {
    const int threads = get_num_threads();
    return {.description =
                fmt::format("{}, {} thread{}", vector_set(), threads, threads == 1 ? "" : "s"),
            .total_bytes = platform::total_memory_bytes(),
            .free_bytes = platform::free_memory_bytes()};
  }
};

}  // namespace
}  // namespace cisoid::cpu

cisoid::backend::Backend& cisoid::backend::host() {
  // Never destroyed, since arrays may outlive the library's static objects.
  static auto* const instance = new cpu::CpuBackend;
  return *instance;
}
