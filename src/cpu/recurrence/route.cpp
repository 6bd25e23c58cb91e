#include <stdexcept>

#include "cpu/primitives.hpp"

namespace cisoid::cpu {

std::unique_ptr<backend::Executable> prepare(const backend::Recurrence& /*recurrence*/) {
  throw std::logic_error("the CPU has no recurrence yet");
}

}  // namespace cisoid::cpu
