#include "graph/run/plan.hpp"

#include <fmt/format.h>

#include <optional>

#include "core/array_state.hpp"
#include "core/cache.hpp"
#include "core/interrupt.hpp"
#include "graph/run/memory.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {
namespace {

constexpr std::int64_t plan_cache_bytes = std::int64_t{256} << 20;

void copy_between(Device from, const void* source, Device to, void* destination,
                  std::int64_t bytes) {
  if (from.is_cpu()) {
    backend_for(to).upload(destination, source, bytes);
  } else if (to.is_cpu()) {
    backend_for(from).download(destination, source, bytes);
  } else {
    const auto staging = backend_for(Device::cpu()).allocate(bytes);
    backend_for(from).download(staging->data(), source, bytes);
    backend_for(to).upload(destination, staging->data(), bytes);
  }
}

std::string count_of(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::vector<std::shared_ptr<core::Buffer>> Plan::run(const Trace& trace) const {
  std::vector<Leaf> leaves;
  leaves.reserve(trace.leaves.size());
  for (const Array& leaf : trace.leaves)
    leaves.push_back({core::ArrayState::of(leaf).buffer.get(), core::address_of(leaf)});
  return run(leaves, trace.scalars);
}

std::vector<std::shared_ptr<core::Buffer>> Plan::run(
    std::span<const Leaf> leaves, std::span<const backend::ScalarBytes> scalars) const {
  std::vector<std::shared_ptr<core::Buffer>> owned(buffers.size());
  std::vector<void*> addresses(buffers.size());
  for (std::size_t slot = 0; slot < leaves.size(); ++slot) {
    leaves[slot].buffer->acquire(buffers[slot].is_written ? core::Use::write : core::Use::read);
    addresses[slot] = leaves[slot].address;
  }

  std::optional<core::Uninterruptible> once_writing;  // No existing array is left half written.
  for (const Step& step : steps) {
    if (&step != steps.data()) core::poll_interrupt();
    for (const int buffer : step.writes) {
      if (buffer < std::ssize(leaves) && !once_writing) once_writing.emplace();
      if (addresses[buffer] != nullptr) continue;
      owned[buffer] = backend_for(buffers[buffer].device).allocate(buffers[buffer].bytes);
      addresses[buffer] = owned[buffer]->data();
    }
    run(step, {addresses, scalars});
    for (const int buffer : step.releases) owned[buffer] = nullptr;
  }

  std::vector<std::shared_ptr<core::Buffer>> outputs;
  outputs.reserve(output_buffers.size());
  for (const int buffer : output_buffers) outputs.push_back(owned[buffer]);
  return outputs;
}

void Plan::run(const Step& step, const backend::Bindings& bindings) const {
  if (step.executable) return step.executable->run(bindings);
  const int from = step.reads.front();
  const int to = step.writes.front();
  copy_between(buffers[from].device, bindings.buffers[from], step.device, bindings.buffers[to],
               buffers[to].bytes);
}

std::string Plan::describe() const {
  int kernels = 0;
  std::int64_t temporary_bytes = 0;
  for (const BufferUse& buffer : buffers) temporary_bytes += buffer.is_output ? 0 : buffer.bytes;
  std::string lines;
  int number = 0;
  for (const Step& step : steps) {
    lines += fmt::format("\n{}. {} on {}", ++number, step.title, name(step.device));
    if (!step.executable) continue;
    const backend::Description description = step.executable->describe();
    kernels += description.kernels;
    temporary_bytes += description.temporary_bytes;
    lines += fmt::format(" [{}]", description.text);
  }
  return fmt::format("{}, {} temporary arrays{}\n", count_of(kernels, "kernel"),
                     temporary_bytes == 0 ? "no" : fmt::format("{} bytes of", temporary_bytes),
                     lines);
}

std::int64_t Plan::footprint_bytes() const {
  auto bytes = static_cast<std::int64_t>(sizeof(Plan) + buffers.size() * sizeof(BufferUse));
  for (const Step& step : steps) {
    bytes += static_cast<std::int64_t>(sizeof step + step.title.size());
    if (step.executable) bytes += step.executable->footprint_bytes();
  }
  return bytes;
}

std::shared_ptr<const Plan> plan_for(const Graph& graph) {
  static auto* const cache = new core::Cache(plan_cache_bytes);
  return cache->get<Plan>(core::Key(graph), [&] {
    auto plan = std::make_shared<Plan>(make_plan(graph));
    const std::int64_t bytes = plan->footprint_bytes();
    return core::Sized<Plan>{std::move(plan), bytes};
  });
}

}  // namespace cisoid::graph
