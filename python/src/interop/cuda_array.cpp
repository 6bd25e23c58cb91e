#include "interop/cuda_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "binding/arguments.hpp"
#include "binding/gil.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/embedding.hpp"
#include "interop/numpy.hpp"
#include "interop/owner.hpp"

namespace cisoid::python {
namespace {

constexpr std::uintptr_t legacy_stream = 1;
constexpr std::uintptr_t per_thread_stream = 2;
constexpr const char* loan_mark = "_loan";

[[noreturn]] void fail(std::string_view function, std::string_view problem) {
  throw std::invalid_argument(fmt::format("{}: the CUDA array {}", function, problem));
}

// What a producer's interface says.
class Description {
 public:
  Description(std::string_view function, nb::handle producer)
      : entries_(producer.attr("__cuda_array_interface__")) {
    if (!entry("mask").is_none()) fail(function, "has a mask, which would be lost; fill it first");
    const nb::object type = nb::module_::import_("numpy").attr("dtype")(entries_["typestr"]);
    if (!nb::cast<bool>(type.attr("isnative"))) fail(function, "is byte-swapped; convert it");
    is_half_ = type.attr("name").equal(nb::str("float16"));
    dtype_ = is_half_ ? uint16 : dtype_from_python(function, {type, "the CUDA array"});

    Call call(function, {}, Returns::arrays);
    shape_ = parse<Shape>(call, {entry("shape"), "shape"});
    strides_ = parse<std::optional<Strides>>(call, {entry("strides"), "strides"});
    for (std::size_t axis = 0; strides_ && axis < strides_->size(); ++axis) {
      std::int64_t& stride = (*strides_)[axis];
      if (stride % itemsize(dtype_) != 0) {
        fail(function, fmt::format("has a stride of {} bytes, between items of {}; copy it", stride,
                                   itemsize(dtype_)));
      }
      stride /= itemsize(dtype_);
    }
    if (!entry("stream").is_none()) stream = nb::cast<std::uintptr_t>(entry("stream"));
    if (stream == 0U) fail(function, "names stream 0, which could be either default stream");
  }

  // Pinned host memory, and an array with no address, count as the first GPU's.
  [[nodiscard]] Device device() const {
    const Device home = over_memory({}).elements.device();
    return home.is_cuda() ? home : Device::cuda();
  }

  [[nodiscard]] ForeignMemory over_memory(WrapOptions options) const {
    options.strides = strides_;
    const nb::object data = entries_["data"];
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol passes addresses as integers.
    auto* const address = reinterpret_cast<void*>(nb::cast<std::uintptr_t>(data[0]));
    if (!nb::bool_(nb::object(data[1]))) return {wrap(address, dtype_, shape_, options), is_half_};
    return {wrap(static_cast<const void*>(address), dtype_, shape_, options), is_half_};
  }

  std::optional<std::uintptr_t> stream;  // Where the producer may still have work queued.

 private:
  [[nodiscard]] nb::object entry(const char* key) const { return entries_.attr("get")(key); }

  nb::object entries_;
  DType dtype_;
  bool is_half_;
  Shape shape_;
  std::optional<Strides> strides_;
};

// A consumer keeps the Python object alive, but tells us neither its stream nor when it has ended.
void end_loan_with(nb::handle array) {
  if (nb::hasattr(array, loan_mark)) return;
  const nb::capsule loan(new Array(*array_in(array)), [](void* held) noexcept {
    const std::unique_ptr<Array> x(static_cast<Array*>(held));
    try {
      detail::end_loan(*x, false);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The GPU has faulted, which the next synchronisation reports, or this is a forked child.
    }
  });
  // Past Array.__setattr__, which refuses every name.
  if (PyObject_GenericSetAttr(array.ptr(), nb::str(loan_mark).ptr(), loan.ptr()) != 0)
    throw nb::python_error();
}

}  // namespace

Device cuda_array_device(std::string_view function, nb::handle producer) {
  return Description(function, producer).device();
}

ForeignMemory import_cuda_array(std::string_view function, nb::handle producer) {
  const Description description(function, producer);
  const Device device = description.device();
  WrapOptions options{.device = device, .owner = as_owner(nb::borrow(producer))};
  if (description.stream == per_thread_stream) {
    const WithoutGil unlocked;
    synchronize(device);
  } else if (description.stream == legacy_stream) {
    options.stream = Stream(nullptr, device);
  } else if (description.stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol passes streams as integers.
    options.stream = Stream(reinterpret_cast<CUstream_st*>(*description.stream), device);
  }
  return description.over_memory(options);
}

nb::dict export_cuda_array(nb::handle array) {
  const Array& x = *array_in(array);
  if (x.device().is_cpu()) {
    throw nb::attribute_error("an Array on the CPU has no __cuda_array_interface__");
  }
  const void* address = nullptr;
  {
    // The stream that is named must outlive the array, and some consumers wait for none. The
    // default stream serves both.
    const WithoutGil unlocked;
    const StreamScope scope(Stream(nullptr, x.device()));
    address = x.is_writable() ? x.data<void>() : x.data<const void>();
  }
  end_loan_with(array);

  // PyTorch ends the process on a negative stride, but refuses read-only memory before it sees one.
  const bool is_read_only =
      !x.is_writable() ||
      std::ranges::any_of(x.strides(), [](std::int64_t step) { return step < 0; });
  nb::dict entries;
  entries["version"] = 3;
  entries["shape"] = array.attr("shape");
  entries["strides"] = x.is_contiguous() ? nb::none() : nb::object(array.attr("strides"));
  entries["typestr"] = dtype_to_python(x.dtype()).attr("str");
  entries["data"] = nb::make_tuple(reinterpret_cast<std::uintptr_t>(address), is_read_only);
  entries["stream"] = legacy_stream;
  return entries;
}

}  // namespace cisoid::python
