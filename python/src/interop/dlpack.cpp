#include "interop/dlpack.hpp"

#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <memory>

#include "binding/gil.hpp"
#include "binding/module.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/embedding.hpp"
#include "cisoid/error.hpp"
#include "cisoid/manipulation.hpp"

namespace cisoid::python {
namespace {

using Tensor = nb::dlpack::dltensor;

// The two structs that a capsule may hold, laid out as the standard has them.
struct LegacyTensor {
  static constexpr const char* name = "dltensor";
  static constexpr const char* used_name = "used_dltensor";

  Tensor tensor;
  void* context = nullptr;
  void (*deleter)(LegacyTensor*) = nullptr;
};

struct VersionedTensor {
  static constexpr const char* name = "dltensor_versioned";
  static constexpr const char* used_name = "used_dltensor_versioned";

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(VersionedTensor*) = nullptr;
  std::uint64_t flags = 0;
  Tensor tensor;
};

constexpr std::uint64_t read_only_flag = 1;
constexpr std::uint64_t copied_flag = 2;

constexpr nb::dlpack::dtype half{static_cast<std::uint8_t>(nb::dlpack::dtype_code::Float), 16, 1};

constexpr std::int64_t no_stream = -1;
constexpr std::int64_t legacy_stream = 1;
constexpr std::int64_t per_thread_stream = 2;

[[noreturn]] void fail(std::string_view function, std::string_view problem) {
  throw nb::buffer_error(fmt::format("{}: {}", function, problem).c_str());
}

Device device_of(std::string_view function, DlpackDevice device) {
  switch (device.first) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: return Device::cpu();
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: return Device::cuda(device.second);
    default:
      fail(function,
           fmt::format("DLPack device type {} is neither the CPU nor a CUDA GPU", device.first));
  }
}

nb::dlpack::dtype describe(DType dtype) {
  using Code = nb::dlpack::dtype_code;
  const Code code = dtype == bool_       ? Code::Bool
                    : is_unsigned(dtype) ? Code::UInt
                    : is_integer(dtype)  ? Code::Int
                    : is_complex(dtype)  ? Code::Complex
                                         : Code::Float;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * itemsize(dtype)), 1};
}

DType dtype_of_tensor(std::string_view function, const Tensor& tensor) {
  for (int k = 0; k <= static_cast<int>(complex128); ++k) {
    if (describe(static_cast<DType>(k)) == tensor.dtype) return static_cast<DType>(k);
  }
  throw DTypeError(fmt::format(
      "{}: {}-bit elements of DLPack type {} are not supported; convert them to float32 or wider",
      function, tensor.dtype.bits, tensor.dtype.code));
}

// Some producers divide a negative stride in bytes as if it were unsigned. Going back through bytes
// restores its sign, and leaves a right stride as it is.
std::int64_t signed_stride(std::int64_t stride, DType dtype) {
  const std::uint64_t bytes = static_cast<std::uint64_t>(stride) * itemsize(dtype);
  return static_cast<std::int64_t>(bytes) / itemsize(dtype);
}

template <typename Managed>
ForeignMemory consume(std::string_view function, nb::handle capsule, bool is_constant) {
  auto* const managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::name));
  PyCapsule_SetName(capsule.ptr(), Managed::used_name);
  WrapOptions options;
  options.owner = std::shared_ptr<Managed>(managed, [](Managed* held) {
    if (held->deleter == nullptr || Py_IsInitialized() == 0) return;
    const WithGil locked;
    const nb::error_scope pending_error;
    held->deleter(held);
  });

  bool is_writable = !is_constant;
  if constexpr (std::is_same_v<Managed, VersionedTensor>) {
    if (managed->major != 1) fail(function, fmt::format("DLPack {} is not known", managed->major));
    is_writable = is_writable && (managed->flags & read_only_flag) == 0;
  }
  const Tensor& tensor = managed->tensor;
  const bool is_half = tensor.dtype == half;
  const DType dtype = is_half ? uint16 : dtype_of_tensor(function, tensor);
  const Shape shape(tensor.shape, tensor.shape + tensor.ndim);
  options.device = device_of(function, {tensor.device.device_type, tensor.device.device_id});
  if (tensor.strides != nullptr) {
    options.strides.emplace(tensor.strides, tensor.strides + tensor.ndim);
    for (std::int64_t& stride : *options.strides) stride = signed_stride(stride, dtype);
  }
  void* const data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  if (is_writable) return {wrap(data, dtype, shape, options), is_half};
  return {wrap(static_cast<const void*>(data), dtype, shape, options), is_half};
}

// The function `export` of _foreign.py, which is never released.
PyObject* foreign_export = nullptr;

