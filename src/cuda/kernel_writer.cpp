#include "cuda/kernel_writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/layout.hpp"
#include "cuda/kernels/divisor.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

using backend::Access;
using backend::Affine;
using backend::Instruction;
using backend::no_value;
using backend::Opcode;
using backend::Program;

std::string_view type_name(DType dtype) {
  constexpr std::string_view names[] = {
      "bool",          "signed char",    "short",          "int",    "Int64",
      "unsigned char", "unsigned short", "unsigned",       "UInt64", "float",
      "double",        "Complex<float>", "Complex<double>"};
  return names[static_cast<int>(dtype)];
}

bool fits_32_bits(const std::vector<const Program*>& programs, std::int64_t overhang) {
  constexpr double limit = 0x1p30;
  return std::ranges::all_of(programs, [&](const Program* program) {
    const Shape& shape = program->shape;
    auto largest = static_cast<double>(core::element_count(shape) + overhang);
    backend::for_each_affine(*program, [&](const Affine& index) {
      double reach =
          std::abs(static_cast<double>(index.offset)) +
          std::abs(static_cast<double>(index.strides.back())) * static_cast<double>(overhang);
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        reach += std::abs(static_cast<double>(index.strides[axis])) *
                 static_cast<double>(shape[axis] - 1);
      }
      largest = std::max(largest, reach);
    });
    const auto note_bounds = [&](const Access& access) {
      for (const backend::Bound& bound : access.bounds)
        largest = std::max(largest, static_cast<double>(bound.size));
    };
    for (const Instruction& instruction : program->code) note_bounds(instruction.access);
    for (const backend::Store& store : program->stores) note_bounds(store.access);
    return largest < limit;
  });
}

bool is_vector_access(const Access& access, DType dtype, int run) {
  const Strides& strides = access.index.strides;
  const int vector_bytes = std::min(16, run * itemsize(dtype));
  const int elements = vector_bytes / itemsize(dtype);
  const std::int64_t lowest = access.index.offset - (strides.back() < 0 ? run - 1 : 0);
  return run > 1 && access.bounds.empty() && access.extra == no_value &&
         access.predicate == no_value && std::abs(strides.back()) == 1 &&
         access.alignment >= vector_bytes && lowest % elements == 0 &&
         std::all_of(strides.begin(), strides.end() - 1,
                     [&](std::int64_t stride) { return stride % elements == 0; });
}

// In the text, `p` is the first lane's point, `l` a lane, `d` its distance, and `vN` instruction
// N's lanes.
class KernelWriter::ProgramWriter {
 public:
  ProgramWriter(KernelWriter& writer, const Program& program, int run)
      : writer_(writer), program_(program), run_(run) {}

  std::string body() && {
    const std::vector<Instruction>& code = program_.code;
    std::vector<bool> written(code.size());
    for (std::size_t value = 0; value < code.size(); ++value) {
      if (written[value]) continue;
      const Instruction& one = code[value];
      const auto next = std::find_if(code.begin() + static_cast<std::ptrdiff_t>(value), code.end(),
                                     [&](const Instruction& other) {
                                       return one.opcode == Opcode::load &&
                                              are_a_vector(one.access, other.access, one.dtype);
                                     });
      if (next == code.end() || written[next - code.begin()]) {
        write_instruction(fmt::format("v{}", value), one);
      } else {
        write_pair_of_loads(value, next - code.begin());
        written[next - code.begin()] = true;
      }
    }
    std::vector<backend::Store> stores = program_.stores;
    for (auto store = stores.begin(); store != stores.end(); ++store) {
      const auto next = std::find_if(store + 1, stores.end(), [&](const backend::Store& other) {
        return are_a_vector(store->access, other.access, code[store->value].dtype);
      });
      if (next == stores.end()) {
        write_store(*store);
      } else {
        write_pair_of_stores(*store, *next);
        stores.erase(next);
      }
    }
    if (program_.result != no_value) line("return v{};", program_.result);
    return std::move(text_);
  }

