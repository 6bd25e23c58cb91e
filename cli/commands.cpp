#include "commands.hpp"

#include <cstdlib>
#include <memory>

#include "cisoid/cisoid.hpp"
#include "collected_warnings.hpp"
#include "design.hpp"
#include "failure.hpp"
#include "info.hpp"
#include "measurements.hpp"
#include "pipeline.hpp"
#include "plot/image_figures.hpp"
#include "plot/signal_figures.hpp"

namespace cisoid::cli {
namespace {

void move_by(nlohmann::json& object, const char* key, double hertz) {
  const auto value = object.find(key);
  if (value != object.end() && value->is_number()) *value = value->get<double>() + hertz;
}

// The input's SigMF metadata, with the frequencies that hold after --in-frequency and --shift.
std::string retuned_metadata(const Arguments& arguments, const Input& input) {
  nlohmann::json metadata = nlohmann::json::parse(input.info().sigmf_json);
  const std::optional<double> first = input.first_frequency();
  const std::optional<double> given = arguments.source.frequency;
  if (first) {
    // The writer counts from the first capture, which has this frequency or else is cut off.
    metadata["captures"][0]["core:frequency"] = *first;
    for (nlohmann::json& capture : metadata["captures"]) {
      move_by(capture, "core:frequency",
              given.value_or(*first) - *first - arguments.shift.value_or(0));
    }
  } else if (const std::optional<double> offset = given ? given : arguments.shift) {
    // Until there is a centre frequency, annotations count from the centre.
    for (nlohmann::json& annotation : metadata["annotations"]) {
      move_by(annotation, "core:freq_lower_edge", *offset);
      move_by(annotation, "core:freq_upper_edge", *offset);
    }
  }
  return metadata.dump();
}

void check_rates(const Job& job, const Input& a, const Input& b) {
  const std::optional<double> given = job.arguments.source.rate;
  if (b.info().rate != given) check_given_rate(a.path(), a.info().rate, given);
  if (job.output->needs_rate() && !b.info().rate) static_cast<void>(a.rate_for(job.output->path()));
}

template <typename Function, typename... Arrays>
void explain(Job& job, const std::string& paths, const Function& formula, const Arrays&... inputs) {
  job.found.text = naming(paths, [&] { return fuse(formula).explain(inputs...); });
  job.found.json["plan"] = job.found.text;
  if (!job.found.text.ends_with('\n')) job.found.text += '\n';
}

io::WriteOptions description_of(const Job& job, const Input& input, const Operation& operation) {
  const io::FileInfo& info = input.info();
  io::WriteOptions options{.rate = operation.rate,
                           .format = info.format,
                           .raw_format = info.raw_format,
                           .frequency = info.frequency,
                           .start_time = info.start_time,
                           .tags = info.tags};
  if (input.is_time_first()) options.channel_names = info.channel_names;
  // What was at the centre is now `shift` above it.
  if (info.frequency && job.arguments.shift) {
    options.frequency = *info.frequency - *job.arguments.shift;
  }
  if (!info.sigmf_json.empty()) options.sigmf_json = retuned_metadata(job.arguments, input);
  if (info.rate && operation.skipped != 0) {
    options.start_time =
        info.start_time.value_or(0) + static_cast<double>(operation.skipped) / *info.rate;
  }
  const auto [up, down] = operation.ratio;
  options.source_frames.emplace(input.start() + operation.skipped,
                                static_cast<double>(down) / static_cast<double>(up));
  if (input.length()) {
    const double frames = static_cast<double>(*input.length() + operation.numtaps) *
                          static_cast<double>(up) / static_cast<double>(down);
    if (frames < 0x1p52) options.max_frames = static_cast<std::int64_t>(frames) + 2;
  }
  return options;
}

struct Traces {
  Trace signal;
  Trace envelope;
};

// Outlines what enters the operation and what leaves it, as the blocks pass.
std::shared_ptr<Traces> trace_envelope(const std::shared_ptr<Input>& input, Operation& operation) {
  auto traces = std::make_shared<Traces>();
  const auto shown = [input](const Array& x) {
    return transpose(input->as_rows(x)[Slice{0, max_plotted_channels}]);
  };
  const Formula entering = [=](const Array& x) {
    traces->signal.add(shown(x));
    return x;
  };
  const Formula leaving = [=](const Array& y) {
    if (y.size() != 0) traces->envelope.add(abs(shown(y)));
    return y;
  };
  operation.stages.emplace(operation.stages.begin(), entering);
  operation.stages.emplace_back(leaving);
  return traces;
}

InputUse use_of_input(const Job& job) {
  const Arguments& arguments = job.arguments;
  const InputArguments& source = arguments.source;
  const bool has_full_scale = job.output->has_full_scale();
  if (arguments.command != Command::convert) {
    return {arguments.keep_nan ? OnNan::warn : OnNan::refuse,
            arguments.command != Command::correlate, has_full_scale};
  }
  const bool cuts =
      source.start.samples != 0 || source.start.seconds || source.count || !source.channels.empty();
  return {OnNan::ignore, cuts || source.rate || has_full_scale, has_full_scale};
}

// The commands that work along one axis of one file.
void run_transform(Job& job) {
  const auto input = std::make_shared<Input>(*job.arguments.input, job.arguments.source, job.device,
                                             use_of_input(job));
  check_rates(job, *input, *input);
  Operation operation = make_operation(job.arguments, *input);
  if (job.arguments.command == Command::resample) {
    job.found.json["up"] = operation.ratio.up;
    job.found.json["down"] = operation.ratio.down;
    job.found.json["quality"] = job.arguments.quality;
  }
  if (operation.numtaps != 0) job.found.json["numtaps"] = operation.numtaps;
  job.output->describe(description_of(job, *input, operation));
  // One loud burst must not end a live capture, which cannot be run again at a lower gain.
  if (!input->length() && job.arguments.source.gain > 0) job.output->clip_at_any_level();
  if (job.plot && operation.taps) {
    job.plot->write(response_figure(*operation.taps, input->info().rate, job.arguments.view));
  }
  const auto traces = job.plot && !operation.taps ? trace_envelope(input, operation) : nullptr;

  if (input->is_time_first() && !operation.needs_whole_signal) {
    const std::int64_t block = job.arguments.block.value_or(block_length(*input, operation));
    if (job.arguments.explain) {
      const Shape shape = input->shape_with(std::min(block, input->length().value_or(block)));
      explain(job, input->path(), operation.explained,
              empty(shape, {input->info().dtype, job.device}));
    }
    job.progress.start(job.arguments.command_name, input->length());
    stream(input, operation, block, *job.output, job.progress);
    operation.check_leaves_something(input->path(), input->facts().shape[0]);
  } else {
    const Array x = input->read_all(job.progress);
    if (job.arguments.explain) explain(job, input->path(), operation.explained, x);
    job.progress.start("computing");
    const Array y = naming(input->path(), [&] { return apply_whole(operation, x, input->axis()); });
    job.output->write_all(job.output->needs_time_first() ? moveaxis(y, input->axis(), 0) : y,
                          job.progress);
  }
  job.note(*input);
  if (!traces) return;
  job.plot->write(envelope_figure(input->path(), job.plotted_channels(*input, input->channels()),
                                  traces->signal, traces->envelope, input->time(),
                                  input->info().format ? "full scale is 1" : "as in the file"));
}

void plot_correlation(Job& job, const Array& result, const Shape& a, const Shape& b,
                      std::optional<double> rate) {
  const auto first_lag = [&](int axis) {
    // Every mode keeps the middle of the full correlation.
    const std::int64_t cut = (a[axis] + b[axis] - 1 - result.shape()[axis]) / 2;
    return static_cast<double>(cut - (b[axis] - 1));
  };
  const bool is_real = !is_complex(result.dtype());
  const Array r = !is_real                     ? abs(result)
                  : is_inexact(result.dtype()) ? result
                                               : astype(result, float64);
  const std::string label = is_real ? "Correlation" : "Correlation's magnitude";
  const std::string title = fmt::format("Correlation of {} with {}", title_of(*job.arguments.input),
                                        title_of(job.arguments.second_input));
  const auto peak = argmax(r).item<std::int64_t>();
  if (r.size() == r.shape()[0]) {
    const double step = 1 / rate.value_or(1);
    return job.plot->write(peak_figure(title, {""}, reshape(r, {1, -1}),
                                       {first_lag(0) * step, step, rate ? "s" : "samples"}, label,
                                       {static_cast<double>(peak)}));
  }
  const Point first{first_lag(1), first_lag(0)};
  const auto [row, column] = std::div(peak, r.shape()[1]);
  job.plot->write(
      surface_figure(title, r, label, first,
                     {first.x + static_cast<double>(column), first.y + static_cast<double>(row)}));
}

void run_correlate(Job& job) {
  const InputArguments& source = job.arguments.source;
  const std::string& second = job.arguments.second_input;
  const std::string paths = *job.arguments.input + " and " + second;
  auto [a, b] = open_both(job, source,
                          {.rate = source.rate,
                           .format = source.format,
                           .interleaved = source.interleaved,
                           .iq = source.iq,
                           .even = source.even},
                          use_of_input(job));
  if (job.plot && a.ndim() > 2) fail("{}: --plot draws 1 or 2 axes, not {}", a.path(), a.ndim());
  check_rates(job, a, b);
  const std::optional<double> rate = a.info().rate ? a.info().rate : b.info().rate;
  if (b.info().rate && rate != b.info().rate) {
    fail("{}: the rates differ, {} Hz and {} Hz; resample one first", paths, *rate, *b.info().rate);
  }
  const Operation shift = make_operation(job.arguments, a);
  const Array x = apply_whole(shift, a.read_all(job.progress), 0);
  const Array y = b.read_all(job.progress);
  job.note(a);
  job.note(b);

  const std::string mode = job.arguments.mode.value_or("full");
  job.found.json["mode"] = mode;
  const auto formula = [&](const Array& in1, const Array& in2) {
    return cisoid::correlate(in1, in2, {.mode = mode});
  };
  if (job.arguments.explain) explain(job, paths, formula, x, y);
  job.progress.start("computing");
  // Sums of products lie far past full scale, so the inputs' sample format is not kept.
  job.output->describe({.rate = rate, .tags = a.info().tags});
  const Array result = naming(paths, [&] { return fuse(formula)(x, y); });
  job.output->write_all(result, job.progress);
  if (job.plot) plot_correlation(job, result, x.shape(), y.shape(), rate);
}

void run_design(Job& job) {
  if (job.output && job.output->needs_rate() && !job.arguments.rate) {
    fail("{}: an audio file needs a sample rate; give --rate HZ", job.output->path());
  }
  job.progress.start("designing");
  const Design filter = design_filter(job.arguments.design, job.arguments.rate.value_or(2));
  job.found.json["method"] = filter.method;
  job.found.json["numtaps"] = filter.taps.size();
  if (filter.kaiser_beta) job.found.json["beta"] = *filter.kaiser_beta;
  if (job.plot)
    job.plot->write(response_figure(filter.taps, job.arguments.rate, job.arguments.view));
  if (job.output) {
    job.output->describe({.rate = job.arguments.rate});
    return job.output->write_all(filter.taps, job.progress);
  }
  const std::vector<double> taps = filter.taps.to_vector<double>();
  job.found.json["taps"] = taps;
  job.found.text = fmt::format("{}\n", fmt::join(taps, "\n"));
}

void run(Job& job) {
  const Arguments& arguments = job.arguments;
  if (arguments.command == Command::design) return run_design(job);
  if (arguments.command == Command::info) {
    return arguments.input ? describe_file(*arguments.input, arguments.source, job.found)
                           : describe_devices(arguments.device, job.found);
  }
  job.found.json["device"] = name(job.device);
  switch (arguments.command) {
    case Command::correlate: return run_correlate(job);
    case Command::delay: return measure_delay(job);
    case Command::registration: return measure_shift(job);
    case Command::match: return measure_match(job);
    case Command::piv: return measure_flow(job);
    case Command::spectrum: return measure_spectrum(job);
    case Command::spectrogram: return measure_spectrogram(job);
    default: return run_transform(job);
  }
}

}  // namespace

Report run_command(const Arguments& arguments) {
  const CollectedWarnings from_library;
  Job job(arguments);
  run(job);
  job.commit();
  Findings& found = job.found;
  from_library.put_before(found.warnings);
  found.json["warnings"] = found.warnings;
  // A file's name need not be UTF-8, and JSON must be.
  if (arguments.json) {
    found.text = found.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  }
  return {found.text, found.warnings, job.output && job.output->is_standard_output()};
}

}  // namespace cisoid::cli
