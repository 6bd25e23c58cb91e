#include "commands.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "design.hpp"

namespace cisoid::cli {
namespace {

using Json = nlohmann::ordered_json;

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> text, Values&&... values) {
  throw std::runtime_error(fmt::format(text, std::forward<Values>(values)...));
}

struct Ratio {
  std::int64_t up;
  std::int64_t down;
};

// to / from in lowest terms, by continued fractions, so that rates such as 0.1 Hz work too.
std::optional<Ratio> rate_ratio(double to, double from) {
  constexpr double max_term = 1 << 20;  // resample_poly's limit.
  constexpr double tolerance = 4 * std::numeric_limits<double>::epsilon();
  double up = 1, down = 0, last_up = 0, last_down = 1;
  for (double a = to, b = from; b > 0; a = std::exchange(b, std::fmod(a, b))) {
    const double term = std::round((a - std::fmod(a, b)) / b);
    last_up = std::exchange(up, term * up + last_up);
    last_down = std::exchange(down, term * down + last_down);
    if (!(up <= max_term && down <= max_term)) break;
    if (std::abs(up / down * from - to) <= tolerance * to) {
      return Ratio{std::llround(up), std::llround(down)};
    }
  }
  return std::nullopt;
}

Json describe(const std::string& path, const io::Recording& recording) {
  return {{"path", path},
          {"shape", recording.samples.shape()},
          {"dtype", name(recording.samples.dtype())},
          {"rate", recording.rate ? Json(*recording.rate) : Json()},
          {"format", recording.format ? Json(recording.format->name()) : Json()}};
}

class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        device_(arguments.device ? Device(*arguments.device) : default_device()),
        json_({{"command", arguments.command_name}}) {}

  Report execute() {
    static_cast<void>(device_info(device_));  // An absent GPU is an error before any work.
    if (arguments_.output) io::check_output(*arguments_.output);
    if (arguments_.out_format && !writes_wav()) {
      throw UsageError("--out-format applies only to a .wav output");
    }
    switch (arguments_.command) {
      case Command::info: info(); break;
      case Command::hilbert:
      case Command::envelope:
      case Command::resample: transform(); break;
      case Command::correlate: correlate(); break;
      case Command::design: design(); break;
    }
    json_["warnings"] = warnings_;
    // A file's name need not be UTF-8, and JSON must be.
    if (arguments_.json) text_ = json_.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
    return {text_, warnings_};
  }

 private:
  void info() {
    text_ = fmt::format("cisoid {}\n", version());
    json_["version"] = version();
    json_["device"] = name(device_);
    for (const Device device : available_devices()) {
      const DeviceInfo facts = device_info(device);
      text_ +=
          fmt::format("{}: {}, {:.1f} GiB{}\n", name(device), facts.description,
                      std::ldexp(facts.total_bytes, -30), device == device_ ? " (in use)" : "");
      json_["devices"].push_back({{"name", name(device)},
                                  {"description", facts.description},
                                  {"total_bytes", facts.total_bytes},
                                  {"free_bytes", facts.free_bytes}});
    }
  }

  // The commands that work along one axis of one file.
  void transform() {
    const std::string& path = arguments_.input;
    io::Recording signal = load(path);
    check_rates(signal, signal);
    const int ndim = signal.samples.ndim();
    if (arguments_.axis < -ndim || arguments_.axis >= ndim) {
      fail("{}: --axis {} is out of range for the shape ({})", path, arguments_.axis,
           fmt::join(signal.samples.shape(), ", "));
    }
    const int axis = (arguments_.axis + ndim) % ndim;
    const bool across_channels = axis != 0 && io::file_type(path) == io::FileType::wav;
    if (across_channels) {
      warnings_.push_back(
          fmt::format("{}: --axis {} runs across the channels, not time", path, arguments_.axis));
    }

    if (arguments_.command == Command::resample) {
      const Ratio ratio = resampling_ratio(signal);
      signal.samples = compute(
          path,
          [=](const Array& x) { return resample_poly(x, ratio.up, ratio.down, {.axis = axis}); },
          signal.samples);
      if (signal.rate && !across_channels) {
        signal.rate = arguments_.rate.value_or(*signal.rate * ratio.up / ratio.down);
      }
    } else {
      const bool envelope = arguments_.command == Command::envelope;
      signal.samples = compute(
          path,
          [=](const Array& x) {
            const Array analytic = hilbert(x, {.axis = axis});
            return envelope ? abs(analytic) : analytic;
          },
          signal.samples);
    }
    if (writes_wav() && !across_channels) signal.samples = moveaxis(signal.samples, axis, 0);
    save(signal);
  }

