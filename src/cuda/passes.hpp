// A primitive that runs as several, with work arrays and tables between them.
#pragma once

#include <functional>
#include <vector>

#include "cuda/primitives.hpp"

namespace cisoid::cuda {

class Passes final : public backend::Executable {
 public:
  using Fetch = std::function<std::shared_ptr<core::Buffer>()>;

  // The primitive's own buffers are numbered below `first_buffer`.
  Passes(Memory& memory, int first_buffer) : memory_(memory), first_buffer_(first_buffer) {}

  // Each returns the number of a new buffer.
  int add_table(Fetch fetch);
  int take_work(std::int64_t bytes);
  // Lets later passes use a work array for something else.
  void give_back(int work);

  void add(Prepared pass) { passes_.push_back(std::move(pass)); }

  void run(const backend::Bindings& bindings) const override;
  [[nodiscard]] backend::Description describe() const override;
  [[nodiscard]] std::int64_t footprint_bytes() const override;

 private:
  // A table, or else a work array.
  struct Extra {
    Fetch fetch;
    std::int64_t bytes = 0;
    bool is_taken = true;
  };

  Memory& memory_;
  int first_buffer_;
  std::vector<Extra> extras_;
  std::vector<Prepared> passes_;
};

}  // namespace cisoid::cuda
