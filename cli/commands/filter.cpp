#include "commands/commands.hpp"
#include "plot/signal_figures.hpp"
#include "processing/fir_design.hpp"
#include "processing/transform.hpp"

namespace cisoid::cli {
namespace {

constexpr Option<value::text> taps_option{
    "--taps",
    "FILE",
    "A file with one column or row of taps",
    {.excludes =
         "--numtaps --bands --lowpass --highpass --bandpass --bandstop --window --width --ripple"}};
constexpr Option<value::text> mode_option{
    "--mode",
    "MODE",
    "same (default) keeps length and timing, full keeps the delay and tail, or valid",
    {.choices = ChoiceNames<Mode>::names}};

void check(const CommandLine& given) {
  if (!given[taps_option] && !band_of(given) && !given[bands_option]) {
    given.refuse("filter needs --lowpass, --highpass, --bandpass, --bandstop, --bands or --taps");
  }
  if (given[window_option] && !given[numtaps_option]) given.refuse("--window needs --numtaps");
  if (given[ends_option] && given[mode_option].value_or("same") != "same") {
    given.refuse("--ends needs --mode same");
  }
}

Array read_taps(const std::string& path, const Input& input) {
  if (io::file_type(path, io::RawFormat("rf32")) == io::FileType::raw && !io::raw_format_of(path)) {
    fail("{}: --taps needs a name that ends in .txt, .csv, .tsv, .npy, .wav, .flac or .sigmf-meta",
         path);
  }
  const io::Recording file = io::read(path, {.device = Device::cpu()});
  const Array taps = ravel(file.samples);
  if (taps.size() == 0) fail("{}: the file holds no taps", path);
  if (squeeze(file.samples).ndim() > 1) {
    fail("{}: taps are one column or one row, but the file has the shape ({}){}", path,
         fmt::join(file.samples.shape(), ", "),
         file.warnings.empty() ? "" : "; " + file.warnings.front());
  }
  if (!all(isfinite(taps)).item<bool>()) fail("{}: a tap is NaN or infinite", path);
  const std::optional<double> rate = input.info().rate;
  if (file.rate && rate && std::abs(*file.rate / *rate - 1) > 1e-3) {
    fail("{}: the taps are for {} Hz, and {} is at {} Hz; design or resample them for that rate",
         path, *file.rate, input.path(), *rate);
  }
  return taps;
}

void execute(Run& run) {
  Transform transform(run);
  transform.add_shift();
  const Input& input = *transform.input;
  Array taps = run.given[taps_option]
                   ? read_taps(*run.given[taps_option], input)
                   : fir_for_filter(run.given, input.rate_for("a filter in hertz"));
  taps = astype(taps, is_complex(taps.dtype()) ? (input.is_single() ? complex64 : complex128)
                                               : (input.is_single() ? float32 : float64));
  const Choice<Mode> mode = run.given[mode_option].value_or("same");
  const FirFilter filter(taps, {input.axis(), mode});
  if (mode == Mode::same) {
    transform.add_centred(filter, taps.size());
  } else {
    transform.numtaps = transform.history = taps.size();
    transform.add_stream(filter);
  }
  if (mode == Mode::valid) transform.skipped = taps.size() - 1;
  Shape shape(input.ndim(), 1);
  shape[input.axis()] = taps.size();
  transform.explained = [taps = reshape(taps, shape).to(run.device), mode](const Array& x) {
    return convolve(x, taps, {.mode = mode});
  };
  if (run.plot) run.plot->write(response_figure(taps, input.info().rate, run.view));
  transform.write();
}

}  // namespace

Command filter_command() {
  return {.name = "filter",
          .purpose = "Apply an FIR filter, with its delay removed",
          .examples = R"(  cisoid filter voice.wav phone.wav --bandpass 300,3400
  cisoid filter ecg.csv clean.csv --bandstop 58,62 --width 1
  cisoid filter in.npy out.npy --taps taps.txt --mode full

Frequencies are in hertz. With no --numtaps, --ripple is 80 and --width is a quarter of the
narrowest band.)",
          .options = {transform_files(), shift_option, filtering_options(), taps_option,
                      fir_options(""), mode_option, plot_with_view_of("the filter's response")},
          .check = check,
          .execute = execute};
}

}  // namespace cisoid::cli
