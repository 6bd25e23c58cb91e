// The five classical families: a prototype, moved to its band and then made digital.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <type_traits>

#include "cisoid/iir_design.hpp"
#include "cisoid/warning.hpp"
#include "core/check.hpp"
#include "design/iir/orders.hpp"
#include "design/iir/prototypes.hpp"
#include "design/iir/transformations.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid {
namespace {

using design::Extended;
using design::Warping;

design::Target check_target(std::string_view function, Choice<BandType> type,
                            const std::vector<Extended>& edges) {
  if (design::has_two_edges(type) != (edges.size() == 2)) {
    core::fail(function, "a {} filter takes {} in Wn, not {}; set btype to suit", type.name(),
               edges.size() == 2 ? "one frequency" : "two frequencies", edges.size());
  }
  if (edges.size() == 1) return {type, edges[0]};
  if (edges[0] >= edges[1]) core::fail(function, "Wn[0] must be less than Wn[1]");
  return {type, std::sqrt(edges[0] * edges[1]), edges[1] - edges[0]};
}

design::Factored design_roots(std::string_view function, std::int64_t order,
                              const std::vector<Extended>& edges, const IirfilterOptions& options) {
  const design::Target target = check_target(function, BandType(options.btype), edges);
  design::Factored filter = transformed(design::prototype(function, order, options), target);
  if (!options.analog) filter = digitised(std::move(filter), Warping::warped_fs);
  if (!std::isnormal(filter.gain.real())) {
    core::fail(function, "the gain at order {} is out of range; lower the order", order);
  }
  filter.gain.imag(0);
  return filter;
}

template <FilterForm Form>
Form design_form(std::string_view function, std::int64_t order, const std::vector<Extended>& edges,
                 const IirfilterOptions& options) {
  const signal::FormWriter writer(function, options.dtype, options.device);
  const design::Factored filter = design_roots(function, order, edges, options);
  if constexpr (std::is_same_v<Form, Zpk>) {
    return writer.zpk(filter);
  } else {
    Form form;
    if constexpr (std::is_same_v<Form, Ba>) {
      form = writer.ba(filter);
    } else {
      form = writer.sos(filter, {.analog = options.analog});
    }
    if (!options.analog) signal::warn_if_unstable(function, form);
    return form;
  }
}

// `request` has the family and its parameters, and `options` the rest.
template <FilterForm Form, typename Options>
Form design_family(std::string_view function, std::int64_t order, const OptionalList<double>& Wn,
                   IirfilterOptions request, const Options& options) {
  request.btype = options.btype;
  request.analog = options.analog;
  request.dtype = options.dtype;
  request.device = options.device;
  const Warping warping(function, options.analog, options.fs);
  return design_form<Form>(function, order, warping.edges("Wn", Wn), request);
}

IirOrder find_order(std::string_view function, IirFamily family, const OptionalList<double>& wp,
                    const OptionalList<double>& ws, double gpass, double gstop,
                    const OrderOptions& options) {
  design::check_losses(function, gpass, gstop);
  const Warping warping(function, options.analog, options.fs);
  const design::LeastOrder least = design::least_order(
      function, family,
      {warping.edges("wp", wp, true), warping.edges("ws", ws, true), gpass, gstop});
  if (least.order == 0) {
    warn(
        {fmt::format("{}: the order is zero, as a constant gain meets the specification", function),
         Warning::Subject::result});
  }
  IirOrder found{least.order, {}};
  for (const Extended edge : least.edges) found.Wn.push_back(warping.unwarp(edge));
  return found;
}

Zpk make_prototype(std::string_view function, std::int64_t order, const IirfilterOptions& options) {
  return signal::FormWriter(function, float64, {}).zpk(design::prototype(function, order, options));
}

}  // namespace

BandType Btype::parse(std::string_view text) {
  // A row for each BandType.
  static constexpr std::string_view spellings[4][4] = {{"lowpass", "low", "lp", "l"},
                                                       {"highpass", "high", "hp", "h"},
                                                       {"bandpass", "band", "bp", "pass"},
                                                       {"bandstop", "stop", "bs", "bands"}};
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (int type = 0; type < 4; ++type) {
    if (std::ranges::count(spellings[type], lower) > 0) return static_cast<BandType>(type);
  }
  core::fail("btype", "'{}' is not one of lowpass, highpass, bandpass, bandstop", text);
}

// A template's definition does not inherit its declaration's visibility.
#pragma GCC visibility push(default)
template <typename Form>
Form butter(Count N, const OptionalList<double>& Wn, const IirOptions& options) {
  return design_family<Form>("butter", N, Wn, {.ftype = IirFamily::butter}, options);
}

template <typename Form>
Form cheby1(Count N, double rp, const OptionalList<double>& Wn, const IirOptions& options) {
  return design_family<Form>("cheby1", N, Wn, {.rp = rp, .ftype = IirFamily::cheby1}, options);
}

