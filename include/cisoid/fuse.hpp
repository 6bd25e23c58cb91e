#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "cisoid/array.hpp"

#pragma GCC visibility push(default)
namespace cisoid {

/// The arrays that a fused function writes its results into; see out().
struct Out {
  std::vector<Array> arrays;
};

/// As a fused function's last argument, names one existing array for each of its results. Each has
/// its result's shape and device, and a dtype of the same or a wider kind. They may overlap the
/// arguments, but not each other.
template <std::same_as<Array>... Arrays>
[[nodiscard]] Out out(const Arrays&... arrays) {
  return {{arrays...}};
}

namespace detail {

// Calls the user's function, and lists the arrays in what it returned, to be rebound to results.
using FusedBody = std::function<std::vector<Array*>()>;

void run_fused(const FusedBody& body, const Out* out);
std::string explain_fused(const FusedBody& body);
class PreparedPlan;
std::shared_ptr<const PreparedPlan> prepare_fused(const FusedBody& body);
void run_prepared(const PreparedPlan& plan);
// Runs `calls` eagerly, even inside a fused function.
void run_untraced(const std::function<void()>& calls);
Array traced_argument(const Array& x);
std::vector<Array> traced_argument(const std::vector<Array>& arrays);

template <typename T>
decltype(auto) pass_argument(T&& argument) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Plain, Array> || std::is_same_v<Plain, std::vector<Array>>) {
    return traced_argument(argument);
  } else {
    return std::forward<T>(argument);
  }
}

template <typename T>
void list_arrays(T& result, std::vector<Array*>& arrays) {
  if constexpr (std::is_same_v<T, Array>) {
    arrays.push_back(&result);
  } else if constexpr (std::is_same_v<T, std::vector<Array>>) {
    for (Array& array : result) arrays.push_back(&array);
  } else if constexpr (requires { result.arrays(); }) {
    auto members = result.arrays();
    list_arrays(members, arrays);
  } else {
    static_assert(
        requires { std::tuple_size<T>::value; },
        "a fused function returns an Array, or a vector, tuple or pair of them");
    std::apply([&](auto&... parts) { (list_arrays(parts, arrays), ...); }, result);
  }
}

}  // namespace detail

template <typename Function>
class Fused;

/// One call of a fused function, ready to be made again and again; see Fused::prepare.
template <typename Result>
class Prepared {
 public:
  /// Computes the result from what the arguments hold now. Every call overwrites the same arrays,
  /// so make one call at a time.
  const Result& operator()() {
    detail::run_prepared(*plan_);
    return result_;
  }

 private:
  template <typename Function>
  friend class Fused;

  Prepared(Result&& result, std::shared_ptr<const detail::PreparedPlan> plan)
      : result_(std::move(result)), plan_(std::move(plan)) {}

  Result result_;
  std::shared_ptr<const detail::PreparedPlan> plan_;
};

/// What fuse returns.
template <typename Function>
class Fused {
 public:
  explicit Fused(Function function) : function_(std::move(function)) {}

  /// Takes the function's arguments, and optionally out(...) after them.
  template <typename... Arguments>
  auto operator()(Arguments&&... arguments) const {
    constexpr std::size_t count = sizeof...(Arguments);
    auto all = std::forward_as_tuple(std::forward<Arguments>(arguments)...);
    if constexpr ((std::is_same_v<std::remove_cvref_t<Arguments>, Out> || ...)) {
      const Out& out = std::get<count - 1>(all);
      return trace(all, std::make_index_sequence<count - 1>(),
                   [&](const auto& body) { detail::run_fused(body, &out); });
    } else {
      return trace(all, std::make_index_sequence<count>(),
                   [](const auto& body) { detail::run_fused(body, nullptr); });
    }
  }

  /// The plan for these arguments, as text: its kernels and its temporary arrays. The plan is not
  /// run.
  template <typename... Arguments>
  [[nodiscard]] std::string explain(Arguments&&... arguments) const {
    std::string text;
    auto all = std::forward_as_tuple(std::forward<Arguments>(arguments)...);
    trace(all, std::index_sequence_for<Arguments...>(),
          [&](const auto& body) { text = detail::explain_fused(body); });
    return text;
  }

  /// Traces the function once, and sets aside its results and temporary arrays, for loops in which
  /// a call's own cost would show. The arguments, and arrays that it captures, are read anew on
  /// each call; numbers keep the values that they have now.
  ///
  ///     auto spectrum = fuse([](const Array& x) { return rfft(x); }).prepare(block);
  ///     while (fill(block)) show(spectrum());
  template <typename... Arguments>
  [[nodiscard]] auto prepare(Arguments&&... arguments) const {
    std::shared_ptr<const detail::PreparedPlan> plan;
    auto all = std::forward_as_tuple(std::forward<Arguments>(arguments)...);
    auto result = trace(all, std::index_sequence_for<Arguments...>(),
                        [&](const auto& body) { plan = detail::prepare_fused(body); });
    return Prepared<decltype(result)>(std::move(result), std::move(plan));
  }

 private:
  template <typename Tuple, std::size_t... I, typename Finish>
  auto trace(Tuple& arguments, std::index_sequence<I...> /*used*/, const Finish& finish) const {
    const auto call = [&] { return function_(detail::pass_argument(std::get<I>(arguments))...); };
    std::optional<decltype(call())> result;
    finish(detail::FusedBody([&] {
      std::vector<Array*> arrays;
      detail::list_arrays(result.emplace(call()), arrays);
      return arrays;
    }));
    return std::move(result).value();
  }

  mutable Function function_;
};

/// A function that gives what `function` gives, up to rounding, in as few passes over memory as the
/// planner can find.
///
/// `function` runs on every call, on traced arrays, which have shapes but no values yet. It may
/// capture arrays and numbers, call other fused functions, write to arrays that it made, and return
/// an Array or a vector, tuple or pair of them. Reading a traced value, writing to an outside
/// array, and using a traced array after the call each throw TraceError.
///
///     auto match = fuse([](const Array& x, const Array& h) { return ifft(fft(x) * conj(h)); });
///     Array y = match(pulses, spectrum);  // one kernel
///     match(pulses, spectrum, out(y));    // the same, into y
template <typename Function>
[[nodiscard]] Fused<Function> fuse(Function function) {
  return Fused<Function>(std::move(function));
}

/// fused.explain(arguments...).
template <typename Function, typename... Arguments>
[[nodiscard]] std::string explain(const Fused<Function>& fused, Arguments&&... arguments) {
  return fused.explain(std::forward<Arguments>(arguments)...);
}

}  // namespace cisoid
#pragma GCC visibility pop
