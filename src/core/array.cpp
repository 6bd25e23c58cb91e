// The handle's own properties. Members that compute or move data are in ops/.
#include "cisoid/array.hpp"

#include "core/array_state.hpp"

namespace cisoid {

Array::Array() {
  static const auto* const empty = new Array(core::ArrayState::make(
      {.dtype = float64, .device = Device::cpu(), .layout = core::contiguous_layout({0})}));
  state_ = empty->state_;
}

Array::Array(std::shared_ptr<const detail::ArrayState> state) : state_(std::move(state)) {}

const Shape& Array::shape() const { return state_->layout.shape; }
const Strides& Array::strides() const { return state_->layout.strides; }
int Array::ndim() const { return static_cast<int>(shape().size()); }
std::int64_t Array::size() const { return core::element_count(shape()); }
DType Array::dtype() const { return state_->dtype; }
Device Array::device() const { return state_->device; }
bool Array::is_contiguous() const { return core::is_contiguous(state_->layout); }
bool Array::is_writable() const { return state_->writable; }

Array core::with_layout(const Array& x, Layout layout, bool writable) {
  const ArrayState& base = ArrayState::of(x);
  return ArrayState::make({base.dtype, base.device, std::move(layout), base.writable && writable,
                           base.buffer, base.value, base.trace});
}

std::byte* core::address_of(const Array& x) {
  const ArrayState& state = ArrayState::of(x);
  return state.buffer->data() + state.layout.offset * itemsize(state.dtype);
}

}  // namespace cisoid
