#include "backend/matmul.hpp"
#include "cpu/primitives.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Matmul& /*matmul*/) {
  throw std::logic_error("not written");
}

}  // namespace cisoid::cpu
