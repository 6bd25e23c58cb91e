#include "cpu/spectral/overlap_add.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"

namespace cisoid::cpu {
namespace {

using backend::no_value;
using backend::Opcode;
using backend::Program;

// The program for sums that are of the samples' own type, and not of its wide one.
Program with_narrow_input(const Program& finish, DType dtype) {
  const backend::Instruction input = {Opcode::input, dtype};
  if (backend::wide_type(dtype) == dtype) return finish;
  const backend::Instruction widened = {.opcode = Opcode::cast,
                                        .dtype = backend::wide_type(dtype),
                                        .operands = {0, no_value, no_value}};
  Program program = backend::chained({finish.shape, {input, widened}, 1}, finish);
  for (backend::Instruction& instruction : program.code) {
    if (instruction.opcode == Opcode::cast && instruction.dtype == dtype &&
        instruction.operands[0] == 1)
      instruction = input;
  }
  return without_dead_code(std::move(program));
}

}  // namespace

template <typename T>
OverlapAdd<T>::OverlapAdd(const backend::Spectral& spectral)
    : axis_(static_cast<int>(spectral.store.shape.size()) - 2),
      frames_(spectral.store.shape[axis_]),
      frame_length_(spectral.overlap.value().frame_length),
      hop_(spectral.overlap.value().finish.shape.back()),
      batch_(std::max(depth(), 2 * block_points / hop_)),
      parts_(is_complex(result_dtype(spectral.store)) ? 2 : 1),
      finish_(with_narrow_input(spectral.overlap.value().finish, result_dtype(spectral.store)),
              axis_, axis_ + 1) {}

template <typename T>
OverlapAdd<T>::Stretch::Stretch(const OverlapAdd& overlap, const backend::Bindings& bindings)
    : overlap_(&overlap), finish_(overlap.finish_, bindings), signal_(1, overlap.capacity()) {}

template <typename T>
void OverlapAdd<T>::Stretch::begin(const std::vector<int64_t>& origin, int64_t first) {
  origin_ = origin;
  start_ = next_frame_ = origin[overlap_->axis_];
  first_unfinished_ = first;
  for (int part = 0; part < overlap_->parts_; ++part)
    std::fill_n(signal_[0][part], overlap_->capacity(), 0);
}

template <typename T>
void OverlapAdd<T>::Stretch::add(Parts<T> frame) {
  const OverlapAdd& overlap = *overlap_;
  const int64_t whole = overlap.frame_length_ / max_lanes * max_lanes;
  for (int part = 0; part < overlap.parts_; ++part) {
    T* const sums = signal_[0][part] + (next_frame_ - start_) * overlap.hop_;
    const T one = 1;
    overlap.slide_(frame[part], &one, 1, sums, whole, true);
    for (int64_t i = whole; i < overlap.frame_length_; ++i) sums[i] += frame[part][i];
  }
  if (++next_frame_ - start_ < overlap.batch_) return;
  finish(next_frame_);
  start_ = next_frame_;
  for (int part = 0; part < overlap.parts_; ++part) {
    T* const end = signal_[0][part] + overlap.capacity();
    std::fill(std::copy(signal_[0][part] + overlap.batch_ * overlap.hop_, end, signal_[0][part]),
              end, 0);
  }
}

template <typename T>
void OverlapAdd<T>::Stretch::end() {
  finish(next_frame_ + (next_frame_ == overlap_->frames_ ? overlap_->depth() - 1 : 0));
}

template <typename T>
void OverlapAdd<T>::Stretch::finish(int64_t end) {
  if (end <= first_unfinished_) return;
  const int axis = overlap_->axis_;
  const AnyParts sums = signal_[0] + (first_unfinished_ - start_) * overlap_->hop_;
  origin_[axis] = first_unfinished_;
  finish_.run({origin_.data(), {axis, end - first_unfinished_}, {axis + 1, overlap_->hop_}},
              {&sums, 1});
  first_unfinished_ = end;
}

template class OverlapAdd<float>;
template class OverlapAdd<double>;

}  // namespace cisoid::cpu
