#include "graph/trace/host_table.hpp"

#include <algorithm>
#include <optional>

#include "core/array_state.hpp"
#include "graph/run/host_step.hpp"
#include "graph/run/memory.hpp"
#include "graph/run/plan.hpp"
#include "graph/run/tables.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {
namespace {

using core::ArrayState;

// x as an outside array, unless its elements are still to be computed.
std::optional<Array> in_memory(const Array& x) {
  if (!core::is_traced(x)) return x;
  const Trace* trace = Trace::current();
  if (trace == nullptr) return std::nullopt;
  trace->check_member(x);
  ArrayState state = ArrayState::of(x);
  if (is_computed(x)) {
    // An upload is traced, so that it can be written to.
    const auto* leaf = trace->graph[state.value->node].as<kind::Leaf>();
    if (leaf == nullptr || !trace->leaves[leaf->slot].is_contiguous()) return std::nullopt;
    const ArrayState& upload = ArrayState::of(trace->leaves[leaf->slot]);
    state.buffer = upload.buffer;
    state.layout.offset += upload.layout.offset;
  }
  state.value = nullptr;
  state.trace = 0;
  return ArrayState::make(std::move(state));
}

bool is_replayed() { return is_tracing() && Trace::current()->is_replayed; }

const std::byte* bytes_of(const Array& x) {
  return static_cast<const std::byte*>(expose("host_table", x, core::Use::read));
}

Numbers values_of(const Array& x) { return read_numbers(bytes_of(x), x.dtype(), x.size()); }

Array read_now(const Array& x) {
  if (x.device().is_cpu() && x.is_contiguous()) return x;
  const Untraced eager;
  const Array copy = allocate(x.shape(), x.dtype(), Device::cpu());
  download("host_table", x, core::address_of(copy), x.dtype());
  return copy;
}

}  // namespace

Array on_host(const Array& x) {
  if (const std::optional<Array> known = in_memory(x); known && !is_replayed()) {
    return read_now(*known);
  }
  if (x.device().is_cuda()) return transfer(x, Device::cpu());
  return x.is_contiguous() && is_tracing() ? x : cast(x, x.dtype());
}

Array host_table(TableMaker make, const TableRequest& request, const std::vector<Array>& inputs,
                 Device device) {
  const kind::HostTable table{reinterpret_cast<std::uintptr_t>(make), request};
  if (is_replayed() || std::ranges::any_of(inputs, core::is_traced)) {
    Trace& trace = *Trace::current();
    Node node{table, request.dtype, Device::cpu(), request.shape};
    for (const Array& x : inputs) node.inputs.push_back(trace.node_of(x));
    return trace.add(std::move(node)).to(device);
  }
  core::Key key(table);
  for (const Array& x : inputs) {
    key.add_all(x.dtype(), std::string_view(reinterpret_cast<const char*>(bytes_of(x)),
                                            x.size() * itemsize(x.dtype())));
  }
  return cached_table(std::move(key), request.dtype, device, [&] {
    std::vector<Numbers> values(inputs.size());
    std::ranges::transform(inputs, values.begin(), values_of);
    const Numbers numbers = make(request, values);
    const Array result = allocate(request.shape, request.dtype, Device::cpu());
    if (result.size() != 0) write_numbers(numbers, result.dtype(), core::address_of(result));
    return result.to(device);
  });
}

Numbers current_values(const Array& x) {
  if (const std::optional<Array> known = in_memory(x)) return values_of(read_now(*known));
  const Array copy = cast(x, x.dtype());
  Trace& trace = *Trace::current();
  const NodeId node = trace.node_of(copy);
  Graph so_far = trace.graph;
  so_far.outputs = {{node}};
  return values_of(
      read_now(ArrayState::make({x.dtype(), x.device(), core::contiguous_layout(x.shape()), true,
                                 plan_for(so_far)->run(trace).front()})));
}

}  // namespace cisoid::graph
