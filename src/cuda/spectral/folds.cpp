#include "cuda/spectral/folds.hpp"

#include <algorithm>

#include "backend/rewrite.hpp"
#include "core/layout.hpp"

namespace cisoid::cuda {
namespace {

using backend::Access;
using backend::append;
using backend::Fold;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Spectral;
using backend::Store;
using backend::Value;

Store* store_to(Program& program, int buffer) {
  const auto found =
      std::ranges::find(program.stores, buffer, [](const Store& one) { return one.access.buffer; });
  return found == program.stores.end() ? nullptr : &*found;
}

// The outcomes of a block's rows, where several rows go into each output.
class PartialFold {
 public:
  // Makes the program store them in work arrays.
  PartialFold(Passes& passes, Program& program, int axes, Fold& fold)
      : reduction_(fold.reduction), shape_(program.shape) {
    std::fill(shape_.end() - axes, shape_.end(), 1);
    dtype_ = program.code[store_to(program, fold.buffer)->value].dtype;
    const auto redirect = [&](int& buffer, DType dtype) {
      Access& access = store_to(program, buffer)->access;
      const Access result{buffer, access.alignment, access.index};
      buffer = passes.take_work(core::element_count(shape_) * itemsize(dtype));
      const Access work = backend::dense_access(buffer, shape_, backend::axes_of(shape_));
      access.buffer = buffer;
      access.index = work.index;
      return Arrays{work, result};
    };
    values_ = redirect(fold.buffer, dtype_);
    if (fold.positions >= 0) positions_ = redirect(fold.positions, int64);
  }

  void add_passes(Memory& memory, Passes& passes) const {
    add(memory, passes, reduction_, backend::loading(shape_, dtype_, values_.work), values_.result);
    if (positions_) {
      add(memory, passes, backend::Reduction::minimum, candidates(), positions_->result);
      passes.give_back(positions_->work.buffer);
    }
    passes.give_back(values_.work.buffer);
  }

 private:
  struct Arrays {
    Access work;
    Access result;
  };

  // The position of each row's extreme if that is the output's, and otherwise one past all.
  [[nodiscard]] Program candidates() const {
    Program program = backend::loading(shape_, dtype_, values_.work);
    const auto load = [&](DType dtype, const Access& access) {
      return append(program, {.opcode = Opcode::load, .dtype = dtype, .access = access});
    };
    const auto test = [&](Op op, Value a, Value b = no_value) {
      return append(program, {Opcode::apply, bool_, op, {a, b, no_value}});
    };
    Value wins = test(Op::equal, 0, load(dtype_, values_.result));
    if (is_inexact(dtype_)) wins = test(Op::bitwise_or, wins, test(Op::isnan, 0));
    const Value position = load(int64, positions_->work);
    const Value never = append(program, {.opcode = Opcode::index,
                                         .dtype = int64,
                                         .access = {.index = {1L << 62, Strides(shape_.size())}}});
    program.result = append(program, {Opcode::apply, int64, Op::where, {wins, position, never}});
    return program;
  }

  // Reduces over the row axes on which the result does not move.
  void add(Memory& memory, Passes& passes, backend::Reduction reduction, Program load,
           Access result) const {
    // The last axis has one point, and serves in case no other is kept.
    std::vector<int> order = backend::axes_of(shape_);
    std::ranges::rotate(order, order.end() - 1);
    const auto is_kept = [&](int axis) {
      return result.index.strides[axis] != 0 || shape_[axis] == 1;
    };
    const auto kept = std::ranges::stable_partition(order, is_kept).begin() - order.begin();
    Program finish = backend::storing(shape_, backend::result_dtype(load), result);
    backend::permute_axes(load, order);
    backend::permute_axes(finish, order);
    finish.shape.resize(kept);
    finish.stores.front().access.index.strides.resize(kept);
    passes.add(prepare(memory, backend::Reduce{reduction, std::move(load), std::move(finish)}));
  }

  backend::Reduction reduction_;
  Shape shape_;
  DType dtype_;
  Arrays values_;
  std::optional<Arrays> positions_;
};

}  // namespace

void add_block_passes(Memory& memory, Passes& passes, Spectral spectral,
                      const std::vector<Fold>& folds, BlockPlan plan) {
  spectral.folds.clear();
  std::vector<PartialFold> partials;
  for (Fold fold : folds) {
    const Store* store = store_to(spectral.store, fold.buffer);
    if (store == nullptr) continue;
    bool reduces_rows = false;
    for (int axis = 0; axis < std::ssize(spectral.store.shape) - spectral.axes; ++axis)
      reduces_rows |= store->access.index.strides[axis] == 0 && spectral.store.shape[axis] > 1;
    if (reduces_rows) partials.emplace_back(passes, spectral.store, spectral.axes, fold);
    spectral.folds.push_back(fold);
  }
  passes.add(prepare_block(memory, std::move(spectral), std::move(plan)));
  for (const PartialFold& partial : partials) partial.add_passes(memory, passes);
}

void lower_unfolded(Memory& memory, Passes& passes, Spectral spectral, const Lower& lower) {
  Program& program = spectral.store;
  std::vector<Store> stores;
  std::vector<backend::Reduce> reductions;
  for (const Fold& fold : std::exchange(spectral.folds, {})) {
    const Store& original = *store_to(program, fold.buffer);
    const Value term = fold.reduction == backend::Reduction::sum
                           ? backend::term_of(program, original)
                           : original.value;
    const DType dtype = program.code[term].dtype;
    const Shape outputs = {backend::extent(original.access.index, program.shape).high + 1};
    const Shape shape = {outputs.front(), fold.count};
    const int work = passes.take_work(core::element_count(shape) * itemsize(dtype));

    Access access{work, 16, program.code[original.access.extra].access.index};
    access.bounds = original.access.bounds;
    access.index.offset += original.access.index.offset * fold.count;
    for (std::size_t axis = 0; axis < program.shape.size(); ++axis)
      access.index.strides[axis] += original.access.index.strides[axis] * fold.count;
    stores.push_back({term, access});

    const auto result = [&](int buffer) {
      return backend::dense_access(buffer, outputs, backend::axes_of(outputs));
    };
    Program finish =
        backend::storing(outputs, program.code[original.value].dtype, result(fold.buffer));
    if (fold.positions >= 0) {
      const Value position = append(finish, {.opcode = Opcode::input, .dtype = int64, .slot = 1});
      finish.stores.push_back({position, result(fold.positions)});
    }
    const Access terms = backend::dense_access(work, shape, backend::axes_of(shape));
    reductions.push_back({fold.reduction, backend::loading(shape, dtype, terms), finish});
  }
  program.stores = stores;
  program = backend::without_dead_code(std::move(program));
  lower(std::move(spectral));
  for (const backend::Reduce& reduce : reductions) passes.add(prepare(memory, reduce));
  for (const Store& store : stores) passes.give_back(store.access.buffer);
}

}  // namespace cisoid::cuda