template <typename Form>
Form cheby2(Count N, double rs, const OptionalList<double>& Wn, const IirOptions& options) {
  return design_family<Form>("cheby2", N, Wn, {.rs = rs, .ftype = IirFamily::cheby2}, options);
}

template <typename Form>
Form ellip(Count N, double rp, double rs, const OptionalList<double>& Wn,
           const IirOptions& options) {
  return design_family<Form>("ellip", N, Wn, {.rp = rp, .rs = rs, .ftype = IirFamily::ellip},
                             options);
}

template <typename Form>
Form bessel(Count N, const OptionalList<double>& Wn, const BesselOptions& options) {
  return design_family<Form>("bessel", N, Wn, {.ftype = IirFamily::bessel, .norm = options.norm},
                             options);
}

template <typename Form>
Form iirfilter(Count N, const OptionalList<double>& Wn, const IirfilterOptions& options) {
  return design_family<Form>("iirfilter", N, Wn, options, options);
}

template <typename Form>
Form iirdesign(const OptionalList<double>& wp, const OptionalList<double>& ws, double gpass,
               double gstop, const IirdesignOptions& options) {
  if (options.ftype == IirFamily::bessel) {
    core::fail("iirdesign", "no formula gives a Bessel filter's order; call bessel with one");
  }
  design::check_losses("iirdesign", gpass, gstop);
  const Warping warping("iirdesign", options.analog, options.fs);
  const design::LeastOrder least = design::least_order(
      "iirdesign", options.ftype, {warping.edges("wp", wp), warping.edges("ws", ws), gpass, gstop});
  if (least.order > design::max_iir_order) {
    core::fail("iirdesign", "this takes order {}, but the limit is {}; widen the transition",
               least.order, design::max_iir_order);
  }
  return design_form<Form>("iirdesign", least.order, least.edges,
                           {.rp = gpass,
                            .rs = gstop,
                            .btype = least.type,
                            .analog = options.analog,
                            .ftype = options.ftype,
                            .dtype = options.dtype,
                            .device = options.device});
}

#define CISOID_INSTANTIATE(Form)                                                              \
  template Form butter(Count, const OptionalList<double>&, const IirOptions&);                \
  template Form cheby1(Count, double, const OptionalList<double>&, const IirOptions&);        \
  template Form cheby2(Count, double, const OptionalList<double>&, const IirOptions&);        \
  template Form ellip(Count, double, double, const OptionalList<double>&, const IirOptions&); \
  template Form bessel(Count, const OptionalList<double>&, const BesselOptions&);             \
  template Form iirfilter(Count, const OptionalList<double>&, const IirfilterOptions&);       \
  template Form iirdesign(const OptionalList<double>&, const OptionalList<double>&, double,   \
                          double, const IirdesignOptions&);
CISOID_INSTANTIATE(Sos)
CISOID_INSTANTIATE(Ba)
CISOID_INSTANTIATE(Zpk)
#pragma GCC visibility pop

IirOrder buttord(const OptionalList<double>& wp, const OptionalList<double>& ws, double gpass,
                 double gstop, const OrderOptions& options) {
  return find_order("buttord", IirFamily::butter, wp, ws, gpass, gstop, options);
}

IirOrder cheb1ord(const OptionalList<double>& wp, const OptionalList<double>& ws, double gpass,
                  double gstop, const OrderOptions& options) {
  return find_order("cheb1ord", IirFamily::cheby1, wp, ws, gpass, gstop, options);
}

IirOrder cheb2ord(const OptionalList<double>& wp, const OptionalList<double>& ws, double gpass,
                  double gstop, const OrderOptions& options) {
  return find_order("cheb2ord", IirFamily::cheby2, wp, ws, gpass, gstop, options);
}

IirOrder ellipord(const OptionalList<double>& wp, const OptionalList<double>& ws, double gpass,
                  double gstop, const OrderOptions& options) {
  return find_order("ellipord", IirFamily::ellip, wp, ws, gpass, gstop, options);
}

Zpk buttap(Count N) { return make_prototype("buttap", N, {.ftype = IirFamily::butter}); }

Zpk cheb1ap(Count N, double rp) {
  return make_prototype("cheb1ap", N, {.rp = rp, .ftype = IirFamily::cheby1});
}

Zpk cheb2ap(Count N, double rs) {
  return make_prototype("cheb2ap", N, {.rs = rs, .ftype = IirFamily::cheby2});
}

Zpk ellipap(Count N, double rp, double rs) {
  return make_prototype("ellipap", N, {.rp = rp, .rs = rs, .ftype = IirFamily::ellip});
}

Zpk besselap(Count N, Choice<BesselNorm> norm) {
  return make_prototype("besselap", N, {.ftype = IirFamily::bessel, .norm = norm});
}

}  // namespace cisoid
