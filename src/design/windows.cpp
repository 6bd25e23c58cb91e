#include "design/windows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>

#include "core/check.hpp"
#include "design/special.hpp"

namespace cisoid::design {
namespace {

// Each of the next functions fills a symmetric window of two values or more.
using Samples = std::span<double>;
using Parameters = std::span<const double>;

// value(k) gives the first half and any middle. Mirroring it makes the symmetry exact.
template <typename Value>
void mirror(Samples w, const Value& value) {
  for (std::size_t k = 0; 2 * k < w.size(); ++k) {
    w[k] = w[w.size() - 1 - k] = value(static_cast<double>(k));
  }
}

double length_of(Samples w) { return static_cast<double>(w.size()); }
double middle_of(Samples w) { return (length_of(w) - 1) / 2; }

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

void cosine_sum(Samples w, std::initializer_list<double> weights) {
  mirror(w, [&](double k) {
    double sum = 0;
    double harmonic = 0;
    for (const double weight : weights) {
      sum += weight * cos_pi(harmonic++ * (middle_of(w) - k) / middle_of(w));
    }
    return sum;
  });
}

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

struct Parameter {
  std::string_view name;
  std::optional<double> fallback{};
  bool (*is_allowed)(double) = [](double /*value*/) { return true; };
  std::string_view rule = "finite";
};

struct Family {
  std::vector<std::string_view> names;  // The full one comes first.
  void (*fill)(Samples, Parameters);
  std::vector<Parameter> parameters{};
};

const std::vector<Family>& families() {
  static const auto* const table = new std::vector<Family>{
      {{"bartlett", "bart", "brt"}, bartlett},
      {{"blackman", "black", "blk"}, blackman},
      {{"blackmanharris", "blackharr", "bkh"}, blackmanharris},
      {{"boxcar", "box", "ones", "rect", "rectangular"}, boxcar},
      {{"chebwin", "cheb"},
       chebwin,
       {{"at", {}, [](double at) { return std::abs(at) <= 3000; }, "at most 3000 dB"}}},
      {{"cosine", "halfcosine"}, cosine},
      {{"flattop", "flat", "flt"}, flattop},
      {{"gaussian", "gauss", "gss"},
       gaussian,
       {{"sigma", {}, [](double sigma) { return sigma != 0; }, "finite and not 0"}}},
      {{"hamming", "hamm", "ham"}, hamming},
      {{"hann", "han"}, hann},
      {{"kaiser", "ksr"}, kaiser, {{"beta"}}},
      {{"nuttall", "nutl", "nut"}, nuttall},
      {{"triang", "triangle", "tri"}, triang},
      {{"tukey", "tuk"}, tukey, {{"alpha", 0.5}}},
  };
  return *table;
}

const Family& find_family(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Family& family : families()) {
    if (std::ranges::count(family.names, name) != 0) return family;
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
  std::vector<double> values(symmetric ? length : length + 1, 1.0);
  if (length > 1) find_family(window.name()).fill(values, window.parameters());
  values.resize(length);
  return values;
}

}  // namespace cisoid::design

cisoid::Window::Window(const std::string& name, std::vector<double> parameters)
    : parameters_(std::move(parameters)) {
  const design::Family& family = design::find_family(name);
  name_ = family.names.front();
  if (parameters_.size() > family.parameters.size()) {
    core::fail(name_, "the parameters ({}) are too many; this window takes {}",
               fmt::join(parameters_, ", "), family.parameters.size());
  }
  for (std::size_t i = 0; i < family.parameters.size(); ++i) {
    const design::Parameter& parameter = family.parameters[i];
    if (i == parameters_.size()) {
      if (!parameter.fallback) {
        core::fail(name_, "this window needs its parameter {}", parameter.name);
      }
      parameters_.push_back(*parameter.fallback);
    }
    if (!std::isfinite(parameters_[i]) || !parameter.is_allowed(parameters_[i])) {
      core::fail(name_, "{} is {}, but must be {}", parameter.name, parameters_[i], parameter.rule);
    }
  }
}
