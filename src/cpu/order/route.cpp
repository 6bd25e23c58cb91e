#include "backend/order.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Order& /*order*/) {
  throw std::logic_error("not written");
}

}  // namespace cisoid::cpu
