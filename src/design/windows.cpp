// The table of windows: their names, and the parameters and lengths that each takes.
#include "design/windows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/check.hpp"
#include "design/dpss.hpp"
#include "design/window_shapes.hpp"

namespace cisoid::design {
namespace {

using shapes::Parameters;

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
  void (*fill)(shapes::Samples, Parameters);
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
      {{"barthann", "brthan", "bth"}, shapes::barthann},
      {{"bartlett", "bart", "brt"}, shapes::bartlett},
      {{"blackman", "black", "blk"}, shapes::blackman},
      {{"blackmanharris", "blackharr", "bkh"}, shapes::blackmanharris},
      {{"bohman", "bman", "bmn"}, shapes::bohman},
      {{"boxcar", "box", "ones", "rect", "rectangular"}, shapes::boxcar},
      {{"chebwin", "cheb"},
       shapes::chebwin,
       {{"at", {}, [](double at) { return std::abs(at) <= 3000; }, "at most 3000 dB"}}},
      {{"cosine", "halfcosine"}, shapes::cosine},
      {{"dpss"}, shapes::dpss, {{"NW"}}, check_dpss},
      {{"exponential", "poisson"},
       shapes::exponential,
       {{"center", Window::middle, [](double k) { return is_finite(k) || k == Window::middle; }},
        {"tau", 1, is_scale, not_zero}},
       check_exponential},
      {{"flattop", "flat", "flt"}, shapes::flattop},
      {{"gaussian", "gauss", "gss"}, shapes::gaussian, {{"sigma", {}, is_scale, not_zero}}},
      {.names = {"general_cosine", "general cosine"},
       .fill = shapes::general_cosine,
       .parameters = {{"a"}},
       .last_parameter_repeats = true},
      {{"general_gaussian", "general gaussian", "general_gauss", "general gauss", "ggs"},
       shapes::general_gaussian,
       {{"p"}, {"sig", {}, is_scale, not_zero}}},
      {{"general_hamming", "general hamming"}, shapes::general_hamming, {{"alpha"}}},
      {{"hamming", "hamm", "ham"}, shapes::hamming},
      {{"hann", "han"}, shapes::hann},
      {{"kaiser", "ksr"}, shapes::kaiser, {{"beta"}}},
      {{"kaiser_bessel_derived", "kaiser bessel derived", "kbd"},
       shapes::kaiser_bessel_derived,
       {{"beta"}},
       check_derived},
      {{"lanczos", "sinc"}, shapes::lanczos},
      {{"nuttall", "nutl", "nut"}, shapes::nuttall},
      {{"parzen", "parz", "par"}, shapes::parzen},
      {{"taylor", "taylorwin"},
       shapes::taylor,
       {{"nbar", 4, [](double n) { return n >= 1 && n <= 4096 && n == std::rint(n); },
         "a whole number from 1 to 4096"},
        {"sll", 30, [](double level) { return level >= 0 && level <= 3000; }, "from 0 to 3000 dB"},
        {"norm", 1}}},
      {{"triang", "triangle", "tri"}, shapes::triang},
      {{"tukey", "tuk"}, shapes::tukey, {{"alpha", 0.5}}},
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
