// What the commands share that measure two images.
#pragma once

#include <fmt/ranges.h>

#include "plot/image_figures.hpp"
#include "run.hpp"

namespace cisoid::cli {

inline Declaration image_file(const char* name) {
  return {name, "", "A PNG, TIFF, BMP, JPEG or NPY image", {.is_required = true}};
}

// Input 0 or 1, as floating-point pixels. Refuses what no measurement can be made on.
Array load_image(Run& run, int which, OnNan on_nan = OnNan::refuse);

inline std::string size_of(const Array& x) { return fmt::to_string(fmt::join(x.shape(), " x ")); }

void check_same_size(const Run& run, const Array& a, const Array& b, const char* advice = "");

}  // namespace cisoid::cli
