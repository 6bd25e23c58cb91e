// For a library function whose tracing would take longer than its kernels.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "cisoid/array.hpp"
#include "core/key.hpp"

namespace cisoid::graph {

using Inputs = std::span<const Array>;
using BodyOfInputs = std::function<std::vector<Array>(Inputs)>;

// What `prepared` does, given a key for everything but the inputs.
std::vector<Array> run_prepared(core::Key key, Inputs inputs, const BodyOfInputs& body);

// The formula body(parameters, inputs...), which gives an Array or a std::vector of them.
//
// It is traced once for each value of the parameters and each layout of the inputs, so it must not
// warn. It has no captures, so nothing else can change its result. Parameters that hold an array or
// a function have it traced on every call.
template <typename Body, typename Parameters, std::same_as<Array>... Arrays>
auto prepared(const Body& body, const Parameters& parameters, const Arrays&... inputs) {
  using Result = decltype(body(parameters, inputs...));
  Result (*const function)(const Parameters&, const Arrays&...) = body;
  std::vector<Array> results =
      run_prepared(core::Key(reinterpret_cast<std::uintptr_t>(function), parameters),
                   std::array<Array, sizeof...(inputs)>{inputs...}, [&](Inputs traced) {
                     [[maybe_unused]] auto next = traced.begin();
                     return std::vector<Array>{
                         std::apply(function, std::tuple<const Parameters&, const Arrays&...>{
                                                  parameters, (void(inputs), *next++)...})};
                   });
  if constexpr (std::same_as<Result, Array>) {
    return std::move(results.front());
  } else {
    return results;
  }
}

}  // namespace cisoid::graph
