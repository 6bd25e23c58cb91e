#pragma once

namespace cisoid::core {

// While one lives, this thread's parallel loops use no other. For the body of such a loop.
class OneThread {
 public:
  OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread();
};

}  // namespace cisoid::core
