#include "cisoid/creation.hpp"
#include "cisoid/iir_design.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid {

enum class Output { ba, zpk, sos };

template <>
struct ChoiceNames<Output> {
  static constexpr std::string_view argument = "output";
  static constexpr std::string_view names[] = {"ba", "zpk", "sos"};
};

}  // namespace cisoid

namespace cisoid::python {

template <>
Btype Parser<Btype>::parse(Call& call, const Argument& argument) {
  try {
    return choice_text(argument.object);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string(call.function()) + ": " + error.what());
  }
}

namespace {

using Edges = OptionalList<double>;

// One function for a design's three forms, with `output` as its first operand.
template <typename... Parameters>
auto in_any_form(Ba (*ba)(Parameters...), Zpk (*zpk)(Parameters...), Sos (*sos)(Parameters...)) {
  return [=](Choice<Output> output, Parameters... arguments) {
    if (output == Output::ba) return parts(ba(arguments...));
    return output == Output::zpk ? parts(zpk(arguments...)) : parts(sos(arguments...));
  };
}

template <typename... Parameters>
auto on_device(Zpk (*prototype)(Parameters...)) {
  return [=](Parameters... arguments, Device device) {
    const auto [z, p, k] = prototype(arguments...);
    return std::tuple(z.to(device), p.to(device), k.real());
  };
}

void def_order(nb::module_& module, const char* name, decltype(&buttord) find) {
  def(module, name, "wp ws gpass gstop",
      [find](const Edges& wp, const Edges& ws, double gpass, double gstop,
             const OrderOptions& options) {
        const auto [order, edges] = find(wp, ws, gpass, gstop, options);
        const Shape shape = edges.size() == 1 ? Shape{} : Shape{2};
        return std::pair(order, array(edges.data(), float64, shape, {.device = Device::cpu()}));
      },
      {.checked = "wp ws fs"});
}

}  // namespace

CISOID_BIND(signal) {
  const Rules rules{.checked = "Wn fs", .whole = "N"};
  def(module, "butter", "output N Wn", in_any_form(butter<Ba>, butter<Zpk>, butter<Sos>), rules);
  def(module, "cheby1", "output N rp Wn", in_any_form(cheby1<Ba>, cheby1<Zpk>, cheby1<Sos>), rules);
  def(module, "cheby2", "output N rs Wn", in_any_form(cheby2<Ba>, cheby2<Zpk>, cheby2<Sos>), rules);
  def(module, "ellip", "output N rp rs Wn", in_any_form(ellip<Ba>, ellip<Zpk>, ellip<Sos>), rules);
  def(module, "bessel", "output N Wn", in_any_form(bessel<Ba>, bessel<Zpk>, bessel<Sos>), rules);
  def(module, "iirfilter", "output N Wn",
      in_any_form(iirfilter<Ba>, iirfilter<Zpk>, iirfilter<Sos>), rules);
  def(module, "iirdesign", "output wp ws gpass gstop",
      in_any_form(iirdesign<Ba>, iirdesign<Zpk>, iirdesign<Sos>), {.checked = "wp ws fs"});

  def_order(module, "buttord", buttord);
  def_order(module, "cheb1ord", cheb1ord);
  def_order(module, "cheb2ord", cheb2ord);
  def_order(module, "ellipord", ellipord);

  def(module, "buttap", "N device", on_device(buttap), {.whole = "N"});
  def(module, "cheb1ap", "N rp device", on_device(cheb1ap), {.whole = "N"});
  def(module, "cheb2ap", "N rs device", on_device(cheb2ap), {.whole = "N"});
  def(module, "ellipap", "N rp rs device", on_device(ellipap), {.whole = "N"});
  def(module, "besselap", "N norm device", on_device(besselap), {.whole = "N"});

  def(module, "iirnotch", "w0 Q", &iirnotch<Ba>, {.checked = "w0 fs"});
  def(module, "iirpeak", "w0 Q", &iirpeak<Ba>, {.checked = "w0 fs"});
  def(module, "iircomb", "w0 Q", iircomb, {.checked = "w0 fs"});
  def(module, "gammatone", "freq ftype", gammatone, {.checked = "fs", .defaulted = "fs"});
}

}  // namespace cisoid::python