 private:
  // An affine index, as its value in the first lane and what a lane's distance adds to that.
  struct Line {
    std::string first;
    std::string further;
  };

  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += "    " + fmt::format(format, std::forward<Values>(values)...) + "\n";
  }

  static std::string term(const std::string& stride, std::string_view coordinate) {
    if (stride == "0") return "";
    if (stride == "1" || stride == "-1")
      return fmt::format(" {} {}", stride == "1" ? '+' : '-', coordinate);
    return fmt::format(" + {} * {}", stride, coordinate);
  }

  Line line_of(const Affine& index) {
    const auto known = std::ranges::find(lines_, index, &std::pair<Affine, Line>::first);
    if (known != lines_.end()) return known->second;
    std::string sum = writer_.unnamed_index(index.offset);
    std::string stride;
    for (std::size_t axis = 0; axis < index.strides.size(); ++axis) {
      const std::int64_t step = index.strides[axis];
      // Along the lanes, 2 is the step of interleaved parts. Known steps take no arithmetic.
      const int greatest_known = axis + 1 == index.strides.size() ? 2 : 1;
      stride =
          std::abs(step) <= greatest_known ? std::to_string(step) : writer_.unnamed_index(step);
      sum += term(stride, fmt::format("p[{}]", axis));
    }
    const Line result{fmt::format("i{}", lines_.size()), term(stride, "d")};
    line("const Index {} = {};", result.first, sum);
    lines_.emplace_back(index, result);
    return result;
  }

  // Whether a bound fails at every point that is `distance` or more along the last axis.
  static bool ends_within(const backend::Bound& bound, std::int64_t distance) {
    const Strides& strides = bound.index.strides;
    return strides.back() > 0 && std::ranges::min(strides) >= 0 &&
           bound.index.offset + strides.back() * distance >= bound.size;
  }

  // The conditions for touching memory, each with " && " before it.
  std::string conditions(const Access& access) {
    std::string text;
    const std::int64_t half = core::ceil_div(program_.shape.back(), 2);
    for (const backend::Bound& bound : access.bounds) {
      if (writer_.is_last_axis_fixed_ && ends_within(bound, half))
        text += fmt::format(" && d < {}", half);
      // One field for equal bounds lets the compiler test them once.
      auto size = std::ranges::find(sizes_, bound, &std::pair<backend::Bound, std::string>::first);
      if (size == sizes_.end())
        size = sizes_.emplace(size, bound, writer_.unnamed_index(bound.size));
      const Line index = line_of(bound.index);
      text += fmt::format(" && inside<Index>({}{}, {})", index.first, index.further, size->second);
    }
    if (access.predicate != no_value) text += fmt::format(" && v{}[l]", access.predicate);
    return text;
  }

  // Declares the first lane's address, and returns it as a Line.
  Line address(const Access& access, DType dtype) {
    const Line index = line_of(access.index);
    const std::string buffer = fmt::format("buffer{}", writer_.arguments_.words.size());
    writer_.buffer(buffer, type_name(dtype), access.buffer);
    line("auto* const {0}_first = {0} + {1};", buffer, index.first);
    return {
        buffer + "_first",
        index.further + (access.extra == no_value ? "" : fmt::format(" + v{}[l]", access.extra))};
  }

  // Whether it divides a 32-bit index by a length, as a reshape that is no view does.
  [[nodiscard]] bool is_index_division(const Instruction& one) const {
    if (!writer_.is_narrow_ || one.opcode != Opcode::apply ||
        (one.op != backend::Op::floor_divide && one.op != backend::Op::remainder)) {
      return false;
    }
    const Instruction& dividend = program_.code[one.operands[0]];
    const Instruction& divisor = program_.code[one.operands[1]];
    const Affine& length = divisor.access.index;
    return divisor.opcode == Opcode::index && length.offset > 0 &&
           length.strides == Strides(length.strides.size()) &&
           (dividend.opcode == Opcode::index || is_index_division(dividend));
  }

  std::string expression(const Instruction& instruction) {
    const std::string_view type = type_name(instruction.dtype);
    const Access& access = instruction.access;
    switch (instruction.opcode) {
      case Opcode::input: return fmt::format("in{}[l]", instruction.slot);
      case Opcode::scalar: return writer_.unnamed_scalar(instruction.dtype, instruction.slot);
      case Opcode::zero: return "{}";
      case Opcode::index: {
        const Line index = line_of(access.index);
        return fmt::format("static_cast<{}>({}{})", type, index.first, index.further);
      }
      case Opcode::inside: return "true" + conditions(access);
      case Opcode::load: {
        const Line place = address(access, instruction.dtype);
        return fmt::format("mask(d){} ? read<{}>({}{}) : math::cast<{}>(0)", conditions(access),
                           std::min(access.alignment, itemsize(instruction.dtype)), place.first,
                           place.further, type);
      }
      case Opcode::cast:
        return fmt::format("math::cast<{}>(v{}[l])", type, instruction.operands[0]);
      case Opcode::apply: break;
    }
    const backend::OpInfo& op = backend::info(instruction.op);
    if (is_index_division(instruction)) {
      const auto [dividend, divisor, _] = instruction.operands;
      return fmt::format("{}.{}(static_cast<int>(v{}[l]))",
                         writer_.unnamed_divisor(program_.code[divisor].access.index.offset),
                         op.name, dividend);
    }
    return fmt::format("math::{}(v{}[l])", op.name,
                       fmt::join(std::span(instruction.operands).first(op.operands), "[l], v"));
  }

  static bool is_shared_by_lanes(const Access& access) {
    const auto is_still = [](const Affine& index) { return index.strides.back() == 0; };
    return access.extra == no_value && access.predicate == no_value && is_still(access.index) &&
           std::ranges::all_of(access.bounds, is_still, &backend::Bound::index);
  }

  void write_instruction(const std::string& name, const Instruction& instruction) {
    const Access& access = instruction.access;
    if (instruction.opcode == Opcode::load && is_vector_access(access, instruction.dtype, run_)) {
      line("const auto {} = load_runs<{}>({}, L(), mask);", name, access.index.strides.back(),
           address(access, instruction.dtype).first);
    } else if (instruction.opcode == Opcode::load && !access.bounds.empty() &&
               is_shared_by_lanes(access)) {
      // The compiler merges equal loads only where they have no condition.
      const std::string_view type = type_name(instruction.dtype);
      line("const {0} {1}_shared = any_lane(L(), mask){2} ? read<{3}>({4}) : math::cast<{0}>(0);",
           type, name, conditions(access), std::min(access.alignment, itemsize(instruction.dtype)),
           address(access, instruction.dtype).first);
      line("CISOID_VALUE({0}, {1}, {0}_shared);", name, type);
    } else {
      line("CISOID_VALUE({}, {}, {});", name, type_name(instruction.dtype),
           expression(instruction));
    }
  }

  // Whether two accesses lie side by side at every point, as those of paired samples often do.
  static bool are_a_vector(const Access& first, const Access& second, DType dtype) {
    Access beside = first;
    ++beside.index.offset;
    const auto is_even = [](std::int64_t count) { return count % 2 == 0; };
    return beside == second && first.extra == no_value && 2 * itemsize(dtype) <= first.alignment &&
           is_even(first.index.offset) && std::ranges::all_of(first.index.strides, is_even);
  }

  void write_pair_of_loads(std::size_t first, std::size_t second) {
    const Instruction& load = program_.code[first];
    const Line place = address(load.access, load.dtype);
    line("Lanes<{}, L::count> v{} = {{}}, v{} = {{}};", type_name(load.dtype), first, second);
    line("CISOID_EACH_LANE(if (mask(d){}) read_pair({}{}, v{}[l], v{}[l]));",
         conditions(load.access), place.first, place.further, first, second);
  }

  void write_pair_of_stores(const backend::Store& first, const backend::Store& second) {
    const DType dtype = program_.code[first.value].dtype;
    const Line place = address(first.access, dtype);
    line("CISOID_EACH_LANE(if (mask(d){}) write_pair({}{}, v{}[l], v{}[l]));",
         conditions(first.access), place.first, place.further, first.value, second.value);
  }

  void write_store(const backend::Store& store) {
    const DType dtype = program_.code[store.value].dtype;
    const Line place = address(store.access, dtype);
    if (is_vector_access(store.access, dtype, run_) && store.access.index.strides.back() == 1) {
      line("store_runs({}, L(), mask, v{});", place.first, store.value);
    } else {
      line("CISOID_EACH_LANE(if (mask(d){}) write<{}>({}{}, v{}[l]));", conditions(store.access),
           std::min(store.access.alignment, itemsize(dtype)), place.first, place.further,
           store.value);
    }
  }

  KernelWriter& writer_;
  const Program& program_;
  int run_;
  std::vector<std::pair<Affine, Line>> lines_;
  std::vector<std::pair<backend::Bound, std::string>> sizes_;
  std::string text_;
};

