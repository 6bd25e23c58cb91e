// x[key] and x[key] = value. A key of integers, slices, None and ... is the library's own view; one
// with arrays in it becomes a call of take, where or assign_at on such a view.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "array/array.hpp"
#include "binding/binding.hpp"
#include "cisoid/assignment.hpp"
#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/reduction.hpp"
#include "interop/numpy.hpp"

namespace cisoid::python {
namespace {

struct IndexArray {
  Array array;        // Integers for one axis, or a mask for as many as it has.
  std::size_t entry;  // Its first full slice in Key::basic.
  bool is_host_data;  // Then its values can be read inside fuse too.
};

struct Key {
  std::vector<Index> basic;  // With full slices in place of the arrays.
  std::vector<IndexArray> arrays;
  // NumPy puts the arrays' axes first if anything stands between the arrays and the integers.
  bool is_split = false;
  bool has_ellipsis = false;
};

bool is_mask(const Array& x) { return x.dtype() == bool_; }
int axes_covered(const Array& x) { return is_mask(x) ? x.ndim() : 1; }

[[noreturn]] void refuse_index(std::string_view what) {
  throw std::out_of_range(fmt::format(
      "index: {} is not an integer, a slice, None, ... or an array of integers or bools", what));
}

Slice slice_of(nb::handle slice) {
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 0;
  if (PySlice_Unpack(slice.ptr(), &start, &stop, &step) < 0) throw nb::python_error();
  return {start, stop, step};
}

std::int64_t position_of(nb::handle item) {
  if (PyIndex_Check(item.ptr()) == 0) refuse_index(type_name_of(item));
  const Py_ssize_t position = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
  if (position == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return position;
}

bool is_index_array(nb::handle item) {
  if (array_in(item) != nullptr || is_sequence(item) || PyBool_Check(item.ptr())) return true;
  const bool is_numpys = is_numpy_scalar(item) || is_numpy_array(item);
  return is_numpys && item.attr("dtype").equal(dtype_to_python(bool_));
}

Array index_array_of(Call& call, nb::handle item) {
  const Array x = call.input({item, "an index"});
  if (is_list_or_tuple(item) && x.size() == 0) return astype(x, int64);
  if (is_inexact(x.dtype())) {
    refuse_index(fmt::format("a {}-D array of {}", x.ndim(), name(x.dtype())));
  }
  return x;
}

// The axis of x.index(key.basic) that an entry of the key starts.
int view_axis(const Key& key, std::size_t entry, int view_ndim) {
  const auto makes_one_axis = [](const Index& index) {
    return std::holds_alternative<Slice>(index) || std::holds_alternative<NewAxis>(index);
  };
  const auto here = key.basic.begin() + static_cast<std::ptrdiff_t>(entry);
  const bool follows_ellipsis = std::any_of(key.basic.begin(), here, [](const Index& index) {
    return std::holds_alternative<Ellipsis>(index);
  });
  return static_cast<int>(follows_ellipsis
                              ? view_ndim - std::count_if(here, key.basic.end(), makes_one_axis)
                              : std::count_if(key.basic.begin(), here, makes_one_axis));
}

void check_mask(const Array& view, int axis, const Array& mask) {
  const std::span covered(view.shape().data() + axis, mask.shape().size());
  if (!std::ranges::equal(covered, mask.shape())) {
    throw std::out_of_range(fmt::format("index: a mask of shape ({}) is on axes of lengths ({})",
                                        fmt::join(mask.shape(), ", "), fmt::join(covered, ", ")));
  }
}

std::vector<Array> positions_in(const IndexArray& index) {
  if (!is_mask(index.array)) return {index.array};
  if (!index.is_host_data) return nonzero(index.array);
  std::vector<Array> positions;
  detail::run_untraced([&] { positions = nonzero(index.array); });
  return positions;
}

// The integers that a key's arrays stand for, and a view in which their axes lie together.
struct Picks {
  Array view;
  std::vector<Array> indices;
  int axis;  // The first of those.
};

Picks picks_of(const Array& view, const Key& key) {
  std::vector<int> axes;
  std::vector<Array> indices;
  Shape shape;
  for (const IndexArray& index : key.arrays) {
    int axis = view_axis(key, index.entry, view.ndim());
    if (is_mask(index.array)) check_mask(view, axis, index.array);
    for (const Array& positions : positions_in(index)) {
      axes.push_back(axis++);
      indices.push_back(positions);
      try {
        shape = broadcast_shapes(shape, positions.shape());
      } catch (const std::invalid_argument&) {
        throw std::out_of_range(
            fmt::format("index: arrays of shapes ({}) and ({}) do not broadcast",
                        fmt::join(shape, ", "), fmt::join(positions.shape(), ", ")));
      }
    }
  }
  const int first = key.is_split ? 0 : axes.front();
  std::vector<int> order(view.ndim());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int axis) { return std::ranges::count(axes, axis) != 0; });
  order.insert(order.begin() + first, axes.begin(), axes.end());
  return {transpose(view, order), indices, first};
}

Array gather(const Picks& picks) {
  const auto& [view, indices, first] = picks;
  if (indices.size() == 1) return take(view, indices[0], {.axis = first});

  Array flat = zeros({}, {int64, view.device()});
  Shape merged = view.shape();
  std::int64_t count = 1;
  for (const Array& index : indices) {
    const std::int64_t length = merged[first];
    flat = flat * length + take(arange(length, {.device = view.device()}), index);
    count *= length;
    merged.erase(merged.begin() + first);
  }
  merged.insert(merged.begin() + first, count);
  return take(reshape(view, merged), flat, {first, TakeMode::clip});
}

Array get_item(const Array& x, const Key& key) {
  Array part = x.index(key.basic);
  if (!key.arrays.empty()) {
    const Picks picks = picks_of(part, key);
    part = fuse([&] { return gather(picks); })();
  }
  if (part.ndim() != 0 || key.has_ellipsis) return part;
  // A view of one element would change with x, which spoils a swap. And what is written to a copy
  // would be lost, so it is read-only.
  return broadcast_to(key.arrays.empty() ? copy(part) : part, {});
}

// Gives each place of the mask the value that is due to it if it is set.
Array spread(const Array& values, const Array& view, const Array& mask, int axis, bool is_split) {
  const auto count = sum(mask).item<std::int64_t>();
  Shape selected = view.shape();
  selected.erase(selected.begin() + axis, selected.begin() + axis + mask.ndim());
  const int first = is_split ? 0 : axis;
  selected.insert(selected.begin() + first, count);
  const Array rows = moveaxis(broadcast_to(values, selected), first, axis);
  if (count == 0) return view;
  return take(rows, reshape(cumsum(mask) - 1, mask.shape()), {axis, TakeMode::clip});
}

void set_item(const Array& x, const Key& key, const Operand& value) {
  // The library's own message cannot know of Python's single elements.
  if (!x.is_writable()) {
    throw std::invalid_argument(
        "assign: the array is read-only, as broadcasts, sliding windows and read-only memory are, "
        "and single elements, which are copies; write to a copy, or take a view of an element by "
        "x[k, ...]");
  }
  Array view = x.index(key.basic);
  if (key.arrays.empty()) return view.assign(value);
  // Inside fuse, a mask cannot be counted to spread several values, unless it is host data.
  const bool needs_positions = Tracing::is_active() && key.arrays[0].is_host_data &&
                               value.array() != nullptr && value.array()->ndim() != 0;
  if (key.arrays.size() != 1 || !is_mask(key.arrays[0].array) || needs_positions) {
    const Picks picks = picks_of(view, key);
    return assign_at(picks.view, picks.indices, value, {.axis = picks.axis});
  }
  const Array& mask = key.arrays[0].array;
  const int axis = view_axis(key, key.arrays[0].entry, view.ndim());
  check_mask(view, axis, mask);

  Array values = value.array() != nullptr ? astype(*value.array(), x.dtype())
                                          : full({}, *value.scalar(), {x.dtype(), x.device()});
  if (values.ndim() != 0) values = spread(values, view, mask, axis, key.is_split);
  Shape aligned = mask.shape();
  aligned.resize(view.ndim() - axis, 1);
  fuse([&] { return where(reshape(mask, aligned), values, view); })(out(view));
}

}  // namespace

