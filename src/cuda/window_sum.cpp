#include "cuda/window_sum.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/matmul.hpp"
#include "backend/rewrite.hpp"
#include "core/layout.hpp"
#include "cuda/kernels/long_sums.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {
namespace {

using backend::Affine;
using backend::Opcode;
using backend::Program;
using backend::Value;

constexpr int warps = 8;
constexpr int vector_bytes = 16;
constexpr int strip_bytes = 64;

int strip_of(const backend::WindowSum& sum) {
  return strip_bytes / std::max(itemsize(sum.samples), itemsize(sum.weights));
}

bool all_indices(const Program& program, const auto& holds) {
  bool all = true;
  backend::for_each_affine(program, [&](const Affine& index) { all &= holds(index.strides); });
  return all;
}

// A kept axis along which the samples move as they do along `reduced`, and the weights stay. Or -1.
int sliding_axis(const Program& samples, const Program& weights, int kept_rank, int reduced) {
  for (int axis = kept_rank; axis-- > 0;) {
    if (all_indices(samples, [&](const Strides& all) { return all[axis] == all[reduced]; }) &&
        all_indices(weights, [&](const Strides& all) { return all[axis] == 0; })) {
      return axis;
    }
  }
  return -1;
}

// Whether a sum in single precision is wanted in no more than that.
bool rounds_at_once(const Program& finish, DType dtype) {
  bool rounds = true;
  const auto note = [&](Value value) { rounds &= finish.code[value].opcode != Opcode::input; };
  for (const backend::Instruction& instruction : finish.code) {
    if (instruction.opcode != Opcode::cast || instruction.dtype != dtype)
      backend::for_each_operand(instruction, note);
  }
  backend::for_each_output(finish, note);
  return rounds || dtype == backend::wide_type(dtype);
}

// The programs are over (batch..., down, across).
Prepared prepare_tiles(Memory& memory, const backend::WindowSum& sum, const Program& samples,
                       const Program& weights, const Program& finish) {
  const int strip = strip_of(sum);
  const int width = warps * strip;
  const auto vectors = [](std::int64_t count, DType dtype) {
    return core::ceil_div(count * itemsize(dtype), vector_bytes);
  };
  const std::int64_t weight_row_bytes = vectors(sum.window_columns, sum.weights) * vector_bytes;
  const std::int64_t sample_row_bytes =
      (vectors(width + sum.window_columns - 1, sum.samples) | 1) * vector_bytes;
  const std::int64_t tile_bytes =
      std::max<std::int64_t>((warp_size + sum.window_rows - 1) * sample_row_bytes,
                             warp_size * (warps * strip_bytes + vector_bytes));
  Shape tiles = finish.shape;
  tiles.end()[-2] = core::ceil_div(sum.rows, warp_size);
  tiles.back() = core::ceil_div(sum.columns, width);

  KernelWriter writer(fits_32_bits({&samples, &weights, &finish}, 2 * width));
  writer.type("Sample", type_name(sum.samples));
  writer.type("Weight", type_name(sum.weights));
  writer.constant("rank", std::ssize(tiles));
  writer.constant("strip", strip);
  writer.constant("window_rows", sum.window_rows);
  writer.constant("window_columns", sum.window_columns);
  writer.constant("weight_pitch", weight_row_bytes / itemsize(sum.weights));
  writer.constant("weight_bytes", sum.window_rows * weight_row_bytes);
  writer.constant("sample_pitch", sample_row_bytes / itemsize(sum.samples));
  writer.constant("rows_unrolled", weight_of(finish) > 45 ? 1 : warp_size / warps);
  writer.index("rows", sum.rows);
  writer.index("columns", sum.columns);
  writer.locator("locate_tile", tiles);
  writer.program("sample", samples, 0);
  writer.program("weight", weights, 0);
  writer.program("finish", finish, 1);

  // A strip's sums and samples, the rest of a window's samples, and its weights.
  const std::int64_t registers =
      (kernels::is_long_sum(sum.window_rows * sum.window_columns) ? 3 : 2) * strip_bytes / 4 +
      sum.window_columns * (itemsize(sum.samples) + itemsize(sum.weights)) / 8 + 16;
  const auto resident = static_cast<int>(std::clamp<std::int64_t>(256 / registers, 1, 4));
  const BlockShape block{warps * warp_size, sum.window_rows * weight_row_bytes + tile_bytes,
                         resident};
  return executable(std::move(writer).build(memory, "window_sum", block),
                    core::element_count(tiles),
                    fmt::format("a window of {} x {}, in tiles of {} x {}", sum.window_rows,
                                sum.window_columns, warp_size, width));
}

}  // namespace

