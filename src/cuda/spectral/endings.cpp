#include "cuda/spectral/endings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "backend/rewrite.hpp"

namespace cisoid::cuda {
namespace {

using backend::append;
using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Reduction;
using backend::Spectral;
using backend::Store;
using backend::Value;

Value cast(Program& program, Value value, DType dtype) {
  if (program.code[value].dtype == dtype) return value;
  return append(program,
                {.opcode = Opcode::cast, .dtype = dtype, .operands = {value, no_value, no_value}});
}

// The part of a program that gives one of its values.
Program part_for(const Program& program, Value value) {
  return backend::without_dead_code({program.shape, program.code, value});
}

int results_of(const Spectral& spectral) {
  return spectral.middle ? 1 : static_cast<int>(spectral.loads.size());
}

// termK runs on each row. storeK takes a sum, and whether to add it to an earlier one.
void write_row_sums(KernelWriter& writer, const Spectral& spectral, int run) {
  const Program& all = spectral.store;
  std::vector<std::string_view> types;
  for (const Store& sum : all.stores) {
    const Program term = part_for(all, backend::term_of(all, sum));
    writer.program(fmt::format("term{}", types.size()), term, results_of(spectral), run);

    const DType wide = all.code[sum.value].dtype;
    Program store{all.shape, {{Opcode::input, wide}, {.opcode = Opcode::input, .slot = 1}}};
    backend::Access earlier = sum.access;
    earlier.predicate = 1;
    const Value so_far = append(store, {.opcode = Opcode::load, .dtype = wide, .access = earlier});
    store.stores = {
        {append(store, {Opcode::apply, wide, Op::add, {so_far, 0, no_value}}), sum.access}};
    writer.program(fmt::format("store{}", types.size()), store, 2, run);
    types.push_back(type_name(backend::result_dtype(term)));
  }
  writer.type("Terms", fmt::format("Types<{}>", fmt::join(types, ", ")));
  writer.index("steps", all.shape.front());
}

// termK, is_termK and positionK run on each point. storeK takes a row's outcome and its position.
void write_folds(KernelWriter& writer, const Spectral& spectral, int run) {
  const Program& all = spectral.store;
  const auto store_to = [&](int buffer) {
    return *std::ranges::find(all.stores, buffer,
                              [](const Store& one) { return one.access.buffer; });
  };
  const auto unbounded = [](const Store& store) {
    return backend::Access{store.access.buffer, store.access.alignment, store.access.index};
  };
  std::vector<std::string> types;
  for (const backend::Fold& fold : spectral.folds) {
    const auto write = [&](std::string_view name, const Program& program, int inputs) {
      writer.program(fmt::format("{}{}", name, types.size()), program, inputs, run);
    };
    const Store original = store_to(fold.buffer);
    const DType dtype = all.code[original.value].dtype;
    const bool is_sum = fold.reduction == Reduction::sum;
    Program term = part_for(all, is_sum ? backend::term_of(all, original) : original.value);
    // A shuffle moves whole words.
    if (itemsize(dtype) < 4) term.result = cast(term, term.result, int32);
    write("term", term, results_of(spectral));
    write(
        "is_term",
        {all.shape, {{.opcode = Opcode::inside, .access = {.bounds = original.access.bounds}}}, 0},
        0);
    write("position", part_for(all, original.access.extra), 0);

    Program store{all.shape, {{Opcode::input, is_sum ? dtype : backend::result_dtype(term)}}};
    store.stores = {{cast(store, 0, dtype), unbounded(original)}};
    if (fold.positions >= 0) {
      const Value position = append(store, {.opcode = Opcode::input, .dtype = int64, .slot = 1});
      store.stores.push_back({position, unbounded(store_to(fold.positions))});
    }
    write("store", store, 2);
    const char* kind = is_sum                                 ? "sum"
                       : fold.reduction == Reduction::minimum ? "minimum"
                                                              : "maximum";
    types.push_back(fmt::format("Folding<Fold::{}, {}, {}>", kind,
                                type_name(backend::result_dtype(term)), fold.positions >= 0));
  }
  writer.type("Terms", fmt::format("Types<{}>", fmt::join(types, ", ")));
}

void write_overlap_add(KernelWriter& writer, const Spectral& spectral, int run) {
  const Program& finish = spectral.overlap->finish;
  writer.type("Term", type_name(backend::result_dtype(spectral.store)));
  writer.constant("hop", finish.shape.back());
  writer.constant("frame_length", spectral.overlap->frame_length);
  writer.index("frames", spectral.store.shape.end()[-2]);
  writer.index("segments", finish.shape.end()[-2]);
  writer.program("term0", spectral.store, results_of(spectral), run);
  writer.program("finish", finish, 1);
}

}  // namespace

void write_ending(KernelWriter& writer, const Spectral& spectral, int run) {
  const auto end_with = [&](std::string_view ending) {
    writer.type("End", fmt::format("EndsWith<Ending::{}>", ending));
  };
  if (spectral.overlap) {
    end_with("overlaps");
    write_overlap_add(writer, spectral, run);
  } else if (!spectral.folds.empty()) {
    end_with("folds");
    write_folds(writer, spectral, run);
  } else if (backend::sums_rows(spectral)) {
    end_with("sums_rows");
    write_row_sums(writer, spectral, run);
  } else {
    end_with("stores");
    writer.program("store0", spectral.store, results_of(spectral), run);
  }
}

}  // namespace cisoid::cuda
