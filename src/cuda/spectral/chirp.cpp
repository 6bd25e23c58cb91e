#include "cuda/spectral/chirp.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numbers>

#include "backend/rewrite.hpp"
#include "core/cache.hpp"
#include "cuda/spectral/any_length.hpp"

namespace cisoid::cuda {
namespace {

using backend::no_value;
using backend::Op;
using backend::Opcode;
using backend::Program;
using backend::Value;

constexpr std::int64_t chirp_cache_bytes = std::int64_t{1} << 30;

// The scalars of chirp_program.
enum Slot : std::uint8_t { length_slot, padded_slot, step_slot, scale_slot, slot_count };

// The chirp over `count` points. As a filter, it is conjugated, wrapped round and scaled.
Program chirp_program(std::int64_t count, bool is_filter) {
  Program program{{1, count}};
  const auto apply = [&](Op op, DType dtype, Value a, Value b = no_value, Value c = no_value) {
    return backend::append(program, {Opcode::apply, dtype, op, {a, b, c}});
  };
  const auto integer = [&](Op op, Value a, Value b) { return apply(op, int64, a, b); };
  const auto scalar = [&](DType dtype, Slot slot) {
    return backend::append(program, {.opcode = Opcode::scalar, .dtype = dtype, .slot = slot});
  };
  Value k = backend::append(
      program, {.opcode = Opcode::index, .dtype = int64, .access = {.index = {0, {0, 1}}}});
  if (is_filter) k = integer(Op::minimum, k, integer(Op::subtract, scalar(int64, padded_slot), k));

  // Whole turns come off k^2 in integers, since a rounded phase would lose its last one.
  const Value n = scalar(int64, length_slot);
  const Value shifted = integer(Op::add, integer(Op::multiply, k, k), n);
  const Value steps =
      integer(Op::subtract, integer(Op::remainder, shifted, integer(Op::add, n, n)), n);
  const Value count_of_steps = backend::append(
      program, {.opcode = Opcode::cast, .dtype = float64, .operands = {steps, no_value, no_value}});
  const Value phase = apply(Op::multiply, float64, count_of_steps, scalar(float64, step_slot));
  const Value cosine = apply(Op::cos, float64, phase);
  const Value phasor = apply(Op::make_complex, complex128, cosine, apply(Op::sin, float64, phase));
  if (!is_filter) {
    program.result = apply(Op::conj, complex128, phasor);
    return program;
  }
  const Value scaled = apply(Op::multiply, complex128, phasor, scalar(float64, scale_slot));
  const Value is_tap = apply(Op::less, bool_, k, n);
  const Value zero = backend::append(program, {Opcode::zero, complex128});
  program.result = apply(Op::where, complex128, is_tap, scaled, zero);
  return program;
}

// Computes the tables on the GPU, in double precision.
class TableMaker {
 public:
  TableMaker(Memory& memory, DType dtype, std::int64_t length, std::int64_t padded,
             std::int64_t height) {
    const auto stored = [&](Program program, std::int64_t start) {
      backend::store_result(program, dtype, {0, itemsize(dtype), {start, {0, 1}}});
      return program;
    };
    const backend::Spectral transform{
        .dtype = complex128,
        .loads = {chirp_program(padded, true)},
        .middle = std::nullopt,
        .store = stored({{1, padded}, {{Opcode::input, complex128}}, 0}, 0)};
    spectrum_ = padded <= longest_any_length ? prepare_any_length(memory, transform, height)
                                             : prepare(memory, transform);
    chirp_ = prepare(memory, backend::Map{stored(chirp_program(length, false), padded)});

    const auto set = [&](Slot slot, auto value) {
      std::memcpy(scalars_[slot].bytes.data(), &value, sizeof value);
    };
    set(length_slot, length);
    set(padded_slot, padded);
    set(step_slot, std::numbers::pi / static_cast<double>(length));
    set(scale_slot, 1 / static_cast<double>(padded));
  }

  void fill(void* tables) const {
    const backend::Bindings bindings{{&tables, 1}, scalars_};
    spectrum_->run(bindings);
    chirp_->run(bindings);
  }

 private:
  Prepared spectrum_;
  Prepared chirp_;
  std::array<backend::ScalarBytes, slot_count> scalars_;
};

}  // namespace

std::vector<std::int64_t> padded_lengths(std::int64_t length) {
  const std::int64_t least = 2 * length - 1;
  const auto sixteenth =
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)) / 16);
  std::vector<std::int64_t> lengths;
  for (const int count : {9, 10, 12, 14, 16}) {
    if (count * sixteenth >= least) lengths.push_back(count * sixteenth);
  }
  return lengths;
}

ChirpTables chirp_tables(Memory& memory, DType dtype, std::int64_t length, std::int64_t padded,
                         std::int64_t height) {
  // A transform and its inverse share one. Its kernels compile beside the plan's own.
  static auto* const makers = new core::Cache(std::int64_t{1} << 20);
  core::Key key(memory.gpu().index, dtype, length, padded, height);
  auto maker = makers->get<TableMaker>(key, [&] {
    return core::Sized<TableMaker>{
        std::make_shared<TableMaker>(memory, dtype, length, padded, height), 16 << 10};
  });

  return [&memory, key = std::move(key), maker = std::move(maker),
          bytes = (length + padded) * itemsize(dtype)] {
    using Table = std::shared_ptr<core::Buffer>;
    // Many small tables would otherwise pile up to the bound that a few large ones need.
    static auto* const small = new core::Cache(std::int64_t{128} << 20);
    static auto* const large = new core::Cache(chirp_cache_bytes);
    Table tables = *(bytes <= 16 << 20 ? small : large)->get<Table>(key, [&] {
      memory.check_not_captured("the making of a table");
      const Table table = memory.allocate(bytes);
      maker->fill(table->data());
      // The smallest are quick to make again, so only a few are kept.
      return core::Sized<Table>{std::make_shared<Table>(table),
                                std::max<std::int64_t>(bytes, 1 << 20)};
    });
    tables->acquire(core::Use::read);
    return tables;
  };
}

bool is_chirp_cached(DType dtype, std::int64_t length, std::int64_t padded) {
  return (length + padded) * itemsize(dtype) <= chirp_cache_bytes / 2;
}

}  // namespace cisoid::cuda
