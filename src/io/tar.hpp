// Where the files lie in a tar archive, so that they can be read in place.
#pragma once

#include <vector>

#include "io/file.hpp"

namespace cisoid::io {

struct TarMember {
  std::string name;  // Without its folders.
  std::int64_t offset;
  std::int64_t size;
};

// The regular files, of an archive in the ustar, pax or GNU format.
std::vector<TarMember> list_tar(const InputFile& archive);

}  // namespace cisoid::io
