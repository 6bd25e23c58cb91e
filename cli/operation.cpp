#include "operation.hpp"

#include <cmath>

#include "cisoid/cisoid.hpp"
#include "design.hpp"
#include "failure.hpp"
#include "resampling.hpp"

namespace cisoid::cli {
namespace {

bool is_single(DType dtype) { return dtype == float32 || dtype == complex64; }

void add_shift(Operation& operation, const Arguments& arguments, const Input& input) {
  if (!arguments.shift) return;
  const double rate = input.rate_for("--shift");
  if (std::abs(*arguments.shift) > rate / 2) {
    operation.warnings.push_back(
        fmt::format("{}: --shift {} is over half the rate of {} Hz, and so wraps round",
                    input.path(), *arguments.shift, rate));
  }
  operation.stages.emplace_back(FrequencyShifter(*arguments.shift, {rate, input.axis()}));
}

void add_analytic(Operation& operation, const Arguments& arguments, const Input& input) {
  const int axis = input.axis();
  const bool is_envelope = arguments.command == Command::envelope;
  if (is_complex(input.info().dtype)) {
    fail("{}: {} needs real samples, and these are complex", input.path(), arguments.command_name);
  }
  if (arguments.fir_taps) {
    if (*arguments.fir_taps < 3 || *arguments.fir_taps % 2 == 0) {
      fail("--fir is {}, but must be odd and at least 3", *arguments.fir_taps);
    }
    operation.numtaps = *arguments.fir_taps;
    operation.stages.emplace_back(
        naming("--fir", [&] { return FirHilbert(operation.numtaps, {.axis = axis}); }));
    if (is_envelope) operation.stages.emplace_back([](const Array& z) { return abs(z); });
    return;
  }
  operation.needs_whole_signal = true;
  operation.explained = [=](const Array& x) {
    const Array analytic = hilbert(x, {.axis = axis});
    return is_envelope ? abs(analytic) : analytic;
  };
  operation.stages.emplace_back(Formula(fuse(operation.explained)));
}

Ratio asked_ratio(const Arguments& arguments, const Input& input) {
  if (!arguments.rate) return {arguments.up, arguments.down};
  const std::optional<double> rate = input.info().rate;
  if (!rate) {
    fail("{}: the file carries no sample rate; give --in-rate HZ, or --up P --down Q",
         input.path());
  }
  const std::optional<Ratio> ratio = rate_ratio(*arguments.rate, *rate);
  if (!ratio) {
    fail(
        "{}: {} Hz to {} Hz is no ratio of integers up to 2^20; give a close one by --up P "
        "--down Q",
        input.path(), *rate, *arguments.rate);
  }
  return *ratio;
}

void add_resampler(Operation& operation, const Arguments& arguments, const Input& input) {
  const Ratio ratio = operation.ratio = asked_ratio(arguments, input);
  if (operation.rate && !input.runs_across_channels()) {
    operation.rate = arguments.rate.value_or(*operation.rate * ratio.up / ratio.down);
  }
  const bool single = is_single(input.info().dtype);
  const ResamplingFilter filter =
      naming(input.path(), [&] { return resampling_filter(arguments.quality, ratio, single); });
  const ResamplerOptions options{input.axis(), filter.window};
  operation.numtaps = filter.numtaps;
  operation.stages.emplace_back(
      naming(input.path(), [&] { return Resampler(ratio.up, ratio.down, options); }));
  operation.explained = [=](const Array& x) {
    return resample_poly(x, ratio.up, ratio.down, {options.axis, options.window});
  };
  if (single && filter.widens) {
    operation.stages.emplace_back(
        [](const Array& y) { return astype(y, is_complex(y.dtype()) ? complex64 : float32); });
  }
}

Array read_taps(Operation& operation, const std::string& path, const Input& input) {
  if (io::file_type(path, io::RawFormat("rf32")) == io::FileType::raw) {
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
    operation.warnings.push_back(fmt::format("{}: the taps are for {} Hz, and {} is at {} Hz", path,
                                             *file.rate, input.path(), *rate));
  }
  return taps;
}

void add_filter(Operation& operation, const Arguments& arguments, const Input& input) {
  Array taps = arguments.taps_file
                   ? read_taps(operation, *arguments.taps_file, input)
                   : filter_for(arguments.design, input.rate_for("a filter in hertz")).taps;
  const bool single = is_single(input.info().dtype);
  taps = astype(taps, is_complex(taps.dtype()) ? (single ? complex64 : complex128)
                                               : (single ? float32 : float64));
  const Choice<Mode> mode = arguments.mode.value_or("same");
  operation.taps = taps;
  operation.numtaps = taps.size();
  if (mode == Mode::valid) operation.skipped = taps.size() - 1;
  operation.stages.emplace_back(FirFilter(taps, {input.axis(), mode}));
  Shape shape(input.ndim(), 1);
  shape[input.axis()] = taps.size();
  operation.explained = [taps = reshape(taps, shape).to(input.device()), mode](const Array& x) {
    return convolve(x, taps, {.mode = mode});
  };
}

}  // namespace

Array Operation::process_from(std::size_t first_stage, Array x) {
  for (std::size_t k = first_stage; k < stages.size(); ++k) {
    auto* stream = std::get_if<SignalStream>(&stages[k]);
    x = stream != nullptr ? stream->process(x) : std::get<Formula>(stages[k])(x);
  }
  return x;
}

std::vector<Array> Operation::flush() {
  std::vector<Array> pieces;
  for (std::size_t k = 0; k < stages.size(); ++k) {
    auto* stream = std::get_if<SignalStream>(&stages[k]);
    const Array tail = stream != nullptr ? stream->flush() : Array();
    if (tail.size() != 0) pieces.push_back(process_from(k + 1, tail));
  }
  return pieces;
}

void Operation::check_leaves_something(const std::string& path, std::int64_t samples) const {
  if (samples > skipped) return;
  fail("{}: --mode valid leaves nothing of {} samples with {} taps", path, samples, numtaps);
}

Operation make_operation(const Arguments& arguments, const Input& input) {
  Operation operation;
  operation.rate = input.info().rate;
  const Command command = arguments.command;
  // The transformer takes only real samples, and a shift makes them complex.
  if (command == Command::hilbert || command == Command::envelope) {
    add_analytic(operation, arguments, input);
  }
  add_shift(operation, arguments, input);
  if (command == Command::resample) add_resampler(operation, arguments, input);
  if (command == Command::filter) add_filter(operation, arguments, input);
  if (input.length()) operation.check_leaves_something(input.path(), *input.length());
  return operation;
}

}  // namespace cisoid::cli