template <>
Key Parser<Key>::parse(Call& call, const Argument& argument) {
  PyObject* const whole = argument.object.ptr();
  Key key;
  int runs = 0;  // Of integers and arrays.
  bool is_in_run = false;
  for (const nb::handle item : PyTuple_Check(whole) ? items_of(whole) : std::vector{whole}) {
    const bool was_in_run = std::exchange(is_in_run, false);
    if (PySlice_Check(item.ptr())) {
      key.basic.emplace_back(slice_of(item));
    } else if (item.is_none()) {
      key.basic.emplace_back(newaxis);
    } else if (item.is(Py_Ellipsis)) {
      key.basic.emplace_back(ellipsis);
      key.has_ellipsis = true;
    } else {
      is_in_run = true;
      runs += was_in_run ? 0 : 1;
      if (!is_index_array(item)) {
        key.basic.emplace_back(position_of(item));
        continue;
      }
      const Array array = index_array_of(call, item);
      const bool is_host_data = Call({}, std::array{item.ptr()}, Returns::views).returns_numpy();
      if (is_mask(array) && array.ndim() == 0) {  // It masks a new axis.
        key.arrays.push_back({reshape(array, {1}), key.basic.size(), is_host_data});
        key.basic.emplace_back(newaxis);
        continue;
      }
      key.arrays.push_back({array, key.basic.size(), is_host_data});
      key.basic.insert(key.basic.end(), axes_covered(array), Slice{});
    }
  }
  key.is_split = runs > 1;
  return key;
}

CISOID_BIND() {
  const Function get("index", "x key", std::function(get_item), {.returns = Returns::views});
  const Function set("assign", "out key value", std::function(set_item));
  array_class(module)
      .def(
          "__getitem__", [get](nb::handle self, nb::handle key) { return get(self, key); },
          nb::arg().none(), nb::sig("def __getitem__(self, key: Any, /) -> Array"))
      .def(
          "__setitem__",
          [set](nb::handle self, nb::handle key, nb::handle value) { set(self, key, value); },
          nb::arg().none(), nb::arg().none(),
          nb::sig("def __setitem__(self, key: Any, value: ArrayLike, /) -> None"));
}

}  // namespace cisoid::python
