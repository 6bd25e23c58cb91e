#include "image/measuring.hpp"

#include "cisoid/cisoid.hpp"

namespace cisoid::cli {

Array load_image(Run& run, int which, OnNan on_nan) {
  const std::string& path = run.given.inputs[which];
  if (!has_image_extension(path) && extension_of(path) != ".npy") {
    fail("{}: an image's name must end in .png, .tif, .tiff, .bmp, .jpg, .jpeg or .npy", path);
  }
  Input input(path, {}, run.device, {on_nan == OnNan::warn ? OnNan::warn : OnNan::ignore});
  const Shape shape = input.shape_with(*input.length());
  if (shape.size() != 2) {
    fail("{}: an image has two axes, but the shape is ({}){}", path, fmt::join(shape, ", "),
         shape.size() == 3 && has_image_extension(path)
             ? "; take one page by cisoid convert FILE page.npy --page N"
             : "");
  }
  if (is_complex(input.info().dtype)) fail("{}: an image is real, and this is complex", path);
  naming(path, [&] { check_image_size(shape[0], shape[1]); });
  Array x = input.read_all(run.progress);
  run.note(input);
  if (!is_inexact(x.dtype())) x = astype(x, itemsize(x.dtype()) > 2 ? float64 : float32);
  if (on_nan == OnNan::refuse && !all(isfinite(x)).item<bool>()) {
    fail("{}: some pixels are NaN or infinite", path);
  }
  if ((min(x) == max(x)).item<bool>())
    fail("{}: the image is constant, with nothing to find", path);
  return x;
}

void check_same_size(const Run& run, const Array& a, const Array& b, const char* advice) {
  if (a.shape() == b.shape()) return;
  fail("{}: the sizes differ, {} and {} pixels{}", run.paths(), size_of(a), size_of(b), advice);
}

}  // namespace cisoid::cli