// The capsule, and whether its memory must not be written.
nb::object request_capsule(nb::handle producer, Device device) {
  nb::dict options;
  if (device.is_cuda()) {
    const auto handle = reinterpret_cast<std::intptr_t>(current_stream(device).handle());
    options["stream"] = handle != 0 ? handle : legacy_stream;
  }
  options["max_version"] = nb::make_tuple(1, 0);
  try {
    return nb::handle(foreign_export)(producer, options);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  nb::del(options["max_version"]);  // The producer is older than that.
  return nb::handle(foreign_export)(producer, options);
}

// An array that a consumer is using on a stream of its own.
class Loan {
 public:
  Loan(const Array& x, std::int64_t stream)
      : array(x), stream_(x.device().is_cpu() ? no_stream : stream) {
    if (stream_ == per_thread_stream) synchronize(x.device());
    data = stream_ == no_stream || stream_ == per_thread_stream ? claim() : claim_on_stream();
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  ~Loan() {
    if (stream_ == no_stream || Py_IsInitialized() == 0) return;
    try {
      detail::end_loan(array, stream_ == legacy_stream);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The GPU has faulted, which the next synchronisation reports, or this is a forked child.
    }
  }

  const Array array;
  void* data = nullptr;

 private:
  void* claim() {
    return array.is_writable() ? array.data<void>() : const_cast<void*>(array.data<const void>());
  }

  void* claim_on_stream() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol passes streams as integers.
    const StreamScope scope(Stream(reinterpret_cast<CUstream_st*>(stream_), array.device()));
    return claim();
  }

  std::int64_t stream_;
};

template <typename Managed>
nb::object lend(std::unique_ptr<Loan> loan, bool is_copy) {
  const Array& x = loan->array;
  const auto [device_type, device_index] = dlpack_device(x.device());
  auto managed = std::make_unique<Managed>();
  managed->tensor = {.data = loan->data,
                     .device = {device_type, device_index},
                     .ndim = x.ndim(),
                     .dtype = describe(x.dtype()),
                     .shape = const_cast<std::int64_t*>(x.shape().data()),
                     .strides = const_cast<std::int64_t*>(x.strides().data())};
  if constexpr (std::is_same_v<Managed, VersionedTensor>) {
    managed->flags = (x.is_writable() ? 0 : read_only_flag) | (is_copy ? copied_flag : 0);
  }
  managed->context = loan.release();
  managed->deleter = [](Managed* self) {
    delete static_cast<Loan*>(self->context);
    delete self;
  };
  return nb::steal(PyCapsule_New(managed.release(), Managed::name, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Managed::name) == 0) return;  // A consumer has taken it.
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::name));
    unused->deleter(unused);
  }));
}

}  // namespace

CISOID_BIND() {
  foreign_export =
      nb::object(nb::module_::import_("cisoid._foreign").attr("export")).release().ptr();
}

Device dlpack_device(std::string_view function, nb::handle producer) {
  const nb::object device = producer.attr("__dlpack_device__")();
  return device_of(function, {nb::cast<int>(nb::int_(device[0])), nb::cast<int>(device[1])});
}

DlpackDevice dlpack_device(Device device) {
  return {device.is_cpu() ? nb::device::cpu::value : nb::device::cuda::value, device.index()};
}

ForeignMemory import_dlpack(std::string_view function, nb::handle producer) {
  const nb::object answer = request_capsule(producer, dlpack_device(function, producer));
  const nb::object capsule = answer[0];
  const bool is_constant = nb::cast<bool>(answer[1]);
  if (PyCapsule_IsValid(capsule.ptr(), VersionedTensor::name) != 0) {
    return consume<VersionedTensor>(function, capsule, is_constant);
  }
  if (PyCapsule_IsValid(capsule.ptr(), LegacyTensor::name) != 0) {
    return consume<LegacyTensor>(function, capsule, is_constant);
  }
  fail(function, "__dlpack__ did not return an unused DLPack capsule");
}

nb::object export_dlpack(const Array& x, const DlpackRequest& request) {
  constexpr std::string_view function = "__dlpack__";
  const bool is_versioned = request.max_version && request.max_version->first >= 1;
  const Device device = request.device ? device_of(function, *request.device) : x.device();
  const std::int64_t stream = request.stream.value_or(legacy_stream);
  if (stream < no_stream) {
    throw std::invalid_argument(fmt::format("{}: {} is not a CUDA stream", function, stream));
  }

  // PyTorch ends the process on a negative stride, and nothing tells us who is asking.
  const char* const obstacle =
      device != x.device() ? "is on another device"
      : std::ranges::any_of(x.strides(), [](std::int64_t stride) { return stride < 0; })
          ? "has a negative stride, which some libraries cannot take"
      : !x.is_writable() && !is_versioned ? "is read-only, which this consumer cannot be told"
                                          : nullptr;
  if (obstacle != nullptr && request.copy == false) {
    fail(function, fmt::format("the array {}; allow a copy", obstacle));
  }
  const bool is_copy = obstacle != nullptr || request.copy == true;

  std::unique_ptr<Loan> loan;
  {
    const WithoutGil unlocked;
    const Array lent = device != x.device() ? x.to(device) : is_copy ? copy(x) : x;
    loan = std::make_unique<Loan>(lent, stream == 0 ? legacy_stream : stream);
  }
  return is_versioned ? lend<VersionedTensor>(std::move(loan), is_copy)
                      : lend<LegacyTensor>(std::move(loan), is_copy);
}

}  // namespace cisoid::python
