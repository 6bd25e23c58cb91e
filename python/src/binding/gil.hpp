// Giving up and taking the GIL.
//
// Once the interpreter is ending, Python before 3.14 ends a daemon thread that asks for the GIL, by
// unwinding its stack. Through C++ frames that aborts the process, so such a thread sleeps instead.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace cisoid::python {

// Calls a function of Python's C interface that may wait for the GIL.
template <typename Function, typename... Arguments>
auto call_or_sleep(Function function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (abi::__forced_unwind&) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { call_or_sleep(PyEval_RestoreThread, state_); }

 private:
  PyThreadState* state_;
};

// For any thread, whether or not it holds the GIL already.
class WithGil {
 public:
  WithGil() : state_(call_or_sleep(PyGILState_Ensure)) {}
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

}  // namespace cisoid::python
