// What a device provides: memory, ordering and the primitives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "backend/memory_use.hpp"
#include "backend/primitives.hpp"
#include "cisoid/device.hpp"
#include "core/buffer.hpp"

namespace cisoid::backend {

// One element of any dtype, in its first bytes.
struct alignas(16) ScalarBytes {
  std::array<std::byte, 16> bytes{};
};

// What changes between runs of one plan.
struct Bindings {
  std::span<void* const> buffers;  // By Access::buffer.
  std::span<const ScalarBytes> scalars;
};

struct Description {
  std::string text;                  // How the back end runs it, for explain.
  int kernels = 1;                   // Launches or parallel passes, a library's transform as one.
  std::int64_t temporary_bytes = 0;  // Array-sized work space; small tables do not count.
};

// A primitive made ready for one device. Many threads may run it at once.
class Executable {
 public:
  virtual ~Executable() = default;

  // Queues the work on the current stream; on the CPU, does it.
  virtual void run(const Bindings& bindings) const = 0;
  [[nodiscard]] virtual Description describe() const = 0;
  // The memory that it keeps alive while a plan is cached.
  [[nodiscard]] virtual std::int64_t footprint_bytes() const = 0;
};

// The unit is one addition of single-precision numbers that are at hand.
struct Costs {
  double byte;            // To read it from memory.
  double strided_load;    // Of an element whose neighbour in the kernel is not next to it.
  double scattered_load;  // Of an element at a computed position.
  double hidden_work;     // What a load can do on top while it waits for memory.
  double step;            // To start one, whatever its size.
  double instruction;     // To have one in a program, whatever the number of points.
  // Steps gain by running as a RowGroup if they have so much memory in common.
  std::int64_t bytes_worth_grouping;
  // A filter loads a flattened matrix with no divisions, if its rows are no longer than this.
  std::int64_t longest_filter_period = 0;
};

struct RowGroup;
struct WindowSum;

class Backend {
 public:
  virtual ~Backend() = default;

  // At least one byte, aligned to 64 or more, and counted in memory_use. Throws OutOfMemory.
  virtual std::shared_ptr<core::Buffer> allocate(std::int64_t bytes) = 0;
  // Memory that is someone else's. `producer` may be null, for the current stream.
  virtual std::shared_ptr<core::Buffer> adopt(void* data, const Stream* producer,
                                              std::shared_ptr<const void> owner) = 0;

  // Both are ordered on the current stream, and have finished with the host's memory on return.
  virtual void upload(void* destination, const void* host, std::int64_t bytes) = 0;
  virtual void download(void* host, const void* source, std::int64_t bytes) = 0;

  virtual std::unique_ptr<Executable> prepare(const Primitive& primitive) = 0;
  [[nodiscard]] virtual bool takes(const RowGroup& group) const = 0;
  virtual std::unique_ptr<Executable> prepare_group(const RowGroup& group) = 0;

  [[nodiscard]] virtual const Costs& costs() const = 0;

  // The time to transform many rows, multiply them and transform them back, as a multiple of that
  // to copy them. A width above 1 asks about matrices, and gives nothing unless a Spectral may take
  // them.
  [[nodiscard]] virtual std::optional<double> filter_cost(DType dtype, std::int64_t length,
                                                          std::int64_t width) const = 0;

  // Whether a Spectral of this complex type may be real at length n. If not, real transforms are
  // written as formulas over complex ones.
  [[nodiscard]] virtual bool takes_real_transform(DType /*dtype*/, std::int64_t /*n*/) const {
    return false;
  }

  // How many partial sums keep the device busy, where a Spectral sums rows of so many points.
  // Nothing if it may not.
  [[nodiscard]] virtual std::optional<std::int64_t> partial_sums(std::int64_t row_points) const = 0;

  // How many rows of a Spectral that sums rows run at once, if it can say.
  [[nodiscard]] virtual std::optional<std::int64_t> concurrent_rows(
      const Spectral& /*spectral*/) const {
    return std::nullopt;
  }

  // Whether a Spectral may have sums in its loads, and folds.
  [[nodiscard]] virtual bool fuses_around_transforms() const { return false; }

  // Whether a Spectral of this complex type and length may have two operands and no middle.
  [[nodiscard]] virtual bool joins_transforms(DType /*dtype*/, std::int64_t /*n*/) const {
    return true;
  }

  // Whether a Spectral of so many rows of length n may end in an overlap-add.
  [[nodiscard]] virtual bool adds_overlaps(DType /*dtype*/, std::int64_t /*rows*/,
                                           std::int64_t /*n*/) const {
    return false;
  }

  // A Polyphase shares out its outputs, and not the terms of one. So many keep the device busy.
  [[nodiscard]] virtual std::int64_t fewest_filter_outputs() const = 0;

  // Whether a Reduce does such a filter faster than transforms would.
  [[nodiscard]] virtual bool sums_windows(const WindowSum& /*sum*/) const { return false; }

  virtual void synchronize() = 0;
  // Hands pooled memory that is not in use back to the system.
  virtual void trim() = 0;
  // Fills in description, total_bytes and free_bytes.
  virtual DeviceInfo info() = 0;

  MemoryUse memory_use;
};

}  // namespace cisoid::backend
