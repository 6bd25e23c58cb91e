#include "operation.hpp"

#include <algorithm>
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
    fail("{}: --shift {} is over half the rate of {} Hz; a shift counts from the centre frequency",
         input.path(), *arguments.shift, rate);
  }
  operation.stages.emplace_back(
      FrequencyShifter(*arguments.shift, {.fs = rate, .axis = input.axis()}));
}

// For a filter whose delay is removed.
void add_centred(Operation& operation, const Arguments& arguments, const SignalStream& filter,
                 std::int64_t numtaps, Ratio ratio, int axis) {
  operation.numtaps += numtaps;
  operation.history = std::max(operation.history, numtaps / ratio.up);
  if (arguments.ends == "zeros") {
    operation.stages.emplace_back(filter);
  } else {
    operation.stages.emplace_back(ReflectedStream(filter, numtaps, ratio, axis));
  }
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
    const std::int64_t numtaps = *arguments.fir_taps;
    add_centred(operation, arguments,
                naming("--fir", [&] { return FirHilbert(numtaps, {.axis = axis}); }), numtaps, {},
                axis);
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
  if (operation.rate) {
    operation.rate = arguments.rate.value_or(*operation.rate * ratio.up / ratio.down);
  }
  const bool single = is_single(input.info().dtype);
  const int axis = input.axis();
  const std::vector<ResamplingStage> stages =
      naming(input.path(), [&] { return resampling_stages(arguments.quality, ratio, single); });
  for (const auto& [rates, window, numtaps] : stages) {
    add_centred(operation, arguments, Resampler(rates.up, rates.down, {axis, window}), numtaps,
                rates, axis);
  }
  operation.explained = [=](Array x) {
    for (const ResamplingStage& stage : stages) {
      x = resample_poly(x, stage.ratio.up, stage.ratio.down, {axis, stage.window});
    }
    return x;
  };
  if (single && arguments.quality == "best") {
    operation.stages.emplace_back(
        [](const Array& y) { return astype(y, is_complex(y.dtype()) ? complex64 : float32); });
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

void add_filter(Operation& operation, const Arguments& arguments, const Input& input) {
  Array taps = arguments.taps_file
                   ? read_taps(*arguments.taps_file, input)
                   : filter_for(arguments.design, input.rate_for("a filter in hertz")).taps;
  const bool single = is_single(input.info().dtype);
  taps = astype(taps, is_complex(taps.dtype()) ? (single ? complex64 : complex128)
                                               : (single ? float32 : float64));
  const Choice<Mode> mode = arguments.mode.value_or("same");
  operation.taps = taps;
  const FirFilter filter(taps, {input.axis(), mode});
  if (mode == Mode::same) {
    add_centred(operation, arguments, filter, taps.size(), {}, input.axis());
  } else {
    operation.numtaps = operation.history = taps.size();
    operation.stages.emplace_back(filter);
  }
  if (mode == Mode::valid) operation.skipped = taps.size() - 1;
  Shape shape(input.ndim(), 1);
  shape[input.axis()] = taps.size();
  operation.explained = [taps = reshape(taps, shape).to(input.device()), mode](const Array& x) {
    return convolve(x, taps, {.mode = mode});
  };
}

}  // namespace

Array Operation::process_from(std::size_t first_stage, Array x) {
  for (std::size_t k = first_stage; k < stages.size(); ++k) {
    const auto apply = [&](auto& stage) {
      if constexpr (requires { stage.process(x); }) {
        return stage.process(x);
      } else {
        return stage(x);
      }
    };
    x = std::visit(apply, stages[k]);
  }
  return x;
}

std::vector<Array> Operation::flush() {
  std::vector<Array> pieces;
  for (std::size_t k = 0; k < stages.size(); ++k) {
    Array tail;
    if (auto* stream = std::get_if<SignalStream>(&stages[k])) tail = stream->flush();
    if (auto* stream = std::get_if<ReflectedStream>(&stages[k])) tail = stream->flush();
    if (tail.size() != 0) tail = process_from(k + 1, tail);
    if (tail.size() != 0) pieces.push_back(tail);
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
