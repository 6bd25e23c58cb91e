#include "binding.hpp"
#include "modules.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {

void bind_windows(nb::module_& module) {
  using OptionalType = std::optional<DType>;
  def(module, "get_window", "window Nx fftbins dtype device",
      [](const Window& window, Checked<std::int64_t> Nx, bool fftbins, OptionalType dtype,
         Device device) {
        return get_window(window, Nx.value, {fftbins, design_type(dtype), device});
      });

  for (const auto& [name, window] : {std::pair("barthann", &barthann),
                                     {"bartlett", &bartlett},
                                     {"blackman", &blackman},
                                     {"blackmanharris", &blackmanharris},
                                     {"bohman", &bohman},
                                     {"boxcar", &boxcar},
                                     {"cosine", &cosine},
                                     {"flattop", &flattop},
                                     {"hamming", &hamming},
                                     {"hann", &hann},
                                     {"lanczos", &lanczos},
                                     {"nuttall", &nuttall},
                                     {"parzen", &parzen},
                                     {"triang", &triang}}) {
    def(module, name, "M sym dtype device",
        [window = window](Whole M, bool sym, OptionalType dtype, Device device) {
          return window(M.value, {sym, design_type(dtype), device});
        });
  }
  for (const auto& [name, parameter, window] :
       {std::tuple("chebwin", "at", &chebwin),
        {"gaussian", "std", &gaussian},
        {"general_hamming", "alpha", &general_hamming},
        {"kaiser", "beta", &kaiser},
        {"kaiser_bessel_derived", "beta", &kaiser_bessel_derived}}) {
    def(module, name, std::string("M ") + parameter + " sym dtype device",
        [window = window](Whole M, double value, bool sym, OptionalType dtype, Device device) {
          return window(M.value, value, {sym, design_type(dtype), device});
        });
  }

  def(module, "tukey", "M alpha sym dtype device",
      [](Whole M, double alpha, bool sym, OptionalType dtype, Device device) {
        return tukey(M.value, {alpha, sym, design_type(dtype), device});
      });
  def(module, "general_cosine", "M a sym dtype device",
      [](Whole M, const Flattened& a, bool sym, OptionalType dtype, Device device) {
        return general_cosine(M.value, a.values, {sym, design_type(dtype), device});
      });
  def(module, "general_gaussian", "M p sig sym dtype device",
      [](Whole M, double p, double sig, bool sym, OptionalType dtype, Device device) {
        return general_gaussian(M.value, p, sig, {sym, design_type(dtype), device});
      });
  def(module, "exponential", "M center tau sym dtype device",
      [](Whole M, std::optional<double> center, double tau, bool sym, OptionalType dtype,
         Device device) {
        return exponential(M.value, {center, tau, sym, design_type(dtype), device});
      });
  def(module, "taylor", "M nbar sll norm sym dtype device",
      [](Whole M, int nbar, double sll, bool norm, bool sym, OptionalType dtype, Device device) {
        return taylor(M.value, {nbar, sll, norm, sym, design_type(dtype), device});
      });
  def(module, "dpss", "M NW Kmax sym norm dtype device",
      [](Whole M, double NW, std::optional<std::int64_t> Kmax, bool sym,
         std::optional<Choice<DpssNorm>> norm, OptionalType dtype, Device device) {
        const DpssWindows result = dpss(M.value, NW, {Kmax, sym, norm, design_type(dtype), device});
        return std::pair(result.windows, result.ratios);
      });
}

}  // namespace cisoid::python
