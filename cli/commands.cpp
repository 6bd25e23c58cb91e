#include "commands.hpp"

#include <memory>

#include "cisoid/cisoid.hpp"
#include "design.hpp"
#include "failure.hpp"
#include "info.hpp"
#include "pipeline.hpp"

namespace cisoid::cli {
namespace {

Json describe(const FileFacts& file) {
  return {{"path", file.path},
          {"shape", file.shape},
          {"dtype", name(file.dtype)},
          {"rate", or_null(file.rate)},
          {"format", or_null(file.format)},
          {"frequency", or_null(file.frequency)}};
}

std::string with_edges_moved(const std::string& sigmf_json, double hertz) {
  nlohmann::json metadata = nlohmann::json::parse(sigmf_json);
  for (nlohmann::json& annotation : metadata["annotations"]) {
    for (const char* key : {"core:freq_lower_edge", "core:freq_upper_edge"}) {
      const auto edge = annotation.find(key);
      if (edge != annotation.end() && edge->is_number()) *edge = edge->get<double>() + hertz;
    }
  }
  return metadata.dump();
}

class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        device_(arguments.device ? Device(*arguments.device) : default_device()) {
    static_cast<void>(device_info(device_));  // An absent GPU is an error before any work.
    found_.json["command"] = arguments.command_name;
    if (arguments.output) {
      output_.emplace(arguments);
    } else if (arguments.out_format || arguments.out_raw_format) {
      throw UsageError("--out-format applies only to a .wav output, or a FLAC, SigMF or raw one");
    }
  }

  Report execute() {
    if (arguments_.command == Command::info) {
      arguments_.input ? describe_file(*arguments_.input, arguments_.source, found_)
                       : describe_devices(device_, found_);
    } else if (arguments_.command == Command::design) {
      design();
    } else {
      found_.json["device"] = name(device_);
      arguments_.command == Command::correlate ? correlate() : transform();
    }
    if (output_) commit();
    found_.json["warnings"] = found_.warnings;
    // A file's name need not be UTF-8, and JSON must be.
    if (arguments_.json) {
      found_.text = found_.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
    }
    return {found_.text, found_.warnings, output_ && output_->is_standard_output()};
  }

 private:
  // The commands that work along one axis of one file.
  void transform() {
    const auto input = std::make_shared<Input>(*arguments_.input, arguments_.source, device_,
                                               arguments_.command != Command::convert);
    check_rates(*input, *input);
    const Operation operation = make_operation(arguments_, *input);
    found_.warn(operation.warnings);
    if (arguments_.command == Command::resample) {
      found_.json["up"] = operation.ratio.up;
      found_.json["down"] = operation.ratio.down;
      found_.json["quality"] = arguments_.quality;
    }
    if (operation.numtaps != 0) found_.json["numtaps"] = operation.numtaps;
    output_->describe(description_of(*input, operation));

    if (input->is_time_first() && !operation.needs_whole_signal) {
      const std::int64_t block = arguments_.block.value_or(block_length(*input, operation));
      if (arguments_.explain) {
        const Shape shape = input->shape_with(std::min(block, input->length().value_or(block)));
        explain(input->path(), operation.explained, empty(shape, {input->info().dtype, device_}));
      }
      progress_.start(arguments_.command_name, input->length());
      stream(input, operation, block, *output_, progress_);
      operation.check_leaves_something(input->path(), input->facts().shape[0]);
    } else {
      const Array x = input->read_all(progress_);
      if (arguments_.explain) explain(input->path(), operation.explained, x);
      progress_.start("computing");
      const Array y =
          naming(input->path(), [&] { return apply_whole(operation, x, input->axis()); });
      const bool moves_time =
          input->info().type == io::FileType::npy && output_->needs_time_first();
      output_->write_all(moves_time ? moveaxis(y, input->axis(), 0) : y, progress_);
    }
    note(*input);
  }

  [[nodiscard]] io::WriteOptions description_of(const Input& input,
                                                const Operation& operation) const {
    const io::FileInfo& info = input.info();
    io::WriteOptions options{.rate = operation.rate,
                             .format = info.format,
                             .raw_format = info.raw_format,
                             .frequency = info.frequency,
                             .start_time = info.start_time,
                             .sigmf_json = info.sigmf_json};
    if (input.is_time_first()) options.channel_names = info.channel_names;
    // What was at the centre is now `shift` above it.
    if (info.frequency && arguments_.shift) options.frequency = *info.frequency - *arguments_.shift;
    // Until there is a centre frequency, annotations count from the centre.
    if (!input.carries_frequency() && !info.sigmf_json.empty()) {
      const std::optional<double> offset = info.frequency ? info.frequency : arguments_.shift;
      if (offset) options.sigmf_json = with_edges_moved(info.sigmf_json, *offset);
    }
    if (info.rate && operation.skipped != 0) {
      options.start_time =
          info.start_time.value_or(0) + static_cast<double>(operation.skipped) / *info.rate;
    }
    const auto [up, down] = operation.ratio;
    // With no rate, annotations could not be moved.
    if (!info.rate && (up != down || operation.skipped != 0)) options.sigmf_json.clear();
    if (input.length()) {
      const double frames = static_cast<double>(*input.length() + operation.numtaps) *
                            static_cast<double>(up) / static_cast<double>(down);
      if (frames < 0x1p52) options.max_frames = static_cast<std::int64_t>(frames) + 2;
    }
    return options;
  }