KernelWriter::KernelWriter(bool narrow) : is_narrow_(narrow) {
  type("Index", narrow ? "int" : "Int64");
}

void KernelWriter::constant(std::string_view name, std::int64_t value) {
  declarations_ += fmt::format("  static constexpr int {} = {};\n", name, value);
}

void KernelWriter::type(std::string_view name, std::string_view definition) {
  declarations_ += fmt::format("  using {} = {};\n", name, definition);
}

// Every field starts a word. One that is narrower takes the word's low bytes.
Word KernelWriter::field(std::string_view type, std::string_view name, std::int64_t value) {
  declarations_ += fmt::format("  alignas(8) {} {};\n", type, name);
  arguments_.words.push_back(value);
  return static_cast<Word>(arguments_.words.size()) - 1;
}

Word KernelWriter::index(std::string_view name, std::int64_t value) {
  return field("Index", name, value);
}

void KernelWriter::number(std::string_view name, double value) {
  field("double", name, std::bit_cast<std::int64_t>(value));
}

Word KernelWriter::pointer(std::string_view name, std::string_view element) {
  return field(fmt::format("{}*", element), name, 0);
}

void KernelWriter::buffer(std::string_view name, std::string_view element, int slot) {
  arguments_.buffers.push_back({pointer(name, element), slot});
}

