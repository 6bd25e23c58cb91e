// Cuts a spectral primitive into ones that a block can hold, by rewriting its programs. So padding,
// cropping and the user's own arithmetic stay in the first and last passes, at any length.
#include <algorithm>
#include <numeric>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/passes.hpp"
#include "cuda/spectral/any_length.hpp"
#include "cuda/spectral/chirp.hpp"
#include "cuda/spectral/cluster.hpp"
#include "cuda/spectral/cufft_transform.hpp"
#include "cuda/spectral/folds.hpp"
#include "cuda/spectral/fused.hpp"
#include "cuda/spectral/mirror.hpp"
#include "cuda/spectral/real_columns.hpp"
#include "cuda/spectral/route.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::axes_of;
using backend::Digit;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Spectral;
using backend::Value;

bool is_dense_across(const Problem& problem) {
  return problem.adjacent_rows > 1 && problem.adjacent_points == 1;
}

Circumstances circumstances_of(const Spectral& spectral) {
  const Shape& shape = spectral.store.shape;
  Circumstances result{core::element_count(std::span(shape).first(shape.size() - spectral.axes))};
  result.has_mirror_images = has_mirror_images(spectral);
  if (spectral.middle) {
    backend::for_each_access(*spectral.middle, [&](const Access& access, DType) {
      result.gathers |= access.index.strides.back() != 0 && !is_small_table(access, shape);
    });
  }
  return result;
}

// A program that multiplies its input by a table along the last axis, or by its conjugate.
Program times_table(const Shape& shape, DType dtype, DType input, int table, std::int64_t start,
                    bool conjugated) {
  Access access =
      backend::dense_access(table, shape, std::array{static_cast<int>(shape.size()) - 1});
  access.index.offset = start;
  Program program = backend::loading(shape, dtype, access);
  const Value factor =
      conjugated
          ? backend::append(program, {Opcode::apply, dtype, Op::conj, {0, no_value, no_value}})
          : 0;
  const Value value = backend::append(program, {Opcode::input, input});
  program.result =
      backend::append(program, {Opcode::apply, dtype, Op::multiply, {factor, value, no_value}});
  return program;
}

class Lowering {
 public:
  Lowering(Memory& memory, Passes& passes, bool is_any_length, std::vector<backend::Fold> folds)
      : memory_(memory), passes_(passes), is_any_length_(is_any_length), folds_(std::move(folds)) {}

  void lower(Spectral spectral) {
    const int last = static_cast<int>(spectral.store.shape.size()) - 1;
    if (spectral.axes == 2 && backend::is_denser(spectral.loads.front(), last - 1, last)) {
      const std::vector<int> order = axes_of(spectral.store.shape, true);
      backend::for_each_program(spectral, [&](Program& one) { backend::permute_axes(one, order); });
    }
    sort_row_axes(spectral);
    const Problem problem = problem_of(spectral);
    const bool across = is_dense_across(problem);
    if (is_any_length_) {
      return spectral.middle ? lower_each_transform(std::move(spectral), across)
                             : passes_.add(prepare_any_length(memory_, spectral));
    }
    Circumstances circumstances = circumstances_of(spectral);
    circumstances.has_folds = !folds_.empty();
    const Route route = choose_route(memory_.gpu(), problem, circumstances);
    if (route.kind == Route::Kind::block) return add_block(std::move(spectral), problem);
    if (route.kind == Route::Kind::cluster) return passes_.add(prepare_cluster(memory_, spectral));
    if (route.kind == Route::Kind::apart) return lower_apart(std::move(spectral), across);
    if (route.kind == Route::Kind::split) return lower_split(spectral, route.length, across);
    if (spectral.middle) return lower_each_transform(std::move(spectral), across);
    if (route.kind == Route::Kind::chirp) return lower_chirp(spectral, route.length);
    lower_to_cufft(std::move(spectral));
  }

 private:
  Access take_work(const Shape& shape, DType dtype, std::span<const int> order) {
    std::int64_t bytes = itemsize(dtype);
    for (const int axis : order) bytes *= shape[axis];
    return backend::dense_access(passes_.take_work(bytes), shape, order);
  }

  void add_map(Program program) { passes_.add(prepare(memory_, backend::Map{std::move(program)})); }

