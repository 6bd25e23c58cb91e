#include "cisoid/iir.hpp"
#include "commands/commands.hpp"
#include "plot/filter_figures.hpp"
#include "processing/fir_design.hpp"
#include "processing/iir_design.hpp"
#include "processing/transform.hpp"
#include "processing/zero_phase.hpp"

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

constexpr Option<value::text> sos_option{
    "--sos",
    "FILE",
    "A recursive filter's second-order sections, as `design` writes them",
    {.excludes = "--lowpass --highpass --bandpass --bandstop --width --ripple --iir --notch"}};
constexpr Switch zero_phase_option{
    "--zero-phase", "Run a recursive filter both ways, which leaves no delay and squares its gain"};

bool is_recursive(const CommandLine& given) { return designs_iir(given) || given[sos_option]; }

void check_filter(const CommandLine& given) {
  if (is_recursive(given)) return check_iir_options(given, {taps_option, mode_option, ends_option});
  if (!given[taps_option] && !band_of(given) && !given[bands_option]) {
    given.refuse(
        "filter needs --lowpass, --highpass, --bandpass, --bandstop, --notch, --bands, --taps or "
        "--sos");
  }
  if (given[zero_phase_option]) {
    given.refuse(
        "--zero-phase needs --iir, --notch or --sos; an FIR filter's delay is removed without it");
  }
  if (given[window_option] && !given[numtaps_option]) given.refuse("--window needs --numtaps");
  if (given[ends_option] && given[mode_option].value_or("same") != "same") {
    given.refuse("--ends needs --mode same");
  }
}

io::Recording read_coefficients(const std::string& path, const char* need) {
  if (io::file_type(path, io::RawFormat("rf32")) == io::FileType::raw && !io::raw_format_of(path)) {
    fail("{}: {}", path, need);
  }
  return io::read(path, {.device = Device::cpu()});
}

bool has_form_of_sections(const Array& x) {
  return x.ndim() == 2 && x.size() != 0 && x.shape()[1] == 6 && !is_complex(x.dtype()) &&
         all(x(Slice{}, 3) == 1).item<bool>();
}

Array read_sections(Run& run, const std::string& path) {
  const Array sos =
      read_coefficients(path, "--sos needs a name that ends in .txt, .csv, .tsv or .npy").samples;
  if (!has_form_of_sections(sos)) {
    fail(
        "{}: sections are rows of six real numbers, b0 b1 b2 1 a1 a2, and these of shape ({}) are "
        "not; for an FIR filter give --taps",
        path, fmt::join(sos.shape(), ", "));
  }
  if (!all(isfinite(sos)).item<bool>()) fail("{}: a coefficient is NaN or infinite", path);
  if (!is_stable(sos))
    run.warn(path + ": the filter is not stable, so its output may grow without bound");
  return astype(sos, float64);
}

Array read_taps(const std::string& path, const Input& input) {
  const io::Recording file = read_coefficients(
      path, "--taps needs a name that ends in .txt, .csv, .tsv, .npy, .wav, .flac or .sigmf-meta");
  // One section would pass for a row of taps.
  if (has_form_of_sections(file.samples) && is_stable(file.samples)) {
    fail("{}: these are a recursive filter's sections, so give --sos; six taps go in a column",
         path);
  }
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

void add_fir(Run& run, Transform& transform) {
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
  if (run.plot) run.plot->write(fir_figure(taps, input.info().rate, run.view));
}

void add_iir(Run& run, Transform& transform) {
  const Input& input = *transform.input;
  const std::optional<std::string> file = run.given[sos_option];
  const Array sos =
      file ? read_sections(run, *file) : design_iir(run.given, input.rate_for("a filter in hertz"));
  const bool is_zero_phase = run.given[zero_phase_option];
  run.report({{"sections", sos.shape()[0]}});
  if (run.plot) run.plot->write(iir_figure(sos, input.info().rate, run.view, is_zero_phase));

  const int axis = input.axis();
  const DType dtype = input.is_single() ? float32 : float64;
  if (!is_zero_phase) {
    transform.explained = [=](const Array& x) { return sosfilt(sos, x, {axis, dtype}); };
    return transform.add_stream(IirFilter(sos, {.axis = axis, .dtype = dtype}));
  }

  auto both_ways =
      naming(file.value_or("--zero-phase"), [&] { return ZeroPhaseStream(sos, dtype); });
  transform.explained = [=, padlen = both_ways.padlen()](const Array& x) {
    // The block that is explained may be shorter than the padding.
    return sosfiltfilt(sos, x, {axis, PadType::odd, std::min(padlen, x.shape()[axis] - 1), dtype});
  };
  const std::optional<std::int64_t> length = input.length();
  if (length) naming(input.path(), [&] { both_ways.check_length(*length); });
  // A short signal needs no temporary file.
  const bool is_short =
      length && *length <= (1 << 20) / input.channels() && !run.given[block_option];
  if (input.is_time_first() && !is_short) return transform.add_stream(std::move(both_ways));
  transform.needs_whole_signal = true;
  transform.stages.push_back({transform.explained});
}

void run_filter(Run& run) {
  Transform transform(run);
  transform.add_shift();
  is_recursive(run.given) ? add_iir(run, transform) : add_fir(run, transform);
  transform.write();
}

}  // namespace

Command filter_command() {
  return {.name = "filter",
          .purpose = "Apply an FIR filter with its delay removed, or a recursive one",
          .examples = R"(  cisoid filter voice.wav phone.wav --bandpass 300,3400
  cisoid filter ecg.csv clean.csv --bandstop 58,62 --width 1
  cisoid filter in.npy out.npy --taps taps.txt --mode full
  cisoid filter voice.wav clean.wav --iir butter --order 4 --highpass 80
  cisoid filter ecg.csv clean.csv --iir butter --highpass 0.5 --notch 60 --zero-phase

Frequencies are in hertz. For an FIR filter with no --numtaps, --ripple is 80 and --width is a
quarter of the narrowest band.)",
          .options = {transform_files(), shift_option, filtering_options(), taps_option, sos_option,
                      filter_options(), zero_phase_option, mode_option,
                      plot_with_view_of("the filter's response")},
          .check = check_filter,
          .execute = run_filter};
}

}  // namespace cisoid::cli
