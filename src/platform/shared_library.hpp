// Shared libraries that are loaded at run time, and never unloaded.
#pragma once

#include <filesystem>

namespace cisoid::platform {

// Both return null if there is no such thing. A bare name is sought on the loader's search path.
void* open_library(const std::filesystem::path& file);
void* find_symbol(void* library, const char* name);

// Whether anything in this process has loaded it. A miss searches the disk.
bool is_library_loaded(const char* name);
// How many libraries this process has ever loaded.
unsigned long long count_of_loads();

// The library or program that holds this function.
std::filesystem::path own_file();

}  // namespace cisoid::platform