  void add_block(Spectral spectral, const Problem& problem) {
    std::vector<int> copies;
    if (spectral.axes == 2 && spectral.middle) copies = reorder_tables(*spectral.middle, true);
    add_block_passes(memory_, passes_, std::move(spectral), folds_,
                     {choose_geometry(memory_.gpu(), problem).value()});
    for (const int copy : copies) passes_.give_back(copy);
  }

  // Copies each small table of a program into the order in which threads will read it: along the
  // last axis, or if `swapped` along the one before. Returns the work arrays.
  std::vector<int> reorder_tables(Program& program, bool swapped) {
    std::vector<int> copies;
    const std::vector<int> order = axes_of(program.shape, swapped);
    backend::for_each_access(program, [&](Access& access, DType dtype) {
      if (std::abs(access.index.strides[order.back()]) <= 1 ||
          !is_small_table(access, program.shape))
        return;
      Program copy = backend::loading(program.shape, dtype, access);
      for (const int axis : order) {
        bool moves = false;
        backend::for_each_affine(copy, [&](auto& index) { moves |= index.strides[axis] != 0; });
        if (!moves) copy.shape[axis] = 1;
      }
      access = take_work(copy.shape, dtype, order);
      copies.push_back(access.buffer);
      backend::store_result(copy, dtype, access);
      backend::permute_axes(copy, order);
      add_map(std::move(copy));
    });
    return copies;
  }

  // Transforms the first operand into a work array, which the middle then loads.
  int transform_first_operand(Spectral& spectral, bool across) {
    const Shape& shape = spectral.store.shape;
    const Access work =
        take_work(shape, spectral.dtype, axes_of(shape, across || spectral.axes == 2));
    lower({spectral.dtype,
           spectral.inverse,
           {spectral.loads.front()},
           std::nullopt,
           backend::storing(shape, spectral.dtype, work),
           spectral.axes});
    spectral.loads.erase(spectral.loads.begin());
    backend::load_input(*spectral.middle, 0, work);
    return work.buffer;
  }

  void lower_apart(Spectral spectral, bool across) {
    const int work = transform_first_operand(spectral, across);
    lower(std::move(spectral));
    passes_.give_back(work);
  }

  void lower_each_transform(Spectral spectral, bool across) {
    std::vector<int> works;
    while (!spectral.loads.empty()) works.push_back(transform_first_operand(spectral, across));
    lower({spectral.dtype, !spectral.inverse, {*spectral.middle}, std::nullopt, spectral.store});
    for (const int work : works) passes_.give_back(work);
  }

