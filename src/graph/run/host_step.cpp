#include "graph/run/host_step.hpp"

#include <cstring>
#include <utility>

#include "core/dtypes.hpp"

namespace cisoid::graph {
namespace {

class HostStep final : public backend::Executable {
 public:
  HostStep(kind::HostTable table, std::vector<HostInput> inputs, int output_buffer)
      : table_(std::move(table)), inputs_(std::move(inputs)), output_buffer_(output_buffer) {}

  void run(const backend::Bindings& bindings) const override {
    std::vector<Numbers> values;
    values.reserve(inputs_.size());
    for (const auto& [buffer, dtype, size] : inputs_) {
      values.push_back(read_numbers(bindings.buffers[buffer], dtype, size));
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a key holds a function as its address.
    const auto make = reinterpret_cast<TableMaker>(table_.maker);
    write_numbers(make(table_.request, values), table_.request.dtype,
                  bindings.buffers[output_buffer_]);
  }

  [[nodiscard]] backend::Description describe() const override { return {"no kernel", 0}; }
  [[nodiscard]] std::int64_t footprint_bytes() const override { return sizeof *this; }

 private:
  kind::HostTable table_;
  std::vector<HostInput> inputs_;
  int output_buffer_;
};

}  // namespace

Numbers read_numbers(const void* data, DType dtype, std::int64_t count) {
  Numbers numbers(count);
  core::visit_dtype(dtype, [&]<typename T>(std::type_identity<T>) {
    for (std::int64_t k = 0; k < count; ++k) {
      T value;
      std::memcpy(&value, static_cast<const std::byte*>(data) + k * sizeof value, sizeof value);
      numbers[k] = {static_cast<double>(std::real(value)), static_cast<double>(std::imag(value))};
    }
  });
  return numbers;
}

void write_numbers(const Numbers& numbers, DType dtype, void* data) {
  core::visit_dtype(dtype, [&]<typename T>(std::type_identity<T>) {
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      T value;
      if constexpr (is_complex(dtype_of<T>)) {
        value = T(numbers[k]);
      } else {
        value = static_cast<T>(numbers[k].real());
      }
      std::memcpy(static_cast<std::byte*>(data) + k * sizeof value, &value, sizeof value);
    }
  });
}

std::unique_ptr<backend::Executable> host_step(const kind::HostTable& table,
                                               std::vector<HostInput> inputs, int output_buffer) {
  return std::make_unique<HostStep>(table, std::move(inputs), output_buffer);
}

}  // namespace cisoid::graph
