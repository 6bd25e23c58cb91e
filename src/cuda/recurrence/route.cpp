#include <stdexcept>

#include "cuda/primitives.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& /*memory*/, const backend::Recurrence& /*recurrence*/) {
  throw std::logic_error("the GPU has no recurrence yet");
}

}  // namespace cisoid::cuda
