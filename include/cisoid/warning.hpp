// Warnings: a call went on, but perhaps not as its caller meant.
#pragma once

#include <functional>
#include <string>

#include "cisoid/standard.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

struct Warning {
  enum class Subject {
    argument,
    file,
    result,        ///< It is degenerate, or may not be what the function promises.
    coefficients,  ///< Rounding has made a filter unstable.
  };

  std::string message;  ///< Starts with the function's name, or with the file's path.
  Subject subject = Subject::argument;
};

using WarningHandler = std::function<void(const Warning&)>;

/// Sets what is done with the warnings of every thread, and returns the earlier handler. At first,
/// and after an empty handler is set, each is printed on standard error.
///
/// The handler runs on the thread whose call warns. What it throws comes out of that call.
///
///     set_warning_handler([](const Warning& w) { throw std::runtime_error(w.message); });
WarningHandler set_warning_handler(WarningHandler handler);

/// Gives a warning to the handler.
void warn(const Warning& warning);

}  // namespace cisoid
#pragma GCC visibility pop