  void correlate() {
    const InputArguments& source = arguments_.source;
    const std::string& second = arguments_.second_input;
    const std::string paths = *arguments_.input + " and " + second;
    if (*arguments_.input == "-" && second == "-") throw UsageError("only one input may be -");
    InputArguments for_a = source;
    InputArguments for_b{.rate = source.rate};
    if (is_raw(second, source)) {
      for_b.format = source.format;
      for_b.interleaved = source.interleaved;
      if (!is_raw(*arguments_.input, source)) {
        for_a.format.reset();
        for_a.interleaved.reset();
      }
    }
    Input a(*arguments_.input, for_a, device_, true);
    Input b(second, for_b, device_, true);
    check_rates(a, b);
    const std::optional<double> rate = a.info().rate ? a.info().rate : b.info().rate;
    if (b.info().rate && rate != b.info().rate) {
      found_.warn({fmt::format("{}: the rates differ, {} Hz and {} Hz; resample one first", paths,
                               *rate, *b.info().rate)});
    }
    const Operation shift = make_operation(arguments_, a);
    found_.warn(shift.warnings);
    const Array x = apply_whole(shift, a.read_all(progress_), 0);
    const Array y = b.read_all(progress_);
    note(a);
    note(b);

    const std::string mode = arguments_.mode.value_or("full");
    found_.json["mode"] = mode;
    const auto formula = [&](const Array& in1, const Array& in2) {
      return cisoid::correlate(in1, in2, {.mode = mode});
    };
    if (arguments_.explain) explain(paths, formula, x, y);
    progress_.start("computing");
    // Sums of products lie far past full scale, so the inputs' sample format is not kept.
    output_->describe({.rate = rate});
    output_->write_all(naming(paths, [&] { return fuse(formula)(x, y); }), progress_);
  }

  void design() {
    if (output_ && output_->needs_rate() && !arguments_.rate) {
      fail("{}: an audio file needs a sample rate; give --rate HZ", output_->path());
    }
    progress_.start("designing");
    const Design filter = design_filter(arguments_.design, arguments_.rate.value_or(2));
    found_.json["method"] = filter.method;
    found_.json["numtaps"] = filter.taps.size();
    if (filter.kaiser_beta) found_.json["beta"] = *filter.kaiser_beta;
    if (output_) {
      output_->describe({.rate = arguments_.rate});
      return output_->write_all(filter.taps, progress_);
    }
    const std::vector<double> taps = filter.taps.to_vector<double>();
    found_.json["taps"] = taps;
    found_.text = fmt::format("{}\n", fmt::join(taps, "\n"));
  }

  void check_rates(const Input& a, const Input& b) const {
    const std::optional<double> given = arguments_.source.rate;
    if (b.info().rate != given) check_given_rate(a.path(), a.info().rate, given);
    if (output_->needs_rate() && !b.info().rate) static_cast<void>(a.rate_for(output_->path()));
  }

  template <typename Function, typename... Arrays>
  void explain(const std::string& paths, const Function& formula, const Arrays&... inputs) {
    found_.text = naming(paths, [&] { return fuse(formula).explain(inputs...); });
    found_.json["plan"] = found_.text;
    if (!found_.text.ends_with('\n')) found_.text += '\n';
  }

  void note(const Input& input) {
    found_.json["inputs"].push_back(describe(input.facts()));
    found_.warn(input.warnings());
  }

  void commit() {
    const auto [file, clipped, warnings] = output_->commit();
    found_.warn(warnings);
    found_.json["output"] = describe(file);
    found_.json["output"]["clipped"] = clipped;
    if (output_->is_standard_output()) return;
    found_.text += fmt::format("{}: {} {} samples{}\n", file.path, fmt::join(file.shape, " x "),
                               file.format.value_or(std::string(name(file.dtype))),
                               file.rate ? fmt::format(" at {} Hz", *file.rate) : "");
  }

  const Arguments& arguments_;
  Device device_;
  Findings found_;
  std::optional<Output> output_;
  Progress progress_;
};

}  // namespace

Report run_command(const Arguments& arguments) { return Run(arguments).execute(); }

}  // namespace cisoid::cli
