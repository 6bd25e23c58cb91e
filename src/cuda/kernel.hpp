// A compiled kernel with its arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "cuda/compiler.hpp"
#include "cuda/memory.hpp"

namespace cisoid::cuda {

using Prepared = std::unique_ptr<backend::Executable>;

// A place among the 8-byte words of a kernel's one argument.
using Word = int;

struct Setting {
  Setting(Word word, std::int64_t value) : word(word), value(value) {}
  Setting(Word word, const core::Buffer* buffer)
      : word(word),
        value(buffer == nullptr ? 0 : reinterpret_cast<std::intptr_t>(buffer->data())) {}
  // A structure, which fills words from this one on.
  Setting(Word word, std::span<const std::byte> bytes) : word(word), bytes(bytes) {}

  Word word;
  std::int64_t value = 0;
  std::span<const std::byte> bytes;
};

struct Arguments {
  struct Bound {
    Word word;
    int slot;
  };

  std::vector<std::int64_t> words;
  std::vector<Bound> buffers;  // One word each, from Bindings::buffers.
  std::vector<Bound> scalars;  // Two words each, from Bindings::scalars.
};

// Every card with clusters of blocks allows so many in one.
inline constexpr int portable_cluster_blocks = 8;

struct BlockShape {
  int threads = 256;
  std::int64_t shared_bytes = 0;
  // The compiler keeps to the registers that let this many run at once.
  int per_multiprocessor = 1;
  int per_cluster =
      1;  // Neighbouring blocks that run together, and reach each other's shared memory.
};

class Kernel {
 public:
  Kernel(Memory& memory, PendingKernel loaded, Arguments arguments, BlockShape block)
      : memory_(&memory),
        loaded_(std::move(loaded)),
        arguments_(std::move(arguments)),
        block_(block) {}

  // Queues it on the current stream. The settings replace words of the argument for this launch.
  void launch(const backend::Bindings& bindings, std::int64_t blocks,
              std::initializer_list<Setting> settings = {}) const;

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::int64_t footprint_bytes() const;

 private:
  void launch_clusters(std::int64_t blocks, void** arguments) const;

  Memory* memory_;
  PendingKernel loaded_;
  Arguments arguments_;
  BlockShape block_;
};

// A primitive that one kernel runs, in the launches that `launch` queues. They need `kept_bytes` of
// tables. `method` goes before the kernel's own description.
using Launch = std::function<void(const Kernel&, const backend::Bindings&)>;
Prepared executable(Kernel kernel, backend::Description method, Launch launch,
                    std::int64_t kept_bytes = 0);
// The same for one launch with no settings.
Prepared executable(Kernel kernel, std::int64_t blocks, std::string method);

}  // namespace cisoid::cuda
