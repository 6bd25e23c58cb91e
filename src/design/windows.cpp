// The windows: their formulas, and a table of their names and of the parameters that each takes.
#include "design/windows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>

#include "core/check.hpp"
#include "core/interrupt.hpp"
#include "design/dpss.hpp"
#include "design/special.hpp"
#include "platform/wide.hpp"

namespace cisoid::design {
namespace {

using Samples = std::span<double>;
using Parameters = std::span<const double>;

// Each formula fills the symmetric form, of two values or more, from checked parameters.

// value(k) gives the first half and any middle. Mirroring it makes the symmetry exact.
template <typename Value>
void mirror(Samples w, const Value& value) {
  for (std::size_t k = 0; 2 * k < w.size(); ++k) {
    core::poll_interrupt(static_cast<std::int64_t>(k));
    w[k] = w[w.size() - 1 - k] = value(static_cast<double>(k));
  }
}

double length_of(Samples w) { return static_cast<double>(w.size()); }
double middle_of(Samples w) { return (length_of(w) - 1) / 2; }

void general_cosine(Samples w, Parameters weights) {
  mirror(w, [&](double k) {
    double sum = 0;
    double harmonic = 0;
    for (const double weight : weights) {
      sum += harmonic == 0 ? weight : weight * cos_pi(harmonic * (middle_of(w) - k) / middle_of(w));
      ++harmonic;
    }
    return sum;
  });
}

void cosine_sum(Samples w, std::initializer_list<double> weights) { general_cosine(w, weights); }

// The weight of the m-th cosine in a Taylor window, whose first nbar - 1 nulls lie where a
// Chebyshev window's do, stretched to meet those of a sinc. The two products of the textbook
// formula overflow apart, so their factors are taken in pairs.
double taylor_weight(double m, double nbar, double a) {
  const double stretch = nbar * nbar / (a * a + (nbar - 0.5) * (nbar - 0.5));
  platform::Extended weight = std::fmod(m, 2) == 0 ? -1 : 1;
  for (int k = 1; k < nbar; ++k) {
    weight *= 1 - m * m / (stretch * (a * a + (k - 0.5) * (k - 0.5)));
    if (k != m) weight /= 1 - m * m / (k * k);
  }
  return static_cast<double>(weight);
}

void boxcar(Samples w, Parameters /*none*/) { std::ranges::fill(w, 1.0); }

void triang(Samples w, Parameters /*none*/) {
  const double odd = static_cast<double>(w.size() % 2);
  mirror(w, [&](double k) { return (2 * k + 1 + odd) / (length_of(w) + odd); });
}

void bartlett(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) { return k / middle_of(w); });
}

void cosine(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) { return sin_pi((k + 0.5) / length_of(w)); });
}

void lanczos(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) {
    const double t = (middle_of(w) - k) / middle_of(w);
    return t == 0 ? 1.0 : sin_pi(t) / (std::numbers::pi * t);
  });
}

void parzen(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) {
    const double t = 2 * (middle_of(w) - k) / length_of(w);
    return middle_of(w) <= 2 * k ? 1 - 6 * t * t * (1 - t) : 2 * std::pow(1 - t, 3);
  });
}

void bohman(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) {
    const double t = k / middle_of(w);
    return sin_pi(t) / std::numbers::pi - t * cos_pi(t);
  });
}

void barthann(Samples w, Parameters /*none*/) {
  mirror(w, [&](double k) {
    const double t = k / middle_of(w);
    return 0.24 * t + 0.38 * (1 - cos_pi(t));
  });
}

void general_hamming(Samples w, Parameters alpha) { cosine_sum(w, {alpha[0], 1 - alpha[0]}); }
void hann(Samples w, Parameters /*none*/) { cosine_sum(w, {0.5, 0.5}); }
void hamming(Samples w, Parameters /*none*/) { cosine_sum(w, {0.54, 0.46}); }
void blackman(Samples w, Parameters /*none*/) { cosine_sum(w, {0.42, 0.5, 0.08}); }
void blackmanharris(Samples w, Parameters /*none*/) {
  cosine_sum(w, {0.35875, 0.48829, 0.14128, 0.01168});
}
void nuttall(Samples w, Parameters /*none*/) {
  cosine_sum(w, {0.3635819, 0.4891775, 0.1365995, 0.0106411});
}
void flattop(Samples w, Parameters /*none*/) {
  cosine_sum(w, {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368});
}

void tukey(Samples w, Parameters alpha) {
  const double taper = std::min(alpha[0], 1.0) * middle_of(w);
  mirror(w, [&](double k) { return k < taper ? 0.5 - 0.5 * cos_pi(k / taper) : 1.0; });
}

void kaiser(Samples w, Parameters beta) {
  const KaiserShape shape(std::abs(beta[0]));
  mirror(w, [&](double k) { return shape((middle_of(w) - k) / middle_of(w)); });
}

void gaussian(Samples w, Parameters sigma) {
  mirror(w, [&](double k) {
    const double deviations = (middle_of(w) - k) / sigma[0];
    return std::exp(-0.5 * deviations * deviations);
  });
}

