#include "cuda/kernel.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/check.hpp"

namespace cisoid::cuda {
namespace {

struct Launches final : backend::Executable {
  Launches(Kernel kernel, backend::Description method, Launch launch, std::int64_t kept_bytes)
      : kernel(std::move(kernel)),
        method(std::move(method)),
        launch(std::move(launch)),
        kept_bytes(kept_bytes) {}

  void run(const backend::Bindings& bindings) const override { launch(kernel, bindings); }
  [[nodiscard]] backend::Description describe() const override {
    return {method.text + "; " + kernel.describe(), method.kernels, method.temporary_bytes};
  }
  [[nodiscard]] std::int64_t footprint_bytes() const override {
    return kernel.footprint_bytes() + kept_bytes;
  }

  Kernel kernel;
  backend::Description method;
  Launch launch;
  std::int64_t kept_bytes;
};

}  // namespace

void Kernel::launch(const backend::Bindings& bindings, std::int64_t blocks,
                    std::initializer_list<Setting> settings) const {
  check_not_forked();
  if (blocks > std::numeric_limits<std::int32_t>::max()) {
    core::fail("cuda", "the call needs {} blocks, more than one launch allows; split it", blocks);
  }
  std::vector<std::int64_t> words = arguments_.words;
  for (const auto& [word, slot] : arguments_.buffers)
    words[word] = reinterpret_cast<std::intptr_t>(bindings.buffers[slot]);
  for (const auto& [word, slot] : arguments_.scalars) {
    std::memcpy(&words[word], bindings.scalars[slot].bytes.data(), sizeof(backend::ScalarBytes));
  }
  for (const auto& [word, value, bytes] : settings) {
    words[word] = value;
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(&words[word]));
  }

  const ContextScope scope(memory_->gpu());
  memory_->keep_for_graph(loaded_.get());
  void* argument = words.data();
  if (block_.per_cluster > 1) return launch_clusters(blocks, &argument);
  check(driver().cuLaunchKernel(loaded_.get()->function, static_cast<unsigned>(blocks), 1, 1,
                                block_.threads, 1, 1, static_cast<unsigned>(block_.shared_bytes),
                                memory_->stream(), &argument, nullptr),
        "launching a kernel");
}

void Kernel::launch_clusters(std::int64_t blocks, void** arguments) const {
  if (block_.per_cluster > portable_cluster_blocks) {
    check(driver().cuFuncSetAttribute(loaded_.get()->function,
                                      CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
          "launching a kernel");
  }
  CUlaunchAttribute cluster{};
  cluster.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
  cluster.value.clusterDim = {static_cast<unsigned>(block_.per_cluster), 1, 1};
  const CUlaunchConfig launch{static_cast<unsigned>(blocks),
                              1,
                              1,
                              static_cast<unsigned>(block_.threads),
                              1,
                              1,
                              static_cast<unsigned>(block_.shared_bytes),
                              memory_->stream(),
                              &cluster,
                              1};
  check(driver().cuLaunchKernelEx(&launch, loaded_.get()->function, arguments, nullptr),
        "launching a kernel");
}

std::string Kernel::describe() const {
  return fmt::format("{} threads a block, {} registers, {} bytes shared", block_.threads,
                     loaded_.get()->registers, block_.shared_bytes);
}

std::int64_t Kernel::footprint_bytes() const {
  return loaded_.get()->bytes + 32 * std::ssize(arguments_.words);
}

Prepared executable(Kernel kernel, backend::Description method, Launch launch,
                    std::int64_t kept_bytes) {
  return std::make_unique<Launches>(std::move(kernel), std::move(method), std::move(launch),
                                    kept_bytes);
}

Prepared executable(Kernel kernel, std::int64_t blocks, std::string method) {
  return executable(std::move(kernel), {std::move(method)},
                    [blocks](const Kernel& one, const backend::Bindings& bindings) {
                      one.launch(bindings, blocks);
                    });
}

}  // namespace cisoid::cuda
