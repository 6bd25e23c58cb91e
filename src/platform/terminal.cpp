#include "platform/terminal.hpp"

#include <unistd.h>

namespace cisoid::platform {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace cisoid::platform
