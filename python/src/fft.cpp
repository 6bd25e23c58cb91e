#include "binding.hpp"
#include "modules.hpp"
#include "signal_arguments.hpp"

namespace cisoid::python {

void bind_fft(nb::module_& module) {
  using OptionalNorm = std::optional<Choice<Norm>>;
  for (const auto& [name, transform] : {std::pair("fft", &fft),
                                        {"ifft", &ifft},
                                        {"rfft", &rfft},
                                        {"irfft", &irfft},
                                        {"hfft", &hfft},
                                        {"ihfft", &ihfft}}) {
    def(module, name, "x n axis norm",
        [transform = transform](const Array& x, std::optional<std::int64_t> n, int axis,
                                OptionalNorm norm) {
          return transform(x, {n, axis, norm.value_or(Norm::backward)});
        });
  }
  for (const auto& [name, transform] : {std::pair("fft2", &fft2),
                                        {"ifft2", &ifft2},
                                        {"rfft2", &rfft2},
                                        {"irfft2", &irfft2},
                                        {"hfft2", &hfft2},
                                        {"ihfft2", &ihfft2},
                                        {"fftn", &fftn},
                                        {"ifftn", &ifftn},
                                        {"rfftn", &rfftn},
                                        {"irfftn", &irfftn},
                                        {"hfftn", &hfftn},
                                        {"ihfftn", &ihfftn}}) {
    def(module, name, "x s axes norm",
        [transform = transform](const Array& x, const Checked<Lengths>& s,
                                const Checked<Axes>& axes, OptionalNorm norm) {
          return transform(x, {s.value, axes.value, norm.value_or(Norm::backward)});
        });
  }
  for (const auto& [name, shift] : {std::pair("fftshift", &fftshift), {"ifftshift", &ifftshift}}) {
    def(module, name, "x axes",
        [shift = shift](const Array& x, const Axes& axes) { return shift(x, {axes}); });
  }
  for (const auto& [name, frequencies] :
       {std::pair("fftfreq", &fftfreq), {"rfftfreq", &rfftfreq}}) {
    def(module, name, "n d dtype device",
        [frequencies = frequencies](Checked<std::int64_t> n, double d, std::optional<DType> dtype,
                                    Device device) {
          return frequencies(n.value, {d, design_type(dtype), device});
        });
  }
  def(module, "next_fast_len", "target real",
      [](std::int64_t target, bool real) { return next_fast_len(target, {real}); });
}

}  // namespace cisoid::python
