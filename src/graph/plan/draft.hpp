// A plan whose primitives are not prepared yet, and the passes that improve it as a whole.
#pragma once

#include <optional>
#include <vector>

#include "backend/all_primitives.hpp"
#include "graph/run/plan.hpp"

namespace cisoid::graph {

struct Draft {
  Plan::Step step;
  // Nothing for a step that is ready, or that is a copy between devices.
  std::optional<backend::Primitive> primitive{};
  std::vector<int> tables{};  // The buffers that it uses outside its programs.
};

// Drops each copy of a whole temporary array that nothing reads again. The copy takes over its
// memory instead, so a loop that writes to parts of one array costs only those parts.
void overwrite_in_place(std::vector<Draft>& drafts, Plan& plan);

// Makes one step of neighbouring ones that work on the same rows, where the back end gains by it.
void group_rows(std::vector<Draft>& drafts, Plan& plan);

}  // namespace cisoid::graph
