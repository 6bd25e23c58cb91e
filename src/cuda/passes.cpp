#include "cuda/passes.hpp"

#include <algorithm>

namespace cisoid::cuda {

int Passes::add_table(Fetch fetch) {
  extras_.push_back({std::move(fetch)});
  return first_buffer_ + static_cast<int>(extras_.size()) - 1;
}

int Passes::take_work(std::int64_t bytes) {
  auto work = std::ranges::find(extras_, false, &Extra::is_taken);
  if (work == extras_.end()) work = extras_.emplace(work);
  work->bytes = std::max(work->bytes, bytes);
  work->is_taken = true;
  return first_buffer_ + static_cast<int>(work - extras_.begin());
}

void Passes::give_back(int work) { extras_[work - first_buffer_].is_taken = false; }

void Passes::run(const backend::Bindings& bindings) const {
  if (extras_.empty() && passes_.size() == 1) return passes_.front()->run(bindings);
  std::vector<void*> buffers(bindings.buffers.begin(), bindings.buffers.begin() + first_buffer_);
  std::vector<std::shared_ptr<core::Buffer>> held;
  for (const Extra& extra : extras_) {
    held.push_back(extra.fetch ? extra.fetch() : memory_.allocate(extra.bytes));
    buffers.push_back(held.back()->data());
  }
  for (const Prepared& pass : passes_) pass->run({buffers, bindings.scalars});
}

backend::Description Passes::describe() const {
  backend::Description whole{passes_.size() > 1 ? "in passes: " : "", 0};
  for (const Prepared& pass : passes_) {
    const backend::Description one = pass->describe();
    whole.text += (whole.kernels > 0 ? " | " : "") + one.text;
    whole.kernels += one.kernels;
    whole.temporary_bytes += one.temporary_bytes;
  }
  for (const Extra& extra : extras_) whole.temporary_bytes += extra.bytes;
  return whole;
}

std::int64_t Passes::footprint_bytes() const {
  std::int64_t bytes = sizeof *this;
  for (const Prepared& pass : passes_) bytes += pass->footprint_bytes();
  return bytes;
}

}  // namespace cisoid::cuda
