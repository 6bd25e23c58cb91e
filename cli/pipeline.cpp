#include "pipeline.hpp"

#include <algorithm>
#include <vector>

#include "cisoid/manipulation.hpp"
#include "failure.hpp"
#include "prefetch.hpp"

namespace cisoid::cli {
namespace {

struct Computed {
  std::vector<Array> pieces;
  std::int64_t samples_taken;  // In all, so far.
};

}  // namespace

std::int64_t block_length(const Input& input, const Operation& operation) {
  // A CPU's blocks stay in its cache, and a GPU's outweigh the cost of a launch.
  const double values = input.device().is_cpu() ? 1 << 18 : 1 << 22;
  const auto [up, down] = operation.ratio.in_lowest_terms();
  const double growth = std::max(static_cast<double>(up) / static_cast<double>(down), 1.0);
  double length = values / static_cast<double>(input.info().channels) / growth;
  // A live source should not wait long for its results.
  if (!input.length() && input.info().rate) {
    length = std::min(length, std::max(*input.info().rate / 10, 16.0));
  }
  // Each block is filtered together with a filter's length of earlier samples.
  const std::int64_t least = std::max<std::int64_t>(operation.history, 1);
  // Whole periods of the ratio let every block use one plan.
  return (std::max(static_cast<std::int64_t>(length), least) + down - 1) / down * down;
}

void stream(const std::shared_ptr<Input>& input, const Operation& operation, std::int64_t block,
            Output& output, Progress& progress) {
  const auto blocks = std::make_shared<Prefetch<Array>>([=] { return input->read(block); });
  Prefetch<Computed> results([blocks, path = input->path(), operation = operation,
                              taken = std::int64_t{0},
                              has_ended = false]() mutable -> std::optional<Computed> {
    if (has_ended) return std::nullopt;
    const std::optional<Array> x = blocks->next();
    has_ended = !x;
    if (x) taken += x->shape()[0];
    return Computed{
        naming(path, [&] { return x ? std::vector{operation.process(*x)} : operation.flush(); }),
        taken};
  });
  while (const std::optional<Computed> result = results.next()) {
    for (const Array& piece : result->pieces) output.write(piece);
    progress.reach(result->samples_taken);
  }
}

Array apply_whole(Operation operation, const Array& x, int axis) {
  const Array y = operation.process(x);
  std::vector<Array> pieces = operation.flush();
  if (pieces.empty()) return y;
  pieces.insert(pieces.begin(), y);
  return concatenate(pieces, {axis});
}

}  // namespace cisoid::cli
