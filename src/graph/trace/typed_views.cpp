#include "graph/trace/typed_views.hpp"

#include <utility>

#include "core/array_state.hpp"
#include "graph/trace/formula.hpp"

namespace cisoid::graph {

using core::ArrayState;

Array TypedViews::add(const Array& base, const Read& read, Merge merge) {
  const Array view = formula([&] { return read(base); });
  links_.push_back({base, ArrayState::of(view).value, read, std::move(merge)});
  return core::with_layout(view, core::layout_of(view), base.is_writable());
}

void TypedViews::follow_write_to(const Array& destination) {
  std::erase_if(links_, [](const Link& link) { return link.view.expired(); });
  const std::shared_ptr<detail::TracedValue> written = ArrayState::of(destination).value;
  for (Link& link : links_) {
    const std::shared_ptr<detail::TracedValue> value = link.view.lock();
    const bool is_from_view = written == value;
    if (!value || link.is_being_followed) continue;
    if (!is_from_view && written != ArrayState::of(link.base).value) continue;

    // A link cannot hold the view itself, which would keep it alive.
    const Array fresh = formula([&] { return link.read(link.base); });
    ArrayState state = ArrayState::of(fresh);
    state.value = value;
    const Array view = ArrayState::make(std::move(state));
    link.is_being_followed = true;
    if (is_from_view) {
      formulas_into("assign", {link.base},
                    [&] { return std::vector{link.merge(link.base, view)}; });
    } else {
      formulas_into("assign", {view}, [&] { return std::vector{fresh}; });
    }
    link.is_being_followed = false;
  }
}

}  // namespace cisoid::graph
