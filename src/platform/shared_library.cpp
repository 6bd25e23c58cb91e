#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

namespace cisoid::platform {

void* open_library(const std::filesystem::path& file) {
  return dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
}
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
bool is_library_loaded(const char* name) { return dlopen(name, RTLD_NOW | RTLD_NOLOAD) != nullptr; }

unsigned long long count_of_loads() {
  unsigned long long count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t /*size*/, void* result) {
        *static_cast<unsigned long long*>(result) = first->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

std::filesystem::path own_file() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_file), &self);
  return self.dli_fname;
}

}  // namespace cisoid::platform
