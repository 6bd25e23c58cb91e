#include "cuda/spectral/route.hpp"

#include <limits>
#include <map>
#include <tuple>

#include "core/cache.hpp"
#include "cuda/primitives.hpp"
#include "cuda/spectral/chirp.hpp"
#include "cuda/spectral/cluster.hpp"

namespace cisoid::cuda {
namespace {

using Kind = Route::Kind;

constexpr double never = std::numeric_limits<double>::infinity();
constexpr std::int64_t longest_column = 4096;
constexpr std::int64_t many_rows = 1000;

class Router {
 public:
  // A split shares out a few points among more multiprocessors than clusters would.
  Router(const Gpu& gpu, const Circumstances& circumstances, std::int64_t length)
      : gpu_(gpu),
        rows_(circumstances.rows),
        takes_clusters_(!circumstances.has_folds &&
                        rows_ * length >= std::min(gpu.multiprocessors, 8) << 17) {}

  Route best(const Problem& problem, bool gathers, bool is_halved = false) {
    const std::tuple key(problem, gathers, is_halved);
    if (const auto known = routes_.find(key); known != routes_.end()) return known->second;
    Route route{Kind::block, block_cost(problem)};
    const auto consider = [&](const Route& other) {
      if (other.cost < route.cost) route = other;
    };
    if (route.cost == never && takes_clusters_ && !is_halved) {
      if (const auto cluster = choose_cluster(gpu_, problem))
        consider({Kind::cluster, cluster->cost});
    }
    if (problem.operands == 2) consider(apart(problem, is_halved));
    if (problem.width == 1 &&
        (route.kind == Kind::cluster || route.cost > problem.transforms() + 1)) {
      for (std::int64_t column = 4; column <= std::min(longest_column, problem.length / 4);
           ++column) {
        if (problem.length % column == 0) consider(split(problem, column, gathers, is_halved));
      }
      if (!is_smooth(problem.length, problem.dtype)) {
        for (const std::int64_t padded : padded_lengths(problem.length))
          consider(chirp(problem, padded));
      }
    }
    return routes_[key] = route;
  }

 private:
  Route chirp(const Problem& problem, std::int64_t length) {
    Problem convolution = problem;
    convolution.length = length;
    convolution.operands = 1;
    convolution.has_middle = true;
    convolution.side_words = std::max(problem.side_words, itemsize(problem.dtype) / 4);
    const double growth = static_cast<double>(length) / static_cast<double>(problem.length);
    return {Kind::chirp, problem.transforms() * growth * best(convolution, rows_ < 4).cost, length};
  }

  [[nodiscard]] double block_cost(const Problem& problem) const {
    const std::optional<Geometry> geometry = choose_geometry(gpu_, problem);
    return geometry ? geometry->cost : never;
  }

  Route apart(Problem problem, bool is_halved) {
    problem.operands = 1;
    problem.side_words = std::max(problem.side_words, itemsize(problem.dtype) / 4);
    const double second = best(problem, true, is_halved).cost;
    problem.has_middle = false;
    problem.side_words = 0;
    return {Kind::apart, best(problem, false, is_halved).cost + second + 0.5};
  }

  Route split(const Problem& problem, std::int64_t column, bool gathers, bool is_halved) {
    const int line = points_in_line(problem.dtype);
    const std::int64_t kept = is_halved ? column / 2 + 1 : column;
    Problem rows = problem;
    rows.length /= column;
    // Neighbouring bins lie in neighbouring rows. Half a spectrum has an odd length.
    if (!problem.has_middle || gathers)
      rows.adjacent_rows = is_halved || column % 4 != 0 ? 2 * line : line;

    // The middle also runs at each bin's image.
    if (is_halved) rows.side_words = std::min(4, 2 * rows.side_words);

    const bool is_paired = is_halved && column % 2 == 0 && column >= 64;
    const bool is_aligned = rows.length % 4 == 0 || problem.adjacent_points == 1;
    const Problem down{.dtype = problem.dtype,
                       .length = is_paired ? column / 2 : column,
                       .adjacent_rows = is_halved || !is_aligned ? 2 * line : line,
                       .side_words = 1,
                       .is_brief = problem.is_brief};
    const double columns = problem.transforms() * block_cost(down) *
                           (is_paired   ? 0.55
                            : is_halved ? 0.8
                                        : 1);
    if (columns == never) return {Kind::split, never};
    const double share = static_cast<double>(kept) / static_cast<double>(column);
    return {Kind::split, columns + share * best(rows, gathers).cost, column};
  }

  const Gpu& gpu_;
  std::int64_t rows_;
  bool takes_clusters_;
  std::map<std::tuple<Problem, bool, bool>, Route> routes_;
};

}  // namespace

Route choose_route(const Gpu& gpu, const Problem& problem, const Circumstances& circumstances) {
  const Route ours = Router(gpu, circumstances, problem.length)
                         .best(problem, circumstances.gathers, circumstances.has_mirror_images);
  const bool remakes_tables =
      ours.kind == Kind::chirp && !is_chirp_cached(problem.dtype, problem.length, ours.length);
  return remakes_tables ? Route{Kind::cufft, ours.cost} : ours;
}

std::optional<double> filter_cost(const Gpu& gpu, DType dtype, std::int64_t length,
                                  std::int64_t width) {
  // Formulas ask on every call.
  static auto* const cache = new core::Cache(std::int64_t{1} << 20);
  if (width > 1 && (std::min(length, width) < 8 || length * width > gpu.shared_bytes_per_block))
    return std::nullopt;
  const double cost = *cache->get<double>(core::Key(gpu.index, dtype, length, width), [&] {
    const Problem problem{
        dtype, length, width, 1, true, 1, points_in_line(dtype), itemsize(dtype) / 4};
    return core::Sized<double>{
        std::make_shared<double>(Router(gpu, {many_rows}, length).best(problem, false).cost),
        sizeof(double)};
  });
  return cost == never ? std::nullopt : std::optional(cost);
}

}  // namespace cisoid::cuda
