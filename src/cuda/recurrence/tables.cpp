#include "cuda/recurrence/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "backend/direct_form.hpp"
#include "backend/state_space.hpp"
#include "core/cache.hpp"
#include "core/dtypes.hpp"
#include "core/layout.hpp"
#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {
namespace {

using Complex = std::complex<double>;

constexpr std::int64_t cache_bytes = std::int64_t{32} << 20;
// No row is longer than step * 2^most_powers.
constexpr int most_powers = 40;
// A carried state's rounding errors grow as much as the state can, even where the recursion itself
// is exact. The CPU has the same limit.
constexpr double most_growth = 0x1p24;

std::int64_t whole_vectors(std::int64_t bytes) { return core::ceil_div(bytes, 16) * 16; }

// Numbers as a kernel reads them.
class Packed {
 public:
  explicit Packed(bool is_single = false) : is_single_(is_single) {}

  // Rounds once.
  void add(platform::Extended x) {
    is_single_ ? append(static_cast<float>(x)) : append(static_cast<double>(x));
  }
  void add(const backend::DoubleDouble<double>& x) {
    append(x.high);
    append(x.low);
  }
  template <typename Real>
  void add(const std::complex<Real>& z) {
    add(z.real());
    add(z.imag());
  }
  void add(const backend::DoubleDouble<Complex>& z) {
    add(backend::DoubleDouble<double>{z.high.real(), z.low.real()});
    add(backend::DoubleDouble<double>{z.high.imag(), z.low.imag()});
  }
  void add(const Packed& other) {
    bytes.insert(bytes.end(), other.bytes.begin(), other.bytes.end());
    is_finite &= other.is_finite;
  }

  template <typename T>
  void add_columns(const std::vector<T>& entries, int height) {
    for (std::size_t k = 0; k < entries.size(); ++k) {
      add(entries[k]);
      if ((k + 1) % height == 0) pad();
    }
  }
  void pad() { bytes.resize(whole_vectors(std::ssize(bytes))); }

  std::vector<std::byte> bytes;
  bool is_finite = true;
  double largest = 0;

 private:
  template <typename Real>
  void append(Real x) {
    const auto added = std::as_bytes(std::span(&x, 1));
    bytes.insert(bytes.end(), added.begin(), added.end());
    is_finite &= std::isfinite(x);
    largest = std::max<double>(largest, std::abs(x));
  }