std::string KernelWriter::unnamed_index(std::int64_t value) {
  std::string name = fmt::format("n{}", arguments_.words.size());
  index(name, value);
  return name;
}

std::string KernelWriter::unnamed_divisor(std::int64_t value) {
  const auto divisor = static_cast<unsigned>(value);
  // Lanes lie whole warps apart, so the compiler can find that they share such a remainder.
  if (warp_size % divisor == 0) return fmt::format("PowerOfTwo<{}>()", std::countr_zero(divisor));
  const std::string name = fmt::format("divisor{}", arguments_.words.size());
  const Word first = structure(name, "Divisor", sizeof(kernels::Divisor));
  std::ranges::copy(std::bit_cast<std::array<std::int64_t, 2>>(kernels::Divisor::of(divisor)),
                    arguments_.words.begin() + first);
  return name;
}

Word KernelWriter::structure(std::string_view name, std::string_view type, std::int64_t bytes) {
  if (arguments_.words.size() % 2 != 0) unnamed_index(0);
  const auto first = static_cast<Word>(arguments_.words.size());
  declarations_ += fmt::format("  {} {};\n", type, name);
  arguments_.words.resize(first + bytes / sizeof(std::int64_t));
  return first;
}

std::string KernelWriter::unnamed_scalar(DType dtype, int slot) {
  const std::string name = fmt::format("scalar{}", arguments_.words.size());
  arguments_.scalars.push_back(
      {structure(name, fmt::format("Aligned<{}, 16>", type_name(dtype)), 16), slot});
  return name + ".value";
}

void KernelWriter::method(std::string_view signature, std::span<const std::string> statements) {
  methods_ += fmt::format("\n  CISOID_INLINE {} const {{\n    {}\n  }}\n", signature,
                          fmt::join(statements, "\n    "));
}

void KernelWriter::locator(std::string_view name, std::span<const std::int64_t> lengths,
                           int first_axis, std::optional<int> fastest_axis) {
  methods_ += fmt::format(
      "\n  template <typename Point>\n  CISOID_INLINE void {}(Index flat, Point& p) const {{\n",
      name);
  std::vector<int> axes(lengths.size());  // From the slowest.
  std::iota(axes.begin(), axes.end(), first_axis);
  std::ranges::stable_partition(axes, [&](int axis) { return axis != fastest_axis; });
  for (std::size_t k = axes.size() - 1; k > 0; --k) {
    methods_ += fmt::format("    p[{}] = take_remainder(flat, {});\n", axes[k],
                            unnamed_index(lengths[axes[k] - first_axis]));
  }
  methods_ += fmt::format("    p[{}] = flat;\n  }}\n", axes[0]);
}

void KernelWriter::program(std::string_view name, const Program& program, int inputs, int run) {
  std::string parameters = "L, const auto& p, auto mask";
  for (int slot = 0; slot < inputs; ++slot) parameters += fmt::format(", const auto& in{}", slot);
  methods_ +=
      fmt::format("\n  template <typename L>\n  CISOID_INLINE auto {}({}) const {{\n{}  }}\n", name,
                  parameters, ProgramWriter(*this, program, run).body());
}

Kernel KernelWriter::build(Memory& memory, std::string_view entry, const BlockShape& block,
                           std::string_view header) && {
  constant("threads", block.threads);
  if (arguments_.words.size() % 2 != 0) unnamed_index(0);
  const std::string source = fmt::format(R"(#include "cuda/kernels/{0}.cuh"

namespace cisoid::kernels {{

struct Params {{
{1}{2}}};
static_assert(sizeof(Params) == {3});

}}  // namespace cisoid::kernels

CISOID_KERNEL({4}, cisoid::kernels::Params, {5}, {6})
)",
                                         header.empty() ? entry : header, declarations_, methods_,
                                         arguments_.words.size() * sizeof(std::int64_t), entry,
                                         block.threads, block.per_multiprocessor);
  return {memory, load_kernel(memory.gpu(), source, std::string(entry)), std::move(arguments_),
          block};
}

}  // namespace cisoid::cuda
