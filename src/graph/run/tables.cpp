#include "graph/run/tables.hpp"

#include "cuda/backend.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::graph {

Array cached_table(core::Key key, DType dtype, Device device, const std::function<Array()>& make) {
  static auto* const cache = new core::Cache(std::int64_t{64} << 20);
  key.add_all(dtype, device);
  return *cache->get<Array>(key, [&] {
    if (device.is_cuda()) cuda::check_not_captured(device.index(), "the making of a table");
    const Untraced untraced;
    const Array table = make();
    // An entry's bookkeeping counts too, or many short tables could pass the bound.
    constexpr std::int64_t entry_bytes = 1024;
    return core::Sized<Array>{std::make_shared<Array>(table),
                              table.size() * itemsize(table.dtype()) + entry_bytes};
  });
}

}  // namespace cisoid::graph