// The coefficients of the Chebyshev polynomial T_n(x0 cos u) as a sum of cosines. With
// r = 1 - 1 / x0^2, they are 1 at k = 0 and otherwise n times the sum over j from 1 to k of
// C(k - 1, j - 1) C(n - k - 1, j - 1) r^j / j. No term is negative and few matter, so this is
// more accurate than the usual inverse transform.
void chebwin(Samples w, Parameters attenuation) {
  const double n = length_of(w) - 1;
  const double root = std::tanh(std::acosh(std::pow(10.0, std::abs(attenuation[0]) / 20)) / n);
  const double r = root * root;
  mirror(w, [&](double k) {
    if (k == 0) return 1.0;
    double sum = 0;
    double term = n * r;
    for (double j = 1; term > 1e-17 * sum; ++j) {
      sum += term;
      term *= r * (k - j) * (n - k - j) / (j * (j + 1));
    }
    return sum;
  });
  const double peak = std::ranges::max(w);
  for (double& value : w) value /= peak;
}

void general_gaussian(Samples w, Parameters p_and_sig) {
  mirror(w, [&](double k) {
    return std::exp(-0.5 * std::pow(std::abs((middle_of(w) - k) / p_and_sig[1]), 2 * p_and_sig[0]));
  });
}

void exponential(Samples w, Parameters center_and_tau) {
  const double center = center_and_tau[0] == Window::middle ? middle_of(w) : center_and_tau[0];
  double k = 0;
  for (double& value : w) value = std::exp(-std::abs(k++ - center) / center_and_tau[1]);
}

void taylor(Samples w, Parameters nbar_sll_and_norm) {
  const double nbar = nbar_sll_and_norm[0];
  const double a = std::acosh(std::pow(10.0, nbar_sll_and_norm[1] / 20)) / std::numbers::pi;
  std::vector<double> weights{1};
  for (int m = 1; m < nbar; ++m) weights.push_back(taylor_weight(m, nbar, a));
  const auto value = [&](double offset) {
    double sum = 0;
    double harmonic = 0;
    for (const double weight : weights)
      sum += weight * cos_pi(2 * harmonic++ * offset / length_of(w));
    return sum;
  };
  const double scale = nbar_sll_and_norm[2] != 0 ? value(0) : 1;
  mirror(w, [&](double k) { return value(middle_of(w) - k) / scale; });
}

void kaiser_bessel_derived(Samples w, Parameters beta) {
  std::vector<double> parent(w.size() / 2 + 1);
  kaiser(parent, beta);
  const auto total = std::accumulate(parent.begin(), parent.end(), platform::Extended{0});
  platform::Extended sum = 0;
  mirror(w, [&](double k) {
    sum += parent[static_cast<std::size_t>(k)];
    return static_cast<double>(std::sqrt(sum / total));
  });
}

void first_dpss(Samples w, Parameters half_bandwidth) {
  const Slepians first =
      dpss("dpss", std::ssize(w), half_bandwidth[0], 1, true, DpssNorm::approximate);
  std::ranges::copy(first.values, w.begin());
}

constexpr std::string_view symmetric_suffix = "_symmetric";
constexpr std::string_view periodic_suffix = "_periodic";

bool is_finite(double value) { return std::isfinite(value); }
bool is_scale(double value) { return std::isfinite(value) && value != 0; }

struct Parameter {
  std::string_view name;
  std::optional<double> fallback{};
  bool (*is_allowed)(double) = is_finite;
  std::string_view rule = "finite";
};

// A window as it is asked for.
struct Request {
  std::string_view function;
  Parameters parameters;
  std::int64_t length;
  bool symmetric;
};

struct Family {
  std::vector<std::string_view> names;  // The full one comes first.
  void (*fill)(Samples, Parameters);
  std::vector<Parameter> parameters{};
  void (*check)(const Request&) = nullptr;  // For a window that lacks some lengths or forms.
  bool last_parameter_repeats = false;
};

void check_exponential(const Request& request) {
  if (request.symmetric && request.parameters[0] != Window::middle) {
    core::fail(request.function,
               "center is {}, but a symmetric exponential window takes none; make it periodic",
               request.parameters[0]);
  }
}

void check_derived(const Request& request) {
  if (!request.symmetric || request.length % 2 != 0) {
    core::fail(request.function,
               "a Kaiser-Bessel derived window must be symmetric and of even length, not {} and "
               "of length {}",
               request.symmetric ? "symmetric" : "periodic", request.length);
  }
}

void check_dpss(const Request& request) {
  check_bandwidth(request.function, request.length, request.parameters[0]);
}