  // Sample j is element (j / width, j % width) of a matrix, and bin k is (k % height, k / height).
  void lower_split(const Spectral& spectral, std::int64_t height, bool across) {
    const DType dtype = spectral.dtype;
    const Shape& shape = spectral.store.shape;
    const std::int64_t width = shape.back() / height;
    const bool is_halved = has_mirror_images(spectral);
    const std::int64_t kept = is_halved ? height / 2 + 1 : height;
    // The new axis goes before a row axis that is dense, which so stays the densest.
    const int position = static_cast<int>(shape.size()) - (across ? 2 : 1);
    const auto split = [&](Program program, Digit outer, Digit inner) {
      backend::split_last_axis(program, position, outer, inner);
      return program;
    };
    const auto by_columns = [&](const Program& one) {
      return split(one, {width, 1}, {height, width});
    };
    const auto by_rows = [&](const Program& one) { return split(one, {kept, width}, {width, 1}); };
    const auto by_bins = [&](const Program& one) {
      return is_halved ? with_mirror_images(one, position, height)
                       : split(one, {height, 1}, {width, height});
    };
    const auto add_columns = [&](bool inverse, const Program& load, const Program& store,
                                 bool first) {
      Spectral pass{dtype, inverse, {by_columns(load)}, std::nullopt, by_columns(store)};
      Program& bins = first ? pass.store : pass.loads.front();
      bins = cropped(bins, kept);
      const std::vector<int> order = sort_row_axes(pass);
      const auto column_axis = static_cast<int>(std::ranges::find(order, position) - order.begin());
      if (Prepared real = is_halved && folds_.empty()
                              ? prepare_real_columns(memory_, pass, column_axis)
                              : nullptr)
        return passes_.add(std::move(real));
      const Geometry geometry = choose_geometry(memory_.gpu(), problem_of(pass)).value();
      add_block_passes(memory_, passes_, std::move(pass), folds_,
                       {geometry, ColumnTwiddles{column_axis, first}});
    };

    Shape kept_shape = shape;
    kept_shape.back() = kept * width;
    const auto take_matrix = [&] { return take_work(kept_shape, dtype, axes_of(shape, across)); };

    if (is_halved && !loads_real_samples(spectral)) {
      // The real samples come last, and so do the columns.
      const Access work = take_matrix();
      lower({dtype,
             spectral.inverse,
             {by_bins(spectral.loads.front())},
             std::nullopt,
             by_rows(backend::storing(shape, dtype, work))});
      add_columns(spectral.inverse, backend::loading(shape, dtype, work), spectral.store, false);
      return passes_.give_back(work.buffer);
    }
    std::vector<Access> works;
    Spectral rows{dtype, spectral.inverse, {}, std::nullopt, {}};
    for (const Program& load : spectral.loads) {
      const Access& work = works.emplace_back(take_matrix());
      add_columns(spectral.inverse, load, backend::storing(shape, dtype, work), true);
      rows.loads.push_back(by_rows(backend::loading(shape, dtype, work)));
    }
    if (spectral.middle) {
      rows.middle = by_bins(*spectral.middle);
      rows.store = by_rows(backend::storing(shape, dtype, works.front()));
      const std::vector<int> copies = reorder_tables(*rows.middle, false);
      lower(std::move(rows));
      for (const int copy : copies) passes_.give_back(copy);
      add_columns(!spectral.inverse, backend::loading(shape, dtype, works.front()), spectral.store,
                  false);
    } else {
      rows.store = by_bins(spectral.store);
      lower(std::move(rows));
    }
    for (const Access& work : works) passes_.give_back(work.buffer);
  }

  // X[k] = c[k] * sum over j of x[j] c[j] conj(c[k - j]), for the chirp c.
  void lower_chirp(const Spectral& spectral, std::int64_t padded) {
    const DType dtype = spectral.dtype;
    Shape shape = spectral.store.shape;
    const int tables = passes_.add_table(chirp_tables(memory_, dtype, shape.back(), padded));
    const auto times = [&](DType input, std::int64_t start) {
      return times_table(shape, dtype, input, tables, start, spectral.inverse);
    };
    const Program& operand = spectral.loads.front();
    Program load = backend::chained(operand, times(backend::result_dtype(operand), padded));
    Program store = backend::chained(times(dtype, padded), spectral.store);
    const int last = static_cast<int>(shape.size()) - 1;
    backend::extend_axis(load, last, padded);
    backend::extend_axis(store, last, padded);
    shape.back() = padded;
    lower({dtype, false, {std::move(load)}, times(dtype, 0), std::move(store)});
  }

  void lower_to_cufft(Spectral spectral) {
    const Shape shape = spectral.store.shape;
    const Access work = take_work(shape, spectral.dtype, axes_of(shape));
    backend::store_result(spectral.loads.front(), spectral.dtype, work);
    add_map(spectral.loads.front());
    passes_.add(prepare_cufft(
        memory_, {spectral.dtype, core::element_count(shape) / shape.back(), shape.back()},
        work.buffer, spectral.inverse));
    backend::load_input(spectral.store, 0, work);
    add_map(spectral.store);
    passes_.give_back(work.buffer);
  }

  Memory& memory_;
  Passes& passes_;
  bool is_any_length_;
  std::vector<backend::Fold> folds_;  // Of the whole primitive, for the pass that gets its stores.
};

}  // namespace

Prepared prepare(Memory& memory, const Spectral& spectral) {
  int buffers = 0;
  backend::for_each_program(spectral, [&](const Program& program) {
    backend::for_each_access(program, [&](const Access& access, DType) {
      buffers = std::max(buffers, access.buffer + 1);
    });
  });
  auto passes = std::make_unique<Passes>(memory, buffers);
  const bool is_any_length = prefers_any_length(memory.gpu(), spectral);
  Lowering lowering(memory, *passes, is_any_length, spectral.folds);
  lower_fused(memory, *passes, spectral, is_any_length,
              [&](Spectral rest) { lowering.lower(std::move(rest)); });
  return passes;
}

}  // namespace cisoid::cuda
