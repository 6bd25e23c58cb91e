#include <algorithm>
#include <numeric>

#include "backend/each_program.hpp"
#include "graph/plan/draft.hpp"

namespace cisoid::graph {
namespace {

using backend::Access;
using backend::Program;

const Program* map_of(const Draft& draft) {
  const auto* map = draft.primitive ? std::get_if<backend::Map>(&*draft.primitive) : nullptr;
  return map != nullptr ? &map->program : nullptr;
}

bool is_same_element(Access a, const Access& b) {
  a.buffer = b.buffer;
  return a == b && a.extra == backend::no_value;
}

// Whether it copies all of one allocated buffer to all of another.
bool is_whole_copy(const Program& map, const Plan& plan) {
  if (map.code.size() != 1 || map.stores.size() != 1) return false;
  const backend::Instruction& load = map.code.front();
  const Access& to = map.stores.front().access;
  const std::int64_t bytes = core::element_count(map.shape) * itemsize(load.dtype);
  return load.opcode == backend::Opcode::load && is_same_element(load.access, to) &&
         to.bounds.empty() && plan.buffers[load.access.buffer].bytes == bytes &&
         plan.buffers[to.buffer].bytes == bytes;
}

// Whether it writes only `to`, and each point reads of `from` only the element that it writes.
bool may_share_memory(const Program* map, int from, int to) {
  return map != nullptr && std::ranges::all_of(map->stores, [&](const backend::Store& store) {
           return store.access.buffer == to &&
                  std::ranges::all_of(map->code, [&](const backend::Instruction& instruction) {
                    return instruction.access.buffer != from ||
                           is_same_element(instruction.access, store.access);
                  });
         });
}

}  // namespace

void overwrite_in_place(std::vector<Draft>& drafts, Plan& plan) {
  std::vector<std::size_t> last_reader(plan.buffers.size());
  std::vector<std::size_t> first_writer(plan.buffers.size(), drafts.size());
  std::vector<bool> is_table(plan.buffers.size());
  for (std::size_t k = 0; k < drafts.size(); ++k) {
    for (const int buffer : drafts[k].step.reads) last_reader[buffer] = k;
    for (const int buffer : drafts[k].step.writes)
      first_writer[buffer] = std::min(first_writer[buffer], k);
    for (const int buffer : drafts[k].tables) is_table[buffer] = true;
  }

  std::vector<int> home(plan.buffers.size());
  std::iota(home.begin(), home.end(), 0);
  std::vector<Draft> kept;
  for (std::size_t k = 0; k < drafts.size(); ++k) {
    const Program* map = map_of(drafts[k]);
    if (map != nullptr && is_whole_copy(*map, plan)) {
      const int from = drafts[k].step.reads.front();
      const int to = drafts[k].step.writes.front();
      // The next step writes the new part, and may read the old one.
      const bool is_free =
          last_reader[from] == k ||
          (last_reader[from] == k + 1 && may_share_memory(map_of(drafts[k + 1]), from, to));
      // An earlier write to the copy would land on the original.
      if (is_free && first_writer[to] == k && !plan.buffers[from].is_output && !is_table[to]) {
        home[to] = home[from];
        continue;
      }
    }
    kept.push_back(std::move(drafts[k]));
  }

  drafts = std::move(kept);
  for (Draft& draft : drafts) {
    for (int& buffer : draft.step.reads) buffer = home[buffer];
    for (int& buffer : draft.step.writes) buffer = home[buffer];
    if (!draft.primitive) continue;
    for (Program* program : backend::programs_of(*draft.primitive))
      backend::for_each_access(*program,
                               [&](Access& access, DType) { access.buffer = home[access.buffer]; });
  }
  for (int& buffer : plan.output_buffers) plan.buffers[buffer = home[buffer]].is_output = true;
  for (int buffer = 0; buffer < std::ssize(home); ++buffer) {
    if (home[buffer] != buffer) plan.buffers[buffer].bytes = 0;
  }
}

}  // namespace cisoid::graph
