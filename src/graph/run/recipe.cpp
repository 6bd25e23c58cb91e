#include "graph/run/recipe.hpp"

#include <algorithm>

#include "core/array_state.hpp"
#include "graph/trace/formula.hpp"
#include "graph/trace/nodes.hpp"
#include "graph/run/plan.hpp"
#include "graph/trace/trace.hpp"

namespace cisoid::graph {
namespace {

using core::ArrayState;

using Arguments = std::initializer_list<const Array*>;

// A leaf: a table, or with no buffer a view of an argument.
struct Ingredient {
  std::shared_ptr<core::Buffer> table;
  std::ptrdiff_t offset;  // In bytes, from the table's start or the argument's first element.
  std::ptrdiff_t argument = 0;
};

struct Recipe {
  std::shared_ptr<const Plan> plan;  // Null for an empty result.
  std::vector<Ingredient> ingredients;
  std::vector<backend::ScalarBytes> scalars;
  Shape shape;
  DType dtype;
};

core::Sized<Recipe> trace_recipe(Arguments arguments, const std::function<Array()>& body) {
  Trace trace;
  const Array result = body();
  if (result.size() == 0) {
    return {std::make_shared<Recipe>(Recipe{nullptr, {}, {}, result.shape(), result.dtype()}),
            sizeof(Recipe)};
  }
  trace.graph.outputs.push_back({trace.node_of(cast(result, result.dtype()))});
  auto recipe = std::make_shared<Recipe>(
      Recipe{plan_for(trace.graph), {}, trace.scalars, result.shape(), result.dtype()});
  std::int64_t bytes = recipe->plan->footprint_bytes();
  for (const Array& leaf : trace.leaves) {
    const std::shared_ptr<core::Buffer>& buffer = ArrayState::of(leaf).buffer;
    const auto* const found = std::ranges::find_if(
        arguments, [&](const Array* x) { return ArrayState::of(*x).buffer == buffer; });
    if (found != arguments.end()) {
      recipe->ingredients.push_back(
          {nullptr, core::address_of(leaf) - core::address_of(**found), found - arguments.begin()});
    } else {
      recipe->ingredients.push_back({buffer, core::address_of(leaf) - buffer->data()});
      bytes += leaf.size() * itemsize(leaf.dtype());
    }
  }
  return {std::move(recipe), bytes};
}

Array follow_recipe(core::Key key, Arguments arguments, const std::function<Array()>& body) {
  if (is_tracing()) return formula(body);
  for (const Array* x : arguments) {
    if (core::is_traced(*x) || x->size() == 0) return formula(body);
    key.add(std::array{static_cast<int>(x->dtype()),
                       x->device().is_cuda() ? x->device().index() : -1, alignment_of(*x)});
    key.add(x->shape());
    key.add(x->strides());
  }
  static auto* const cache = new core::Cache(std::int64_t{64} << 20);
  const auto recipe = cache->get<Recipe>(key, [&] { return trace_recipe(arguments, body); });
  if (!recipe->plan) return formula(body);

  std::vector<Plan::Leaf> leaves;
  leaves.reserve(recipe->ingredients.size());
  for (const auto& [table, offset, argument] : recipe->ingredients) {
    const Array& x = *arguments.begin()[argument];
    leaves.push_back(
        table ? Plan::Leaf{table.get(), table->data() + offset}
              : Plan::Leaf{ArrayState::of(x).buffer.get(), core::address_of(x) + offset});
  }
  return ArrayState::make({recipe->dtype, (*arguments.begin())->device(),
                           core::contiguous_layout(recipe->shape), true,
                           recipe->plan->run(leaves, recipe->scalars).front()});
}

bool share_buffer(const Array& x, const Array& y) {
  return ArrayState::of(x).buffer == ArrayState::of(y).buffer;
}

}  // namespace

Array formula_traced_once(core::Key key, const Array& x, const std::function<Array()>& body) {
  return follow_recipe(std::move(key), {&x}, body);
}

Array formula_traced_once(core::Key key, const Array& x, const Array& y,
                          const std::function<Array()>& body) {
  // A leaf in a buffer that they share could be a view of either.
  if (share_buffer(x, y)) return formula(body);
  return follow_recipe(std::move(key), {&x, &y}, body);
}

Array apart_from(const Array& x, const Array& y) {
  return share_buffer(x, y) ? cast(y, y.dtype()) : y;
}

}  // namespace cisoid::graph
