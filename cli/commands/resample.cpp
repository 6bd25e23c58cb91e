#include <cmath>

#include "commands/commands.hpp"
#include "processing/transform.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::count> up_option{"--up", "P", "Multiply the rate by P (default: 1)"};
constexpr Option<value::count> down_option{"--down", "Q", "Divide it by Q (default: 1)"};
constexpr Option<value::positive_hertz> rate_option{
    "--rate", "HZ", "The new rate", {.excludes = "--up --down"}};
constexpr std::string_view qualities[] = {"standard", "high", "best"};
constexpr Option<value::text> quality_option{
    "--quality",
    "LEVEL",
    "high (default) rejects 120 dB, and best 185 dB; standard is SciPy's, and aliases",
    {.choices = qualities}};

constexpr std::int64_t max_term = 1 << 20;  // resample_poly's limit.

struct ResamplingStage {
  Ratio ratio;  // In lowest terms.
  std::variant<Window, Array> window;
  std::int64_t numtaps = 0;
};

// The frequencies are shares of the upsampled signal's Nyquist frequency.
ResamplingStage kaiser_stage(Ratio ratio, double cutoff, double width, double attenuation,
                             DType dtype) {
  const KaiserOrder order = kaiserord(attenuation, width);
  const Array taps =
      firwin(order.numtaps | 1, cutoff,
             {.window = Window("kaiser", {order.beta}), .dtype = dtype, .device = Device::cpu()});
  return {ratio, taps, taps.size()};
}

// to / from in lowest terms. By continued fractions, so that rates such as 0.1 Hz work too.
Ratio rate_ratio(double to, double from) {
  constexpr double tolerance = 4 * std::numeric_limits<double>::epsilon();
  double up = 1, down = 0, last_up = 0, last_down = 1;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): fmod is exact.
  for (double a = to, b = from; b > 0; a = std::exchange(b, std::fmod(a, b))) {
    const double term = std::round((a - std::fmod(a, b)) / b);
    last_up = std::exchange(up, term * up + last_up);
    last_down = std::exchange(down, term * down + last_down);
    if (!(up <= max_term && down <= max_term)) break;
    if (std::abs(up / down * from - to) <= tolerance * to) {
      return Ratio{std::llround(up), std::llround(down)};
    }
  }
  fail("{} Hz to {} Hz is no ratio of integers up to 2^20; give a close one by --up P --down Q",
       from, to);
}

// One stage or two, or none if the rate stays.
std::vector<ResamplingStage> resampling_stages(const std::string& quality, Ratio ratio,
                                               bool is_single) {
  const auto [up, down] = ratio.in_lowest_terms();
  const std::int64_t term = std::max(up, down);
  if (term == 1) return {};
  if (term > max_term) {
    fail("a ratio's terms may be up to {}, and this one is {}/{}; round it, or resample in steps",
         max_term, up, down);
  }
  if (quality == "standard") return {{{up, down}, ResamplePolyOptions().window, 20 * term + 1}};

  const double attenuation = quality == "best" ? 200 : 125;
  // Sums in single precision would let through more than the best filter does.
  const DType dtype = is_single && quality != "best" ? float32 : float64;
  // The transition ends at the lower Nyquist frequency, so that nothing aliases. This share of the
  // band puts the -3 dB point at 95%, where SoX has its own.
  const auto steep = [&](Ratio rates) {
    constexpr double transition = 0.088;
    const double nyquist = 1 / static_cast<double>(std::max(rates.up, rates.down));
    return kaiser_stage(rates, (1 - transition / 2) * nyquist, transition * nyquist, attenuation,
                        dtype);
  };
  if (term <= 4096 && term < 4 * std::min(up, down)) return {steep({up, down})};

  // That filter has 185 taps for each unit of the term, and for each sample at the higher rate. So
  // for a large term or factor it only halves or doubles the rate, and the rest is done at twice
  // the lower rate. There the signal fills half the band, and a wide transition takes a tenth of
  // the taps.
  const Ratio rest = (up < down ? Ratio{2 * up, down} : Ratio{up, 2 * down}).in_lowest_terms();
  const double nyquist = 1 / static_cast<double>(up < down ? rest.down : rest.up);
  // Kaiser's formula falls short for so few taps a phase.
  const ResamplingStage gentle = kaiser_stage(rest, nyquist, nyquist, attenuation + 20, dtype);
  if (up < down) return {gentle, steep({1, 2})};
  return {steep({2, 1}), gentle};
}

void check_resample(const CommandLine& given) {
  if (given[rate_option] || given[up_option] || given[down_option]) return;
  given.refuse("resample needs --rate HZ, or --up P --down Q");
}

void run_resample(Run& run) {
  Transform transform(run);
  transform.add_shift();
  const std::string path = run.paths();
  Ratio& ratio =
      transform.ratio = {run.given[up_option].value_or(1), run.given[down_option].value_or(1)};
  std::optional<double>& rate = transform.rate;
  if (const std::optional<double> asked = run.given[rate_option]) {
    if (!rate)
      fail("{}: the file carries no sample rate; give --in-rate HZ, or --up P --down Q", path);
    ratio = naming(path, [&] { return rate_ratio(*asked, *rate); });
  }
  if (rate) rate = run.given[rate_option].value_or(*rate * ratio.up / ratio.down);

  const std::string quality = run.given[quality_option].value_or("high");
  const bool is_single = transform.input->is_single();
  const int axis = transform.input->axis();
  const auto stages = naming(path, [&] { return resampling_stages(quality, ratio, is_single); });
  for (const auto& [rates, window, numtaps] : stages) {
    transform.add_centred(Resampler(rates.up, rates.down, {axis, window}), numtaps, rates);
  }
  transform.explained = [=](Array x) {
    for (const ResamplingStage& stage : stages) {
      x = resample_poly(x, stage.ratio.up, stage.ratio.down, {axis, stage.window});
    }
    return x;
  };
  if (is_single && quality == "best") {
    transform.stages.push_back(
        {[](const Array& y) { return astype(y, is_complex(y.dtype()) ? complex64 : float32); }});
  }
  run.report({{"up", ratio.up}, {"down", ratio.down}, {"quality", quality}});
  transform.write();
}

}  // namespace

Command resample_command() {
  return {.name = "resample",
          .purpose = "Change the sample rate",
          .examples = R"(  cisoid resample voice.wav voice-44k.wav --rate 44.1k
  cisoid resample ecg.npy ecg-250.npy --in-rate 360 --rate 250
  cisoid resample iq.npy slow.npy --up 1 --down 10
  cisoid resample wide.sigmf-meta one.sigmf-meta --shift -250k --rate 48k)",
          .options = {transform_files(), shift_option, filtering_options(), up_option, down_option,
                      rate_option, quality_option},
          .check = check_resample,
          .execute = run_resample};
}

}  // namespace cisoid::cli