const std::vector<Family>& families() {
  constexpr std::string_view not_zero = "finite and not 0";
  static const auto* const table = new std::vector<Family>{
      {{"barthann", "brthan", "bth"}, barthann},
      {{"bartlett", "bart", "brt"}, bartlett},
      {{"blackman", "black", "blk"}, blackman},
      {{"blackmanharris", "blackharr", "bkh"}, blackmanharris},
      {{"bohman", "bman", "bmn"}, bohman},
      {{"boxcar", "box", "ones", "rect", "rectangular"}, boxcar},
      {{"chebwin", "cheb"},
       chebwin,
       {{"at", {}, [](double at) { return std::abs(at) <= 3000; }, "at most 3000 dB"}}},
      {{"cosine", "halfcosine"}, cosine},
      {{"dpss"}, first_dpss, {{"NW"}}, check_dpss},
      {{"exponential", "poisson"},
       exponential,
       {{"center", Window::middle, [](double k) { return is_finite(k) || k == Window::middle; }},
        {"tau", 1, is_scale, not_zero}},
       check_exponential},
      {{"flattop", "flat", "flt"}, flattop},
      {{"gaussian", "gauss", "gss"}, gaussian, {{"sigma", {}, is_scale, not_zero}}},
      {.names = {"general_cosine", "general cosine"},
       .fill = general_cosine,
       .parameters = {{"a"}},
       .last_parameter_repeats = true},
      {{"general_gaussian", "general gaussian", "general_gauss", "general gauss", "ggs"},
       general_gaussian,
       {{"p"}, {"sig", {}, is_scale, not_zero}}},
      {{"general_hamming", "general hamming"}, general_hamming, {{"alpha"}}},
      {{"hamming", "hamm", "ham"}, hamming},
      {{"hann", "han"}, hann},
      {{"kaiser", "ksr"}, kaiser, {{"beta"}}},
      {{"kaiser_bessel_derived", "kaiser bessel derived", "kbd"},
       kaiser_bessel_derived,
       {{"beta"}},
       check_derived},
      {{"lanczos", "sinc"}, lanczos},
      {{"nuttall", "nutl", "nut"}, nuttall},
      {{"parzen", "parz", "par"}, parzen},
      {{"taylor", "taylorwin"},
       taylor,
       {{"nbar", 4, [](double n) { return n >= 1 && n <= 4096 && n == std::rint(n); },
         "a whole number from 1 to 4096"},
        {"sll", 30, [](double level) { return level >= 0 && level <= 3000; }, "from 0 to 3000 dB"},
        {"norm", 1}}},
      {{"triang", "triangle", "tri"}, triang},
      {{"tukey", "tuk"}, tukey, {{"alpha", 0.5}}},
  };
  return *table;
}

std::string_view suffix_of(std::string_view name) {
  for (const std::string_view suffix : {symmetric_suffix, periodic_suffix}) {
    if (name.ends_with(suffix)) return suffix;
  }
  return {};
}

const Family& find_family(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - suffix_of(name).size());
  std::vector<std::string_view> known;
  for (const Family& family : families()) {
    if (std::ranges::count(family.names, stem) != 0) return family;
    known.push_back(family.names.front());
  }
  core::fail("window", "'{}' is not one of {}", name, fmt::join(known, ", "));
}

}  // namespace

void check_length(std::string_view function, std::string_view argument, std::int64_t length,
                  std::int64_t least) {
  if (length < least) {
    core::fail(function, "{} is {}, but must be at least {}", argument, length, least);
  }
  if (length > max_length) {
    core::fail(function, "{} is {}, over the limit of 2^30", argument, length);
  }
}

void check_positive(std::string_view function, std::string_view argument, double value) {
  if (!std::isfinite(value) || value <= 0) {
    core::fail(function, "{} is {}, but must be finite and above 0", argument, value);
  }
}

std::vector<double> window_values(std::string_view function, const Window& window,
                                  std::int64_t length, bool symmetric) {
  check_length(function, "the window's length", length, 0);
  const Family& family = find_family(window.name());
  if (const std::string_view suffix = suffix_of(window.name()); !suffix.empty()) {
    symmetric = suffix == symmetric_suffix;
  }
  if (family.check != nullptr) family.check({function, window.parameters(), length, symmetric});
  std::vector<double> values(symmetric ? length : length + 1, 1.0);
  if (length > 1) family.fill(values, window.parameters());
  values.resize(length);
  return values;
}

}  // namespace cisoid::design

cisoid::Window::Window(const std::string& name, std::vector<double> parameters)
    : parameters_(std::move(parameters)) {
  const design::Family& family = design::find_family(name);
  const std::size_t count = family.parameters.size();
  name_ = fmt::format("{}{}", family.names.front(), design::suffix_of(name));
  if (parameters_.size() > count && !family.last_parameter_repeats) {
    core::fail(name_, "the parameters ({}) are too many; this window takes {}",
               fmt::join(parameters_, ", "), count);
  }
  for (std::size_t i = 0; i < std::max(count, parameters_.size()); ++i) {
    const design::Parameter& parameter = family.parameters[std::min(i, count - 1)];
    if (i == parameters_.size()) {
      if (!parameter.fallback) {
        core::fail(name_, "this window needs its parameter {}", parameter.name);
      }
      parameters_.push_back(*parameter.fallback);
    }
    if (!parameter.is_allowed(parameters_[i])) {
      core::fail(name_, "{} is {}, but must be {}", parameter.name, parameters_[i], parameter.rule);
    }
  }
}
