// Views of a traced array as another dtype. A node has one dtype, so such a view has a value of its
// own, and each write to either value is followed by one that brings the other up to date.
#pragma once

#include <functional>
#include <list>
#include <memory>

#include "cisoid/array.hpp"

namespace cisoid::detail {
struct TracedValue;
}

namespace cisoid::graph {

class TypedViews {
 public:
  // Gives the elements of a view from those of its base.
  using Read = std::function<Array(const Array& base)>;
  // Gives the base's, after a write to the view.
  using Merge = std::function<Array(const Array& base, const Array& view)>;

  // A view of a computed array, which is writable if that is.
  Array add(const Array& base, const Read& read, Merge merge);

  void follow_write_to(const Array& destination);

 private:
  struct Link {
    Array base;
    std::weak_ptr<detail::TracedValue> view;
    Read read;
    Merge merge;
    bool is_being_followed = false;
  };

  std::list<Link> links_;
};

}  // namespace cisoid::graph
