#include "backend/order.hpp"
#include "cuda/primitives.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& /*memory*/, const backend::Order& /*order*/) {
  throw std::logic_error("not written");
}

}  // namespace cisoid::cuda
