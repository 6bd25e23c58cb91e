#include "backend/matmul.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& /*memory*/, const backend::Matmul& /*matmul*/) {
  throw std::logic_error("not written");
}

}  // namespace cisoid::cuda
