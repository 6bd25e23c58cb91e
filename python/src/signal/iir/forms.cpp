#include "signal/iir/forms.hpp"

#include "cisoid/creation.hpp"
#include "cisoid/elementwise.hpp"
#include "cisoid/fuse.hpp"
#include "cisoid/manipulation.hpp"

namespace cisoid::python {
namespace {

using Arrays = std::vector<Array>;

// Coefficients are read on the host, so host data stays there.
constexpr Rules of_ba{.unmoved = "b a"};
constexpr Rules of_zpk{.unmoved = "z p k"};
constexpr Rules of_sos{.unmoved = "sos"};

template <typename... Numbers>
void def_change(nb::module_& module, const char* name, const std::string& numbers,
                Ba (*change)(const Ba&, Numbers...), std::string_view checked = {}) {
  def(module, name, "b a" + numbers,
      [change](const Array& b, const Array& a, Numbers... rest) { return change({b, a}, rest...); },
      {.checked = checked, .unmoved = of_ba.unmoved});
}

template <typename... Numbers>
void def_change(nb::module_& module, const char* name, const std::string& numbers,
                Zpk (*change)(const Zpk&, Numbers...), std::string_view checked = {}) {
  def(module, name, "z p k" + numbers,
      [name, change](const Array& z, const Array& p, const Array& k, Numbers... rest) {
        return parts(change(make_zpk(name, z, p, k), rest...));
      },
      {.checked = checked, .unmoved = of_zpk.unmoved});
}

// Each row of a 2-D z may have a gain of its own.
Ba zpk2tf_of_rows(const Array& z, const Array& p, const Array& k) {
  if (z.ndim() < 2 || k.size() == 1) return zpk2tf(make_zpk("zpk2tf", z, p, k));
  const auto [b, a] = zpk2tf({z, p});
  return {b * expand_dims(k.to(b.device()), -1), a};
}

}  // namespace

Arrays parts(const Zpk& filter, bool complex_gain) {
  const bool single = filter.p.dtype() == float32 || filter.p.dtype() == complex64;
  const DType dtype = complex_gain || filter.k.imag() != 0 ? complex128 : float64;
  const DType narrow = dtype == float64 ? float32 : complex64;
  Array k;
  detail::run_untraced(
      [&] { k = array(&filter.k, dtype, {}, {single ? narrow : dtype, filter.p.device()}); });
  return {filter.z, filter.p, k};
}

Zpk make_zpk(std::string_view function, const Array& z, const Array& p, const Array& k) {
  if (k.size() != 1) throw std::invalid_argument(std::string(function) + ": k must be one number");
  return {z, p, is_complex(k.dtype()) ? k.item<std::complex<double>>() : k.item<double>()};
}

CISOID_BIND(signal) {
  def(module, "zpk2tf", "z p k", zpk2tf_of_rows, of_zpk);
  def(
      module, "zpk2sos", "z p k",
      [](const Array& z, const Array& p, const Array& k, const SectionOptions& options) {
        return zpk2sos(make_zpk("zpk2sos", z, p, k), options).sections;
      },
      of_zpk);
  def(
      module, "tf2zpk", "b a",
      [](const Array& b, const Array& a) {
        return parts(tf2zpk({b, a}), is_complex(b.dtype()) || is_complex(a.dtype()));
      },
      of_ba);
  def(
      module, "tf2sos", "b a",
      [](const Array& b, const Array& a, const SectionOptions& options) {
        return tf2sos({b, a}, options).sections;
      },
      of_ba);
  def(module, "sos2tf", "sos", [](const Array& sos) { return sos2tf({sos}); }, of_sos);
  def(
      module, "sos2zpk", "sos",
      [](const Array& sos) { return parts(sos2zpk({sos}), is_complex(sos.dtype())); }, of_sos);

  def_change(module, "normalize", "", normalize);
  def_change(module, "lp2lp", " wo", lp2lp);
  def_change(module, "lp2hp", " wo", lp2hp);
  def_change(module, "lp2bp", " wo bw", lp2bp);
  def_change(module, "lp2bs", " wo bw", lp2bs);
  def_change(module, "bilinear", " fs", bilinear, "fs");
  def_change(module, "lp2lp_zpk", " wo", lp2lp_zpk);
  def_change(module, "lp2hp_zpk", " wo", lp2hp_zpk);
  def_change(module, "lp2bp_zpk", " wo bw", lp2bp_zpk);
  def_change(module, "lp2bs_zpk", " wo bw", lp2bs_zpk);
  def_change(module, "bilinear_zpk", " fs", bilinear_zpk, "fs");
}

}  // namespace cisoid::python