  bool is_single_;
};

FormTables uploaded(Memory& memory, std::vector<std::byte> form, const Packed& columns,
                    int powers) {
  memory.check_not_captured("the making of a table");
  const std::int64_t bytes = std::ssize(columns.bytes);
  const auto buffer = memory.allocate(bytes);
  memory.upload(buffer->data(), columns.bytes.data(), bytes);
  return {std::move(form), buffer, bytes, powers};
}

// Adds a matrix and its powers 2, 4, 8..., until one rounds to zero, and then that. square(matrix,
// number, its largest entry) gives the next. Returns how many are not zero.
template <typename T, typename Square>
int add_powers(Packed& columns, bool is_single, backend::Matrix<T> matrix, const Square& square) {
  const int size = matrix.size();
  for (int power = 0;; ++power) {
    Packed packed(is_single);
    for (int column = 0; column < size; ++column) {
      for (int row = 0; row < size; ++row)
        packed.add(power < most_powers ? matrix(row, column) : T{});
      packed.pad();
    }
    columns.add(packed);
    if (packed.is_finite && packed.largest == 0) return power;
    matrix = packed.is_finite ? square(matrix, power, packed.largest) : matrix * matrix;
  }
}

template <typename Coefficient>
double largest_pole_of(const std::vector<backend::Section<Coefficient>>& sections) {
  double largest = 0;
  for (const auto& section : sections) {
    const Complex centre(section.s);
    const Complex half_gap = std::sqrt(Complex(section.g * section.e));
    largest = std::max({largest, std::abs(centre + half_gap), std::abs(centre - half_gap)});
  }
  return largest;
}

// Returns whether single precision then keeps its promised accuracy. Later sections amplify the
// rounding errors of earlier ones, and by more than is estimated while slow poles settle. On noise,
// 760 random designs erred by up to 1.5e-6 within these limits, and by more beyond either.
template <typename Coefficient>
bool balance_for_single(std::vector<backend::Section<Coefficient>>& sections) {
  constexpr double most_amplification = 4;
  constexpr double largest_pole = 1 - 2e-4;
  return largest_pole_of(sections) <= largest_pole &&
         backend::balance(sections) <= most_amplification;
}

template <typename Coefficient>
FormTables cascade_tables(Memory& memory, std::span<const Coefficient> coefficients,
                          const Form& form) {
  const bool is_single = core::real_type(form.value) == float32;
  auto sections = backend::state_form(coefficients, form.order);
  if (is_single && !balance_for_single(sections)) return {};

  Packed columns(is_single);
  columns.add_columns(backend::impulse_states<Coefficient>(sections, form.order, form.step),
                      form.sections * form.order);
  Packed whole = columns;
  Packed bases;
  for (const auto& section : sections) {
    for (const auto& entry : section.from_direct_form()) bases.add(entry);
    for (const auto& entry : section.to_direct_form()) bases.add(entry);
  }
  whole.add(bases);
  for (const auto& [s, g, e, input, direct, scale] : sections) {
    for (const auto& term : {s, backend::ExtendedOf<Coefficient>(g), e, input[0], input[1], direct})
      whole.add(term);
  }
  whole.pad();

  const int powers =
      add_powers(columns, is_single,
                 backend::state_space<Coefficient>(sections, form.order).a.power(form.step),
                 [](const auto& matrix, int, double) { return matrix * matrix; });
  if (is_single && !(whole.is_finite && columns.is_finite)) return {};
  FormTables tables = uploaded(memory, whole.bytes, columns, powers);
  tables.largest_pole = largest_pole_of(sections);
  if (tables.largest_pole > 1)
    tables.longest_row = std::log(most_growth) / std::log(tables.largest_pole);
  return tables;
}

template <typename Coefficient>
Packed packed_coefficients(const backend::DirectForm<Coefficient>& filter, int padding) {
  Packed packed;
  const std::size_t terms = filter.a.size();
  for (std::size_t k = 0; k < terms + padding; ++k) packed.add(k < terms ? filter.b[k] : 0);
  for (std::size_t k = 0; k < terms + padding; ++k) packed.add(k < terms ? -filter.a[k] : 0);
  packed.pad();
  return packed;
}

template <typename Coefficient>
FormTables direct_tables(Memory& memory, std::span<const Coefficient> coefficients,
                         const Form& form) {
  using Wide = backend::DoubleDouble<Coefficient>;
  const backend::DirectForm filter(coefficients);
  Packed columns;
  std::vector<Wide> z(form.order + 1);
  for (int done = 0; done < form.step; ++done) {
    const Wide u{done == 0 ? 1.0 : 0.0};
    const Wide v = z[0] + Wide{filter.b[0]} * u;
    for (int k = 1; k <= form.order; ++k) {
      z[k - 1] = z[k] + Wide{filter.b[k]} * u + Wide{-filter.a[k]} * v;
      columns.add(z[k - 1]);
    }
  }
  int bounded_powers = 0;  // How many in a row, from the first, stay within most_growth.
  // Squaring errs by 1e-32 times the square of the entries, which must stay under the recursion's
  // own error. While they are large, a power is found by running the recursion instead.
  const auto square = [&](const backend::Matrix<Wide>& matrix, int power, double largest) {
    if (power == bounded_powers && largest <= most_growth) ++bounded_powers;
    const std::int64_t samples = std::int64_t{2} * form.step << power;
    return largest > 1e7 && samples <= 1 << 20 ? filter.transition(samples) : matrix * matrix;
  };
  const int powers = add_powers(columns, false, filter.transition(form.step), square);
  FormTables tables = uploaded(memory, packed_coefficients(filter, 0).bytes, columns, powers);
  // A stable filter's powers may be large too, but they die away, and its errors with them.
  if (powers == most_powers) tables.longest_row = std::ldexp(form.step, bounded_powers - 1);
  return tables;
}

// What make(coefficients) gives, which gets them as numbers of `dtype`'s kind.
template <typename Make>
std::shared_ptr<const FormTables> cached(Memory& memory, std::span<const double> coefficients,
                                         DType dtype, const core::Key& use, const Make& make) {
  static auto* const cache = new core::Cache(cache_bytes);
  const core::Key key(memory.gpu().index, coefficients, dtype, use.bytes());
  auto tables = cache->get<FormTables>(key, [&] {
    const std::span as_complex(reinterpret_cast<const Complex*>(coefficients.data()),
                               coefficients.size() / 2);
    const auto made =
        std::make_shared<FormTables>(is_complex(dtype) ? make(as_complex) : make(coefficients));
    return core::Sized<FormTables>{
        made, made->column_bytes + std::ssize(made->form) + std::ssize(key.bytes())};
  });
  if (!tables->columns) return nullptr;
  tables->columns->acquire(core::Use::read);
  return tables;
}

}  // namespace

std::string Form::name() const {
  if (order > 2)
    return fmt::format("DirectForm<{}, {}, {}, {}>", type_name(value), type_name(coefficient),
                       order, step);
  return fmt::format("Cascade<{}, {}, {}, {}, {}>", type_name(value), type_name(coefficient),
                     sections, order, step);
}

std::int64_t Form::bytes() const {
  const std::int64_t each = itemsize(coefficient);
  if (order > 2) return whole_vectors(each * 2 * (order + 1));
  return step * whole_vectors(each * sections * order) +
         whole_vectors((each + itemsize(backend::wide_type(coefficient))) * 6 * sections);
}

std::int64_t Form::state_bytes() const {
  return whole_vectors(std::int64_t{itemsize(value)} * sections * order * (order > 2 ? 2 : 1));
}

std::shared_ptr<const FormTables> tables_of(Memory& memory, std::span<const double> coefficients,
                                            const Form& form) {
  return cached(memory, coefficients, form.coefficient, core::Key(form), [&](auto numbers) {
    return form.order > 2 ? direct_tables(memory, numbers, form)
                          : cascade_tables(memory, numbers, form);
  });
}

std::shared_ptr<core::Buffer> padded_coefficients(Memory& memory,
                                                  std::span<const double> coefficients, DType dtype,
                                                  int padding) {
  return cached(memory, coefficients, dtype, core::Key(padding),
                [&](auto numbers) {
                  return uploaded(memory, {},
                                  packed_coefficients(backend::DirectForm(numbers), padding), 0);
                })
      ->columns;
}

}  // namespace cisoid::cuda
