// Halves a split transform whose samples are real.
//
// Bin k is element (k % height, k / height) of the split's matrix, and bin n - k is its conjugate.
// So rows past height / 2 are mirror images of the others, and are neither stored nor transformed.
// Each bin of a row that has such an image stands for both.
#pragma once

#include "backend/spectral.hpp"

namespace cisoid::cuda {

bool loads_real_samples(const backend::Spectral& spectral);
bool reads_only_real_part(const backend::Program& store);

// Whether the samples are real, at both ends if there is a middle. An inverse's are where its store
// reads only their real parts.
bool has_mirror_images(const backend::Spectral& spectral);

// A program over all the bins, as one over rows 0 to height / 2 of that matrix, which go before
// axis `position`. It also runs at each bin's image, on the conjugate inputs. The conjugate of that
// result is added to its own, which is all that the real part of the next transform needs.
backend::Program with_mirror_images(const backend::Program& program, int position,
                                    std::int64_t height);

// The same for a row that is not split, whose bins past n / 2 are the images.
backend::Program with_mirror_images(const backend::Program& program);

// Makes a program touch only the first `count` points of its last axis.
backend::Program cropped(backend::Program program, std::int64_t count);

}  // namespace cisoid::cuda
