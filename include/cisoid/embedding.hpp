// What the bindings of another language need besides the public interface. It may change in any
// release.
#pragma once

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid::detail {

// During long work on the CPU, the calling thread runs `check` about ten times a second. What that
// throws ends the call. A call that writes into an existing array is not checked once it has begun.
void set_interrupt_check(void (*check)());

// Another library has let go of x, but may have work queued on it: on CUDA's default stream, or on
// one that may be gone by now. Later uses of the memory wait for that work. This call does not.
void end_loan(const Array& x, bool is_on_default_stream);

// Marks a call on host data, which gains nothing by a trip to a GPU. While one lives, this thread's
// default device is the CPU, unless CISOID_DEVICE names another.
class HostDataScope {
 public:
  HostDataScope();
  HostDataScope(const HostDataScope&) = delete;
  HostDataScope& operator=(const HostDataScope&) = delete;
  ~HostDataScope();

  static bool is_active();
};

}  // namespace cisoid::detail
#pragma GCC visibility pop
