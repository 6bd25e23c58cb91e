#include "backend/each_program.hpp"

#include <ranges>
#include <type_traits>
#include <utility>

#include "backend/all_primitives.hpp"
#include "platform/fields.hpp"

namespace cisoid::backend {
namespace {

template <typename T>
void collect(const T& part, std::vector<const Program*>& programs) {
  if constexpr (std::is_same_v<T, Program>) {
    programs.push_back(&part);
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& element : part) collect(element, programs);
  } else if constexpr (requires { part.has_value(); }) {
    if (part.has_value()) collect(*part, programs);
  } else if constexpr (std::is_aggregate_v<T>) {
    std::apply([&](const auto&... fields) { (collect(fields, programs), ...); },
               platform::fields_of(part));
  }
}

}  // namespace

std::vector<const Program*> programs_of(const Primitive& primitive) {
  std::vector<const Program*> programs;
  std::visit([&](const auto& one) { collect(one, programs); }, primitive);
  return programs;
}

std::vector<Program*> programs_of(Primitive& primitive) {
  std::vector<Program*> programs;
  for (const Program* program : programs_of(std::as_const(primitive)))
    programs.push_back(const_cast<Program*>(program));
  return programs;
}

}  // namespace cisoid::backend
