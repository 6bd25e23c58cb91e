#include "plot/filter_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "cisoid/cisoid.hpp"
#include "cisoid/filter_response.hpp"
#include "plot/axes.hpp"
#include "plot/pooling.hpp"

namespace cisoid::cli {
namespace {

using Roots = std::vector<std::complex<double>>;

const char* frequency_unit(std::optional<double> rate) {
  return rate ? "Hz" : "1 is the Nyquist frequency";
}

Panel gain_panel(const Axis& shown, const Curve& gain, const PlotView& view, Range depths) {
  // Between side lobes the gain falls without bound, so their tops set the range.
  const double depth = highest(gain.low) - lowest(resized(gain.low, 0, 16, Pool::most)) + 30;
  const Axis levels = axis_around("Gain", "dB", {gain}, std::clamp(depth, depths.low, depths.high));
  return {.x = shown, .y = within(levels, view.decibels), .curves = {gain}};
}

// The group delay in samples of the factors z - root, at points z of the unit circle. A root on
// the circle, where group_delay would warn of rounding, only turns the phase at one frequency.
Array delay_of(const Roots& roots, const Array& z) {
  Array twice = zeros_like(real(z)) + std::ssize(roots);
  for (const std::complex<double> root : roots) {
    const double inside = 1 - std::norm(root);
    if (std::abs(inside) > 1e-13) twice = twice + inside / square(abs(z - root));
  }
  return twice / -2;
}

Panel roots_panel(Roots zeros, Roots poles, double radius) {
  // A section of first order has a pair at 0 that cancels.
  while (std::ranges::count(zeros, 0.0) != 0 && std::ranges::count(poles, 0.0) != 0) {
    for (Roots* roots : {&zeros, &poles}) roots->erase(std::ranges::find(*roots, 0.0));
  }
  Panel panel{.x = {}, .y = {}, .has_square_pixels = true, .has_unit_circle = true};
  double reach = std::max(radius, 1.0);
  for (const std::complex<double> zero : zeros) {
    panel.rings.push_back({zero.real(), zero.imag()});
    reach = std::max(reach, std::min(std::abs(zero), 3.0));
  }
  for (const std::complex<double> pole : poles) panel.crosses.push_back({pole.real(), pole.imag()});
  panel.x = {"Real part", "", -1.15 * reach, 1.15 * reach};
  panel.y = {"Imaginary part", "", -1.15 * reach, 1.15 * reach};
  panel.caption = fmt::format("Zeros (rings), and {} poles (crosses) up to a radius of {:.9g}",
                              poles.size(), radius);
  return panel;
}

}  // namespace

Figure fir_figure(const Array& taps, std::optional<double> rate, const PlotView& view) {
  const bool is_real = !is_complex(taps.dtype());
  const Array h = astype(taps, is_real ? float64 : complex128);
  // Several points for each side lobe.
  const auto n = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(
      std::max<std::int64_t>(h.size(), std::clamp<std::int64_t>(16 * h.size(), 1 << 14, 1 << 22))));
  const Array response = is_real ? rfft(h, {n}) : fftshift(fft(h, {n}));
  const double fs = rate.value_or(2);
  const Grid frequency{is_real ? 0 : -fs / 2, fs / static_cast<double>(n), frequency_unit(rate)};
  const Axis shown = frequency_axis(frequency, response.size(), view);
  const auto [levels, grid] = part_on(shown, decibels(square(abs(response))), frequency);

  const Grid time{0, 1, "samples"};
  std::vector<Curve> parts = {{.x = time, .low = real(h), .name = is_real ? "" : "real"}};
  if (!is_real) parts.push_back({.x = time, .low = imag(h), .name = "imaginary"});
  return {fmt::format("Response of a filter of {} taps", h.size()),
          {gain_panel(shown, {grid, levels}, view, {0, infinity}),
           {.x = axis_over("Delay", time, h.size()),
            .y = axis_around("Tap", "", parts),
            .curves = parts}}};
}

Figure iir_figure(const Array& sos, std::optional<double> rate, const PlotView& view,
                  bool runs_both_ways) {
  const Zpk filter = sos2zpk({sos});
  const auto zeros = filter.z.to_vector<std::complex<double>>();
  const auto poles = filter.p.to_vector<std::complex<double>>();
  const double radius = highest(abs(filter.p));
  // The narrowest peak is as wide as its pole is near the circle, and should get several points.
  const double wanted = std::max(16 / std::abs(1 - radius), 0x1p14);
  const double nyquist = rate.value_or(2) / 2;
  const auto bins = static_cast<std::int64_t>(std::min(wanted, 0x1p40));
  const Axis shown = frequency_axis(
      {0, nyquist / static_cast<double>(bins - 1), frequency_unit(rate)}, bins, view);
  const std::int64_t n = std::min<std::int64_t>(bins, 1 << 19);
  const Grid grid{shown.from, (shown.to - shown.from) / static_cast<double>(n - 1)};
  const Array frequencies = grid.first + grid.step * arange(n, {float64, Device::cpu()});
  // The point nearest each zero moves onto it, so that a notch shows its full depth.
  std::vector<double> probes = frequencies.to_vector<double>();
  for (const std::complex<double> zero : zeros) {
    const double frequency = std::arg(zero) / std::numbers::pi * nyquist;
    if (frequency < shown.from || frequency > shown.to) continue;
    probes[std::llround((frequency - grid.first) / grid.step)] = frequency;
  }
  const ResponseOptions where{.worN = array(probes, {.device = Device::cpu()}), .fs = 2 * nyquist};
  const Array gain = decibels(square(abs(freqz_sos({sos}, where).h)));

  const std::int64_t count = sos.shape()[0];
  Figure figure{fmt::format("Response of a filter of {} second-order section{}{}", count,
                            count == 1 ? "" : "s", runs_both_ways ? ", run both ways" : ""),
                {gain_panel(shown, {grid, runs_both_ways ? 2 * gain : gain}, view, {80, 140})}};
  if (!runs_both_ways) {
    const Array z = exp(frequencies * std::complex(0.0, std::numbers::pi / nyquist));
    const std::vector<Curve> delay = {
        {grid, (delay_of(zeros, z) - delay_of(poles, z)) / rate.value_or(1)}};
    figure.panels.push_back({.x = shown,
                             .y = axis_around("Group delay", rate ? "s" : "samples", delay),
                             .curves = delay});
  }
  figure.panels.push_back(roots_panel(zeros, poles, radius));
  return figure;
}

}  // namespace cisoid::cli
