// Adds a transform's frames into their signal while they are in the cache, and hands each segment
// that is complete to the program that finishes it.
#pragma once

#include <vector>

#include "backend/spectral.hpp"
#include "cpu/complex_arrays.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/kernels/sliding.hpp"

namespace cisoid::cpu {

// As in backend::Backend.
bool adds_overlaps(DType dtype, int64_t n);

template <typename T>
class OverlapAdd {
 public:
  explicit OverlapAdd(const backend::Spectral& spectral);

  // How many frames reach a sample.
  [[nodiscard]] int64_t depth() const { return ceil_div(frame_length_, hop_); }
  [[nodiscard]] int64_t footprint_bytes() const { return finish_.footprint_bytes(); }

  // One thread's stretch of a signal.
  class Stretch {
   public:
    Stretch(const OverlapAdd& overlap, const backend::Bindings& bindings);

    // `origin` is that of the first frame to come. The segments before `first` are not finished.
    void begin(const std::vector<int64_t>& origin, int64_t first);
    void add(Parts<T> frame);
    void end();

   private:
    void finish(int64_t end);

    const OverlapAdd* overlap_;
    Evaluator finish_;
    ComplexArrays<T> signal_;
    std::vector<int64_t> origin_;
    int64_t start_ = 0;  // The segment at which the signal's array starts.
    int64_t first_unfinished_ = 0;
    int64_t next_frame_ = 0;
  };

 private:
  [[nodiscard]] int64_t capacity() const { return (batch_ + depth() - 1) * hop_; }

  int axis_;  // Of the frames and the segments.
  int64_t frames_;
  int64_t frame_length_;
  int64_t hop_;
  int64_t batch_;  // The segments that are finished at a time.
  int parts_;
  Routine finish_;
  SlidingKernel<T> slide_ = sliding_kernel<T>();
};

}  // namespace cisoid::cpu
