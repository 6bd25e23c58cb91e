// Constants of the vector functions. Polynomials have their lowest power first, and come from
// scripts/fit_polynomials.py. The parts of a constant add up to it, the largest first.
#pragma once

namespace cisoid::cpu {

template <typename T>
struct Polynomials;

// NOLINTBEGIN(modernize-use-std-numbers)
template <>
struct Polynomials<float> {
  // e^r = 1 + r + r^2 P(r), for |r| <= log(2) / 2.
  static constexpr double exp[] = {0.5, 0.16666542, 0.04166628, 0.008366644, 0.0013946556};
  // log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2), for |s| <= 3 - 2 sqrt(2).
  static constexpr double log[] = {0.66666776, 0.39977542, 0.29871735};
  // The same to twelve more bits, as 2 s + 2 s^3 / 3 + s^5 P(s^2).
  static constexpr double log_tail[] = {0.40000153, 0.28547132, 0.23418581};
  // sin(r) = r + r^3 P(r^2), for |r| <= 1.02 pi / 4.
  static constexpr double sin[] = {-0.16666654, 0.008332083, -0.00019504315};
  // cos(r) = 1 + r^2 P(r^2), for the same r.
  static constexpr double cos[] = {-0.5, 0.04166662, -0.001388659, 2.4373972e-05};
  // arctan(t) = t + t^3 P(t^2), for |t| <= tan(pi / 8).
  static constexpr double arctan[] = {-0.33332956, 0.19977926, -0.13879846, 0.08060297};
  // arcsin(t) = t + t^3 P(t^2), for |t| <= 1 / 2.
  static constexpr double arcsin[] = {0.16666754, 0.074952416, 0.04547711, 0.024147546,
                                      0.042218667};

  static constexpr double half_pi[] = {0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50};
  static constexpr double two_thirds[] = {0x1.555556p-1, -0x1.555556p-26};
  // These first parts are short, so that their products with an exponent are exact.
  static constexpr double log_of_2[] = {0x1.62e4p-1, 0x1.7f7d1cp-20};
  static constexpr double log10_of_2[] = {0x1.344p-2, 0x1.3509f8p-18};
};

template <>
struct Polynomials<double> {
  static constexpr double exp[] = {
      0.5000000000000006,   0.16666666666666685,    0.04166666666657295,   0.00833333333331447,
      0.001388888893261621, 0.00019841269903334734, 2.480150414478802e-05, 2.755722765247671e-06,
      2.76264518266711e-07, 2.5114576588660615e-08};
  static constexpr double log[] = {0.6666666666666734,  0.3999999999941467,  0.2857142874238979,
                                   0.22222198572944377, 0.18183564339491473, 0.15314050188294645,
                                   0.1479595354867577};
  static constexpr double log_tail[] = {
      0.40000000000002256, 0.28571428570100027, 0.22222222519830884, 0.18181784376031315,
      0.1538675688587479,  0.13256828844944452, 0.13196219614852975};
  static constexpr double sin[] = {-0.1666666666666662,    0.00833333333332004,
                                   -0.0001984126982785508, 2.755731299950022e-06,
                                   -2.50506477668661e-08,  1.5890306944089954e-10};
  static constexpr double cos[] = {-0.5,
                                   0.041666666666666435,
                                   -0.0013888888888858454,
                                   2.480158728217138e-05,
                                   -2.755731259901223e-07,
                                   2.087551432113444e-09,
                                   -1.1349848835675972e-11};
  static constexpr double arctan[] = {
      -0.3333333333333022,   0.19999999999104656, -0.14285714196525565, 0.1111110670350182,
      -0.09090783527140082,  0.0769008333213353,  -0.06641246042568107, 0.05693163707257744,
      -0.043608221924121754, 0.02128010284522357};
  static constexpr double arcsin[] = {
      0.1666666666666538,   0.07500000000343064,  0.04464285682346801,  0.03038195933176216,
      0.022371753513077408, 0.017359771236400385, 0.0138845973684073,   0.012173285801925485,
      0.00651082725940068,  0.01957397406148778,  -0.01629417659349943, 0.03195903461941395};

  static constexpr double half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                       -0x1.f1976b7ed8fbcp-110};
  static constexpr double two_thirds[] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  static constexpr double log_of_2[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
  static constexpr double log10_of_2[] = {0x1.34413509f8p-2, -0x1.80433b83b532ap-44};
};
// NOLINTEND(modernize-use-std-numbers)

}  // namespace cisoid::cpu
