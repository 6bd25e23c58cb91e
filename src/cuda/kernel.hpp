// A compiled kernel with its arguments.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "cuda/compiler.hpp"
#include "cuda/memory.hpp"

namespace cisoid::cuda {

// A place among the 8-byte words of a kernel's one argument.
using Word = int;

struct Setting {
  Setting(Word word, std::int64_t value) : word(word), value(value) {}
  Setting(Word word, const core::Buffer* buffer)
      : word(word),
        value(buffer == nullptr ? 0 : reinterpret_cast<std::intptr_t>(buffer->data())) {}

  Word word;
  std::int64_t value;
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

struct BlockShape {
  int threads = 256;
  std::int64_t shared_bytes = 0;
  // The compiler keeps to the registers that let this many run at once.
  int per_multiprocessor = 1;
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

  [[nodiscard]] Memory& memory() const { return *memory_; }
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::int64_t footprint_bytes() const;

 private:
  Memory* memory_;
  PendingKernel loaded_;
  Arguments arguments_;
  BlockShape block_;
};

// A primitive that is one launch.
class SingleLaunch final : public backend::Executable {
 public:
  SingleLaunch(Kernel kernel, std::int64_t blocks, std::string method)
      : kernel_(std::move(kernel)), blocks_(blocks), method_(std::move(method)) {}

  void run(const backend::Bindings& bindings) const override { kernel_.launch(bindings, blocks_); }
  [[nodiscard]] backend::Description describe() const override {
    return {method_ + "; " + kernel_.describe()};
  }
  [[nodiscard]] std::int64_t footprint_bytes() const override { return kernel_.footprint_bytes(); }

 private:
  Kernel kernel_;
  std::int64_t blocks_;
  std::string method_;
};

}  // namespace cisoid::cuda