bool suits_window_sum(const backend::WindowSum& sum) {
  // Transforms are quicker beyond so many products, or where most of a tile would be empty.
  // On an H200, 2^25 floats take 0.075 ms at 3 x 3 and 0.20 ms at 11 x 11, and 0.18 by transforms.
  const std::int64_t most_products = strip_of(sum) * itemsize(float32) == strip_bytes ? 96 : 64;
  constexpr std::int64_t longest_side = 24;
  constexpr std::int64_t fewest_outputs = 1 << 16;
  const std::int64_t products = sum.window_rows * sum.window_columns *
                                (is_complex(sum.samples) && is_complex(sum.weights) ? 2 : 1);
  const auto covered = [](std::int64_t length, int tile) {
    return static_cast<double>(core::ceil_div(length, tile) * tile) / static_cast<double>(length);
  };
  const double waste = covered(sum.rows, warp_size) * covered(sum.columns, warps * strip_of(sum));
  const bool beats_transforms =
      products <= most_products &&
      waste * static_cast<double>(products) <= 1.2 * static_cast<double>(most_products);
  return is_inexact(sum.samples) && std::max(sum.window_rows, sum.window_columns) <= longest_side &&
         sum.outputs >= fewest_outputs && waste <= 2.5 && (beats_transforms || !sum.may_transform);
}

Prepared prepare_window_sum(Memory& memory, const backend::Reduce& reduce) {
  const Program& load = reduce.load;
  const int kept_rank = static_cast<int>(reduce.finish.shape.size());
  const backend::Instruction& product = load.code[load.result];
  if (reduce.reduction != backend::Reduction::sum || std::ssize(load.shape) != kept_rank + 2 ||
      product.opcode != Opcode::apply || product.op != backend::Op::multiply ||
      !rounds_at_once(reduce.finish, product.dtype)) {
    return nullptr;
  }
  for (const int first : {0, 1}) {
    const auto factor = [&](int k) {
      return backend::without_dead_code({load.shape, load.code, product.operands[k]});
    };
    const Program samples = factor(first);
    const Program weights = factor(1 - first);
    const int down = sliding_axis(samples, weights, kept_rank, kept_rank);
    const int across = sliding_axis(samples, weights, kept_rank, kept_rank + 1);
    if (down < 0 || across < 0 || down == across) continue;
    const backend::WindowSum sum{backend::result_dtype(samples),
                                 backend::result_dtype(weights),
                                 load.shape[kept_rank],
                                 load.shape.back(),
                                 load.shape[down],
                                 load.shape[across],
                                 core::element_count(reduce.finish.shape)};
    if (!suits_window_sum(sum)) continue;

    std::vector<int> batch = backend::axes_of(reduce.finish.shape);
    std::erase_if(batch, [&](int axis) { return axis == down || axis == across; });
    const auto over = [&](const Program& program, int rows, int columns, std::int64_t more_rows,
                          std::int64_t more_columns) {
      std::vector<int> axes = batch;
      axes.insert(axes.end(), {rows, columns});
      Shape shape;
      for (const int axis : axes) shape.push_back(load.shape[axis]);
      shape.end()[-2] += more_rows;
      shape.back() += more_columns;
      return backend::with_axes(program, axes, shape);
    };
    return prepare_tiles(
        memory, sum, over(samples, down, across, sum.window_rows - 1, sum.window_columns - 1),
        over(weights, kept_rank, kept_rank + 1, 0, 0), over(reduce.finish, down, across, 0, 0));
  }
  return nullptr;
}

}  // namespace cisoid::cuda