  Ratio resampling_ratio(const io::Recording& signal) {
    std::optional ratio = Ratio{arguments_.up, arguments_.down};
    if (arguments_.rate) {
      if (!signal.rate) {
        fail("{}: the file carries no sample rate; give --in-rate HZ, or --up P --down Q",
             arguments_.input);
      }
      ratio = rate_ratio(*arguments_.rate, *signal.rate);
      if (!ratio) {
        fail(
            "{}: {} Hz to {} Hz is no ratio of integers up to 2^20; give a close one by --up P "
            "--down Q",
            arguments_.input, *signal.rate, *arguments_.rate);
      }
    }
    json_["up"] = ratio->up;
    json_["down"] = ratio->down;
    return *ratio;
  }

  void correlate() {
    const io::Recording a = load(arguments_.input);
    const io::Recording b = load(arguments_.second_input);
    check_rates(a, b);
    const std::string paths = arguments_.input + " and " + arguments_.second_input;
    if (a.rate && b.rate && a.rate != b.rate) {
      warnings_.push_back(fmt::format("{}: the rates differ, {} Hz and {} Hz; resample one first",
                                      paths, *a.rate, *b.rate));
    }
    json_["mode"] = arguments_.mode;
    const auto formula = [&](const Array& x, const Array& y) {
      return cisoid::correlate(x, y, {.mode = arguments_.mode});
    };
    // Sums of products lie far past full scale, so the inputs' sample format is not kept.
    save({.samples = compute(paths, formula, a.samples, b.samples),
          .rate = a.rate ? a.rate : b.rate});
  }

  void design() {
    if (writes_wav() && !arguments_.rate) {
      fail("{}: WAV needs a sample rate; give --rate HZ", *arguments_.output);
    }
    const Design filter = design_filter(arguments_.design, arguments_.rate.value_or(2));
    json_["method"] = filter.method;
    json_["numtaps"] = filter.taps.size();
    if (filter.kaiser_beta) json_["beta"] = *filter.kaiser_beta;
    if (arguments_.output) return save({.samples = filter.taps, .rate = arguments_.rate});
    const std::vector<double> taps = filter.taps.to_vector<double>();
    json_["taps"] = taps;
    text_ = fmt::format("{}\n", fmt::join(taps, "\n"));
  }

  [[nodiscard]] bool writes_wav() const {
    return arguments_.output && io::file_type(*arguments_.output) == io::FileType::wav;
  }

  io::Recording load(const std::string& path) {
    io::Recording recording = io::read(path, {.device = Device::cpu()});
    if (recording.samples.size() == 0) fail("{}: the file holds no samples", path);
    warnings_.insert(warnings_.end(), recording.warnings.begin(), recording.warnings.end());
    if (!recording.rate) recording.rate = arguments_.in_rate;
    const auto all_finite = fuse([](const Array& x) { return all(isfinite(x)); });
    if (is_inexact(recording.samples.dtype()) && !all_finite(recording.samples).item<bool>()) {
      warnings_.push_back(path + ": some samples are NaN or infinite, and spread to others");
    }
    json_["inputs"].push_back(describe(path, recording));
    return recording;
  }

  void check_rates(const io::Recording& a, const io::Recording& b) const {
    if (arguments_.in_rate && a.rate != arguments_.in_rate && b.rate != arguments_.in_rate) {
      fail("{}: the file says {} Hz, and --in-rate is for files that carry no rate",
           arguments_.input, *a.rate);
    }
    if (writes_wav() && !a.rate && !b.rate) {
      fail("{}: the file carries no sample rate, which {} needs; give --in-rate HZ",
           arguments_.input, *arguments_.output);
    }
  }

  // Runs a formula as one fused function on the device. An error names the files.
  template <typename Formula, typename... Arrays>
  Array compute(const std::string& paths, const Formula& formula, const Arrays&... inputs) {
    const auto run = [&](const auto&... operands) {
      const auto fused = fuse(formula);
      if (arguments_.explain) {
        text_ = fused.explain(operands...);
        json_["plan"] = text_;
        if (!text_.ends_with('\n')) text_ += '\n';
      }
      return fused(operands...);
    };
    json_["device"] = name(device_);
    try {
      return run(inputs.to(device_)...);
    } catch (const std::exception& error) {
      fail("{}: {}", paths, error.what());
    }
  }

  void save(io::Recording result) {
    const std::string& path = *arguments_.output;
    if (arguments_.out_format) result.format = *arguments_.out_format;
    if (!writes_wav()) result.format.reset();
    const io::WriteReport report =
        io::write(path, result.samples, {.rate = result.rate, .format = result.format});
    warnings_.insert(warnings_.end(), report.warnings.begin(), report.warnings.end());
    json_["output"] = describe(path, result);
    json_["output"]["clipped"] = report.clipped;
    text_ += fmt::format("{}: {} {} samples{}\n", path, fmt::join(result.samples.shape(), " x "),
                         result.format ? result.format->name() : name(result.samples.dtype()),
                         result.rate ? fmt::format(" at {} Hz", *result.rate) : "");
  }

  const Arguments& arguments_;
  Device device_;
  std::string text_;
  Json json_;
  std::vector<std::string> warnings_;
};

}  // namespace

Report run_command(const Arguments& arguments) { return Run(arguments).execute(); }

}  // namespace cisoid::cli
