#include "cisoid/filter_response.hpp"
#include "signal/common/arguments.hpp"
#include "signal/iir/forms.hpp"

namespace cisoid::python {

CISOID_BIND(signal) {
  def(module, "freqz_sos", "sos",
      [](const Array& sos, const ResponseOptions& options) { return freqz_sos({sos}, options); },
      {.checked = "fs", .unmoved = "sos worN"});
  def(module, "freqz_zpk", "z p k",
      [](const Array& z, const Array& p, const Array& k, const ResponseOptions& options) {
        return freqz_zpk(make_zpk("freqz_zpk", z, p, k), options);
      },
      {.checked = "fs", .unmoved = "z p k worN"});
  def(module, "group_delay", "b a",
      [](const Array& b, const Array& a, const ResponseOptions& options) {
        return group_delay(Ba{b, a}, options);
      },
      {.checked = "fs", .unmoved = "b a worN"});
  def(module, "freqs", "b a",
      [](const Array& b, const Array& a, const FreqsOptions& options) {
        return freqs({b, a}, options);
      },
      {.unmoved = "b a worN"});
  def(module, "freqs_zpk", "z p k",
      [](const Array& z, const Array& p, const Array& k, const FreqsOptions& options) {
        return freqs_zpk(make_zpk("freqs_zpk", z, p, k), options);
      },
      {.unmoved = "z p k worN"});
  def(module, "findfreqs", "num den N are_roots",
      [](const Array& num, const Array& den, Count count, bool are_roots) {
        return are_roots ? findfreqs(Zpk{num, den}, count) : findfreqs(Ba{num, den}, count);
      },
      {.unmoved = "num den"});
}

}  // namespace cisoid::python
